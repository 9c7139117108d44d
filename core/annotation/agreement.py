"""From a table of judgments, however sparse, to every figure of agreement."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from core.annotation.coefficients import TeamCoefficients, team_coefficients
from core.annotation.evaluator_stats import evaluator_stats, median_seconds
from core.annotation.marks import read_marks
from core.annotation.pairs import measure_pairs, with_intervals
from core.annotation.shared_ratings import SharedRatings
from core.records.agreement import ENOUGH_ITEMS, NOTHING_SHARED, RESAMPLES, Agreement, Rating
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.estimates import Estimate
from core.records.labels import Level
from core.statistics.bootstrap import Bootstrap

MOST_LABELS = 200
MOST_PAIRS_OF_JUDGMENTS = 10_000_000

MOST_PAIRS_RESAMPLED = 300
"""Each pair's interval is a bootstrap of its own. With more pairs, they wait to be asked for."""


def measure_levels(
    ratings: Sequence[Rating],
    codebook: Codebook,
    evaluators: Sequence[str] = (),
    seed: int = 0,
    every_interval: bool = False,
    resamples: int = RESAMPLES,
) -> dict[Level, Agreement]:
    """Agreement at each level. A rating that names only a group is missing at the fine level."""

    def at(level: Level) -> Agreement:
        classes = codebook.classes(level)
        meant = {label: codebook.class_of(label, level) for label in {it.label for it in ratings}}
        classed = [
            it
            if label == it.label
            else Rating(it.item, it.document, it.evaluator, label, it.seconds)
            for it in ratings
            if (label := meant[it.label])
        ]
        titles = {label: codebook.short_name(label) for label in classes}
        return measure_agreement(
            classed,
            classes,
            evaluators,
            titles=titles,
            resamples=resamples,
            seed=seed,
            every_interval=every_interval,
        )

    return {level: at(level) for level in codebook.levels}


def measure_agreement(
    ratings: Sequence[Rating],
    labels: Sequence[str] = (),
    evaluators: Sequence[str] = (),
    *,
    titles: Mapping[str, str] | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    every_interval: bool = False,
) -> Agreement:
    """Every figure of agreement, for labels that are compared as they are.

    `labels` and `evaluators` set the order of the results, which is otherwise alphabetical.
    """
    labels = labels or _in_order({rating.label for rating in ratings})
    titles = titles or {}
    active = {rating.evaluator for rating in ratings}
    evaluators = [name for name in evaluators or _in_order(active) if name in active]
    shared = SharedRatings.of(ratings, labels, evaluators)
    _check_size(shared, labels)
    bootstrap = Bootstrap(resamples, seed)

    team = _team(shared, len(labels), bootstrap)
    pairs = measure_pairs(shared, evaluators)
    are_many = sum(pair.items >= ENOUGH_ITEMS for pair in pairs) > MOST_PAIRS_RESAMPLED
    if every_interval or not are_many:
        pairs = with_intervals(pairs, shared, evaluators, bootstrap)
    return Agreement(
        items=len(shared.sizes),
        documents=len(shared.documents),
        observed=team.observed,
        alpha=team.alpha,
        fleiss_kappa=team.fleiss_kappa,
        per_label=dict(zip(labels, team.per_label, strict=True)),
        per_label_alpha=dict(zip(labels, team.per_label_alpha, strict=True)),
        marks=read_marks(team.alpha, len(shared.sizes), np.bincount(shared.label)),
        confusion={
            (labels[row], labels[column]): int(count)
            for (row, column), count in np.ndenumerate(team.confusion)
        },
        pairs=tuple(pairs),
        lacks_pair_intervals=are_many and not every_interval,
        evaluators=evaluator_stats(ratings, shared, evaluators, bootstrap),
        median_seconds=median_seconds(ratings),
        remark=_remark(team.observed, team.alpha, shared, [titles.get(it, it) for it in labels]),
        titles=titles,
    )


def _in_order(names: Iterable[str]) -> list[str]:
    """Sort names alphabetically, but with `rater 2` before `rater 10`."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(9), name), name))


def _check_size(shared: SharedRatings, labels: Sequence[str]) -> None:
    if len(labels) > MOST_LABELS:
        raise Refusal(
            f"There are {len(labels):,} different labels, and the limit is {MOST_LABELS}. "
            "The wrong column may have been taken for the labels.",
            hint="Name the right one with --column label=NAME.",
        )
    pairs = (shared.sizes * (shared.sizes - 1) // 2).sum()
    if pairs > MOST_PAIRS_OF_JUDGMENTS:
        raise Refusal(
            f"There are {pairs:,} pairs of judgments to compare, and the limit is "
            f"{MOST_PAIRS_OF_JUDGMENTS:,}. Measure a sample of the sentences."
        )


def _team(shared: SharedRatings, labels: int, bootstrap: Bootstrap) -> TeamCoefficients:
    if shared.documents:
        return team_coefficients(shared.documents, labels, bootstrap)
    none = Estimate(None, reason=NOTHING_SHARED)
    each = [none] * labels
    return TeamCoefficients(none, none, none, each, each, np.zeros((labels, labels)))


def _remark(
    observed: Estimate, alpha: Estimate, shared: SharedRatings, labels: Sequence[str]
) -> str:
    """Explain why α is undefined, or why it is far below the observed agreement."""
    if observed.value is None or alpha.value is None:
        return alpha.reason
    if observed.value < 0.7 or observed.value - alpha.value < 0.4:
        return ""
    uses = np.bincount(shared.label)
    return (
        f"α is far below observed agreement because {uses.max() / uses.sum():.0%} of the judgments "
        f"are “{labels[int(uses.argmax())]}”: evaluators would often agree by chance, "
        "and α counts only agreement beyond chance."
    )
