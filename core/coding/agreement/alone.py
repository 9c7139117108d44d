"""How often each evaluator is alone in their label, and who is so through their own fault."""

import statistics
from collections.abc import Sequence
from math import inf, sqrt

import numpy as np

from core.coding.agreement.coefficients import SharedJudgments, by_document, share
from core.coding.agreement.figures import ENOUGH_ITEMS
from core.statistics.bootstrap import Bootstrap, Integers, Mask
from core.statistics.estimates import Estimate

_MARGIN = 0.05
_Z = 1.96

_SMALL_TEAM = 12
"""In a ring of so few, two careless people and their neighbours are enough to raise the median."""


def share_alone(
    shared: SharedJudgments, theirs: Integers, is_alone: Mask, bootstrap: Bootstrap
) -> Estimate:
    """The share of these judgments whose label nobody else gave."""
    if not len(theirs):
        return Estimate(None, reason="Nobody else has judged anything that they have.")
    documents = by_document(shared.document[theirs], is_alone.tolist())
    return share(documents, bootstrap if len(theirs) >= ENOUGH_ITEMS else Bootstrap(0, 0))


def often_alone(
    shared: SharedJudgments,
    places: Sequence[Integers],
    alone: Sequence[Estimate],
    bootstrap: Bootstrap,
) -> set[int]:
    """The evaluators who are clearly above the team, also beside only those who are not suspected.

    Two people who differ are both alone, so a careless one makes suspects of their neighbours.
    Suspects are therefore cleared one by one, the likeliest first, and then count for the others.
    Nothing shows the fault of one who shares items only with suspects.
    """
    usual = statistics.median([it.value for it in alone if it.value is not None] or [0]) + _MARGIN
    is_small = len(alone) <= _SMALL_TEAM
    is_suspect = np.array([(it.value or 0 if is_small else _least(it)) > usual for it in alone])

    while is_suspect.any():
        suspected = is_suspect[shared.evaluator]
        others = np.bincount(shared.item, ~suspected)[shared.item]
        is_alone = np.bincount(shared.answer, ~suspected)[shared.answer] == 0
        unsuspected = others == shared.sizes[shared.item]
        bar = min(usual, _most_alone(shared, unsuspected)) if is_small else usual
        tested = {
            number: theirs
            for number in np.flatnonzero(is_suspect).tolist()
            if len(theirs := places[number][others[places[number]] > 0])
        }
        for number in sorted(tested, key=lambda it: (is_alone[tested[it]].mean(), alone[it].value)):
            theirs = tested[number]
            if (
                _least(alone[number]) <= bar
                or _least(share_alone(shared, theirs, is_alone[theirs], bootstrap)) <= bar
            ):
                is_suspect[number] = False
                break
        else:
            return set(tested)
    return set()


def _least(figure: Estimate) -> float:
    return figure.interval[0] if figure.interval else 0


def _most_alone(shared: SharedJudgments, among: Mask) -> float:
    """The top of Wilson's interval for the share of these judgments that are alone.

    Resampling would give no width where nobody differs.
    """
    items = len(np.unique(shared.item[among]))
    if items < ENOUGH_ITEMS:
        return inf
    rate, pull = float((shared.votes[among] == 1).mean()), _Z**2 / items
    return (rate + pull / 2 + sqrt(pull * rate * (1 - rate) + pull**2 / 4)) / (1 + pull)
