"""What teaching has done to a model: the outcome of a retrain, and the learning curve."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.records.judgments import Standard
from core.records.opinions import ScoreChange


@dataclass(frozen=True)
class Retraining:
    model: str
    moves: Mapping[tuple[str, str], int]
    """How many sentences went from one label to another, the commonest move first."""
    score: ScoreChange | None
    """By group: macro-F1 on a standard, or else accuracy on the taught sentences."""
    polarity: ScoreChange | None
    """The accuracy on positive, negative and neutral opinions, supposing each is an opinion."""
    by_standard: tuple[ScoreChange, ...]
    """Macro-F1 on every standard."""

    @property
    def changed(self) -> int:
        return sum(self.moves.values())


@dataclass(frozen=True)
class LearningCurve:
    model: str
    standard: Standard | None
    """None where the taught sentences are scored."""
    sentences: int
    scores: Mapping[int, float | None]
    """As in `Retraining.score`, by the number of taught labels. Empty until there is one."""
