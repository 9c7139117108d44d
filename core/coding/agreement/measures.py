"""From a table of judgments, however sparse, to every figure of agreement."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import ceil, inf

import numpy as np

from core.base.errors import Refusal
from core.base.wording import counted, listed
from core.coding.agreement.alone import often_alone, share_alone
from core.coding.agreement.coefficients import (
    ONE_LABEL,
    Answers,
    SharedJudgments,
    TeamCoefficients,
    alpha_from,
    alpha_of,
    measure_pairs,
    team_coefficients,
    with_intervals,
)
from core.coding.agreement.figures import (
    ENOUGH_ITEMS,
    IDLE_SECONDS,
    MARKS,
    NOTHING_SHARED,
    RESAMPLES,
    Agreement,
    EvaluatorStats,
    MarkReading,
    MarkSide,
    TeamAgreement,
)
from core.coding.codebook.checking import MOST_LABELS
from core.coding.codebook.labels import Label, Level, as_number
from core.coding.codebook.questions import UNNAMED, Kind, Question
from core.coding.judgments import Judgment
from core.coding.rounds.ring import MOST_SENTENCES
from core.statistics.bootstrap import Bootstrap, Integers, estimate_from
from core.statistics.estimates import Estimate

MOST_PAIRS_OF_JUDGMENTS = 10_000_000

MOST_PAIRS_RESAMPLED = 300
"""Each pair's interval is a bootstrap of its own. With more pairs, they wait to be asked for."""


def measure_levels(
    judgments: Sequence[Judgment],
    question: Question,
    evaluators: Sequence[str] = (),
    seed: int = 0,
    every_interval: bool = False,
    resamples: int = RESAMPLES,
) -> dict[Level, Agreement]:
    """Every figure at each level. `evaluators` sets their order, or else the alphabet does."""
    bootstrap = Bootstrap(resamples, seed)
    return {
        level: _measure_all(
            _Compared(judgments, question, level, evaluators), bootstrap, every_interval
        )
        for level in question.levels
    }


