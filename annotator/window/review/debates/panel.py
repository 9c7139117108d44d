"""A tab of prose under the graph."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea

from annotator.window.review.debates.prose import Prose
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import STRETCH, Part, column, holder


class ProsePanel(QScrollArea):
    """A scrolling tab of text, which is updated only while it is visible."""

    def __init__(self, name: str, view_model: DebateViewModel, *above: Part) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.view_model = view_model
        self.prose = Prose(view_model)
        self.setWidget(holder(column(*above, self.prose, STRETCH, spacing=4, margin=6)))
        view_model.changed.connect(self._follow_if_visible)

    def follow(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    def _follow_if_visible(self) -> None:
        if self.isVisible():
            self.follow()
