"""Sentences as a reviewer meets them: with a prediction, and with what was made of it."""

from dataclasses import dataclass

from core.records.documents import DocumentKind
from core.records.labels import Coarse, Label

AnyLabel = Label | Coarse


def any_label(name: str | None) -> AnyLabel | None:
    """A classifier without polarity says `opinion`, which is none of the seven labels."""
    if name is None:
        return None
    return Coarse.OPINION if name == Coarse.OPINION else Label(name)


@dataclass(frozen=True, slots=True)
class Remarks:
    """What a reviewer has entered on one sentence."""

    correction: Label | None = None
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
    predicted: AnyLabel | None
    confidence: float | None
    previous: Label | None
    """The prediction before the last run, if it was another."""
    remarks: Remarks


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
