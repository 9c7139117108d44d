"""What every file of judgments is read into, and which of its rows are about the same sentence."""

import json
import math
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cached_property, lru_cache
from pathlib import Path

from core.base.errors import Refusal
from core.base.wording import counted, listed, spelling
from core.coding.codebook.questions import (
    DEFAULT_CODEBOOK,
    FLAG_NAMES,
    NONE,
    SEPARATOR,
    UNNAMED,
    Codebook,
    Question,
)
from core.coding.judgments import is_token, wording_key
from core.coding.merging.versions import Timing
from core.coding.packets.label_studio import TOKEN_FIELD
from core.coding.rounds.protocol import name_key
from core.corpus.documents import Unit
from core.tables.columns import MISSING_MARKS, TEXT, InputColumn, WantedColumns
from core.tables.decoding import encoding_of
from core.tables.input_files import ZIP_MAGIC, FileOptions, members
from core.tables.reading import InputRow, read_table

COLUMNS = (
    InputColumn(
        "id",
        (
            *("sentence id", "sent id", "item id", "unit id", "text id", "item", "unit"),
            *("no", "nr", "number", "hit id"),
        ),
    ),
    InputColumn("text", (*TEXT.aliases, "input text", "input sentence", "data")),
    InputColumn(
        "evaluator",
        (
            *("annotator", "coder", "rater", "judge", "labeller", "labeler", "worker", "user"),
            *("evaluator id", "annotator id", "coder id", "rater id", "worker id", "user id"),
            *("evaluator name", "annotator name", "session id", "participant id", "response id"),
        ),
    ),
    InputColumn(
        "label",
        (
            *("labels", "judgment", "judgement", "annotation", "category", "class", "code"),
            *("choice", "answer label", "answer category label"),
        ),
    ),
    InputColumn("question"),
    InputColumn("note", ("notes", "comment", "comments", "remarks")),
    InputColumn("seconds", ("lead time", "work time in seconds")),
    InputColumn("document", ("document id", "doc id", "doc", "article id", "article")),
)

LEAVE_OUT = "-"
"""Mapped to this, a label is no judgment."""

DASHES = ("-", "–", "—")
_NO_JUDGMENT = {"", *DASHES, ".", "*", "n/a", *map(str.casefold, MISSING_MARKS)}
_DECIMAL = re.compile(r"-?\d+(?:[.,]0+|(?:\.\d+)?[eE][+-]\d\d?)")

_MOST_QUESTIONS = 50


@dataclass(frozen=True)
class ReadingOptions:
    """What the user has said about files of judgments."""

    evaluator: str | None = None
    """The one person whose files they are. Otherwise their content or their names say."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Our name for a column to the table's."""
    evaluator_columns: tuple[str, ...] = ()
    """A wide table's evaluators. By default, its columns of labels but for any predictions."""
    models: tuple[str, ...] = ()
    """Columns to read beside the evaluators', although they hold predictions."""
    file: FileOptions = field(default_factory=FileOptions)
    codebook: Codebook = DEFAULT_CODEBOOK
    question: str = ""
    """The one that a table's labels answer, where the table does not say."""
    skips_other_questions: bool = False
    """Whether rows that name a question outside the codebook are passed over, or refused."""

    @property
    def wanted(self) -> WantedColumns:
        """The usual columns, and one for each question, which is named after it."""
        named = [InputColumn(it.name, it.former_names) for it in self.named_questions]
        return WantedColumns((*named, *COLUMNS), self.columns)

    @property
    def named_questions(self) -> list[Question]:
        return [each for each in self.codebook if spelling(each.name) != UNNAMED]

    @cached_property
    def usual_question(self) -> Question | None:
        """The one that a column `label` answers, if only one can be meant."""
        if self.question:
            return self.codebook.require(self.question)
        return self.codebook.first if len(self.codebook) == 1 else self.codebook.find(UNNAMED)

    @property
    def likely_question(self) -> Question:
        """The one whose labels are looked for, to tell a table's shape."""
        return self.usual_question or self.codebook.first

    def require_question(self, table: str) -> Question:
        if self.usual_question is None:
            names = [each.name for each in self.codebook]
            raise Refusal(
                f"{table} does not say which question its labels answer: "
                f"{listed(names, most=12, conjunction='or')}. Name each column of labels after its "
                "question.",
                hint=f'Or add --question "{names[0]}".',
            )
        return self.usual_question


@dataclass(frozen=True, eq=False)
class Source:
    """A file, or one sheet or archived member of it. It holds one version of someone's work."""

    name: str
    """For messages."""
    stem: str
    """What the file or the sheet is called, which may be an evaluator's name."""
    timing: Timing = Timing.NONE
    is_from_tool: bool = False


class Naming(Enum):
    """Where the name of a row's evaluator came from."""

    STATED = auto()
    """From a column, or from the user."""
    ACCOUNT = auto()
    """From another tool, where it is a login or just a number."""
    FILE = auto()


