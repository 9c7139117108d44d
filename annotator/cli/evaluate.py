from pathlib import Path

import click

from annotator.cli.model_options import bill_words_option, settings_options
from annotator.cli.options import (
    PATH,
    OneOf,
    json_option,
    question_option,
    study_about,
    study_argument,
)
from annotator.cli.output import note, print_json, print_table, progress_bar, table_json
from core.base.wording import SAMPLE_NOTICE
from core.debates.predicting import set_bill_words
from core.evaluating import EvaluationRequest, evaluate
from core.findings.model_results import evaluation_tables
from core.models.runs import Task
from core.models.scoring.evaluations import Splitting
from core.models.settings import Settings

MOST_ROWS = 300


@click.command()
@study_argument
@question_option
@click.argument("task", type=OneOf(Task))
@click.option(
    "--split",
    type=OneOf(Splitting),
    help="Folds, or the corpus's fixed split. By default stance uses folds, "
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
    question_name: str | None,
    task: Task,
    split: Splitting | None,
    lexicon: Path | None,
    bill_words: tuple[str, ...],
    settings: Settings,
    as_json: bool,
) -> None:
    """Score the classifiers, and keep the tables for the Results page and the report."""
    request = EvaluationRequest(task, split, settings, lexicon)
    with study_about(study_path, question_name) as study, progress_bar() as progress:
        if bill_words:
            set_bill_words(study, bill_words)
        evaluation = evaluate(study, request, progress)
        if study.is_sample:
            note(SAMPLE_NOTICE)
    if as_json:
        main, *others = evaluation_tables(evaluation)
        print_json(
            {**table_json(main), "tables": {table.key: table_json(table) for table in others}}
        )
    else:
        for table in evaluation_tables(evaluation):
            if len(table.rows) <= MOST_ROWS:
                print_table(table)
            else:
                note(f"“{table.title}” has {len(table.rows):,} rows. Add --json, or see Results.")
