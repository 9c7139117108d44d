"""The Study page."""

from functools import cached_property

from PySide6.QtWidgets import QStackedWidget, QTabBar

from annotator.window.commands import Command
from annotator.window.pages import Page
from annotator.window.session import Session
from annotator.window.study.history import HistoryCard
from annotator.window.study.overview import Overview
from annotator.window.study.round import MENU, RoundView
from annotator.window.widgets.basics import STRETCH, button, card, column, holder, label, row, wide
from annotator.window.widgets.empty import OrEmpty
from core.base.imports import on_first_use
from core.coding.rounds.protocol import Protocol, Round
from core.status import summary

with on_first_use():
    from annotator.window.importing import commands as importing
    from annotator.window.study import codebook_editor, guidelines, packets, planner


class StudyPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rounds: tuple[Round, ...] = ()
        self._overview = Overview(session)
        self._overview.next.changed.connect(self.refresh)
        self._history = HistoryCard(session)
        self._history.setFixedWidth(self._overview.width())
        self._round = RoundView(session)
        self._round.changed.connect(self.refresh)
        self._tabs = QTabBar(expanding=False)
        self._tabs.setAccessibleName("Rounds")
        self._tabs.currentChanged.connect(self._show_tab)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._round)

        self._merge = button("Merge…", lambda: packets.merge_chosen_files(session, self))
        self._merge.setToolTip("Bring in judgments that were made elsewhere")
        heading = row(
            label("Blocks", "heading"),
            self._tabs,
            STRETCH,
            self._merge,
            button("Codebook…", self._edit_codebook),
            button("Guidelines…", self._edit_guidelines),
            spacing=16,
        )
        side = column(self._overview, wide(self._history), spacing=12)
        self._content = OrEmpty(holder(row(side, card(heading, self._stack), spacing=12)))
        self.setLayout(column(self._content, margin=12))

    def refresh(self) -> None:
        found = summary(self.session.study)
        if not found.contents.sentences:
            self._content.show_empty(
                "This study has no text yet",
                "Drop files on the window, or choose them: a table of articles or debates "
                "(CSV, Excel, JSON), Nexis downloads, Word or text files, TREC files or ConVote.",
                ("Import files…", lambda: importing.import_files(self.session, self)),
                ("Import a folder…", lambda: importing.import_folder(self.session, self)),
                ("Download ConVote", lambda: importing.import_convote(self.session, self)),
                ("Merge judgments…", lambda: packets.merge_chosen_files(self.session, self)),
                ("Codebook…", self._edit_codebook),
            )
            return
        self._content.show_content()
        self._overview.show_summary(found)
        self._history.refresh()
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
        new = Command(MENU, "&New Round", lambda: self._tabs.setCurrentIndex(len(self._rounds)))
        if self._stack.currentWidget() is self._round:
            return [new, *self._round.commands()]
        return [Command(MENU, "&Draw the Blocks", self._planner.draw, "Ctrl+D")]

    def plan_round(self, protocol: Protocol) -> None:
        self._tabs.setCurrentIndex(len(self._rounds))
        self._planner.propose(protocol)

    @cached_property
    def _planner(self) -> "planner.Planner":
        """Built when its tab is first shown, since a study with a round opens on that round."""
        widget = planner.Planner(self.session)
        widget.drawn.connect(self._go_to_round)
        self._stack.addWidget(widget)
        return widget

    def _show_tab(self) -> None:
        tab = self._tabs.currentIndex()
        self._merge.setVisible(tab >= len(self._rounds))  # a round has its own button
        if tab < len(self._rounds):
            self._round.show_round(self._rounds[tab])
            self._stack.setCurrentWidget(self._round)
        else:
            self._stack.setCurrentWidget(self._planner)
            self._planner.refresh(self._rounds[-1] if self._rounds else None)
        self.commands_changed.emit()

    def _go_to_round(self, number: int) -> None:
        self.refresh()  # only the page on view has been, and the user may have moved on
        self._tabs.setCurrentIndex([each.number for each in self._rounds].index(number))

    def _edit_codebook(self) -> None:
        codebook_editor.edit_codebook(self.session, self)

    def _edit_guidelines(self) -> None:
        guidelines.edit_guidelines(self.session, self)


def _title(round: Round) -> str:
    kind = "Practice" if round.protocol.is_practice else "Round"
    return f"{kind} {round.number}" + (" (closed)" if round.is_closed else "")
