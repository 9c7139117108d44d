"""Which of a table's columns hold evaluators' labels, and which hold something else."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from core.corpus.input_tables import InputRow, InputTable
from core.exchange.judgment_rows import tidy_label
from core.records.codebook import Codebook
from core.records.wording import listed, spelling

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
    table: InputTable, rows: Sequence[InputRow], codebook: Codebook
) -> dict[str, Counter[str]]:
    """The values in each other column that could be a person's labels."""
    most_labels = max(_FEWEST_DISTINCT, len(codebook) + 1)
    columns = {
        name: values_in(rows, name, codebook)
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


def values_in(rows: Sequence[InputRow], column: str, codebook: Codebook) -> Counter[str]:
    values: Counter[str] = Counter()
    for cell, count in Counter([row.cells.get(column, "") for row in rows]).items():
        if label := tidy_label(cell):
            values[codebook.parse(label) or label.casefold()] += count
    return values


def quoted(names: Iterable[str]) -> str:
    return listed((f"“{name[:40]}”" for name in names), most=12)
