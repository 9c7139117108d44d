"""One file before it is imported: the choices on the left, and what they lead to on the right."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget
from shiboken6 import isValid

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    choice,
    column,
    label,
    row,
    scrolling,
    wide,
)
from annotator.window.widgets.drop_downs import DropDown, DropDownForm
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.wording import counted, listed, tally
from core.corpus.documents import ArticleType, Split
from core.corpus.imports import NOTHING, Doubt, ImportSettings, NameMatch, TableKind
from core.debates.debate import Side
from core.importing import TRIED, Preview, preview_file
from core.tables.columns import JOIN, NO_COLUMN
from core.tables.dates import DateOrder
from core.tables.decoding import ENCODINGS
from core.tables.input_files import Omission

CHOICES_WIDTH = 320
WIDEST_COLUMN = 320
_CONTENTS = {
    TableKind.ARTICLES: "{articles}",
    TableKind.DEBATES: "{debates}",
    TableKind.ROSTER: "a roster of speakers",
    TableKind.VOTES: "the votes of {debates}",
    TableKind.DETAILS: "the details of {debates}",
}
_PARTS_OF_WORKBOOKS = (Omission.OTHER_SHEET, Omission.HIDDEN_SHEET, Omission.NO_VALUE)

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


Setting = DropDown[ImportSettings]

_FIELDS: list[Field[NameMatch]] = [
    Field("Debate", lambda match: match.debate[:40]),
    Field("Speaker", lambda match: match.speaker[:40]),
    Field("Also written", lambda match: ", ".join(match.other_spellings), stretch=True),
    Field("Mentioned as", lambda match: tally(Counter(match.mentions)), stretch=True),
]


class TablePane(QWidget):
    changed = Signal()

    def __init__(self, session: Session, preview: Preview) -> None:
        super().__init__()
        self._session = session
        self._question = partial(preview_file)  # its own, or one tab's would replace another's
        self.preview = preview
        self.settings = self._previewed = preview.settings

        self._choices = ColumnChoices(self.settings, preview.known_sources)
        self._choices.chosen.connect(self._try)
        side = scrolling(self._choices, "Choices")
        side.setFixedWidth(CHOICES_WIDTH)

        self._rows: RecordTable[list[str]] = RecordTable("First rows", [])
        self._names = NameMatches()
        self._names.corrected.connect(self._correct_name)
        self._notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._notes.setAccessibleName("Notes")
        self._views = QTabWidget()
        self._views.setAccessibleName("Preview")
        self._views.addTab(self._rows, "First rows")
        self._views.addTab(self._names, "Names")
        self._views.addTab(self._notes, "Notes")

        self._heading = label(role="heading", wrap=True)
        self._problem = label(role="warning", wrap=True)
        body = row(side, self._views, spacing=16)
        layout = column(self._heading, self._problem, wide(body), spacing=10)
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)
        self._show(self.settings, preview)

    @property
    def is_ready(self) -> bool:
        return self.settings is self._previewed and not self.preview.refusal

    def _correct_name(self, written: str, meant: str) -> None:
        self._try(replace(self.settings, speakers={**self.settings.speakers, written: meant}))

    def _try(self, settings: ImportSettings) -> None:
        def show(preview: Preview) -> None:
            if isValid(self):  # the dialog may have closed meanwhile
                self._show(settings, preview)

        self.settings = self._choices.settings = settings
        self._session.ask(self._question, self.preview.path, settings, on_done=show)
        self.changed.emit()

    def _show(self, settings: ImportSettings, preview: Preview) -> None:
        self.preview, self._previewed = preview, settings
        self._heading.setText(_heading(preview))
        self._problem.setText(_problem(preview))
        self._problem.setVisible(bool(preview.refusal))
        self._choices.show_preview(preview)
        self._show_rows(preview)
        self._names.show_matches(preview.remarks.matches)
        self._notes.setPlainText("\n".join(preview.remarks.lines(most=1_000)))
        self._views.setTabVisible(1, bool(preview.remarks.matches))
        self._views.setTabVisible(2, bool(self._notes.toPlainText()))
        self.changed.emit()

    def _show_rows(self, preview: Preview) -> None:
        ours = {
            part: name
            for name, theirs in preview.columns.items()
            for part in preview.parts(theirs or "")
        }

        def field(place: int, theirs: str) -> Field[list[str]]:
            name = ours.get(theirs, theirs)
            title = theirs if name.casefold() == theirs.casefold() else f"{theirs} → {name}"
            return Field(
                title, lambda cells: " ".join(cells[place].split()), tip=lambda cells: cells[place]
            )

        text_first = sorted(
            enumerate(preview.header), key=lambda it: (ours.get(it[1]) != "text", it[1] not in ours)
        )
        self._rows.rows.fields = [field(*named) for named in text_first]
        self._rows.show_records(preview.rows)
        widest = WIDEST_COLUMN if preview.is_table else WIDEST_COLUMN // 2
        for place in range(len(preview.header)):
            self._rows.setColumnWidth(place, min(self._rows.columnWidth(place), widest))


def _heading(preview: Preview) -> str:
    if preview.refusal:
        return f"{preview.path.name} can't be imported yet"
    found = _CONTENTS[preview.kind].format(
        articles=counted(preview.found, "article"), debates=counted(preview.found, "debate")
    )
    at_least = " or more" if preview.found == TRIED else ""
    left_out = preview.remarks.left_out_count
    omitted = f", and {counted(left_out, _part(preview))} to leave out" if left_out else ""
    return f"{preview.path.name} holds {found}{at_least}{omitted}"


def _part(preview: Preview) -> str:
    is_rows = preview.is_table and preview.remarks.left_out.keys().isdisjoint(_PARTS_OF_WORKBOOKS)
    return "row" if is_rows else "part"


def _problem(preview: Preview) -> str:
    """Why the file can't be imported, put as a request if a drop-down can mend it."""
    if missing := preview.missing_columns:
        return f"Choose the column that holds the {listed(missing)}."
    if Doubt.VOTE in preview.remarks.doubts:
        return f"Say what these votes mean: {tally(preview.remarks.doubts[Doubt.VOTE])}."
    return preview.refusal


