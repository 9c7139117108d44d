"""A view's errors: the confusion matrix, the paired test, and where the model is worst."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from core.base.imports import on_first_use
from core.coding.codebook.labels import FACT_OR_OPINION, Codebook, Level, Meaning
from core.coding.judgments import Standard
from core.coding.standards.settling import default_standard, standard_labels
from core.coding.store.codebook import load_codebook
from core.models.choosing import unseen_by
from core.models.opinion.vocabulary import WORD_LISTS
from core.models.registry import polarity_labels
from core.models.review.view import (
    Cell,
    GroupErrors,
    GroupKind,
    PlacedSentence,
    SentenceFilter,
    SentenceGroup,
)
from core.models.runs import Run, Task
from core.models.scoring.comparisons import ModelComparison
from core.models.store import sentence_list
from core.models.store.predictions import chosen_run
from core.models.store.sentence_rows import count_withheld_rows, placed_sentences
from core.study.file import Study
from core.text.tokens import tokenise

with on_first_use():
    from core.statistics import rates

FEWEST_SENTENCES = 5

_LENGTHS = {10: "under 10 words", 20: "10 to 19 words", 35: "20 to 34 words"}
_LONGEST = "35 words or more"
_QUOTATION_MARK = re.compile(r"""["“”„«»]|``|''""")


@dataclass(frozen=True)
class ScoredView:
    run: Run | None
    codebook: Codebook
    """That of the predicted and gold labels: the study's, or for articles fact and opinion."""
    classes: tuple[str, ...]
    """The labels that the model can give."""
    standard: Standard
    gold: Mapping[int, str]
    cells: Mapping[int, Cell]
    """Of the sentences that count in a score, the surest first."""
    errors: frozenset[Cell]
    """The cells of the confusion matrix that count as wrong."""
    unpredicted: int
    """Sentences that would count, if the model had predicted them."""

    @property
    def wrong(self) -> list[int]:
        return [id for id, cell in self.cells.items() if cell in self.errors]


def score_view(study: Study, view: SentenceFilter) -> ScoredView:
    run, standard = chosen_run(study, view.model), view.standard or default_standard(study)
    if view.model.of_articles:
        codebook, gold = FACT_OR_OPINION, sentence_list.article_classes(study, run)
        classes = codebook.classes(Level.FINE)
    else:
        codebook, gold = load_codebook(study), standard_labels(study, standard, view.level)
        classes = tuple(dict.fromkeys(map(codebook.current, run.classes if run else ())))

    labels = {label for label in set(gold.values()) if codebook.meaning(label) != Meaning.UNCERTAIN}
    if view.model.task is Task.POLARITY:
        labels &= set(polarity_labels(codebook))
    ids = [id for id in gold if gold[id] in labels]
    given = sentence_list.labels_given(study, run, ids)
    unseen = set(unseen_by(study, run.model, given) if run else ())
    cells = {
        id: (gold[id], codebook.class_of(label, view.level) or label)
        for id, label in given.items()
        if id in unseen
    }
    within_reach = codebook.classes(Level.FINE) if run and run.model.is_imported else classes
    errors = frozenset(it for it in set(cells.values()) if _is_error(it, codebook, within_reach))
    lacking = [id for id in ids if id not in given]
    unpredicted = len(lacking) - count_withheld_rows(study, lacking)
    return ScoredView(run, codebook, classes, standard, gold, cells, errors, unpredicted)


def compare_view(study: Study, view: SentenceFilter, scored: ScoredView) -> ModelComparison | None:
    """The paired test against the view's second model, if the two share a scored sentence."""
    if not (scored.run and view.second and (other := chosen_run(study, view.second))):
        return None
    from core.models.scoring.scorer import ModelLabels, paired_sentences
    from core.statistics.scores import paired_test  # NumPy is kept out of the window's start

    ids = list(scored.cells)
    first, second = (
        ModelLabels(run.model, run.classes, sentence_list.labels_given(study, run, ids))
        for run in (scored.run, other)
    )
    level = Level.COARSE if view.model.of_articles else view.level
    items = list(paired_sentences(study, scored.codebook, level, scored.gold, first, second))
    return ModelComparison(first.model, second.model, paired_test(items)) if items else None


def _is_error(cell: Cell, codebook: Codebook, within_reach: Collection[str]) -> bool:
    """Only the groups are compared where the model named a group, or can't give the gold label."""
    gold, predicted = cell
    if gold in within_reach and codebook.class_of(predicted, Level.FINE):
        return gold != predicted
    return codebook.class_of(gold, Level.COARSE) != codebook.class_of(predicted, Level.COARSE)


def error_groups(study: Study, view: SentenceFilter) -> list[GroupErrors]:
    """The error rate of each group, over every scored sentence, whatever the view's filters.

    They are ranked by the low end of the interval, so a small group leads only if it is very bad.
    """

    scored = score_view(study, view)
    wrong = set(scored.wrong)
    members = defaultdict(list)
    for sentence in placed_sentences(study, scored.cells):
        for group in _groups(sentence, view):
            members[group].append(sentence)

    found = []
    for group, sentences in members.items():
        if group.kind is GroupKind.TAG or FEWEST_SENTENCES <= len(sentences) < len(scored.cells):
            marks = [each.id in wrong for each in sentences]
            rate = rates.clustered_rate(marks, [each.document_id for each in sentences])
            is_worse = min(rate.interval or [0]) > len(wrong) / len(scored.cells)
            found.append(GroupErrors(group, len(marks), sum(marks), rate, is_worse))
    return sorted(found, key=_rank)


def _rank(found: GroupErrors) -> tuple[bool, float, str]:
    """Tags come last: they are mostly put on errors, so their rate says little."""
    return found.group.kind is GroupKind.TAG, -min(found.rate.interval or [0]), found.group.name


def group_members(study: Study, view: SentenceFilter, among: Collection[int]) -> set[int]:
    """Those of these sentences that are in the view's group."""
    sentences = placed_sentences(study, among)
    return {it.id for it in sentences if view.group in tuple(_groups(it, view))}


def _groups(sentence: PlacedSentence, view: SentenceFilter) -> Iterator[SentenceGroup]:
    yield from sentence.groups_of_place()
    if not view.model.of_articles:  # an article's first sentence only represents it
        yield from _groups_of_text(sentence.text)


@lru_cache(maxsize=50_000)
def _groups_of_text(text: str) -> tuple[SentenceGroup, ...]:
    length = next((name for end, name in _LENGTHS.items() if len(text.split()) < end), _LONGEST)
    quotation = "has one" if _QUOTATION_MARK.search(text) else "has none"
    words = {token.text.lower() for token in tokenise(text)}
    return (
        SentenceGroup(GroupKind.LENGTH, length),
        SentenceGroup(GroupKind.QUOTATION, quotation),
        *(SentenceGroup(GroupKind.CUE, cue) for cue, known in WORD_LISTS.items() if known & words),
    )