@dataclass(slots=True)
class JudgmentRow:
    """One judgment as a file gives it.

    It is not frozen: the reader fills it in by stages, and there may be half a million.
    """

    origin: InputRow
    source: Source
    question: Question
    id: str
    text: str
    evaluator: str = ""
    label: str = ""
    """As it was typed. Empty where there is no judgment."""
    is_flagged: bool = False
    note: str = ""
    seconds: float | None = None
    document: str = ""
    absence: str = ""
    """The mark, such as `NA`, that stood in place of a label."""
    has_token: bool = False
    """Whether `id` is one from a block."""
    is_gold: bool = False
    """The label is that of a standard which Aisle exported, and nobody's own."""
    is_model: bool | None = None
    """Whether the evaluator is a model, if the table says."""
    naming: Naming = Naming.STATED
    made_at: str | None = None
    """Only packets and other tools keep times. A packet has a row for each change."""
    begun_at: str | None = None
    """When a tool first stored this answer, which is the same in all its exports."""
    item: str = ""
    """The same in all rows about one sentence, in any file."""
    column: str = ""
    """Where the table has several judgments in a row."""

    @property
    def place(self) -> str:
        """For messages."""
        return self.origin.place + (f", column “{self.column[:40]}”" if self.column else "")

    @property
    def is_given(self) -> bool:
        return bool(self.label) or self.is_flagged


def judgment_row(
    row: InputRow, source: Source, question: Question, evaluator: str, label: str, note: str = ""
) -> JudgmentRow:
    cells, columns = row.cells, row.columns
    id = cells.get(TOKEN_FIELD) or (row["id"] if "id" in columns else "")
    has_token = len(id) > 5 and is_token(id.lower())
    if label.startswith(("[", "{")):
        label = _from_json(label, question, row.place)
    label, is_flagged, absence = _read_label(label, question.unit)
    return JudgmentRow(
        row,
        source,
        question,
        id.lower() if has_token else id,
        # Texts and names recur, and are looked up often: one copy of each is quicker to compare.
        sys.intern(row["text"]),
        sys.intern(evaluator),
        label,
        is_flagged,
        note,
        duration(row["seconds"]) if "seconds" in columns else None,
        row["document"] if "document" in columns else "",
        absence,
        has_token,
        "judgments" in cells and cells["judgments"].startswith('[{"evaluator"'),
    )


@lru_cache(maxsize=1024)
def _read_label(cell: str, unit: Unit) -> tuple[str, bool, str]:
    """The label, whether it is the flag, and any mark of absence."""
    label = tidy_label(cell)
    if re.fullmatch(
        f"[0xz]?{spelling(FLAG_NAMES[unit])}", spelling(label)
    ):  # perhaps after its key
        return "", True, ""
    return label, False, "" if label else cell


def tidy_label(cell: str) -> str:
    """A cell's label: "" for a mark of absence, and 3 for the 3.0 that pandas writes."""
    label = unicodedata.normalize("NFKC", cell)
    if _DECIMAL.fullmatch(label) and (number := float(label.replace(",", "."))).is_integer():
        return str(int(number))
    return "" if label.casefold() in _NO_JUDGMENT else label


def label_key(label: str) -> str:
    """The key by which typed labels are compared: `Fact.` is `fact`, and `2.0` is `2`."""
    return name_key(tidy_label(label) or label)


def is_key(typed: str, question: Question) -> bool:
    """Whether the codebook understands this only as the key that is pressed for a label."""
    names = {spelling(name) for label in question for name in (label.label, label.name)}
    keys = {spelling(label.key) for label in question}
    return spelling(typed) in keys - names and question.parse(typed) is not None


def json_list(cell: str, name: str = "") -> list[object] | None:
    """The list in a cell that came from JSON, which may be under `name` in an object."""
    try:
        value = json.loads(cell) if cell.startswith(("[", "{")) else None
    except (ValueError, RecursionError):
        return None
    value = value.get(name) if isinstance(value, dict) else value
    return value if isinstance(value, list) else None


def refuse_spans(place: str) -> Refusal:
    return Refusal(
        f"{place}, has span labels, which mark parts of a text. Aisle does not read those: it "
        "takes one label for each whole sentence. Set the tool up for classification."
    )


def duration(value: object) -> float | None:
    try:
        seconds = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return seconds if 0 <= seconds < math.inf else None


def moment(value: object) -> str | None:
    """A tool's ISO or Unix time, as a study stores times."""
    text = str(value)
    try:
        time = datetime.fromtimestamp(int(text), UTC) if text.isdigit() else None
        time = time or datetime.fromisoformat(text)
        return time.astimezone(UTC).isoformat(timespec="milliseconds") if time.tzinfo else None
    except (ValueError, OverflowError, OSError):
        return None


def _from_json(cell: str, question: Question, place: str) -> str:
    labels = json_list(cell, "choices")
    if labels is None:
        return cell
    if any(isinstance(label, list | dict) for label in labels):
        raise refuse_spans(place)
    if question.is_multiple:
        return SEPARATOR.join(map(str, labels)) or NONE
    if len(labels) > 1:
        raise Refusal(f"{place}, has {listed(labels)} as one judgment. Leave one label.")
    return str(labels[0]).strip() if labels else ""


