"""Tables of judgments, with a row for each judgment, for each sentence or for each evaluator."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from core.base.errors import Refusal
from core.base.wording import counted, listed, spelling
from core.coding.codebook.questions import Question
from core.coding.merging.evaluator_columns import (
    NAME_THE_COLUMNS,
    evaluator_columns,
    holds_predictions,
    is_exported_judgment,
    is_summary,
    label_columns,
    named_columns,
    quoted,
    values_in,
    without_footer,
)
from core.coding.merging.rows import JudgmentRow, ReadingOptions, Source, json_list, judgment_row
from core.coding.rounds.protocol import name_key
from core.tables.reading import InputRow, InputTable

_SENT_WITH_A_BLOCK = {"aisleid", "before", "after", "headline"}
_REJECTIONS = {
    **dict.fromkeys(
        ("assignmentstatus", "status", "submissionstatus"), re.compile("rejected|returned|timedout")
    ),
    # A reason for rejecting may stand in place of "true".
    **dict.fromkeys(
        ("tainted", "rejected", "reject"), re.compile("(?!(?:false|no?|f|00?|nan?)$).+")
    ),
}
"""How Mechanical Turk, Prolific and Figure Eight mark work that was not accepted."""

Sources = Mapping[str, Source]
"""By the name of a row's sheet, which is empty unless several were read."""

_MODEL = re.compile(r"(?:language)?model|llm|machine|ai|bot|auto(?:matic|mated)?|system|classifier")
_PERSON = re.compile(r"human|person|people|manual|expert|crowd(?:worker)?|student")
_ABOUT_EVALUATORS = re.compile(r"evaluator|annotat|coder|rater|judge|labell?er|worker")
_YES, _NO = {"true", "t", "yes", "y", "1", "10"}, {"false", "f", "no", "n", "0", "00"}
"""As `spelling` gives them, so that `10` is the 1.0 that pandas writes."""
_MOST_SPELLINGS = 5
"""For each evaluator. A column with more is about something else, and slow to read."""


def table_rows(
    table: InputTable,
    rows: list[InputRow],
    sources: Sources,
    options: ReadingOptions,
    notes: list[str],
) -> list[JudgmentRow]:
    """Read a table whichever its shape, adding to `notes` what was left out."""
    if not table.columns and rows:
        table, rows = with_header(table, rows)
    _check_is_readable(table, options)
    rows = _accepted(table, rows, notes)
    if not options.evaluator_columns and any(
        it.name in table.columns for it in options.named_questions
    ):
        return _long(table, rows, sources, options, notes)
    if options.evaluator_columns or not table.columns.keys() & {"label", "evaluator"}:
        return _wide(table, rows, sources, options, notes)
    if not table.columns.keys() & {"label", "text"}:
        return _by_evaluator(table, rows, sources, options, notes)
    return _long(table, rows, sources, options, notes)


def _check_is_readable(table: InputTable, options: ReadingOptions) -> None:
    header = set(map(spelling, table.header))
    if {"predicted", "corrected"} <= header and not options.models:
        raise Refusal(
            f"{table.name} is an export of Aisle's sentences or corrections. Its labels are a "
            "model's predictions, or were given with those in view, so they are nobody's judgments."
        )
    if holds_predictions(table.columns.get("label", "")) and not options.models:
        raise _only_predictions(table, table.columns["label"])
    if {"startdate", "responseid"} <= header or {"startdate", "enddate", "progress"} <= header:
        raise Refusal(
            f"{table.name} is a Qualtrics export, with a row for each respondent. Delete every "
            "column but the response id and the sentences' questions, and every header row but "
            "the one with the sentences. Aisle then reads each respondent as an evaluator."
        )


def _only_predictions(table: InputTable, column: str) -> Refusal:
    return Refusal(
        f"{table.name} has a model's predictions in “{column}”, and those are nobody's judgments. "
        "Add the file to the study as a model.",
        hint="Use `aisle models add`.",
    )


