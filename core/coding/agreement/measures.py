"""From a table of judgments, however sparse, to every figure of agreement."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import ceil, inf

import numpy as np

from core.base.errors import Refusal
from core.coding.agreement.coefficients import (
    ONE_LABEL,
    SharedJudgments,
    TeamCoefficients,
    alpha_from,
    by_document,
    measure_pairs,
    share,
    team_coefficients,
    with_intervals,
)
from core.coding.agreement.figures import (
    ALONE_MARGIN,
    ENOUGH_ITEMS,
    IDLE_SECONDS,
    MARKS,
    NOTHING_SHARED,
    RESAMPLES,
    Agreement,
    EvaluatorStats,
    MarkReading,
    MarkSide,
)
from core.coding.codebook.labels import Codebook, Level
from core.coding.judgments import Judgment
from core.coding.rounds.ring import MOST_SENTENCES
from core.statistics.bootstrap import Bootstrap, Integers, estimate_from
from core.statistics.estimates import Estimate

MOST_LABELS = 200
MOST_PAIRS_OF_JUDGMENTS = 10_000_000

MOST_PAIRS_RESAMPLED = 300
"""Each pair's interval is a bootstrap of its own. With more pairs, they wait to be asked for."""


def measure_levels(
    judgments: Sequence[Judgment],
    codebook: Codebook,
    evaluators: Sequence[str] = (),
    seed: int = 0,
    every_interval: bool = False,
    resamples: int = RESAMPLES,
) -> dict[Level, Agreement]:
    """Agreement at each level. A judgment that names only a group is missing at the fine level."""

    def at(level: Level) -> Agreement:
        classes = codebook.classes(level)
        meant = {label: codebook.class_of(label, level) for label in {it.label for it in judgments}}
        classed = [
            it
            if label == it.label
            else Judgment(it.sentence_id, it.document_id, it.evaluator, label, it.seconds)
            for it in judgments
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
    judgments: Sequence[Judgment],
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
    labels = labels or _in_order({judgment.label for judgment in judgments})
    titles = titles or {}
    active = {judgment.evaluator for judgment in judgments}
    evaluators = [name for name in evaluators or _in_order(active) if name in active]
    shared = SharedJudgments.of(judgments, labels, evaluators)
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
        evaluators=evaluator_stats(judgments, shared, evaluators, bootstrap),
        median_seconds=median_seconds(judgments),
        remark=_remark(team.observed, team.alpha, shared, [titles.get(it, it) for it in labels]),
        titles=titles,
    )


def _in_order(names: Iterable[str]) -> list[str]:
    """Sort names alphabetically, but with `rater 2` before `rater 10`."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(9), name), name))


def _check_size(shared: SharedJudgments, labels: Sequence[str]) -> None:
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


def _team(shared: SharedJudgments, labels: int, bootstrap: Bootstrap) -> TeamCoefficients:
    if shared.documents:
        return team_coefficients(shared.documents, labels, bootstrap)
    none = Estimate(None, reason=NOTHING_SHARED)
    each = [none] * labels
    return TeamCoefficients(none, none, none, each, each, np.zeros((labels, labels)))


def _remark(
    observed: Estimate, alpha: Estimate, shared: SharedJudgments, labels: Sequence[str]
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


def evaluator_stats(
    judgments: Iterable[Judgment],
    shared: SharedJudgments,
    evaluators: Sequence[str],
    bootstrap: Bootstrap,
) -> tuple[EvaluatorStats, ...]:
    by_evaluator = defaultdict(list)
    for judgment in judgments:
        by_evaluator[judgment.evaluator].append(judgment)
    places = shared.of_each(len(evaluators))
    alone = [_alone(shared, theirs, bootstrap) for theirs in places]
    usual = statistics.median([it.value for it in alone if it.value is not None] or [0])
    return tuple(
        EvaluatorStats(
            name,
            Counter(judgment.label for judgment in by_evaluator[name]),
            len(theirs),
            figure,
            figure.interval is not None and figure.interval[0] > usual + ALONE_MARGIN,
            median_seconds(by_evaluator[name]),
            without,
        )
        for name, theirs, figure, without in zip(
            evaluators, places, alone, _alphas_without(shared, places), strict=True
        )
    )


def median_seconds(judgments: Iterable[Judgment]) -> Estimate:
    times = [each.seconds for each in judgments if each.seconds and each.seconds <= IDLE_SECONDS]
    if not times:
        return Estimate(None, reason="No working times were recorded. Sheets have none.")
    return Estimate(statistics.median(times))


def _alone(shared: SharedJudgments, theirs: Integers, bootstrap: Bootstrap) -> Estimate:
    """The share of an evaluator's shared items on which nobody else gave their label."""
    if not len(theirs):
        return Estimate(None, reason="Nobody else has judged any of their sentences.")
    documents = by_document(shared.document[theirs], (shared.votes[theirs] == 1).tolist())
    return share(documents, bootstrap if len(theirs) >= ENOUGH_ITEMS else Bootstrap(0, 0))


