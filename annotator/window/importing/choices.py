"""The drop-downs that say what a table's columns and values mean."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from annotator.window.widgets.basics import choice, label
from core.records.debates import Side
from core.records.documents import ArticleType, Split
from core.records.imports import NO_COLUMN, NOTHING, DateOrder, Doubt, ImportSettings, TableKind
from core.workflows.import_preview import Preview

MOST_VALUES = 40
LONGEST_LABEL = 18

_MEANINGS: dict[Doubt, tuple[str, list[tuple[str, str]]]] = {
    Doubt.TYPE: ("type", [("no type", NOTHING), *((type, type) for type in ArticleType)]),
    Doubt.SPLIT: ("split", [("no split", NOTHING), *((split, split) for split in Split)]),
    Doubt.VOTE: ("vote", [("choose…", ""), *((side, side) for side in Side), ("no vote", NOTHING)]),
}
_DATE_ORDERS = [
    ("keep as typed", ""),
    ("1 February", DateOrder.DAY_FIRST),
    ("January 2", DateOrder.MONTH_FIRST),
]


class Choices(QWidget):
    chosen = Signal(ImportSettings)

    def __init__(self) -> None:
        super().__init__()
        self.settings = ImportSettings()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 8, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._boxes: dict[str, QComboBox] = {}
        self._columns: dict[str, str] = {}
        self._unknown: dict[tuple[Doubt, str], None] = {}

    def show_preview(self, preview: Preview) -> None:
        focused = next((name for name, box in self._boxes.items() if box.hasFocus()), "")
        while self._form.rowCount():
            self._form.removeRow(0)
        self._boxes = {}

        kinds = [(kind, kind) for kind in TableKind]
        self._add("Contents", "Contents", kinds, preview.kind, self._choose_kind)
        self._add_columns(preview)
        self._add_values(preview)
        if focused in self._boxes:
            self._boxes[focused].setFocus()

    def _add_columns(self, preview: Preview) -> None:
        self._form.addRow(label("Columns", "muted"))
        self._columns = {ours: theirs or NO_COLUMN for ours, theirs in preview.columns.items()}
        options = [("—", NO_COLUMN), *((name, name) for name in preview.header)]
        for ours, theirs in self._columns.items():
            choose = partial(self._choose_column, ours)
            self._add(ours.capitalize(), f"Column for {ours}", options, theirs, choose)

    def _add_values(self, preview: Preview) -> None:
        """A value that has been given a meaning is no longer unknown, but its choice stays."""
        doubts = preview.remarks.doubts
        self._unknown = {key: None for key in self._unknown if key[1] in self.settings.values} | {
            (kind, typed): None
            for kind in _MEANINGS
            if kind in doubts
            for typed, _ in doubts[kind].most_common(MOST_VALUES)
        }
        asks_for_dates = Doubt.DATE_ORDER in doubts or self.settings.dates
        if self._unknown or asks_for_dates:
            self._form.addRow(label("What these mean", "muted"))
        for kind, typed in sorted(self._unknown, key=lambda key: (key[0].name, key[1])):
            noun, options = _MEANINGS[kind]
            current = self.settings.values.get(typed, "")
            choose = partial(self._choose_value, typed)
            self._add(typed, f"Meaning of the {noun} {typed}", options, current, choose)
        if asks_for_dates:
            current = self.settings.dates or ""
            self._add("01/02/2024", "Order in dates", _DATE_ORDERS, current, self._choose_dates)

    def _add(
        self,
        title: str,
        name: str,
        options: Iterable[tuple[str, str]],
        current: str,
        choose: Callable[[str], ImportSettings],
    ) -> None:
        box = self._boxes[name] = choice(name, options)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setCurrentIndex(max(box.findData(str(current)), 0))
        box.currentIndexChanged.connect(lambda: self.chosen.emit(choose(box.currentData())))
        is_long = len(title) > LONGEST_LABEL
        self._form.addRow(label(title[:LONGEST_LABEL] + "…" * is_long), box)

    def _choose_kind(self, kind: str) -> ImportSettings:
        return replace(self.settings, kind=TableKind(kind), columns={})

    def _choose_column(self, ours: str, theirs: str) -> ImportSettings:
        """Every column is then fixed as it is shown, so that one choice never moves another."""
        freed = {name: NO_COLUMN for name, taken in self._columns.items() if taken == theirs}
        self._columns |= freed | {ours: theirs}
        kind = TableKind(self._boxes["Contents"].currentData())
        return replace(self.settings, kind=kind, columns=dict(self._columns))

    def _choose_value(self, theirs: str, ours: str) -> ImportSettings:
        values = {**self.settings.values, theirs: ours}
        return replace(self.settings, values={typed: it for typed, it in values.items() if it})

    def _choose_dates(self, order: str) -> ImportSettings:
        return replace(self.settings, dates=DateOrder(order) if order else None)
