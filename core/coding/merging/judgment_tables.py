"""Reading a table of judgments: its header, its sentences, and a judgment from each cell."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import dropwhile, takewhile

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.wording import counted, quoted, spelling
from core.coding.codebook.labels import as_number
from core.coding.codebook.questions import DEFAULT_QUESTION, Question
from core.coding.merging import names
from core.coding.merging.layouts import Answers, Layout, said_columns, sent_with
from core.coding.merging.rows import (
    JudgmentRow,
    ReadingOptions,
    Source,
    is_exported_judgment,
    judgment_row,
    label_key,
    note_of,
    tidy_label,
)
from core.tables.mapping import LEAVE_OUT, MOST_READINGS
from core.tables.reading import InputRow, InputTable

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
_FOOTER = re.compile("(?:grand)?totals?|sum|count|mean|average|median|agreement|kappa|alpha")
_LISTED = re.compile(r"""[^][,;|'" ](?:[^][,;|'"]*[^][,;|'" ])?""")
_NUMBER = re.compile(r"[-+−]?[\d.,]* ?%?")


def table_rows(
    table: InputTable,
    rows: list[InputRow],
    sources: Mapping[str, Source],
    options: ReadingOptions,
    notes: list[str],
) -> list[JudgmentRow]:
    """Read a table whichever its shape. `sources` are by sheet, and `notes` get what was left."""
    table, rows = _with_columns(_with_choices_joined(table, rows), rows, options)
    _check_holds_judgments(table)
    rows = _accepted(table, rows, notes)
    if "evaluator" not in table.columns:
        rows = _without_footer(rows, notes)
    found = Layout(table, rows, options)
    layout = found.answers()
    if not (layout[0].evaluator or layout[0].item or "id" in table.columns):
        table.require("text")
    for question in dict.fromkeys(each.question for each in layout if each.column):
        columns = [each.column for each in layout if each.question is question]
        cells = sum(map(found.cells, columns), Counter[str]())
        _read_blanks(table, rows, columns, cells, question or options.likely_question, options)

    own = sent_with(table, rows)
    unread = [
        name
        for name in table.others
        if spelling(name) not in own
        and all(name != each.column for each in layout)
        and any(row.cells.get(name) for row in rows)
    ]
    if unread:
        notes.append(f"{table.name}: kept, but not read as labels: {quoted(unread)}.")
    plain = (it for it in layout if it.column and not (it.ours or it.evaluator or it.item))
    read = {
        **table.columns,
        **{it.question.name if it.question else "label": it.column for it in plain},
    }
    sources = {
        sheet: replace(it, kept=tuple(unread), columns=read) for sheet, it in sources.items()
    }
    judged = list(_judgments(rows, layout, sources, options))
    _check_are_one_persons(judged)
    return judged


def _judgments(
    rows: Sequence[InputRow],
    layout: Sequence[Answers],
    sources: Mapping[str, Source],
    options: ReadingOptions,
) -> Iterator[JudgmentRow]:
    """A judgment for each row and column. A row's note and time go with its first."""
    find, first = cache(options.codebook.find), layout[0]
    is_long = not (first.evaluator or first.item)
    for row in rows:
        source, stated = sources[row.sheet], row["evaluator"]
        for each in layout:
            column, question, ours, evaluator, item = each
            cell = row[ours] if ours else row.cells.get(column, "")
            if question is None:
                question = find(row["question"]) or _refuse_question(row, options)
            if question is None or (evaluator and not cell and row is not rows[0]):
                continue  # the first row gives the evaluators' order
            judged = judgment_row(row, source, question, evaluator or stated, cell)
            if not (is_long and each is first):
                judged.seconds, judged.column = None, "" if is_long else column
            elif "note" in row.columns:
                judged.note = note_of(row)
            if item:
                judged.id, judged.text = ("", item) if " " in item else (item, "")
            elif evaluator and not row.columns.keys() & {"id", "text"}:
                judged.item = row.place
            yield judged


def _refuse_question(row: InputRow, options: ReadingOptions) -> Question | None:
    """Without a study, a row about another question is passed over."""
    if options.is_without_study:
        return None
    raise Refusal(
        f"{row.place}, has “{row['question'][:40]}” under question. The codebook's are "
        f"{quoted(it.name for it in options.codebook)}. Correct it, or remove the row."
    )


