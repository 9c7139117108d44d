"""The list with the lines around it, or else why it is empty and what would fill it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.review.sentences import wording
from annotator.window.review.sentences.feed import CurrentView
from annotator.window.review.sentences.table import SentenceTable
from annotator.window.review.sentences.teaching import TrainingBar
from annotator.window.review.sentences.wording import gold_name
from annotator.window.session import Session
from annotator.window.widgets.basics import button, column, holder, label, row, wide
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.empty import OrEmpty, Remedy
from core.base.imports import on_first_use
from core.base.wording import counted
from core.coding.codebook.labels import Level
from core.coding.judgments import Standard
from core.models.review.browsing import Listing, PredictionStatus
from core.models.review.view import Show, View

with on_first_use():
    from annotator.window.importing import commands as importing

_Why = tuple[str, str, *tuple[Remedy, ...]]
"""A heading, an explanation, and the buttons that would fill the list."""


class ListOrRemedy(QWidget):
    models_wanted = Signal()

    def __init__(
        self, session: Session, table: SentenceTable, current: CurrentView, training: TrainingBar
    ) -> None:
        super().__init__()
        self._table, self._current, self._training = table, current, training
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
        self._import = "Import text…", lambda: importing.import_files(session, self)
        self._judge = "Collect judgments", partial(session.page_wanted.emit, "study")
        self._widen = "Clear search and filters", lambda: current.show(current.view.unfiltered())
        self._show_all = "Show all sentences", lambda: current.show(View())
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
        if empty := self._emptiness(listing, status):
            heading, why, *remedies = empty
            reword = status.question.unit.reword
            why = reword(why).format(model=listing.view.model.name)
            buttons = ((reword(text), run) for text, run in remedies)
            self._list.show_empty(reword(heading), why, *buttons)
        else:
            self._list.show_content()
            if had_focus:
                self._table.setFocus()
        return not empty

    def _follow_rulings(self) -> None:
        self._current.show(replace(self._current.view, standard=Standard.ADJUDICATED))
        self._table.setFocus()

    def _emptiness(self, listing: Listing, status: PredictionStatus) -> _Why | None:
        view = listing.view
        if not status.sentences:
            return "No sentences yet", "Import articles or debates.", self._import
        if listing.ids and (view.show is Show.TEACH or view.is_partial):  # these need no model
            return None
        if not (status.model or view.model.name or view.is_partial):
            return self._no_predictions(status)
        if listing.ids:
            return None
        if view.show.needs_gold and not listing.confusion:
            return self._nothing_scored(listing)
        query = view.slice.query
        everywhere = View(model=view.model.for_browsing()).searching(query)
        if query and view != everywhere:
            why = "The search looks for whole words, among the sentences that pass the filters."
            return (
                "No sentence matches",
                why,
                ("Search all sentences", partial(self._current.take_detour, everywhere)),
                self._widen,
            )
        if view.is_narrowed:
            why = "A search looks for whole words." if query else "None passes every filter."
            return "No sentence matches", why, self._widen
        if view.near:
            return "No news is close", "No article is on this debate's subject.", self._import
        return self._nothing_to_show(listing)

    def _no_predictions(self, status: PredictionStatus) -> _Why:
        if not status.needs_labels:
            why = "The model that comes with Aisle needs no labels."
        elif status.has_gold or status.corrections:
            why = "A model of words can learn this codebook from the study's labels."
        else:
            why = "A model learns this codebook from the study's labels, and there are none so far."
            return (
                "No predictions yet",
                why,
                self._judge,
                ("Teach", partial(self._current.ask, Show.TEACH)),
            )
        return "No predictions yet", why, ("Predict", self._training.predict)

    def _nothing_scored(self, listing: Listing) -> _Why:
        if listing.view.level is Level.FINE and set(listing.classes) & set(listing.question.groups):
            why = "This model names only groups of labels. Choose the other level in Filters."
            return "Nothing to compare with", why, self._show_all
        if listing.gold and listing.view.model.name:
            why = f"{{model}} has predicted nothing in {gold_name(listing)}."
            if listing.withheld:
                why += " A sentence that awaits a judgment is hidden until its round is closed."
            return "Nothing to compare with", why, self._show_all
        if listing.unpredicted:
            why = (
                f"The model has not predicted the {counted(listing.unpredicted, 'sentence')} "
                f"of {gold_name(listing)}, so its errors are not known yet."
            )
            return (
                "The standard is not predicted yet",
                why,
                ("Predict them", self._training.retrain),
                self._show_all,
            )
        why = (
            f"Errors are found against a gold standard, and {gold_name(listing)} has no predicted "
            "sentence. One that still awaits a judgment is hidden until its round is closed."
        )
        return "Nothing to compare with", why, self._judge, self._show_all

    def _nothing_to_show(self, listing: Listing) -> _Why:
        match listing.view.show:
            case Show.ERRORS:
                apart = ", apart from any that are hidden until judged" if listing.withheld else ""
                why = f"Every prediction agrees with {gold_name(listing)}{apart}."
                return "No errors", why, self._show_all
            case Show.ONLY_FIRST_RIGHT | Show.ONLY_SECOND_RIGHT:
                why = "The other model is right wherever this one is."
                return "No such sentence", why, self._show_all
            case Show.TEACH:
                why = "Every predicted sentence has a label, or awaits a judgment."
                return "Nothing left to teach", why, self._import, self._show_all
            case Show.DISPUTED:
                why = "Run the other built-in models to see where they disagree."
                return (
                    "No disagreement so far",
                    why,
                    ("Ask the other models", self.models_wanted.emit),
                    self._show_all,
                )
            case Show.CORRECTED:
                why = "Choose a sentence, and press the key of a label."
                return "No corrections yet", why, self._show_all
            case Show.CHANGED:
                why = "After a retrain, the sentences that got another label are listed here."
                return (
                    "No prediction has changed",
                    why,
                    ("Retrain", self._training.retrain),
                    self._show_all,
                )
        why = "A sentence that awaits a judgment is hidden until its round is closed."
        return "Nothing to review yet", why, self._judge
