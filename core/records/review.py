"""Sentences as a reviewer meets them: with a prediction, and with what was made of it."""

from dataclasses import dataclass

from core.records.labels import Label


@dataclass(frozen=True, slots=True)
class MarkedSentence:
    """A sentence in its document. One that awaits a judgment has no labels."""

    id: int
    start: int
    end: int
    text: str
    predicted: Label | None
    corrected: Label | None
    is_awaited: bool

    @property
    def label(self) -> Label | None:
        return self.corrected or self.predicted
