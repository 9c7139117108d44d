"""`aisle import`."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

from annotator.cli.options import PATH, column_option, json_option, pairs_option, study_argument
from annotator.cli.output import note, print_json, print_rows, progress_bar
from core.records.imports import DateOrder, Imported, ImportSettings, tally
from core.workflows.importing import import_files
from core.workflows.studies import open_or_create


@click.command("import")
@study_argument
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@pairs_option("--map", "values", "THEIRS=OURS", "Name a type or a vote, as in Op-Ed=editorial.")
@column_option
@pairs_option("--speaker", "speakers", "WRITTEN=MEANT", "Say who a name means, or none.")
@click.option(
    "--dates",
    type=click.Choice([order.value for order in DateOrder]),
    help="How to read a date such as 01/02/2024.",
)
@click.option("--corpus", default="", metavar="NAME", help="What to call a table's debates.")
@click.option("--headlines", type=PATH, metavar="FILE", help="Rules for TREC articles' types.")
@json_option
def command(
    study_path: Path,
    paths: tuple[Path, ...],
    values: dict[str, str],
    columns: dict[str, str],
    speakers: dict[str, str],
    dates: str | None,
    corpus: str,
    headlines: Path | None,
    as_json: bool,
) -> None:
    """Add articles and debates to a study, creating it if need be.

    A PATH is ConVote, TREC files, a folder of text files, or a table (CSV, TSV, xlsx, JSON or
    JSON Lines), compressed or not. Articles have a column `text`; debates have `debate`,
    `speaker` and `text`.
    """
    order = DateOrder(dates) if dates else None
    settings = ImportSettings(values, columns, speakers, order, corpus, headlines)
    with open_or_create(study_path) as study, progress_bar() as progress:
        imported = import_files(study, paths, settings, progress=progress)
    if as_json:
        print_json(_as_json(imported))
    else:
        _print_matches(imported)
        click.echo(imported.heading)
    for line in imported.remarks.lines():
        note(line)


def _print_matches(imported: Imported) -> None:
    rows = [
        (
            match.debate,
            match.speaker,
            ", ".join(match.other_spellings),
            tally(Counter(match.mentions)),
        )
        for match in imported.remarks.matches
        if match.other_spellings or match.mentions
    ]
    if rows:
        print_rows(["debate", "speaker", "also written", "mentioned as"], rows)
        click.echo()


def _as_json(imported: Imported) -> dict[str, object]:
    remarks = imported.remarks
    return vars(imported) | {
        "remarks": remarks.lines(),
        "left_out": [
            {"place": place, "cause": cause.value}
            for cause, places in remarks.left_out.items()
            for place in places
        ],
        "matches": [asdict(match) for match in remarks.matches],
    }
