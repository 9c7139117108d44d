"""The view that is listed, and keeping the table supplied from background processes."""

from array import array
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from annotator.window.review.sentences.table import SentenceTable
from annotator.window.session import Session
from core.models.review.browsing import Listing, PredictionStatus, list_sentences, load_sentences
from core.models.review.view import Show, Spoken, View
from core.models.runs import MAIN_MODEL, ModelChoice, Task

FIRST = 500
"""How many rows are found first, so that the user can read while the rest are found."""
STEP = 250_000


class CurrentView(QObject):
    changed = Signal(View, object, bool)
    """Emitted with the view, the id of any sentence to select, and whether the user asked."""
    searched = Signal(str)
    followed = Signal()

    def __init__(self, status: PredictionStatus, selected: Callable[[], int | None]) -> None:
        super().__init__()
        self.status = status
        self.view = View(Show.ERRORS if status.has_gold else Show.ALL)
        self._selected = selected
        self._has_listed = False
        self.debate: Spoken | None = None
        self.speaker: Spoken | None = None
        """These two are what the other side of the page shows."""
        self.back: tuple[View, int | None] | None = None
        """The list and the sentence from which the user turned aside."""

    def show(self, view: View, wanted: int | None = None, is_asked_for: bool = True) -> None:
        """List a view.

        A removed model is replaced by the main one, and a removed second one dropped.
        """
        model = self.status.nearest(view.model)
        second = view.second and self.status.nearest(view.second)
        if second not in self.status.comparable_with(model):
            second = None
        show = Show.ERRORS if view.show.needs_second and not second else view.show
        if not view.is_partial:
            self.back = None
        self._has_listed = True
        before, self.view = self.view, replace(view, show=show, model=model, second=second)
        self.changed.emit(self.view, wanted, is_asked_for)
        if view.slice.query != before.slice.query:
            self.searched.emit(view.slice.query)

    def ask(self, show: Show) -> None:
        self.show(self.view.showing(show))

    def browse(self) -> None:
        """List the sentences of the debate on view, or else all."""
        self.back = None
        self.show(self._aside(spoken=self.debate) if self.debate else self.view.showing(Show.ALL))

    def list_spoken(self, spoken: Spoken) -> None:
        if not self.view.is_partial:
            self.back = self.view, self._selected()
        elif self.back and self.back[0].is_partial:
            self.back = None
        if self.view.spoken != spoken:
            self.show(self._aside(spoken=spoken))

    def list_news(self) -> None:
        self.take_detour(self._aside(near=self.view.spoken or self.debate))

    def take_detour(self, view: View, wanted: int | None = None) -> None:
        if self.view.document is None and self.view.near is None:
            self.back = self.view, self._selected()
        self.show(replace(view, model=self.view.model.for_browsing()), wanted)

    def go_back(self) -> None:
        if back := self.back:
            self.back = None
            self.show(self._following(back[0]), back[1])

    def follow(self, debate: Spoken, speaker: Spoken) -> None:
        """A list about a debate or a speaker moves on with the other side. Any other stays."""
        is_waiting_for_one = self.debate is None and self.view == View()
        self.debate, self.speaker = debate, speaker
        if not self._has_listed:
            self.view = View(spoken=debate)
        elif is_waiting_for_one:
            self.browse()
        elif (view := self._following(self.view)) != self.view:
            self.show(view)
        else:
            self.view = view  # whose names may have been edited
        self.followed.emit()

    def forget_debate(self) -> None:
        if self.debate:
            self.debate = self.speaker = self.back = None
            self.view = replace(self.view, spoken=None, near=None)

    def _following(self, view: View) -> View:
        def moved(spoken: Spoken | None) -> Spoken | None:
            is_theirs = spoken and spoken.speaker and self.debate == Spoken(spoken.debate)
            return spoken and (self.speaker if is_theirs else self.debate)

        return replace(view, spoken=moved(view.spoken), near=moved(view.near))

    def _aside(self, spoken: Spoken | None = None, near: Spoken | None = None) -> View:
        """A list about the debate. It keeps the search, which is of both sides, but no filter."""
        view = self.view.showing(Show.ALL).unfiltered().searching(self.view.slice.query)
        return replace(view, spoken=spoken, near=near)

    def follow_retrained(self, name: str) -> None:
        """The retrained model has become the main one. The search and the filters stay."""
        if self.view.model.task is Task.SENTENCES and name == self.status.model:
            self.show(replace(self.view, model=MAIN_MODEL))

    def stay_with(self, name: str | None) -> bool:
        """Go on listing this model if another has become the main one. Return whether one has."""
        former = ModelChoice(name or "")
        is_left = self.view.model == MAIN_MODEL != former and former in self.status.choices
        if is_left:
            self.view = replace(self.view, model=former)
        return is_left

    def take_status(self, status: PredictionStatus) -> bool:
        """Return whether the codebook has changed, which ends any filter by label."""
        is_new, self.status = status.question != self.status.question, status
        if is_new:
            self.view = replace(self.view, cell=None, predicted=None, previous=None)
        return is_new


