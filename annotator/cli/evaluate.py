from pathlib import Path

import click

from annotator.cli.model_options import settings_options
from annotator.cli.options import PATH, json_option, study_argument
from annotator.cli.output import note, print_json, print_table, progress_bar
from core.opinion.settings import Settings
from core.records.graph import Splitting
from core.records.results import Figure, Row, Table, Task, Unit
from core.records.wording import SAMPLE_NOTICE
from core.study.file import Study
from core.workflows.evaluating import Trial, evaluate


@click.command()
@study_argument
@click.argument("task", type=click.Choice([str(task) for task in Task], case_sensitive=False))
@click.option(
    "--split",
    type=click.Choice([str(split) for split in Splitting], case_sensitive=False),
    help="Ten folds, or the corpus's own split. By default stance uses folds, "
    "and documents their split if they have one.",
)
@click.option(
    "--lexicon", type=PATH, metavar="FILE", help="An outside word list to score `words` on."
)
@settings_options
@json_option
def command(
    study_path: Path,
    task: str,
    split: str | None,
    lexicon: Path | None,
    settings: Settings,
    as_json: bool,
) -> None:
    """Score the classifiers, and keep the tables for the Results page and the report."""
    trial = Trial(Task(task), Splitting(split) if split else None, settings, lexicon)
    with Study(study_path) as study, progress_bar() as progress:
        evaluation = evaluate(study, trial, progress)
        if study.setting("sample"):
            note(SAMPLE_NOTICE)
    if as_json:
        main, *others = evaluation.tables
        print_json({**_table(main), "tables": {table.key: _table(table) for table in others}})
    else:
        for table in evaluation.tables:
            print_table(table)


def _table(table: Table) -> dict[str, object]:
    return {
        "title": table.title,
        "note": table.note,
        "rows": [_row(table, row) for row in table.rows],
    }


def _row(table: Table, row: Row) -> dict[str, object]:
    """Every row has every column, so that a script need not ask first."""
    fields: dict[str, object] = {"name": row.name}
    for column in table.columns:
        cell = row.cells.get(column.key)
        if not isinstance(cell, Figure):
            fields[column.key] = cell if column.unit is Unit.TEXT else None
            continue
        is_count = column.unit is Unit.COUNT and cell.value is not None
        fields[column.key] = round(cell.value or 0) if is_count else cell.value
        if cell.interval:
            fields[f"{column.key}_interval"] = cell.interval
    return {**fields, "note": row.note}
