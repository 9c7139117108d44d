"""What evaluators flagged as "not a sentence", to be dropped, replaced or kept."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, column, label, row
from annotator.window.widgets.record_table import Field, RecordTable
from core.records.rounds import FlaggedSentence
from core.study.file import Study
from core.workflows.annotation import team


class FlaggedDialog(QDialog):
    def __init__(self, session: Session, round: int, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._round = round
        self._table = RecordTable[FlaggedSentence](
            "Flagged sentences",
            [
                Field("Text", lambda it: it.text, stretch=True),
                Field("Flags", lambda it: str(it.flags), numeric=True),
                Field("State", lambda it: "dropped" if it.is_dropped else "kept"),
            ],
        )
        explanation = (
            "A dropped sentence leaves every figure and standard. Replacing it also gives its "
            "evaluators another on the same topic, for which they need new packets."
        )
        buttons = row(
            button("Drop", lambda: self._apply(team.drop_sentences)),
            button("Replace", lambda: self._apply(team.replace_sentences)),
            button("Keep", lambda: self._apply(team.restore_sentences)),
            STRETCH,
            button("Close", self.accept),
        )
        self.setLayout(
            column(label(explanation, "muted", wrap=True), self._table, buttons, margin=14)
        )
        self.setWindowTitle("Flagged as not a sentence")
        self.resize(760, 400)
        self.finished.connect(self.deleteLater)
        self._list()
        self._table.select(lambda _: True)

    def _list(self) -> None:
        flagged = team.flagged_sentences(self._session.study)
        self._table.show_records([it for it in flagged if it.round == self._round])

    def _apply(self, workflow: Callable[[Study, list[int]], None]) -> None:
        if chosen := self._table.current():
            with self._session.guard():
                workflow(self._session.study, [chosen.id])
                self._list()
                self._table.select(lambda it: it.id == chosen.id)
