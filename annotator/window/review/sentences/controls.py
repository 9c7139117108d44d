"""The top of the pane: the mode, the search, what to show, by which models, against what."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QLineEdit, QTabBar, QWidget

from annotator.window.review.sentences.filters import ValueBox
from annotator.window.review.sentences.wording import model_name, show_names
from annotator.window.widgets.basics import column, label, row, tooltip, wide
from core.base.errors import Refusal
from core.coding.codebook.labels import Level
from core.coding.standards.gold import STANDARD_NAMES, definition
from core.corpus.searching import typed_slice
from core.models.review.browsing import Listing, PredictionStatus
from core.models.review.view import Show, View
from core.models.runs import ModelChoice, Task
from core.text.queries import SYNTAX

TYPING_PAUSE_MS = 250
MODES = {Show.ERRORS: "Errors", Show.TEACH: "Teach", Show.ALL: "Browse"}
"""The name of each mode, by the view that it opens on."""

_OTHER_MODELS = "run the other models…"


class ViewControls(QWidget):
    changed = Signal(View)
    models_wanted = Signal()
    left = Signal()
    """The user has finished typing."""

    def __init__(self, filter_switch: QWidget) -> None:
        super().__init__()
        self._view = View()
        self._modes = QTabBar(expanding=False, usesScrollButtons=False)
        self._modes.setAccessibleName("Mode")
        for name in MODES.values():
            self._modes.addTab(name)
        self._modes.currentChanged.connect(lambda at: self._apply_show(list(MODES)[at]))
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._apply_search)
        self._search = QLineEdit(placeholderText="Search both sides", clearButtonEnabled=True)
        self._search.setAccessibleName("Search")
        self._search.setToolTip(tooltip(SYNTAX))
        self._search.textEdited.connect(lambda: self._pause.start())
        self._search.returnPressed.connect(self._apply_search)
        self._search.returnPressed.connect(self.left)
        self._show = _box("Show", "What is listed")
        self._show.chosen.connect(self._apply_show)
        self._model = _box("Model", "The model whose predictions are listed")
        self._model.chosen.connect(self._apply_model)
        self._second = _box("Second model", "A model to compare it with (Ctrl+Shift+M)")
        self._second.chosen.connect(self._apply_second)
        self._standard = _box("Standard", "The gold standard that says what is an error")
        self._standard.chosen.connect(
            lambda it: self.changed.emit(replace(self._view, standard=it))
        )
        first = row(self._modes, wide(self._search), filter_switch, spacing=6)
        second = row(*map(wide, (self._show, self._standard, self._model, self._second)), spacing=6)
        self._rows = column(wide(first), wide(second), spacing=4)
        self._fault = label("", "warning", wrap=True)
        self._fault.hide()
        self.setLayout(column(self._rows, self._fault, spacing=4))

    def set_wide(self, is_wide: bool) -> None:
        directions = QBoxLayout.Direction
        self._rows.setDirection(directions.LeftToRight if is_wide else directions.TopToBottom)

    def show_view(self, view: View, status: PredictionStatus) -> None:
        if view.slice.query not in (self._view.slice.query, self._search.text().strip()):
            self._search.setText(view.slice.query)
            self._show_fault("")
        self._view = view
        mode = Show.ERRORS if view.show.needs_gold else view.show
        with QSignalBlocker(self._modes):
            self._modes.setCurrentIndex(list(MODES).index(mode if mode in MODES else Show.ALL))
        self._show.offer(show_names(view, status).items(), view.show)
        self._standard.setVisible(view.show.needs_gold and not view.model.of_articles)
        models = dict.fromkeys([*status.choices, view.model])
        self._model.offer(((each, model_name(each, status)) for each in models), view.model)
        self._model.setVisible(len(models) > 1)

        seconds: dict[object, str] = {None: "Compare with…"}
        if view.second:
            seconds[None] = "no second model"
        for each in status.comparable_with(view.model):
            seconds[each] = f"against {model_name(each, status)}"
        if view.model.task is Task.SENTENCES:
            seconds[_OTHER_MODELS] = _OTHER_MODELS
        self._second.offer(seconds.items(), view.second)
        self._second.setVisible(bool(status.model) and view.show is not Show.TEACH)

    def show_standard(self, listing: Listing) -> None:
        """Only a listing knows which standard suits the study."""
        names = {
            it: f"Standard {name}" if len(it) == 1 else name for it, name in STANDARD_NAMES.items()
        }
        self._standard.offer(names.items(), listing.standard)
        self._standard.setToolTip(tooltip(definition(listing.standard, listing.question)))

    def choose_model(self) -> None:
        if self._model.isVisible():
            self._model.showPopup()

    def choose_second_model(self) -> None:
        if self._second.isVisible():
            self._second.showPopup()

    def start_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def hideEvent(self, event: QHideEvent) -> None:
        self._apply_search()

    def _apply_search(self) -> None:
        self._pause.stop()
        try:
            query = typed_slice(self._search.text()).query
        except Refusal as refusal:
            self._show_fault(refusal.message)
            return
        self._show_fault("")
        if query != self._view.slice.query:
            self.changed.emit(self._view.searching(query))

    def _show_fault(self, message: str) -> None:
        self._fault.setText(message)
        self._fault.setVisible(bool(message))

    def _apply_show(self, show: Show) -> None:
        self.changed.emit(self._view.showing(show))

    def _apply_model(self, model: ModelChoice) -> None:
        view = replace(self._view, model=model, cell=None, predicted=None, previous=None)
        if model.task is Task.POLARITY:
            view = replace(view, level=Level.FINE)
        self.changed.emit(view)

    def _apply_second(self, second: ModelChoice | str | None) -> None:
        if isinstance(second, str):
            self.models_wanted.emit()
            second = self._view.second
        self.changed.emit(replace(self._view, second=second))


def _box(name: str, tip: str) -> ValueBox:
    box = ValueBox(name)
    box.setToolTip(tooltip(tip))
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(9)
    box.view().setMinimumWidth(280)
    return box
