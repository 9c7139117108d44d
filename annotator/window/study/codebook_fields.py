"""The fields in which a question is typed: its details, and the table of its labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QMenu,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from annotator.window import theme
from annotator.window.study.codebook_drafts import (
    BLANK,
    DraftLabel,
    DraftQuestion,
)
from annotator.window.widgets.basics import (
    caption,
    choice,
    holder,
    label,
    row,
    tooltip,
    wide,
)
from annotator.window.widgets.eliding import Chooser
from annotator.window.widgets.record_table import ROOT, Index, Role
from core.base.wording import listed
from core.coding.codebook.labels import (
    Coarse,
    Meaning,
    joined_examples,
    parse_meaning,
    split_examples,
)
from core.coding.codebook.questions import Question


def captioned(text: str, field: QWidget) -> QWidget:
    """A field's caption, whose marked letter goes to the field with Alt."""
    name = label(text)
    name.setBuddy(field)
    return name


class QuestionDetails(QWidget):
    """A question's name, its wording, and the answers after which it is asked."""

    edited = Signal()
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._draft = DraftQuestion(Question(()))
        self._others: list[DraftQuestion] = []
        self._name = QLineEdit(placeholderText="As in tone")
        self._name.setAccessibleName("Name of the question")
        self._name.setToolTip("It heads the question's column in tables.")
        self._wording = QLineEdit(placeholderText="What evaluators are asked")
        self._wording.setAccessibleName("Wording")
        self._earlier = Chooser("Asked only if", 14)
        self._answers = QPushButton(autoDefault=False)
        self._answers.setAccessibleName("Answers after which it is asked")
        self._answers.setMaximumWidth(170)
        self._menu = QMenu(self._answers)
        self._menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self._menu.aboutToShow.connect(self._offer_answers)
        self._answers.setMenu(self._menu)
        self._condition = holder(
            row(captioned("As&ked", self._earlier), self._earlier, self._answers)
        )
        naming = captioned("&Name", self._name), wide(self._name)
        wording = captioned("&Wording", self._wording), wide(self._wording, 3)
        self.setLayout(row(*naming, *wording, self._condition))
        for field in (self._name, self._wording):
            field.textEdited.connect(self._take_texts)
            field.returnPressed.connect(self.finished)
        self._earlier.activated.connect(self._take_earlier)

    def show_question(self, draft: DraftQuestion, drafts: Sequence[DraftQuestion]) -> None:
        self._draft = draft
        self._name.setText(draft.details.name)
        self._wording.setText(draft.details.wording)
        self._wording.setCursorPosition(0)
        before = drafts[: drafts.index(draft)]
        self._others = [each for each in drafts if each in before or each is draft.earlier]
        self._earlier.clear()
        self._earlier.addItems(["always", *(f"only if {it.details.name}" for it in self._others)])
        self._earlier.setCurrentIndex([None, *self._others].index(draft.earlier))
        self._condition.setVisible(bool(self._others))
        self._show_answers()

    def start_naming(self) -> None:
        self._name.setFocus()
        self._name.selectAll()

    def _take_texts(self) -> None:
        name, wording = self._name.text(), self._wording.text()
        self._draft.details = replace(self._draft.details, name=name, wording=wording)
        self.edited.emit()

    def _take_earlier(self, place: int) -> None:
        if (earlier := [None, *self._others][place]) is not self._draft.earlier:
            self._draft.earlier = earlier
            self._ask_after(earlier.filled[:1] if earlier else [])

    def _offer_answers(self) -> None:
        self._menu.clear()
        rows = self._draft.earlier.filled if self._draft.earlier else []
        ticked = {each.label for each in self._draft.asked_after}
        for each in rows:
            toggled = [it for it in rows if it.label in ticked ^ {each.label}]
            action = self._menu.addAction(caption(each.label), partial(self._ask_after, toggled))
            action.setCheckable(True)
            action.setChecked(each.label in ticked)

    def _ask_after(self, answers: list[DraftLabel]) -> None:
        self._draft.asked_after = answers
        self._show_answers()
        self.edited.emit()

    def _show_answers(self) -> None:
        answers = listed((each.label for each in self._draft.asked_after), conjunction="or")
        self._answers.setText(caption(f"is {answers or '…'}"))
        self._answers.setVisible(self._draft.earlier is not None)


