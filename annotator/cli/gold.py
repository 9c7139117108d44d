from pathlib import Path

import click

from annotator.cli.options import OneOf, json_option, level_option, output_option, study_argument
from annotator.cli.output import note, print_json, print_table
from core.annotation.summaries import about_rulings, shares_table, standards_table
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.wording import SAMPLE_NOTICE
from core.study.file import Study
from core.workflows.gold import default_standard, study_standards
from core.workflows.publishing import Publishing, export_standard, gold_records


@click.command()
@study_argument
@click.option(
    "--standard",
    type=OneOf(Standard),
    help="By default A, or majority once most shared sentences have three judgments.",
)
@level_option("The seven labels, or fact, opinion and uncertain.")
@output_option("Write the standard to a .csv, .xlsx or .jsonl file.", required=False)
@click.option("--pseudonyms", is_flag=True, help="Replace names, and leave out notes.")
@click.option("--no-text", is_flag=True, help="Give ids, offsets and hashes in place of text.")
@json_option
def command(
    study_path: Path,
    standard: Standard | None,
    level: Level,
    output: Path | None,
    pseudonyms: bool,
    no_text: bool,
    as_json: bool,
) -> None:
    """Count the gold standards, or export one with its sources and judgments."""
    publishing = Publishing(pseudonyms, without_text=no_text)
    with Study(study_path) as study:
        if study.is_sample:
            note(SAMPLE_NOTICE)
        standard = standard or default_standard(study)
        if output:
            note(export_standard(study, output, standard, level, publishing))
        if as_json:
            rows = gold_records(study, standard, level, publishing)
            print_json({"standard": standard, "level": level, "rows": rows})
            return
        standards = study_standards(study)

    print_table(standards_table(standards, level))
    if standard is Standard.A and standards.first_judgments and not pseudonyms:
        print_table(shares_table(standards))
    click.echo(about_rulings(standards, level))
    if not output:
        note(f"Add -o FILE to export {standard.full_name}, or --json to print it.")
