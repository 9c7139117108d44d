from pathlib import Path

import click

from annotator.cli.options import PATH, OneOf, json_option, study_argument
from annotator.cli.output import note, print_json, print_rows, progress_bar
from core.base.wording import command_line
from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.corpus.units import unit_of
from core.study.file import Study


@click.command()
@study_argument
@click.argument("folder", type=PATH)
@click.option(
    "--format",
    type=OneOf(PacketFormat),
    default=PacketFormat.AISLE.value,
    show_default=True,
    help="html opens in a web browser, and zip is that page zipped for mail. They, xlsx and csv "
    "need nothing installed. jsonl is for doccano and Prodigy, and takes one label for each text.",
)
@click.option("--round", type=int, help="By default, the latest with work left in it.")
@json_option
def command(
    study_path: Path, folder: Path, format: PacketFormat, round: int | None, as_json: bool
) -> None:
    """Write a file for each evaluator, with what they have yet to judge.

    No file in FOLDER is overwritten.
    """
    with Study(study_path) as study, progress_bar() as progress:
        sent = write_packets(study, folder, format, round, progress=progress)
        noun = unit_of(study).noun
    if as_json:
        print_json(sent)
        return
    print_rows(
        ["Evaluator", f"{noun.capitalize()}s", f"Packet for round {sent.round}", ""],
        (
            [each.evaluator, each.sentences, each.path, "already there" if each.was_there else ""]
            for each in sent.packets
        ),
        numeric=[1],
    )
    for path in sent.companions:
        click.echo(f"Send {path} with each packet.")
    if sent.message:
        click.echo(f"\nA message to send with each:\n\n{sent.message}\n")
    note(f"When they come back: {command_line('merge', study_path, 'FOLDER')}")
