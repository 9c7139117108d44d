"""The coefficients of agreement, for the team and for each pair.

An item is given as its answers' numbers, and a document as its items.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations_with_replacement
from math import nan
from typing import Self, TypeVar

import numpy as np

from core.coding.agreement.figures import ENOUGH_ITEMS, EvaluatorPair
from core.coding.codebook.questions import Kind
from core.coding.judgments import Judgment
from core.statistics.bootstrap import Bootstrap, Floats, Integers, estimate_from, ratio
from core.statistics.estimates import Estimate

Item = tuple[int, ...]
Document = tuple[Item, ...]

ONE_LABEL = "Every judgment has the same label, so chance alone would give full agreement."
UNUSED = "Nobody gave this label to anything that was judged twice."

Sortable = TypeVar("Sortable", Item, bool)
T = TypeVar("T")


@dataclass(frozen=True)
class Answers:
    """The answers that are compared, by their numbers, and how far apart any two are."""

    kind: Kind
    names: Sequence[str]
    labels: Sequence[str]
    """The same as `names`, except where an answer is a set of labels."""
    members: Floats
    """A row for each answer, with a 1 under each of its labels."""
    values: Floats
    """Each label's value, on an interval scale."""

    def points(self, uses: Floats) -> Floats:
        """Each answer's place on the scale, for each row of how often the answers were given.

        On an ordinal scale that is its mean rank, so that α is the interval α of the ranks.
        """
        if self.kind is Kind.ORDINAL:
            return np.asarray(uses.cumsum(axis=1) - uses / 2)
        return np.broadcast_to(self.values - self.values.mean(), uses.shape)


@dataclass(frozen=True)
class TeamCoefficients:
    observed: Estimate
    alpha: Estimate
    nominal_alpha: Estimate
    fleiss_kappa: Estimate
    per_label: list[Estimate]
    per_label_alpha: list[Estimate]
    confusion: Floats
    """Pairs of judgments, by their two labels."""


def team_coefficients(
    documents: Iterable[Document], answers: Answers, bootstrap: Bootstrap
) -> TeamCoefficients:
    """The whole team's coefficients. Each item has two or more answers, in ascending order."""
    kinds, copies = _kinds(documents)
    numbers: dict[Item, int] = {}
    held = np.array([numbers.setdefault(item, len(numbers)) for item in chain(*kinds)])
    lengths = np.array([len(kind) for kind in kinds])
    uses = np.array([answers.members[list(item)].sum(axis=0) for item in numbers])
    tallies = np.add.reduceat(_tallies(list(numbers), uses)[held], lengths.cumsum() - lengths)

    sums = bootstrap.sums(tallies, copies)
    items, agreeing_items, agreeing_judgments = sums[:, :3].T
    used, from_both, from_either, at_odds = np.hsplit(sums[:, 4:], 4)
    judgments = sums[:, 3:4]
    observed = agreeing_items / items
    unlike_by_chance = judgments[:, 0] ** 2 - (used**2).sum(axis=1)
    fleiss_kappa = 1 - ratio((1 - observed) * judgments[:, 0] ** 2, unlike_by_chance)
    by_chance = used * (judgments - used)
    against_the_rest = 1 - ratio((judgments - 1) * at_odds, by_chance)

    weighted = uses.T * np.bincount(held, np.repeat(copies, lengths))
    confusion = weighted @ uses
    np.fill_diagonal(confusion, from_both[0])
    sizes = set(map(len, numbers))
    kappa = estimate_from(fleiss_kappa, ONE_LABEL) if len(sizes) == 1 else _unequal(sizes)
    alpha = nominal = estimate_from(alpha_from(agreeing_judgments, used), ONE_LABEL)
    if answers.kind is Kind.MULTIPLE:
        pooled = ratio((judgments[:, 0] - 1) * at_odds.sum(axis=1), by_chance.sum(axis=1))
        alpha = estimate_from(1 - pooled, ONE_LABEL)
        nominal = kappa = Estimate(None, reason="It needs one label in each answer.")
    elif answers.kind.is_scale:
        alpha = estimate_from(_scale_alphas(kinds, copies, used, answers, bootstrap), ONE_LABEL)
    return TeamCoefficients(
        estimate_from(observed),
        alpha,
        nominal,
        kappa,
        [estimate_from(shares, UNUSED) for shares in ratio(from_both, from_either).T],
        [
            estimate_from(alphas, ONE_LABEL if count else UNUSED)
            for alphas, count in zip(against_the_rest.T, used[0], strict=True)
        ],
        confusion,
    )


