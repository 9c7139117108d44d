"""What a sentence classifier may learn from."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

from core.opinion.folds import folds_by_document
from core.opinion.orientation import Lexicon
from core.opinion.settings import Settings
from core.opinion.vectors import Embedder, Vectors
from core.records.codebook import Codebook
from core.records.labels import Meaning
from core.records.progress import Progress
from core.text.tagging import Tagged

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    """A sentence to classify."""

    id: int
    document_id: int
    tagged: Tagged
    topic: str = ""


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    sentence: TaggedSentence
    labels: tuple[str, ...]
    """Where evaluators differ, each of their labels counts for its share."""
    is_taught: bool = False
    """Whether it was picked for labelling with predictions in view, and so is no fair sample."""
    weight: float = 1
    """How far it should move a shipped model's choice of group."""


@dataclass(frozen=True, slots=True)
class TypedArticle:
    """An article whose sentences inherit its class."""

    id: int
    is_opinion: bool
    sentences: Sequence[Tagged]


class TrainingData(ABC):
    """Each part is loaded when a classifier first asks, and is then shared with the others."""

    def __init__(
        self,
        examples: Sequence[LabelledSentence],
        codebook: Codebook,
        settings: Settings,
        progress: Progress,
    ) -> None:
        self.examples = examples
        self.codebook = codebook
        self.settings = settings
        self.progress = progress
        self._shared: dict[Hashable, Any] = {}

    @abstractmethod
    def articles(self) -> Sequence[TypedArticle]:
        """A sample with about as many sentences of fact as of opinion. May raise `MissingData`."""

    @property
    def keeps_judged_articles(self) -> bool:
        """Whether `articles` had to include those that hold a judged sentence."""
        return False

    @abstractmethod
    def lexicon(self) -> Lexicon: ...

    @abstractmethod
    def opinions(self) -> Sequence[Tagged]:
        """A large random sample of sentences that are probably opinions."""

    @abstractmethod
    def search(self, phrase: str) -> Collection[int]:
        """The ids of the documents that hold a phrase."""

    def vectors(self, embedder: Embedder, sentences: Sequence[TaggedSentence]) -> Vectors:
        return embedder.embed([sentence.tagged.text for sentence in sentences], self.progress)

    def story(self, document_id: int) -> int:
        """A number that a document shares with its reprints."""
        return document_id

    def is_english(self, sentence_id: int) -> bool:
        return True

    @cached_property
    def examples_by_meaning(self) -> Sequence[LabelledSentence]:
        """The English examples, with their labels replaced by the labels' meanings.

        A label that means nothing teaches nothing.
        """
        meaning = self.codebook.meaning
        return [
            replace(each, labels=tuple(meaning(it) or Meaning.UNCERTAIN for it in each.labels))
            for each in self.examples
            if self.is_english(each.sentence.id)
        ]

    @cached_property
    def folds(self) -> Mapping[int, int]:
        """The fold of each labelled sentence, by its id."""
        sentences = [example.sentence for example in self.examples]
        keyed = [(self.story(sentence.document_id), sentence.tagged.text) for sentence in sentences]
        folds = folds_by_document(keyed, self.settings.seed)
        return {sentence.id: fold for sentence, fold in zip(sentences, folds, strict=True)}

    def without(self, ids: Collection[int]) -> Self:
        """A copy in which these sentences have no labels.

        They keep their folds, so stay held out.
        """
        left_out, fewer = set(ids), copy.copy(self)
        fewer.folds = self.folds
        fewer.examples = [each for each in self.examples if each.sentence.id not in left_out]
        vars(fewer).pop("examples_by_meaning", None)
        fewer._shared = {}
        return fewer

    def shared(self, build: Callable[..., T], *arguments: Hashable) -> T:
        """`build(self, *arguments)`, worked out once for all the classifiers that need it."""
        key = (build, arguments)
        if key not in self._shared:
            self._shared[key] = build(self, *arguments)
        built: T = self._shared[key]
        return built
