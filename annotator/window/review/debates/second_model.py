"""Choosing a second model for the speakers' table, and the paired test of the two."""

from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from annotator.window.review.debates.speakers import SpeakerTable
from annotator.window.review.debates.view_model import WORKER, DebateViewModel
from annotator.window.widgets.basics import STRETCH, column, label, row
from annotator.window.widgets.eliding import Chooser
from core.records.models import Run
from core.workflows.stance.comparing import compare_graphs


class SecondModel(QWidget):
    def __init__(self, view_model: DebateViewModel, table: SpeakerTable) -> None:
        super().__init__()
        self._view_model, self._table = view_model, table
        self._asked: tuple[Run, Run, int] | None = None
        self._model = Chooser("Second stance model", 18)
        self._filter = Chooser("Speakers to list", 18)
        self._test = label(role="small", wrap=True)
        for chooser in self._model, self._filter:
            chooser.activated.connect(self._follow)
        self.setLayout(column(row(self._model, self._filter, STRETCH), self._test, spacing=3))
        view_model.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._table.compare(None, {}, None)

    def _follow(self) -> None:
        view_model, editor = self._view_model, self._view_model.editor
        others = {run.model.name: run for run in editor.runs if run.model.name != editor.model}
        self._model.offer("No second model", {it: f"Compare with {it}" for it in others})
        self._model.setVisible(bool(others))
        second = self._model.currentData()
        both = [editor.model, second] if second else []
        self._filter.offer("All speakers", {it: f"Only {it} right" for it in both})
        for part in self._filter, self._test:
            part.setVisible(second is not None)
        # A filter that is out of sight must not narrow an export.
        if second is None or not self.isVisible():
            self._table.compare(None, {}, None)
        else:
            self._table.compare(second, editor.labels_under(second), self._filter.currentData())
            if (request := (editor.run, others[second], view_model.revision)) != self._asked:
                self._asked = request
                self._test.setText("Testing the difference…")
                take = partial(self._take, request)
                view_model.session.ask(compare_graphs, *request[:2], on_done=take, worker=WORKER)

    def _take(self, request: object, conclusion: str) -> None:
        if request == self._asked:
            self._test.setText(conclusion)
