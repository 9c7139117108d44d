"""Two models on the same items: which is better, in plain words and as a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

from core.base.imports import on_first_use
from core.base.wording import counted
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import FACT_OR_OPINION, Question
from core.coding.judgments import Standard
from core.models.runs import Model, Task
from core.models.scoring.evaluation_tables import ABOUT_SETS, remark_in_words
from core.models.scoring.evaluations import Splitting, training_remark
from core.models.scoring.scorer import Gold, Key
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Column, Row, Table

with on_first_use():
    from core.statistics import scores

_ITEMS = {Task.DOCUMENTS: "article", Task.STANCE: "speaker"}
_CLUSTERS = {Task.DOCUMENTS: "article", Task.STANCE: "debate"}


class Verdicts(NamedTuple):
    """An item's gold label, and what each model said."""

    gold: str
    first: str
    second: str


@dataclass(frozen=True)
class ModelLabels(Generic[Key]):
    """What a model said of the items on which it may be scored."""

    model: Model
    labels: Mapping[Key, str]


@dataclass(frozen=True)
class ModelComparison:
    first: Model
    second: Model
    test: "scores.PairedTest"
    only_first_right: Mapping[Any, Verdicts]
    only_second_right: Mapping[Any, Verdicts]
    """These two are by the items' keys."""
    standard: Standard | None = None
    level: Level | None = None
    """Like the standard, given for sentences alone."""
    split: Splitting | None = None
    """How articles were held out from a built-in model."""
    question: Question = FACT_OR_OPINION

    @property
    def task(self) -> Task:
        return self.first.task

    @property
    def is_by_accuracy(self) -> bool:
        """Stance is reported as accuracy, as in the papers, and so is gold of a single class."""
        return self.task is Task.STANCE or self.test.macro_f1.difference.value is None

    @property
    def score(self) -> "scores.PairedScore":
        return self.test.accuracy if self.is_by_accuracy else self.test.macro_f1


def compare(
    gold: Gold[Key], first: ModelLabels[Key], second: ModelLabels[Key], seed: int = 0
) -> ModelComparison | None:
    """The paired test on the items that count for both models, or None if there are none."""
    ones, others = gold.guesses(first.labels), gold.guesses(second.labels)
    items = {
        key: Verdicts(label, ones[key], others[key])
        for key, label in gold.labels.items()
        if key in ones and key in others
    }
    if not items:
        return None
    truths, firsts, seconds = zip(*items.values(), strict=True)
    clusters = [gold.clusters[key] for key in items]
    return ModelComparison(
        first.model,
        second.model,
        scores.paired_test(truths, firsts, seconds, clusters, seed, gold.question.labels_in),
        {key: it for key, it in items.items() if it.first == it.gold != it.second},
        {key: it for key, it in items.items() if it.second == it.gold != it.first},
        gold.standard,
        gold.level if gold.standard else None,
        question=gold.question,
    )


def conclusion(comparison: ModelComparison) -> str:
    """Which model is better, by how much, and how sure that is."""
    first, second, test = comparison.first.name, comparison.second.name, comparison.test
    score = comparison.score
    measure = "accuracy" if comparison.is_by_accuracy else "macro-F1"
    interval = score.difference.interval
    if interval is None:
        finding = f"With {_clusters(comparison)}, there is too little to tell which is better"
    elif interval[0] > 0:
        finding = f"{first} is better than {second}"
    elif interval[1] < 0:
        finding = f"{first} is worse than {second}"
    else:
        finding = f"The difference between {first} and {second} could be chance"
    figures = f"{score.first.value:.3f} against {score.second.value:.3f}"
    return (
        f"{finding}: {measure} {figures} on {_items(comparison, test.count)}, "
        f"a difference of {score.difference.show()}."
    )


def who_is_right(comparison: ModelComparison) -> str:
    return (
        f"Only {comparison.first.name} is right on "
        f"{_items(comparison, len(comparison.only_first_right))}, "
        f"and only {comparison.second.name} on {len(comparison.only_second_right):,}."
    )


def training_notes(comparison: ModelComparison) -> list[str]:
    """What was said of each imported model's training."""
    models = (comparison.first, comparison.second)
    return [f"{model.name}: {_training(model)}" for model in models if model.is_imported]


def comparison_in_words(comparison: ModelComparison) -> str:
    """The conclusion, where each model alone is right, and how any imported one was trained."""
    return " ".join([conclusion(comparison), who_is_right(comparison), *training_notes(comparison)])


def comparison_table(comparison: ModelComparison) -> Table:
    test, first, second = comparison.test, comparison.first, comparison.second
    columns = (
        Column("macro_f1", "Macro-F1"),
        Column("accuracy", "Accuracy"),
        Column("only_right", "Right alone", Unit.COUNT),
    )

    def row(name: str, *cells: Estimate, note: str = "") -> Row:
        return Row(name, dict(zip((it.key for it in columns), cells, strict=False)), note)

    f1, accuracy = test.macro_f1, test.accuracy
    alone = [
        Estimate(len(each)) for each in (comparison.only_first_right, comparison.only_second_right)
    ]
    against = f", against {comparison.standard.full_name}" if comparison.standard else ""
    against += f", {comparison.split.phrase}" if comparison.split else ""
    return Table(
        "comparison",
        f"{first.name} and {second.name} on {_items(comparison, test.count)}{against}",
        columns,
        (
            row(first.name, f1.first, accuracy.first, alone[0], note=_training(first)),
            row(second.name, f1.second, accuracy.second, alone[1], note=_training(second)),
            row("difference", f1.difference, accuracy.difference),
        ),
        f"The 95% intervals come from resampling {_clusters(comparison)}, once for both models."
        + f" {ABOUT_SETS}" * comparison.question.is_multiple,
    )


def _training(model: Model) -> str:
    return remark_in_words(training_remark(model)) if model.is_imported else ""


def _items(comparison: ModelComparison, count: int) -> str:
    return counted(count, _ITEMS.get(comparison.task, comparison.question.noun))


def _clusters(comparison: ModelComparison) -> str:
    return counted(comparison.test.clusters, _CLUSTERS.get(comparison.task, "document"))
