"""Exporting the speakers or the graph from the window."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets import dialogs
from annotator.window.widgets.saving import figure_target
from core.records.scenarios import AS_TRAINED_NAME
from core.records.wording import counted
from core.workflows.stance.analysis import AnalysisRequest
from core.workflows.stance.speakers import export_speakers


def save_speakers(view_model: DebateViewModel, parent: QWidget, speakers: Sequence[str]) -> None:
    def report(rows: int) -> None:
        view_model.session.notify(f"Wrote {counted(rows, 'speaker')} to {path}.")

    if path := dialogs.file_to_save(parent, "Export the speakers", "speakers"):
        request, scenario = AnalysisRequest.behind(view_model.outcome), _scenario_name(view_model)
        view_model.session.ask(export_speakers, request, speakers, path, scenario, on_done=report)


def save_all_speakers(view_model: DebateViewModel, parent: QWidget) -> None:
    """Export the speakers of every debate, under the model and the scenario on view."""
    from core.workflows.exporting import Contents, ExportOptions, export

    view_model.finish()
    session = view_model.session
    options = ExportOptions(scenario=_scenario_name(view_model), model=view_model.editor.model)
    if path := dialogs.file_to_save(parent, "Export the speakers of all debates", "speakers"):
        session.run("Exporting", export, Contents.SPEAKERS, path, options, on_done=session.notify)


def save_graph(view_model: DebateViewModel, parent: QWidget) -> None:
    """Export the graph as a figure, with the lanes that are on view."""
    from core.workflows.stance.figures import FigureRequest, export_debate_figure

    view_model.finish()
    session, editor = view_model.session, view_model.editor
    request = FigureRequest(
        editor.debate, editor.work.current, editor.model, view_model.by_true_party
    )
    if target := figure_target(parent, f"debate {editor.debate}"):
        session.run("Exporting", export_debate_figure, request, *target, on_done=session.notify)


def _scenario_name(view_model: DebateViewModel) -> str:
    return view_model.editor.work.current or AS_TRAINED_NAME
