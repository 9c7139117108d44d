"""What every file of judgments is read into, and which of its rows are about the same sentence."""

import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cached_property, lru_cache

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.wording import spelling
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
from core.tables.json_files import json_list
from core.tables.mapping import TableMapping, option
from core.tables.reading import InputRow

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
    InputColumn("question", ("variable",)),
    InputColumn("note", ("notes", "comment", "comments", "remarks")),
    InputColumn("seconds", ("lead time", "work time in seconds")),
    InputColumn("document", ("document id", "doc id", "doc", "article id", "article")),
)

EVERYONE = "*"
"""Among the names that are said to be people."""

DASHES = ("-", "–", "—")
_NO_JUDGMENT = {"", *DASHES, ".", "*", "n/a", *map(str.casefold, MISSING_MARKS)}
_DECIMAL = re.compile(r"-?\d+(?:[.,]0+|(?:\.\d+)?[eE][+-]\d\d?)")


@dataclass(frozen=True)
class ReadingOptions(TableMapping):
    """What the user has said about files of judgments."""

    evaluator: str | None = option("evaluator", None)
    """The one person whose files they are. Otherwise their content or their names say."""
    evaluator_columns: tuple[str, ...] = option("evaluator-column", ())
    """A wide table's evaluators. By default, its columns of labels."""
    names: Mapping[str, str] = option("name", {})
    """Whose work a name in the files is, or `NAME in FILE`. `LEAVE_OUT` leaves it out."""
    repeats: str = option("repeats", "")
    """Whether the `first` or the `last` counts, of someone's differing answers in one table."""
    blank: str = option("blank", "")
    """The label that an empty cell stands for, in a question whose cells hold only one other."""
    question: str = option("question", "")
    """The one that a table's labels answer, where the table does not say."""
    codebook: Codebook = DEFAULT_CODEBOOK
    team: Collection[str] = ()
    """The keys of the names that the study knows, or that the user has spoken of."""
    is_without_study: bool = False
    """If so, any column can be a question, and rows about other questions are passed over."""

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
            raise Ambiguity(
                f"{table} does not say which question its labels answer.",
                (Reading(f"“{it.name}”", (("question", it.name),)) for it in self.codebook),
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
    kept: tuple[str, ...] = ()
    """Its other columns, which are stored with the judgments."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Ours to a table's, whether their names or their cells told."""


class Naming(Enum):
    """Where the name of a row's evaluator came from."""

    STATED = auto()
    """From a column, or from another tool."""
    FILE = auto()
    SAID = auto()
    """From the user."""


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
    account: str = ""
    """What another tool calls the evaluator, which is a login or just a number."""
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


def note_of(row: InputRow) -> str:
    """Label Studio and doccano keep several as JSON in one cell."""
    notes = json_list(row["note"], "text")
    parts = [row["note"]] if notes is None else notes
    return " ".join(str(it.get("comment", "") if isinstance(it, dict) else it) for it in parts)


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
    while len(labels) == 1 and isinstance(labels[0], dict) and len(labels[0]) == 1:
        labels = list(labels[0].values())  # as Mechanical Turk wraps a form's one answer
    if len(labels) == 1 and isinstance(boxes := labels[0], dict):  # and its buttons
        labels = (
            [name for name, it in boxes.items() if it]
            if {*map(type, boxes.values())} == {bool}
            else labels
        )
    if any(isinstance(label, list | dict) for label in labels):
        raise refuse_spans(place)
    return SEPARATOR.join(map(str, labels)).strip() or NONE * question.is_multiple


def is_exported_judgment(rows: Sequence[InputRow]) -> bool:
    """Whether Aisle wrote the table, so that its evaluators are a study's."""
    ours = {"evaluator", "seconds", "round", "document", "start", "end"}
    return bool(rows) and rows[0].cells.keys() >= ours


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
    identified = [row for row in rows if row.text or row.id or row.item]
    keys = {text: wording_key(text) for text in {row.text for row in rows}}
    for row in identified:
        row.item = row.item or keys[row.text] or f"#{row.id}"

    times = Counter([(row.item, row.evaluator, row.question.id) for row in identified])
    if repeated := {key[0] for key, count in times.items() if count > 1}:
        told = [row for row in identified if row.item in repeated and row.text]
        ids_of = Counter(item for item, _ in {(row.item, row.id) for row in told})
        told = [row for row in told if not row.id or ids_of[row.item] > 1]
        _tell_apart(told, lambda row: f"{row.text}#")
        # Ids that nobody shares may only number the judgments.
        numbered = {(row.id, row.evaluator) for row in identified if row.id}
        ids, people = ({pair[side] for pair in numbered} for side in (0, 1))
        are_items = len(people) == 1 or len(ids) < len(numbered)

        def copy(row: JudgmentRow) -> str:
            spaces = row.origin.as_typed("text").replace(row.origin["text"], "", 1)
            return f"{row.text}#{row.id if are_items and row.id else spaces}"

        _tell_apart([row for row in told if not row.has_token], copy)
    return identified


def _tell_apart(rows: Sequence[JudgmentRow], item_of: Callable[[JudgmentRow], str]) -> None:
    """Give the rows these items, where that parts two of one evaluator's."""
    distinct = {(row.item, row.source, name_key(row.evaluator), item_of(row)) for row in rows}
    parted = {key[0] for key, count in Counter(it[:3] for it in distinct).items() if count > 1}
    for row in rows:
        if row.item in parted:
            row.item = item_of(row)
