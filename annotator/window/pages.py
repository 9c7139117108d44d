"""What the shell expects of a page, and a study's six pages, each imported on its first visit."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from annotator.window.commands import STUDY, VIEW, Command, without_clashes
from annotator.window.messages import BackgroundStatus
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, choice, column, holder, label, row
from core.base.wording import SAMPLE_NOTICE
from core.coding.rounds.protocol import Protocol
from core.corpus.documents import Sentence
from core.corpus.slices import Slice
from core.models.runs import ErrorsLink
from core.status import question_names

PAGES = ("study", "corpus", "label", "agreement", "review", "results")
_ABOUT_EVERY_QUESTION = ("study", "label")
"""Each of the other pages is about one, and is made anew for each that is chosen."""


class Page(QWidget):
    """One page of a study. `refresh` follows the constructor, which need not load anything."""

    commands_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def refresh(self) -> None:
        """Show the study as it now is, keeping the user's place.

        Called when the page comes into view after any write, and while it is on view after
        a job, a write from outside or a change of theme. After its own writes it is up to the page.
        """
        raise NotImplementedError

    def commands(self) -> list[Command]:
        """The page's commands, whose keys work while it is on view. Help lists them all."""
        return []

    def plan_round(self, protocol: Protocol) -> None:
        raise NotImplementedError

    @property
    def is_settling(self) -> bool:
        """Whether its user is settling, and so goes on with that at the next question."""
        return False

    def settle(self) -> None:
        raise NotImplementedError

    def show_errors(self, errors: ErrorsLink) -> None:
        raise NotImplementedError

    def show_debates(self) -> None:
        raise NotImplementedError

    def show_findings(self, chosen: Slice) -> None:
        raise NotImplementedError

    def read_sentence(self, sentence: Sentence) -> None:
        raise NotImplementedError


