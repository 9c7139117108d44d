from pathlib import Path
from typing import Any

import click

from annotator.cli.options import (
    QUERY_HELP,
    json_option,
    output_option,
    question_option,
    slice_options,
    study_about,
    study_argument,
)
from annotator.cli.output import note, print_json, print_round, print_table, round_as_json
from core.corpus.searching import typed_slice
from core.findings.estimating import draw_missing_round, set_reported
from core.findings.share_wording import cautions, methods_sentence, quantity, shares_table
from core.findings.shares import NO_MODEL, GroupShare, ShareRequest, Shares


@click.command(epilog=QUERY_HELP)
@study_argument
@question_option
@click.argument("query", default="")
@slice_options
@click.option(
    "--matching",
    "only_matching",
    is_flag=True,
    help="Measure only the sentences that have a word of QUERY, and not their whole documents.",
)
@click.option(
    "--by", metavar="COLUMN", default="", help="Any column, or year, month, party or speaker."
)
@click.option(
    "--label",
    default="",
    help="A label or a group. By default, opinion or the first.",
)
@click.option(
    "--model",
    metavar="NAME",
    default="",
    help=f"The model that narrows the interval, or `{NO_MODEL}`. By default, the main one.",
)
@output_option("Write the table (.csv, .xlsx, .tex) or the figure (.pdf, .svg, .png).", False)
@click.option(
    "--report/--no-report",
    "is_reported",
    default=None,
    help="Put this table and its figure into the study's report, or take them out.",
)
@click.option("--draw", is_flag=True, help="Draw a round for the groups with too few judgments.")
@click.option(
    "--evaluator",
    "evaluators",
    metavar="NAME",
    multiple=True,
    help="Who is to judge that round. By default, the last round's evaluators.",
)
@json_option
def command(
    study_path: Path,
    question_name: str | None,
    by: str,
    label: str,
    model: str,
    output: Path | None,
    is_reported: bool | None,
    draw: bool,
    evaluators: tuple[str, ...],
    as_json: bool,
    **conditions: Any,
) -> None:
    """Estimate the share of a label from the blind judgments, with its 95% interval."""
    from core.findings.group_shares import estimate_shares  # NumPy and SciPy are slow to load

    if evaluators and not draw:
        raise click.UsageError("--evaluator goes with --draw.")
    request = ShareRequest(typed_slice(**conditions), label, by.strip(), model)
    with study_about(study_path, question_name) as study:
        shares = estimate_shares(study, request)
        if output:
            from core.exporting import export_shares

            note(export_shares(study, shares, output))
        if is_reported is not None:
            set_reported(study, shares, is_reported)
        drawn = draw_missing_round(study, shares, evaluators).round if draw else None

    if as_json:
        print_json({**_as_json(shares), "drawn": drawn and round_as_json(drawn)})
        return
    print_table(shares_table(shares))
    if methods := methods_sentence(shares):
        click.echo(f"For a methods section: {methods}")
    if drawn:
        print_round(drawn)
        note(f"Next, write the packets: aisle packets {study_path} FOLDER")
    elif any(row.wanted for row in shares.rows):
        note(f"To draw the {shares.question.noun}s that are missing, add --draw.")


def _as_json(shares: Shares) -> dict[str, object]:
    request = shares.request
    return {
        "question": shares.question.name,
        "label": request.label,
        "model": None if request.model == NO_MODEL else request.model,
        "by": request.by or None,
        "quantity": quantity(shares),
        "rounds": shares.rounds,
        "rows": list(map(_row, shares.rows)),
        "notes": list(cautions(shares)),
        "methods": methods_sentence(shares) or None,
    }


def _row(row: GroupShare) -> dict[str, object]:
    return {
        "group": row.group,
        "documents": row.documents,
        "judged": row.judged,
        "counted": row.counted,
        "share": row.estimate.value,
        "share_interval": row.estimate.interval,
        "reason": row.lack,
        "sentences_needed": row.wanted or None,
    }
