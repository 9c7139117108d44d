"""The foot of the pane: how fresh the predictions are, and the jobs that renew them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.review.sentences.wording import retrain_summary, score_move
from annotator.window.session import Session
from annotator.window.widgets.basics import button, column, holder, label, row, tooltip, wide
from core.records.judgments import Standard
from core.records.opinions import OpinionRun
from core.records.wording import counted
from core.workflows.opinion.predicting import compare_classifiers, retrain
from core.workflows.predicting import predict
from core.workflows.review.models import Standing

ABOUT_SCORES = (
    "Each gold standard, with the number of its sentences that are scored: "
    "those labelled Uncertain are not."
)


class TrainingBar(QWidget):
    changes_wanted = Signal()

    def __init__(self, session: Session, place: Callable[[], object]) -> None:
        """`place` tells where the user is. One who has moved on is not pulled to the changes."""
        super().__init__()
        self._session = session
        self._place = place
        self._outcome = ""
        self._fresh = label("", "small", wrap=True)
        self._stale = label("", "warning", wrap=True)
        self._changes = button("List changes", self._list_changes, "link")
        self._changes.hide()
        tip = "Learn from the judgments and corrections, and predict again"
        states = column(self._fresh, self._stale, spacing=2)
        line = row(wide(states), self._changes, button("Retrain", self.retrain, tip=tip))
        self._moves = {standard: label() for standard in Standard}
        self._scores = holder(row(*self._moves.values()))
        self._scores.setToolTip(tooltip(ABOUT_SCORES))
        self._scores.hide()
        self.setLayout(column(line, self._scores, spacing=2))

    def show_standing(self, standing: Standing) -> None:
        if standing.is_stale:
            self._outcome = ""
            self._changes.hide()
            self._scores.hide()
        corrections = counted(standing.corrections, "correction")
        self._fresh.setText(self._outcome or f"Predicted by {standing.model} · {corrections}")
        self._stale.setText(f"Predictions are older than the labels or text · {corrections}")
        self._fresh.setVisible(not standing.is_stale)
        self._stale.setVisible(standing.is_stale)
        self.setVisible(standing.model is not None)

    def predict(self) -> None:
        self._session.run("Predicting", predict)

    def retrain(self) -> None:
        self._session.run("Retraining", retrain, on_done=partial(self._show_outcome, self._place()))

    def compare(self, ids: Sequence[int]) -> None:
        title = "Asking the other classifiers"
        self._session.run(title, compare_classifiers, list(ids), on_done=self._say_what_lacks)

    def _show_outcome(self, started_at: object, run: OpinionRun) -> None:
        self._outcome = retrain_summary(run)
        self._fresh.setText(self._outcome)
        self._fresh.show()
        moves = {moved.standard: score_move(moved) for moved in run.scores}
        for standard, move in self._moves.items():
            move.setText(moves.get(standard, ""))
        self._scores.setVisible(bool(moves))
        self._changes.setVisible(run.changed > 0)
        if run.changed and self._place() == started_at:
            self._list_changes()

    def _list_changes(self) -> None:
        self._changes.hide()
        self.changes_wanted.emit()

    def _say_what_lacks(self, lacks: dict[str, str]) -> None:
        if lacks:
            reasons = " ".join(dict.fromkeys(lacks.values()))
            self._session.notify(f"{counted(len(lacks), 'classifier')} could not run. {reasons}")
