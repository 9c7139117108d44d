"""Debates beside sentences, and the talk between the two."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from annotator.window.commands import EDIT, FILE, Command
from annotator.window.memory import remember_splitter
from annotator.window.page import Page
from annotator.window.review.debates.pane import DebatePane
from annotator.window.review.plain_keys import KeepTyping
from annotator.window.review.sentences.pane import SentencePane
from annotator.window.session import Session
from annotator.window.widgets.basics import row
from core.records.results import Errors, Task
from core.workflows.debates.finding import list_debates
from core.workflows.review.listing import view_of

Key = QKeySequence.StandardKey


class ReviewPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.debates = DebatePane(session)
        self.sentences = SentencePane(session)
        self._last_used: DebatePane | SentencePane = self.sentences

        splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        splitter.addWidget(self.debates)
        splitter.addWidget(self.sentences)
        has_debates = bool(list_debates(session.study))
        splitter.setSizes([6_000, 4_000] if has_debates else [2_500, 7_500])
        remember_splitter(splitter, "review")
        self.setLayout(row(splitter, margin=8))
        self.setFocusProxy(self.sentences)
        KeepTyping(self.debates)

        self.debates.speech_chosen.connect(self.sentences.offer_speech)
        self.debates.speaker_left.connect(self.sentences.withdraw_offer)
        self.debates.sentence_chosen.connect(self.sentences.show_in_document)
        self.debates.edited.connect(lambda: self._use(self.debates))
        self.debates.commands_changed.connect(self.commands_changed)
        self.sentences.speech_chosen.connect(self.debates.show_speech)
        self.sentences.searched.connect(self.debates.search)
        self.sentences.edited.connect(lambda: self._use(self.sentences))
        self.sentences.edited.connect(self.debates.reread_labels)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def refresh(self) -> None:
        self.debates.refresh()
        self.sentences.refresh()

    def commands(self) -> list[Command]:
        """Undo, redo and export are for the side that was used last."""
        return [
            Command(EDIT, "&Undo", lambda: self._last_used.undo(), Key.Undo),
            Command(EDIT, "&Redo", lambda: self._last_used.redo(), Key.Redo),
            Command(
                FILE,
                "&Export This View…",
                lambda: self._last_used.export_table(),
                "Ctrl+E",
                starts_group=True,
            ),
            *self.debates.commands(),
            *self.sentences.commands(),
        ]

    def show_errors(self, errors: Errors) -> None:
        if errors.task is Task.STANCE:
            self.debates.show_errors(errors.model)
            self.debates.setFocus()
        else:
            self.sentences.show_view(view_of(errors))
            self.sentences.setFocus()

    def _use(self, side: DebatePane | SentencePane) -> None:
        self._last_used = side

    def _follow_focus(self, _before: QWidget | None, now: QWidget | None) -> None:
        for side in (self.debates, self.sentences):
            if now and side.isAncestorOf(now):
                self._use(side)