def _accepted(table: InputTable, rows: list[InputRow], notes: list[str]) -> list[InputRow]:
    for name in table.others:
        if marks := _REJECTIONS.get(spelling(name)):
            kept: list[InputRow] = []
            rejected: list[InputRow] = []
            for row in rows:
                is_rejected = marks.fullmatch(spelling(row.cells.get(name, "")))
                (rejected if is_rejected else kept).append(row)
            if rejected:
                notes.append(
                    f"{table.name}: left out {counted(len(rejected), 'row')} of work that "
                    f"“{name}” marks as rejected: {listed((row.number for row in rejected), 20)}."
                )
            rows = kept
    return rows


def _long(
    table: InputTable,
    rows: Sequence[InputRow],
    sources: Sources,
    options: ReadingOptions,
    notes: list[str],
) -> list[JudgmentRow]:
    columns = answer_columns(table, rows, options)
    if "id" not in table.columns:
        table.require("text")
    models = [name for name in named_columns(table, options.models) if name in table.others]
    may_be_wide = "evaluator" not in table.columns and len(columns) == 1
    mentioned = _other_labels(table, rows, min(columns), options, notes) if may_be_wide else []

    judged = _answers(table, rows, sources, columns, options)
    named = {row.source for row in judged if row.evaluator}
    for row in judged:
        if row.label and not row.evaluator and row.source in named:
            raise Refusal(f"{row.place}, has a label but no evaluator. Fill in the name.")
    marking = mark_models(table.others, judged)
    read = [*table.columns.values(), *mentioned, *models, *marking]
    _note_unread(table, rows, read, "not read", notes)
    return _without_summaries(table, judged, notes) + _cells(table, rows, sources, models, options)


def answer_columns(
    table: InputTable, rows: Sequence[InputRow], options: ReadingOptions
) -> dict[str, Question | None]:
    """The columns of labels, each with its question, or None if each row names its own."""
    columns: dict[str, Question | None]
    columns = {it.name: it for it in options.named_questions if it.name in table.columns}
    if "label" not in table.columns:
        for name in () if columns else filter(holds_predictions, table.others):
            raise _only_predictions(table, name)
        if not columns:
            table.require(options.usual_question.name if options.usual_question else "label")
    elif "question" in table.columns and any(
        map(options.codebook.find, {it["question"] for it in rows})
    ):
        return {"label": None}
    elif not columns:
        return {"label": options.require_question(table.name)}
    elif (usual := options.usual_question) and usual.name not in columns:
        columns["label"] = usual
    return columns


def _answers(
    table: InputTable,
    rows: Sequence[InputRow],
    sources: Sources,
    columns: Mapping[str, Question | None],
    options: ReadingOptions,
) -> list[JudgmentRow]:
    """A judgment for each row and column. A row's note and time go with its first."""
    find = cache(options.codebook.find)

    def named(row: InputRow) -> Question:
        if question := find(row["question"]):
            return question
        raise Refusal(
            f"{row.place}, has “{row['question'][:40]}” under question. The codebook's are "
            f"{quoted(each.name for each in options.codebook)}. Correct it, or remove the row."
        )

    (first, its_question), *others = columns.items()
    has_notes = "note" in table.columns
    judged = []
    for row in rows:
        if options.skips_other_questions and not (its_question or find(row["question"])):
            continue
        source, evaluator, note = (
            sources[row.sheet],
            row["evaluator"],
            _note(row) if has_notes else "",
        )
        judged.append(
            judgment_row(row, source, its_question or named(row), evaluator, row[first], note)
        )
        for column, question in others:
            judged.append(judgment_row(row, source, question or named(row), evaluator, row[column]))
            judged[-1].seconds = None
    return judged


def _without_summaries(
    table: InputTable, judged: list[JudgmentRow], notes: list[str]
) -> list[JudgmentRow]:
    """Agreed labels beside the judgments that they came from would inflate agreement."""
    names = {row.evaluator for row in judged}
    agreed = sorted(filter(is_summary, names))
    if len(agreed) in (0, len(names)) or is_exported_judgment(judged[0].origin):
        return judged
    notes.append(
        f"{table.name}: left out the rows of {quoted(agreed)}, as agreed labels and nobody's own. "
        "If that is a person, write their name in full."
    )
    return [row for row in judged if row.evaluator not in agreed]