def _tallies(items: Sequence[Item], uses: Floats) -> Floats:
    """What each item adds to the sums. `uses` says how often each label was given to it."""
    size = np.array([[len(item)] for item in items], dtype=float)
    alike = np.array([[sum(item.count(each) - 1 for each in item) / 2] for item in items])
    from_both, from_one = uses * (uses - 1) / 2, uses * (size - uses)
    agreeing = alike / (size * (size - 1) / 2)
    overall = np.ones_like(size), agreeing, agreeing * size, size
    return np.hstack([*overall, uses, from_both, from_both + from_one, from_one / (size - 1)])


def _scale_alphas(
    kinds: Sequence[Document],
    copies: list[int],
    used: Floats,
    answers: Answers,
    bootstrap: Bootstrap,
) -> Floats:
    """α on a scale, for the documents as they are and then for each resample.

    `used` counts the labels in each. The seed is the same, so the resamples are too.
    """
    pairs: dict[tuple[int, int], int] = {}
    cells = [
        (row, pairs.setdefault((one, other), len(pairs)), ones * others / (len(item) - 1))
        for row, kind in enumerate(kinds)
        for item in kind
        for (one, ones), (other, others) in combinations_with_replacement(Counter(item).items(), 2)
    ]
    rows, columns, weights = zip(*cells, strict=True)
    tallies = np.zeros((len(kinds), len(pairs)))
    np.add.at(tallies, (rows, columns), weights)
    points, (ones, others) = answers.points(used), np.array(list(pairs)).T
    observed = bootstrap.sums(tallies, copies) * (points[:, ones] - points[:, others]) ** 2
    judgments = used.sum(axis=1)
    mean = (used * points).sum(axis=1) / judgments
    spread = (used * (points - mean[:, np.newaxis]) ** 2).sum(axis=1)
    is_varied = np.count_nonzero(used, axis=1) > 1
    return 1 - ratio((judgments - 1) * observed.sum(axis=1), judgments * spread * is_varied)


def alpha_of(items: Integers, given: Integers, answers: Answers) -> float:
    """α of a scale or of sets, from each judgment's item and answer. It is NaN if undefined."""
    sizes = np.bincount(items)[items]
    items, given, sizes = items[sizes > 1], given[sizes > 1], sizes[sizes > 1]
    if len(set(given.tolist())) < 2:
        return nan
    uses = np.bincount(given, minlength=len(answers.names)).astype(float)
    axes = answers.points(uses[np.newaxis]) if answers.kind.is_scale else answers.members.T
    within = total = 0.0
    for points in axes[:, given]:
        means = np.bincount(items, points)[items] / sizes
        within += ((points - means) ** 2 * sizes / (sizes - 1)).sum()
        total += points.var(ddof=1) * len(points)
    return 1 - within / total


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


def _kinds(
    documents: Iterable[tuple[Sortable, ...]],
) -> tuple[list[tuple[Sortable, ...]], list[int]]:
    """The distinct documents, and how often each occurs.

    They are sorted, so that no interval depends on the order in which the work came back.
    """
    copies = Counter(tuple(sorted(document)) for document in documents)
    kinds = sorted(copies)
    return kinds, [copies[kind] for kind in kinds]


def _unequal(sizes: set[int]) -> Estimate:
    return Estimate(
        None,
        reason="The counts differ, and it needs as many judgments of each text. These have "
        f"from {min(sizes)} to {max(sizes)}.",
    )


