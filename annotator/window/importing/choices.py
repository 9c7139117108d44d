"""The drop-downs that say what a table's columns and values mean."""

from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import replace
from functools import partial

from annotator.window.widgets.drop_downs import DropDown, DropDownForm
from core.corpus.columns import JOIN
from core.corpus.decoding import ENCODINGS
from core.records.debates import Side
from core.records.documents import ArticleType, Split
from core.records.import_results import Doubt
from core.records.imports import NO_COLUMN, NOTHING, DateOrder, ImportSettings, TableKind
from core.records.wording import counted
from core.workflows.corpus.import_preview import Preview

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


Question = DropDown[ImportSettings]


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
        questions = [
            *self._file_questions(preview),
            *self._column_questions(preview),
            *self._value_questions(preview),
            *self._section_questions(preview),
            *self._date_questions(preview),
            *self._source_questions(preview),
        ]
        self.show_questions(questions)

    def _file_questions(self, preview: Preview) -> Iterator[Question]:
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

    def _column_questions(self, preview: Preview) -> Iterator[Question]:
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

    def _section_questions(self, preview: Preview) -> Iterator[Question]:
        asked = {typed for _, typed in self._unknown}
        common = (name for name, _ in preview.remarks.sections.most_common(MOST_VALUES))
        for name in sorted(set(common) - asked, key=str.casefold):
            answer, choose = self.settings.values.get(name, ""), partial(self._choose_value, name)
            title, options = f"Type of section {name}", _MEANINGS[Doubt.TYPE]
            yield DropDown("Types, by section", name, title, options, answer, choose)

    def _value_questions(self, preview: Preview) -> Iterator[Question]:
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

    def _date_questions(self, preview: Preview) -> Iterator[Question]:
        """A drop-down for the order of dates, with one of the table's own as the example."""
        if not self.settings.dates:
            self._two_way_dates = preview.remarks.doubts.get(Doubt.DATE_ORDER, Counter())
        if dates := self._two_way_dates:
            section = f"{counted(dates.total(), 'date')} can be read two ways"
            example, order = next(iter(dates)), self.settings.dates or ""
            yield DropDown(section, example, "Dates", _DATE_ORDERS, order, self._choose_dates)

    def _source_questions(self, preview: Preview) -> Iterator[Question]:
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
