"""Asking where to write the speakers or the graph."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from annotator.window.review.debates.desk import Desk
from annotator.window.review.debates.graph import figure
from annotator.window.review.debates.graph.scene import Scene
from annotator.window.widgets import dialogs
from core.records.scenarios import AS_TRAINED_NAME
from core.records.wording import counted
from core.workflows.debates.analysis import Question
from core.workflows.debates.cautions import MODEL_NAMES, cautions
from core.workflows.debates.speakers import export_speakers


def save_speakers(desk: Desk, parent: QWidget, speakers: Sequence[str]) -> None:
    def report(rows: int) -> None:
        desk.session.notify(f"Wrote {counted(rows, 'speaker')} to {path}.")

    if path := dialogs.file_to_save(parent, "Export the speakers", "speakers"):
        question, scenario = Question.behind(desk.outcome), _scenario_name(desk)
        desk.session.ask(export_speakers, question, speakers, path, scenario, on_done=report)


def save_graph(desk: Desk, parent: QWidget, scene: Scene) -> None:
    bench = desk.bench
    setting = MODEL_NAMES[bench.model].capitalize(), _scenario_name(desk)
    captions = [
        " · ".join([*setting, bench.outcome.tally.summary]),
        *(caution.text for caution in cautions(bench.work.scenario, bench.outcome.case)),
    ]
    if path := dialogs.file_to_save(parent, "Export the graph", "graph", figure.FILTERS):
        with desk.session.guard():
            figure.write_figure(scene, bench.entry.name, captions, path)
            desk.session.notify(f"Wrote the graph to {path}.")


def _scenario_name(desk: Desk) -> str:
    return desk.bench.work.current or AS_TRAINED_NAME
