"""Reading judgments from any file that holds them, whatever its labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from core.corpus.columns import WantedColumns
from core.corpus.decoding import storable
from core.corpus.files import Member, files_under, members
from core.corpus.input_tables import TABLE_SUFFIXES, InputRow, InputTable, read_table
from core.exchange.judgment_columns import is_derived
from core.exchange.judgment_items import identify, repeats
from core.exchange.judgment_rows import COLUMNS, DASHES, JudgmentRow, Naming, ReadingOptions, Source
from core.exchange.judgment_tables import table_rows
from core.exchange.packet_answers import is_answers_file, read_answers
from core.exchange.packet_files import is_companion
from core.exchange.packet_page import is_only_a_page, is_page, pages_in_words
from core.exchange.packet_rows import packet_rows, read_packet
from core.exchange.tool_exports import tool_rows
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.rounds import name_key, tidy_name
from core.records.wording import listed, tally
from core.study.connections import BACKUP_SUFFIX
from core.study.packet import PACKET_SUFFIX, Packet
from core.system.files import is_database, is_web_packet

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
        last = {(row.item, row.evaluator): row for row in self.rows if row.is_given or row.made_at}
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
        file.rows = list(packet_rows(read_packet(path), str(path), path.stem))
    else:
        _read_members(file, options)
    file.rows = identify(file.rows)
    _name_evaluators(file, options.evaluator)
    file.notes += repeats(file.rows, options.codebook)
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
                file.rows += packet_rows(read_answers(member), member.name, member.path.stem)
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
    wanted = WantedColumns(COLUMNS, options.columns)
    table = read_table(member, wanted, headerless=True)
    rows = _within_limits(table)
    source = Source(member.name, storable(member.path.stem))
    judged = tool_rows(table, rows, source, wanted, file.notes)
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
    labels = {mark: mark for mark in marks if mark and codebook.parse(mark)}
    if marks & {*DASHES} and any(row.label == "+" for row in rows):
        labels |= dict.fromkeys(DASHES, "-")
    is_zero_the_flag = codebook.parse("0") is None
    for row in rows:
        if row.absence in labels:
            row.label, row.absence = labels[row.absence], ""
        elif row.has_token and row.label == "0" and is_zero_the_flag:
            row.label, row.is_flagged = "", True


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
