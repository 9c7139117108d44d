"""How fresh the predictions are, retraining, and what teaching has done so far."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from annotator.window.review.sentences import wording
from annotator.window.session import Session
from annotator.window.widgets.basics import (
    button,
    column,
    holder,
    label,
    row,
    scrolling,
    set_role,
    tooltip,
    wide,
)
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.labels import marked
from annotator.window.widgets.plot import PlotView
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.wording import counted
from core.coding.codebook.editing import load_question
from core.coding.codebook.questions import Question
from core.models.predicting import compare_classifiers
from core.models.review.browsing import Listing, PredictionStatus
from core.models.review.teaching import LearningCurve, Retraining, learning_curve, retrain_model
from core.models.review.view import Show, View
from core.predicting import predict
from core.tables.results import Plot

CURVE_HEIGHT = 140

Move = tuple[tuple[str, str], int]


class TrainingBar(QWidget):
    """The bar with Retrain. It is one line high, unless it has a result to give."""

    changes_wanted = Signal()
    main_wanted = Signal()
    retrained = Signal(Retraining)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._view = View()
        self._outcome = ""
        self._question = Question(())
        self._fresh, self._stale = label(wrap=True), Line("warning")
        self._changes = button("List changes", self.changes_wanted.emit, "link")
        self._changes.hide()
        self._main = button("Use the main model", self.main_wanted.emit, "link")
        self._main.hide()
        tip = "Train the model on view on the judgments and your labels, and predict again (Ctrl+R)"
        self._retrain = button("Retrain", self.retrain, tip=tip)
        self._predict = button("Predict", self.predict, tip="Run the models over all the text.")
        lines = wide(self._fresh), wide(self._stale)
        self.setLayout(row(*lines, self._changes, self._main, self._predict, self._retrain))

    def show_status(self, status: PredictionStatus, view: View) -> None:
        self._question, self._view, on_view = status.question, view, view.model
        if is_stale := on_view in status.stale:
            self._outcome = ""
            self._changes.hide()
        corrections = counted(status.corrections, "correction")
        model = f"Main model: {status.model}" if status.model else "No model yet"
        self._fresh.setText(self._outcome or f"{model} · {corrections}")
        set_role(self._fresh, "" if self._outcome else "small")
        set_role(self._retrain, "primary" if view.show is Show.TEACH else "")
        has_others = any(it.name and it == it.for_browsing() for it in status.choices)
        whose = (
            f"Predictions by {on_view.name or status.model}"
            if has_others or on_view.name
            else "Predictions"
        )
        self._stale.setText(f"{whose} are out of date · {corrections}")
        self._main.setVisible(bool(on_view.name) and on_view == on_view.for_browsing())
        self._fresh.setVisible(not is_stale)
        self._stale.setVisible(is_stale)
        can_retrain = status.model is not None or status.corrections > 0
        can_predict = not can_retrain and view.is_partial and not status.needs_labels
        self._retrain.setVisible(can_retrain)
        self._predict.setVisible(can_predict)
        self.setVisible(can_retrain or can_predict)

    def predict(self) -> None:
        self._session.run("Predicting", predict)

    def retrain(self) -> None:
        model, standard = self._view.model, self._view.standard
        self._session.run("Retraining", retrain_model, model, standard, on_done=self._show_outcome)

    def ask_other_models(self, ids: Sequence[int]) -> None:
        title = "Asking the other models"
        self._session.run(title, compare_classifiers, list(ids), on_done=self._say_what_lacks)

    def _show_outcome(self, retraining: Retraining) -> None:
        self._outcome = wording.outcome(retraining)
        self._fresh.setText(self._outcome)
        set_role(self._fresh, "")
        self._changes.setVisible(retraining.changed > 0)
        self._session.notify(wording.announcement(retraining, self._question))
        self.retrained.emit(retraining)

    def _say_what_lacks(self, lacks: dict[str, str]) -> None:
        if lacks:
            reasons = " ".join(dict.fromkeys(lacks.values()))
            self._session.notify(f"{counted(len(lacks), 'model')} could not run. {reasons}")


class TeachingProgress(QWidget):
    view_wanted = Signal(View)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._view, self._question = View(), load_question(session.study)
        self._retraining: Retraining | None = None
        self._asked: object = None
        self._plot: PlotView | None = None
        self._slot = column()
        self._about = label(role="small", wrap=True)
        self._scores = label(wrap=True)
        fields: list[Field[Move]] = [
            Field("From", lambda move: marked(self._question, move[0][0]), stretch=True),
            Field("To", lambda move: marked(self._question, move[0][1]), stretch=True),
            Field("Moved", lambda move: f"{move[1]:,}", numeric=True),
        ]
        self._moves = RecordTable("Moved labels", fields)
        self._moves.clicked.connect(self._list_move)
        self._moves.opened.connect(self._list_move)
        self._curve = holder(self._slot)
        parts = self._scores, wide(row(wide(self._curve), wide(self._moves))), self._about
        self._moves.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column(scrolling(holder(column(*parts, spacing=4)), "Progress")))
        self.setFocusProxy(self._moves)
        self.show_retraining(None)

    @property
    def has_moves(self) -> bool:
        return bool(self._retraining and self._retraining.moves)

    def show_listing(self, listing: Listing) -> None:
        """The curve is drawn again after each retrain, and not after each label."""
        self._view, self._question = listing.view, listing.question
        is_teaching = listing.view.show is Show.TEACH
        for part in self._curve, self._about:
            part.setVisible(is_teaching)
        if is_teaching and (asked := (listing.run_id, listing.standard)) != self._asked:
            self._asked = asked
            model, standard = listing.view.model, listing.standard
            self._session.ask(learning_curve, model, standard, on_done=self._draw, worker="curve")

    def show_retraining(self, retraining: Retraining | None) -> None:
        self._retraining = retraining
        lines = wording.score_lines(retraining, self._question.noun) if retraining else ()
        self._scores.setText("\n".join(lines))
        self._scores.setToolTip(tooltip(wording.by_standard(retraining) if retraining else ""))
        self._scores.setVisible(bool(self._scores.text()))
        self._moves.show_records(list(retraining.moves.items()) if retraining else [])
        self._moves.setVisible(bool(retraining and retraining.moves))

    def _draw(self, curve: LearningCurve) -> None:
        if self._plot:
            self._plot.hide()
            self._plot.deleteLater()
            self._plot = None
        if any(score is not None for score in curve.scores.values()):
            counts = tuple(f"{count:,}" for count in curve.scores)
            measure = wording.measure_name(curve.standard)
            lines = {curve.model: tuple(curve.scores.values())}
            self._plot = PlotView(Plot("Learning curve", "Taught labels", measure, counts, lines))
            self._plot.setFixedHeight(CURVE_HEIGHT)
            self._slot.addWidget(self._plot)
        self._about.setText(wording.about_curve(curve, self._question))

    def _list_move(self) -> None:
        if move := self._moves.current():
            (previous, predicted), _ = move
            view = self._view.showing(Show.CHANGED)
            self.view_wanted.emit(replace(view, previous=previous, predicted=predicted))