@dataclass(frozen=True, slots=True)
class _LabelColumn:
    field: str
    title: str
    width: int
    """In letters. With 0, it shares the spare room."""
    help: str


_COLUMNS = (
    _LabelColumn("label", "Label", 13, "What is stored and exported."),
    _LabelColumn("name", "Name", 18, "What evaluators read. If empty, the label."),
    _LabelColumn("key", "Key", 5, "A digit from 1 to 9, or a letter. If empty, the next free one."),
    _LabelColumn("definition", "Choose it when the {}…", 0, "The label's definition."),
    _LabelColumn("examples", "Examples", 0, "Separate several examples with |."),
    _LabelColumn("group", "Group", 9, "Labels in one group count as one at the coarse level."),
    _LabelColumn("means", "Means", 12, "What the built-in models call this, if anything."),
    _LabelColumn("short_name", "Short name", 11, "For buttons and tables, if the name is long."),
    _LabelColumn("is_off_scale", "Off the scale", 12, "Space ticks an answer like “can't tell”."),
)
_MEANS, _OFF_SCALE = map([each.field for each in _COLUMNS].index, ("means", "is_off_scale"))


class LabelTable(QTableView):
    edited = Signal()
    row_wanted = Signal()
    """Down, or Return after typing, was pressed in the last row."""

    def __init__(self, noun: str) -> None:
        super().__init__()
        self._model = _LabelModel(self, noun)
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
    def position(self) -> int:
        return self.currentIndex().row()

    @property
    def column_help(self) -> str:
        return _COLUMNS[max(self.currentIndex().column(), 0)].help

    def show_labels(self, question: DraftQuestion, position: int = 0) -> None:
        self._model.replace(question.rows)
        self.setColumnHidden(_OFF_SCALE, not question.details.kind.is_scale)
        self.setCurrentIndex(self._model.index(min(position, len(question.rows) - 1), 0))

    def mark_fault(self, row: DraftLabel | None) -> None:
        self._model.at_fault = row
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self._go_down()
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        """Return goes down, as in a spreadsheet, so that one label isn't typed over another."""
        super().closeEditor(editor, hint)
        if hint is QStyledItemDelegate.EndEditHint.SubmitModelCache:
            self._go_down()

    def _go_down(self) -> None:
        rows = self._model.rows
        if self.position < len(rows) - 1:
            self.setCurrentIndex(self.currentIndex().siblingAtRow(self.position + 1))
        elif not (rows and rows[-1].typed == BLANK):
            self.row_wanted.emit()


class _LabelModel(QAbstractTableModel):
    def __init__(self, parent: QWidget, noun: str) -> None:
        super().__init__(parent)
        self.rows: list[DraftLabel] = []
        self.at_fault: DraftLabel | None = None
        self._noun = noun

    def replace(self, rows: list[DraftLabel]) -> None:
        self.beginResetModel()
        self.rows = list(rows)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_COLUMNS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() == _OFF_SCALE:
            return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        its = _COLUMNS[section]
        texts = {
            Role.DisplayRole: its.title.format(self._noun),
            Role.ToolTipRole: tooltip(its.help),
        }
        return texts.get(Role(role))

    def data(self, index: Index, role: int = 0) -> Any:
        draft, field = self.rows[index.row()], _COLUMNS[index.column()].field
        value = getattr(draft.typed, field)
        if role == Role.BackgroundRole and draft is self.at_fault:
            return QColor(theme.colours().warning_fill)
        if index.column() == _OFF_SCALE:
            state = Qt.CheckState.Checked if value else Qt.CheckState.Unchecked
            return state if role == Role.CheckStateRole else None
        text = joined_examples(value) if field == "examples" else str(value or "")
        if role == Role.ToolTipRole:
            return tooltip(text)
        return text if role in (Role.DisplayRole, Role.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        field = _COLUMNS[index.column()].field
        if field == "examples":
            value = split_examples(value)
        elif field == "means":
            value = parse_meaning(value) if value else None
        elif field == "is_off_scale":
            value = Qt.CheckState(value) is Qt.CheckState.Checked
        self.rows[index.row()].type_in(field, value)
        self.dataChanged.emit(index, index)
        return True


class _MeansDelegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        meanings = "", Meaning.FACT, Coarse.OPINION, *list(Meaning)[1:]
        box = choice("Means", ((meaning, meaning) for meaning in meanings))
        box.setParent(parent)
        box.activated.connect(lambda: self.commitData.emit(box))
        return box
