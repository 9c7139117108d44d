"""The dialog in which labels are added, renamed and merged, beside what evaluators will see."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QHeaderView,
    QMenu,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QTabWidget,
    QWidget,
)

from annotator.window.label.view import SentenceView
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    choice,
    column,
    holder,
    label,
    row,
    tooltip,
    wide,
)
from annotator.window.widgets.guidelines import GuidelinesView
from annotator.window.widgets.labels import LabelKeys, Room
from annotator.window.widgets.record_table import ROOT, Index, Role
from core import exporting
from core.base.errors import Refusal
from core.base.wording import folded
from core.coding.codebook import editing
from core.coding.codebook.guidelines import guidelines_under
from core.coding.codebook.labels import (
    Coarse,
    Label,
    Meaning,
    joined_examples,
    parse_meaning,
    split_examples,
)
from core.coding.codebook.questions import DEFAULT_QUESTION, FACT_OR_OPINION, Codebook, Question
from core.coding.codebook.revisions import Revision, revise
from core.coding.judgments import Item
from core.studies import set_codebook

_BLANK = Label("", "", "")
_STARTS: dict[str, Sequence[Label]] = {
    "The seven labels of Yu and Hatzivassiloglou": DEFAULT_QUESTION.labels,
    "Fact or opinion": FACT_OR_OPINION.labels,
    "An empty table": (_BLANK,) * 3,
}

_STAND_IN = "Evaluators see one sentence here, and choose one of these labels."


@dataclass(frozen=True, slots=True)
class DraftLabel:
    typed: Label
    origins: tuple[str, ...] = ()
    """The study's labels that this row stands for: its own, and any that were merged into it."""


