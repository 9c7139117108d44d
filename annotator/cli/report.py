from pathlib import Path

import click

from annotator.cli.agreement import epsilon_option
from annotator.cli.options import output_option, study_argument
from annotator.cli.output import note
from core.study.file import Study


@click.command()
@study_argument
@output_option("The .html file to write.")
@click.option("--pseudonyms", is_flag=True, help="Replace the evaluators' names.")
@epsilon_option
def command(study_path: Path, output: Path, pseudonyms: bool, epsilon: float) -> None:
    """Write the protocol, agreement, standards and results as one HTML file."""
    from core.exporting import write_report

    with Study(study_path) as study:
        write_report(study, output, pseudonyms, epsilon)
    note(f"Wrote the report to {output}.")
