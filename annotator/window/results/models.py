"""The Models tab: for each task, the user's models and Aisle's, with the best first."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from annotator.window.commands import Command
from annotator.window.own_models import show_models
from annotator.window.results.cards import Cards
from annotator.window.results.scoring import GROUP, Scoring
from annotator.window.widgets.basics import STRETCH, button, column, label, row
from core.models.runs import Task

_EVALUATED = "The best model of each task comes first. Click a blue row to review its errors."
_NOT_YET = "Evaluate scores your models and Aisle's against the answers that the study holds."


class ModelsTab(QWidget):
    commands_changed = Signal()

    def __init__(self, scoring: Scoring) -> None:
        super().__init__()
        self._scoring, self._cards = scoring, Cards(scoring)
        self._by_class: set[Task] = set()
        self.wanted: Task | None = None
        """The task to bring into view, once it has a card."""
        self._about = label(role="muted")
        own = button("Your own models…", lambda: show_models(scoring.session, self))
        tip = "Score what is new or out of date, or else everything again"
        run = button("Evaluate", self._evaluate, "primary", tip)
        self.setLayout(column(row(self._about, STRETCH, own, run), self._cards))

    def commands(self) -> list[Command]:
        return [Command(GROUP, "Evaluate", self._evaluate, "Ctrl+R"), *self._cards.exports]

    def redraw(self) -> None:
        scoring, cards = self._scoring, self._cards
        cards.clear()
        self._about.setText(_EVALUATED if any(map(scoring.scored, self._tasks)) else _NOT_YET)
        for task in self._tasks:
            scored = scoring.scored(task)
            leaders, by_class = (scored.leaders, scored.by_class) if scored else ((), ())
            switch = Command(
                GROUP,
                "Scores by Class",
                partial(self._switch_classes, task),
                applies=partial(bool, by_class),
                is_chosen=partial(self._by_class.__contains__, task),
            )
            main = leaders[0] if leaders else None
            first = cards.add_task(task, main, switch)
            for table in (*leaders[1:], *(by_class if task in self._by_class else ())):
                cards.add_table(task, table)
            if task is self.wanted:
                self.wanted = None
                QTimer.singleShot(0, first, partial(cards.ensureWidgetVisible, first))
        self.commands_changed.emit()

    @property
    def _tasks(self) -> list[Task]:
        return [task for task in self._scoring.tasks if task is not Task.WORDS]

    def _evaluate(self) -> None:
        scoring = self._scoring
        due = [task for task in self._tasks if scoring.is_due(task)]
        scoring.evaluate(due if set(due) - scoring.refusals.keys() else self._tasks)

    def _switch_classes(self, task: Task) -> None:
        self._by_class ^= {task}
        self.redraw()
