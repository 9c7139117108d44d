from pathlib import Path

import click

from annotator.cli.model_options import bill_words_option, settings_options
from annotator.cli.options import PATH, json_option, study_argument
from annotator.cli.output import note, print_json, print_table, progress_bar, table_json
from core.opinion.settings import Settings
from core.records.graph import Splitting
from core.records.results import Task
from core.records.wording import SAMPLE_NOTICE
from core.study.file import Study
from core.workflows.evaluating import Trial, evaluate
from core.workflows.stance.settings import set_bill_words


@click.command()
@study_argument
@click.argument("task", type=click.Choice([str(task) for task in Task], case_sensitive=False))
@click.option(
    "--split",
    type=click.Choice([str(split) for split in Splitting], case_sensitive=False),
    help="Ten folds, or the corpus's own split. By default stance uses folds, "
    "and documents their split if they have one.",
)
@click.option(
    "--lexicon", type=PATH, metavar="FILE", help="An outside word list to score `words` on."
)
@bill_words_option
@settings_options
@json_option
def command(
    study_path: Path,
    task: str,
    split: str | None,
    lexicon: Path | None,
    bill_words: tuple[str, ...],
    settings: Settings,
    as_json: bool,
) -> None:
    """Score the classifiers, and keep the tables for the Results page and the report."""
    trial = Trial(Task(task), Splitting(split) if split else None, settings, lexicon)
    with Study(study_path) as study, progress_bar() as progress:
        if bill_words:
            set_bill_words(study, bill_words)
        evaluation = evaluate(study, trial, progress)
        if study.setting("sample"):
            note(SAMPLE_NOTICE)
    if as_json:
        main, *others = evaluation.tables
        print_json(
            {**table_json(main), "tables": {table.key: table_json(table) for table in others}}
        )
    else:
        for table in evaluation.tables:
            print_table(table)
