"""Two stance models' stored graphs, compared for the speakers' table."""

from core.records.errors import Refusal
from core.records.models import Run
from core.reporting.comparisons import comparison_in_words
from core.stance.registry import LINKED
from core.study.file import Study


def compare_graphs(study: Study, first: Run, second: Run) -> str:
    """The paired test in words, or why there is none. An imported model has its links."""
    from core.workflows.comparing.speakers import compare_speakers  # it loads the learners

    one, other = (run.model.name + LINKED * run.model.is_imported for run in (first, second))
    try:
        comparison = compare_speakers(study, one, other)
    except Refusal as refusal:
        return refusal.message
    return f"All debates, as trained. {comparison_in_words(comparison)}"
