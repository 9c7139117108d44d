"""The sample's agreement, standards and accuracy, short enough for one screen."""

from core.records.estimates import Estimate, Unit
from core.records.evaluations import (
    StoredEvaluation,
)
from core.records.labels import Level
from core.records.models import Task
from core.reporting.agreement_tables import levels_table
from core.reporting.evaluations import evaluation_tables
from core.reporting.standard_tables import standards_table
from core.reporting.tables import Column, Row, Table
from core.study.file import Study
from core.workflows.annotation.agreement import study_agreement
from core.workflows.annotation.gold import study_standards
from core.workflows.evaluating import stored_evaluations

# Each task's row, and the column of its evaluation that holds the accuracy.
_QUESTIONS = {
    Task.DOCUMENTS: ("Articles: fact or opinion", "accuracy"),
    Task.SENTENCES: ("Sentences: fact or opinion", "accuracy"),
    Task.POLARITY: ("Sentences: polarity", "accuracy"),
    Task.STANCE: ("Speakers: support or oppose", "speaker_accuracy"),
}
_MODELS = (
    Column("tuned", "Default model", Unit.PERCENT),
    Column("majority", "Majority baseline", Unit.PERCENT),
)


def sample_summary(study: Study) -> tuple[Table, ...]:
    scored = (each for each in stored_evaluations(study) if each.evaluation.task in _QUESTIONS)
    return (
        levels_table(study_agreement(study)),
        standards_table(study_standards(study), Level.FINE),
        Table(
            "accuracy",
            "Accuracy",
            _MODELS,
            tuple(map(_accuracy_row, scored)),
            "Sentences are scored against standard A. Intervals are 95%.",
        ),
    )


def _accuracy_row(stored: StoredEvaluation) -> Row:
    question, column = _QUESTIONS[stored.evaluation.task]
    cells: dict[str, Estimate | str] = {}
    for model in _MODELS:
        # Where there is a row for each standard, the first is A's.
        rows = (
            row for row in evaluation_tables(stored.evaluation)[0].rows if row.name == model.key
        )
        cells[model.key] = next((row.cells.get(column, "") for row in rows), "")
    note = "Scored before the latest changes to the study." if stored.is_stale else ""
    return Row(question, cells, note)
