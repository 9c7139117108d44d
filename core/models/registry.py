"""Every built-in model of sentences, polarity and articles. A new one is a file and a line here.

A model's code is imported when it is first used, so this is light enough for `--help`.
"""

from dataclasses import dataclass
from enum import Enum, auto
from pkgutil import resolve_name
from typing import Any

from core.base.errors import Refusal
from core.coding.codebook.labels import Level, Meaning
from core.coding.codebook.questions import Question
from core.corpus.documents import Unit
from core.models.encoder.base import ENCODER, MULTILINGUAL, Pretrained
from core.models.predictions import POLARITIES
from core.models.runs import Model, Task
from core.models.scoring.evaluations import Remark
from core.models.settings import FEATURE_SETS, WordClasses

_SENTENCES, _POLARITY, _ARTICLES = Task.SENTENCES, Task.POLARITY, Task.DOCUMENTS
_ENCODER = {
    "is_taught": True,
    "on_request": True,
    "pretrained": ENCODER,
    "seen_test": "core.models.encoder.shipped:was_fitted_on",
}
_ANY_LENGTH = {"reads_any_length": True}
_FOR_ANY_CODEBOOK = {
    "is_taught": True,
    "on_request": True,
    "reads_any_language": True,
} | _ANY_LENGTH

_DEFAULTS = ("tuned", "words")
"""The first that applies to a study's codebook."""


class Need(Enum):
    """What a model can't do without."""

    MEANINGS = auto()
    """A codebook in whose labels fact and opinion, or the polarities, can be said."""
    ARTICLE_TYPES = auto()
    LABELS = auto()
    LEXICON = auto()


@dataclass(frozen=True)
class ModelSpec:
    name: str
    task: Task
    needs: tuple[Need, ...]
    loader: str
    """`module:name` of its `Classifier`, or for articles of its `DocumentMethod`."""
    arguments: tuple[object, ...] = ()
    """What the classifier takes after the training data."""
    is_taught: bool = False
    """Whether it learns from the study's labels, so that retraining it can help."""
    on_request: bool = False
    """Evaluations leave it out until it has predicted the study, unless it is the default."""
    reads_any_language: bool = False
    """The others are for English, and leave documents in other languages unpredicted."""
    reads_any_length: bool = False
    """The others are for sentences, and run on longer texts only when they are named."""
    seen_test: str = ""
    """`module:name` of a test for the texts that it predicts by a fit that learned from them."""
    pretrained: Pretrained | None = None
    """What has to be downloaded before it can run."""

    @property
    def model(self) -> Model:
        return Model(self.task, self.name)

    @property
    def is_here(self) -> bool:
        return not self.pretrained or self.pretrained.is_fetched

    def load(self) -> Any:
        return resolve_name(self.loader)

    def limits_for(self, question: Question) -> tuple[Remark, ...]:
        """How a model that was made for sentences falls short on longer texts."""
        if question.unit is Unit.SENTENCE:
            return ()
        if self.pretrained and self.pretrained.is_adapted and question.has_meanings:
            return (Remark.BY_AVERAGE_SENTENCE,)
        if Need.MEANINGS not in self.needs:
            return ()
        return (Remark.BY_AVERAGE_SENTENCE if self.reads_any_length else Remark.MADE_FOR_SENTENCES,)

    def applies_to(self, question: Question) -> bool:
        if Need.MEANINGS not in self.needs:
            return True
        if question.is_multiple:
            return False
        if self.task is Task.POLARITY:
            return len(polarity_labels(question)) > 1
        opinions = {question.from_meaning(each) for each in POLARITIES} - {None}
        return bool(question.from_meaning(Meaning.FACT) and opinions)


def _spec(
    name: str, task: Task, needs: tuple[Need, ...], loader: str, *arguments: object, **options: Any
) -> ModelSpec:
    return ModelSpec(name, task, needs, f"core.models.{loader}", arguments, **options)


_MEANINGS, _LABELS = (Need.MEANINGS,), (Need.LABELS,)
_PAPER, _LEXICON = (Need.MEANINGS, Need.ARTICLE_TYPES), (Need.MEANINGS, Need.LEXICON)

