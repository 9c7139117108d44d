"""The sample's agreement, standards and accuracy, short enough for one screen."""

from core.annotation.summaries import levels_table, standards_table
from core.records.labels import Level
from core.records.results import Column, Figure, Row, StoredEvaluation, Table, Task, Unit
from core.study.file import Study
from core.workflows.agreement import study_agreement
from core.workflows.evaluating import stored_evaluations
from core.workflows.gold import study_standards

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
    cells: dict[str, Figure | str] = {}
    for model in _MODELS:
        # Where there is a row for each standard, the first is A's.
        rows = (row for row in stored.evaluation.tables[0].rows if row.name == model.key)
        cells[model.key] = next((row.cells.get(column, "") for row in rows), "")
    note = "Scored before the latest changes to the study." if stored.is_stale else ""
    return Row(question, cells, note)
