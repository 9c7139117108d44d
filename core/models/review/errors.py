"""A view's errors: the confusion matrix, the paired test, and where the model is worst."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from core.base.imports import on_first_use
from core.coding.judgments import Standard
from core.coding.standards.gold import standard_to_score_against
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import load_question
from core.corpus.store.documents import article_types
from core.corpus.units import Unit, unit_of
from core.models.opinion.vocabulary import WORD_LISTS
from core.models.registry import polarity_labels
from core.models.review.view import (
    Cell,
    GroupErrors,
    GroupKind,
    ListedSentence,
    SentenceGroup,
    View,
)
from core.models.runs import Run, Task
from core.models.scoring.comparisons import ModelComparison, ModelLabels, compare
from core.models.scoring.evaluations import MANY_CLASSES
from core.models.scoring.scorer import Gold, article_gold, sentence_gold, unseen_by
from core.models.store import sentence_list
from core.models.store.predictions import chosen_run
from core.models.store.sentence_rows import count_withheld_rows, listed_sentences
from core.study.file import Study
from core.text.languages import ENGLISH
from core.text.scripts import spaced
from core.text.tokens import tokenise

with on_first_use():
    from core.statistics import rates

FEWEST_SENTENCES = 5

_LENGTHS = {
    Unit.SENTENCE: (10, 20, 35),
    Unit.PARAGRAPH: (25, 50, 100),
    Unit.DOCUMENT: (10, 50, 500),
}
"""In words, where each group but the shortest begins."""
_QUOTATION_MARK = re.compile(r"""["“”„«»]|``|''""")


@dataclass(frozen=True)
class ScoredView:
    run: Run | None
    classes: tuple[str, ...]
    """The labels that the model can give."""
    standard: Standard
    gold: Gold[int]
    cells: Mapping[int, Cell]
    """Of the sentences that count in a score, the surest first."""
    unpredicted: int
    """Sentences that would count, if the model had predicted them."""
    ignored_rulings: int

    @property
    def wrong(self) -> list[int]:
        return [id for id, cell in self.cells.items() if cell.is_error]

    @cached_property
    def is_by_label(self) -> bool:
        """Whether a matrix would make no sense, since the answers are sets or too many."""
        return self.gold.question.is_multiple or len(self.gold.classes) > MANY_CLASSES

    def counted_in(self, cell: Cell) -> list[Cell]:
        return cell.by_label(self.gold.question) if self.is_by_label else [cell]


def score_view(study: Study, view: View) -> ScoredView:
    run, judged = chosen_run(study, view.model), judged_sentences(study)
    standard = view.standard or standard_to_score_against(judged)
    if view.model.of_articles:
        gold = _gold_of_openings(study, run)
        classes = tuple(gold.classes)
    else:
        question = load_question(study)
        only = polarity_labels(question) if view.model.task is Task.POLARITY else None
        gold = sentence_gold(study, judged, standard, view.level, only)
        classes = tuple(dict.fromkeys(map(question.current, run.classes if run else ())))
    given = sentence_list.labels_given(study, run, list(gold.labels))
    guesses = gold.guesses(_unseen(study, run, given))
    cells = {id: Cell(gold.labels[id], guess) for id, guess in guesses.items()}
    lacking = [id for id in gold.labels if id not in given]
    unpredicted = len(lacking) - count_withheld_rows(study, lacking)
    ignored = sum(
        it.gold(standard, view.level) != it.gold(Standard.ADJUDICATED, view.level)
        for it in judged
        if it.ruling and not view.model.of_articles
    )
    return ScoredView(run, classes, standard, gold, cells, unpredicted, ignored)


def _gold_of_openings(study: Study, run: Run | None) -> Gold[int]:
    """The articles' gold, under the ids of the sentences that stand for them in the list."""
    openings = sentence_list.article_openings(study, run)
    gold = article_gold(study, article_types(study))
    typed = {id: article for id, article in openings.items() if article in gold.labels}
    return replace(
        gold,
        labels={id: gold.labels[article] for id, article in typed.items()},
        clusters={id: gold.clusters[article] for id, article in typed.items()},
    )


