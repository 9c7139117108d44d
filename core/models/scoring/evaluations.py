"""Evaluations as numbers. `evaluation_tables` makes tables and plots of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING

from core.corpus.documents import Unit
from core.models.runs import Model, SawLabels, Task
from core.statistics.estimates import Estimate

if TYPE_CHECKING:
    from core.statistics.scores import Scores

MAJORITY = "majority"
"""The baseline that always answers with the commonest class."""
MANY_CLASSES = 24
"""With more, only those that occur are listed, and no matrix of them is drawn."""
CROSS_VALIDATED = "-cross-validated"
"""Ends the name of a row that also counts the sentences on which a shipped model was fitted."""


class Splitting(StrEnum):
    """How articles or debates are divided into those to learn from and those to score."""

    FOLDS = "folds"
    FIXED = "fixed"
    """The corpus's own training, development and test parts."""

    @property
    def phrase(self) -> str:
        return "in folds" if self is Splitting.FOLDS else "on the fixed split"


class Subject(StrEnum):
    """What a measurement is of. The values are stored."""

    MODEL = "model"
    """A model's headline figures."""
    CLASS = "class"
    """Its recall, precision and F for one class."""
    STANDARD = "standard"
    """How much of a gold standard could be scored."""
    PRUNING = "pruning"
    """The training sentences that one round of multiple naive Bayes dropped."""
    CORPUS = "corpus"
    """How many debates, speeches and speakers of a corpus were scored."""
    DEVELOPMENT_FOLD = "development fold"
    """A stance model's accuracy under one choice of the fold that it is tuned on."""
    SPREAD = "spread"
    """The worst, mean and best of those choices."""
    LINKS = "links"
    PARTY = "party"


class Remark(StrEnum):
    """Something that a reader must know about a measurement. The values are stored."""

    NEEDS_JUDGMENTS = "needs-judgments"
    NEEDS_TEXT = "needs-text"
    NEEDS_BOTH_TYPES = "needs-both-types"
    NEEDS_PARTIES = "needs-parties"
    NOTHING_TO_SCORE = "nothing-to-score"
    WITHOUT_WORDNET = "without-wordnet"
    KEEPS_JUDGED_ARTICLES = "keeps-judged-articles"
    WITHOUT_FITTED_SENTENCES = "without-fitted-sentences"
    """The figure `fitted` says how many were left out."""
    FITTED_SENTENCES_HELD_OUT = "fitted-sentences-held-out"
    WITHOUT_UNPREDICTED = "without-unpredicted"
    """The figure `unpredicted` says how many had no prediction at the level that was scored."""
    NEEDS_POLARITY_LABELS = "needs-polarity-labels"
    TRAINED_ON_LABELS = "trained-on-labels"
    NOT_TRAINED_ON_LABELS = "not-trained-on-labels"
    MAYBE_TRAINED_ON_LABELS = "maybe-trained-on-labels"
    PROMPTED = "prompted"
    PROMPT_EDITED = "prompt-edited"
    WITHOUT_QUOTED = "without-quoted"
    """The figure `fitted` says how many were left out for being quoted in the prompt."""
    MADE_FOR_SENTENCES = "made-for-sentences"
    BY_AVERAGE_SENTENCE = "by-average-sentence"
    WHOLE_OF_CONVOTE = "whole-of-convote"


@dataclass(frozen=True, slots=True)
class Measurement:
    """Figures for one model on one set of items."""

    subject: Subject
    name: str
    """Of the model, baseline, standard or corpus."""
    figures: Mapping[str, Estimate] = field(default_factory=dict)
    """One that is undefined is left out."""
    scope: Mapping[str, str] = field(default_factory=dict)
    """Which items were counted: a standard, a class, a corpus."""
    remarks: tuple[Remark, ...] = ()
    failure: str = ""
    """The refusal with which a model declined to run. It may name a file, so it is kept whole."""
    predictions_of: str = ""
    """The model whose stored predictions were scored, so that Review can list their errors."""

    def value(self, key: str) -> float | None:
        return self.figures[key].value if key in self.figures else None

    def count(self, key: str = "count") -> int:
        return round(self.value(key) or 0)


@dataclass(frozen=True, slots=True)
class Evaluation:
    task: Task
    measurements: tuple[Measurement, ...]
    settings: Mapping[str, str | int] = field(default_factory=dict)
    """How it was run: the split, the seed, the word list. Where they are not those of the papers'
    study, also the `question`'s name, its `kind` and the `unit`."""

    @property
    def unit(self) -> Unit:
        return Unit(str(self.settings.get("unit", Unit.SENTENCE)))

    @property
    def split(self) -> Splitting | None:
        return Splitting(str(self.settings["split"])) if "split" in self.settings else None

    def of(self, subject: Subject, **scope: str) -> list[Measurement]:
        return [
            each
            for each in self.measurements
            if each.subject is subject and scope.items() <= each.scope.items()
        ]


@dataclass(frozen=True, slots=True)
class StoredEvaluation:
    evaluation: Evaluation
    made_at: str
    is_stale: bool
    """Whether anything that it read has changed since."""
    has_lost_predictions: bool
    """Whether one on the other split has replaced them. Running it again brings them back."""


def training_remark(imported: Model) -> Remark:
    """The remark for what the user said of a model's training, which Aisle can't check."""
    if imported.is_chat:
        return Remark.PROMPTED if imported.saw_labels is SawLabels.NO else Remark.PROMPT_EDITED
    if imported.saw_labels is SawLabels.UNKNOWN:
        return Remark.MAYBE_TRAINED_ON_LABELS
    is_trained = imported.saw_labels is SawLabels.YES
    return Remark.TRAINED_ON_LABELS if is_trained else Remark.NOT_TRAINED_ON_LABELS


def defined(**figures: Estimate | float | None) -> dict[str, Estimate]:
    """A measurement's figures, from estimates and bare numbers."""
    given = ((key, it) for key, it in figures.items() if it is not None)
    estimates = {key: it if isinstance(it, Estimate) else Estimate(float(it)) for key, it in given}
    return {key: estimate for key, estimate in estimates.items() if estimate.value is not None}


def measured(
    model: Measurement, scores: "Scores | None", in_gold: int | None = None
) -> list[Measurement]:
    """The model's measurement with its headline figures, and then one for each class.

    Given how many items are `in_gold`, it remarks on any that the model has not predicted.
    """
    count = scores.count if scores else 0
    figures, remarks = {**model.figures, **defined(count=count)}, model.remarks
    if in_gold is not None and count < in_gold:
        figures |= defined(unpredicted=in_gold - count)
        remarks = (*remarks, Remark.WITHOUT_UNPREDICTED)
    if scores is None:
        return [replace(model, figures=figures, remarks=remarks, predictions_of="")]
    figures |= defined(
        macro_f1=scores.macro_f1,
        accuracy=scores.accuracy,
        balanced_accuracy=scores.balanced_accuracy,
    )
    by_class = (
        Measurement(
            Subject.CLASS,
            model.name,
            defined(count=each.count, recall=each.recall, precision=each.precision, f1=each.f1),
            {**model.scope, "class": name},
            predictions_of=model.predictions_of,
        )
        for name, each in scores.by_class.items()
        if each.count or each.precision.value is not None or len(scores.by_class) <= MANY_CLASSES
    )
    return [replace(model, figures=figures, remarks=remarks), *by_class]