MODELS = [
    *(
        _spec(f"similarity-{by}", _SENTENCES, _PAPER, "opinion.similarity:SimilarityClassifier", it)
        for by, it in (("score", False), ("frequency", True))
    ),
    *(
        _spec(f"{name}-{size}", _SENTENCES, _PAPER, "opinion.bayes:SentenceBayes", size, prunes)
        for name, prunes in (("bayes", False), ("multiple-bayes", True))
        for size in FEATURE_SETS
    ),
    _spec("starter", _SENTENCES, _MEANINGS, "opinion.tuned:StarterClassifier", **_ANY_LENGTH),
    _spec(
        "tuned",
        _SENTENCES,
        _MEANINGS,
        "opinion.tuned:TunedClassifier",
        is_taught=True,
        **_ANY_LENGTH,
    ),
    _spec("words", _SENTENCES, _LABELS, "opinion.words:WordClassifier", **_FOR_ANY_CODEBOOK),
    _spec(
        "encoder", _SENTENCES, (), "encoder.classifier:EncoderClassifier", **_ENCODER, **_ANY_LENGTH
    ),
    _spec(
        "multilingual",
        _SENTENCES,
        _LABELS,
        "encoder.classifier:MultilingualClassifier",
        pretrained=MULTILINGUAL,
        **_FOR_ANY_CODEBOOK,
    ),
    *(
        _spec(it.value, _POLARITY, _LEXICON, "opinion.paper:OrientationPolarity", it)
        for it in WordClasses
    ),
    _spec("starter", _POLARITY, _MEANINGS, "opinion.tuned:StarterPolarity"),
    _spec("tuned", _POLARITY, _MEANINGS, "opinion.tuned:TunedPolarity"),
    _spec("encoder", _POLARITY, _MEANINGS, "encoder.classifier:EncoderPolarity", **_ENCODER),
    _spec("bayes", _ARTICLES, (Need.ARTICLE_TYPES,), "opinion.articles:BAYES"),
    _spec("tuned", _ARTICLES, (Need.ARTICLE_TYPES,), "opinion.articles:TUNED"),
]


def specs(task: Task, question: Question | None = None) -> list[ModelSpec]:
    """A task's models, or those of them that apply to a codebook."""
    of_task = (spec for spec in MODELS if spec.task is task)
    return [spec for spec in of_task if question is None or spec.applies_to(question)]


def find_spec(task: Task, name: str) -> ModelSpec | None:
    return next((spec for spec in specs(task) if spec.name == name.casefold()), None)


def default_spec(task: Task, question: Question) -> ModelSpec:
    usable = {spec.name: spec for spec in specs(task, question)}
    return next(usable[name] for name in _DEFAULTS if name in usable)


def sentence_spec(name: str, question: Question) -> ModelSpec:
    """The sentence model that a user named."""
    spec = find_spec(Task.SENTENCES, name)
    names = ", ".join(each.name for each in specs(Task.SENTENCES, question))
    if spec is None:
        raise Refusal(f"There is no built-in sentence model {name!r}. Choose from {names}.")
    if question.is_multiple and not spec.applies_to(question):
        raise Refusal(
            f"{spec.name} gives one label, and this question takes several. Choose {names}."
        )
    if not spec.applies_to(question):
        raise Refusal(
            f"{spec.name} tells fact from opinion, and the codebook doesn't say which label or "
            f"group means each. Fill in its `means` column, or choose {names}."
        )
    return spec


def scored_classes(question: Question, level: Level) -> list[str]:
    """A level's classes, but for one that is uncertain or off the scale: that is no answer."""
    answers = [it for it in question if not it.is_off_scale and it.means != Meaning.UNCERTAIN]
    given = {question.class_of(each.label, level) for each in answers}
    return [each for each in question.classes(level) if each in given or question.is_multiple]


def polarity_labels(question: Question) -> tuple[str, ...]:
    """The labels that mean positive, negative or neutral, where only one means each."""
    meant = [[each.label for each in question if each.means == it] for it in POLARITIES]
    return tuple(labels[0] for labels in meant if len(labels) == 1 and not question.is_multiple)


def opinion_labels(question: Question) -> set[str]:
    """The labels and groups that mean an opinion of any kind."""
    others = (None, Meaning.FACT, Meaning.UNCERTAIN)
    every = () if question.is_multiple else (*question.classes(Level.FINE), *question.groups)
    return {each for each in every if question.meaning(each) not in others}
