"""The Study page: what to do next, what the study holds, and its rounds."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from annotator.window.commands import Command
from annotator.window.pages import Page
from annotator.window.session import Session
from annotator.window.study.history import HistoryCard
from annotator.window.study.next_step import NextCard, ThreeJobs
from annotator.window.study.overview import Overview
from annotator.window.study.round import ROUND, RoundView
from annotator.window.widgets.basics import STRETCH, card, column, holder, row, wide
from annotator.window.widgets.empty import OrEmpty
from core.base.imports import on_first_use
from core.coding.rounds.protocol import Protocol, Round
from core.status import NextStep, Status, status, summary

with on_first_use():
    from annotator.window.importing import commands as importing
    from annotator.window.study import packets, planner


class StudyPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found: Status | None = None
        self._once_found: Callable[[], object] = bool
        self._next = ThreeJobs(session) if session.study.is_sample else NextCard(session)
        if isinstance(self._next, NextCard):
            self._next.changed.connect(self.refresh)
            self._next.round_wanted.connect(self._plan)
        self._overview = Overview(session)
        self._history = HistoryCard(session)
        self._history.setFixedWidth(self._overview.width())
        self._round = RoundView(session)
        self._round.changed.connect(self.refresh)
        self._tabs = QTabBar(expanding=False)
        self._tabs.setAccessibleName("Rounds")
        self._tabs.currentChanged.connect(self._show_tab)
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())  # until the rounds have been read
        self._stack.addWidget(self._round)
        self._rounds = OrEmpty(holder(column(row(self._tabs, STRETCH), self._stack)))

        side = column(self._overview, wide(self._history), spacing=12)
        below = row(side, card(self._rounds), spacing=12)
        self._content = OrEmpty(holder(column(self._next, wide(below), spacing=12)))
        self.setLayout(column(self._content, margin=12))

    def refresh(self) -> None:
        session, held = self.session, summary(self.session.study)
        if not held.contents.sentences:
            self._content.show_empty(
                "This study has no text yet",
                "Drop files on the window, or choose them: a table of articles or debates "
                "(CSV, Excel, JSON), Nexis downloads, Word or text files, or TREC files. "
                "The File menu also has folders and the ConVote debates.",
                ("Import files…", lambda: importing.import_files(session, self)),
                ("Merge judgments…", lambda: packets.merge_chosen_files(session, self)),
            )
            return
        self._content.show_content()
        self._overview.show_summary(held)
        self._history.refresh()
        if held.has_many_judgments:
            session.steps.soon(lambda: session.ask(status, on_done=self._show_status))
        else:
            self._show_status(status(session.study))

    def commands(self) -> list[Command]:
        if not self._found or self._content.currentIndex():
            return []
        if self._stack.currentWidget() is self._round:
            return [Command(ROUND, "New Round", self._plan), *self._round.commands()]
        return [Command(ROUND, "Draw the Blocks", lambda: self._planner.draw(), "Ctrl+D")]

    def plan_round(self, protocol: Protocol) -> None:
        def propose() -> None:
            self._plan()
            self._planner.propose(protocol)

        self._refresh_and(propose)

    @cached_property
    def _planner(self) -> "planner.Planner":
        """Built when its tab is first shown, since a study with a round opens on that round."""
        widget = planner.Planner(self.session)
        # Only the page on view has been refreshed, and the user may have moved on.
        widget.drawn.connect(lambda number: self._refresh_and(lambda: self._go_to_round(number)))
        self._stack.addWidget(widget)
        return widget

    def _refresh_and(self, then: Callable[[], object]) -> None:
        self._once_found = then
        self.refresh()

    def _show_status(self, found: Status) -> None:
        is_first, self._found = self._found is None, found
        is_same_list = self._tabs.count() == len(found.rounds) + 1
        tab = self._tabs.currentIndex() if is_same_list else max(len(found.rounds) - 1, 0)
        with QSignalBlocker(self._tabs):
            while self._tabs.count():
                self._tabs.removeTab(0)
            for title in (*map(_title, found.rounds), "New round"):
                self._tabs.addTab(title)
            self._tabs.setCurrentIndex(tab)
        if found.rounds or found.next_step is NextStep.DRAW:
            self._rounds.show_content()
        elif is_first:
            self._rounds.show_empty(
                "No round has been drawn",
                f"A round deals {found.contents.unit.noun}s out to evaluators, to be labelled.",
                ("Plan a round", self._plan),
                is_primary=False,
            )
        self._show_tab()
        then, self._once_found = self._once_found, bool
        then()

    def _plan(self) -> None:
        self._rounds.show_content()
        with QSignalBlocker(self._tabs):
            self._tabs.setCurrentIndex(self._tabs.count() - 1)
        self._show_tab()

    def _show_tab(self) -> None:
        assert self._found
        tab, rounds = self._tabs.currentIndex(), self._found.rounds
        is_planning = tab == len(rounds) and not self._rounds.currentIndex()
        if is_planning:
            self._stack.setCurrentWidget(self._planner)
            self._planner.refresh(self._found)
        elif rounds:
            self._round.show_round(rounds[tab], self._found.flagged[rounds[tab].number])
            self._stack.setCurrentWidget(self._round)
        self._next.show_status(self._found, is_planning)
        self.commands_changed.emit()

    def _go_to_round(self, number: int) -> None:
        assert self._found
        self._tabs.setCurrentIndex([each.number for each in self._found.rounds].index(number))


def _title(round: Round) -> str:
    kind = "Practice" if round.protocol.is_practice else "Round"
    return f"{kind} {round.number}" + (" (closed)" if round.is_closed else "")
