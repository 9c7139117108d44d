"""A table of a user's own predictions: what each column is, and what to ask where that is open."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, permutations
from pathlib import Path

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.wording import counted, listed, spelling, tally
from core.coding.codebook.questions import UNNAMED
from core.coding.store.codebook import load_question
from core.corpus.imports import ImportRemarks
from core.models.store.sentence_rows import other_columns
from core.study.file import Study
from core.tables.columns import NO_COLUMN, TEXT, InputColumn, WantedColumns
from core.tables.grids import cell_text
from core.tables.json_files import flattened, json_within, value_at
from core.tables.mapping import MOST_READINGS, TableMapping, column_is, meanings
from core.tables.reading import InputRow, open_table

MOST_ROWS = 10_000_000
ANY_OTHER = "*"
"""Mapped to a label, this stands for every answer that is otherwise unknown."""

_PREDICTED = (
    *("prediction", "predictions", "predicted", "predicted label", "predicted class", "pred"),
    *("preds", "pred label", "pred class", "label pred", "y pred", "y hat", "model label"),
    "output",
)
_TRUTH = re.compile(
    r"(?:gold|true|truth|groundtruth|actual|human|expected|reference)(?:label|class|standard)?"
    r"|ytrue|target|type|vote"
)
_NUMBER_COLUMNS = (
    InputColumn("probability", ("prob", "p", "proba", "p support", "probability of support")),
    InputColumn("score", ("log odds", "logit")),
)
_ANSWER_COLUMNS = (
    InputColumn("label", (*_PREDICTED, "class", "answer", "stance")),
    InputColumn("confidence", ("conf", "certainty")),
    InputColumn("rationale", ("reason", "explanation", "reasoning", "justification", "why")),
    *_NUMBER_COLUMNS,
)
COLUMNS = (
    InputColumn("id", ("sentence id", "article id", "document id", "doc id", "key", "custom id")),
    TEXT,
    InputColumn("debate", ("debate id", "bill")),
    InputColumn("speaker", ("speaker id", "name", "member")),
    *_ANSWER_COLUMNS,
)
_BESIDE_AISLES_PREDICTIONS = ("corrected", "textpull")
_NUMBERS = {spelling(name) for each in _NUMBER_COLUMNS for name in (each.name, *each.aliases)}
_AROUND_A_LABEL = re.compile(
    r"^(?:p|pr|probs?|proba|probability|probabilities|scores?)(?: of)?[ _.:(\[-]+|[)\]]$"
    r"|[ _.-](?:p|prob|proba|probability|score)$",
    re.IGNORECASE,
)

# In a batch's results from OpenAI or Anthropic. Any reasoning comes before the answer.
_BATCH_ANSWERS = (
    "response.body.choices.0.message.content",
    "response.body.choices.0.message.tool_calls.0.function.arguments",
    "response.body.choices.0.text",
    *(f"response.body.output.{place}.content.0.text" for place in (2, 1, 0)),
    *(f"result.message.content.{place}.text" for place in (1, 0)),
)
_IN_A_BATCH = ("response.status_code", "result.type", "error.message")
_BATCH_ERRORS = ("error.message", "response.body.error.message", "result.error.error.message")

_ROWS_LOOKED_AT = 1_000
_LONGEST_PRINTED = 300


@dataclass
class PredictionTable:
    name: str
    header: tuple[str, ...]
    rows: Sequence[InputRow]
    notes: list[str]
    said: Collection[str]
    """Those of our columns that the user chose, or that the file's format fixes."""
    columns: dict[str, str] = field(default_factory=dict)
    """Our name to the header's, for each of `COLUMNS` that is read. The rows share it."""

    @property
    def others(self) -> list[str]:
        return [name for name in self.header if name not in self.columns.values()]


