from pathlib import Path

import click

from annotator.cli.options import json_option, output_option, study_argument
from annotator.cli.output import note, print_json, print_table, row_json
from core.base.wording import SAMPLE_NOTICE
from core.models.listing import about_staleness
from core.models.runs import Task
from core.study.file import Study


@click.command()
@study_argument
@click.option("--model", metavar="NAME", help="A stance model, in place of the main one.")
@click.option("--worst-first", is_flag=True, help="Sort by accuracy, not by the order of import.")
@output_option("Also write the table to a .csv, .xlsx, .jsonl or .tex file.", required=False)
@json_option
def command(
    study_path: Path, model: str | None, worst_first: bool, output: Path | None, as_json: bool
) -> None:
    """List the debates, with the stance model's accuracy in each and what went wrong."""
    from core.debates.debate_table import debates_table
    from core.debates.scoring import debate_scores
    from core.outputs import export_table

    with Study(study_path) as study:
        scores = debate_scores(study, model)
        if worst_first:
            scores.sort(key=lambda it: (not it.labels.total, it.labels.accuracy or 0))
        table = debates_table(scores)
        if study.is_sample:
            note(SAMPLE_NOTICE)
        if warning := about_staleness(study, Task.STANCE, model):
            note(warning)
        if output:
            note(export_table(study, table, output))
    if as_json:
        print_json({"rows": [row_json(table, row, name_key="id") for row in table.rows]})
    else:
        print_table(table)
