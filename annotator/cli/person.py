from pathlib import Path

import click

from annotator.cli.options import json_option, study_argument
from annotator.cli.output import print_json, print_rows
from core.debates.editing import edit_person, find_person, person_card
from core.debates.people import PersonEdit
from core.study.file import Study


@click.command()
@study_argument
@click.argument("person")
@click.option("--name", metavar="NAME")
@click.option("--seat", metavar="SEAT")
@click.option("--party", metavar="PARTY")
@json_option
def command(study_path: Path, person: str, as_json: bool, **changes: str | None) -> None:
    """Show or correct a person's name, seat and party, and list their debates.

    PERSON is a speaker's name or id. Later imports leave your corrections alone, and an empty
    value returns to what was imported.
    """
    with Study(study_path) as study:
        debate, speaker = find_person(study, person)
        if any(change is not None for change in changes.values()):
            card = edit_person(study, PersonEdit(debate, speaker, **changes))
        else:
            card = person_card(study, debate, speaker)
    if as_json:
        print_json(card)
        return
    click.echo(
        " · ".join(filter(None, [card.name, card.party + card.party_caveat, card.seat])) + "\n"
    )
    rows = (
        [it.debate, it.title, it.date, it.party, it.vote or "", it.speeches] for it in card.debates
    )
    print_rows(["Debate", "Title", "Date", "Party", "Vote", "Speeches"], rows, numeric=range(5, 6))