class Feed(QObject):
    arrived = Signal(Listing)

    def __init__(self, session: Session, table: SentenceTable) -> None:
        super().__init__(table)
        self._session = session
        self._table = table
        self._request = 0
        self._is_waiting = self._is_asked_for = False
        table.sentences.wants_more.connect(self._ask_for_more)

    def load(self, view: View, wanted: int | None = None, is_asked_for: bool = True) -> None:
        """List the view and select the wanted sentence, or else stay on the selected one.

        Teach's rows keep their places unless the user has asked for the list.
        """
        self._request += 1
        self._is_asked_for |= is_asked_for
        self._is_waiting = True
        most = FIRST + max(self._table.position, 0) if self._is_shown(view) else FIRST
        receive = partial(self._receive_first, self._request, wanted)
        self._session.ask(list_sentences, view, most, on_done=receive)

    def rename(self, model: ModelChoice) -> None:
        """The main model's listing on view is now known by that model's name."""
        if (listing := self._table.sentences.listing) and listing.view.model == MAIN_MODEL:
            self._table.sentences.listing = replace(
                listing, view=replace(listing.view, model=model)
            )

    def _is_shown(self, view: View) -> bool:
        listing = self._table.sentences.listing
        return listing is not None and listing.view == view

    def _receive_first(self, request: int, wanted: int | None, listing: Listing) -> None:
        if request != self._request:
            return
        stays = False
        if wanted is None and self._is_shown(listing.view):
            wanted = self._table.current()
            if listing.view.show is Show.TEACH and self._is_asked_for:
                listing, wanted = self._from_the_top(listing)
            elif listing.view.show is Show.TEACH:
                listing = self._in_place(listing)
                stays = wanted is not None and self._table.sentences.extend(listing)
        if stays:
            self._table.sentences.reload()
        else:
            self._table.show_listing(listing, wanted)
        self._is_waiting = self._is_asked_for = False
        self._ask_for_more()
        self.arrived.emit(listing)

    def _from_the_top(self, listing: Listing) -> tuple[Listing, int | None]:
        """Teach's list in its new order, led by the sentence that the user is reading."""
        ids, reading = list(listing.ids), self._table.sentence
        if reading and reading.remarks.correction is None:
            ids = [reading.id, *(id for id in ids if id != reading.id)]
        return replace(listing, ids=array("q", ids)), ids[0] if ids else None

    def _in_place(self, listing: Listing) -> Listing:
        """The rows on view, but for any that can no longer be shown, and new ones to fill up."""
        shown = self._table.sentences.records
        left = load_sentences(self._session.study, shown, listing.view.model)
        ids = list(dict.fromkeys([*(id for id in shown if id in left), *listing.ids]))
        return replace(listing, ids=array("q", ids[: max(len(left), len(listing.ids))]))

    def _ask_for_more(self) -> None:
        listing = self._table.sentences.listing
        if listing and not listing.is_whole and not self._is_waiting:
            self._is_waiting = True
            receive = partial(self._receive_more, self._request)
            most = len(listing.ids) + STEP
            self._session.ask(list_sentences, listing.view, most, on_done=receive, worker="slow")

    def _receive_more(self, request: int, listing: Listing) -> None:
        if request != self._request:
            return
        if not self._table.sentences.extend(listing):
            self._table.show_listing(listing, self._table.current())
        self._is_waiting = False
        self.arrived.emit(listing)
