"""The sample study: made-up debates and news, taken through the same steps as any data."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from tempfile import TemporaryDirectory

from core.corpus.columns import TEXT, InputColumn
from core.corpus.input_tables import open_table
from core.exchange.table_writer import write_table
from core.records.errors import Refusal
from core.records.models import Task
from core.records.progress import Progress, silent
from core.records.rounds import Protocol
from core.study.file import STUDY_SUFFIX, Study
from core.system.home import home
from core.workflows.annotation.blocks import draw_blocks
from core.workflows.annotation.labelling import open_block
from core.workflows.annotation.merging import merge_files
from core.workflows.corpus.importing import import_files
from core.workflows.evaluating import EvaluationRequest, evaluate
from core.workflows.predicting import predict
from core.workflows.studies import check_name_of_new_study

NEWCOMER = "You"
MODELS = tuple(f"Model {number}" for number in range(1, 10))

# Ten blocks of 28. All but four of the newcomer's are shared, so their labels move the agreement.
PROTOCOL = Protocol(
    topics=("ferry fares", "wind farm", "rent control", "school meals"), documents=10, overlap=12
)

SECOND_LABEL_CHANCE = 0.45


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
        Study.create(Path(scratch, path.name)) as study,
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
