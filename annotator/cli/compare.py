from pathlib import Path

import click

from annotator.cli.options import (
    OneOf,
    json_option,
    output_option,
    question_option,
    study_about,
    study_argument,
)
from annotator.cli.output import note, print_json, print_table, progress_bar
from core.base.wording import SAMPLE_NOTICE, counted
from core.coding.codebook.labels import Level
from core.coding.judgments import Standard
from core.evaluating import COMPARED_TASKS, ComparisonRequest, compare_models, differences
from core.models.runs import Task
from core.models.scoring.comparisons import (
    ModelComparison,
    comparison_table,
    conclusion,
    training_notes,
    who_is_right,
)
from core.outputs import export_rows, with_sample_notice


@click.command()
@study_argument
@question_option
@click.argument("first", metavar="MODEL")
@click.argument("second", metavar="MODEL")
@click.option(
    "--task",
    type=OneOf(list(COMPARED_TASKS)),
    help="By default, the first task that has both models.",
)
@click.option("--standard", type=OneOf(Standard), help="The gold standard for sentences.")
@click.option(
    "--level",
    type=OneOf(Level),
    default="coarse",
    show_default=True,
    help="Score sentences by the codebook's groups (coarse) or by its labels (fine).",
)
@click.option("--seed", type=int, default=0, show_default=True, help="The seed of the bootstrap.")
@output_option("Write the items that only one model gets right.", required=False)
@json_option
def command(
    study_path: Path,
    question_name: str | None,
    first: str,
    second: str,
    task: Task | None,
    standard: Standard | None,
    level: Level,
    seed: int,
    output: Path | None,
    as_json: bool,
) -> None:
    """Test whether one model is better than another, on the items that both predicted."""
    request = ComparisonRequest(first, second, task, standard, level, seed)
    with study_about(study_path, question_name) as study:
        with progress_bar() as progress:
            comparison = compare_models(study, request, progress)
        columns, rows = differences(study, comparison)
        if output:
            export_rows(study, output, *with_sample_notice(study, columns, rows))
            note(f"Wrote {counted(len(rows), 'row')} to {output}.")
        hidden = len(comparison.only_first_right) + len(comparison.only_second_right) - len(rows)
        if hidden and (output or as_json):
            left_out = counted(hidden, comparison.question.noun)
            note(f"The rows leave out {left_out} awaiting a judgment.")
        if study.is_sample:
            note(SAMPLE_NOTICE)
    if as_json:
        named = [dict(zip(columns, row, strict=True)) for row in rows]
        print_json({**_figures(comparison), "rows": named})
    else:
        print_table(comparison_table(comparison))
        click.echo(f"{conclusion(comparison)}\n{who_is_right(comparison)}")


def _figures(comparison: ModelComparison) -> dict[str, object]:
    test, score = comparison.test, comparison.score
    return {
        "task": comparison.task,
        "first": comparison.first.name,
        "second": comparison.second.name,
        "standard": comparison.standard,
        "level": comparison.level,
        "count": test.count,
        "measure": "accuracy" if comparison.is_by_accuracy else "macro_f1",
        "first_score": score.first.value,
        "second_score": score.second.value,
        "difference": score.difference.value,
        "difference_interval": score.difference.interval,
        "only_first_right": len(comparison.only_first_right),
        "only_second_right": len(comparison.only_second_right),
        "notes": training_notes(comparison),
    }
