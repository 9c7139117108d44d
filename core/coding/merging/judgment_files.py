"""Reading judgments from any file that holds them, and grouping them by source and evaluator."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.files import is_database, is_web_packet
from core.base.wording import listed, quoted, tally
from core.coding.codebook.questions import Codebook, Question
from core.coding.judgments import Answer, ItemAnswers
from core.coding.merging import names
from core.coding.merging.judgment_tables import table_rows
from core.coding.merging.rows import (
    DASHES,
    JudgmentRow,
    Naming,
    ReadingOptions,
    Source,
    identify,
)
from core.coding.merging.tool_exports import tool_rows
from core.coding.merging.versions import Slot, TimedAnswer, Timing, Version
from core.coding.packets.formats import is_companion
from core.coding.packets.web_page import (
    PacketAnswers,
    is_answers_file,
    is_only_a_page,
    is_page,
    pages_in_words,
    read_answers,
)
from core.coding.rounds.protocol import name_key, tidy_name
from core.coding.store.packet import PACKET_SUFFIX, Packet
from core.study.database import BACKUP_SUFFIX
from core.tables.decoding import storable
from core.tables.input_files import Member, files_under, members
from core.tables.mapping import LEAVE_OUT
from core.tables.reading import TABLE_SUFFIXES, InputRow, InputTable, read_table

MOST_ROWS = 500_000
MOST_CHARACTERS = 200_000_000

_BATCH = 20
_SUFFIXES = {*TABLE_SUFFIXES, PACKET_SUFFIX, ".zip", ".gz"}
_NUMBERED_SHEET = re.compile(
    r"(?!(?:coder|rater|annotator|evaluator|judge))[^\W\d]*[ _-]?\d+", re.I
)


@dataclass
class JudgmentFile:
    path: Path
    rows: list[JudgmentRow] = field(default_factory=list)
    """Earlier ones first. Sentences that were left unjudged have a row too."""
    notes: list[str] = field(default_factory=list)


def judgment_paths(paths: Iterable[Path]) -> list[Path]:
    """The files that are named, and the packets, tables and exports in the folders."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = [file for file in files_under(path) if file == path or _is_readable(file)]
        packets = filter(Packet.recognises, path.rglob("*"))
        files += (packet for packet in packets if packet.suffix != BACKUP_SUFFIX)
        if not files:
            raise Refusal(" ".join([f"{path} holds no packet, table or export.", *_pages([path])]))
        for file in sorted(files, key=lambda file: (file.parent, file.stem)):
            found.setdefault(file.resolve(), file)
    return list(found.values())


def passed_over(paths: Sequence[Path]) -> list[str]:
    """A note on whatever else the folders hold, but for what was sent with the packets."""
    others = [
        f"{file} was passed over: it is no packet or table."
        for file in _files_within(paths)
        if not (_is_readable(file) or is_companion(file) or is_only_a_page(file))
    ]
    return [*others, *_pages(paths)]


def read_judgments(path: Path, options: ReadingOptions | None = None) -> JudgmentFile:
    if not path.is_file():
        raise Refusal(f"There is no file at {path}.")
    options = options or ReadingOptions()
    file = JudgmentFile(path)
    if is_database(path) or path.suffix == PACKET_SUFFIX:
        file.rows = list(packet_rows(read_packet(path), str(path), path.stem, options.codebook))
    else:
        _read_members(file, options)
    file.rows = identify(file.rows)
    _name_evaluators(file, options)
    return file


def _is_readable(path: Path) -> bool:
    has_suffix = path.suffix.lower() in _SUFFIXES and not is_companion(path)
    return (has_suffix or is_web_packet(path)) and not is_only_a_page(path)


def _files_within(paths: Sequence[Path]) -> list[Path]:
    return [file for path in paths for file in files_under(path) if file != path]


def _pages(paths: Sequence[Path]) -> list[str]:
    """A note on the web pages in the folders, if there are any."""
    pages = [str(file) for file in _files_within(paths) if is_only_a_page(file)]
    return [pages_in_words(pages)] if pages else []


