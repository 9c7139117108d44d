"""Scores, laid out as tables."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from core.opinion.scores import Scores
from core.records.results import Column, Errors, Figure, Row, Table, Unit

T = TypeVar("T")

MAJORITY = "majority"
"""The baseline that always answers with the gold's commonest class."""

MACRO_F1 = Column("macro_f1", "macro-F1")
ACCURACY = Column("accuracy", "accuracy", Unit.PERCENT)
BALANCED_ACCURACY = Column("balanced_accuracy", "balanced accuracy", Unit.PERCENT)


@dataclass(frozen=True)
class Scored:
    """One method on one set of gold labels."""

    name: str
    scores: Scores | None
    """None if the method could not be scored, for the reason in the note."""
    note: str = ""
    errors: Errors | None = None
    context: Mapping[str, Figure | str] = field(default_factory=dict)
    """Cells that the scores don't give."""

    def figure(self, column: Column) -> Figure:
        if isinstance(own := self.context.get(column.key), Figure):
            return own
        return getattr(self.scores, column.key) if self.scores else Figure(None, reason=self.note)


def commonest(labels: Iterable[T]) -> T:
    return Counter(labels).most_common(1)[0][0]


def summary_table(
    key: str,
    title: str,
    results: Sequence[Scored],
    *,
    context: Sequence[Column] = (),
    items: str,
    figures: Sequence[Column],
    note: str,
) -> Table:
    rows = (
        Row(
            result.name,
            {
                **result.context,
                "count": Figure(result.scores.count if result.scores else 0),
                **{column.key: result.figure(column) for column in figures},
            },
            result.note,
            result.errors if result.scores else None,
        )
        for result in results
    )
    columns = (*context, Column("count", items, Unit.COUNT), *figures)
    return Table(key, title, columns, tuple(rows), note)


def class_tables(
    title: str, results: Sequence[Scored], context: Sequence[Column] = (), key: str = "classes"
) -> list[Table]:
    """Recall, precision and F for each class: one table, or none if nothing was scored."""
    rows = tuple(
        Row(
            result.name,
            {
                **result.context,
                "class": str(name),
                "count": Figure(scores.count),
                "recall": scores.recall,
                "precision": scores.precision,
                "f1": scores.f1,
            },
            errors=result.errors,
        )
        for result in results
        if result.scores
        for name, scores in result.scores.by_class.items()
    )
    columns = (
        *context,
        Column("class", "class", Unit.TEXT),
        Column("count", "in gold", Unit.COUNT),
        Column("recall", "recall"),
        Column("precision", "precision"),
        Column("f1", "F"),
    )
    return [Table(key, title, columns, rows)] if rows else []
