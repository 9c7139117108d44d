"""The labels as a table to type in."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from annotator.window.widgets.basics import choice, tooltip
from annotator.window.widgets.record_table import ROOT, Index, Role
from core.records.codebook import Label, joined_examples, split_examples
from core.records.labels import Coarse, Meaning, parse_meaning
from core.records.wording import folded


@dataclass(frozen=True, slots=True)
class _LabelColumn:
    field: str
    title: str
    width: int
    """In letters. With 0, it shares the spare room."""
    help: str


_COLUMNS = (
    _LabelColumn("label", "Label", 14, "What is stored and exported."),
    _LabelColumn("name", "Name", 20, "What evaluators read. If empty, the label."),
    _LabelColumn("key", "Key", 5, "A digit from 1 to 9, or a letter. If empty, the next free one."),
    _LabelColumn("definition", "Choose it when the sentence…", 0, "The label's definition."),
    _LabelColumn("examples", "Examples", 0, "Separate several examples with |."),
    _LabelColumn("group", "Group", 11, "Labels in one group count as one at the coarse level."),
    _LabelColumn("means", "Means", 14, "What the built-in models call this, if anything."),
    _LabelColumn("short_name", "Short name", 11, "For buttons and tables, if the name is long."),
)
_MEANS = [column.field for column in _COLUMNS].index("means")


@dataclass(frozen=True, slots=True)
class DraftLabel:
    typed: Label
    origins: tuple[str, ...] = ()
    """The study's labels that this row stands for: its own, and any that were merged into it."""


class LabelTable(QTableView):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._model = _LabelModel(self)
        self._model.dataChanged.connect(self.edited)
        self.setModel(self._model)
        self.setAccessibleName("Labels")
        self.setItemDelegateForColumn(_MEANS, _MeansDelegate(self))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        for index, column in enumerate(_COLUMNS):
            if column.width:
                self.setColumnWidth(index, column.width * self.fontMetrics().horizontalAdvance("n"))
            else:
                header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)

    @property
    def drafts(self) -> list[DraftLabel]:
        return list(self._model.drafts)

    @property
    def position(self) -> int:
        return self.currentIndex().row()

    @property
    def column_help(self) -> str:
        return _COLUMNS[max(self.currentIndex().column(), 0)].help

    def show_drafts(self, drafts: Iterable[DraftLabel], position: int = 0) -> None:
        self._model.replace(list(drafts))
        self.setCurrentIndex(self._model.index(min(position, len(self.drafts) - 1), 0))
        self.setFocus()
        self.edited.emit()


class _LabelModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.drafts: list[DraftLabel] = []

    def replace(self, drafts: list[DraftLabel]) -> None:
        self.beginResetModel()
        self.drafts = drafts
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.drafts)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_COLUMNS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = orientation is Qt.Orientation.Horizontal and role == Role.DisplayRole
        return _COLUMNS[section].title if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        field = _COLUMNS[index.column()].field
        value = getattr(self.drafts[index.row()].typed, field)
        text = joined_examples(value) if field == "examples" else str(value or "")
        if role == Role.ToolTipRole:
            return tooltip(text)
        return text if role in (Role.DisplayRole, Role.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        draft, field = self.drafts[index.row()], _COLUMNS[index.column()].field
        if field == "examples":
            value = split_examples(value)
        elif field == "means":
            value = parse_meaning(value) if value else None
        typed = replace(draft.typed, **{field: value})
        if folded(typed.name) == folded(draft.typed.label) != folded(typed.label):
            typed = replace(typed, name="")  # it only repeated the label, so it follows it
        self.drafts[index.row()] = replace(draft, typed=typed)
        self.dataChanged.emit(index, index)
        return True


class _MeansDelegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        meanings = "", Meaning.FACT, Coarse.OPINION, *list(Meaning)[1:]
        box = choice("Means", ((meaning, meaning) for meaning in meanings))
        box.setParent(parent)
        box.activated.connect(lambda: self.commitData.emit(box))
        return box
