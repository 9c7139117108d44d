"""The Next card: what to do now, with the way there."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, card, column, label, row
from core.system.imports import on_first_use
from core.workflows.annotation.team import excluded
from core.workflows.status import NextStep, Status, Summary, status

with on_first_use():
    from annotator.window.study import feedback, remedies


class NextCard(QWidget):
    """Advises on the next step. Only the steps that are easy to miss have a link."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._round = 0
        self._advice = label(wrap=True)
        visit = session.page_wanted.emit
        ways: dict[NextStep, tuple[str, Callable[[], object]]] = {
            NextStep.KEY: (
                "Write the key…",
                lambda: feedback.edit_answer_key(session, self, self._round),
            ),
            NextStep.FEEDBACK: (
                "Give feedback…",
                lambda: feedback.save_feedback(session, self, self._round),
            ),
            NextStep.RECODE: ("Second coding…", self._recode),
            NextStep.SETTLE: ("Settle them", partial(visit, "agreement")),
        }
        self._buttons = {step: button(text, run, "link") for step, (text, run) in ways.items()}
        heading = row(label("Next", "heading"), STRETCH, *self._buttons.values())
        self.setLayout(column(card(heading, self._advice)))

    def refresh(self, summary: Summary) -> None:
        self._round = summary.rounds[-1].number if summary.rounds else 0
        if summary.has_many_judgments:
            self._show("Reading the judgments…", None)
            self._session.ask(status, summary, on_done=self._show_status)
        else:
            self._show_status(status(self._session.study, summary))

    def _show_status(self, found: Status) -> None:
        self._show(f"{found.advice}.", found.next_step)

    def _show(self, advice: str, next_step: NextStep | None) -> None:
        self._advice.setText(advice)
        for step, way in self._buttons.items():
            way.setVisible(step is next_step)

    def _recode(self) -> None:
        names = [each.evaluator for each in excluded(self._session.study)]
        if remedies.ask_second_coding(self._session, self, names[0] if len(names) == 1 else ""):
            self.changed.emit()
