"""What a sentence classifier may learn from, in folds that keep it from what it is to predict."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from core.base.progress import Progress
from core.coding.codebook.labels import Meaning
from core.coding.codebook.questions import Question
from core.models.opinion.orientation import Lexicon
from core.models.settings import Settings
from core.text.copies import fingerprint, held_together
from core.text.tagging import Tagged, tag

Vectors = NDArray[np.int8]
"""A row for each sentence, as precise as the study keeps it."""

T = TypeVar("T")

SENTENCE_FOLDS = 10
ARTICLE_FOLDS = 5


@dataclass(frozen=True)
class Embedder:
    name: str
    edition: str
    """Changes whenever the vectors would, so that the old ones are no longer used."""
    width: int
    embed: Callable[[Sequence[str], Progress], Vectors]


@dataclass(frozen=True)
class TaggedSentence:
    """A sentence to classify. It is tagged only if a model asks, since that is slow."""

    id: int
    document_id: int
    text: str
    topic: str = ""
    is_long: bool = False
    """Whether it is a paragraph or an article."""

    @cached_property
    def tagged(self) -> Tagged:
        return tag(self.text, self.is_long)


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
        question: Question,
        settings: Settings,
        progress: Progress,
    ) -> None:
        self.labelled = [each.sentence for each in examples]
        """Also those whose labels teach nothing, since a standard may still hold them."""
        self.examples = [each for each in examples if each.labels]
        self.question = question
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
        return embedder.embed([sentence.text for sentence in sentences], self.progress)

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
        meaning = self.question.meaning
        return [
            replace(each, labels=tuple(meaning(it) or Meaning.UNCERTAIN for it in each.labels))
            for each in self.examples
            if self.is_english(each.sentence.id)
        ]

    @cached_property
    def folds(self) -> Mapping[int, int]:
        """The fold of each labelled sentence, by its id."""
        sentences = self.labelled
        keyed = [(self.story(sentence.document_id), sentence.text) for sentence in sentences]
        folds = folds_by_document(keyed, self.settings.seed)
        return {sentence.id: fold for sentence, fold in zip(sentences, folds, strict=True)}

    def outside(
        self, fold: int | None, examples: Sequence[LabelledSentence]
    ) -> dict[int, LabelledSentence]:
        """By position, those of the examples from which a fold's predictions may learn."""
        return {at: it for at, it in enumerate(examples) if self.folds[it.sentence.id] != fold}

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


def folds_by_document(sentences: Sequence[tuple[Hashable, str]], seed: int) -> list[int]:
    """A fold for each (story, text). Stories that share a sentence share a fold.

    A fold follows from its first story alone, so that new labels don't deal the old ones anew.
    """
    firsts = (sentences[first][0] for first in held_together(sentences))
    return [int(fingerprint(f"{seed} in {story}"), 16) % SENTENCE_FOLDS for story in firsts]


def folds_by_class(
    texts: Sequence[str], classes: Sequence[bool], stories: Sequence[int], seed: int
) -> list[int]:
    """A fold for each article, with the classes spread evenly and each story in one fold.

    `stories` gives the same number to an article and its reprints.
    """
    text_of = dict(zip(stories, texts, strict=True))
    keys = [fingerprint(f"{seed} in {text_of[story]}") for story in stories]
    dealt = sorted(set(zip(classes, keys, strict=True)))
    folds = {key: turn % ARTICLE_FOLDS for turn, (_, key) in enumerate(dealt)}
    return [folds[key] for key in keys]


def rows_by_fold(
    folds: Mapping[int, int], sentences: Iterable[TaggedSentence]
) -> dict[int | None, list[int]]:
    """The positions of these sentences, by fold. Those without a label are under None."""
    rows: dict[int | None, list[int]] = {}
    for row, sentence in enumerate(sentences):
        rows.setdefault(folds.get(sentence.id), []).append(row)
    return rows
