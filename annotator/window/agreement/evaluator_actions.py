"""What can be done about the evaluator whose row was chosen."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.commands import Command
from annotator.window.session import Session
from annotator.window.study.feedback import save_feedback
from annotator.window.study.remedies import ask_second_coding, switch_exclusion
from annotator.window.widgets.basics import button, choice, row, wide
from core.records.agreement import Agreement
from core.records.rounds import Exclusion

MENU = "Ev&aluator"


class EvaluatorActions(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._round: int | None = None
        self._excluded: set[str] = set()
        self._people = choice("Evaluator to act on")
        self._people.setSizeAdjustPolicy(
            self._people.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._exclude = button("Exclude…", self._switch_exclusion)
        self.setLayout(
            row(
                wide(self._people),
                button("Feedback…", self._give_feedback),
                button("Second coding…", self._recode),
                self._exclude,
            )
        )
        self._people.currentIndexChanged.connect(self._follow)

    def show_team(
        self, agreement: Agreement, excluded: Sequence[Exclusion], round: int | None
    ) -> None:
        """List the team. At first, choose the evaluator without whom α would be highest."""
        self._round, self._excluded = round, {each.evaluator for each in excluded}
        weakest = max(
            agreement.evaluators, key=lambda it: it.alpha_without.value or 0, default=None
        )
        chosen = self._evaluator or (weakest.evaluator if weakest else "")
        self._people.clear()
        for stats in agreement.evaluators:
            self._people.addItem(stats.evaluator, stats.evaluator)
        for each in excluded:
            self._people.addItem(f"{each.evaluator} (excluded)", each.evaluator)
        self.choose(chosen)

    def choose(self, evaluator: str) -> None:
        self._people.setCurrentIndex(max(self._people.findData(evaluator), 0))

    def commands(self) -> list[Command]:
        return [
            Command(MENU, "&Feedback…", self._give_feedback),
            Command(MENU, "&Second Coding…", self._recode),
            Command(MENU, "E&xclude or Include…", self._switch_exclusion),
        ]

    @property
    def _evaluator(self) -> str:
        return self._people.currentData() or ""

    def _follow(self) -> None:
        self._exclude.setText("Include again" if self._evaluator in self._excluded else "Exclude…")

    def _give_feedback(self) -> None:
        save_feedback(self._session, self, self._round, self._evaluator or None)

    def _recode(self) -> None:
        if ask_second_coding(self._session, self, self._evaluator, self._round):
            self.changed.emit()

    def _switch_exclusion(self) -> None:
        if self._evaluator and switch_exclusion(self._session, self, self._evaluator):
            self.changed.emit()
