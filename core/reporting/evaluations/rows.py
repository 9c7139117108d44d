"""A measurement as a row of a table, with its remarks in words."""

from collections.abc import Iterable, Mapping, Sequence

from core.records.estimates import Estimate, Unit
from core.records.evaluations import Measurement, Remark
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.models import Task
from core.records.wording import counted
from core.reporting.tables import Column, ErrorsLink, Row, Table

MACRO_F1 = Column("macro_f1", "macro-F1")
ACCURACY = Column("accuracy", "accuracy", Unit.PERCENT)

_REMARKS = {
    Remark.NEEDS_BOTH_TYPES: "It needs several articles of each of these two types.",
    Remark.NEEDS_PARTIES: "Needs the speakers' parties.",
    Remark.WITHOUT_WORDNET: "Without WordNet, similarity compares words and phrases only. "
    "Downloading WordNet adds synsets.",
    Remark.KEEPS_JUDGED_ARTICLES: "Most typed articles hold a judged sentence, so they stay in "
    "training, and each sentence is predicted without its own article.",
    Remark.WITHOUT_FITTED_SENTENCES: "It is not scored on the {fitted} that it was fitted on.",
    Remark.WITHOUT_UNPREDICTED: "It is not scored on the {unpredicted} for which it has no such "
    "prediction.",
    Remark.TRAINED_ON_LABELS: "Imported, and trained on this study's labels, so its scores are "
    "too high.",
    Remark.NOT_TRAINED_ON_LABELS: "Imported, and said not to be trained on this study's labels.",
    Remark.MAYBE_TRAINED_ON_LABELS: "Imported. If it was trained on this study's labels, its "
    "scores are too high.",
    Remark.NEEDS_POLARITY_LABELS: "The codebook has no labels that mean positive and negative.",
    Remark.FITTED_SENTENCES_HELD_OUT: "Each sentence that the model was fitted on is predicted "
    "by a fit without its fold.",
}
_REMARKS_OF_TASK = {
    Task.SENTENCES: {
        Remark.NEEDS_JUDGMENTS: "It needs judged sentences. Label a block, or merge judgments.",
    },
    Task.POLARITY: {
        Remark.NEEDS_JUDGMENTS: "It needs opinions judged as positive, negative or neutral.",
        Remark.NEEDS_TEXT: "It needs more text, so that words meet both positive and negative "
        "seeds.",
    },
    Task.WORDS: {Remark.NEEDS_TEXT: "It needs more text: no word of the list meets these seeds."},
}
_WHY_UNDEFINED = {
    "macro_f1": "Every gold label is the same.",
    "balanced_accuracy": "Every gold label is the same.",
    "recall": "No gold label is of this class.",
    "f1": "No gold label is of this class.",
    "precision": "Precision is undefined for a class that is never predicted.",
}


def remark_in_words(remark: Remark) -> str:
    return _REMARKS[remark]


def row(
    task: Task,
    measurement: Measurement,
    columns: Iterable[Column],
    texts: Mapping[str, str] | None = None,
    name: str = "",
) -> Row:
    """A measurement as a row. Text columns are filled from `texts`, or else from its scope."""
    note = _note(task, measurement)
    text_cells = {**measurement.scope, **(texts or {})}
    cells: dict[str, Estimate | str] = {}
    for column in columns:
        if column.unit is not Unit.TEXT:
            reason = _WHY_UNDEFINED.get(column.key, "") if measurement.count() else note
            cells[column.key] = measurement.figures.get(column.key, Estimate(None, reason=reason))
        elif column.key in text_cells:
            cells[column.key] = text_cells[column.key]
    return Row(name or measurement.name, cells, note, _errors(task, measurement))


def count_column(items: str) -> Column:
    return Column("count", items, Unit.COUNT)


def class_columns(*first: Column) -> tuple[Column, ...]:
    return (
        *first,
        Column("class", "class", Unit.TEXT),
        count_column("in gold"),
        Column("recall", "recall"),
        Column("precision", "precision"),
        Column("f1", "F"),
    )


def table(
    task: Task,
    key: str,
    title: str,
    columns: Sequence[Column],
    measurements: Iterable[Measurement],
    note: str = "",
) -> Table:
    rows = tuple(row(task, measurement, columns) for measurement in measurements)
    return Table(key, title, tuple(columns), rows, note)


def _note(task: Task, measurement: Measurement) -> str:
    wording = _REMARKS | _REMARKS_OF_TASK.get(task, {})
    item = "article" if task is Task.DOCUMENTS else "sentence"
    counts = {key: counted(measurement.count(key), item) for key in ("fitted", "unpredicted")}
    remarks = (wording[remark].format(**counts) for remark in measurement.remarks)
    return " ".join(filter(None, [measurement.failure, *remarks]))


def _errors(task: Task, measurement: Measurement) -> ErrorsLink | None:
    if not measurement.predictions_of:
        return None
    standard, level = measurement.scope.get("standard"), measurement.scope.get("level")
    return ErrorsLink(
        task,
        measurement.predictions_of,
        Standard(standard) if standard else None,
        Level(level) if level else None,
    )
