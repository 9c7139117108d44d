"""The tab of the two papers: their tables with every variant, and the lexicon."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from annotator.window.commands import Command
from annotator.window.results.cards import Cards
from annotator.window.results.lexicon import LexiconView
from annotator.window.results.scoring import GROUP, Scoring
from annotator.window.widgets.basics import STRETCH, button, column, label, row
from core.models.runs import Task

_BURFOOT = (
    "Burfoot (2008), “Using multiple sources of agreement information for sentiment "
    "classification of political transcripts”"
)
_YU = "Yu and Hatzivassiloglou (2003), “Towards answering opinion questions”"
_TASKS = (Task.STANCE, Task.DOCUMENTS, Task.SENTENCES, Task.POLARITY, Task.WORDS)
_LEXICON = len(_TASKS)


class PapersTab(QWidget):
    commands_changed = Signal()

    def __init__(self, scoring: Scoring) -> None:
        super().__init__()
        self._scoring, self._cards = scoring, Cards(scoring)
        self._lexicon = LexiconView(scoring.session)
        self._has_diagnostics = False
        self._tabs = QTabBar(expanding=False)
        self._tabs.setAccessibleName("Tasks")
        for title in (*_TASKS, "Lexicon"):
            self._tabs.addTab(title)
        self._tabs.currentChanged.connect(self._turn)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._cards)
        self._stack.addWidget(self._lexicon)
        self._paper = label(role="muted", wrap=True)
        self._run = button("Evaluate", self._evaluate, "primary")
        self.setLayout(column(row(self._tabs, STRETCH, self._run), self._paper, self._stack))

    def commands(self) -> list[Command]:
        has_lexicon = self._tabs.isTabVisible(_LEXICON)
        return [
            Command(GROUP, "Evaluate", self._evaluate, "Ctrl+R", applies=self._run.isVisible),
            Command(GROUP, "Next Task", self._next_task, "Ctrl+Shift+PgDown"),
            *[Command(GROUP, "Search the Lexicon", self._search, "Ctrl+F")] * has_lexicon,
            *self._cards.exports,
        ]

    def redraw(self) -> None:
        self._offer_tasks()
        self._cards.clear()
        task = self._task
        self._paper.setText(_BURFOOT if task is Task.STANCE else _YU)
        self._run.setVisible(task is not None)
        self._stack.setCurrentWidget(self._cards if task else self._lexicon)
        if task is None:
            self._lexicon.refresh()
        elif task in self._scoring.tasks:
            self._show_tables(task)
        self.commands_changed.emit()

    @property
    def _task(self) -> Task | None:
        """None for the lexicon."""
        return (*_TASKS, None)[self._tabs.currentIndex()]

    @property
    def _offered(self) -> list[int]:
        tasks = {task for task, it in self._scoring.tasks.items() if it.has_paper}
        return [place for place, task in enumerate((*_TASKS, Task.WORDS)) if task in tasks]

    def _turn(self) -> None:
        self._cards.verticalScrollBar().setValue(0)
        self.redraw()

    def _offer_tasks(self) -> None:
        tabs, offered, current = self._tabs, self._offered, self._tabs.currentIndex()
        with QSignalBlocker(tabs):
            for place in range(tabs.count()):
                tabs.setTabVisible(place, place in offered)
            tabs.setCurrentIndex(current if current in offered else min(offered, default=0))
            for task, results in self._scoring.tasks.items():
                tabs.setTabText(_TASKS.index(task), results.title)  # this also lays the tabs out

    def _show_tables(self, task: Task) -> None:
        cards, scored = self._cards, self._scoring.scored(task)
        if not (scored and scored.has_variants):
            cards.add_task(task, None)
            return
        main, *others = scored.tables
        switch = Command(
            GROUP,
            "Diagnostics",
            self._switch_diagnostics,
            applies=lambda: any(it.is_diagnostic for it in others),
            is_chosen=lambda: self._has_diagnostics,
        )
        cards.add_task(task, main, switch)
        for table in others:
            if self._has_diagnostics or not table.is_diagnostic:
                cards.add_table(task, table)
        for plot in scored.plots:
            cards.add_plot(plot)

    def _evaluate(self) -> None:
        if task := self._task:
            self._scoring.evaluate([task])

    def _switch_diagnostics(self) -> None:
        self._has_diagnostics = not self._has_diagnostics
        self.redraw()

    def _next_task(self) -> None:
        later = [place for place in self._offered if place > self._tabs.currentIndex()]
        self._tabs.setCurrentIndex(min(later or self._offered))

    def _search(self) -> None:
        self._tabs.setCurrentIndex(_LEXICON)
        self._lexicon.search.setFocus()