def _unseen(study: Study, run: Run | None, labels: Mapping[int, str]) -> dict[int, str]:
    """Those of the labels that may be scored, in their order."""
    unseen = set(unseen_by(study, run.model, labels) if run else ())
    return {id: label for id, label in labels.items() if id in unseen}


def compare_view(study: Study, view: View, scored: ScoredView) -> ModelComparison | None:
    """The paired test against the view's second model, if the two share a scored sentence."""
    if not (scored.run and view.second and (other := chosen_run(study, view.second))):
        return None
    first = ModelLabels(scored.run.model, {id: it.predicted for id, it in scored.cells.items()})
    given = sentence_list.labels_given(study, other, list(scored.cells))
    second = ModelLabels(other.model, _unseen(study, other, given))
    return compare(scored.gold, first, second)


def error_groups(study: Study, view: View) -> list[GroupErrors]:
    """The error rate of each group, over every scored sentence, whatever the view's filters.

    Those that are really worse than the rest come first, and each part is ranked by the low end of
    the interval, so a small group leads only if it is very bad.
    """
    scored = score_view(study, view)
    wrong = set(scored.wrong)
    members, unit = defaultdict(list), unit_of(study)
    for sentence in listed_sentences(study, scored.cells, None).values():
        for group in _groups(sentence, view, unit):
            members[group].append(sentence.id)

    tags = {group: ids for group, ids in members.items() if group.kind is GroupKind.TAG}
    tested = {
        group: ids
        for group, ids in members.items()
        if group not in tags and FEWEST_SENTENCES <= len(ids) < len(scored.cells)
    }
    clusters = {id: scored.gold.clusters[id] for id in scored.cells}
    worse = rates.worse_groups(tested, wrong, clusters)
    found = []
    for group, ids in (tested | tags).items():
        marks = [id in wrong for id in ids]
        rate = rates.clustered_rate(marks, [clusters[id] for id in ids])
        found.append(GroupErrors(group, len(marks), sum(marks), rate, group in worse))
    return sorted(found, key=_rank)


def _rank(found: GroupErrors) -> tuple[bool, bool, float, str]:
    """Tags come last, and are not tested: they are mostly put on errors."""
    low = min(found.rate.interval or [0])
    return found.group.kind is GroupKind.TAG, not found.is_worse, -low, found.group.name


def group_members(study: Study, view: View, among: Collection[int]) -> set[int]:
    """Those of these sentences that are in the view's group."""
    sentences, unit = listed_sentences(study, among, None).values(), unit_of(study)
    return {it.id for it in sentences if view.group in tuple(_groups(it, view, unit))}


def _groups(sentence: ListedSentence, view: View, unit: Unit) -> Iterator[SentenceGroup]:
    named = [(GroupKind.SOURCE, sentence.source), (GroupKind.TYPE, sentence.type)]
    named += [(GroupKind.TAG, tag) for tag in sentence.remarks.tags]
    yield from (SentenceGroup(kind, name) for kind, name in named if name)
    if not view.model.of_articles:  # an article's first sentence only represents it
        yield from _groups_of_text(sentence.text, unit, sentence.language)


@lru_cache(maxsize=50_000)
def _groups_of_text(text: str, unit: Unit, language: str) -> tuple[SentenceGroup, ...]:
    starts = _LENGTHS[unit]
    middle = (f"{start} to {end - 1} words" for start, end in pairwise(starts))
    names = [f"under {starts[0]} words", *middle, f"{starts[-1]} words or more"]
    length = names[bisect(starts, len((text if language == ENGLISH else spaced(text)).split()))]
    quotation = "has one" if _QUOTATION_MARK.search(text) else "has none"
    has_cues = language == ENGLISH and unit is not Unit.DOCUMENT  # an article has nearly all
    words = {token.text.lower() for token in tokenise(text)} if has_cues else set()
    return (
        SentenceGroup(GroupKind.LENGTH, length),
        SentenceGroup(GroupKind.QUOTATION, quotation),
        *(SentenceGroup(GroupKind.CUE, cue) for cue, known in WORD_LISTS.items() if known & words),
    )