def _check_are_one_persons(judged: Sequence[JudgmentRow]) -> None:
    """Refuse cells that list several people's labels. One person's set never has a label twice."""
    cells = Counter([row.label for row in judged if row.label])
    listed = {it: _LISTED.findall(it) for it in cells if as_number(it) is None}
    lists = {cell for cell, labels in listed.items() if len(set(labels)) < len(labels)}
    if 5 * sum(cells[it] for it in lists) > cells.total():
        row = next(it for it in judged if it.label in lists)
        raise Refusal(
            f"{row.place}, seems to list several people's labels in one cell: “{row.label[:60]}”. "
            "Give each evaluator a column, or each judgment a row."
        )


def _read_blanks(
    table: InputTable,
    rows: Sequence[InputRow],
    columns: Sequence[str],
    cells: Counter[str],
    question: Question,
    options: ReadingOptions,
) -> None:
    """Where a question's columns hold only one label, an empty cell may be the other."""
    labels = {label_key(cell) for cell in cells if tidy_label(cell)}
    if len(labels) > 1 or not cells[""] or options.blank == LEAVE_OUT:
        return
    if options.blank:
        for row in rows:
            row.cells = {**row.cells, **{it: row.cells.get(it) or options.blank for it in columns}}
    elif labels and any(_skips(rows, it) for it in columns) and not sent_with(table, rows):
        [label] = labels
        others = [it.label for it in question if it.label != question.parse(label)]
        if options.is_without_study and question.labels == DEFAULT_QUESTION.labels:
            others = ["no" if as_number(label) is None else "0"]
        raise Ambiguity(
            f"{table.name} has only “{label}” and empty cells in {quoted(columns)}. "
            "What does an empty cell mean?",
            [
                *(Reading(f"It means {it}", (("blank", it),)) for it in others[:MOST_READINGS]),
                Reading("No answer was given", (("blank", LEAVE_OUT),)),
            ],
        )


def _skips(rows: Sequence[InputRow], column: str) -> bool:
    """Whether filled cells follow an empty one, unlike in work that is only unfinished."""
    filled = (bool(row.cells.get(column)) for row in rows)
    return sum(dropwhile(bool, filled)) > 1


def _with_choices_joined(table: InputTable, rows: list[InputRow]) -> InputTable:
    """Make one column of a form's radio buttons, such as `Answer.tone.up` and `Answer.tone.down`.

    Each has a column that says true or false, and no row has more than one true.
    """
    groups = defaultdict(list)
    for name in table.others:
        groups[name.rpartition(".")[0]].append(name)
    for group, buttons in groups.items():
        if not (group.startswith("Answer.") and buttons[1:]):
            continue
        cells = [[row.cells.get(it, "").lower() for it in buttons] for row in rows]
        if all({*it} <= {"true", "false", ""} and it.count("true") < 2 for it in cells):
            for row, its in zip(rows, cells, strict=True):
                chosen = buttons[its.index("true")] if "true" in its else ""
                row.cells = {**row.cells, group: chosen.rpartition(".")[2]}
            header = (group if name in buttons else name for name in table.header)
            table = replace(table, header=tuple(dict.fromkeys(header)))
    return table


def _with_columns(
    table: InputTable, rows: list[InputRow], options: ReadingOptions
) -> tuple[InputTable, list[InputRow]]:
    """The table with a header, and with each of our columns that the user has left to it."""
    columns, wanted = table.columns, options.wanted
    if not columns and rows and all(map(str.isdigit, table.header)):
        table, rows = _with_header(table, rows)
        columns = table.columns or wanted.find(table.header)
    taken = said_columns(table, options)
    if taken or wanted.absent(columns):
        columns = wanted.find_all(table.name, [it for it in table.header if it not in taken])
    if "id" not in options.columns and (id := _better_id(table, rows, columns, taken)):
        columns = {**columns, "id": id}
    rows_have_theirs = not rows or rows[0].sheet or rows[0].columns == columns  # by sheet, if any
    if columns == table.columns and rows_have_theirs:
        return table, rows
    return replace(table, columns=columns), [replace(row, columns=columns) for row in rows]


