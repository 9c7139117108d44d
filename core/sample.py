"""The sample study: made-up debates and news, taken through the same steps as any data."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from tempfile import TemporaryDirectory

from core.base.errors import Refusal
from core.base.files import home
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.coding.agreement.wording import levels_table
from core.coding.codebook.labels import Level
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.labelling import open_block
from core.coding.rounds.protocol import Protocol
from core.coding.standards.gold import standards_table
from core.coding.standards.settling import study_standards
from core.evaluating import EvaluationRequest, evaluate, stored_evaluations
from core.findings.model_results import evaluation_tables
from core.importing import import_files
from core.merging import merge_files
from core.models.runs import Task
from core.models.scoring.evaluations import StoredEvaluation
from core.predicting import predict
from core.statistics.estimates import Estimate, Unit
from core.studies import check_name_of_new_study, create_study
from core.study.file import STUDY_SUFFIX, Study
from core.tables.columns import TEXT, InputColumn
from core.tables.reading import open_table
from core.tables.results import Column, Row, Table
from core.tables.writing import write_table

with on_first_use():
    from core.coding.agreement import in_study

NEWCOMER = "You"
MODELS = tuple(f"Model {number}" for number in range(1, 10))

# Ten blocks of 28. All but four of the newcomer's are shared, so their labels move the agreement.
PROTOCOL = Protocol(
    topics=("ferry fares", "wind farm", "rent control", "school meals"), documents=10, overlap=12
)

SECOND_LABEL_CHANCE = 0.45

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


@dataclass(frozen=True, slots=True)
class SampleLabel:
    """A sentence as a model labelled it, with another label where one can be argued for."""

    label: str
    second_label: str | None
    second_note: str


def sample_path() -> Path:
    return home() / f"sample{STUDY_SUFFIX}"


def build_sample(path: Path, *, progress: Progress = silent) -> None:
    """A sample that is there already stays as the user left it."""
    if not path.exists():
        _build(path, progress)
    with Study(path) as study:
        if not study.is_sample:
            raise Refusal(f"{path} holds another study. Give the sample a new name.")


def sample_labels() -> dict[str, SampleLabel]:
    """Of every sentence of the articles, by its text."""
    columns = [TEXT, InputColumn("label"), InputColumn("second_label"), InputColumn("second_note")]
    with (
        as_file(files("resources") / "sample" / "readings.csv") as path,
        open_table(path, columns) as table,
    ):
        return {
            row["text"]: SampleLabel(
                row["label"],
                row["second_label"] or None,
                row["second_note"],
            )
            for row in table.rows
        }


def _build(path: Path, progress: Progress) -> None:
    """Work elsewhere and copy at the end, so that an interrupted build leaves no study."""
    check_name_of_new_study(path)
    with (
        TemporaryDirectory(prefix="aisle-") as scratch,
        create_study(Path(scratch, path.name)) as study,
    ):
        _fill(study, Path(scratch, "judgments.csv"), progress)
        with suppress(OSError):  # saving will say what is wrong with the folder
            path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():  # another window may have been quicker
            study.save_copy(path)


def _fill(study: Study, sheet: Path, progress: Progress) -> None:
    study.mark_as_sample()
    sample = files("resources") / "sample"
    with as_file(sample / "articles.jsonl") as articles, as_file(sample / "debates.csv") as debates:
        import_files(study, [articles, debates], progress=progress)
    draw_blocks(study, PROTOCOL, [*MODELS, NEWCOMER], progress=progress)
    write_table(sheet, ["id", "evaluator", "label", "note"], _model_judgments(study))
    merge_files(study, [sheet], progress=progress)
    predict(study, progress=progress)
    for task in Task:
        evaluate(study, EvaluationRequest(task), progress)


def _model_judgments(study: Study) -> Iterator[tuple[str, str, str, str]]:
    """The models share one reading, and differ in which second labels they happen to take."""
    readings = sample_labels()
    for model in MODELS:
        for item in open_block(study, model).items:
            reading = readings[item.text]
            chance = random.Random(f"{model} {item.text}").random()
            if reading.second_label and chance < SECOND_LABEL_CHANCE:
                yield item.token, model, reading.second_label, reading.second_note
            else:
                yield item.token, model, reading.label, ""


def sample_summary(study: Study) -> tuple[Table, ...]:
    latest = {each.evaluation.task: each for each in stored_evaluations(study)}
    scored = (each for task, each in latest.items() if task in _QUESTIONS)
    return (
        levels_table(in_study.study_agreement(study)),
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
    request, column = _QUESTIONS[stored.evaluation.task]
    cells: dict[str, Estimate | str] = {}
    for model in _MODELS:
        # Where there is a row for each standard, the first is A's.
        rows = (
            row for row in evaluation_tables(stored.evaluation)[0].rows if row.name == model.key
        )
        cells[model.key] = next((row.cells.get(column, "") for row in rows), "")
    note = "Scored before the latest changes to the study." if stored.is_stale else ""
    return Row(request, cells, note)
