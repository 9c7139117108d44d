from pathlib import Path

import click

from annotator.cli.options import OneOf, output_option, study_argument
from annotator.cli.output import note, progress_bar
from core.study.file import Study
from core.workflows.exporting import Choices, Contents, export
from core.workflows.publishing import Publishing


@click.command()
@study_argument
@click.argument("what", type=OneOf(Contents))
@output_option("A .csv, .xlsx or .jsonl file; for the graph, .graphml.")
@click.option("--debate", metavar="DEBATE", help="For the graph: one debate instead of all.")
@click.option("--scenario", metavar="NAME", help="For speeches and the graph: add its labels.")
@click.option("--pseudonyms", is_flag=True, help="For judgments: replace the evaluators' names.")
@click.option("--no-text", is_flag=True, help="For judgments: replace the text by its hash.")
def command(
    study_path: Path,
    what: Contents,
    output: Path,
    debate: str | None,
    scenario: str | None,
    pseudonyms: bool,
    no_text: bool,
) -> None:
    """Write a part of a study to a file. `predicted` is always the model's own label."""
    for flag, is_given, fits in (
        ("--debate", debate, [Contents.GRAPH]),
        ("--scenario", scenario, [Contents.SPEECHES, Contents.GRAPH]),
        ("--pseudonyms", pseudonyms, [Contents.JUDGMENTS]),
        ("--no-text", no_text, [Contents.JUDGMENTS]),
    ):
        if is_given and what not in fits:
            raise click.UsageError(f"{flag} is for {' and '.join(fits)}, not for {what}.")
    choices = Choices(debate, scenario, Publishing(pseudonyms, no_text))
    with Study(study_path) as study, progress_bar() as progress:
        written = export(study, what, output, choices, progress)
    note(written)
