from pathlib import Path

import click

from annotator.cli.options import PATH, json_option, study_argument
from annotator.cli.output import print_json, print_rows, progress_bar
from core.coding.rounds.feedback import write_feedback
from core.study.file import Study


@click.command()
@study_argument
@click.argument("folder", type=PATH)
@click.option("--round", type=int, help="By default, the latest that has judgments.")
@click.option("--evaluator", metavar="NAME", help="Write only this evaluator's page.")
@json_option
def command(
    study_path: Path, folder: Path, round: int | None, evaluator: str | None, as_json: bool
) -> None:
    """Write each evaluator a web page that shows where they differed.

    It gives the agreed label and the reason, from the round's answer key and its rulings.
    """
    with Study(study_path) as study, progress_bar() as progress:
        written = write_feedback(study, folder, round, evaluator, progress=progress)
    if as_json:
        print_json(written)
        return
    print_rows(
        ["Evaluator", "Compared", "Differed", f"Feedback on round {written.round}"],
        ([page.evaluator, page.compared, page.differing, page.path] for page in written.pages),
        numeric=[1, 2],
    )
