"""The coefficients of agreement, each with its interval. Labels are always nominal.

An item is given as its labels' numbers, and a document as its items.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np

from core.records.arrays import Floats
from core.records.bootstrap import Bootstrap, figure, ratio
from core.records.results import Figure

Item = tuple[int, ...]
Document = tuple[Item, ...]
T = TypeVar("T", Item, bool)

ONE_LABEL = "Every judgment has the same label, so chance alone would give full agreement."
UNUSED = "Nobody gave this label to a sentence that was judged twice."


@dataclass(frozen=True)
class TeamCoefficients:
    observed: Figure
    alpha: Figure
    fleiss_kappa: Figure
    per_label: list[Figure]


def team_coefficients(
    documents: Iterable[Document], labels: int, bootstrap: Bootstrap
) -> TeamCoefficients:
    """For items with two or more labels each, in ascending order."""

    @cache
    def tally(item: Item) -> Floats:
        size = len(item)
        uses = np.bincount(item, minlength=labels)
        from_both = uses * (uses - 1) / 2
        from_either = from_both + uses * (size - uses)
        agreeing = from_both.sum() / (size * (size - 1) / 2)
        return np.concatenate([[1, agreeing, agreeing * size], uses, from_both, from_either])

    kinds, copies = _kinds(documents)
    sums = bootstrap.sums(np.array([sum(map(tally, kind)) for kind in kinds]), copies)
    items, agreeing_items, agreeing_judgments = sums[:, :3].T
    uses, from_both, from_either = np.hsplit(sums[:, 3:], 3)

    judgments = uses.sum(axis=1)
    unlike_by_chance = judgments**2 - (uses**2).sum(axis=1)
    observed = agreeing_items / items
    alpha = 1 - ratio((judgments - 1) * (judgments - agreeing_judgments), unlike_by_chance)
    fleiss_kappa = 1 - ratio((1 - observed) * judgments**2, unlike_by_chance)
    sizes = {len(item) for kind in kinds for item in kind}
    return TeamCoefficients(
        figure(observed),
        figure(alpha, ONE_LABEL),
        figure(fleiss_kappa, ONE_LABEL) if len(sizes) == 1 else _unequal(sizes),
        [figure(shares, UNUSED) for shares in ratio(from_both, from_either).T],
    )


def cohen_kappa(documents: Iterable[Document], labels: int, bootstrap: Bootstrap) -> Figure:
    """For items that each hold one evaluator's label and then the other's."""
    kinds, copies = _kinds(documents)
    tallies = np.zeros((len(kinds), 1 + 2 * labels))
    for row, kind in zip(tallies, kinds, strict=True):
        for first, second in kind:
            row[0] += first == second
            row[1 + first] += 1
            row[1 + labels + second] += 1
    sums = bootstrap.sums(tallies, copies)
    firsts, seconds = np.hsplit(sums[:, 1:], 2)
    items = firsts.sum(axis=1)
    unlike_by_chance = items**2 - (firsts * seconds).sum(axis=1)
    return figure(1 - ratio((items - sums[:, 0]) * items, unlike_by_chance), ONE_LABEL)


def share(documents: Iterable[tuple[bool, ...]], bootstrap: Bootstrap) -> Figure:
    """For items that each are true or false."""
    kinds, copies = _kinds(documents)
    tallies = np.array([[sum(kind), len(kind)] for kind in kinds], dtype=float)
    return figure(ratio(*bootstrap.sums(tallies, copies).T))


def _kinds(documents: Iterable[tuple[T, ...]]) -> tuple[list[tuple[T, ...]], list[int]]:
    """Sorted, so that no interval depends on the order in which the work came back."""
    copies = Counter(tuple(sorted(document)) for document in documents)
    kinds = sorted(copies)
    return kinds, [copies[kind] for kind in kinds]


def _unequal(sizes: set[int]) -> Figure:
    return Figure(
        None,
        reason="It needs the same number of judgments for every sentence, and these have "
        f"from {min(sizes)} to {max(sizes)}.",
    )