def _alphas_without(shared: SharedJudgments, places: Iterable[Integers]) -> list[Estimate]:
    """α without each evaluator, from the team's sums less what their own items add."""
    sizes = shared.sizes[shared.item]
    others_alike = shared.votes - 1
    alike = np.bincount(shared.item, others_alike)[shared.item]  # the item's ordered pairs
    agreeing = (others_alike / (sizes - 1)).sum()
    # An item of two falls away whole, and a larger one is weighted anew.
    lost = alike / (sizes - 1) - (alike - 2 * others_alike) / (sizes - 2).clip(1)
    firsts = (shared.sizes.cumsum() - shared.sizes)[shared.item]
    uses = np.bincount(shared.label).astype(float)

    def without(theirs: Integers) -> Estimate:
        of_two = theirs[sizes[theirs] == 2]
        partners = 2 * firsts[of_two] + 1 - of_two
        gone = shared.label[np.concatenate([theirs, partners])]
        left = uses - np.bincount(gone, minlength=len(uses))
        if not left.any():
            return Estimate(None, reason="Without them, nothing would be judged twice.")
        alpha = alpha_from(np.array([agreeing - lost[theirs].sum()]), left[np.newaxis])
        return estimate_from(alpha, ONE_LABEL)

    return [without(theirs) for theirs in places]


def read_marks(alpha: Estimate, items: int, uses: Integers) -> tuple[MarkReading, ...]:
    """Where α stands against each mark. `uses` counts how often each label was given."""
    if alpha.value is None or alpha.interval is None or items < ENOUGH_ITEMS:
        return ()
    if alpha.value < 1:
        return tuple(_read(mark, alpha.value, *alpha.interval, items) for mark in MARKS)
    # No resample has a disagreement, so the interval has no width. By the rule of three,
    # as many as 3 in `items` could still be at odds.
    at_odds_by_chance = 1 - float(((uses / uses.sum()) ** 2).sum())
    needs = {mark: 3 / (at_odds_by_chance * (1 - mark)) for mark in MARKS}
    return tuple(
        MarkReading(mark, MarkSide.ABOVE) if items >= needed else _undecided(mark, needed - items)
        for mark, needed in needs.items()
    )


def _read(mark: float, alpha: float, low: float, high: float, items: int) -> MarkReading:
    """Read α against one mark.

    To estimate the items still needed, α is taken to stay where it is, and its interval to narrow
    with the square root of the items.
    """
    if low >= mark:
        return MarkReading(mark, MarkSide.ABOVE)
    if high < mark:
        return MarkReading(mark, MarkSide.BELOW)
    reach = high - alpha if alpha < mark else alpha - low
    gap = abs(alpha - mark)
    return _undecided(mark, items * (reach / gap) ** 2 - items if gap else inf)


def _undecided(mark: float, more: float) -> MarkReading:
    if more > MOST_SENTENCES:
        return MarkReading(mark, MarkSide.UNDECIDED)
    step = 10 if more < 1000 else 100  # the estimate is rough
    return MarkReading(mark, MarkSide.UNDECIDED, step * max(ceil(more / step), 1))
