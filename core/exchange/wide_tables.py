"""Finding the evaluators in a table with a row for each sentence.

Many tables only look like one, and would give a wrong agreement. Those are refused with the cause.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from core.corpus.input_tables import InputRow, InputTable
from core.exchange.judgment_columns import NAME_THE_COLUMNS, label_columns, named_columns, quoted
from core.exchange.judgment_rows import ReadingOptions, tidy_label
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.wording import spelling

_ITEM = re.compile(r"(?:q|s|item|unit|sentence|question|subject|case)\d+")
_ROLE = re.compile("coder|rater|annotator|evaluator|judge|worker|expert|human|student|researcher")
_FOOTER = re.compile("(?:grand)?totals?|sum|count|mean|average|median|agreement|kappa|alpha")
_NUMBER = re.compile(r"[-+−]?[\d.,]* ?%?")
_WORD = re.compile(r"[^\W_]+")
_FEWEST_ROWS_OF_COUNTS = 6
_ANY_OF_THE_CODEBOOK = ""


def without_footer(rows: Sequence[InputRow], notes: list[str]) -> Sequence[InputRow]:
    """The rows, but for any last ones, such as `Total`, in which a spreadsheet sums up the rest."""
    footer = list(takewhile(_sums_up, reversed(rows)))
    notes += [f"{row.place}, was left out: it sums up the other rows." for row in footer[::-1]]
    return rows[: len(rows) - len(footer)]


def _sums_up(row: InputRow) -> bool:
    title = row["text"] or row["id"]
    figures = (cell for cell in row.cells.values() if cell != title)
    return bool(_FOOTER.fullmatch(spelling(title))) and all(map(_NUMBER.fullmatch, figures))


def evaluator_columns(
    table: InputTable, rows: Sequence[InputRow], options: ReadingOptions
) -> list[str]:
    """The columns that the user named, or else those that share labels."""
    for name in options.evaluator_columns:
        if not named_columns(table, [name]):
            raise Refusal(f"{table.name} has no column “{name}”, only {quoted(table.header)}.")
    if options.evaluator_columns:
        return named_columns(table, options.evaluator_columns)

    values = label_columns(table, rows, options.codebook)
    columns_with = Counter(value for column in values.values() for value in column)
    evaluators = [
        name
        for name, column in values.items()
        if any(columns_with[value] > 1 or value in options.codebook for value in column)
    ]
    for doubt in _doubts(table, rows, values, evaluators, options) if evaluators else ():
        raise Refusal(f"{table.name} {doubt}", hint=NAME_THE_COLUMNS)
    return evaluators


def _doubts(
    table: InputTable,
    rows: Sequence[InputRow],
    values: Mapping[str, Counter[str]],
    evaluators: Sequence[str],
    options: ReadingOptions,
) -> Iterator[str]:
    say_which = "Say which columns are evaluators."
    if _are_sentences(table, rows, evaluators):
        yield (
            "seems to have a row for each evaluator and a column for each sentence. If so, head "
            "the column of names with “evaluator”. If not, say which columns are evaluators."
        )
    if _are_counts(rows, list(values), options.codebook):
        yield (
            "seems to count how many people chose each label, which does not say who chose it. "
            "If so, give a column of labels for each evaluator. If not, say which columns are "
            "evaluators."
        )
    if apart := _apart(values, evaluators, options.codebook):
        yield f"has none of the labels of “{evaluators[0]}” in {quoted(apart)}. {say_which}"
    people = [name for name in evaluators if name not in named_columns(table, options.models)]
    for first, again in _of_one_person(people):
        yield f"has the columns “{first}” and “{again}”, which may be one person's. {say_which}"
    if odd := _beside_numbered(people):
        yield (
            f"has {quoted(odd)} beside its numbered evaluators, which may be a model's labels or "
            f"the agreed ones. {say_which}"
        )


def _are_sentences(table: InputTable, rows: Sequence[InputRow], columns: Sequence[str]) -> bool:
    """Whether the table lies on its side, as R's `kripp.alpha` and survey forms have it."""
    if "text" in table.columns:
        return False
    like_items = sum(
        len(name.split()) > 3 or bool(_ITEM.fullmatch(spelling(name))) for name in columns
    )
    is_numbered = all(re.fullmatch(r"[vx]?\d+", spelling(name)) for name in columns)
    is_too_wide = len(columns) > max(len(rows), 3) and (is_numbered or "id" not in table.columns)
    return is_too_wide or 2 * like_items > len(columns)


def _are_counts(rows: Sequence[InputRow], columns: Sequence[str], codebook: Codebook) -> bool:
    """Whether each column is a label, with its number of votes, as Fleiss lays out his table."""
    sums = set()
    for row in rows:
        cells = [tidy_label(row.cells.get(name, "")) or "0" for name in columns]
        if not all(cell.isdecimal() and len(cell) < 6 for cell in cells):
            return False
        sums.add(sum(map(int, cells)))
    labels = [name for name in columns if len(spelling(name)) > 2 and codebook.parse(name)]
    is_varied = len({row.cells.get(columns[0]) for row in rows}) > 1
    return len(labels) > 1 or (len(sums) == 1 and is_varied and len(rows) >= _FEWEST_ROWS_OF_COUNTS)


def _apart(
    values: Mapping[str, Counter[str]], evaluators: Sequence[str], codebook: Codebook
) -> list[str]:
    """The columns that no chain of shared labels joins to the first evaluator's."""
    labels = {
        name: {_ANY_OF_THE_CODEBOOK if it in codebook else it for it in column}
        for name, column in values.items()
        if name in evaluators or len(column) < column.total()  # it repeats, as labels do
    }
    shared = labels.pop(evaluators[0])
    while joined := [name for name in labels if labels[name] & shared]:
        shared = shared.union(*map(labels.pop, joined))
    return list(labels)


def _of_one_person(columns: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pairs such as `Ann` and `Ann final`, or the `Ann.1` that pandas makes of a second Ann."""
    by_words = {tuple(_WORD.findall(name.casefold())): name for name in columns}
    for words, name in by_words.items():
        for start in (words[:length] for length in range(1, len(words))):
            if start in by_words and not _ROLE.fullmatch("".join(start)):
                yield by_words[start], name


def _beside_numbered(columns: Sequence[str]) -> list[str]:
    """The few columns that break a series such as `coder1`, `coder2`, and name no person's role."""
    stems = {name: re.sub(r"\d+", "#", spelling(name)) for name in columns}
    numbered = Counter(stem for stem in stems.values() if "#" in stem)
    for series, length in numbered.most_common(1):
        if 2 * length > len(columns):
            return [n for n, stem in stems.items() if stem != series and not _ROLE.search(stem)]
    return []
