"""The drop-downs that say what a table's columns and values mean."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from annotator.window.widgets.basics import choice, label
from core.records.debates import Side
from core.records.documents import ArticleType, Split
from core.records.imports import NO_COLUMN, NOTHING, DateOrder, Doubt, ImportSettings, TableKind
from core.records.wording import counted
from core.workflows.import_preview import Preview

MOST_VALUES = 40

_MEANINGS: dict[Doubt, list[tuple[str, str]]] = {
    Doubt.TYPE: [("no type", NOTHING), *((type, type) for type in ArticleType)],
    Doubt.SPLIT: [("no split", NOTHING), *((split, split) for split in Split)],
    Doubt.VOTE: [("choose…", ""), *((side, side) for side in Side), ("no vote", NOTHING)],
}
_DATE_ORDERS = [
    ("keep as typed", ""),
    ("day first", DateOrder.DAY_FIRST),
    ("month first", DateOrder.MONTH_FIRST),
]


@dataclass(frozen=True)
class _Question:
    section: str
    title: str
    name: str
    options: Sequence[tuple[str, str]]
    answer: str = field(compare=False)
    choose: Callable[[str], ImportSettings] = field(compare=False)


class Choices(QWidget):
    chosen = Signal(ImportSettings)

    def __init__(self) -> None:
        super().__init__()
        self.settings = ImportSettings()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 8, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._questions: list[_Question] = []
        self._boxes: list[QComboBox] = []
        self._kind = TableKind.ARTICLES
        self._columns: dict[str, str] = {}
        self._unknown: set[tuple[Doubt, str]] = set()
        self._two_way_dates: Counter[str] = Counter()

    def show_preview(self, preview: Preview) -> None:
        """Boxes that still apply are kept, since the user may be in one."""
        self._kind = preview.kind
        self._columns = {ours: theirs or NO_COLUMN for ours, theirs in preview.columns.items()}
        kinds = [(kind, kind) for kind in TableKind]
        questions = [
            _Question("", "Contents", "Contents", kinds, preview.kind, self._choose_kind),
            *self._column_questions(preview),
            *self._value_questions(preview),
            *self._date_questions(preview),
        ]
        while self._questions != questions[: len(self._questions)]:
            self._remove_last()
        for question in questions[len(self._questions) :]:
            self._add(question)
        for question, box in zip(questions, self._boxes, strict=True):
            with QSignalBlocker(box):
                box.setCurrentIndex(max(box.findData(str(question.answer)), 0))

    def _column_questions(self, preview: Preview) -> Iterator[_Question]:
        options = [("—", NO_COLUMN), *((name, name) for name in preview.header)]
        for ours, theirs in self._columns.items():
            name, choose = f"Column for {ours}", partial(self._choose_column, ours)
            yield _Question("Columns", ours.capitalize(), name, options, theirs, choose)

    def _value_questions(self, preview: Preview) -> Iterator[_Question]:
        """A value that has been given a meaning is no longer unknown, but its question stays."""
        doubts = preview.remarks.doubts
        self._unknown = {key for key in self._unknown if key[1] in self.settings.values} | {
            (kind, typed)
            for kind in _MEANINGS.keys() & doubts
            for typed, _ in doubts[kind].most_common(MOST_VALUES)
        }
        section = "What these mean"
        for kind, typed in sorted(self._unknown, key=lambda key: (key[0].name, key[1])):
            answer, choose = self.settings.values.get(typed, ""), partial(self._choose_value, typed)
            yield _Question(section, typed, f"Meaning of {typed}", _MEANINGS[kind], answer, choose)

    def _date_questions(self, preview: Preview) -> Iterator[_Question]:
        """It is asked about one of the table's own dates, and stays once it is answered."""
        if not self.settings.dates:
            self._two_way_dates = preview.remarks.doubts.get(Doubt.DATE_ORDER, Counter())
        if dates := self._two_way_dates:
            section = f"{counted(dates.total(), 'date')} can be read two ways"
            example, order = next(iter(dates)), self.settings.dates or ""
            yield _Question(section, example, "Dates", _DATE_ORDERS, order, self._choose_dates)

    def _add(self, question: _Question) -> None:
        if self._starts_section(question):
            self._form.addRow(label(question.section, "muted"))
        box = choice(question.name, question.options)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.currentIndexChanged.connect(
            lambda: self.chosen.emit(question.choose(box.currentData()))
        )
        title = self.fontMetrics().elidedText(question.title, Qt.TextElideMode.ElideRight, 130)
        self._form.addRow(label(title), box)
        if self._boxes:
            self.setTabOrder(self._boxes[-1], box)
        self._questions.append(question)
        self._boxes.append(box)

    def _remove_last(self) -> None:
        self._form.removeRow(self._boxes.pop())
        if self._starts_section(self._questions.pop()):
            self._form.removeRow(self._form.rowCount() - 1)

    def _starts_section(self, question: _Question) -> bool:
        return bool(self._questions) and self._questions[-1].section != question.section

    def _choose_kind(self, kind: str) -> ImportSettings:
        return replace(self.settings, kind=TableKind(kind), columns={})

    def _choose_column(self, ours: str, theirs: str) -> ImportSettings:
        """Every column is then fixed as it is shown, so that one choice never moves another."""
        freed = {name: NO_COLUMN for name, taken in self._columns.items() if taken == theirs}
        self._columns |= freed | {ours: theirs}
        return replace(self.settings, kind=self._kind, columns=dict(self._columns))

    def _choose_value(self, theirs: str, ours: str) -> ImportSettings:
        values = {**self.settings.values, theirs: ours}
        return replace(self.settings, values={typed: it for typed, it in values.items() if it})

    def _choose_dates(self, order: str) -> ImportSettings:
        return replace(self.settings, dates=DateOrder(order) if order else None)