@dataclass(frozen=True)
class SharedJudgments:
    """The judgments of shared items, as four arrays of numbers that count from 0.

    Each array has an entry for each judgment, sorted by item and then by label.
    """

    item: Integers
    document: Integers
    evaluator: Integers
    label: Integers

    @classmethod
    def of(
        cls, judgments: Sequence[Judgment], labels: Sequence[str], evaluators: Sequence[str]
    ) -> Self:
        item = _numbered(judgment.sentence_id for judgment in judgments)
        document = _numbered(judgment.document_id for judgment in judgments)
        evaluator = _numbered((judgment.evaluator for judgment in judgments), evaluators)
        label = _numbered((judgment.label for judgment in judgments), labels)

        of_item = np.zeros(len(item), np.int64)
        of_item[item] = document  # if an item's judgments name several, the last counts
        order = np.lexsort((label, item))
        kept = order[np.bincount(item)[item[order]] > 1]
        return cls(_dense(item[kept]), _dense(of_item[item[kept]]), evaluator[kept], label[kept])

    @cached_property
    def sizes(self) -> Integers:
        """How many judgments each item has."""
        return np.bincount(self.item)

    @cached_property
    def answer(self) -> Integers:
        """For each judgment, a number that it shares with those of its item and label."""
        return _dense(self.item * (self.label.max(initial=0) + 1) + self.label)

    @cached_property
    def votes(self) -> Integers:
        """For each judgment, how many of its item's have the same label, itself included."""
        return np.bincount(self.answer)[self.answer]

    @cached_property
    def documents(self) -> list[Document]:
        ends = self.sizes.cumsum()
        labels = self.label.tolist()
        spans = zip((ends - self.sizes).tolist(), ends.tolist(), strict=True)
        items = [tuple(labels[start:end]) for start, end in spans]
        return by_document(self.document[ends - 1], items)

    def of_each(self, evaluators: int) -> list[Integers]:
        """The places of each evaluator's judgments, in the order of the items."""
        order = np.argsort(self.evaluator, kind="stable")
        return np.split(order, np.bincount(self.evaluator, minlength=evaluators).cumsum())[:-1]


def by_document(documents: Integers, values: Iterable[T]) -> list[tuple[T, ...]]:
    grouped = defaultdict(list)
    for document, value in zip(documents.tolist(), values, strict=True):
        grouped[document].append(value)
    return list(map(tuple, grouped.values()))


def _numbered(values: Iterable[Hashable], order: Sequence[Hashable] = ()) -> Integers:
    numbers = {value: number for number, value in enumerate(order)}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)


def _dense(numbers: Integers) -> Integers:
    return np.unique(numbers, return_inverse=True)[1]


def measure_pairs(shared: SharedJudgments, evaluators: Sequence[str]) -> list[EvaluatorPair]:
    """Every pair that shares an item, without intervals."""
    team, labels = len(evaluators), int(shared.label.max(initial=0)) + 1
    starts = shared.sizes.cumsum() - shared.sizes
    pairs = []
    for first, own in enumerate(shared.of_each(team)):
        # The places of all the judgments of their items, and their own label beside each.
        sizes = shared.sizes[shared.item[own]]
        offsets = starts[shared.item[own]] - (sizes.cumsum() - sizes)
        places = np.repeat(offsets, sizes) + np.arange(sizes.sum())
        second, theirs = shared.evaluator[places], shared.label[places]
        ours = np.repeat(shared.label[own], sizes)

        our_uses, their_uses = (
            np.bincount(second * labels + each, minlength=team * labels).reshape(team, labels)
            for each in (ours, theirs)
        )
        items = our_uses.sum(axis=1)
        alike = np.bincount(second, ours == theirs, team).astype(float)
        kappas = kappa_from(alike, our_uses.astype(float), their_uses.astype(float))
        for other in (np.flatnonzero(items[first + 1 :]) + first + 1).tolist():
            kappa = (
                Estimate(None, reason=ONE_LABEL)
                if np.isnan(kappas[other])
                else Estimate(float(kappas[other]))
            )
            count = int(items[other])
            names = evaluators[first], evaluators[other]
            pairs.append(EvaluatorPair(names, count, float(alike[other]) / count, kappa))
    return pairs


def with_intervals(
    pairs: Sequence[EvaluatorPair],
    shared: SharedJudgments,
    evaluators: Sequence[str],
    bootstrap: Bootstrap,
) -> list[EvaluatorPair]:
    """A bootstrap for each pair that shares enough items."""
    labels = int(shared.label.max(initial=0)) + 1
    places = dict(zip(evaluators, shared.of_each(len(evaluators)), strict=True))

    def resampled(pair: EvaluatorPair) -> EvaluatorPair:
        one, other = (places[name] for name in pair.evaluators)
        _, at_one, at_other = np.intersect1d(
            shared.item[one], shared.item[other], assume_unique=True, return_indices=True
        )
        one, other = one[at_one], other[at_other]
        given = zip(shared.label[one].tolist(), shared.label[other].tolist(), strict=True)
        documents = by_document(shared.document[one], given)
        return replace(pair, kappa=cohen_kappa(documents, labels, bootstrap))

    return [resampled(pair) if pair.items >= ENOUGH_ITEMS else pair for pair in pairs]
