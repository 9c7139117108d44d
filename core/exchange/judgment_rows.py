"""What every kind of file of judgments is read into."""

import json
import math
import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime

from core.corpus.columns import TEXT, Column
from core.corpus.tables import Row
from core.exchange.packet_files import TOKEN_FIELD
from core.records.answers import FLAG_NAME, is_token
from core.records.errors import Refusal
from core.records.rounds import name_key
from core.records.wording import listed, spelling

COLUMNS = (
    Column(
        "id",
        ("sentence id", "item id", "unit id", "text id", "item", "unit", "no", "nr", "number"),
    ),
    Column("text", (*TEXT.aliases, "data")),
    Column(
        "evaluator",
        (
            *("annotator", "coder", "rater", "judge", "labeller", "labeler", "worker", "user"),
            *("evaluator id", "annotator id", "coder id", "rater id", "worker id", "user id"),
            *("evaluator name", "annotator name", "session id"),
        ),
    ),
    Column(
        "label",
        ("labels", "judgment", "judgement", "annotation", "category", "class", "code", "choice"),
    ),
    Column("note", ("notes", "comment", "comments", "remarks")),
    Column("seconds", ("lead time",)),
    Column("document", ("document id", "doc id", "doc", "article id", "article")),
)

LEAVE_OUT = "-"
"""Mapped to this, a label is no judgment."""

DASHES = ("-", "–", "—")
_NO_JUDGMENT = {"", *DASHES, ".", "*", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"}
_DECIMAL = re.compile(r"-?\d+(?:[.,]0+|(?:\.\d+)?[eE][+-]\d\d?)")
_FLAGS = {spelling(FLAG_NAME), spelling(f"0 {FLAG_NAME}")}


@dataclass(frozen=True, slots=True)
class JudgmentRow:
    place: str
    """For messages: the file and the row."""
    id: str
    text: str
    evaluator: str = ""
    label: str = ""
    """As it was typed. Empty where there is no judgment."""
    is_flagged: bool = False
    note: str = ""
    seconds: float | None = None
    made_at: str | None = None
    """Only packets and other tools keep times."""
    document: str = ""
    item: str = ""
    """The same in all rows about one sentence, in any file."""
    is_named: bool = True
    """False if `evaluator` is no more than the file's name."""
    absence: str = ""
    """The mark, such as `NA`, that stood in place of a label."""
    is_gold: bool = False
    """The label is that of a standard which Aisle exported, and nobody's own."""

    @property
    def is_given(self) -> bool:
        return bool(self.label) or self.is_flagged


def judgment_row(row: Row, evaluator: str, label: str, note: str = "") -> JudgmentRow:
    token = row.cells.get(TOKEN_FIELD, "")
    id = token or row["id"]
    id = id.lower() if is_token(id.lower()) else id
    typed = _single(label, row.place)
    label = tidy_label(typed)
    # In anyone else's table, 0 is a label like any other.
    is_flagged = spelling(label) in _FLAGS or (is_token(id) and label == "0")
    return JudgmentRow(
        place=row.place,
        id=id,
        text=row["text"],
        evaluator=evaluator,
        label="" if is_flagged else label,
        is_flagged=is_flagged,
        note=note,
        seconds=duration(row["seconds"]),
        document=row["document"],
        absence="" if label else typed,
        is_gold=row.cells.get("judgments", "").startswith('[{"evaluator"'),
    )


def tidy_label(cell: str) -> str:
    """Nothing for a mark of absence, and 3 for 3.0, as pandas saves a column that has gaps."""
    label = unicodedata.normalize("NFKC", cell)
    if _DECIMAL.fullmatch(label) and (number := float(label.replace(",", "."))).is_integer():
        return str(int(number))
    return "" if label.casefold() in _NO_JUDGMENT else label


def label_key(label: str) -> str:
    """`Fact.` is `fact`, and `2.0` is `2`."""
    return name_key(tidy_label(label) or label)


def json_list(cell: str) -> list[object] | None:
    """The list in a cell, as the table reader passes it on from JSON."""
    try:
        value = json.loads(cell) if cell.startswith("[") else None
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, list) else None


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


def _single(cell: str, place: str) -> str:
    labels = json_list(cell)
    if labels is None:
        return cell
    if len(labels) > 1:
        raise Refusal(f"{place}, has {listed(labels)} as one judgment. Leave one label.")
    return str(labels[0]).strip() if labels else ""
