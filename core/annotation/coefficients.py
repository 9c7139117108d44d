"""The coefficients of agreement, each with its interval. Labels are always nominal.

An item is given as its labels' numbers, and a document as its items.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np

from core.records.estimates import Estimate
from core.statistics.arrays import Floats
from core.statistics.bootstrap import Bootstrap, estimate_from, ratio

Item = tuple[int, ...]
Document = tuple[Item, ...]
T = TypeVar("T", Item, bool)

ONE_LABEL = "Every judgment has the same label, so chance alone would give full agreement."
UNUSED = "Nobody gave this label to a sentence that was judged twice."


@dataclass(frozen=True)
class TeamCoefficients:
    observed: Estimate
    alpha: Estimate
    fleiss_kappa: Estimate
    per_label: list[Estimate]
    per_label_alpha: list[Estimate]
    confusion: Floats
    """Pairs of judgments, by their two labels."""


def team_coefficients(
    documents: Iterable[Document], labels: int, bootstrap: Bootstrap
) -> TeamCoefficients:
    """The whole team's coefficients. Each item has two or more labels, in ascending order."""
    kinds, copies = _kinds(documents)
    numbers: dict[Item, int] = {}
    held = np.array([numbers.setdefault(item, len(numbers)) for item in chain(*kinds)])
    lengths = np.array([len(kind) for kind in kinds])
    uses = np.array([np.bincount(item, minlength=labels) for item in numbers], dtype=float)
    tallies = np.add.reduceat(_tallies(uses)[held], lengths.cumsum() - lengths)

    sums = bootstrap.sums(tallies, copies)
    items, agreeing_items, agreeing_judgments = sums[:, :3].T
    used, from_both, from_either, at_odds = np.hsplit(sums[:, 3:], 4)
    judgments = used.sum(axis=1, keepdims=True)
    observed = agreeing_items / items
    unlike_by_chance = judgments[:, 0] ** 2 - (used**2).sum(axis=1)
    fleiss_kappa = 1 - ratio((1 - observed) * judgments[:, 0] ** 2, unlike_by_chance)
    against_the_rest = 1 - ratio((judgments - 1) * at_odds, used * (judgments - used))

    weighted = uses.T * np.bincount(held, np.repeat(copies, lengths))
    confusion = weighted @ uses
    np.fill_diagonal(confusion, from_both[0])
    sizes = set(map(len, numbers))
    return TeamCoefficients(
        estimate_from(observed),
        estimate_from(alpha_from(agreeing_judgments, used), ONE_LABEL),
        estimate_from(fleiss_kappa, ONE_LABEL) if len(sizes) == 1 else _unequal(sizes),
        [estimate_from(shares, UNUSED) for shares in ratio(from_both, from_either).T],
        [
            estimate_from(alphas, ONE_LABEL if count else UNUSED)
            for alphas, count in zip(against_the_rest.T, used[0], strict=True)
        ],
        confusion,
    )


def _tallies(uses: Floats) -> Floats:
    """What each item adds to the sums, from how often each label was given to it."""
    size = uses.sum(axis=1, keepdims=True)
    from_both, from_one = uses * (uses - 1) / 2, uses * (size - uses)
    agreeing = from_both.sum(axis=1, keepdims=True) / (size * (size - 1) / 2)
    overall = np.ones_like(size), agreeing, agreeing * size
    return np.hstack([*overall, uses, from_both, from_both + from_one, from_one / (size - 1)])


def alpha_from(agreeing: Floats, uses: Floats) -> Floats:
    """Krippendorff's α for each row of label counts.

    `agreeing` is the sum of the diagonal of that row's coincidence matrix.
    """
    judgments = uses.sum(axis=1)
    unlike_by_chance = judgments**2 - (uses**2).sum(axis=1)
    return 1 - ratio((judgments - 1) * (judgments - agreeing), unlike_by_chance)


def kappa_from(alike: Floats, firsts: Floats, seconds: Floats) -> Floats:
    """Cohen's κ for each row of two evaluators' label counts. They agree on `alike` items."""
    items = firsts.sum(axis=1)
    unlike_by_chance = items**2 - (firsts * seconds).sum(axis=1)
    return 1 - ratio((items - alike) * items, unlike_by_chance)


def cohen_kappa(documents: Iterable[Document], labels: int, bootstrap: Bootstrap) -> Estimate:
    """Cohen's κ with its interval. Each item holds one evaluator's label, then the other's."""
    kinds, copies = _kinds(documents)
    tallies = np.zeros((len(kinds), 1 + 2 * labels))
    for row, kind in zip(tallies, kinds, strict=True):
        for first, second in kind:
            row[0] += first == second
            row[1 + first] += 1
            row[1 + labels + second] += 1
    sums = bootstrap.sums(tallies, copies)
    return estimate_from(kappa_from(sums[:, 0], *np.hsplit(sums[:, 1:], 2)), ONE_LABEL)


def share(documents: Iterable[tuple[bool, ...]], bootstrap: Bootstrap) -> Estimate:
    """The share of items that are true, with its interval."""
    kinds, copies = _kinds(documents)
    tallies = np.array([[sum(kind), len(kind)] for kind in kinds], dtype=float)
    return estimate_from(ratio(*bootstrap.sums(tallies, copies).T))


def _kinds(documents: Iterable[tuple[T, ...]]) -> tuple[list[tuple[T, ...]], list[int]]:
    """The distinct documents, and how often each occurs.

    They are sorted, so that no interval depends on the order in which the work came back.
    """
    copies = Counter(tuple(sorted(document)) for document in documents)
    kinds = sorted(copies)
    return kinds, [copies[kind] for kind in kinds]


def _unequal(sizes: set[int]) -> Estimate:
    return Estimate(
        None,
        reason="The counts differ, and it needs as many judgments of each sentence. These have "
        f"from {min(sizes)} to {max(sizes)}.",
    )
