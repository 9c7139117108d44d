"""Reading judgments from any file that holds them, and grouping them by source and evaluator."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path

from core.base.errors import Refusal
from core.base.files import is_database, is_web_packet
from core.base.wording import listed, spelling, tally
from core.coding.codebook.questions import Codebook, Question
from core.coding.judgments import Answer, ItemAnswers
from core.coding.merging.evaluator_columns import (
    holds_predictions,
    is_derived,
    is_exported_judgment,
    is_summary,
)
from core.coding.merging.judgment_tables import table_rows
from core.coding.merging.rows import (
    DASHES,
    JudgmentRow,
    Naming,
    ReadingOptions,
    Source,
    identify,
    repeats,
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

    @property
    def latest(self) -> list[JudgmentRow]:
        """Each evaluator's last label for each item."""
        last = {
            (row.item, row.question.id, row.evaluator): row
            for row in self.rows
            if row.is_given or row.made_at
        }
        return [row for row in last.values() if row.label]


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
    _name_evaluators(file, options.evaluator)
    file.notes += [note for each in options.codebook for note in repeats(file.rows, each)]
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
    wanted = options.wanted
    table = read_table(member, wanted, headerless=True)
    rows = _within_limits(table)
    source = Source(member.name, storable(member.path.stem))
    judged = tool_rows(table, rows, source, options, file.notes)
    if judged is None:
        if absent := wanted.absent(table.columns):
            header = listed(table.header, 12)
            raise Refusal(f"{table.name} has no column “{absent[0]}”, only {header}.")
        sources = _sheet_sources(table, rows, source, file.notes)
        rows = [row for row in rows if row.sheet in sources]
        judged = table_rows(table, rows, sources, options, file.notes)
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


def _sheet_sources(
    table: InputTable, rows: Sequence[InputRow], whole: Source, notes: list[str]
) -> dict[str, Source]:
    """The source of each sheet that is read.

    A sheet is named after its evaluator, unless the sheets are parts of one long list.
    """
    items = defaultdict(set)
    for row in rows if len(table.sheets) > 1 else rows[:1]:
        items[row.sheet].add(row["text"] or row["id"])
    for sheet in [sheet for sheet in items if is_derived(sheet)]:
        notes.append(f"{table.name}: the sheet “{sheet}” was passed over: it is no evaluator's.")
        del items[sheet]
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
        characters += sum(len(cell) for row in batch for cell in row.cells.values())
        if len(rows) > MOST_ROWS or characters > MOST_CHARACTERS:
            raise Refusal(
                f"{table.name} has more than {MOST_ROWS:,} rows or {MOST_CHARACTERS:,} characters, "
                "which is the limit for judgments. Split it."
            )
    return rows


def _name_evaluators(file: JudgmentFile, given: str | None) -> None:
    """Give each row an evaluator, and each evaluator one spelling."""
    for row in file.rows:
        if not row.evaluator:
            row.evaluator, row.naming = row.source.stem, Naming.FILE
    first: dict[str, str] = {}
    names = {
        name: first.setdefault(name_key(name), tidy_name(name))
        for name in dict.fromkeys(row.evaluator for row in file.rows)
    }
    if given is not None:
        several = dict.fromkeys(names[row.evaluator] for row in file.rows if row.label)
        if len(several) > 1:
            raise Refusal(
                f"{file.path} holds the work of {listed(several)}, not of one person.",
                hint="Leave out --evaluator.",
            )
        for row in file.rows:
            row.evaluator, row.naming = tidy_name(given), Naming.STATED
    elif any(name != usual for name, usual in names.items()):
        for row in file.rows:
            row.evaluator = names[row.evaluator]


def read_packet(path: Path) -> PacketAnswers:
    with Packet(path, read_only=True) as packet:
        block = packet.block()
        names = {each.id: each.name for each in block.codebook}
        changes: dict[str, dict[str, Sequence[TimedAnswer]]] = defaultdict(dict)
        for (token, question_id), steps in packet.changes().items():
            changes[token][names[question_id]] = steps
        return PacketAnswers(block.evaluator, block.items, changes)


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


@dataclass(frozen=True, eq=False)
class Part:
    """The rows of one source that bear one name."""

    file: JudgmentFile
    source: Source
    name: str
    naming: Naming
    rows: list[JudgmentRow]

    @property
    def account(self) -> str:
        return self.name if self.naming is Naming.ACCOUNT else ""

    @property
    def holds_agreed_labels(self) -> bool:
        """Whether it is a standard: one that Aisle exported, or a file with a name like `gold`."""
        first = self.rows[0]
        is_so_named = self.naming is Naming.FILE and is_summary(self.name) and not first.has_token
        return first.is_gold or (is_so_named and spelling(self.name) != "final")

    def seems_a_model(self, options: ReadingOptions) -> bool:
        """The user's word counts first, then the file's, and only then the look of the name."""
        first = self.rows[0]
        named = map(spelling, (options.evaluator or "", *options.evaluator_columns))
        if spelling(self.name) in named or is_exported_judgment(first.origin):
            return False
        if first.is_model is not None:
            return first.is_model
        return self.naming is not Naming.ACCOUNT and holds_predictions(self.name)


def parts_of(file: JudgmentFile) -> list[Part]:
    """A file's parts, in the order of its rows, which decides the order of the evaluators."""
    grouped = defaultdict(list)
    for row in file.rows:
        grouped[row.source, row.evaluator].append(row)
    return [
        Part(file, source, name, rows[0].naming, rows) for (source, name), rows in grouped.items()
    ]


def check_are_independent(parts: Sequence[Part]) -> None:
    """Refuse a standard beside a team's judgments. One evaluator may be compared with it."""
    for standard in (it for it in parts if it.holds_agreed_labels and it.naming is Naming.FILE):
        items = {row.item for row in standard.rows}
        others = (it for it in parts if not it.holds_agreed_labels)
        team = [it for it in others if any(row.label and row.item in items for row in it.rows)]
        if len(team) > 1:
            raise not_independent(standard)


def not_independent(standard: Part) -> Refusal:
    return Refusal(
        f"{standard.source.name} seems to be a gold standard, and its sentences have evaluators "
        "too, so it would inflate their agreement. Leave the file out, or if it should count as "
        "one more evaluator, merge it alone under a name.",
        hint="Use --evaluator NAME.",
    )


ReadLabels = Mapping[int, Mapping[str, str]]
"""By a question's id, the answer that each typed one stands for."""


def version_of(
    part: Part,
    evaluator_id: int,
    rows: Iterable[tuple[int, JudgmentRow]],
    labels: ReadLabels,
    codebook: Codebook,
) -> Version:
    """One evaluator's answers, from rows paired with their sentences' ids.

    A row whose label is not in `labels` is left out.
    """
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
            answers[slot] = answer  # an empty cell says nothing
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
    )
