"""Debates as a reviewer meets them: in a list, and as something to read."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.records.debates import Answers, Mention, Stage


@dataclass(frozen=True, slots=True)
class ListedDebate:
    key: str
    title: str
    corpus: str
    speakers: int
    """Those in its graph: none if it came in after the last run."""
    scored: int
    wrong: int
    """Under the model as trained."""

    @property
    def name(self) -> str:
        return self.key if self.title in ("", self.key) else f"{self.key} · {self.title}"


@dataclass(frozen=True, slots=True)
class Turn:
    """One speech, without the tokens that only the models read."""

    document_id: int
    key: str
    speaker: str
    stage: Stage
    text: str
    mentions: tuple[Mention, ...]


@dataclass(frozen=True, slots=True)
class Transcript:
    turns: tuple[Turn, ...]
    answers: Answers
    names: Mapping[str, str]
    """What to call each speaker, since a corpus may know them only by a number."""

    def name(self, speaker: str) -> str:
        return self.names.get(speaker, speaker)
