"""A column that says which of a table's evaluators are people, and which are models."""

import re
from collections import defaultdict
from collections.abc import Sequence

from core.exchange.judgment_rows import JudgmentRow
from core.records.rounds import name_key
from core.records.wording import spelling

_MODEL = re.compile(r"(?:language)?model|llm|machine|ai|bot|auto(?:matic|mated)?|system|classifier")
_PERSON = re.compile(r"human|person|people|manual|expert|crowd(?:worker)?|student")
_ABOUT_EVALUATORS = re.compile(r"evaluator|annotat|coder|rater|judge|labell?er|worker")
_YES, _NO = {"true", "t", "yes", "y", "1", "10"}, {"false", "f", "no", "n", "0", "00"}
"""As `spelling` gives them, so that `10` is the 1.0 that pandas writes."""
_MOST_SPELLINGS = 5
"""For each evaluator. A column with more is about something else, and slow to read."""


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
