"""How far evaluators agree, and whether a model could take the place of one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from math import ceil
from statistics import fmean

from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Kind, Question
from core.coding.rounds.protocol import Exclusion
from core.statistics.estimates import Estimate

RESAMPLES = 1000

IDLE_SECONDS = 120
"""A longer time on one sentence counts as a break, and is left out of the median."""

ENOUGH_ITEMS = 10
"""With fewer, resamples are so alike that an interval would claim more than is known."""

MARKS = (0.667, 0.800)
"""Krippendorff's least α for tentative conclusions, and for relying on the labels."""

NOTHING_SHARED = "Nothing was judged twice, so there is no agreement to measure."


DEFAULT_EPSILON = 0.15
EPSILONS = {0.2: "experts", 0.15: "trained students", 0.1: "crowd workers"}
"""The authors' allowance for a model's lower cost, by whom it would replace."""

FEWEST_ITEMS = 30
PASS_MARK = 0.5


@dataclass(frozen=True, slots=True)
class EvaluatorPair:
    """The agreement of two evaluators, on the items that both judged."""

    evaluators: tuple[str, str]
    items: int
    observed: float
    kappa: Estimate


@dataclass(frozen=True, slots=True)
class EvaluatorStats:
    """How one evaluator labels."""

    evaluator: str
    judgments: int
    """All of them, also those that name only a group and so are missing at the fine level."""
    labels: Mapping[str, int]
    """Over all their judgments at this level, shared or not."""
    shared: int
    alone: Estimate
    """The share of their shared sentences on which nobody else gave their label."""
    is_often_alone: bool
    median_seconds: Estimate
    alpha_without: Estimate
    """What the team's α would be if they were excluded."""


class MarkSide(StrEnum):
    ABOVE = "above"
    BELOW = "below"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class MarkReading:
    """On which side of one of the `MARKS` the whole interval of α lies."""

    mark: float
    side: MarkSide
    more_items: int | None = None
    """If undecided, about how many more shared items would decide it. None if too many."""


@dataclass(frozen=True)
class TeamAgreement:
    """The figures that a paper prints for one question, over the items judged twice or more."""

    question: Question = field(compare=False)
    kind: Kind
    """That of `alpha`. It is the question's, except that groups are never on a scale."""
    items: int
    documents: int
    observed: Estimate
    alpha: Estimate
    nominal_alpha: Estimate
    fleiss_kappa: Estimate
    per_label: Mapping[str, Estimate]
    per_label_alpha: Mapping[str, Estimate]
    """α for each label against all the others as one."""
    has_only_groups: bool
    """At the fine level: people named groups, and never a label within one.

    The figures then leave out whole classes, and only those of the coarse level are shown.
    """

    @property
    def is_worth_showing(self) -> bool:
        return bool(self.items) and not self.has_only_groups

    @property
    def alpha_kind(self) -> str:
        return {Kind.SINGLE: "nominal", Kind.MULTIPLE: "yes-or-no"}.get(self.kind, self.kind.value)

    @property
    def alpha_name(self) -> str:
        return f"{self.alpha_kind.capitalize()} α"


@dataclass(frozen=True)
class Agreement(TeamAgreement):
    """Every figure of one question at one level. Only `evaluators` count unshared items too."""

    marks: tuple[MarkReading, ...]
    """Empty where there is too little to tell."""
    confusion: Mapping[tuple[str, str], int]
    """Pairs of judgments of one item. Neither is the truth, so it is symmetric. Sets have none."""
    pairs: tuple[EvaluatorPair, ...]
    lacks_pair_intervals: bool
    """There are so many pairs that their intervals were left until someone asks."""
    evaluators: tuple[EvaluatorStats, ...]
    median_seconds: Estimate
    remark: str = ""
    """What a reader needs so as not to misread the figures."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """What the codebook calls each label. Without one, labels are shown as they were typed."""

    def title(self, label: str) -> str:
        return self.titles.get(label, label)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.per_label)

    @property
    def judgments(self) -> int:
        return sum(stats.judgments for stats in self.evaluators)


@dataclass(frozen=True, slots=True)
class Contest:
    """A model against one evaluator, with the other people as the judges."""

    evaluator: str
    items: int
    advantage: float
    """The share of items on which the model matches as many others as the evaluator, or more."""
    p_value: float
    """Corrected for there being several evaluators."""
    is_won: bool


@dataclass(frozen=True, slots=True)
class ReplacementTest:
    model: str
    epsilon: float
    contests: tuple[Contest, ...]
    skipped: tuple[int, ...]
    """For each evaluator who has too few items, how many they have."""
    with_people: float | None
    """How often the model's label is a person's, on the items that two or more people judged."""
    among_people: float | None
    """The people's observed agreement on the same items."""
    level: Level = Level.FINE
    training: str = ""
    """For an imported model, what was said of its training, in words."""
    is_stale: bool = False
    noun: str = "sentence"
    """What the study's unit is called."""

    @property
    def wins(self) -> int:
        return sum(each.is_won for each in self.contests)

    @property
    def winning_rate(self) -> float | None:
        return self.wins / len(self.contests) if self.contests else None

    @property
    def advantage_probability(self) -> float | None:
        return fmean(each.advantage for each in self.contests) if self.contests else None

    @property
    def passed(self) -> bool | None:
        return None if self.winning_rate is None else self.winning_rate >= PASS_MARK

    @property
    def items_needed(self) -> int:
        """The fewest second codings that could bring every evaluator in. Each serves two."""
        lacking = [FEWEST_ITEMS - items for items in self.skipped]
        return max([ceil(sum(lacking) / 2), *lacking]) or FEWEST_ITEMS


@dataclass(frozen=True, slots=True)
class AgreementResults:
    """Agreement in a study, in one of its rounds, or in files."""

    levels: Mapping[Level, Agreement]
    """Labels without groups have only the fine level."""
    flags: int = 0
    """How often someone answered "not a sentence"."""
    notes: tuple[str, ...] = ()
    question: Question | None = None
    """None for files whose labels are compared as they were typed."""
    excluded: tuple[Exclusion, ...] = ()
    models: tuple[ReplacementTest, ...] = ()
    """The replacement tests. A model counts in none of the `levels`."""
    questions: tuple[TeamAgreement, ...] = ()
    """Every question, at its finest level in use. The `levels` are those of the chosen one."""

    @property
    def coarsest(self) -> Agreement:
        """The level at which every judgment counts, even one that names only a group."""
        return self.at(Level.COARSE)

    def at(self, level: Level) -> Agreement:
        return self.levels.get(level, self.levels[Level.FINE])

    def level_to_show(self, wanted: Level) -> Level:
        return Level.COARSE if self.at(wanted).has_only_groups else wanted