class ColumnChoices(DropDownForm[ImportSettings]):
    def __init__(self, settings: ImportSettings, known_sources: Set[str]) -> None:
        super().__init__()
        self.settings = settings
        self._known_sources = known_sources
        self._kind = TableKind.ARTICLES
        self._columns: dict[str, str] = {}
        self._unknown: set[tuple[Doubt, str]] = set()
        self._two_way_dates: Counter[str] = Counter()

    def show_preview(self, preview: Preview) -> None:
        self._kind = preview.kind
        self._columns = {ours: theirs or NO_COLUMN for ours, theirs in preview.columns.items()}
        drop_downs = [
            *self._file_questions(preview),
            *self._column_questions(preview),
            *self._value_questions(preview),
            *self._section_questions(preview),
            *self._date_questions(preview),
            *self._source_questions(preview),
        ]
        self.show_drop_downs(drop_downs)

    def _file_questions(self, preview: Preview) -> Iterator[Setting]:
        if preview.encoding:
            names = {preview.encoding: preview.encoding.upper()} | ENCODINGS
            options = sorted((name, codec) for codec, name in names.items())
            choose = partial(self._choose_file, "encoding")
            yield DropDown("", "Encoding", "Encoding", options, preview.encoding, choose)
        if len(preview.sheets) > 1:
            options = [("All that have a text", ""), *((name, name) for name in preview.sheets)]
            choose = partial(self._choose_file, "sheet")
            yield DropDown("", "Sheet", "Sheet", options, self.settings.file.sheet, choose)
        if preview.is_table:
            options = [(kind, kind) for kind in TableKind]
            yield DropDown("", "Contents", "Contents", options, preview.kind, self._choose_kind)

    def _column_questions(self, preview: Preview) -> Iterator[Setting]:
        """A drop-down for each column, and one more for the text, which may have several parts."""
        options = [("—", NO_COLUMN), *((name, name) for name in preview.header)]
        for ours, theirs in self._columns.items():
            parts = preview.parts(theirs)
            is_joinable = ours == "text" and theirs != NO_COLUMN
            for place, part in enumerate([*parts, NO_COLUMN] if is_joinable else parts):
                title = "followed by" if place else ours.replace("_", " ").capitalize()
                name = f"Column for {ours}" + (f", part {place + 1}" if place else "")
                choose = partial(self._choose_part, ours, parts, place)
                yield DropDown("Columns", title, name, options, part, choose)

    def _section_questions(self, preview: Preview) -> Iterator[Setting]:
        asked = {typed for _, typed in self._unknown}
        common = (name for name, _ in preview.remarks.sections.most_common(MOST_VALUES))
        for name in sorted(set(common) - asked, key=str.casefold):
            answer, choose = self.settings.values.get(name, ""), partial(self._choose_value, name)
            title, options = f"Type of section {name}", _MEANINGS[Doubt.TYPE]
            yield DropDown("Types, by section", name, title, options, answer, choose)

    def _value_questions(self, preview: Preview) -> Iterator[Setting]:
        """A drop-down for each unknown value. It stays after the value is given a meaning."""
        doubts = preview.remarks.doubts
        self._unknown = {key for key in self._unknown if key[1] in self.settings.values} | {
            (kind, typed)
            for kind in _MEANINGS.keys() & doubts
            for typed, _ in doubts[kind].most_common(MOST_VALUES)
        }
        section = "What these mean"
        for kind, typed in sorted(self._unknown, key=lambda key: (key[0].name, key[1])):
            answer, choose = self.settings.values.get(typed, ""), partial(self._choose_value, typed)
            yield DropDown(section, typed, f"Meaning of {typed}", _MEANINGS[kind], answer, choose)

    def _date_questions(self, preview: Preview) -> Iterator[Setting]:
        """A drop-down for the order of dates, with one of the table's own as the example."""
        if not self.settings.dates:
            self._two_way_dates = preview.remarks.doubts.get(Doubt.DATE_ORDER, Counter())
        if dates := self._two_way_dates:
            section = f"{counted(dates.total(), 'date')} can be read two ways"
            example, order = next(iter(dates)), self.settings.dates or ""
            yield DropDown(section, example, "Dates", _DATE_ORDERS, order, self._choose_dates)

    def _source_questions(self, preview: Preview) -> Iterator[Setting]:
        """A drop-down for each source, so that one paper's several names can be joined."""
        written = preview.remarks.sources
        names = sorted({*written, *self._known_sources}, key=str.casefold)
        common = [name for name, _ in written.most_common(MOST_VALUES) if len(names) > 1]
        for name in sorted(common, key=str.casefold):
            options = [("keep this name", ""), *((it, it) for it in names if it != name)]
            answer, choose = self.settings.sources.get(name, ""), partial(self._choose_source, name)
            yield DropDown(
                "Join a source to another", name, f"Join {name} to", options, answer, choose
            )

    def _choose_source(self, theirs: str, ours: str) -> ImportSettings:
        sources = {**self.settings.sources, theirs: ours}
        return replace(self.settings, sources={name: it for name, it in sources.items() if it})

    def _choose_kind(self, kind: str) -> ImportSettings:
        return replace(self.settings, kind=TableKind(kind), columns={})

    def _choose_file(self, option: str, value: str) -> ImportSettings:
        return replace(self.settings, file=replace(self.settings.file, **{option: value}))

    def _choose_part(self, ours: str, parts: list[str], place: int, theirs: str) -> ImportSettings:
        chosen = (
            part for part in [*parts[:place], theirs, *parts[place + 1 :]] if part != NO_COLUMN
        )
        return self._choose_column(ours, JOIN.join(dict.fromkeys(chosen)) or NO_COLUMN)

    def _choose_column(self, ours: str, theirs: str) -> ImportSettings:
        """Choose one column and fix the others as shown, so that one choice never moves another."""
        freed = {name: NO_COLUMN for name, taken in self._columns.items() if taken == theirs}
        self._columns |= freed | {ours: theirs}
        return replace(self.settings, kind=self._kind, columns=dict(self._columns))

    def _choose_value(self, theirs: str, ours: str) -> ImportSettings:
        values = {**self.settings.values, theirs: ours}
        return replace(self.settings, values={typed: it for typed, it in values.items() if it})

    def _choose_dates(self, order: str) -> ImportSettings:
        return replace(self.settings, dates=DateOrder(order) if order else None)


