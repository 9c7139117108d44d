from collections.abc import Callable
from dataclasses import replace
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
from annotator.cli.output import note, print_json, print_rows, print_table, progress_bar, table_json
from core.base.wording import counted
from core.corpus.units import unit_of
from core.models.chat.connection import BOUNDS, KEYCHAIN, Connection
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
    """List the models, add your own, or have a language model code."""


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


def _setting(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    default, flag = getattr(Connection, name), f"--{name.replace('_', '-')}"
    within = click.IntRange(*BOUNDS[name])
    return click.option(flag, type=within, metavar="N", help=f"{help} The default is {default:,}.")


@command.command()
@study_argument
@click.argument("name")
@click.option("--url", required=True, help="The server's address, which usually ends in /v1.")
@click.option("--model", required=True, metavar="ID", help="What the server calls the model.")
@click.option(
    "--key-from",
    default="",
    metavar="VARIABLE",
    help=f"The environment variable that holds the key, or `{KEYCHAIN}` for the system's.",
)
@click.option("--prompt", type=PATH, help="A text file to send in place of the guidelines.")
@_setting("seed", "Another seed asks everything afresh, to compare two runs.")
@_setting("max_tokens", "The longest reply, with any thinking.")
@_setting("at_once", "How many requests run side by side.")
@_setting("timeout", "The seconds to wait for a reply.")
def connect(study_path: Path, name: str, prompt: Path | None, **settings: Any) -> None:
    """Add a language model at an OpenAI-compatible address, or change one.

    By giving the address you agree that `aisle models run` sends the text and the key there.
    Nothing is sent yet. When you change a model, its prompt and numbers stay unless you give them.
    """
    from core.models.chat import coding

    given = {setting: value for setting, value in settings.items() if value is not None}
    with study_about(study_path, None) as study:
        if prompt:
            given["instructions"] = coding.read_instructions(prompt)
        connection = replace(coding.connection_named(study, name) or Connection(), **given)
        changed = coding.connect(study, name, connection)
        click.echo(f"Connected {name}. {connection.checked().terms(unit_of(study).noun)}")
    if changed:
        note(changed)


@command.command("prompt")
@study_argument
@click.argument("name")
def prompt_(study_path: Path, name: str) -> None:
    """Print the part of a language model's prompt that you can edit.

    The rest of it, which says how to reply, goes to standard error.
    """
    from core.models.chat import coding

    with study_about(study_path, None) as study:
        prompt = coding.prompt_for(study, coding.language_model(study, name)[1].instructions)
    click.echo(prompt.instructions.strip())
    note(f"\n{prompt.answer_format}")


@command.command()
@study_argument
@click.argument("name")
@click.option("--all", "everything", is_flag=True, help="Go on beyond the judged sentences.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Send at most this many.")
@click.option(
    "--dry-run", is_flag=True, help="Send nothing. Show the prompt, and what it would take."
)
@json_option
def run(
    study_path: Path, name: str, everything: bool, limit: int | None, dry_run: bool, as_json: bool
) -> None:
    """Have a language model code the judged sentences, and show how it did.

    Every reply is stored. A run that was stopped goes on where it was.
    """
    from core.models.chat import coding, pilot

    with study_about(study_path, None) as study:
        with progress_bar() as progress:
            coded = coding.code(study, name, everything, limit, dry_run, progress=progress)
        found = pilot.pilot(study, name)
        cost = pilot.cost_of(study, name, coded.asked, coded.characters) if dry_run else None
        prompt = coding.prompt_for(study, coding.language_model(study, name)[1].instructions)
    for line in filter(None, [coded.note * (not dry_run), *found.notes]):
        note(line)
    if as_json:
        counts = {key: getattr(coded, key) for key in ("name", "asked", "reused", "unanswered")}
        about = {"dry_run": dry_run, "prompt": prompt.text, "estimate": cost or found.of_rest}
        print_json({**counts, **about, "pilot": table_json(found.table)})
    elif cost:
        click.echo(f"{prompt.text}\n")
        click.echo(
            f"{coded.name} would be asked about {counted(coded.asked, coded.noun)}, which would "
            f"take {cost}. {coded.reused:,} would need no request. Nothing was sent."
        )
    else:
        click.echo(f"{coded.summary}\n")
        if found.table.rows:
            print_table(found.table)
        click.echo(
            found.outlook + " Add --all to go on." * bool(found.of_rest.items and not everything)
        )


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