class StudyView(QWidget):
    commands_changed = Signal()

    def __init__(self, session: Session, first_page: str) -> None:
        super().__init__()
        self._session = session
        self._pages: dict[tuple[str, int], Page] = {}
        self._shown_revisions: dict[Page, object] = {}
        self._questions = choice("Question")
        self._questions.setMaximumWidth(240)
        self._chooser = holder(row(label("Question", "muted"), self._questions))
        self._stack = QStackedWidget()
        self._outside = QWidget()
        self.destroyed.connect(self._outside.deleteLater)
        self._tabs = QTabBar(expanding=False)
        self._tabs.setProperty("role", "pages")
        self._tabs.setAccessibleName("Pages")
        for name in PAGES:
            self._tabs.addTab(name.title())

        bar = row(self._tabs, self._chooser, STRETCH, spacing=16)
        bar.setContentsMargins(8, 0, 12, 0)
        bar.addWidget(BackgroundStatus(session.background, self))
        if session.study.is_sample:
            bar.addWidget(label(SAMPLE_NOTICE, "small"))
        self.setLayout(column(holder(bar, "bar"), self._stack, spacing=0))

        self._tabs.setCurrentIndex(PAGES.index(first_page))
        self._tabs.currentChanged.connect(session.runner.wanted)  # before the page can refuse
        self._tabs.currentChanged.connect(self._show_current)
        session.page_wanted.connect(self.show_page)
        self._questions.activated.connect(self._show_current)
        session.question_wanted.connect(self._show_question)
        session.settling_wanted.connect(self._settle)
        session.errors_wanted.connect(self._show_errors)
        session.debates_wanted.connect(self._show_debates)
        session.round_wanted.connect(self._plan_round)
        session.findings_wanted.connect(self._show_findings)
        session.sentence_wanted.connect(self._read_sentence)
        session.changed.connect(self._follow_changes)
        self._show_current()

    @property
    def page_name(self) -> str:
        return PAGES[self._tabs.currentIndex()]

    @property
    def page(self) -> Page:
        return cast(Page, self._stack.currentWidget())

    @property
    def session(self) -> Session:
        """That of the page on view."""
        return self.page.session

    def show_page(self, name: str) -> None:
        self._tabs.setCurrentIndex(PAGES.index(name))

    def commands(self) -> list[Command]:
        return without_clashes(self.page.commands())

    def menu_commands(self) -> list[Command]:
        def visit(number: int, name: str) -> Command:
            return Command(VIEW, name.title(), lambda: self.show_page(name), f"Ctrl+{number}")

        background = self._session.background
        return [
            *(visit(*page) for page in enumerate(PAGES, 1)),
            Command(
                VIEW, "Next Question", self._next_question, "F12", applies=self._chooser.isVisible
            ),
            Command(
                STUDY,
                "Pause or Resume Predicting",
                background.pause_or_resume,
                "Ctrl+Shift+P",
                applies=lambda: background.progress,
            ),
        ]

    def restyle(self, apply_theme: Callable[[], object]) -> None:
        self._session.steps.take(self._restyling(apply_theme))

    def _restyling(self, apply_theme: Callable[[], object]) -> Iterator[None]:
        """Qt restyles a whole window at once, so the hidden pages leave it, and return singly."""
        for page in list(self._pages.values()):
            if page is not self.page:
                page.setParent(self._outside)
                yield
        apply_theme()
        self._shown_revisions.clear()
        yield
        self._refresh_current()
        for page in list(self._pages.values()):
            yield
            self._hold(page)

    def _hold(self, page: Page) -> None:
        if page.parent() is not self._stack:
            self._stack.addWidget(page)

    def _show_current(self) -> None:
        key = name, question_id = self._wanted_page()
        if key not in self._pages:
            module = import_module(f"annotator.window.{name}.page")
            session = self._session.about(question_id) if question_id else self._session
            self._pages[key] = getattr(module, f"{name.title()}Page")(session)
            self._pages[key].commands_changed.connect(self.commands_changed)
        self._hold(self._pages[key])
        self._stack.setCurrentWidget(self._pages[key])
        self._refresh_current()
        self.setFocusProxy(self.page)
        self.setFocus()
        self.commands_changed.emit()

    def _wanted_page(self) -> tuple[str, int]:
        """Its name, and its question's id or 0. The chooser is brought up to date on the way."""
        names = question_names(self._session.study)
        chosen = self._questions.currentData()
        self._questions.clear()
        for id, name in names.items():
            self._questions.addItem(name, id)
        self._questions.setCurrentIndex(max(self._questions.findData(chosen), 0))
        is_about_one = self.page_name not in _ABOUT_EVERY_QUESTION
        self._chooser.setVisible(is_about_one and len(names) > 1)
        return self.page_name, self._questions.currentData() if is_about_one else 0

    def _show_question(self, question_id: int) -> None:
        self._wanted_page()
        self._questions.setCurrentIndex(max(self._questions.findData(question_id), 0))
        self._show_current()

    def _next_question(self) -> None:
        place = (self._questions.currentIndex() + 1) % self._questions.count()
        was_settling = self.page.is_settling
        self._show_question(self._questions.itemData(place))
        if was_settling:
            self._settle()

    def _follow_changes(self) -> None:
        if self._pages.get(self._wanted_page()) is self.page:
            self._refresh_current()
        else:  # its question has left the codebook
            self._show_current()

    def _refresh_current(self) -> None:
        with self.session.guard():
            revision = self.session.study.revision()
            if self._shown_revisions.get(self.page) != revision:
                self._shown_revisions[self.page] = revision
                self.page.refresh()

    def _plan_round(self, protocol: Protocol) -> None:
        self.show_page("study")
        self.page.plan_round(protocol)

    def _settle(self) -> None:
        self.show_page("agreement")
        self.page.settle()

    def _show_errors(self, errors: ErrorsLink) -> None:
        self.show_page("review")
        self.page.show_errors(errors)

    def _show_debates(self) -> None:
        self.show_page("review")
        self.page.show_debates()

    def _show_findings(self, chosen: Slice) -> None:
        self.show_page("results")
        self.page.show_findings(chosen)

    def _read_sentence(self, sentence: Sentence) -> None:
        self.show_page("corpus")
        self.page.read_sentence(sentence)
