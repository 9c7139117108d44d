"""The tables and the plot of word orientation."""

from collections.abc import Iterator, Sequence

from core.records.estimates import Unit
from core.records.evaluations import MAJORITY, Evaluation, Measurement, Subject
from core.records.models import Task
from core.records.wording import counted
from core.reporting.evaluations.rows import ACCURACY, class_columns, count_column, row
from core.reporting.tables import Column, Plot, Row, Table

_COLUMNS = (
    Column("coverage", "coverage", Unit.PERCENT),
    count_column("answers"),
    Column("balanced_accuracy", "balanced accuracy", Unit.PERCENT),
    ACCURACY,
    Column("overall", "with the rest guessed", Unit.PERCENT),
)
_LINES = {"overall": "the rest guessed", "balanced_accuracy": "scored only"}


def tables(evaluation: Evaluation) -> Iterator[Table]:
    source = evaluation.settings.get("word_list", "TextBlob's and VADER's adjectives")
    note = (
        f"Against {source}, without the seeds. The answers of {evaluation.settings['draws']} "
        "draws of seeds are pooled. “With the rest guessed” is the balanced accuracy if a coin "
        "decides each word that has no score. Intervals are 95%, over words."
    )
    for words in _kinds_of_word(evaluation):
        rows = _rows(evaluation.of(Subject.MODEL, words=words), _COLUMNS)
        yield Table(words.replace(" ", "_"), f"Orientation of {words}", _COLUMNS, rows, note)

    columns = class_columns(Column("words", "words", Unit.TEXT))
    rows = _rows(evaluation.of(Subject.CLASS), columns)
    yield Table("classes", "Orientation, by class", columns, rows)


def plots(evaluation: Evaluation) -> list[Plot]:
    by_seeds = {
        words: [each for each in evaluation.of(Subject.MODEL, words=words) if each.name != MAJORITY]
        for words in _kinds_of_word(evaluation)
    }
    lines = {
        f"{words}, {name}": tuple(each.value(key) for each in measurements)
        for words, measurements in by_seeds.items()
        for key, name in _LINES.items()
    }
    pairs = tuple(each.scope["pairs"] for each in by_seeds["adjectives"])
    title = "Word orientation by the number of seeds"
    return [Plot(title, "pairs of seeds", "balanced accuracy", pairs, lines)]


def _kinds_of_word(evaluation: Evaluation) -> list[str]:
    return list(dict.fromkeys(each.scope["words"] for each in evaluation.of(Subject.MODEL)))


def _rows(measurements: Sequence[Measurement], columns: Sequence[Column]) -> tuple[Row, ...]:
    def name(measurement: Measurement) -> str:
        pairs = measurement.scope.get("pairs")
        return counted(int(pairs), "pair") if pairs else measurement.name

    return tuple(row(Task.WORDS, each, columns, name=name(each)) for each in measurements)