class CodebookEditor(QDialog):
    """Edits a draft of the codebook. Nothing is stored until the dialog is accepted."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Codebook")
        self._session = session
        self._stored = editing.load_question(session.study)
        self._use = editing.label_uses(session.study)[self._stored.id]
        self._revision: Revision | None = None

        self._table = LabelTable()
        self._preview = CodebookPreview(self._stored)
        self._help = label(role="small")
        self._problem = label(role="warning", wrap=True)
        self._export = button("Export…", self._export_table)
        buttons, self._save = dialogs.cancel_or("Use these labels", self)
        for each in buttons.findChildren(QPushButton):  # Return ends the editing of a cell
            each.setAutoDefault(False)
            each.setDefault(False)
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self._save.click)
        self._save.setToolTip("Ctrl+Return")
        tools = row(
            self._tool("Add a label", self._add, "Ctrl+N"),
            self._tool("Remove", self._remove, "Ctrl+Delete"),
            self._tool("Merge into…", self._merge, "Ctrl+M"),
            self._tool("Move up", partial(self._move, -1), "Ctrl+Shift+Up"),
            self._tool("Move down", partial(self._move, 1), "Ctrl+Shift+Down"),
            STRETCH,
            self._starts(),
            self._tool("Load a table…", self._load_table, "Ctrl+O"),
            self._export,
            spacing=6,
        )
        footer = row(wide(self._problem, 100), STRETCH, buttons)
        parts = tools, wide(self._table), self._help, wide(self._preview), footer
        self.setLayout(column(*parts, margin=14))
        self.resize(1200, 660)

        self._table.edited.connect(self._check)
        self._table.selectionModel().currentChanged.connect(self._show_help)
        self._start_from(self._stored.labels)

    def accept(self) -> None:
        self._table.setFocus()  # ends the editing of a cell
        if self._revision is None:
            return
        placed = self._place(self._revision) if self._revision.stranded else {}
        if placed is None:
            return
        with self._session.guard():
            renames = self._renames() | placed
            notes = set_codebook(self._session.study, [self._typed()], {self._stored.id: renames})
            self._session.notify(" ".join(notes))
            super().accept()

    def reject(self) -> None:
        if self._labels() == list(self._stored) or dialogs.confirm(
            self, "Discard your changes?", "The study keeps the labels that it had.", "Discard"
        ):
            super().reject()

    def _tool(self, text: str, run: Callable[[], None], key: str) -> QPushButton:
        QShortcut(QKeySequence(key), self).activated.connect(run)
        native = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
        return button(text, run, tip=native)

    def _starts(self) -> QPushButton:
        starts = QPushButton("Start from", autoDefault=False)
        menu = QMenu(starts)
        for name, labels in _STARTS.items():
            menu.addAction(name, partial(self._start_from, labels))
        starts.setMenu(menu)
        return starts

    def _filled(self) -> list[DraftLabel]:
        return [draft for draft in self._table.drafts if draft.typed != _BLANK]

    def _labels(self) -> list[Label]:
        return [draft.typed for draft in self._filled()]

    def _typed(self) -> Question:
        return replace(self._stored, labels=tuple(self._labels()))

    def _renames(self) -> dict[str, str]:
        return {
            origin: draft.typed.label or draft.typed.name
            for draft in self._filled()
            for origin in draft.origins
        }

    def _check(self) -> None:
        try:
            self._revision = revise(self._stored, self._typed(), self._renames(), self._use)
        except Refusal as refusal:
            self._revision = None
            self._problem.setText(refusal.message)
        else:
            question = self._revision.after
            self._preview.show_codebook(
                question, guidelines_under(self._session.study, Codebook((question,)))
            )
        self._problem.setVisible(self._revision is None)
        for widget in (self._save, self._export, self._preview):
            widget.setEnabled(self._revision is not None)

    def _show_help(self) -> None:
        self._help.setText(f"{self._table.column_help} Type, or press F2, to edit a cell.")

    def _start_from(self, labels: Sequence[Label]) -> None:
        self._table.show_drafts(
            DraftLabel(each, (each.label,) if each.label in self._stored else ()) for each in labels
        )

    def _add(self) -> None:
        drafts = self._table.drafts
        self._table.show_drafts([*drafts, DraftLabel(_BLANK)], len(drafts))
        self._table.edit(self._table.currentIndex())

    def _remove(self) -> None:
        if drafts := self._table.drafts:
            del drafts[self._table.position]
            self._table.show_drafts(drafts, self._table.position)

    def _move(self, step: int) -> None:
        drafts, position = self._table.drafts, self._table.position
        if drafts and 0 <= position + step < len(drafts):
            drafts.insert(position + step, drafts.pop(position))
            self._table.show_drafts(drafts, position + step)

    def _merge(self) -> None:
        drafts = self._table.drafts
        if len(drafts) < 2:
            return
        merged = drafts.pop(self._table.position)
        names = [draft.typed.label for draft in drafts]
        question = f"Judgments of “{merged.typed.label}” will count as:"
        if chosen := dialogs.one_of(self, "Merge a label", question, list(filter(None, names))):
            index = names.index(chosen)
            drafts[index] = replace(drafts[index], origins=drafts[index].origins + merged.origins)
            self._table.show_drafts(drafts, index)

    def _place(self, revision: Revision) -> dict[str, str] | None:
        """Ask for a replacement for each removed label that is still in use."""
        new = revision.after
        options = [(each.name, each.label) for each in new]
        options += [(f"{new.name_of(group)} (the group)", group) for group in new.groups]
        boxes = {old: choice(f"{self._stored.name_of(old)} becomes") for old in revision.stranded}
        form = QFormLayout()
        for old, box in boxes.items():
            for text, value in options:
                box.addItem(text, value)
            box.setPlaceholderText("Choose a label")
            meaning = self._stored.meaning(old)
            box.setCurrentIndex(box.findData(meaning and new.from_meaning(meaning)))
            form.addRow(label(box.accessibleName()), box)
        reason = "These labels are in use, so each must become one of the new ones."
        if not dialogs.form(self, "Labels in use", "Merge", label(reason, wrap=True), form):
            return None
        placed = {old: box.currentData() for old, box in boxes.items()}
        if all(placed.values()):
            return placed
        self._problem.setText("Nothing was changed: choose what each label in use becomes.")
        self._problem.show()
        return None

    def _load_table(self) -> None:
        for path in dialogs.files_to_open(self, "A table with a row for each label")[:1]:
            with self._session.guard():
                questions, notes = editing.read_codebook(path)
                self._start_from(questions[0].labels)
                self._help.setText(" ".join(notes) or f"Loaded {path.name}.")

    def _export_table(self) -> None:
        name = f"{self._session.study.path.stem}-codebook"
        if self._revision and (path := dialogs.file_to_save(self, "Export the codebook", name)):
            with self._session.guard():
                exporting.export_codebook(
                    self._session.study, Codebook((self._revision.after,)), path
                )
                self._help.setText(f"Wrote the codebook to {path}.")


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
        for index, described in enumerate(_COLUMNS):
            if described.width:
                self.setColumnWidth(
                    index, described.width * self.fontMetrics().horizontalAdvance("n")
                )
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


class CodebookPreview(QTabWidget):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self.tabBar().setAccessibleName("Preview")
        self._sentence = SentenceView()
        self._sentence.setMinimumHeight(110)
        self._keys = LabelKeys(question, Room.WIDE)
        self._keys.chosen.connect(self._show_example)
        self._guidelines = GuidelinesView()
        self.addTab(holder(column(self._sentence, self._keys, margin=8)), "The evaluator's screen")
        self.addTab(self._guidelines, "Their guidelines")

    def show_codebook(self, question: Question, guidelines: str) -> None:
        self._keys.set_question(question)
        self._guidelines.show_text(guidelines)
        self._show_example(question.labels[0].label)

    def _show_example(self, label: str) -> None:
        examples = self._keys.question[label].examples
        self._sentence.show_item(Item("", examples[0] if examples else _STAND_IN))
        self._keys.mark(label if examples else None)
