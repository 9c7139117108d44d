"""What Results shows of a study's models: its tasks, and the tables of their evaluations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

from core.coding.codebook.labels import Level
from core.coding.store.codebook import load_question
from core.debates.evaluation_tables import STANCE_VARIANTS
from core.evaluating import applicable_tasks, has_fixed_split, stored_evaluations
from core.findings.model_results import evaluation_plots, evaluation_tables
from core.models.choosing import is_english, suited_specs
from core.models.listing import units
from core.models.opinion.word_lists import find_wordnet
from core.models.runs import Task
from core.models.scoring.evaluation_tables import (
    PAPER_VARIANTS,
)
from core.models.scoring.evaluations import Evaluation, Splitting, StoredEvaluation
from core.models.scoring.published import PUBLISHED, SOURCE
from core.statistics.estimates import Estimate
from core.study.file import Study
from core.tables.results import Column, Plot, Row, Table

OUT_OF_DATE = "Out of date: the study has changed since these figures were worked out."

_TITLES = {
    Task.SENTENCES: "Fact or opinion",
    Task.POLARITY: "Polarity",
    Task.STANCE: "Support or oppose",
    Task.DOCUMENTS: "Article types",
    Task.WORDS: "Word orientation",
}
_VARIANTS = {**PAPER_VARIANTS, Task.STANCE: STANCE_VARIANTS}
_HEADLINES = ("speaker_accuracy", "macro_f1", "balanced_accuracy", "f1", "precision")
_MAIN_KEYS = (Task.SENTENCES, Task.POLARITY, Task.STANCE, Task.DOCUMENTS, "fine")


def is_variant(row: Row) -> bool:
    """Whether it is of one of the papers' methods, or of a step towards Aisle's own."""
    return any(row.name in names for names in _VARIANTS.values())


def headline(table: Table) -> Column | None:
    """The column by which its rows are judged."""
    keys = ("accuracy",) if table.key == Task.POLARITY else _HEADLINES
    return next((column for key in keys for column in table.columns if column.key == key), None)


@dataclass(frozen=True)
class Scored:
    """A stored evaluation, as Results shows it."""

    split: Splitting | None
    seed: int
    made_at: str
    is_stale: bool
    has_lost_predictions: bool
    has_variants: bool
    tables: Sequence[Table]
    plots: Sequence[Plot]
    leaders: Sequence[Table]
    """The main tables without the papers' variants, and with the best model first."""
    by_class: Sequence[Table]
    """Of the same models."""


@dataclass(frozen=True)
class TaskResults:
    task: Task
    title: str
    class_names: Mapping[str, str]
    has_paper: bool
    """Whether a paper's methods apply to this study."""
    lacks_wordnet: bool
    has_fixed_split: bool
    scored: Sequence[Scored]
    """The latest evaluation on each split, the oldest first."""


def study_results(study: Study) -> list[TaskResults]:
    """Each task that the study has, whether it has been evaluated or not."""
    stored, tasks, found = stored_evaluations(study), applicable_tasks(study), []
    question = load_question(study)
    own = {} if question.has_meanings else {Task.SENTENCES: units(study)[Task.SENTENCES]}
    names = {it: question.name_of(it) for level in Level for it in question.classes(level)}
    for task in (it for it in _TITLES if it in tasks):
        its = [it for it in stored if it.evaluation.task is task]
        if is_of_question := task in (Task.SENTENCES, Task.POLARITY):
            has_paper = any(it.name in _VARIANTS[task] for it in suited_specs(study, task))
        else:  # the debates of a study in another language may be in English
            has_paper = is_english(study) or any(_has_variants(it.evaluation) for it in its)
        found.append(
            TaskResults(
                task,
                own.get(task, _TITLES[task]).capitalize(),
                names if is_of_question else {},
                has_paper,
                task is Task.SENTENCES and has_paper and find_wordnet() is None,
                has_fixed_split(study, task),
                list(map(_scored, its)),
            )
        )
    return found


def _has_variants(evaluation: Evaluation) -> bool:
    task = evaluation.task
    return task is Task.WORDS or any(it.name in _VARIANTS[task] for it in evaluation.measurements)


def _scored(stored: StoredEvaluation) -> Scored:
    evaluation = stored.evaluation
    tables, plots = evaluation_tables(evaluation), evaluation_plots(evaluation)
    brief = list(_without_variants(evaluation.task, tables))
    if stored.is_stale:
        tables, brief = ([it.out_of_date(OUT_OF_DATE) for it in each] for each in (tables, brief))
        plots = [replace(it, note=f"{it.note} {OUT_OF_DATE}") for it in plots]
    return Scored(
        evaluation.split,
        int(evaluation.settings.get("seed", 0)),
        stored.made_at,
        stored.is_stale,
        stored.has_lost_predictions,
        _has_variants(evaluation),
        tables,
        plots,
        [_best_first(it) for it in brief if it.key.partition(":")[0] in _MAIN_KEYS],
        [it for it in brief if it.key.endswith("classes")],
    )


def _without_variants(task: Task, tables: Sequence[Table]) -> Iterator[Table]:
    for table in tables if task in _VARIANTS else ():
        rows = tuple(row for row in table.rows if row.name not in _VARIANTS[task])
        ours = (it for it in table.columns if not it.key.startswith((PUBLISHED.key, SOURCE.key)))
        yield replace(table, columns=tuple(ours), rows=rows, caution="")


def _best_first(table: Table) -> Table:
    """Each standard's rows stay together. Those with no figure come last."""
    column = headline(table)
    standards = list(dict.fromkeys(row.cells.get("standard") for row in table.rows))

    def place(row: Row) -> tuple[int, float]:
        cell = column and row.cells.get(column.key)
        figure = cell.value if isinstance(cell, Estimate) else None
        return standards.index(row.cells.get("standard")), inf if figure is None else -figure

    return replace(table, rows=tuple(sorted(table.rows, key=place)))
