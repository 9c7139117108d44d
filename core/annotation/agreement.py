"""From a table of judgments, however sparse, to every figure of agreement."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from core.annotation.coefficients import cohen_kappa, share, team_coefficients
from core.records.agreement import (
    ALONE_MARGIN,
    IDLE_SECONDS,
    NOTHING_SHARED,
    RESAMPLES,
    Agreement,
    Habits,
    Pair,
    Rating,
)
from core.records.bootstrap import Bootstrap
from core.records.errors import Refusal
from core.records.labels import Label, Level
from core.records.results import Figure

MOST_LABELS = 200
MOST_PAIRS_OF_JUDGMENTS = 10_000_000

ENOUGH_ITEMS = 10
"""With fewer, resamples are so alike that an interval would claim more than is known."""

_Item = dict[int, int]
"""The number of each evaluator's label, by the evaluator's number."""
_Document = list[_Item]


def measure_levels(
    ratings: Sequence[Rating], evaluators: Sequence[str] = (), seed: int = 0
) -> dict[Level, Agreement]:
    """For ratings with the seven labels."""
    return {
        level: measure_agreement(
            [replace(rating, label=level.of(Label(rating.label))) for rating in ratings],
            level.classes,
            evaluators,
            seed=seed,
        )
        for level in Level
    }


def measure_agreement(
    ratings: Sequence[Rating],
    labels: Sequence[str] = (),
    evaluators: Sequence[str] = (),
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Agreement:
    """`labels` and `evaluators` set the order of the results, which is otherwise alphabetical."""
    labels = labels or _in_order({rating.label for rating in ratings})
    active = {rating.evaluator for rating in ratings}
    evaluators = [name for name in evaluators or _in_order(active) if name in active]
    documents = _shared_documents(ratings, labels, evaluators)
    items = [item for document in documents for item in document]
    _check_size(items, labels)
    bootstrap = Bootstrap(resamples, seed)

    observed = alpha = fleiss_kappa = Figure(None, reason=NOTHING_SHARED)
    per_label = [observed] * len(labels)
    if items:
        anonymous = (tuple(tuple(sorted(item.values())) for item in each) for each in documents)
        team = team_coefficients(anonymous, len(labels), bootstrap)
        observed, alpha, fleiss_kappa = team.observed, team.alpha, team.fleiss_kappa
        per_label = team.per_label
    return Agreement(
        items=len(items),
        documents=len(documents),
        observed=observed,
        alpha=alpha,
        fleiss_kappa=fleiss_kappa,
        per_label=dict(zip(labels, per_label, strict=True)),
        confusion=_confusion(items, labels),
        pairs=_pairs(documents, len(labels), evaluators, bootstrap),
        evaluators=_habits(ratings, _alone(documents, bootstrap), evaluators),
        median_seconds=_median_seconds(ratings),
        remark=_remark(observed, alpha, items, labels),
    )


def _in_order(names: Iterable[str]) -> list[str]:
    """Alphabetical, but with `rater 2` before `rater 10`."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(9), name), name))


def _shared_documents(
    ratings: Iterable[Rating], labels: Sequence[str], evaluators: Sequence[str]
) -> list[_Document]:
    """The items with two or more judgments, by document."""
    label_numbers = {label: number for number, label in enumerate(labels)}
    evaluator_numbers = {name: number for number, name in enumerate(evaluators)}
    items: dict[Hashable, _Item] = defaultdict(dict)
    document_of = {}
    for rating in ratings:
        items[rating.item][evaluator_numbers[rating.evaluator]] = label_numbers[rating.label]
        document_of[rating.item] = rating.document
    documents = defaultdict(list)
    for key, item in items.items():
        if len(item) > 1:
            documents[document_of[key]].append(item)
    return list(documents.values())


