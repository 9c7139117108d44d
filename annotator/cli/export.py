from pathlib import Path

import click

from annotator.cli.options import OneOf, output_option, question_option, study_about, study_argument
from annotator.cli.output import note, progress_bar
from core.base.wording import listed
from core.coding.standards.publishing import Publishing
from core.exporting import Contents, ExportOptions, export, is_figure
from core.tables.figures import FigureSize

_OF_TEXTS = [Contents.SENTENCES, Contents.ARTICLES, Contents.CORRECTIONS]
_OF_DEBATES = [Contents.SPEECHES, Contents.SPEAKERS, Contents.GRAPH]


@click.command()
@study_argument
@question_option
@click.argument("what", type=OneOf(Contents))
@output_option("A .csv, .xlsx or .jsonl file; for the graph, .graphml, .pdf, .svg or .png.")
@click.option("--model", metavar="NAME", help="Write this model's predictions, not the main one's.")
@click.option("--debate", metavar="DEBATE", help="For the graph: one debate instead of all.")
@click.option(
    "--scenario", metavar="NAME", help="For speeches, speakers and the graph: add its labels."
)
@click.option("--pseudonyms", is_flag=True, help="For judgments: replace the evaluators' names.")
@click.option(
    "--no-text", is_flag=True, help="For judgments and coded: replace the text by its hash."
)
@click.option("--round", type=int, help="For judgments: one round, which may be a practice round.")
@click.option("--size", nargs=2, type=float, metavar="WIDTH HEIGHT", help="For a figure, in cm.")
@click.option("--true-party", is_flag=True, help="For a figure: lanes are the true parties.")
def command(
    study_path: Path,
    question_name: str | None,
    what: Contents,
    output: Path,
    model: str | None,
    debate: str | None,
    scenario: str | None,
    pseudonyms: bool,
    no_text: bool,
    round: int | None,
    size: tuple[float, float] | None,
    true_party: bool,
) -> None:
    """Write a part of a study to a file. `predicted` is always the model's own label.

    `coded` has a row for each judged item, with the final answer to every question.
    """
    for flag, is_given, fits in (
        ("--model", model, [*_OF_TEXTS, *_OF_DEBATES]),
        ("--debate", debate, [Contents.GRAPH]),
        ("--scenario", scenario, _OF_DEBATES),
        ("--pseudonyms", pseudonyms, [Contents.JUDGMENTS, Contents.CODED]),
        ("--no-text", no_text, [Contents.JUDGMENTS, Contents.CODED]),
        ("--round", round is not None, [Contents.JUDGMENTS]),
    ):
        if is_given and what not in fits:
            raise click.UsageError(f"{flag} is for {listed(fits, most=9)}, not for {what}.")
    if (size or true_party) and not (what is Contents.GRAPH and is_figure(output)):
        raise click.UsageError("--size and --true-party are for the graph as .pdf, .svg or .png.")
    choices = ExportOptions(
        debate,
        scenario,
        Publishing(pseudonyms, no_text),
        model,
        round=round,
        size=FigureSize(*size) if size else None,
        by_true_party=true_party,
    )
    with study_about(study_path, question_name) as study, progress_bar() as progress:
        written = export(study, what, output, choices, progress)
    note(written)
