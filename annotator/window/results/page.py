"""The Results page."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedWidget, QTabBar

from annotator.window.commands import EXPORT, Command
from annotator.window.exporting import save_report
from annotator.window.job_messages import Request
from annotator.window.own_models import show_models
from annotator.window.pages import Page
from annotator.window.results.findings import FindingsTab
from annotator.window.results.lexicon import LexiconView
from annotator.window.results.task import TaskView
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, column, row
from core.coding.codebook.editing import load_question
from core.corpus.slices import Slice
from core.downloading import fetch_wordnet
from core.evaluating import applicable_tasks, stored_evaluations
from core.models.choosing import has_english_sentences, suited_specs
from core.models.listing import units
from core.models.opinion.word_lists import find_wordnet
from core.models.runs import Task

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
        self._findings, self._lexicon = FindingsTab(session), LexiconView(session)
        self._stack = QStackedWidget()
        self._tabs = QTabBar(expanding=False)
        self._tabs.setAccessibleName("Tasks")
        views = [self._findings, *self._tasks.values(), self._lexicon]
        for title, view in zip(["Findings", *TITLES.values(), "Lexicon"], views, strict=True):
            self._tabs.addTab(title)
            self._stack.addWidget(view)
        self._tabs.currentChanged.connect(self.refresh)
        session.model_added.connect(self.refresh)
        self.setFocusProxy(self._tabs)
        models = button("Your own models…", lambda: show_models(session, self))
        heading = row(self._tabs, STRETCH, models, button("Save the report…", self._save_report))
        self.setLayout(column(heading, self._stack, margin=12))

    def refresh(self) -> None:
        self._offer_tasks()
        if self._stack.currentIndex() != self._tabs.currentIndex():
            self._stack.setCurrentIndex(self._tabs.currentIndex())
            self.commands_changed.emit()
        suited = (spec.name for spec in suited_specs(self.session.study, Task.SENTENCES))
        self._wordnet.setVisible("similarity-score" in suited and find_wordnet() is None)
        stored = stored_evaluations(self.session.study)
        for task, view in self._tasks.items():
            if view is self._stack.currentWidget():
                view.show_evaluations([it for it in stored if it.evaluation.task is task])
        if isinstance(shown := self._stack.currentWidget(), FindingsTab | LexiconView):
            shown.refresh()

    def show_findings(self, chosen: Slice) -> None:
        self._tabs.setCurrentIndex(self._stack.indexOf(self._findings))
        self._findings.choose(chosen)

    def commands(self) -> list[Command]:
        study = self.session.study
        of_lexicon = [
            Command(MENU, "Search the &Lexicon", self._search, "Ctrl+F", starts_group=True),
            Command(EXPORT, "The lexicon", self._lexicon.export),
            Command(MENU, "Download &WordNet", self._fetch_wordnet),
        ]
        is_of_models = self._stack.currentWidget() is not self._findings
        return [
            *[Command(MENU, "&Evaluate", self._evaluate, "Ctrl+R")] * is_of_models,
            Command(MENU, "&Next Tab", lambda: self._turn(1), "Ctrl+PgDown"),
            Command(MENU, "&Previous Tab", lambda: self._turn(-1), "Ctrl+PgUp"),
            *of_lexicon * (is_of_models and has_english_sentences(study)),
            *(() if is_of_models else self._findings.commands()),
        ]

    def _offer_tasks(self) -> None:
        """Show the tabs that apply to the study, and turn to one of them."""
        study, tabs, order = self.session.study, self._tabs, [None, *TITLES]
        tasks = applicable_tasks(study)
        shown = [index for index, task in enumerate(order) if task in (None, *tasks)]
        shown += [self._stack.indexOf(self._lexicon)] * (Task.WORDS in tasks)
        wanted = self.session.task_to_show.pop(study.question_id, None)
        current = order.index(wanted) if wanted else tabs.currentIndex()
        own = {task: name.capitalize() for task, name in units(study).items()}
        title = TITLES[Task.SENTENCES] if load_question(study).has_meanings else own[Task.SENTENCES]
        with QSignalBlocker(tabs):
            for index in range(tabs.count()):
                tabs.setTabVisible(index, index in shown)
            tabs.setCurrentIndex(current if current in shown else shown[0])
            tabs.setTabText(order.index(Task.DOCUMENTS), own[Task.DOCUMENTS])
            tabs.setTabText(order.index(Task.SENTENCES), title)  # this also lays the tabs out

    def _evaluate(self) -> None:
        if isinstance(view := self._stack.currentWidget(), TaskView):
            view.evaluate()

    def _turn(self, step: int) -> None:
        tabs = self._tabs
        shown = [index for index in range(tabs.count()) if tabs.isTabVisible(index)]
        tabs.setCurrentIndex(shown[(shown.index(tabs.currentIndex()) + step) % len(shown)])

    def _search(self) -> None:
        if self._tabs.isTabVisible(tab := self._stack.indexOf(self._lexicon)):
            self._tabs.setCurrentIndex(tab)
            self._lexicon.search.setFocus()
        else:
            self.session.notify("There is no lexicon, since no labels mean positive and negative.")

    def _save_report(self) -> None:
        save_report(self.session, self)

    def _fetch_wordnet(self) -> None:
        request = Request(fetch_wordnet, None, with_progress=True)
        self.session.runner.start("Downloading WordNet", request, lambda _: self.refresh())