class NameMatches(QWidget):
    corrected = Signal(str, str)
    """A name as it is written, and whom it means."""

    def __init__(self) -> None:
        super().__init__()
        self._table = RecordTable("Name matches", _FIELDS, sortable=True)
        self._table.opened.connect(self._correct)
        hint = label("A mention links two speakers in the debate's graph.", "muted")
        correct = button("Correct a name…", self._correct)
        self.setLayout(column(self._table, row(hint, STRETCH, correct), margin=8))

    def show_matches(self, matches: Sequence[NameMatch]) -> None:
        self._table.show_records(matches)
        self._table.select(lambda _: True)

    def _correct(self) -> None:
        match = self._table.current()
        if match is None:
            return
        names = dict.fromkeys([*match.mentions, *match.other_spellings, match.speaker])
        written = choice("Name as written", ((name, name) for name in names))
        speakers = [
            other.speaker for other in self._table.rows.records if other.debate == match.debate
        ]
        meant = choice("Speaker meant", ((name, name) for name in [NOTHING, *speakers]))
        meant.setEditable(True)
        meant.setCurrentText(match.speaker)
        advice = f"Type a new name to make another speaker. “{NOTHING}” makes it no mention."
        parts = label("In this table, the name"), written, label("means"), meant
        if dialogs.form(self, "Correct a name", "OK", *parts, label(advice, "muted", wrap=True)):
            self.corrected.emit(written.currentText(), meant.currentText().strip() or NOTHING)