def _read_members(file: JudgmentFile, options: ReadingOptions) -> None:
    path = file.path
    pages = []
    with closing(members(path, options.file)) as found:
        for member in found:
            if member.path.suffix == PACKET_SUFFIX:
                raise Refusal(f"{path} is an archive of packets. Unpack it, and give the folder.")
            is_archived = member.name != str(path)
            if is_answers_file(member):
                file.rows += packet_rows(
                    read_answers(member), member.name, member.path.stem, options.codebook
                )
            elif is_page(member):
                pages.append(member.name)
            elif is_archived and member.path.suffix.lower() not in TABLE_SUFFIXES:
                file.notes.append(f"{member.name} was passed over: it is not a table.")
            elif is_archived and not member.head.strip():  # doccano's, for an idle member
                file.notes.append(f"{member.name} was passed over: it is empty.")
            else:
                _read_member(file, member, options)
    if pages and not file.rows:
        raise Refusal(pages_in_words(pages))


def _read_member(file: JudgmentFile, member: Member, options: ReadingOptions) -> None:
    table = read_table(member, options.wanted, headerless=True)
    rows = _within_limits(table)
    source = Source(member.name, storable(member.path.stem))
    judged = tool_rows(table, rows, source, options, file.notes)
    if judged is None:
        judged = table_rows(table, rows, _sheet_sources(table, rows, source), options, file.notes)
    _read_marks(judged, options.codebook)
    if marks := Counter(row.absence for row in judged if row.absence):
        file.notes.append(f"{table.name}: taken as no judgment: {tally(marks)}.")
    is_block = any(row.has_token for row in judged)
    file.notes += [
        f"{part.place} was passed over: it is {part.cause.value}."
        for part in table.left_out
        if not (is_block and part.sheet == "Guidelines")
    ]
    file.rows += judged


def _sheet_sources(table: InputTable, rows: Sequence[InputRow], whole: Source) -> dict[str, Source]:
    """The source of each sheet that is read.

    A sheet is named after its evaluator, unless the sheets are parts of one long list.
    """
    items = defaultdict(set)
    for row in rows if len(table.sheets) > 1 else rows[:1]:
        items[row.sheet].add(row["text"] or row["id"])
    are_parts = sum(map(len, items.values())) == len(set().union(*items.values()))
    if len(items) < 2 or (are_parts and all(map(_NUMBERED_SHEET.fullmatch, items))):
        return dict.fromkeys(items, whole)
    return {sheet: Source(f"{whole.name}, sheet “{sheet}”", sheet) for sheet in items}


def _read_marks(rows: Sequence[JudgmentRow], codebook: Codebook) -> None:
    """Settle the cells that can be a label in one table, and a gap or the flag in another."""
    marks = {row.absence for row in rows}
    labels = {(it.id, mark): mark for it in codebook for mark in marks if mark and it.parse(mark)}
    if marks & {*DASHES} and any(row.label == "+" for row in rows):
        labels |= {(it.id, dash): "-" for it in codebook for dash in DASHES}
    for row in rows:
        if row.absence:
            if label := labels.get((row.question.id, row.absence)):
                row.label, row.absence = label, ""
        elif row.is_flagged or (row.has_token and row.label.lower() == codebook.flag_key):
            row.question, row.label, row.is_flagged = codebook.first, "", True


def _within_limits(table: InputTable) -> list[InputRow]:
    rows: list[InputRow] = []
    characters = 0
    while batch := list(islice(table.rows, _BATCH)):
        rows += batch
        characters += sum(map(len, chain.from_iterable([row.cells.values() for row in batch])))
        if len(rows) > MOST_ROWS or characters > MOST_CHARACTERS:
            raise Refusal(
                f"{table.name} has more than {MOST_ROWS:,} rows or {MOST_CHARACTERS:,} characters, "
                "which is the limit for judgments. Split it."
            )
    return rows


