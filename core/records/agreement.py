"""How far evaluators agree."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from core.records.codebook import Codebook
from core.records.estimates import Estimate
from core.records.labels import Level
from core.records.replacement import ReplacementTest
from core.records.rounds import Exclusion

RESAMPLES = 1000

IDLE_SECONDS = 120
"""A longer time on one sentence counts as a break, and is left out of the median."""

ALONE_MARGIN = 0.05
"""An evaluator is often alone if their whole interval is this far above the team's median."""

ENOUGH_ITEMS = 10
"""With fewer, resamples are so alike that an interval would claim more than is known."""

MARKS = (0.667, 0.800)
"""Krippendorff's least α for tentative conclusions, and for relying on the labels."""

NOTHING_SHARED = "Nothing was judged twice, so there is no agreement to measure."


@dataclass(frozen=True, slots=True)
class Rating:
    """An evaluator's label for any kind of item. They have at most one for each item."""

    item: Hashable
    document: Hashable
    """What the bootstrap draws whole: the item's document, or the item if it has none."""
    evaluator: str
    label: str
    seconds: float | None = None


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
    labels: Mapping[str, int]
    """Over all their judgments, shared or not."""
    shared: int
    alone: Estimate
    """The share of their shared sentences on which nobody else gave their label."""
    is_often_alone: bool
    median_seconds: Estimate
    alpha_without: Estimate
    """What the team's α would be if they were excluded."""

    @property
    def judgments(self) -> int:
        return sum(self.labels.values())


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


@dataclass(frozen=True, slots=True)
class Agreement:
    """Every figure at one level. All but `evaluators` are over the items judged twice or more."""

    items: int
    documents: int
    observed: Estimate
    alpha: Estimate
    fleiss_kappa: Estimate
    per_label: Mapping[str, Estimate]
    per_label_alpha: Mapping[str, Estimate]
    """α for each label against all the others as one."""
    marks: tuple[MarkReading, ...]
    """Empty where there is too little to tell."""
    confusion: Mapping[tuple[str, str], int]
    """Pairs of judgments of one item. Neither is the truth, so it is symmetric."""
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
class AgreementResults:
    """Agreement in a study, in one of its rounds, or in files."""

    levels: Mapping[Level, Agreement]
    """Labels without groups have only the fine level."""
    flags: int = 0
    """How often someone answered "not a sentence"."""
    notes: tuple[str, ...] = ()
    codebook: Codebook | None = None
    """None for files whose labels are compared as they were typed."""
    excluded: tuple[Exclusion, ...] = ()
    models: tuple[ReplacementTest, ...] = ()
    """The replacement tests. A model counts in none of the `levels`."""

    @property
    def coarsest(self) -> Agreement:
        """The level at which every judgment counts, even one that names only a group."""
        return self.at(Level.COARSE)

    def at(self, level: Level) -> Agreement:
        return self.levels.get(level, self.levels[Level.FINE])
