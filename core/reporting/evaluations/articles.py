"""The tables of the classifiers of whole articles."""

from collections.abc import Iterator

from core.records.estimates import Unit
from core.records.evaluations import Evaluation, Subject
from core.reporting.evaluations.rows import (
    ACCURACY,
    MACRO_F1,
    class_columns,
    count_column,
    row,
    table,
)
from core.reporting.tables import Column, Table

# By the types that were scored: the table's key, and the types in words.
_TYPES = {
    "all": ("documents", "news and business against editorial and letter"),
    "two": ("two_types", "news against editorial"),
}


def tables(evaluation: Evaluation) -> Iterator[Table]:
    task = evaluation.task
    columns = (count_column("articles"), MACRO_F1, ACCURACY)
    for types, (key, title) in _TYPES.items():
        scored = evaluation.of(Subject.MODEL, types=types)
        yield table(task, key, f"Articles: {title}", columns, scored, _method(evaluation))

    by_class = class_columns(Column("types", "types", Unit.TEXT))
    rows = tuple(
        row(task, each, by_class, {"types": _TYPES[each.scope["types"]][1]})
        for each in evaluation.of(Subject.CLASS)
    )
    yield Table("classes", "Articles, by class", by_class, rows)


def _method(evaluation: Evaluation) -> str:
    settings = evaluation.settings
    if "articles_per_type" not in settings:  # nothing could be trained
        return ""
    how = f"In {settings['folds']} folds" if "folds" in settings else "On the articles' own split"
    return (
        f"{how}, with up to {settings['articles_per_type']:,} of each type. "
        "Intervals are 95%, from a bootstrap over articles."
    )
