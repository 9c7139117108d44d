"""Reading a table of predictions from a user's own model."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.corpus.columns import TEXT, InputColumn, WantedColumns
from core.corpus.input_tables import InputRow, open_table
from core.exchange.judgment_columns import holds_predictions, is_derived
from core.records.errors import Refusal
from core.records.import_results import ImportRemarks
from core.records.imports import NO_COLUMN, FileOptions
from core.records.wording import listed, spelling

MOST_ROWS = 10_000_000

_PREDICTED = (
    *("prediction", "predictions", "predicted", "predicted label", "predicted class", "pred"),
    *("preds", "pred label", "pred class", "label pred", "y pred", "y hat", "model label"),
    "output",
)
_TRUTHS = ("type", "vote", "actual", "target", "human")
_NUMBER_COLUMNS = (
    InputColumn("probability", ("prob", "p", "proba", "p support", "probability of support")),
    InputColumn("score", ("log odds", "logit")),
)
COLUMNS = (
    InputColumn("id", ("sentence id", "article id", "document id", "doc id", "key")),
    TEXT,
    InputColumn("label", (*_PREDICTED, "class", "answer", "stance")),
    InputColumn("confidence", ("conf", "certainty")),
    InputColumn("debate", ("debate id", "bill")),
    InputColumn("speaker", ("speaker id", "name", "member")),
    *_NUMBER_COLUMNS,
)
_BESIDE_AISLES_PREDICTIONS = ("corrected", "textpull")
_NUMBERS = {spelling(name) for each in _NUMBER_COLUMNS for name in (each.name, *each.aliases)}
_AROUND_A_LABEL = re.compile(
    r"^(?:p|pr|prob|proba|probs|probability|score)(?: of)?[ _.:(\[-]+|[)\]]$"
    r"|[ _.-](?:p|prob|proba|probability|score)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PredictionTable:
    name: str
    header: tuple[str, ...]
    columns: Mapping[str, str]
    """Our name to the header's, for each of `COLUMNS` that is read."""
    rows: Sequence[InputRow]
    notes: Sequence[str]

    @property
    def others(self) -> list[str]:
        return [name for name in self.header if name not in self.columns.values()]


def read_predictions(
    path: Path, chosen: Mapping[str, str], options: FileOptions
) -> PredictionTable:
    with open_table(path, COLUMNS, chosen, options=options) as table:
        chosen = _own_columns(table.header) | dict(chosen)
    with open_table(path, COLUMNS, chosen, options=options) as table:
        if absent := WantedColumns(COLUMNS, chosen).absent(table.columns):
            header = listed(table.header, most=12)
            raise Refusal(f"{table.name} has no column “{absent[0]}”, only {header}.")
        rows = []
        for row in table.rows:
            rows.append(row)
            if len(rows) > MOST_ROWS:
                raise Refusal(f"{table.name} has more than {MOST_ROWS:,} rows, which is the limit.")
        remarks = ImportRemarks()
        table.report_to(remarks)
    return PredictionTable(table.name, table.header, table.columns, rows, remarks.lines())


def check_one_label_column(table: PredictionTable, chosen: Mapping[str, str]) -> None:
    """Refuse a table in which two columns could be the model's labels.

    Beside `prediction`, a column `label` is often the truth, which would score perfectly.
    """
    column = table.columns.get("label")
    if not column or "label" in map(spelling, chosen) or _own_columns(table.header):
        return
    labels = {spelling(typed) for typed in {row["label"] for row in table.rows}} - {""}

    def is_rival(name: str) -> bool:
        if spelling(name) in map(spelling, _PREDICTED):
            return True
        is_truth = is_derived(name) or spelling(name) in _TRUTHS or holds_predictions(column)
        if label_in_heading(name) != name or (is_truth and not holds_predictions(name)):
            return False
        cells = {spelling(cell) for cell in {row.cells.get(name, "") for row in table.rows}} - {""}
        return 2 * len(cells & labels) >= len(cells) > 0

    for rival in filter(is_rival, table.others):
        raise Refusal(
            f"{table.name} has both “{column}” and “{rival}”. Say which holds the model's labels.",
            hint=f"For example, add --column label={rival}.",
        )


def label_in_heading(heading: str) -> str:
    """`opinion`, from `p_opinion`, `P(opinion)` or `opinion_prob`."""
    return _AROUND_A_LABEL.sub("", heading)


def is_gap(cell: str) -> bool:
    """Whether a cell is empty, or holds what R and Python write for a missing value."""
    return spelling(cell) in ("", "na", "nan", "null", "none")


def number(row: InputRow, heading: str) -> float | None:
    """A cell's number, or None for a gap. A decimal comma and a per cent sign are understood."""
    typed = row.cells.get(heading, "")
    if is_gap(typed):
        return None
    try:
        value = float(typed.removesuffix("%").replace(",", ".").replace("−", "-"))
    except ValueError:
        raise Refusal(f"{row.place}, has “{typed[:40]}” as {heading}: that is no number.") from None
    return value / 100 if typed.endswith("%") else value


def probability(row: InputRow, heading: str) -> float | None:
    value = number(row, heading)
    if value is not None and not 0 <= value <= 1:
        raise Refusal(
            f"{row.place}, has {row.cells[heading]} as {heading}, which should be from 0 to 1. "
            "Write a percentage with its sign, as in 85%."
        )
    return value


def log_odds(chance: float) -> float:
    if chance in (0, 1):
        return math.inf if chance else -math.inf
    return math.log(chance / (1 - chance))


def _own_columns(header: Sequence[str]) -> dict[str, str]:
    """The columns to read in one of Aisle's exports to which a user added a model's answers."""
    names = {spelling(name): name for name in header}
    added = [names[name] for name in map(spelling, ("label", *_PREDICTED)) if name in names]
    if {"judgments", "label"} <= names.keys() and len(added) == 2:
        return {"label": added[1]}
    if "predicted" not in names or names.keys().isdisjoint(_BESIDE_AISLES_PREDICTIONS):
        return {}
    added.remove(names["predicted"])
    has_numbers = not names.keys().isdisjoint(_NUMBERS) or any(map(_AROUND_A_LABEL.search, header))
    if len(added) == 1 or (has_numbers and not added):
        return {"label": added[0] if added else NO_COLUMN, "confidence": NO_COLUMN}
    return {}
