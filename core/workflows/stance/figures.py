"""A debate's graph as a figure for a paper."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from core.records.errors import Refusal
from core.records.progress import Progress, silent
from core.records.scenarios import AS_TRAINED_NAME
from core.records.wording import SAMPLE_NOTICE
from core.reporting.debates import debate_summary
from core.reporting.figures import FigureSize
from core.reporting.graph.figure import DebatePicture, draw_debate
from core.reporting.graph.speakers import DrawnSpeakers
from core.stance.registry import model_title
from core.study.debates import debate_keys
from core.study.file import Study
from core.study.scenarios import load_work
from core.workflows.outputs import export_figure
from core.workflows.stance.cutting import solve_debate
from core.workflows.stance.finding import list_debates


@dataclass(frozen=True)
class FigureRequest:
    debate: str | None = None
    """The debate may be left out if the study has only one."""
    scenario: str | None = None
    model: str | None = None
    by_true_party: bool = False


def debate_picture(study: Study, request: FigureRequest) -> DebatePicture:
    """Solve a debate for drawing. As in `aisle cut`, corrections always apply."""
    keys = debate_keys(study) if request.debate is None else [request.debate]
    if len(keys) != 1:
        raise Refusal("A figure shows one debate.", hint="Name it with --debate.")
    solved = solve_debate(study, keys[0], request.scenario, model=request.model)
    outcome, graph = solved.outcome, solved.outcome.inputs.graph
    if request.by_true_party and not solved.answers.parties:
        raise Refusal(f"The true parties in debate “{graph.debate}” are not known.")
    entry = next(it for it in list_debates(study) if it.key == graph.debate)
    scenario = load_work(study).named(request.scenario or "")
    setting = f"scenario “{scenario}”" if scenario else AS_TRAINED_NAME.lower()
    summary = f"By {model_title(graph.model)}, {setting}: {debate_summary(outcome, solved.answers)}"
    return DebatePicture(
        outcome,
        DrawnSpeakers.of(
            outcome.inputs, solved.names, solved.answers, entry.corpus, request.by_true_party
        ),
        entry.name,
        (summary, *solved.notes, *[SAMPLE_NOTICE] * study.is_sample),
    )


def export_debate_figure(
    study: Study,
    request: FigureRequest,
    path: Path,
    size: FigureSize,
    *,
    progress: Progress = silent,
) -> str:
    drawing = partial(draw_debate, debate_picture(study, request))
    return export_figure(study, drawing, path, size, has_notice=True)