def _note(row: InputRow) -> str:
    lines = json_list(row["note"], "text")
    return row["note"] if lines is None else " ".join(map(str, lines))


def _other_labels(
    table: InputTable,
    rows: Sequence[InputRow],
    column: str,
    options: ReadingOptions,
    notes: list[str],
) -> list[str]:
    """The columns that hold labels too, which are never passed over in silence."""
    label = table.columns[column]
    labels = values_in(rows, label, options.likely_question).keys()
    others = label_columns(table, rows, options.likely_question)
    alike = [name for name, values in others.items() if labels & values.keys()]
    if len(alike) > 1 or (others and not labels and _has_labels(others, options)):
        raise Refusal(
            f"{table.name} has a column “{label}”, and labels in {quoted(alike or others)}. "
            "Say which columns are evaluators.",
            hint=NAME_THE_COLUMNS,
        )
    if alike:
        notes.append(
            f"{table.name}: only “{label}” was read, although “{alike[0]}” holds labels too. "
            "If both are evaluators, name both as evaluator columns."
        )
    return alike


def _has_labels(columns: Mapping[str, Mapping[str, int]], options: ReadingOptions) -> bool:
    return any(value in options.likely_question for values in columns.values() for value in values)


def _wide(
    table: InputTable,
    rows: Sequence[InputRow],
    sources: Sources,
    options: ReadingOptions,
    notes: list[str],
) -> list[JudgmentRow]:
    rows = without_footer(rows, notes)
    columns = evaluator_columns(table, rows, options)
    columns += [name for name in named_columns(table, options.models) if name not in columns]
    if not columns:
        if "aisleid" in map(spelling, table.others):  # a block as it was sent
            return [
                judgment_row(row, sources[row.sheet], options.codebook.first, "", "")
                for row in rows
            ]
        return _long(table, rows, sources, options, notes)  # which says what is missing
    read = [name for ours, name in table.columns.items() if ours in ("id", "text", "document")]
    _note_unread(table, rows, [*read, *columns], "not read as evaluators", notes)
    return _cells(table, rows, sources, columns, options)


def _cells(
    table: InputTable,
    rows: Sequence[InputRow],
    sources: Sources,
    columns: Sequence[str],
    options: ReadingOptions,
) -> list[JudgmentRow]:
    """A judgment for each filled cell, by the evaluator whose column it is in."""
    if not columns:
        return []
    question = options.require_question(table.name)
    judged = []
    is_anonymous = not table.columns.keys() & {"id", "text"}
    for row in rows:
        for name in columns:
            if (cell := row.cells.get(name, "")) or row is rows[0]:  # it gives their order
                each = judgment_row(row, sources[row.sheet], question, name, cell)
                each.item = row.place if is_anonymous else ""
                each.column, each.seconds = name, None
                judged.append(each)
    return judged


def _by_evaluator(
    table: InputTable,
    rows: Sequence[InputRow],
    sources: Sources,
    options: ReadingOptions,
    notes: list[str],
) -> list[JudgmentRow]:
    """Each row is an evaluator's, and each column of labels is headed by a sentence or its id."""
    values = label_columns(table, rows, options.likely_question)
    columns = [
        name
        for name, mine in values.items()
        if any(mine.keys() & theirs.keys() for other, theirs in values.items() if other != name)
        or _has_labels({name: mine}, options)
    ]
    names = [row["evaluator"] for row in rows]
    if len(columns) < 2 or len(set(names)) < len(names) or not all(names):
        return _long(table, rows, sources, options, notes)  # which says what is missing
    _note_unread(table, rows, [table.columns["evaluator"], *columns], "not read", notes)
    question = options.require_question(table.name)
    judged = []
    for row in rows:
        for name in columns:
            each = judgment_row(
                row, sources[row.sheet], question, row["evaluator"], row.cells.get(name, "")
            )
            each.id, each.text = ("", name) if " " in name else (name, "")
            each.column, each.seconds = name, None
            judged.append(each)
    return judged