def _check_size(items: Iterable[_Item], labels: Sequence[str]) -> None:
    if len(labels) > MOST_LABELS:
        raise Refusal(
            f"There are {len(labels):,} different labels, and the limit is {MOST_LABELS}. "
            "If the wrong column was taken for the labels, name the right one with "
            "--column label=NAME."
        )
    pairs = sum(len(item) * (len(item) - 1) // 2 for item in items)
    if pairs > MOST_PAIRS_OF_JUDGMENTS:
        raise Refusal(
            f"There are {pairs:,} pairs of judgments to compare, and the limit is "
            f"{MOST_PAIRS_OF_JUDGMENTS:,}. Measure a sample of the sentences."
        )


def _confusion(items: Iterable[_Item], labels: Sequence[str]) -> dict[tuple[str, str], int]:
    pairs = Counter(pair for item in items for pair in combinations(sorted(item.values()), 2))
    return {
        (row, column): pairs[min(i, j), max(i, j)]
        for i, row in enumerate(labels)
        for j, column in enumerate(labels)
    }


def _pairs(
    documents: Iterable[_Document], labels: int, evaluators: Sequence[str], bootstrap: Bootstrap
) -> tuple[Pair, ...]:
    shared = defaultdict(list)
    for document in documents:
        labelled = defaultdict(list)
        for item in document:
            for first, second in combinations(sorted(item), 2):
                labelled[first, second].append((item[first], item[second]))
        for numbers, both_labels in labelled.items():
            shared[numbers].append(tuple(both_labels))

    pairs = []
    for (first, second), theirs in sorted(shared.items()):
        matches = [one == other for document in theirs for one, other in document]
        kappa = cohen_kappa(theirs, labels, _if_enough(len(matches), bootstrap))
        names = (evaluators[first], evaluators[second])
        pairs.append(Pair(names, len(matches), sum(matches) / len(matches), kappa))
    return tuple(pairs)


def _alone(documents: Iterable[_Document], bootstrap: Bootstrap) -> dict[int, tuple[int, Figure]]:
    """For each evaluator who shares items: how many, and on what share nobody is with them."""
    shared = defaultdict(list)
    for document in documents:
        is_alone = defaultdict(list)
        for item in document:
            given = list(item.values())
            for evaluator, label in item.items():
                is_alone[evaluator].append(given.count(label) == 1)
        for evaluator, answers in is_alone.items():
            shared[evaluator].append(tuple(answers))
    counts = {evaluator: sum(map(len, theirs)) for evaluator, theirs in shared.items()}
    return {
        evaluator: (count, share(shared[evaluator], _if_enough(count, bootstrap)))
        for evaluator, count in counts.items()
    }


def _if_enough(items: int, bootstrap: Bootstrap) -> Bootstrap:
    return bootstrap if items >= ENOUGH_ITEMS else Bootstrap(0, bootstrap.seed)


def _habits(
    ratings: Iterable[Rating], alone: Mapping[int, tuple[int, Figure]], evaluators: Sequence[str]
) -> tuple[Habits, ...]:
    by_evaluator = defaultdict(list)
    for rating in ratings:
        by_evaluator[rating.evaluator].append(rating)
    usual = statistics.median([figure.value or 0 for _, figure in alone.values()] or [0])
    unshared = (0, Figure(None, reason="Nobody else has judged any of their sentences."))

    habits = []
    for number, name in enumerate(evaluators):
        shared, figure = alone.get(number, unshared)
        is_often_alone = figure.interval is not None and figure.interval[0] > usual + ALONE_MARGIN
        uses = Counter(rating.label for rating in by_evaluator[name])
        pace = _median_seconds(by_evaluator[name])
        habits.append(Habits(name, uses, shared, figure, is_often_alone, pace))
    return tuple(habits)


def _median_seconds(ratings: Iterable[Rating]) -> Figure:
    times = [each.seconds for each in ratings if each.seconds and each.seconds <= IDLE_SECONDS]
    if not times:
        return Figure(None, reason="No working times were recorded. Sheets have none.")
    return Figure(statistics.median(times))


def _remark(observed: Figure, alpha: Figure, items: Iterable[_Item], labels: Sequence[str]) -> str:
    """Why a high observed agreement can stand beside a low α."""
    if observed.value is None or alpha.value is None:
        return alpha.reason
    if observed.value < 0.7 or observed.value - alpha.value < 0.4:
        return ""
    uses = Counter(label for item in items for label in item.values())
    commonest, count = uses.most_common(1)[0]
    return (
        f"α is far below observed agreement because {count / uses.total():.0%} of the judgments "
        f"are “{labels[commonest]}”: evaluators would often agree by chance, "
        "and α counts only agreement beyond chance."
    )
