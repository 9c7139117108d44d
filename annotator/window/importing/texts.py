"""Articles and debates, in the table dialog. Each file has its own settings."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from PySide6.QtWidgets import QWidget

from annotator.window.importing.kind import MOST_VALUES, Kind, Outcome, Rehearsal
from annotator.window.importing.unit_and_language import UnitAndLanguage
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, button, choice, column, holder, label, row
from annotator.window.widgets.drop_downs import DropDown, one_of
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.errors import Reading
from core.base.wording import counted, listed, quoted, tally
from core.corpus.documents import ArticleType, Split
from core.corpus.imports import (
    NOTHING,
    Doubt,
    Imported,
    ImportRemarks,
    ImportSettings,
    NameMatch,
    TableKind,
)
from core.corpus.units import unit_of
from core.debates.debate import Side
from core.importing import COLUMNS, Preview, import_sources, preview_file
from core.status import summary
from core.tables.columns import JOIN, WantedColumns
from core.tables.dates import DateOrder
from core.tables.input_files import Omission
from core.tables.mapping import column_is

_LATER = "Both can be changed later, in the Study menu. The first round fixes what is judged."
_UNDONE = "An import can be undone from History, on the Study page."
_JOINABLE = 100
_CONTENTS = {
    TableKind.ARTICLES: "{articles}",
    TableKind.DEBATES: "{debates}",
    TableKind.ROSTER: "a roster of speakers",
    TableKind.VOTES: "the votes of {debates}",
    TableKind.LABELS: "your labels of speakers in {debates}",
    TableKind.DETAILS: "the details of {debates}",
}
_PARTS_OF_WORKBOOKS = (Omission.OTHER_SHEET, Omission.HIDDEN_SHEET, Omission.NO_VALUE)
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
_FIELDS: list[Field[NameMatch]] = [
    Field("Debate", lambda match: match.debate[:40]),
    Field("Speaker", lambda match: match.speaker[:40]),
    Field("Also written", lambda match: ", ".join(match.other_spellings), stretch=True),
    Field("Mentioned as", lambda match: tally(Counter(match.mentions)), stretch=True),
]


class Texts(Kind):
    name, title, verb = "texts to import", "Import", "Import"
    _all: list[Self]
    _study: UnitAndLanguage | None
    """A study's first import also settles its unit and its language."""

    def __init__(self, session: Session, paths: Sequence[Path]) -> None:
        super().__init__(session, paths)
        self._preview = Preview(TableKind.ARTICLES, ImportRemarks(), is_table=True)
        self._suggested: dict[str, str] = {}
        self._unknown: set[tuple[Doubt, str]] = set()
        self._two_way_dates: Counter[str] = Counter()

    @classmethod
    def of(cls, session: Session, paths: Sequence[Path]) -> list[Self]:
        parts = [cls(session, [path]) for path in paths]
        is_first = not summary(session.study).contents.sentences
        study = UnitAndLanguage(unit_of(session.study)) if is_first else None
        asked = [study, label(_LATER, "small")] if study else [label(_UNDONE, "small")]
        parts[0].footer = holder(column(*asked, spacing=4))
        for part in parts:
            part._all, part._study = parts, study
        return parts

    @property
    def _settings(self) -> ImportSettings:
        return ImportSettings(values=dict(self._suggested)).told(self.said)

    def wanted(self) -> WantedColumns:
        return WantedColumns(COLUMNS[TableKind.ARTICLES], {}, needs_text=True)

    def rehearsal(self) -> Rehearsal:
        return preview_file, self.paths[0], self._settings

    @property
    def next_rehearsal(self) -> Rehearsal | None:
        """After the start of a long file comes the whole, which the user need not wait for."""
        whole = preview_file, self.paths[0], self._settings, None
        return super().next_rehearsal or (whole if self._preview.has_more else None)

    def take(self, preview: Preview) -> Outcome:
        self._preview, remarks = preview, preview.remarks
        self.set_table(preview.table)
        self._suggested |= remarks.suggested_types
        if self._study:
            self._study.propose(max(self._all, key=lambda it: it._preview.found)._preview.language)
        problem = preview.refusal
        if missing := preview.missing_columns:
            problem = (
                f"Which column holds the {listed(missing)}? Choose its role, above the column."
            )
        details = self.notes(remarks.lines(most=1_000))
        if remarks.matches:
            details["Names"] = partial(NameMatches, remarks.matches, self.tell)
        outcome = Outcome(self._heading(preview), problem, preview.readings, details=details)
        if labelled := preview.label_columns:
            remark = f"There seem to be labels in {quoted(labelled)}. An import makes no judgments."
            return replace(outcome, remark=remark, offer="judgments")
        return outcome

    def _heading(self, preview: Preview) -> str:
        name, remarks = self.paths[0].name, preview.remarks
        if preview.refusal:
            return f"{name} can't be imported yet"
        found = _CONTENTS[preview.kind].format(
            articles=counted(preview.found, "article"), debates=counted(preview.found, "debate")
        )
        is_rows = preview.is_table and remarks.left_out.keys().isdisjoint(_PARTS_OF_WORKBOOKS)
        left_out = counted(remarks.left_out_count, "row" if is_rows else "part")
        omitted = f", and {left_out} to leave out" if remarks.left_out_count else ""
        return f"{name} has {found}{' or more' * preview.has_more} to import{omitted}."

    def roles(self) -> list[DropDown]:
        ours = [each.name for each in COLUMNS[self._preview.kind]]
        text, roles = self.columns.get("text", []), []
        for name in self.table.header if self._preview.is_table else ():
            joined = column_is("text", JOIN.join(dict.fromkeys([*text, name])))
            more = [Reading("More text", (joined,))] if text and text != [name] else []
            roles.append(self.role(name, ours, more, more[0] if name in text[1:] else None))
        return roles

    def file_choices(self) -> Iterator[DropDown]:
        if self._preview.is_table and self.table.header:
            kinds, kind = [(it, it) for it in TableKind], self._settings.kind or self._preview.kind
            contents = one_of("", "Contents", "Contents", "kind", kinds, kind)
            yield replace(contents, resets=("kind", "column"))
        yield from super().file_choices()

    def choices(self) -> Iterator[DropDown]:
        remarks, settings = self._preview.remarks, self._settings
        values = settings.values

        # A value or a date that has been given a meaning is no longer in doubt, but stays here.
        self._unknown = {key for key in self._unknown if key[1] in values} | {
            (kind, typed)
            for kind in _MEANINGS.keys() & remarks.doubts
            for typed, _ in remarks.doubts[kind].most_common(MOST_VALUES)
        }
        for kind, it in sorted(self._unknown, key=lambda key: (key[0].name, key[1])):
            name = f"Meaning of {it}"
            yield one_of("What these mean", it, name, "map", _MEANINGS[kind], values.get(it), it)
        if not settings.dates:
            self._two_way_dates = remarks.doubts.get(Doubt.DATE_ORDER, Counter())
        if dates := self._two_way_dates:
            section = f"{counted(dates.total(), 'date')} can be read two ways"
            yield one_of(section, next(iter(dates)), "Dates", "dates", _DATE_ORDERS, settings.dates)

        sections = {name for name, _ in remarks.sections.most_common(MOST_VALUES)}
        for it in sorted(sections - {typed for _, typed in self._unknown}, key=str.casefold):
            name, types = f"Type of section {it}", _MEANINGS[Doubt.TYPE]
            yield one_of("Types, by section", it, name, "map", types, values.get(it), it)

        known = {name for part in self._all for name in part._preview.remarks.sources}
        names = sorted(known | self._preview.known_sources, key=_alphabetical)
        common = [name for name, _ in remarks.sources.most_common(MOST_VALUES) if names[1:]]
        for it in sorted(common, key=_alphabetical):
            section, joined = "Join a source to another", settings.sources.get(it)
            # Posts have thousands of sources, and a paper's other names stand near it.
            start = max(min(names.index(it) - _JOINABLE // 2, len(names) - _JOINABLE), 0)
            near = dict.fromkeys([*names[start : start + _JOINABLE], joined or it])
            others = [("keep this name", ""), *((name, name) for name in near if name != it)]
            yield one_of(section, it, f"Join {it} to", "source", others, joined, it)

    def start(self, window: QWidget) -> None:
        sources = {part.paths[0]: part._settings for part in self._all}
        answers = self._study.answers if self._study else ()
        announce = partial(tell, self.session, window)
        self.session.run("Importing", import_sources, sources, *answers, on_done=announce)


def _alphabetical(source: str) -> tuple[str, str]:
    return source.casefold().removeprefix("the ").removeprefix("www."), source


class NameMatches(QWidget):
    def __init__(self, matches: Sequence[NameMatch], tell: Callable[[Reading], None]) -> None:
        super().__init__()
        self._tell = tell
        self._table = RecordTable("Name matches", _FIELDS, sortable=True)
        self._table.opened.connect(self._correct)
        hint = label("A mention links two speakers in the debate's graph.", "muted")
        correct = button("Correct a name…", self._correct)
        self.setLayout(column(self._table, row(hint, STRETCH, correct), margin=8))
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
            name, means = written.currentText(), meant.currentText().strip() or NOTHING
            self._tell(Reading(f"“{name}” means {means}", (("speaker", f"{name}={means}"),)))


def tell(session: Session, window: QWidget, imported: Imported) -> None:
    if imported.details:
        dialogs.report(window, "Import", imported.heading, imported.details)
    else:
        session.notify(imported.heading)
