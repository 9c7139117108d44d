"""What a sentence classifier is, and what it may learn from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

from core.opinion.folds import folds_by_document
from core.opinion.orientation import Lexicon
from core.opinion.settings import Settings
from core.records.arrays import Floats
from core.records.errors import Refusal
from core.records.labels import Label
from core.records.progress import Progress
from core.text.tagging import Tagged

T = TypeVar("T")


class Lacking(Refusal):
    """The study lacks what a method learns from."""


@dataclass(frozen=True, slots=True)
class Case:
    """A sentence to classify."""

    id: int
    document_id: int
    tagged: Tagged
    topic: str = ""


@dataclass(frozen=True, slots=True)
class Example:
    case: Case
    labels: tuple[Label, ...]
    """Where evaluators differ, each of their labels counts for its share."""


@dataclass(frozen=True, slots=True)
class TypedArticle:
    """An article whose sentences inherit its class."""

    id: int
    is_opinion: bool
    sentences: Sequence[Tagged]


class SentenceClassifier(Protocol):
    def opinion(self, cases: Sequence[Case]) -> Floats:
        """How far each is an opinion, from 0 to 1. Never by a model that saw its answer."""


class PolarityClassifier(Protocol):
    def polarity(self, cases: Sequence[Case]) -> list[Label]:
        """Positive, negative or neutral, supposing that each is an opinion."""


class Materials(ABC):
    """Each part is loaded when a classifier first asks, and is then shared with the others."""

    def __init__(self, examples: Sequence[Example], settings: Settings, progress: Progress) -> None:
        self.examples = examples
        self.settings = settings
        self.progress = progress
        self._shared: dict[Hashable, Any] = {}

    @abstractmethod
    def articles(self) -> Sequence[TypedArticle]:
        """A sample with about as many sentences of fact as of opinion. May raise `Lacking`."""

    @abstractmethod
    def lexicon(self) -> Lexicon: ...

    @abstractmethod
    def opinions(self) -> Sequence[Tagged]:
        """A large random sample of sentences that are probably opinions."""

    @abstractmethod
    def search(self, phrase: str) -> Collection[int]:
        """The ids of the documents that hold a phrase."""

    @cached_property
    def folds(self) -> Mapping[int, int]:
        """The fold of each labelled sentence, by its id."""
        cases = [example.case for example in self.examples]
        sentences = [(case.document_id, case.tagged.text) for case in cases]
        folds = folds_by_document(sentences, self.settings.seed)
        return {case.id: fold for case, fold in zip(cases, folds, strict=True)}

    def shared(self, build: Callable[..., T], *arguments: Hashable) -> T:
        """`build(self, *arguments)`, worked out once for all the classifiers that need it."""
        key = (build, arguments)
        if key not in self._shared:
            self._shared[key] = build(self, *arguments)
        built: T = self._shared[key]
        return built
