"""How a stance model did, speaker by speaker and debate by debate."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.records.debates import Side


@dataclass(frozen=True, slots=True)
class SpeakerPrediction:
    """A classified speaker in one debate, with the answers beside the model's own labels."""

    debate: str
    speaker: str
    name: str
    party: str | None
    vote: Side | None
    is_rebel: bool | None
    """None unless both the party and the vote are known."""
    predicted: Side | None = None
    """None, like all that follows, if the model does not cover them."""
    text_pull: float | None = None
    predicted_party: str | None = None
    """None too if the model was given the true parties."""
    is_validated: bool | None = None

    @property
    def by_text(self) -> Side:
        return Side.SUPPORT if (self.text_pull or 0) > 0 else Side.OPPOSE


@dataclass(frozen=True, slots=True)
class Hits:
    """How many were right, of those that could be checked."""

    right: float = 0
    total: int = 0

    @classmethod
    def of(cls, marks: Iterable[float]) -> "Hits":
        """Each mark is from 0 for wrong to 1 for right."""
        every = list(marks)
        return cls(sum(every), len(every))

    def __add__(self, other: "Hits") -> "Hits":
        return Hits(self.right + other.right, self.total + other.total)

    @property
    def wrong(self) -> int:
        return round(self.total - self.right)

    @property
    def accuracy(self) -> float | None:
        return self.right / self.total if self.total else None


@dataclass(frozen=True, slots=True)
class DebateScore:
    """One debate under a model as it was trained. Each speaker counts once."""

    key: str
    title: str
    corpus: str
    division: str
    """The name of the division that the votes come from, if any."""
    speakers: int
    labels: Hits
    text: Hits
    """The labels that the text alone would give."""
    parties: Hits
    """The predicted parties, without independents."""
    rebels: Hits
    supporters: int
    """How many of the scored speakers voted for."""
    helped: tuple[str, ...]
    """The speakers who are right, though their text alone is wrong."""
    hurt: tuple[str, ...]
