from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from annotator.cli.options import (
    QUERY_HELP,
    OneOf,
    json_option,
    output_option,
    question_option,
    slice_options,
    study_about,
    study_argument,
)
from annotator.cli.output import (
    note,
    print_json,
    print_round,
    print_rows,
    print_table,
    round_as_json,
)
from core.base.wording import command_line, counted
from core.coding.codebook.labels import Level
from core.corpus.documents import Sentence
from core.corpus.searching import typed_slice
from core.findings import estimating
from core.findings.share_figure import caption
from core.findings.share_table import shares_table
from core.findings.share_wording import cautions, finding, methods_sentence, quantity
from core.findings.shares import NO_MODEL, GroupShare, ShareRequest, Shares
from core.statistics.estimates import Estimate
from core.study.file import Study
from core.tables.figures import FIGURE_FORMATS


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
    help="One label or group. By default all, of which JSON's `share` is opinion or the first.",
)
@click.option(
    "--level",
    type=OneOf(Level),
    default="coarse",
    show_default=True,
    help="Without --label, show the codebook's groups or all its labels.",
)
@click.option("--mean", "is_mean", is_flag=True, help="Give the mean of a scale.")
@click.option(
    "--versus", nargs=2, metavar="A B", help="Give the difference between two values of --by."
)
@click.option(
    "--merged/--drawn",
    "is_merged",
    default=None,
    help="Count the judgments from outside, or estimate from the rounds. By default, the rounds "
    "if there are any.",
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
@click.option("--left-out", is_flag=True, help="List the fragments and boilerplate that came up.")
@click.option(
    "--width",
    type=click.FloatRange(0, min_open=True),
    metavar="POINTS",
    help="Say what it takes to reach ± so many percentage points, or for a mean, of its own units.",
)
@click.option("--draw", is_flag=True, help="Draw a round of what the rows say is missing.")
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
    level: Level,
    is_mean: bool,
    versus: tuple[str, str] | None,
    is_merged: bool | None,
    model: str,
    output: Path | None,
    is_reported: bool | None,
    left_out: bool,
    width: float | None,
    draw: bool,
    evaluators: tuple[str, ...],
    as_json: bool,
    **conditions: Any,
) -> None:
    """Estimate shares, means and differences, with their 95% intervals."""
    from core.findings.group_shares import estimate_shares  # NumPy and SciPy are slow to load

    if evaluators and not draw:
        raise click.UsageError("--evaluator goes with --draw.")
    if draw or width:
        if is_merged:
            raise click.UsageError("--draw and --width plan a round, so they go with --drawn.")
        is_merged = False
    chosen = typed_slice(**conditions)
    request = ShareRequest(
        chosen, label, by.strip(), model, level, is_mean, versus or (), is_merged
    )
    with study_about(study_path, question_name) as study:
        shares = estimate_shares(study, request, width and width / (1 if is_mean else 100))
        omitted = estimating.left_out(study, shares) if left_out else []
        if output:
            _export(study, shares, output)
        if is_reported is not None:
            estimating.set_reported(study, shares, is_reported)
        drawn = estimating.draw_missing_round(study, shares, evaluators) if draw else None

    if as_json:
        listing = {"left_out": [{"id": it.key, "text": it.text} for it in omitted]}
        printed = {**_as_json(shares), "drawn": drawn and round_as_json(drawn.round)}
        print_json(printed | listing if left_out else printed)
        return
    _print(shares, omitted)
    if drawn:
        print_round(drawn.round)
        if drawn.shortfall:
            note(drawn.about_shortfall)
        note(f"Next, write the packets: {command_line('packets', study_path, 'FOLDER')}")
    elif shares.wanted:
        note(f"To draw the missing {counted(shares.wanted, shares.question.noun)}, add --draw.")


def _export(study: Study, shares: Shares, path: Path) -> None:
    from core.exporting import export_shares  # the writers are slow to load

    note(export_shares(study, shares, path))
    if path.suffix.lower().removeprefix(".") in FIGURE_FORMATS:
        note(f"Its caption: {caption(shares)}\n")


def _print(shares: Shares, omitted: Sequence[Sentence]) -> None:
    print_table(shares_table(shares))
    if omitted:
        print_rows(["Id", "Left out"], ((it.key, it.text) for it in omitted))
        click.echo()
    if sentence := finding(shares):
        click.echo(f"{sentence}\n")
    if methods := methods_sentence(shares):
        click.echo(f"For a methods section: {methods}")


def _as_json(shares: Shares) -> dict[str, object]:
    request = shares.request
    return {
        "question": shares.question.name,
        "label": None if request.is_mean else shares.label,
        "merged": request.is_merged,
        "model": None if request.model == NO_MODEL else request.model,
        "by": request.by or None,
        "quantity": quantity(shares),
        "rounds": shares.rounds,
        "rows": [_row(shares, row) for row in shares.rows],
        **(_differences(shares) if request.versus else {}),
        "finding": finding(shares) or None,
        "notes": cautions(shares),
        "methods": methods_sentence(shares) or None,
    }


def _row(shares: Shares, row: GroupShare) -> dict[str, object]:
    is_mean = shares.request.is_mean
    labels = [{"label": it, **_figure("share", figure)} for it, figure in row.estimates.items()]
    return {
        "group": row.group,
        "documents": row.documents,
        "judged": row.judged,
        "counted": row.counted,
        **_figure("mean" if is_mean else "share", row.estimate),
        **({} if is_mean else {"labels": labels}),
        "exact": row.is_exact,
        "reason": row.lack,
        "sentences_needed": row.wanted or None,
    }


def _differences(shares: Shares) -> dict[str, object]:
    gaps = shares.differences
    each = [{"label": it, **_figure("difference", gap)} for it, gap in gaps.items()]
    return {
        "versus": shares.request.versus,
        **_figure("difference", gaps.get(shares.label, Estimate(None))),
        **({} if shares.request.is_mean else {"differences": each}),
    }


def _figure(key: str, figure: Estimate) -> dict[str, object]:
    return {key: figure.value, f"{key}_interval": figure.interval}
