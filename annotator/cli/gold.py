from pathlib import Path

import click

from annotator.cli.options import (
    PATH,
    OneOf,
    json_option,
    level_option,
    output_option,
    question_option,
    study_about,
    study_argument,
)
from annotator.cli.output import note, print_json, print_table
from core.base.imports import on_first_use
from core.base.wording import SAMPLE_NOTICE
from core.coding.codebook.labels import Level
from core.coding.judgments import Standard
from core.coding.standards.gold import about_rulings, shares_table, standards_table
from core.coding.standards.publishing import (
    Publishing,
    about_lacks,
    gold_records,
    standards_to_export,
)
from core.coding.standards.settling import default_standard
from core.coding.standards.splits import Splits

with on_first_use():
    from core import exporting


@click.command()
@study_argument
@question_option
@click.option(
    "--standard",
    type=OneOf(Standard),
    help="By default A, or majority once most shared sentences have three judgments.",
)
@level_option("The codebook's labels, or their groups.")
@output_option("Write the standard to a .csv, .xlsx or .jsonl file.", required=False)
@click.option("--pseudonyms", is_flag=True, help="Replace names, and leave out notes.")
@click.option("--no-text", is_flag=True, help="Give ids, offsets and hashes in place of text.")
@click.option(
    "--keep",
    metavar="COLUMN",
    multiple=True,
    help="Keep this column despite --pseudonyms or --no-text.",
)
@click.option("--splits", metavar="80/10/10", help="Add a `split` column: train, dev or test.")
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same splits.")
@click.option("--wide", is_flag=True, help="Add a column for each evaluator.")
@click.option("--datasheet", type=PATH, metavar="FILE", help="Describe the export in a .md file.")
@json_option
def command(
    study_path: Path,
    question_name: str | None,
    standard: Standard | None,
    level: Level,
    output: Path | None,
    pseudonyms: bool,
    no_text: bool,
    keep: tuple[str, ...],
    splits: str | None,
    seed: int,
    wide: bool,
    datasheet: Path | None,
    as_json: bool,
) -> None:
    """Count the gold standards, or export one with its sources and judgments."""
    parts = None if splits is None else Splits.parse(splits, seed)
    publishing = Publishing(pseudonyms, no_text, keep, wide, parts)
    with study_about(study_path, question_name) as study:
        if study.is_sample:
            note(SAMPLE_NOTICE)
        standard = standard or default_standard(study)
        if output or datasheet:
            note(exporting.publish_standard(study, output, datasheet, standard, level, publishing))
        standards, withheld = standards_to_export(study)
        if as_json:
            if not output and (lacks := about_lacks(standards, withheld, standard, level)):
                note(lacks)
            rows = gold_records(study, standard, level, publishing)
            print_json({"standard": standard, "level": level, "rows": rows})
            return

    print_table(standards_table(standards, level).fitted())
    if standard is Standard.A and standards.first_judgments and not pseudonyms:
        print_table(shares_table(standards))
    click.echo(about_rulings(standards, level))
    if not output:
        note(f"Add -o FILE to export {standard.full_name}, or --json to print it.")
