from pathlib import Path
from typing import Any

import click

from annotator.cli.options import (
    PATH,
    OneOf,
    json_option,
    labels_option,
    question_option,
    said_by,
    study_about,
    study_argument,
    table_options,
)
from annotator.cli.output import note, print_json, print_rows, progress_bar
from core.models.listing import list_models, remove_model, units
from core.models.runs import SawLabels, Task
from core.study.file import Study

LISTED_ROWS = 20
_TASKS = {
    "sentences": Task.SENTENCES,
    "paragraphs": Task.SENTENCES,
    "articles": Task.DOCUMENTS,
    "article-types": Task.DOCUMENTS,
    "speakers": Task.STANCE,
}
unit_option = click.option(
    "--unit",
    type=click.Choice(list(_TASKS), case_sensitive=False),
    help="What the model predicts, where that is in doubt.",
)


def _task(study: Study, unit: str | None) -> Task | None:
    """Where articles are coded whole, `articles` means the answers about them."""
    return Task.SENTENCES if unit == units(study)[Task.SENTENCES] else _TASKS.get(unit or "")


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
@table_options
@json_option
def add(
    study_path: Path,
    question_name: str | None,
    path: Path,
    name: str,
    saw_labels: SawLabels,
    unit: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Add a model of your own from a table of its predictions.

    For sentences or articles, the table has `id` or `text`, and `label` or a column named after
    the question. It may have `confidence`, `rationale`, or a column of probabilities for each
    label. For speakers it has `debate`, `speaker`, and either `probability` of support or `score`
    in log-odds. The results of an OpenAI batch are read as they are.
    """
    from core.own_models import TableSettings, add_model

    with study_about(study_path, question_name) as study, progress_bar() as progress:
        settings = TableSettings(_task(study, unit)).told(said_by(options))
        added = add_model(study, path, name, saw_labels, settings, progress=progress)
    if as_json:
        print_json(
            {
                "name": name,
                "unit": added.unit,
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
        for each in remove_model(study, name, _task(study, unit)):
            note(f"Removed {each.name}, a model of {each.unit}.")
