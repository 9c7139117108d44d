"""A model's scores as measurements."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from core.records.evaluations import Measurement, Remark, Subject, defined
from core.statistics.scores import Scores

T = TypeVar("T")


def commonest(labels: Iterable[T]) -> T:
    return Counter(labels).most_common(1)[0][0]


def with_coverage(model: Measurement, scores: Scores | None, in_gold: int) -> Measurement:
    """Say so if a model has no prediction for some of the gold's items."""
    unpredicted = in_gold - (scores.count if scores else 0)
    if not unpredicted:
        return model
    return replace(
        model,
        figures={**model.figures, **defined(unpredicted=unpredicted)},
        remarks=(*model.remarks, Remark.WITHOUT_UNPREDICTED),
    )


def with_scores(model: Measurement, scores: Scores | None) -> list[Measurement]:
    """The model's measurement with its headline figures, and then one for each class."""
    if scores is None:
        return [replace(model, figures={**model.figures, **defined(count=0)}, predictions_of="")]
    headline = defined(
        count=scores.count,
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
    )
    return [replace(model, figures={**model.figures, **headline}), *by_class]
