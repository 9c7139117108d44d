"""How far evaluators agree."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from core.records.labels import Level
from core.records.results import Figure

RESAMPLES = 1000

IDLE_SECONDS = 120
"""Whoever takes longer over one sentence has left the screen."""

ALONE_MARGIN = 0.05
"""An evaluator is often alone if their whole interval is this far above the team's median."""

NOTHING_SHARED = "Nothing was judged twice, so there is no agreement to measure."


@dataclass(frozen=True, slots=True)
class Rating:
    """A judgment with any label, of anything. An evaluator has at most one for each item."""

    item: Hashable
    document: Hashable
    """What the bootstrap draws whole: the item's document, or the item if it has none."""
    evaluator: str
    label: str
    seconds: float | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    evaluators: tuple[str, str]
    items: int
    observed: float
    kappa: Figure


@dataclass(frozen=True, slots=True)
class Habits:
    """How one evaluator labels."""

    evaluator: str
    labels: Mapping[str, int]
    """Over all their judgments, shared or not."""
    shared: int
    alone: Figure
    """The share of their shared sentences on which nobody else gave their label."""
    is_often_alone: bool
    median_seconds: Figure

    @property
    def judgments(self) -> int:
        return sum(self.labels.values())


@dataclass(frozen=True, slots=True)
class Agreement:
    """Every figure at one level. All but `evaluators` are over the items judged twice or more."""

    items: int
    documents: int
    observed: Figure
    alpha: Figure
    fleiss_kappa: Figure
    per_label: Mapping[str, Figure]
    confusion: Mapping[tuple[str, str], int]
    """Pairs of judgments of one item. Neither is the truth, so it is symmetric."""
    pairs: tuple[Pair, ...]
    evaluators: tuple[Habits, ...]
    median_seconds: Figure
    remark: str = ""
    """What a reader needs so as not to misread the figures."""

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.per_label)

    @property
    def judgments(self) -> int:
        return sum(habits.judgments for habits in self.evaluators)


@dataclass(frozen=True, slots=True)
class Findings:
    """Agreement in a study, in one of its rounds, or in files."""

    levels: Mapping[Level, Agreement]
    """Labels other than the seven have only the fine level."""
    flags: int = 0
    """How often someone answered "not a sentence"."""
    notes: tuple[str, ...] = ()
