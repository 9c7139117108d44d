"""What the shell expects of a page, and a study's six pages, each imported on its first visit."""

from importlib import import_module

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from annotator.window.commands import FILE, VIEW, Command, without_clashes
from annotator.window.messages import BackgroundStatus
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, column, holder, label, row
from core.base.wording import SAMPLE_NOTICE
from core.coding.rounds.protocol import Protocol
from core.models.runs import ErrorsLink

PAGES = ("study", "corpus", "label", "agreement", "review", "results")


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
        """The page's commands, which are in the menus while it is on view."""
        return []

    def plan_round(self, protocol: Protocol) -> None:
        raise NotImplementedError

    def show_errors(self, errors: ErrorsLink) -> None:
        raise NotImplementedError


class StudyView(QWidget):
    commands_changed = Signal()

    def __init__(self, session: Session, first_page: str) -> None:
        super().__init__()
        self.session = session
        self._pages: dict[str, Page] = {}
        self._shown_revisions: dict[str, object] = {}
        self._stack = QStackedWidget()
        self._tabs = QTabBar(expanding=False)
        self._tabs.setProperty("role", "pages")
        self._tabs.setAccessibleName("Pages")
        for name in PAGES:
            self._tabs.addTab(name.title())

        bar = row(self._tabs, STRETCH)
        bar.setContentsMargins(8, 0, 12, 0)
        bar.addWidget(BackgroundStatus(session.background, self))
        if session.study.is_sample:
            bar.addWidget(label(SAMPLE_NOTICE, "small"))
        self.setLayout(column(holder(bar, "bar"), self._stack, spacing=0))

        self._tabs.setCurrentIndex(PAGES.index(first_page))
        self._tabs.currentChanged.connect(self._show_current)
        session.page_wanted.connect(self.show_page)
        session.errors_wanted.connect(self._show_errors)
        session.round_wanted.connect(self._plan_round)
        session.changed.connect(self._refresh_current)
        self._show_current()

    @property
    def page_name(self) -> str:
        return PAGES[self._tabs.currentIndex()]

    @property
    def page(self) -> Page:
        return self._pages[self.page_name]

    def show_page(self, name: str) -> None:
        self._tabs.setCurrentIndex(PAGES.index(name))

    def commands(self) -> list[Command]:
        def visit(number: int, name: str) -> Command:
            return Command(VIEW, name.title(), lambda: self.show_page(name), f"Ctrl+{number}")

        return [
            *(visit(*page) for page in enumerate(PAGES, 1)),
            Command(
                FILE,
                "Pause or Resume Predicting",
                self.session.background.pause_or_resume,
                "Ctrl+Shift+P",
            ),
            *without_clashes(self.page.commands()),
        ]

    def redraw(self) -> None:
        self._shown_revisions.clear()
        self._refresh_current()

    def _show_current(self) -> None:
        name = self.page_name
        if name not in self._pages:
            module = import_module(f"annotator.window.{name}.page")
            self._pages[name] = getattr(module, f"{name.title()}Page")(self.session)
            self.page.commands_changed.connect(self.commands_changed)
            self._stack.addWidget(self.page)
        self._stack.setCurrentWidget(self.page)
        self._refresh_current()
        self.setFocusProxy(self.page)
        self.setFocus()
        self.commands_changed.emit()

    def _refresh_current(self) -> None:
        with self.session.guard():
            revision = self.session.study.revision()
            if self._shown_revisions.get(self.page_name) != revision:
                self._shown_revisions[self.page_name] = revision
                self.page.refresh()

    def _plan_round(self, protocol: Protocol) -> None:
        self.show_page("study")
        self.page.plan_round(protocol)

    def _show_errors(self, errors: ErrorsLink) -> None:
        self.show_page("review")
        self.page.show_errors(errors)
