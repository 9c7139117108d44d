"""The list with the lines around it, or else why it is empty and what would fill it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.importing.commands import import_files
from annotator.window.review.sentences import wording
from annotator.window.review.sentences.feed import CurrentView
from annotator.window.review.sentences.table import SentenceTable
from annotator.window.review.sentences.teaching import TrainingBar
from annotator.window.review.sentences.wording import gold_name
from annotator.window.session import Session
from annotator.window.widgets.basics import button, column, holder, label, row, wide
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.empty import OrEmpty
from core.base.wording import counted
from core.coding.codebook.labels import Level
from core.coding.judgments import Standard
from core.models.review.browsing import Listing, PredictionStatus
from core.models.review.view import Show, View


class ListOrRemedy(QWidget):
    models_wanted = Signal()

    def __init__(
        self, session: Session, table: SentenceTable, current: CurrentView, training: TrainingBar
    ) -> None:
        super().__init__()
        self._table, self._current = table, current
        self._summary = Line("small")
        self._paired_test = label(wrap=True)
        self._paired_test.hide()
        self._cautions = label(role="small", wrap=True)
        self._cautions.hide()
        self._ignored = Line("warning")
        follow = button(
            "Follow rulings", self._follow_rulings, "link", "Use the adjudicated standard"
        )
        self._rulings = holder(row(wide(self._ignored), follow))
        self._rulings.hide()
        self._list = OrEmpty(table, session.runner)
        self._remedies: dict[Remedy, Callable[[], object]] = {
            Remedy.IMPORT: partial(import_files, session, self),
            Remedy.JUDGE: partial(session.page_wanted.emit, "study"),
            Remedy.PREDICT: training.predict,
            Remedy.PREDICT_GOLD: training.retrain,
            Remedy.COMPARE: self.models_wanted.emit,
            Remedy.RETRAIN: training.retrain,
            Remedy.TEACH: partial(current.ask, Show.TEACH),
            Remedy.WIDEN: lambda: current.show(current.view.unfiltered()),
            Remedy.SHOW_ALL: lambda: current.show(View()),
            Remedy.SEARCH_ALL: lambda: current.take_detour(
                View().searching(current.view.slice.query)
            ),
        }
        parts = self._summary, self._rulings, self._cautions, self._paired_test, wide(self._list)
        self.setLayout(column(*parts, spacing=4))

    def show_listing(self, listing: Listing, origin: str) -> bool:
        """Show the list or the reason that it is empty, and return whether it has sentences."""
        status = self._current.status
        has_model = bool(status.model or listing.ids)
        self._summary.setText(wording.summary(listing, origin) if has_model else "")
        self._paired_test.setText(wording.paired_test(listing))
        self._paired_test.setVisible(bool(self._paired_test.text()))
        self._cautions.setText(" ".join(listing.cautions))
        self._cautions.setVisible(bool(listing.cautions))
        self._ignored.setText(wording.ignored_rulings(listing))
        self._rulings.setVisible(bool(self._ignored.text()))
        had_focus = self._list.isAncestorOf(self.window().focusWidget() or self)
        if empty := emptiness(listing, status):
            reword = status.question.unit.reword
            remedies = [(reword(each.value), self._remedies[each]) for each in empty.remedies]
            why = reword(empty.explanation).format(model=listing.view.model.name)
            self._list.show_empty(reword(empty.heading), why, *remedies)
        else:
            self._list.show_content()
            if had_focus:
                self._table.setFocus()
        return not empty

    def _follow_rulings(self) -> None:
        self._current.show(replace(self._current.view, standard=Standard.ADJUDICATED))
        self._table.setFocus()


class Remedy(StrEnum):
    """What would fill an empty list. Each value is the text of its button."""

    IMPORT = "Import text…"
    PREDICT = "Predict"
    PREDICT_GOLD = "Predict them"
    TEACH = "Teach"
    JUDGE = "Collect judgments"
    COMPARE = "Ask the other models"
    RETRAIN = "Retrain"
    WIDEN = "Clear search and filters"
    SHOW_ALL = "Show all sentences"
    SEARCH_ALL = "Search all sentences"


@dataclass(frozen=True)
class Emptiness:
    heading: str
    explanation: str
    remedies: tuple[Remedy, ...]


def emptiness(listing: Listing, status: PredictionStatus) -> Emptiness | None:
    view = listing.view
    if not status.sentences:
        return _say("No sentences yet", "Import articles or debates.", Remedy.IMPORT)
    if listing.ids and (view.show is Show.TEACH or view.is_partial):  # these need no model
        return None
    if not (status.model or view.model.name or view.is_partial):
        return _no_predictions(status)
    if listing.ids:
        return None
    if view.show.needs_gold and not listing.confusion:
        return _nothing_scored(listing)
    query = view.slice.query
    if query and view != View(model=view.model.for_browsing()).searching(query):
        why = "The search looks for whole words, among the sentences that pass the filters."
        return _say("No sentence matches", why, Remedy.SEARCH_ALL, Remedy.WIDEN)
    if view.is_narrowed:
        why = "A search looks for whole words." if query else "None passes every filter."
        return _say("No sentence matches", why, Remedy.WIDEN)
    if view.near:
        return _say("No news is close", "No article is on this debate's subject.", Remedy.IMPORT)
    return _nothing_to_show(listing)


def _no_predictions(status: PredictionStatus) -> Emptiness:
    if not status.needs_labels:
        why = "The model that comes with Aisle needs no labels."
    elif status.has_gold or status.corrections:
        why = "A model of words can learn this codebook from the study's labels."
    else:
        why = "A model learns this codebook from the study's labels, and there are none so far."
        return _say("No predictions yet", why, Remedy.JUDGE, Remedy.TEACH)
    return _say("No predictions yet", why, Remedy.PREDICT)


def _nothing_scored(listing: Listing) -> Emptiness:
    if listing.view.level is Level.FINE and set(listing.classes) & set(listing.question.groups):
        why = "This model names only groups of labels. Choose the other level in Filters."
        return _say("Nothing to compare with", why, Remedy.SHOW_ALL)
    if listing.gold and listing.view.model.name:
        why = f"{{model}} has predicted nothing in {gold_name(listing)}."
        if listing.withheld:
            why += " A sentence that awaits a judgment is hidden until its round is closed."
        return _say("Nothing to compare with", why, Remedy.SHOW_ALL)
    if listing.unpredicted:
        why = (
            f"The model has not predicted the {counted(listing.unpredicted, 'sentence')} "
            f"of {gold_name(listing)}, so its errors are not known yet."
        )
        return _say("The standard is not predicted yet", why, Remedy.PREDICT_GOLD, Remedy.SHOW_ALL)
    why = (
        f"Errors are found against a gold standard, and {gold_name(listing)} has no predicted "
        "sentence. One that still awaits a judgment is hidden until its round is closed."
    )
    return _say("Nothing to compare with", why, Remedy.JUDGE, Remedy.SHOW_ALL)


def _nothing_to_show(listing: Listing) -> Emptiness:
    match listing.view.show:
        case Show.ERRORS:
            apart = ", apart from any that are hidden until judged" if listing.withheld else ""
            why = f"Every prediction agrees with {gold_name(listing)}{apart}."
            return _say("No errors", why, Remedy.SHOW_ALL)
        case Show.ONLY_FIRST_RIGHT | Show.ONLY_SECOND_RIGHT:
            why = "The other model is right wherever this one is."
            return _say("No such sentence", why, Remedy.SHOW_ALL)
        case Show.TEACH:
            why = "Every predicted sentence has a label, or awaits a judgment."
            return _say("Nothing left to teach", why, Remedy.IMPORT, Remedy.SHOW_ALL)
        case Show.DISPUTED:
            why = "Run the other built-in models to see where they disagree."
            return _say("No disagreement so far", why, Remedy.COMPARE, Remedy.SHOW_ALL)
        case Show.CORRECTED:
            why = "Choose a sentence, and press the key of a label."
            return _say("No corrections yet", why, Remedy.SHOW_ALL)
        case Show.CHANGED:
            why = "After a retrain, the sentences that got another label are listed here."
            return _say("No prediction has changed", why, Remedy.RETRAIN, Remedy.SHOW_ALL)
    why = "A sentence that awaits a judgment is hidden until its round is closed."
    return _say("Nothing to review yet", why, Remedy.JUDGE)


def _say(heading: str, explanation: str, *remedies: Remedy) -> Emptiness:
    return Emptiness(heading, explanation, remedies)