def _note_unread(
    table: InputTable, rows: Sequence[InputRow], read: Sequence[str], fate: str, notes: list[str]
) -> None:
    unread = [
        name
        for name in table.header
        if name not in read
        and spelling(name) not in _SENT_WITH_A_BLOCK
        and any(row.cells.get(name) for row in rows)
    ]
    if unread:
        notes.append(
            f"{table.name}: {'columns' if unread[1:] else 'column'} {fate}: {quoted(unread)}."
        )


def with_header(table: InputTable, rows: list[InputRow]) -> tuple[InputTable, list[InputRow]]:
    """Give a table a header, from its first full row if that names the evaluators.

    If that row is a judgment, the columns are taken for evaluator, item and label.
    """
    start = next((n for n, row in enumerate(rows) if sum(map(bool, row.cells.values())) > 1), 0)
    first, *rest = rows = rows[start:]
    recurring = [
        column
        for column, cell in first.cells.items()
        if cell and any(row.cells.get(column) == cell for row in rest)
    ]
    if len(recurring) > 1:
        columns = _triple_columns(table, rows)
        return replace(table, columns=columns), [replace(row, columns=columns) for row in rows]
    names = {column: first.cells.get(column) or f"column {column}" for column in table.header}
    if len(set(names.values())) < len(names):
        raise Refusal(f"{first.place}, has the same name twice. Give each column its own.")
    renamed = [replace(row, cells={names[c]: v for c, v in row.cells.items()}) for row in rest]
    return replace(table, header=tuple(names.values())), renamed


def _triple_columns(table: InputTable, rows: Sequence[InputRow]) -> dict[str, str]:
    """Evaluator and item in either order, and then the label, as NLTK has them."""
    pairs = {(row.cells.get("1"), row.cells.get("2")) for row in rows}
    if not any(row.cells.get("3") for row in rows) or (
        any(row.cells.get("4") for row in rows) or len(pairs) < 0.8 * len(rows)
    ):
        raise Refusal(
            f"{table.name} seems to have no header. Add a first row with the names of the "
            "evaluators, or with the words id, evaluator and label."
        )
    evaluator, item = sorted("12", key=lambda column: len({r.cells.get(column) for r in rows}))
    return {"evaluator": evaluator, "id": item, "label": "3"}


def mark_models(columns: Sequence[str], judged: Sequence[JudgmentRow]) -> list[str]:
    """Set each row's `is_model` from the first column that tells, and list that column, if any."""
    for column in columns:
        kinds = _kinds(column, judged)
        if any(kinds.values()) and _is_about_evaluators(column, judged, kinds):
            for row in judged:
                row.is_model = kinds.get(name_key(row.evaluator))
            return [column]
    return []


def _kinds(column: str, judged: Sequence[JudgmentRow]) -> dict[str, bool]:
    """Whether each evaluator is a model, where the column says so and never contradicts itself."""
    cells = {(row.evaluator, row.origin.cells.get(column, "")) for row in judged}
    if len(cells) > _MOST_SPELLINGS * len({name for name, _ in cells}):
        return {}
    heading = _kind(spelling(column).removeprefix("is"))
    said = {(name_key(name), _says_model(heading, spelling(cell))) for name, cell in cells if cell}
    if len(dict(said)) < len(said):
        return {}
    return {name: is_model for name, is_model in said if is_model is not None}


def _says_model(heading: bool | None, cell: str) -> bool | None:
    """Reads `model` and `human`, and yes and no under a heading such as `is_llm`."""
    if heading is not None and cell in _YES | _NO:
        return heading == (cell in _YES)
    return _kind(cell)


def _kind(word: str) -> bool | None:
    if _MODEL.fullmatch(word):
        return True
    return False if _PERSON.fullmatch(word) else None


def _is_about_evaluators(
    column: str, judged: Sequence[JudgmentRow], kinds: dict[str, bool]
) -> bool:
    """False where it may say who wrote the sentences, since each sentence has only one kind."""
    if _ABOUT_EVALUATORS.search(spelling(column)):
        return True
    by_sentence = defaultdict(set)
    for row in judged:
        by_sentence[row.id or row.text].add(kinds.get(name_key(row.evaluator), False))
    return any(len(each) > 1 for each in by_sentence.values())
