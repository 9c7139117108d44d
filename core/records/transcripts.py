"""Debates as Review shows them: as a row of a list, and as a transcript."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.records.debates import Answers, Mention, Stage


@dataclass(frozen=True, slots=True)
class ListedDebate:
    key: str
    title: str
    corpus: str
    speakers: int
    """Those in its graph: none if the model's run does not cover it."""
    scored: int
    wrong: int
    """Under the model as trained."""

    @property
    def name(self) -> str:
        return debate_name(self.key, self.title)


def debate_name(key: str, title: str) -> str:
    return key if title in ("", key) else f"{key} · {title}"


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