def read_predictions(path: Path, mapping: TableMapping, study: Study) -> PredictionTable:
    with open_table(path, COLUMNS, mapping) as opened:
        rows, remarks = list(islice(opened.rows, MOST_ROWS + 1)), ImportRemarks()
        remarks.leave_out_parts(opened.left_out)
    if len(rows) > MOST_ROWS:
        raise Refusal(f"{opened.name} has more than {MOST_ROWS:,} rows, which is the limit.")
    notes, names = remarks.lines(), dict.fromkeys(opened.header)
    chosen = {spelling(ours): theirs for ours, theirs in mapping.columns.items()}
    if "custom_id" in names and any(it in row.cells for row in rows for it in _IN_A_BATCH):
        notes += _keep_batch_answers(rows, chosen.values())
        names = {}
    objects = {name for row in rows for name in _open_objects(row)}
    names.update((name, None) for row in rows for name in row.cells)

    own = _own_columns(list(names))
    named = own | _column_of_question(study, list(names), own) | chosen
    columns = WantedColumns(COLUMNS, named).find_all(opened.name, list(names))
    said = {*own, *chosen} - {ours for ours, theirs in columns.items() if theirs in objects}
    header = tuple(name for name in names if name not in objects)
    table = PredictionTable(opened.name, header, rows, notes, said)
    table.columns.update((ours, it) for ours, it in columns.items() if it not in objects)
    for row in rows:
        row.columns = table.columns
    if (holder := columns.get("label", "")) in objects:
        _take_within(table, holder, load_question(study).name)
    if column := table.columns.get("label"):
        choose_label_column(table, column)
    return table


def _keep_batch_answers(rows: Sequence[InputRow], chosen: Collection[str]) -> list[str]:
    """Leave each request with its `custom_id` and its `answer`, and say which ones failed."""
    failures: Counter[str] = Counter()
    for row in rows:
        answer, error = (
            next(filter(None, (cell_text(value_at(row.cells, it)) for it in paths)), "")
            for paths in (_BATCH_ANSWERS, _BATCH_ERRORS)
        )
        failures.update([error] if error else [])
        kept = {name: row.cells.get(name, "") for name in ("custom_id", *chosen)}
        row.cells = {name: cell for name, cell in kept.items() if cell} | {"answer": answer}
    return [f"{counted(failures.total(), 'request')} failed: {tally(failures)}."] * bool(failures)


def _open_objects(row: InputRow) -> list[str]:
    """Give a cell to each value of the JSON objects in a row, and name the cells that hold them."""
    found = {}
    for name, cell in row.cells.items():
        if cell.startswith(("{", "[{", "```")):
            match json_within(cell):
                case dict(value) | [dict(value)]:
                    found[name] = value
    if found:
        row.cells = {**row.cells, **{k: cell_text(it) for k, it in flattened(found).items()}}
    return list(found)


def _take_within(table: PredictionTable, holder: str, question: str) -> None:
    """Read the values of the object `holder` by the names of columns."""
    inner = {
        it.removeprefix(f"{holder}."): it for it in table.others if it.startswith(f"{holder}.")
    }
    columns = [
        InputColumn(it.name, (*it.aliases, question)) if it.name == "label" else it
        for it in _ANSWER_COLUMNS
        if it.name not in {*table.columns, *table.said}
    ]
    found = WantedColumns(columns, {}).find(list(inner))
    table.columns.update((ours, inner[theirs]) for ours, theirs in found.items())


def choose_label_column(table: PredictionTable, column: str) -> None:
    """Read labels from a column. If it is an object's value, the confidence may be beside it."""
    table.columns["label"] = column
    if holder := column.rpartition(".")[0]:
        _take_within(table, holder, "")
    for row in table.rows if holder else ():
        reply = row.cells.get(holder, "")
        if not row.cells.get(column) and not isinstance(json_within(reply), dict | list):
            row.cells = {**row.cells, column: reply}  # not the JSON that was asked for


def _column_of_question(
    study: Study, header: Sequence[str], own: Mapping[str, str]
) -> dict[str, str]:
    """The column that is named after the question, if no other holds a model's labels.

    In one of Aisle's exports, a column that came with the articles is no model's.
    """
    names, name = {spelling(each): each for each in header}, spelling(load_question(study).name)
    is_export = _is_export(names)
    if name not in names or own or (is_export and name in map(spelling, other_columns(study))):
        return {}
    if is_export:
        return {"label": names[name], "confidence": NO_COLUMN}
    is_alone = names.keys().isdisjoint(map(spelling, ("label", *_PREDICTED)))
    return {"label": names[name]} if is_alone else {}


def _is_export(spellings: Collection[str]) -> bool:
    return "predicted" in spellings and any(it in spellings for it in _BESIDE_AISLES_PREDICTIONS)


