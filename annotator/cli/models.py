from pathlib import Path

import click

from annotator.cli.options import (
    PATH,
    OneOf,
    column_option,
    encoding_option,
    json_option,
    labels_option,
    question_option,
    sheet_option,
    study_about,
    study_argument,
)
from annotator.cli.output import note, print_json, print_rows, progress_bar
from core.models.listing import UNITS, list_models, remove_model
from core.models.runs import SawLabels
from core.tables.input_files import FileOptions

LISTED_ROWS = 20
_TASKS = {unit: task for task, unit in UNITS.items()}
unit_option = click.option(
    "--unit",
    type=click.Choice(list(_TASKS), case_sensitive=False),
    help="What the model predicts, where that is in doubt.",
)


@click.group()
def command() -> None:
    """List the models, and add or remove your own."""


@command.command("list")
@study_argument
@question_option
@json_option
def list_(study_path: Path, question_name: str | None, as_json: bool) -> None:
    """Show each model that has predictions in the study."""
    with study_about(study_path, question_name) as study:
        models = list_models(study)
    if as_json:
        rows = [
            {
                "name": each.name,
                "unit": each.unit,
                "imported": each.run.model.is_imported,
                "saw_labels": each.run.model.saw_labels,
                "predictions": each.predictions,
                "main": each.run.is_main,
                "stale": each.run.is_stale,
            }
            for each in models
        ]
        print_json({"rows": rows})
    elif models:
        cells = ([it.name, it.unit, it.origin, f"{it.predictions:,}", it.remarks] for it in models)
        print_rows(["model", "of", "", "predictions", ""], cells, numeric=[3])
    else:
        note("No model has predictions yet. Run `aisle predict`, or `aisle models add`.")


@command.command()
@study_argument
@question_option
@click.argument("path", metavar="FILE", type=PATH)
@click.option("--name", required=True, help="What to call the model.")
@click.option(
    "--saw-labels",
    type=OneOf(SawLabels),
    default="unknown",
    show_default=True,
    help="Whether it was trained on this study's labels or votes. Results repeat your answer.",
)
@unit_option
@labels_option
@column_option
@encoding_option
@sheet_option
@json_option
def add(
    study_path: Path,
    question_name: str | None,
    path: Path,
    name: str,
    saw_labels: SawLabels,
    unit: str | None,
    labels: dict[str, str],
    columns: dict[str, str],
    encoding: str,
    sheet: str,
    as_json: bool,
) -> None:
    """Add a model of your own from a table of its predictions.

    For sentences or articles, the table has `id` or `text`, and `label`. It may have
    `confidence`, or a column of probabilities for each label. For speakers it has `debate`,
    `speaker`, and either `probability` of support or `score` in log-odds.
    """
    from core.own_models import TableSettings, add_model

    options = FileOptions(encoding=encoding, sheet=sheet)
    settings = TableSettings(_TASKS.get(unit or ""), labels, columns, options)
    with study_about(study_path, question_name) as study, progress_bar() as progress:
        added = add_model(study, path, name, saw_labels, settings, progress=progress)
    if as_json:
        print_json(
            {
                "name": name,
                "unit": UNITS[added.task],
                "predictions": added.predicted,
                "unmatched": added.unmatched,
                "empty": added.empty,
            }
        )
    else:
        click.echo(f"Added {name}. {added.summary}")
    for line in added.lines(LISTED_ROWS):
        note(line)


@command.command()
@study_argument
@question_option
@click.argument("name")
@unit_option
def remove(study_path: Path, question_name: str | None, name: str, unit: str | None) -> None:
    """Remove a model that you added, with its predictions."""
    with study_about(study_path, question_name) as study:
        for each in remove_model(study, name, _TASKS.get(unit or "")):
            note(f"Removed {each.name}, a model of {each.unit}.")
