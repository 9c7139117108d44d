"""The Study page."""

from PySide6.QtWidgets import QPlainTextEdit, QSplitter, QStackedWidget, QTabBar

from annotator.window.commands import Command
from annotator.window.importing.choosing import import_convote, import_files, import_folder
from annotator.window.page import Page
from annotator.window.session import Session
from annotator.window.study import exchange
from annotator.window.study.overview import Overview
from annotator.window.study.planner import Planner
from annotator.window.study.round import MENU, RoundView
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, button, card, column, holder, label, row
from annotator.window.widgets.empty import OrEmpty
from annotator.window.widgets.guidelines import GuidelinesView
from core.records.rounds import Round
from core.records.wording import listed
from core.workflows import team
from core.workflows.status import status


class StudyPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rounds: tuple[Round, ...] = ()
        self._overview = Overview(session)
        self._planner = Planner(session)
        self._planner.drawn.connect(self._go_to_round)
        self._round = RoundView(session)
        self._round.changed.connect(self.refresh)
        self._tabs = QTabBar(expanding=False)
        self._tabs.setAccessibleName("Rounds")
        self._tabs.currentChanged.connect(self._show_tab)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._planner)
        self._stack.addWidget(self._round)

        heading = row(
            label("Blocks", "heading"),
            self._tabs,
            STRETCH,
            button("Guidelines…", self._edit_guidelines),
            spacing=16,
        )
        self._content = OrEmpty(holder(row(self._overview, card(heading, self._stack), spacing=12)))
        self.setLayout(column(self._content, margin=12))

    def refresh(self) -> None:
        found = status(self.session.study)
        if not found.contents.sentences:
            self._content.show_empty(
                "This study has no text yet",
                "Drop files on the window, or choose them: a table of articles or debates "
                "(CSV, Excel, JSON), text files, TREC files or ConVote.",
                ("Import files…", lambda: import_files(self.session, self)),
                ("Import a folder…", lambda: import_folder(self.session, self)),
                ("Download ConVote", lambda: import_convote(self.session, self)),
            )
            return
        self._content.show_content()
        self._overview.show_status(found)
        is_same_list = self._tabs.count() == len(found.rounds) + 1
        tab = self._tabs.currentIndex() if is_same_list else max(len(found.rounds) - 1, 0)
        self._rounds = found.rounds
        self._tabs.blockSignals(True)
        while self._tabs.count():
            self._tabs.removeTab(0)
        for title in (*map(_title, found.rounds), "New round"):
            self._tabs.addTab(title)
        self._tabs.setCurrentIndex(tab)
        self._tabs.blockSignals(False)
        self._show_tab()

    def commands(self) -> list[Command]:
        session = self.session
        commands = [
            Command(MENU, "&New Round", lambda: self._tabs.setCurrentIndex(len(self._rounds))),
            Command(MENU, "Edit the &Guidelines…", self._edit_guidelines, "Ctrl+G"),
            Command(
                MENU,
                "&Merge Returned Files…",
                lambda: exchange.merge_chosen_files(session, self),
                "Ctrl+M",
            ),
            Command(
                MENU,
                "Merge a &Table with Other Labels…",
                lambda: exchange.merge_with_options(session, self),
            ),
        ]
        if self._stack.currentWidget() is self._round:
            commands += self._round.commands()
        else:
            commands.append(Command(MENU, "&Draw the Blocks", self._planner.draw, "Ctrl+D"))
        return [*commands, *self._overview.commands()]

    def _show_tab(self) -> None:
        tab = self._tabs.currentIndex()
        if tab < len(self._rounds):
            self._round.show_round(self._rounds[tab])
            self._stack.setCurrentWidget(self._round)
        else:
            self._stack.setCurrentWidget(self._planner)
            self._planner.refresh(self._rounds[-1] if self._rounds else None)
        self.commands_changed.emit()

    def _go_to_round(self, number: int) -> None:
        self._tabs.setCurrentIndex([each.number for each in self._rounds].index(number))

    def _edit_guidelines(self) -> None:
        editor, preview = QPlainTextEdit(), GuidelinesView()
        editor.setAccessibleName("Guidelines in Markdown")
        editor.setTabChangesFocus(True)
        editor.textChanged.connect(lambda: preview.show_text(editor.toPlainText()))
        editor.setPlainText(team.guidelines(self.session.study))
        panes = QSplitter()
        panes.addWidget(editor)
        panes.addWidget(preview)
        panes.setSizes([420, 620])
        panes.setMinimumSize(1040, 520)
        if dialogs.form(self, "Guidelines, in Markdown", "Use these", panes):
            with self.session.guard():
                kept = team.set_guidelines(self.session.study, editor.toPlainText())
                unchanged = f" Round {listed(kept)} has begun, and keeps its own." if kept else ""
                self.session.notify(f"Saved the guidelines.{unchanged}")


def _title(round: Round) -> str:
    kind = "Practice" if round.protocol.is_practice else "Round"
    return f"{kind} {round.number}" + (" (closed)" if round.is_closed else "")
