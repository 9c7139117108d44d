"""The Results page."""

from PySide6.QtWidgets import QStackedWidget, QTabBar

from annotator.window.agreement.exports import save_report
from annotator.window.commands import Command
from annotator.window.page import Page
from annotator.window.results.lexicon import LexiconView
from annotator.window.results.task import TaskView
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, column, row
from annotator.window.worker import Request
from core.records.results import Task
from core.text.wordnet import find_wordnet
from core.workflows.evaluating import stored_evaluations
from core.workflows.fetching import fetch_wordnet

MENU = "&Results"
TITLES = {
    Task.STANCE: "Stance",
    Task.SENTENCES: "Fact or opinion",
    Task.POLARITY: "Polarity",
    Task.DOCUMENTS: "Articles",
    Task.WORDS: "Word orientation",
}


class ResultsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        tip = "The similarity classifier compares synsets too when WordNet is there"
        self._wordnet = button("Download WordNet for similarity", self._fetch_wordnet, tip=tip)
        self._tasks = {
            task: TaskView(session, task, self._wordnet if task is Task.SENTENCES else None)
            for task in TITLES
        }
        self._lexicon = LexiconView(session)
        self._stack = QStackedWidget()
        self._tabs = QTabBar(expanding=False)
        self._tabs.setAccessibleName("Tasks")
        for title, view in zip(
            [*TITLES.values(), "Lexicon"], [*self._tasks.values(), self._lexicon], strict=True
        ):
            self._tabs.addTab(title)
            self._stack.addWidget(view)
        self._tabs.currentChanged.connect(self.refresh)
        self.setFocusProxy(self._tabs)
        heading = row(self._tabs, STRETCH, button("Save the report…", self._save_report))
        self.setLayout(column(heading, self._stack, margin=12))

    def refresh(self) -> None:
        self._stack.setCurrentIndex(self._tabs.currentIndex())
        self._wordnet.setVisible(find_wordnet() is None)
        stored = {it.evaluation.task: it for it in stored_evaluations(self.session.study)}
        for task, view in self._tasks.items():
            if view is self._stack.currentWidget():
                view.show_evaluation(stored.get(task))
        if self._stack.currentWidget() is self._lexicon:
            self._lexicon.refresh()

    def commands(self) -> list[Command]:
        return [
            Command(MENU, "&Evaluate", self._evaluate, "Ctrl+R"),
            Command(MENU, "&Next Task", lambda: self._turn(1), "Ctrl+PgDown"),
            Command(MENU, "&Previous Task", lambda: self._turn(-1), "Ctrl+PgUp"),
            Command(MENU, "Search the &Lexicon", self._search, "Ctrl+F", starts_group=True),
            Command(MENU, "E&xport the Lexicon…", self._lexicon.export, "Ctrl+E"),
            Command(MENU, "Download &WordNet", self._fetch_wordnet),
            Command(MENU, "&Save the Report…", self._save_report, "Ctrl+P", starts_group=True),
        ]

    def _evaluate(self) -> None:
        if isinstance(view := self._stack.currentWidget(), TaskView):
            view.evaluate()

    def _turn(self, step: int) -> None:
        self._tabs.setCurrentIndex((self._tabs.currentIndex() + step) % self._tabs.count())

    def _search(self) -> None:
        self._tabs.setCurrentIndex(self._stack.indexOf(self._lexicon))
        self._lexicon.search.setFocus()

    def _save_report(self) -> None:
        save_report(self.session, self)

    def _fetch_wordnet(self) -> None:
        request = Request(fetch_wordnet, None, with_progress=True)
        self.session.runner.start("Downloading WordNet", request, lambda _: self.refresh())
