"""Sentences as Review lists them: with a prediction, and any correction, note and tags."""

from dataclasses import dataclass

from core.records.documents import DocumentKind


@dataclass(frozen=True, slots=True)
class Remarks:
    """What a reviewer has entered on one sentence."""

    correction: str | None = None
    note: str = ""
    tags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ListedSentence:
    id: int
    key: str
    text: str
    document_id: int
    kind: DocumentKind
    origin: str
    """The document's title and source, or the speaker and the debate."""
    predicted: str | None
    confidence: float | None
    previous: str | None
    """The prediction before the last run, if it was another."""
    remarks: Remarks


@dataclass(frozen=True, slots=True)
class MarkedSentence:
    """A sentence in its document. One that awaits a judgment has no labels."""

    id: int
    start: int
    end: int
    text: str
    predicted: str | None
    corrected: str | None
    is_awaited: bool

    @property
    def label(self) -> str | None:
        return self.corrected or self.predicted
