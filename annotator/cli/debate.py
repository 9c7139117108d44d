from dataclasses import replace
from pathlib import Path

import click

from annotator.cli.options import json_option, study_argument
from annotator.cli.output import note, print_json, print_rows
from core.base.serialising import plain
from core.debates.debate import shown_title
from core.debates.editing import DebateDescription, choose_division, describe_debate, edit_debate
from core.debates.finding import find_debate
from core.debates.labelling import about_rewording, withdraw_labels
from core.study.file import Study


@click.command()
@study_argument
@click.argument("debate")
@click.option("--title", metavar="TEXT")
@click.option("--date", metavar="DATE")
@click.option("--motion", metavar="TEXT", help="The question before the chamber.")
@click.option("--mover", metavar="NAME")
@click.option("--mover-party", metavar="PARTY", help="Needed only if the mover doesn't speak.")
@click.option("--division", metavar="NUMBER", help="Score the debate against this division.")
@click.option(
    "--withdraw-labels",
    "withdraws",
    is_flag=True,
    help="Withdraw your labels of its speakers, and any checks made under an earlier question.",
)
@json_option
def command(
    study_path: Path,
    debate: str,
    division: str | None,
    withdraws: bool,
    as_json: bool,
    **details: str | None,
) -> None:
    """Show or correct one debate's title, date, motion, mover and division.

    Later imports leave your corrections alone.
    """
    with Study(study_path) as study:
        key = find_debate(study, debate)
        before = describe_debate(study, key).details.motion
        changes = {name: value for name, value in details.items() if value is not None}
        if division or changes:
            with study.transaction():
                if division:
                    choose_division(study, key, division)
                edit_debate(study, key, replace(describe_debate(study, key).details, **changes))
        if withdraws:
            note(withdraw_labels(study, key))
        if warning := about_rewording(study, key, before):
            note(warning)
        described = describe_debate(study, key)
    if as_json:
        print_json({"id": key, **_as_json(described)})
    else:
        _print(described)


def _print(described: DebateDescription) -> None:
    details = described.details
    lines = {
        "Title": shown_title(details.title, described.is_title_guessed),
        "Date": details.date,
        "Motion": details.motion,
        "Mover": described.mover_name,
        "Mover's party": details.mover_party,
        "Scored against": described.division,
    }
    click.echo("\n".join(f"{name}: {value}" for name, value in lines.items() if value))
    if described.divisions:
        click.echo()
        rows = ([it.name, it.ayes, it.noes, it.motion[:60]] for it in described.divisions)
        print_rows(["Division", "Ayes", "Noes", "Motion"], rows, numeric=range(1, 3))


def _as_json(described: DebateDescription) -> dict[str, object]:
    return {
        **plain(described.details),
        "is_title_guessed": described.is_title_guessed,
        "division": described.division,
        "divisions": described.divisions,
    }
