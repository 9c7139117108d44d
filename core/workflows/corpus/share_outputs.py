"""Exporting shares as files, and choosing those for the report."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from core.records.errors import Refusal
from core.records.progress import Progress, silent
from core.records.shares import ShareQuestion, Shares
from core.reporting.figures import FIGURE_FORMATS, FigureSize
from core.reporting.share_figure import draw_shares, fitting_size
from core.reporting.shares import shares_table
from core.study.file import Study
from core.workflows.corpus.share_choices import reached_slices, reported_questions
from core.workflows.corpus.shares import estimate_shares
from core.workflows.outputs import export_figure, export_table


def export_shares(
    study: Study,
    shares: Shares,
    path: Path,
    size: FigureSize | None = None,
    *,
    progress: Progress = silent,
) -> str:
    """Write the figure or the table, whichever the file's ending calls for."""
    if path.suffix.lower().removeprefix(".") in FIGURE_FORMATS:
        drawing = partial(draw_shares, shares)
        return export_figure(study, drawing, path, size or fitting_size(shares))
    return export_table(study, shares_table(shares, for_export=True), path)


def shares_for_report(study: Study, pseudonyms: bool) -> Iterator[Shares]:
    """The shares that were chosen for the report or, if none was, all that the rounds measure.

    With pseudonyms, no imported column's values are shown unasked, since they may name people.
    """
    chosen = reported_questions(study)
    reached = [it for it in reached_slices(study) if not pseudonyms or it == it.unnamed()]
    for question in chosen or map(ShareQuestion, reached):
        with suppress(Refusal):  # its column has gone, with the import that brought it
            shares = estimate_shares(study, question)
            if chosen:
                yield shares
            elif shares.has_estimate:
                yield _by_source_if_telling(study, shares)


def _by_source_if_telling(study: Study, shares: Shares) -> Shares:
    with suppress(Refusal):  # there are too many sources
        by_source = estimate_shares(study, replace(shares.question, by="source"))
        if sum(row.lack is None for row in by_source.groups) > 1:
            return by_source
    return shares
