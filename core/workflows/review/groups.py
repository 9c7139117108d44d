"""Where a model is worst: its error rate by source, type, length, quotation, cue and tag."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache

from core.opinion.vocabulary import WORD_LISTS
from core.review.filters import SentenceFilter
from core.review.groups import GroupErrors, GroupKind, PlacedSentence, SentenceGroup
from core.study.file import Study
from core.study.sentence_rows import placed_sentences
from core.text.tokens import tokenise
from core.workflows.review.scoring import score_view

FEWEST_SENTENCES = 5

_LENGTHS = {10: "under 10 words", 20: "10 to 19 words", 35: "20 to 34 words"}
_LONGEST = "35 words or more"
_QUOTATION_MARK = re.compile(r"""["“”„«»]|``|''""")


def error_groups(study: Study, view: SentenceFilter) -> list[GroupErrors]:
    """The error rate of each group, over every scored sentence, whatever the view's filters.

    They are ranked by the low end of the interval, so a small group leads only if it is very bad.
    """
    from core.statistics.rates import clustered_rate  # SciPy is slow to load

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
            rate = clustered_rate(marks, [each.document_id for each in sentences])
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
