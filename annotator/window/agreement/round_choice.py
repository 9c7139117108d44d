"""The choice of a round, and what to say when it has no judgments."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from annotator.window.session import Session
from annotator.window.widgets.empty import OrEmpty
from core.reporting.agreement_tables import round_name
from core.workflows.annotation.agreement import round_to_show
from core.workflows.annotation.team import rounds


class RoundChoice(QComboBox):
    """The drop-down of rounds. It starts on a practice round if nothing else is judged."""

    chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._is_chosen = False
        self.setAccessibleName("Round")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.activated.connect(self._choose)

    @property
    def number(self) -> int | None:
        """The chosen round, or None for all rounds but practice."""
        number: int | None = self.currentData()
        return number

    @property
    def has_rounds(self) -> bool:
        return self.count() > 1

    def refresh(self) -> None:
        study = self._session.study
        shown, drawn = self.number if self._is_chosen else round_to_show(study), rounds(study)
        has_practice = any(round.protocol.is_practice for round in drawn)
        self.clear()
        self.addItem("All rounds but practice" if has_practice else "All rounds")
        for round in drawn:
            self.addItem(round_name(round), round.number)
        self.setCurrentIndex(max(self.findData(shown), 0))
        self.setVisible(bool(drawn))

    def choose_next(self) -> None:
        self._choose((self.currentIndex() + 1) % self.count())

    def say_what_is_missing(self, body: OrEmpty) -> None:
        visit = self._session.page_wanted.emit
        if not self.has_rounds:
            body.show_empty(
                "Nothing has been judged yet",
                "Agreement and the gold standards come from evaluators' judgments. "
                "Draw blocks for them to label, or merge judgments that you already have.",
                ("Draw blocks", partial(visit, "study")),
            )
        elif self.number is None and (practice := round_to_show(self._session.study)):
            body.show_empty(
                "Only practice has been judged so far",
                "A practice round counts in no standard, but has its own agreement.",
                ("Show the practice round", partial(self._choose, self.findData(practice))),
            )
        else:
            body.show_empty(
                f"No judgments yet in {self.currentText().lower()}",
                "Label a block here, or merge the packets that have come back.",
                ("Start labelling", partial(visit, "label")),
                ("Merge returned files", partial(visit, "study")),
            )

    def _choose(self, index: int) -> None:
        self._is_chosen = True
        self.setCurrentIndex(index)
        self.chosen.emit()
