"""The foot of the pane: how fresh the predictions are, and the jobs that renew them."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.review.sentences import teaching_words
from annotator.window.session import Session
from annotator.window.widgets.basics import button, row, wide
from annotator.window.widgets.eliding import Line
from core.records.codebook import Codebook
from core.records.wording import counted
from core.review.filters import MAIN_MODEL
from core.review.teaching import Retraining
from core.workflows.opinion.predicting import compare_classifiers
from core.workflows.predicting import predict
from core.workflows.review.models import PredictionStatus
from core.workflows.review.teaching import retrain_model


class TrainingBar(QWidget):
    """The bar with Retrain. It is always one line high, so that the list keeps its room."""

    changes_wanted = Signal()
    retrained = Signal(Retraining)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.model = MAIN_MODEL
        """The model on view."""
        self._outcome = ""
        self._codebook = Codebook(())
        self._fresh, self._stale = Line("small"), Line("warning")
        self._changes = button("List changes", self.changes_wanted.emit, "link")
        self._changes.hide()
        tip = "Train the model on view on the judgments and your labels, and predict again (Ctrl+R)"
        retrain = button("Retrain", self.retrain, tip=tip)
        self.setLayout(row(wide(self._fresh), wide(self._stale), self._changes, retrain))

    def show_status(self, status: PredictionStatus) -> None:
        self._codebook = status.codebook
        if status.is_stale:
            self._outcome = ""
            self._changes.hide()
        corrections = counted(status.corrections, "correction")
        model = f"Main model: {status.model}" if status.model else "No model yet"
        self._fresh.setText(self._outcome or f"{model} · {corrections}")
        has_others = any(it.name and it == it.for_browsing() for it in status.choices)
        whose = f"Predictions by {status.model}" if has_others else "Predictions"
        self._stale.setText(f"{whose} are older than the labels or text · {corrections}")
        self._fresh.setVisible(not status.is_stale)
        self._stale.setVisible(status.is_stale)
        self.setVisible(status.model is not None or status.corrections > 0)

    def predict(self) -> None:
        self._session.run("Predicting", predict)

    def retrain(self) -> None:
        self._session.run("Retraining", retrain_model, self.model, on_done=self._show_outcome)

    def ask_other_models(self, ids: Sequence[int]) -> None:
        title = "Asking the other models"
        self._session.run(title, compare_classifiers, list(ids), on_done=self._say_what_lacks)

    def _show_outcome(self, retraining: Retraining) -> None:
        self._outcome = teaching_words.outcome(retraining)
        self._fresh.setText(self._outcome)
        self._changes.setVisible(retraining.changed > 0)
        self._session.notify(teaching_words.announcement(retraining, self._codebook))
        self.retrained.emit(retraining)

    def _say_what_lacks(self, lacks: dict[str, str]) -> None:
        if lacks:
            reasons = " ".join(dict.fromkeys(lacks.values()))
            self._session.notify(f"{counted(len(lacks), 'model')} could not run. {reasons}")
