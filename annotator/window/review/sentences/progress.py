"""Beside Teach: the learning curve, and which labels the last retrain moved where."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.review.sentences import teaching_words
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, column, holder, label, tooltip, wide
from annotator.window.widgets.label_names import marked
from annotator.window.widgets.plot import PlotView
from annotator.window.widgets.record_table import Field, RecordTable
from core.records.codebook import Codebook
from core.reporting.tables import Plot
from core.review.filters import SentenceFilter, Show
from core.review.teaching import LearningCurve, Retraining
from core.workflows.review.listing import Listing
from core.workflows.review.teaching import learning_curve

CURVE_HEIGHT = 150

Move = tuple[tuple[str, str], int]


class TeachingProgress(QWidget):
    view_wanted = Signal(SentenceFilter)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._view, self._codebook = SentenceFilter(), Codebook(())
        self._retraining: Retraining | None = None
        self._asked: object = None
        self._plot: PlotView | None = None
        self._slot = column()
        self._about = label(teaching_words.HOW_TO_TEACH, "small", wrap=True)
        self._scores = label(wrap=True)
        fields: list[Field[Move]] = [
            Field("From", lambda move: marked(self._codebook, move[0][0]), stretch=True),
            Field("To", lambda move: marked(self._codebook, move[0][1]), stretch=True),
            Field("Sentences", lambda move: f"{move[1]:,}", numeric=True),
        ]
        self._moves = RecordTable("Moved labels", fields)
        self._moves.clicked.connect(self._list_move)
        self._moves.opened.connect(self._list_move)
        self._curve = holder(column(self._slot, self._about, spacing=2))
        parts = self._curve, self._scores, wide(self._moves, 100), STRETCH
        self.setLayout(column(*parts, spacing=4))
        self.setFocusProxy(self._moves)
        self.show_retraining(None)

    @property
    def has_moves(self) -> bool:
        return bool(self._retraining and self._retraining.moves)

    def show_listing(self, listing: Listing) -> None:
        """The curve is drawn again after each retrain, and not after each label."""
        self._view, self._codebook = listing.view, listing.codebook
        self._curve.setVisible(listing.view.show is Show.TEACH)
        if listing.view.show is Show.TEACH and (asked := (listing.run_id,)) != self._asked:
            self._asked = asked
            model = listing.view.model
            self._session.ask(learning_curve, model, on_done=self._draw, worker="curve")

    def show_retraining(self, retraining: Retraining | None) -> None:
        self._retraining = retraining
        self._scores.setText(
            "\n".join(teaching_words.score_lines(retraining)) if retraining else ""
        )
        self._scores.setToolTip(
            tooltip(teaching_words.by_standard(retraining) if retraining else "")
        )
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
            measure = teaching_words.measure_name(curve.standard)
            lines = {curve.model: tuple(curve.scores.values())}
            self._plot = PlotView(Plot("Learning curve", "Taught labels", measure, counts, lines))
            self._plot.setFixedHeight(CURVE_HEIGHT)
            self._slot.addWidget(self._plot)
        self._about.setText(teaching_words.about_curve(curve))

    def _list_move(self) -> None:
        if move := self._moves.current():
            (previous, predicted), _ = move
            view = self._view.showing(Show.CHANGED)
            self.view_wanted.emit(replace(view, previous=previous, predicted=predicted))