def measure_question(
    judgments: Sequence[Judgment],
    question: Question,
    level: Level = Level.FINE,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> TeamAgreement:
    """Only the whole team's figures, which take a fraction of the time."""
    compared = _Compared(judgments, question, level, ())
    return compared.figures(compared.team(Bootstrap(resamples, seed)))


def question_from(labels: Iterable[str], name: str = UNNAMED, kind: Kind = Kind.SINGLE) -> Question:
    """A question for labels that are compared as they were typed. A scale's must be numbers."""
    ordered = _in_order(set(labels))
    if len(ordered) > MOST_LABELS:
        raise Refusal(
            f"There are {len(ordered):,} different labels, and the limit is {MOST_LABELS}. "
            "The wrong column may have been taken for the labels.",
            hint="Name the right one with --column label=NAME.",
        )
    if kind.is_scale:
        if words := [f"“{each[:40]}”" for each in ordered if as_number(each) is None]:
            raise Refusal(
                f"A scale's labels must be numbers, or Aisle can't know their order, and these "
                f"are not: {listed(words)}.",
                hint='Give each its number, as in --map "low=1", leave one out with '
                '--map "unsure=-", or list them in order in a --codebook.',
            )
        ordered.sort(key=lambda each: as_number(each) or 0)
    return Question(tuple(Label(each, each, "") for each in ordered), name=name, kind=kind)


class _Compared:
    """A question's judgments at one level.

    A judgment that names only a group is missing at the fine level, and one off the scale at both.
    """

    def __init__(
        self, judgments: Sequence[Judgment], question: Question, level: Level, team: Sequence[str]
    ) -> None:
        self.question, self.level, self.given = question, level, judgments
        meant = {it: question.class_of(it, level) for it in {each.label for each in judgments}}
        self.judgments = [
            it
            if label == it.label
            else Judgment(it.sentence_id, it.document_id, it.evaluator, label, it.seconds)
            for it in judgments
            if (label := meant[it.label])
        ]
        self.has_only_groups = any(meant.get(it, it) is None for it in question.groups) and not any(
            question[it].group in question.groups for it in meant.values() if it
        )
        on_scale = self.judgments
        if question.off_scale:
            given = (it for it in judgments if meant[it.label])
            pairs = zip(self.judgments, given, strict=True)
            on_scale = [it for it, as_given in pairs if as_given.label not in question.off_scale]
        self.off_scale = len(self.judgments) - len(on_scale)
        active = {each.evaluator for each in judgments}
        self.evaluators = [name for name in team or _in_order(active) if name in active]
        self.answers = self._answers(filter(None, meant.values()))
        self.shared = SharedJudgments.of(on_scale, self.answers.names, self.evaluators)
        _check_size(self.shared)

    def _answers(self, given: Iterable[str]) -> Answers:
        question, kind = self.question, self.question.kind
        on_scale = (it.label for it in question if not it.is_off_scale)
        labels = list(dict.fromkeys(str(question.class_of(it, self.level)) for it in on_scale))
        if not question.is_multiple:
            kind = kind if self.level is Level.FINE else Kind.SINGLE
            values = np.array(list(question.scale.values()))
            return Answers(kind, labels, labels, np.identity(len(labels)), values)
        sets = {answer: question.labels_in(answer) for answer in sorted(given)}
        members = np.array([[it in each for it in labels] for each in sets.values()], dtype=float)
        return Answers(kind, list(sets), labels, members, np.zeros(0))

    def team(self, bootstrap: Bootstrap) -> TeamCoefficients:
        if self.shared.documents:
            return team_coefficients(self.shared.documents, self.answers, bootstrap)
        none, labels = Estimate(None, reason=NOTHING_SHARED), len(self.answers.labels)
        each = [none] * labels
        return TeamCoefficients(none, none, none, none, each, each, np.zeros((labels, labels)))

    def figures(self, team: TeamCoefficients) -> TeamAgreement:
        labels = self.answers.labels
        return TeamAgreement(
            question=self.question,
            kind=self.answers.kind,
            items=len(self.shared.sizes),
            documents=len(self.shared.documents),
            observed=team.observed,
            alpha=team.alpha,
            nominal_alpha=team.nominal_alpha,
            fleiss_kappa=team.fleiss_kappa,
            per_label=dict(zip(labels, team.per_label, strict=True)),
            per_label_alpha=dict(zip(labels, team.per_label_alpha, strict=True)),
            has_only_groups=self.has_only_groups,
        )


def _measure_all(compared: _Compared, bootstrap: Bootstrap, every_interval: bool) -> Agreement:
    question, shared, evaluators = compared.question, compared.shared, compared.evaluators
    team, labels = compared.team(bootstrap), compared.answers.labels
    pairs = measure_pairs(shared, evaluators)
    are_many = sum(pair.items >= ENOUGH_ITEMS for pair in pairs) > MOST_PAIRS_RESAMPLED
    if every_interval or not are_many:
        pairs = with_intervals(pairs, shared, evaluators, bootstrap)
    remarks = [
        _remark(
            team.observed, team.alpha, shared, [*map(question.short_name, compared.answers.names)]
        )
    ]
    if compared.off_scale:
        remarks.append(f"Left out as off the scale: {counted(compared.off_scale, 'judgment')}.")
    if groups := len(compared.given) - len(compared.judgments):
        remarks.append(f"Left out for naming only a group: {counted(groups, 'judgment')}.")
    return Agreement(
        **vars(compared.figures(team)),
        marks=read_marks(team.alpha, len(shared.sizes), np.bincount(shared.label)),
        confusion={
            (labels[row], labels[column]): int(count)
            for (row, column), count in np.ndenumerate(team.confusion)
            if not question.is_multiple
        },
        pairs=tuple(pairs),
        lacks_pair_intervals=are_many and not every_interval,
        evaluators=_evaluator_stats(compared, bootstrap),
        median_seconds=median_seconds(compared.given),
        remark=" ".join(filter(None, remarks)),
        titles={it: question.short_name(it) for it in question.classes(compared.level)},
    )


def _in_order(names: Iterable[str]) -> list[str]:
    """Sort names alphabetically, but with `rater 2` before `rater 10`."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(9), name), name))


def _check_size(shared: SharedJudgments) -> None:
    pairs = (shared.sizes * (shared.sizes - 1) // 2).sum()
    if pairs > MOST_PAIRS_OF_JUDGMENTS:
        raise Refusal(
            f"There are {pairs:,} pairs of judgments to compare, and the limit is "
            f"{MOST_PAIRS_OF_JUDGMENTS:,}. Measure a sample of the sentences."
        )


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


def _evaluator_stats(compared: _Compared, bootstrap: Bootstrap) -> tuple[EvaluatorStats, ...]:
    shared, evaluators = compared.shared, compared.evaluators
    by_evaluator = defaultdict(list)
    for judgment in compared.given:
        by_evaluator[judgment.evaluator].append(judgment)
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for judgment in compared.judgments:
        labels[judgment.evaluator][judgment.label] += 1
    places = shared.of_each(len(evaluators))
    alone = [share_alone(shared, it, shared.votes[it] == 1, bootstrap) for it in places]
    often = {evaluators[number] for number in often_alone(shared, places, alone, bootstrap)}
    return tuple(
        EvaluatorStats(
            name,
            len(by_evaluator[name]),
            labels[name],
            len(theirs),
            figure,
            name in often,
            median_seconds(by_evaluator[name]),
            without,
        )
        for name, theirs, figure, without in zip(
            evaluators,
            places,
            alone,
            _alphas_without(shared, compared.answers, places),
            strict=True,
        )
    )


def median_seconds(judgments: Iterable[Judgment]) -> Estimate:
    times = [each.seconds for each in judgments if each.seconds and each.seconds <= IDLE_SECONDS]
    if not times:
        return Estimate(None, reason="No working times were recorded. Sheets have none.")
    return Estimate(statistics.median(times))


def _alphas_without(
    shared: SharedJudgments, answers: Answers, places: Iterable[Integers]
) -> list[Estimate]:
    """α without each evaluator. The nominal one is the team's sums less what their items add."""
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
        if answers.kind is not Kind.SINGLE:
            items, given = np.delete(shared.item, theirs), np.delete(shared.label, theirs)
            return estimate_from(np.array([alpha_of(items, given, answers)]), ONE_LABEL)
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
