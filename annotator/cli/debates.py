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
@click.option(
    "--swap",
    metavar="DEBATE",
    help="First swap the sides of a debate whose motion is worded the other way.",
)
@click.option("--swap-back", metavar="DEBATE", help="First undo the swap of a debate.")
@output_option("Also write the table to a .csv, .xlsx, .jsonl or .tex file.", required=False)
@json_option
def command(
    study_path: Path,
    model: str | None,
    worst_first: bool,
    swap: str | None,
    swap_back: str | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """List the debates, with the stance model's accuracy in each and what went wrong."""
    from core.debates.checking import about_all_sides
    from core.debates.debate_table import debates_table
    from core.debates.scoring import debate_scores
    from core.debates.whatif.cutting import swap_sides
    from core.outputs import export_table

    if swap is not None and swap_back is not None:
        raise click.UsageError("Give --swap or --swap-back, not both.")
    with Study(study_path) as study:
        if (debate := swap if swap_back is None else swap_back) is not None:
            note(swap_sides(study, debate, swap_back is None, model))
        scores = debate_scores(study, model)
        if worst_first:
            scores.sort(key=lambda it: (not it.labels.total, it.labels.accuracy or 0))
        table = debates_table(scores)
        if study.is_sample:
            note(SAMPLE_NOTICE)
        if warning := about_staleness(study, Task.STANCE, model):
            note(warning)
        for line in about_all_sides(study, model):
            note(line)
        if output:
            note(export_table(study, table, output))
    if as_json:
        print_json({"rows": [row_json(table, row, name_key="id") for row in table.rows]})
    else:
        print_table(table)