def _better_id(
    table: InputTable, rows: Sequence[InputRow], columns: Mapping[str, str], taken: Collection[str]
) -> str | None:
    """A column such as `tweet_id`, if there is no id or text, or the id only numbers judgments."""
    others = {*table.header} - {*taken, *columns.values()} | {columns.get("document", "")}
    named = [it for it in table.header if it in others and names.suggests_an_id(it)]
    id, who = columns.get("id"), columns.get("evaluator", "")
    if not named or is_exported_judgment(rows) or ("text" in columns and not id):
        return None

    def count(*its: str) -> int:
        return len({tuple(row.cells.get(name) for name in its) for row in rows})

    if id and not (who and count(id) == len(rows)):
        return None
    best = max(named, key=lambda it: (who != "" and count(it) < len(rows), count(it)))
    is_better = count(best, who, columns.get("question", "")) >= 0.75 * len(rows) > count(best)
    return best if is_better or (not id and (who or count(best) == len(rows))) else None


def _with_header(table: InputTable, rows: list[InputRow]) -> tuple[InputTable, list[InputRow]]:
    """Give a table a header, from its first full row if that names the evaluators.

    If that row is a judgment, the columns are evaluator and item in either order, and then the
    label, as NLTK has them.
    """
    start = next((n for n, row in enumerate(rows) if sum(map(bool, row.cells.values())) > 1), 0)
    first, *rest = rows = rows[start:]
    cells = defaultdict(list, {it: [row.cells.get(it, "") for row in rows] for it in table.header})
    if sum(bool(cell) and cell in cells[column][1:] for column, cell in first.cells.items()) > 1:
        pairs = set(zip(cells["1"], cells["2"], strict=True))
        if not any(cells["3"]) or any(cells["4"]) or len(pairs) < 0.8 * len(rows):
            raise Refusal(
                f"{table.name} seems to have no header. Add a first row with the names of the "
                "evaluators, or with the words id, evaluator and label."
            )
        evaluator, item = sorted("12", key=lambda column: len(set(cells[column])))
        return replace(table, columns={"evaluator": evaluator, "id": item, "label": "3"}), rows
    header = {column: first.cells.get(column) or f"column {column}" for column in table.header}
    if len(set(header.values())) < len(header):
        raise Refusal(f"{first.place}, has the same name twice. Give each column its own.")
    renamed = [replace(row, cells={header[c]: v for c, v in row.cells.items()}) for row in rest]
    return replace(table, header=tuple(header.values())), renamed


def _check_holds_judgments(table: InputTable) -> None:
    header = set(map(spelling, table.header))
    if {"predicted", "corrected"} <= header:
        raise Refusal(
            f"{table.name} is an export of Aisle's sentences or corrections. Its labels are a "
            "model's predictions, or were given with those in view, so they are nobody's judgments."
        )
    if {"startdate", "responseid"} <= header or {"startdate", "enddate", "progress"} <= header:
        raise Refusal(
            f"{table.name} is a Qualtrics export, with a row for each respondent. Delete every "
            "column but the response id and the sentences' questions, and every header row but "
            "the one with the sentences. Aisle then reads each respondent as an evaluator."
        )


def _accepted(table: InputTable, rows: list[InputRow], notes: list[str]) -> list[InputRow]:
    """Without the work that a crowd's platform marks as rejected, whose rows each name a worker."""
    for name in table.others if "evaluator" in table.columns else ():
        if marks := _REJECTIONS.get(spelling(name)):
            kept = [row for row in rows if not marks.fullmatch(spelling(row.cells.get(name, "")))]
            if count := len(rows) - len(kept):
                work = f"{counted(count, 'row')} of work that “{name}” marks as rejected"
                notes.append(f"{table.name}: left out {work}.")
            rows = kept
    return rows


def _without_footer(rows: list[InputRow], notes: list[str]) -> list[InputRow]:
    """The rows, but for any last ones, such as `Total`, in which a spreadsheet sums up the rest."""

    def sums_up(row: InputRow) -> bool:
        title = row["text"] or row["id"]
        figures = (cell for cell in row.cells.values() if cell != title)
        return bool(_FOOTER.fullmatch(spelling(title))) and all(map(_NUMBER.fullmatch, figures))

    footer = list(takewhile(sums_up, reversed(rows)))
    notes += [f"{row.place}, was left out: it sums up the other rows." for row in footer[::-1]]
    return rows[: len(rows) - len(footer)]
