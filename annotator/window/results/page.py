"""The Results page: the findings, the models, and the two papers."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar

from annotator.window.commands import Command
from annotator.window.pages import Page
from annotator.window.results.findings import FindingsTab
from annotator.window.results.models import ModelsTab
from annotator.window.results.papers import PapersTab
from annotator.window.results.scoring import Scoring
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, column, row
from core.corpus.slices import Slice

FINDINGS, MODELS, PAPERS = range(3)


class ResultsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._scoring = Scoring(session, self)
        self._findings = FindingsTab(session)
        self._models, self._papers = ModelsTab(self._scoring), PapersTab(self._scoring)
        self._views = self._findings, self._models, self._papers
        self._stack, self._tabs = QStackedWidget(), QTabBar(expanding=False)
        self._tabs.setAccessibleName("Results")
        for title, view in zip(("Findings", "Models", "The papers"), self._views, strict=True):
            self._tabs.addTab(title)
            self._stack.addWidget(view)
        self._tabs.setTabVisible(PAPERS, False)
        self._tabs.setCurrentIndex(min(session.on_results.tab, MODELS))
        self._tabs.currentChanged.connect(self._turn_to)
        self._scoring.changed.connect(self._show_scores)
        self._models.commands_changed.connect(self.commands_changed)
        self._papers.commands_changed.connect(self.commands_changed)
        session.model_added.connect(self.refresh)
        self.setFocusProxy(self._tabs)
        self.setLayout(column(row(self._tabs, STRETCH), self._stack, margin=12))

    def refresh(self) -> None:
        self._scoring.refresh()
        if task := self.session.task_to_show.pop(self.session.study.question_id, None):
            self._models.wanted = task
            self._tabs.setCurrentIndex(MODELS)
        self._turn_to(self._tabs.currentIndex())

    def show_findings(self, chosen: Slice) -> None:
        self._tabs.setCurrentIndex(FINDINGS)
        self._findings.choose(chosen)

    def commands(self) -> list[Command]:
        return [
            Command("Results", "Next Tab", lambda: self._step(1), "Ctrl+PgDown"),
            Command("Results", "Previous Tab", lambda: self._step(-1), "Ctrl+PgUp"),
            *self._views[self._tabs.currentIndex()].commands(),
        ]

    def showEvent(self, event: QShowEvent) -> None:
        """Each question has a page of its own, which takes up where the last one was."""
        self._tabs.setCurrentIndex(min(self.session.on_results.tab, self._offered - 1))

    @property
    def _offered(self) -> int:
        return PAPERS + self._tabs.isTabVisible(PAPERS)

    def _turn_to(self, tab: int) -> None:
        self.session.on_results.tab = tab
        self._scoring.wants_variants = tab == PAPERS
        self._stack.setCurrentIndex(tab)
        view = self._views[tab]
        if isinstance(view, FindingsTab):
            view.refresh()
            self.commands_changed.emit()
        else:
            view.redraw()

    def _show_scores(self) -> None:
        self._tabs.setTabVisible(PAPERS, any(it.has_paper for it in self._scoring.tasks.values()))
        self._tabs.setTabText(PAPERS, self._tabs.tabText(PAPERS))  # this lays the tabs out
        if self._tabs.currentIndex() != FINDINGS:
            self._turn_to(self._tabs.currentIndex())

    def _step(self, step: int) -> None:
        self._tabs.setCurrentIndex((self._tabs.currentIndex() + step) % self._offered)
