"""Counting how a labelling compares with the votes and with the trained model."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields

from core.records.debates import Side
from core.records.wording import counted

Labels = Mapping[str, Side]


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts of speakers. Pinned ones count only in `pinned`, since a pin is not a prediction."""

    scored: int = 0
    """Speakers with a vote."""
    right: int = 0
    right_as_trained: int = 0
    """How many of the same speakers the trained model gets right."""
    flipped: int = 0
    """Speakers whose label is not the trained model's."""
    pinned: int = 0

    @property
    def wrong(self) -> int:
        return self.scored - self.right

    @property
    def gain(self) -> int:
        return self.right - self.right_as_trained

    @property
    def summary(self) -> str:
        """One line, such as `44 of 52 speakers right (+3) · 5 flipped · 2 pinned, not counted`."""
        gain = f" ({self.gain:+,})".replace("-", "−") if self.gain else ""
        right = f"{self.right:,} of {counted(self.scored, 'speaker')} right{gain}"
        parts = [right if self.scored else "No votes to score against"]
        parts += [f"{self.flipped:,} flipped"] if self.flipped else []
        parts += [f"{self.pinned:,} pinned, not counted"] if self.pinned else []
        return " · ".join(parts)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, it.name) + getattr(other, it.name) for it in fields(self)))


def tally(labels: Labels, as_trained: Labels, votes: Labels, pins: Collection[str]) -> Tally:
    free = [speaker for speaker in labels if speaker not in pins]
    scored = [speaker for speaker in free if speaker in votes]
    return Tally(
        scored=len(scored),
        right=sum(labels[speaker] is votes[speaker] for speaker in scored),
        right_as_trained=sum(as_trained[speaker] is votes[speaker] for speaker in scored),
        flipped=sum(labels[speaker] is not as_trained[speaker] for speaker in free),
        pinned=len(labels) - len(free),
    )