def _own_columns(header: Sequence[str]) -> dict[str, str]:
    """The columns to read in one of Aisle's exports to which a user added a model's answers."""
    names = {spelling(name): name for name in header}
    added = [names[name] for name in map(spelling, ("label", *_PREDICTED)) if name in names]
    if {"judgments", "label"} <= names.keys() and len(added) == 2:  # its `reason` is a ruling's
        return {"label": added[1], "rationale": names.get("rationale", NO_COLUMN)}
    if not _is_export(names):
        return {}
    added.remove(names["predicted"])
    has_numbers = not names.keys().isdisjoint(_NUMBERS) or any(map(_AROUND_A_LABEL.search, header))
    if len(added) == 1 or (has_numbers and not added):
        return {"label": added[0] if added else NO_COLUMN, "confidence": NO_COLUMN}
    return {}


def label_in_heading(heading: str) -> str:
    """`opinion`, from `p_opinion`, `P(opinion)` or `opinion_prob`."""
    return _AROUND_A_LABEL.sub("", heading)


def settle_label_column(
    table: PredictionTable, is_label: Callable[[str], object], question: str = ""
) -> None:
    """Ask which column holds the model's labels, unless only one can.

    Beside `prediction`, a column `label` is often the truth, which would score perfectly.
    """
    if "label" in table.said:
        return
    column = table.columns.get("label", "")
    own = {row["label"] for row in table.rows}

    def holds_labels(name: str) -> bool:
        filled = filter(None, (row.cells.get(name) for row in table.rows))
        cells = Counter(islice(filled, _ROWS_LOOKED_AT))
        known = sum(count for cell, count in cells.items() if cell in own or is_label(cell))
        return 2 * known >= cells.total() > 0

    def is_rival(name: str) -> bool:
        if all(row.cells.get(name, "") == row["label"] for row in table.rows):
            return False
        if _last_word(name) in map(spelling, _PREDICTED):
            return True
        is_plain = _last_word(column) in {*map(spelling, (*_PREDICTED, question))} - {UNNAMED, ""}
        is_other = label_in_heading(name) != name or (column and _TRUTH.fullmatch(_last_word(name)))
        return not (is_plain or is_other) and holds_labels(name)

    found = [*filter(None, [column]), *filter(is_rival, table.others)]
    if not found or found == [column]:
        return
    # Small numbers may be anything, so they are labels only where nothing else could be.
    is_numeric = not any(any(map(str.isalpha, row.cells.get(found[0], ""))) for row in table.rows)
    if (
        len(found) > 1
        or _TRUTH.fullmatch(_last_word(found[0]))
        or (is_numeric and table.others[1:])
    ):
        both = "both " * (len(found) == 2)
        raise Ambiguity(
            f"{table.name} has {both}{listed(f'“{it}”' for it in found)}. "
            "Say which column holds the model's labels.",
            (column_reading(name) for name in found[:MOST_READINGS]),
        )
    choose_label_column(table, found[0])
    table.notes.append(f"The labels were read from “{found[0]}”.")


def _last_word(name: str) -> str:
    return spelling(name.rpartition(".")[2])


def column_reading(name: str) -> Reading:
    return Reading(f"The model's labels are in “{name}”", (column_is("label", name),))


def unknown_labels(
    table: PredictionTable,
    unknown: Counter[str],
    labels: Sequence[str],
    sides: Sequence[str],
    has_known: bool,
) -> Ambiguity:
    """The question about answers that are none of `labels`. `sides` are the coarsest of those."""
    values = [" ".join(value.split()) for value in sorted(unknown)]
    if len(values) > MOST_READINGS or sum(map(len, values)) > _LONGEST_PRINTED:
        values = [ANY_OTHER]
    likely = permutations(sides) if len(values) == len(sides) == 2 else ()
    offered = {it: it for it in labels if len(unknown) == 1}
    readings = meanings(values, offered, likely, can_leave_out=has_known)
    return Ambiguity(
        f"{table.name} has unknown labels: {tally(unknown)}. The labels are "
        f"{listed(labels, most=30)}. Say what each means.",
        readings,
        hint="Add --map THEIRS=OURS for each." * (len(unknown) > 1 or not readings),
    )
