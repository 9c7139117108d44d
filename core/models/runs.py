"""A model, built in or imported, a run of it, and the choice of one to show."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from core.coding.codebook.labels import Level
from core.coding.judgments import Standard

COMPARED_WITH = "(compared with)"
"""Among what a run has learned: the model whose labels its changes are counted from."""


class Task(StrEnum):
    """What a model predicts, and what an evaluation scores."""

    DOCUMENTS = "documents"
    SENTENCES = "sentences"
    WORDS = "words"
    POLARITY = "polarity"
    STANCE = "stance"


class Input(StrEnum):
    """A part of a study that a run or an evaluation can read. The values are stored."""

    TEXT = "text"
    """Every sentence, and the language of its document."""
    ARTICLES = "articles"
    """The articles, with their types and splits."""
    LABELS = "labels"
    """The codebook, and the judgments, rulings and corrections that count."""
    DEBATES = "debates"
    """The speeches, with their votes, parties, movers and mentions."""
    CORRECTED_REFERENCES = "corrected references"
    OWN_SENTENCE_MODELS = "own sentence models"
    OWN_ARTICLE_MODELS = "own article models"
    OWN_SPEAKER_MODELS = "own speaker models"


_OF_SENTENCES = (Input.TEXT, Input.ARTICLES, Input.LABELS)
READ_BY_MODELS = {
    Task.SENTENCES: _OF_SENTENCES,
    Task.POLARITY: _OF_SENTENCES,
    Task.WORDS: (Input.TEXT,),
    Task.DOCUMENTS: (Input.ARTICLES,),
    Task.STANCE: (Input.DEBATES, Input.CORRECTED_REFERENCES),
}
READ_BY_EVALUATIONS = READ_BY_MODELS | {
    Task.SENTENCES: (*_OF_SENTENCES, Input.OWN_SENTENCE_MODELS),
    Task.POLARITY: (*_OF_SENTENCES, Input.OWN_SENTENCE_MODELS),
    Task.DOCUMENTS: (Input.ARTICLES, Input.OWN_ARTICLE_MODELS),
    Task.STANCE: (Input.DEBATES, Input.OWN_SPEAKER_MODELS),
}


class SawLabels(StrEnum):
    """The importer's answer to “was it trained on this study's labels?”."""

    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Model:
    """A built-in or imported model. Its name is unique only within its task."""

    task: Task
    name: str
    saw_labels: SawLabels | None = None
    """Given for every imported model, and for no built-in one."""
    is_chat: bool = False
    """Whether it is a language model that Aisle asks. It counts as imported: Aisle can't fit it."""

    @property
    def is_imported(self) -> bool:
        return self.saw_labels is not None


class Purpose(StrEnum):
    """What a run is for. A model has at most one current run for each purpose.

    An evaluation may train on a fixed split, or on newer labels, so what it scored is kept apart:
    its figures then lead to their own errors, and it never changes what a study exports.
    """

    PREDICTION = "prediction"
    EVALUATION = "evaluation"


@dataclass(frozen=True)
class Run:
    id: int
    model: Model
    purpose: Purpose
    settings: Mapping[str, Any]
    started_at: str
    classes: tuple[str, ...]
    """The labels that it can give a sentence, as they were called when it ran."""
    is_main: bool
    """Whether it is the run that is read where no model is named."""
    is_partial: bool
    """Whether it was asked about only some of the study. Its predictions say which part."""
    is_stale: bool
    """Whether anything that it read has changed since it started."""


@dataclass(frozen=True, slots=True)
class ModelChoice:
    """The model whose predictions are listed. Without a name, the main model."""

    name: str = ""
    task: Task = Task.SENTENCES
    purpose: Purpose = Purpose.PREDICTION

    @property
    def of_articles(self) -> bool:
        """Whether its labels are of whole articles, each listed by its first sentence."""
        return self.task is Task.DOCUMENTS

    def for_browsing(self) -> "ModelChoice":
        """Itself if it labels sentences beyond those that were scored, or else the main model."""
        is_whole = self.task is Task.SENTENCES and self.purpose is Purpose.PREDICTION
        return self if is_whole else MAIN_MODEL


MAIN_MODEL = ModelChoice()


@dataclass(frozen=True, slots=True)
class ErrorsLink:
    """Which errors Review is to list: those behind a row of Results, or else the main model's."""

    task: Task = Task.SENTENCES
    model: str = ""
    standard: Standard | None = None
    level: Level | None = None
    """Given where it is not the task's usual one."""