def _name_evaluators(file: JudgmentFile, options: ReadingOptions) -> None:
    """Give each row an evaluator, and each evaluator one spelling, or what the user said."""
    named = {row.source for row in file.rows if row.evaluator and not row.source.is_from_tool}
    for row in file.rows:
        if not row.evaluator:
            if row.label and row.source in named:
                raise Refusal(f"{row.place}, has a label but no evaluator. Fill in the name.")
            row.evaluator, row.naming = row.source.stem, Naming.FILE
    first: dict[str, str] = {}
    usual = {
        name: first.setdefault(name_key(name), tidy_name(name))
        for name in dict.fromkeys(row.evaluator for row in file.rows)
    }
    said = {name_key(theirs): tidy_name(ours) for theirs, ours in options.names.items()}
    if options.evaluator is not None:
        several = dict.fromkeys(usual[row.evaluator] for row in file.rows if row.label)
        if len(several) > 1:
            raise Refusal(
                f"{file.path} holds the work of {listed(several)}, not of one person.",
                hint="Leave out --evaluator.",
            )
        said = dict.fromkeys(first, tidy_name(options.evaluator))

    @cache
    def given(name: str, source: Source) -> str | None:
        ours = said.get(name_key(f"{name} in {source.name}"), said.get(name_key(name)))
        return ours if options.evaluator else ours and first.get(name_key(ours), ours)

    for row in file.rows if said or any(name != it for name, it in usual.items()) else ():
        if (ours := given(row.evaluator, row.source)) is not None:
            row.naming = Naming.SAID
        row.evaluator = usual[row.evaluator] if ours is None else ours
    if LEAVE_OUT in said.values():
        file.rows = [
            it for it in file.rows if (it.evaluator, it.naming) != (LEAVE_OUT, Naming.SAID)
        ]


def read_packet(path: Path) -> PacketAnswers:
    with Packet(path, read_only=True) as packet:
        block = packet.block()
        called = {each.id: each.name for each in block.codebook}
        changes: dict[str, dict[str, Sequence[TimedAnswer]]] = defaultdict(dict)
        for (token, question_id), steps in packet.changes().items():
            changes[token][called[question_id]] = steps
        return PacketAnswers(block.evaluator, tuple(block.items), changes)


def packet_rows(
    answers: PacketAnswers, name: str, stem: str, codebook: Codebook
) -> Iterator[JudgmentRow]:
    """A row for each change. `name` and `stem` are those of the file that it came in."""
    source = Source(name, storable(stem), Timing.SEQUENCE)

    @cache
    def question(called: str) -> Question:
        if found := codebook.find(called):
            return found
        raise Refusal(
            f"{name} answers the question “{called[:40]}”, which the codebook lacks. Merge it into "
            "the study that it came from, and if the question was removed there, add it again."
        )

    for number, item in enumerate(answers.items, 1):
        steps = [
            (question(called), step.answer, step.made_at)
            for called, changes in answers.changes.get(item.token, {}).items()
            for step in changes
        ]
        for asked, answer, made_at in steps or [(codebook.first, Answer(), "")]:
            yield JudgmentRow(
                origin=InputRow(name, number, {}, {}, unit=codebook.noun),
                source=source,
                question=asked,
                id=item.token,
                text=item.text,
                evaluator=answers.evaluator,
                label=answer.label or "",
                is_flagged=answer.is_flagged,
                note=answer.note,
                seconds=answer.seconds,
                has_token=True,
                naming=Naming.FILE,
                made_at=made_at or None,
            )


@dataclass(eq=False)
class Part:
    """The rows of one source that bear one name, and that say something or come from a block."""

    path: Path
    source: Source
    name: str
    naming: Naming
    rows: list[JudgmentRow]
    sentence_ids: Sequence[int] = ()
    """One for each row, once they are matched."""
    owner_by_token: dict[str, int] = field(default_factory=dict)

    @cached_property
    def owners(self) -> set[int]:
        """The evaluators whose blocks it has answers to, or else whose blocks it comes from."""
        answered = (row.id for row in self.rows if row.has_token and row.is_given)
        return {self.owner_by_token[token] for token in answered} or {*self.owner_by_token.values()}

    @property
    def account(self) -> str:
        return self.rows[0].account

    @property
    def place(self) -> str:
        return f"{self.name} in {self.source.name}"

    @property
    def may_be_anyones(self) -> bool:
        """Whether its name is one such as `labels`, or user 1, or else only came with a block."""
        if self.account:
            return names.is_local(self.name) or names.is_nobodys(self.name)
        return self.naming is Naming.FILE and (
            self.rows[0].has_token or names.is_nobodys(self.name)
        )


def parts_of(file: JudgmentFile) -> list[Part]:
    """A file's parts, in the order of its rows, which decides the order of the evaluators."""
    grouped = defaultdict(list)
    for row in file.rows:
        grouped[row.source, row.evaluator].append(row)
    return [
        Part(file.path, source, name, rows[0].naming, rows)
        for (source, name), every in grouped.items()
        if (rows := [row for row in every if row.label or row.is_flagged or row.has_token])
    ]


