"""The overview of the whole list: a diagnosis of the errors, or the progress of teaching."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.review.sentences.diagnosis import Diagnosis
from annotator.window.review.sentences.progress import TeachingProgress
from annotator.window.session import Session
from annotator.window.widgets.basics import column
from core.review.filters import SentenceFilter, Show
from core.workflows.review.listing import Listing


class ListOverview(QWidget):
    view_wanted = Signal(SentenceFilter)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._diagnosis, self.progress = Diagnosis(session), TeachingProgress(session)
        self._diagnosis.view_wanted.connect(self.view_wanted)
        self.progress.view_wanted.connect(self.view_wanted)
        self.setLayout(column(self._diagnosis, self.progress))

    def has_something_on(self, listing: Listing) -> bool:
        show = listing.view.show
        if show.needs_gold:
            return bool(listing.confusion)
        return show is Show.TEACH or (show is Show.CHANGED and self.progress.has_moves)

    def show_listing(self, listing: Listing) -> None:
        part = self._diagnosis if listing.view.show.needs_gold else self.progress
        for each in (self._diagnosis, self.progress):
            each.setVisible(each is part)
        part.show_listing(listing)
        self.setFocusProxy(part)
