from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from annotator.cli.options import (
    PATH,
    OneOf,
    column_option,
    encoding_option,
    json_option,
    pairs_option,
    paths_argument,
    said_by,
    sheet_option,
    study_argument,
)
from annotator.cli.output import note, print_json, progress_bar
from core.base.wording import shell_word
from core.corpus.imports import Doubt, Imported, ImportSettings
from core.corpus.units import Unit
from core.importing import import_files
from core.studies import open_or_create, open_or_pretend
from core.tables.dates import DateOrder

ADVICE = {
    Doubt.TYPE: "To name a type, import again with --map, as in --map Op-Ed=editorial.",
    Doubt.SPLIT: "To name a split, import again with --map, as in --map holdout=test.",
    Doubt.DATE_ORDER: "To read those dates, import again with --dates day-first or month-first.",
    Doubt.OTHER_DATES: "To use one, import again with --column, as in --column date=seen.",
    Doubt.SPEECHES: "To read speeches as debates, import them into a new study with --column, as "
    "in --column debate=title.",
    Doubt.NAME: "To say who a name means, use --speaker, as in --speaker 'Smith=Ann Smith'.",
}


@click.command()
@study_argument
@paths_argument("PATH...")
@click.option(
    "--unit",
    type=OneOf(Unit),
    help="What evaluators judge in this study. A new study's unit is the sentence.",
)
@click.option(
    "--language",
    metavar="CODE",
    help="The study's language, such as nl. A new study takes that of its first documents.",
)
@pairs_option(
    "--map", "values", "THEIRS=OURS", "Translate a type, section or vote, as in Op-Ed=editorial."
)
@column_option
@pairs_option("--source", "sources", "THEIRS=OURS", "Rename a source, as in Guardian.com=Guardian.")
@pairs_option("--speaker", "speakers", "WRITTEN=MEANT", "Say which speaker a name means.")
@click.option(
    "--dates",
    type=OneOf(DateOrder),
    help="How to read a date such as 01/02/2024.",
)
@encoding_option
@sheet_option
@click.option("--corpus", default="", metavar="NAME", help="The corpus that these debates join.")
@click.option("--headlines", type=PATH, metavar="FILE", help="Rules for TREC articles' types.")
@click.option("--dry-run", is_flag=True, help="Say what it would do, and change nothing.")
@json_option
def command(
    study_path: Path,
    paths: tuple[Path, ...],
    unit: Unit | None,
    language: str | None,
    dry_run: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Add articles and debates to a study, creating it if need be.

    A PATH is a table (CSV, TSV, xlsx, JSON, Stata or SPSS); a download from Nexis, Factiva,
    Europresse or ProQuest; a text, Word or HTML file with one article; a chamber's record of its
    debates; ConVote or TREC; or a folder or archive of these. In a table, articles have a column
    `text`, and debates have `debate`, `speaker` and `text`.
    """
    settings = ImportSettings().told(said_by(options))
    with (
        (open_or_pretend if dry_run else open_or_create)(study_path) as study,
        study.rehearsal() if dry_run else nullcontext(),
        progress_bar() as progress,
    ):
        imported = import_files(
            study, paths, settings, unit=unit, language=language, progress=progress
        )
    if as_json:
        print_json(_as_json(imported))
    else:
        matches = imported.remarks.match_lines() if dry_run else imported.remarks.match_lines(5)
        click.echo("\n".join([*matches, imported.heading]))
    for line in imported.notes():
        note(line)
    for doubt in imported.remarks.doubts:
        if doubt in ADVICE:
            note(ADVICE[doubt])
    if imported.remarks.encodings:
        note("To read a file in another encoding, undo this import and use --encoding.")
    if imported.is_language_detected or imported.seeming_languages:
        note("To give the study another language, import again with --language CODE.")
    if suggested := imported.remarks.suggested_types:
        maps = (shell_word(f"{section}={type}") for section, type in suggested.items())
        note(f"Sections suggest types. To use them, import again with --map {' --map '.join(maps)}")
    if dry_run:
        note(f"That was a trial. {study_path} was not changed.")


def _as_json(imported: Imported) -> dict[str, object]:
    remarks = imported.remarks
    return vars(imported) | {
        "remarks": remarks.lines(),
        "left_out": [
            {"place": place, "cause": cause.value}
            for cause, places in remarks.left_out.items()
            for place in places
        ],
        "matches": remarks.matches,
    }