def identify(rows: Sequence[JudgmentRow]) -> list[JudgmentRow]:
    """Fill in each row's item, and leave out the rows that are about nothing.

    The wording says which item it is, since files number their rows in their own ways. Where one
    evaluator met a wording twice, the exact text tells the items apart, and then the id.
    """
    if untold := [row for row in rows if not row.text]:
        text_of = {row.id: row.text for row in rows if row.id and row.text}
        for row in untold:
            row.text = text_of.get(row.id, "")
            if row.label and not (row.item or row.text or row.id):
                raise Refusal(f"{row.place}, has a label but neither a text nor an id.")

    keys = {text: wording_key(text) for text in {row.text for row in rows}}
    shared = {key for key, count in Counter(keys.values()).items() if count > 1}
    with_twins = _ambiguous(
        (keys[row.text], row, row.text) for row in rows if shared and keys[row.text] in shared
    )
    numbered = [row for row in rows if row.id and row.text and not row.has_token]
    ids = Counter(text for text, _ in {(row.text, row.id) for row in numbered})
    with_copies = _ambiguous((row.text, row, row.id) for row in numbered if ids[row.text] > 1)

    items = {
        text: f"{text}#" if key in with_twins else key
        for text, key in keys.items()
        if text and text not in with_copies
    }
    identified = [row for row in rows if row.text or row.id or row.item]
    for row in identified:
        row.item = row.item or items.get(row.text) or f"{row.text}#{row.id}"
    return identified


def _ambiguous(sightings: Iterable[tuple[str, JudgmentRow, str]]) -> set[str]:
    """The keys that one evaluator's rows pair with two different values, such as two ids.

    Each sighting is a key, the row that has it, and that row's value.
    """
    distinct = {(key, row.source, row.evaluator, value) for key, row, value in sightings}
    counts = Counter(
        (key, source, evaluator and name_key(evaluator)) for key, source, evaluator, _ in distinct
    )
    return {key for (key, *_), count in counts.items() if count > 1}


def repeats(rows: Sequence[JudgmentRow], question: Question) -> Iterator[str]:
    """Notes on the sentences that one table has twice from one evaluator."""
    judged = [
        row
        for row in rows
        if row.label and row.question.id == question.id and row.source.timing is not Timing.SEQUENCE
    ]
    meant = {
        typed: question.parse(typed) or typed.casefold() for typed in {r.label for r in judged}
    }
    latest: dict[object, dict[str, JudgmentRow]] = defaultdict(dict)
    pairs = defaultdict(list)
    for row in judged:
        theirs = latest[row.source, row.evaluator]
        if earlier := theirs.get(row.item):
            pairs[meant[earlier.label] == meant[row.label]].append((earlier, row))
        theirs[row.item] = row
    if False in pairs and 3 * sum(map(len, pairs.values())) >= len(judged):
        _check_is_one_question([pair for some in pairs.values() for pair in some])
    for is_same, found in pairs.items():
        times, places = counted(len(found), "time"), [row.place for _, row in found[:3]]
        yield (
            f"A judgment was repeated {times}, and counts once"
            if is_same
            else f"An evaluator changed a label {times}, and the later one counts"
        ) + f": {'; '.join(places)}{'; and others' if found[3:] else ''}."


def _check_is_one_question(pairs: Sequence[tuple[JudgmentRow, JudgmentRow]]) -> None:
    """Refuse a table whose repeats are told apart by a column, such as `question` or `round`."""
    first, again = pairs[0]
    for column in (
        (*first.origin.others, *filter(None, [first.origin.columns.get("question")]))
        if first.source.timing is Timing.NONE
        else ()
    ):
        cells = [[row.origin.cells.get(column, "") for row in pair] for pair in pairs]
        values = {cell for pair in cells for cell in pair}
        if len(values) <= min(len(pairs), _MOST_QUESTIONS) and all(a != b for a, b in cells):
            raise Refusal(
                f"{again.place}, is one of many that judge the same {again.question.noun} again, "
                "with another "
                f"“{column[:40]}”. An evaluator answers each question once, so keep the rows of "
                f"only one “{column[:40]}”, or make each a question of the codebook.",
                hint="Without a study, name each with --question."
                * (spelling(column) == "question"),
            )


@dataclass(frozen=True)
class TableOutline:
    encoding: str = ""
    """Empty for a workbook."""
    sheets: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    """Our name to the header's."""


def table_outline(path: Path, options: ReadingOptions) -> TableOutline:
    """The outline, as far as it can be read. `read_judgments` reports what is wrong."""
    outline = TableOutline()
    with suppress(Refusal, StopIteration), closing(members(path, options.file)) as found:
        member = next(found)
        if not member.head.startswith(ZIP_MAGIC):
            outline = TableOutline(encoding_of(member) or "utf-8")
        table = read_table(member, options.wanted)
        outline = replace(outline, sheets=table.sheets, header=table.header, columns=table.columns)
    return outline
