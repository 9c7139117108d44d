"""Whether a model could take an evaluator's place: the test of Calderon et al. (2025)."""

from dataclasses import dataclass
from math import ceil
from statistics import fmean

from core.records.evaluations import Remark
from core.records.labels import Level

DEFAULT_EPSILON = 0.15
EPSILONS = {0.2: "experts", 0.15: "trained students", 0.1: "crowd workers"}
"""The authors' allowance for a model's lower cost, by whom it would replace."""

FEWEST_ITEMS = 30
PASS_MARK = 0.5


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
    training: Remark | None = None
    """For an imported model, what was said of its training."""
    is_stale: bool = False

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
