"""The tables of the sentence classifiers, on each gold standard."""

from collections.abc import Iterator

from core.records.estimates import Unit
from core.records.evaluations import Evaluation, Measurement, Remark, Subject
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.models import Task
from core.records.wording import counted
from core.reporting.evaluations.rows import ACCURACY, MACRO_F1, class_columns, count_column, table
from core.reporting.tables import Column, Row, Table

_STANDARD = Column("standard", "standard", Unit.TEXT)
_TITLES = {Task.SENTENCES: "Fact or opinion", Task.POLARITY: "Polarity"}
_HEADLINES = {Task.SENTENCES: (MACRO_F1, ACCURACY), Task.POLARITY: (ACCURACY, MACRO_F1)}
_WHY_LEFT_OUT = {Task.SENTENCES: "as uncertain", Task.POLARITY: "with other labels"}
_INTERVALS = "Whatever learns from labels is scored out-of-fold. Intervals are 95%, over documents."


def tables(evaluation: Evaluation) -> Iterator[Table]:
    task = evaluation.task
    title = "Sentences" if "own_labels" in evaluation.settings else _TITLES[task]
    yield from _of_level(evaluation, None, (task, "classes"), title)
    yield from _of_level(evaluation, Level.FINE, ("fine", "fine_classes"), "Labels within groups")
    yield _pruning(evaluation.of(Subject.PRUNING))


def _of_level(
    evaluation: Evaluation, level: Level | None, keys: tuple[str, str], title: str
) -> Iterator[Table]:
    """The headline figures, and those of each class. The task's own level is not named."""
    task = evaluation.task
    standards, models, by_class = (
        [each for each in evaluation.of(subject) if each.scope.get("level") == level]
        for subject in (Subject.STANDARD, Subject.MODEL, Subject.CLASS)
    )
    columns = (_STANDARD, count_column("sentences"), *_HEADLINES[task])
    about = "; ".join(filter(None, (_about(each, task) for each in standards)))
    note = f"{_INTERVALS} Here, {about}." if about else _INTERVALS
    yield table(task, keys[0], title, columns, models, note)
    yield table(task, keys[1], f"{title}, by class", class_columns(_STANDARD), by_class)


def _about(standard: Measurement, task: Task) -> str:
    name = Standard(standard.name).full_name
    if Remark.NOTHING_TO_SCORE in standard.remarks:
        return f"{name} has none to score"
    if same := standard.scope.get("same_as"):
        return f"{name} is the same as {Standard(same).full_name}"
    if left_out := standard.count("left_out"):
        return f"{name} leaves out {counted(left_out, 'sentence')} {_WHY_LEFT_OUT[task]}"
    return ""


def _pruning(rounds: list[Measurement]) -> Table:
    sets = sorted({key for each in rounds for key in each.figures if key.startswith("set_")})
    columns = (
        Column("round", "round", Unit.COUNT),
        *(Column(key, f"by set {key.removeprefix('set_')}", Unit.COUNT) for key in sets),
        Column("left", "left", Unit.COUNT),
    )
    early = "It stopped before a class fell below half its size."
    rows = tuple(
        Row(each.name, each.figures, early if each.count("stopped_early") else "")
        for each in rounds
    )
    title = "Training sentences that multiple naive Bayes dropped"
    return Table("dropped", title, columns, rows, is_diagnostic=True)
