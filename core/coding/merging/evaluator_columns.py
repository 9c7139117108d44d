"""Which of a table's columns hold evaluators' labels, and which hold something else.

Many tables only look like one, and would give a wrong agreement. Those are refused with the cause.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile

from core.base.errors import Refusal
from core.base.wording import listed, spelling
from core.coding.codebook.questions import Question
from core.coding.merging.rows import ReadingOptions, tidy_label
from core.tables.reading import InputRow, InputTable

NAME_THE_COLUMNS = "Name each with --evaluator-column NAME."

_DESCRIPTION = re.compile(
    r"|aisleid|before|after|index|row|(?:unnamed|column)\d+|source|topic|title|date|type|split"
    r"|url|round|outlet|publisher|author|speaker|year|genre|section|language"
)
_REMARK = re.compile(
    r"notes?|comments?|remarks?|reasons?|rationale|certainty|seconds|time(?:stamp)?|duration"
)
"""In the name of a column that goes with someone's labels, as in `Ann note`."""
_PREDICTION = re.compile(
    r"pred(?:s|icted|ictions?)?|models?|classifier|auto(?:matic)?|machine|llm|(?:chat)?gpt|llama"
    r"|gemini|mistral|qwen|roberta|deberta|(?:distil)?bert|baseline|bayes|svm|vader|textblob"
    r"|prob(?:ability)?|confidence|claude|deepseek|mixtral|openai|xgb(?:oost)?|logreg|lstm|clf"
    r"|setfit|fasttext|system|yhat|(?:fine)?tuned|(?:zero|few)shot|flan|grok|instruct|xlnet"
    r"|transformer|encoder"
)
_MODEL_FAMILY = re.compile(
    r"[a-z]BERT|\bBERT|^AI(?![^\W_])|(?i:claude[ _-]?(?:\d\W?\d|opus|sonnet|haiku)"
    r"|(?:zero|few)[ _-]shot|^y[ _]hat$|^o\d-(?:mini|preview|pro)"
    r"|(?:gemma|phi|falcon)[_:-]?\d[._:-]|(?:gemma|phi)-\d)"
)
_PEOPLE = {"Bert", "Claude", "Roberta"}
_ADDRESS_OR_WORKER_ID = re.compile(r"\S+@\S+\.\w+|A[A-Z\d]{11,20}")
_SUMMARY = re.compile(
    r"gold|majority|adjudicated|consensus|aggregated?|agg|mace|mv|truth|resolved|agree(?:ment)?"
    r"|expected|reference|true|correct|reconciled|resolution|agreed|mode|modal|plurality"
)
_WHOLE_SUMMARY = re.compile(
    r"(?:gold|majority|consensus|adjudicated|aggregated?|final|groundtruth)(?:label|standard|vote)?"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_FEWEST_DISTINCT = 8

_ITEM = re.compile(r"(?:q|s|item|unit|sentence|question|subject|case)\d+")
_ROLE = re.compile("coder|rater|annotator|evaluator|judge|worker|expert|human|student|researcher")
_FOOTER = re.compile("(?:grand)?totals?|sum|count|mean|average|median|agreement|kappa|alpha")
_NUMBER = re.compile(r"[-+−]?[\d.,]* ?%?")
_LETTERS = re.compile(r"[^\W_]+")
_FEWEST_ROWS_OF_COUNTS = 6
_ANY_OF_THE_CODEBOOK = ""


def holds_predictions(name: str) -> bool:
    """Whether a name suggests a model, as `MACE_pred` or `gpt4Label` does. Roberta is a person."""
    if _ADDRESS_OR_WORKER_ID.fullmatch(name):
        return False
    words = (word.lower() for word in _WORD.findall(name) if word not in _PEOPLE)
    return any(map(_PREDICTION.fullmatch, words)) or bool(_MODEL_FAMILY.search(name))


def is_derived(name: str) -> bool:
    """Whether a column's or a sheet's labels were predicted, or worked out from people's."""
    return holds_predictions(name) or is_summary(name) or _has_word(name, _SUMMARY)


def is_summary(name: str) -> bool:
    """Whether the whole name is one for agreed labels, as `gold` is and `Ann Gold` is not."""
    return bool(_WHOLE_SUMMARY.fullmatch(spelling(name)))


def is_exported_judgment(row: InputRow) -> bool:
    """Whether Aisle wrote the row, so that its evaluator is one of a study's."""
    return row.cells.keys() >= {"evaluator", "seconds", "round", "document", "start", "end"}


def _has_word(name: str, words: re.Pattern[str]) -> bool:
    return any(words.fullmatch(word.lower()) for word in _WORD.findall(name))


def named_columns(table: InputTable, names: Iterable[str]) -> list[str]:
    """The named columns that the table has, as its header spells them."""
    header = {spelling(name): name for name in table.header}
    found = (name if name in table.header else header.get(spelling(name)) for name in names)
    return [name for name in found if name]


def label_columns(
    table: InputTable, rows: Sequence[InputRow], question: Question
) -> dict[str, Counter[str]]:
    """The values in each other column that could be a person's labels."""
    most_labels = max(_FEWEST_DISTINCT, len(question) + 1)
    columns = {
        name: values_in(rows, name, question)
        for name in table.others
        if not (
            _DESCRIPTION.fullmatch(spelling(name)) or _has_word(name, _REMARK) or is_derived(name)
        )
    }
    return {
        name: values
        for name, values in columns.items()
        if not len(values) == values.total() >= most_labels  # it numbers the rows
    }


def values_in(rows: Sequence[InputRow], column: str, question: Question) -> Counter[str]:
    values: Counter[str] = Counter()
    for cell, count in Counter([row.cells.get(column, "") for row in rows]).items():
        if label := tidy_label(cell):
            values[question.parse(label) or label.casefold()] += count
    return values


def quoted(names: Iterable[str]) -> str:
    return listed((f"“{name[:40]}”" for name in names), most=12)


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

    values = label_columns(table, rows, options.likely_question)
    columns_with = Counter(value for column in values.values() for value in column)
    evaluators = [
        name
        for name, column in values.items()
        if any(columns_with[value] > 1 or value in options.likely_question for value in column)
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
    if _are_counts(rows, list(values), options.likely_question):
        yield (
            "seems to count how many people chose each label, which does not say who chose it. "
            "If so, give a column of labels for each evaluator. If not, say which columns are "
            "evaluators."
        )
    if apart := _apart(values, evaluators, options.likely_question):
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


def _are_counts(rows: Sequence[InputRow], columns: Sequence[str], question: Question) -> bool:
    """Whether each column is a label, with its number of votes, as Fleiss lays out his table."""
    sums = set()
    for row in rows:
        cells = [tidy_label(row.cells.get(name, "")) or "0" for name in columns]
        if not all(cell.isdecimal() and len(cell) < 6 for cell in cells):
            return False
        sums.add(sum(map(int, cells)))
    labels = [name for name in columns if len(spelling(name)) > 2 and question.parse(name)]
    is_varied = len({row.cells.get(columns[0]) for row in rows}) > 1
    return len(labels) > 1 or (len(sums) == 1 and is_varied and len(rows) >= _FEWEST_ROWS_OF_COUNTS)


def _apart(
    values: Mapping[str, Counter[str]], evaluators: Sequence[str], question: Question
) -> list[str]:
    """The columns that no chain of shared labels joins to the first evaluator's."""
    labels = {
        name: {_ANY_OF_THE_CODEBOOK if it in question else it for it in column}
        for name, column in values.items()
        if name in evaluators or len(column) < column.total()  # it repeats, as labels do
    }
    shared = labels.pop(evaluators[0])
    while joined := [name for name in labels if labels[name] & shared]:
        shared = shared.union(*map(labels.pop, joined))
    return list(labels)


def _of_one_person(columns: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pairs such as `Ann` and `Ann final`, or the `Ann.1` that pandas makes of a second Ann."""
    by_words = {tuple(_LETTERS.findall(name.casefold())): name for name in columns}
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