def check_namesakes(parts: Sequence[Part]) -> None:
    """Ask where files of one name are in several folders, which may be named after people."""
    alike = defaultdict(list)
    for part in parts:
        if part.naming is Naming.FILE and not part.rows[0].has_token:
            alike[name_key(part.name)].append(part)
    for first, *rest in alike.values():
        folders = {it.place: it.path.resolve().parent.name for it in (first, *rest)}
        if len(set(folders.values())) > 1:
            apart = tuple(("name", f"{place}={folder}") for place, folder in folders.items())
            raise Ambiguity(
                f"{first.source.name} and {rest[0].source.name} have one name. Whose are they?",
                [
                    Reading(f"The evaluators are {quoted(folders.values())}", apart),
                    Reading("They are one person's", (("name", f"{first.name}={first.name}"),)),
                ],
            )


ReadLabels = Mapping[int, Mapping[str, str]]
"""By a question's id, the answer that each typed one stands for."""


def version_of(
    part: Part,
    evaluator_id: int,
    rows: Sequence[tuple[int, JudgmentRow]],
    labels: ReadLabels,
    options: ReadingOptions,
    is_checked: bool = True,
) -> Version:
    """One evaluator's answers, from rows paired with their sentences' ids.

    A row whose label is not in `labels` is left out. Two answers that differ lead to a question,
    unless `is_checked` is off because the rows may be several people's.
    """
    codebook, repeats = options.codebook, options.repeats if is_checked else "last"
    answer_of = cache(Answer)  # most rows are alike
    answers: dict[Slot, Answer] = {}
    steps: dict[Slot, list[TimedAnswer]] = {}
    begun: dict[Slot, str] = {}
    blanks = set()
    is_timed = part.source.timing is not Timing.NONE
    for id, row in rows:
        slot = id, row.question.id
        label = labels[slot[1]].get(row.label)
        if label is None and row.label:
            continue
        answer = answer_of(label, row.is_flagged, row.note, row.seconds)
        if is_timed and row.made_at:
            steps.setdefault(slot, []).append(TimedAnswer(answer, row.made_at))
            if row.begun_at is not None:
                begun[slot] = min(row.begun_at, begun.get(slot, row.begun_at))
            answers[slot] = answer
        elif not is_timed and (label or row.is_flagged or (row.note and slot not in answers)):
            earlier = answers.get(slot)  # an empty cell says nothing
            answers[slot] = _of_repeats(row, earlier, answer, repeats) if earlier else answer
        if not (is_timed or row.is_given):
            blanks.add(slot)
    for slot, time in begun.items():
        steps[slot].insert(0, TimedAnswer(Answer(), time))

    def is_asked(slot: Slot) -> bool:
        id, question_id = slot
        others = {it.id: answers[id, it.id] for it in codebook if (id, it.id) in answers}
        item = ItemAnswers(codebook, others)
        return not item.is_flagged and any(each.id == question_id for each in item.asked)

    source, first = part.source, part.rows[0]
    return Version(
        evaluator_id,
        source.name,
        source.timing,
        answers,
        steps,
        part.account,
        frozenset(filter(is_asked, blanks)),
        has_notes=source.is_from_tool or "note" in first.origin.columns,
        cells={
            id: cells
            for id, row in (rows if source.kept else ())
            if (cells := {it: cell for it in source.kept if (cell := row.origin.cells.get(it))})
        },
    )


def _of_repeats(row: JudgmentRow, earlier: Answer, later: Answer, repeats: str) -> Answer:
    """The one that counts, of someone's two answers in one table."""
    if not repeats and earlier.verdict not in ("", later.verdict):
        others = [*row.source.kept, *filter(None, [row.origin.columns.get("question")])]
        raise Ambiguity(
            f"{row.place}, repeats a {row.question.noun} that {row.evaluator} has labelled "
            f"“{earlier.verdict}” above, with another answer. Which counts?"
            + f" If {quoted(others, 'or')} tells them apart, keep the rows of only one, or make "
            "each a question." * bool(others),
            (Reading(f"The {it} answer", (("repeats", it),)) for it in ("first", "last")),
        )
    return earlier if repeats == "first" and earlier.is_given else later
