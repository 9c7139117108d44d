"""The Corpus page. Every search runs in the background, so no corpus can stall it."""

from functools import partial

from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabWidget

from annotator.window.commands import Command
from annotator.window.corpus.documents import DocumentList, DocumentReader
from annotator.window.corpus.shares import JudgedList, SharesTab
from annotator.window.corpus.slice_bar import SliceBar
from annotator.window.importing.commands import import_files
from annotator.window.pages import Page
from annotator.window.session import Session
from annotator.window.widgets.basics import button, choice, column, holder, label, row, wide
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.empty import OrEmpty
from core.base.wording import counted
from core.coding.rounds.drawing import next_protocol
from core.corpus import searching
from core.corpus.documents import Sentence
from core.corpus.searching import SearchResult, SortOrder
from core.corpus.units import Unit, unit_of
from core.findings.shares import GroupShare, Shares
from core.models.review import reading

MENU = "&Corpus"
ORDERS = {
    "Best match first": SortOrder(),
    "Newest first": SortOrder("date"),
    "Oldest first": SortOrder("date", is_descending=False),
    "By source": SortOrder("source", is_descending=False),
}


class CorpusPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._bar = SliceBar(session)
        self._fault = label(role="warning", wrap=True)
        self._fault.hide()
        self._count = Line()
        self._order = choice("Order of the documents", ((name, name) for name in ORDERS))
        self._list = DocumentList(session)
        self._reader = DocumentReader()
        self._found = OrEmpty(self._list)
        self._tabs = QTabWidget()
        self._tabs.tabBar().setAccessibleName("Read or measure")
        self._tabs.addTab(self._reader, "Read")
        self._shares = SharesTab(session)
        self._tabs.addTab(self._shares, "Shares")
        self._judged = JudgedList(session)
        self._draw = button("Draw a round from these…", self._plan_round)
        self._tabs.setCornerWidget(self._draw)

        heading = row(wide(self._count), wide(self._fault), self._order)
        sides = QSplitter(childrenCollapsible=False, handleWidth=10)
        self._lists = QStackedWidget()
        self._lists.addWidget(holder(column(heading, wide(self._found))))
        self._lists.addWidget(self._judged)
        sides.addWidget(self._lists)
        sides.addWidget(self._tabs)
        sides.setSizes([2100, 2900])
        content = holder(column(self._bar, wide(sides), margin=12))
        self._content = OrEmpty(content, session.runner)
        self.setLayout(column(self._content))
        self.setFocusProxy(self._bar)

        self._bar.changed.connect(self._search)
        self._bar.refused.connect(self._show_fault)
        self._order.activated.connect(self._search)
        self._list.selected.connect(self._read)
        self._list.opened.connect(self._turn_to_reader)
        self._tabs.currentChanged.connect(self._turned)
        self._shares.group_selected.connect(self._show_judged)
        self._shares.slice_wanted.connect(self._bar.choose)
        self._judged.opened.connect(self._read_sentence)
        self._judged.closed.connect(self._show_documents)

    def refresh(self) -> None:
        kinds = searching.kinds_held(self.session.study)
        if not kinds:
            self._content.show_empty(
                "There is nothing to search yet",
                "Import articles or debates, and they can be searched and read at once.",
                ("Import files…", lambda: import_files(self.session, self)),
            )
            return
        self._content.show_content()
        self._bar.show_kinds(kinds)
        self._search()
        self.session.ask(searching.all_columns, on_done=self._take_columns)

    def commands(self) -> list[Command]:
        turn = self._reader.turn_to_match
        return [
            Command(MENU, "&Search", self._go_to_search, "Ctrl+F"),
            Command(MENU, "&Clear the Search and Filters", self._bar.clear, "Ctrl+Shift+F"),
            Command(MENU, "Go to the &List", self._go_to_list, "Ctrl+L"),
            Command(MENU, "&Read, or Show Shares", self._turn, "Ctrl+T"),
            Command(MENU, "&Next Match", partial(turn, 1), "F3", starts_group=True),
            Command(MENU, "&Previous Match", partial(turn, -1), "Shift+F3"),
            Command(MENU, "&Draw a Round from These…", self._plan_round, "Ctrl+D"),
            *(self._shares.commands() if self._tabs.currentWidget() is self._shares else ()),
        ]

    def _plan_round(self) -> None:
        self.session.round_wanted.emit(next_protocol(self.session.study, self._bar.slice))

    def _take_columns(self, columns: list[str]) -> None:
        self._bar.show_columns(columns)
        self._measure()

    def _measure(self) -> None:
        if self._tabs.currentWidget() is self._shares:
            self._shares.measure(self._bar.slice, self._bar.columns)

    def _turn(self) -> None:
        self._tabs.setCurrentIndex(1 - self._tabs.currentIndex())
        self._tabs.currentWidget().setFocus()

    def _turned(self) -> None:
        self._measure()
        self.commands_changed.emit()

    def _show_judged(self, shares: Shares, group: GroupShare) -> None:
        self._judged.show_group(shares, group)
        self._lists.setCurrentWidget(self._judged)

    def _show_documents(self) -> None:
        self._lists.setCurrentIndex(0)

    def _go_to_list(self) -> None:
        (self._judged if self._judged.isVisible() else self._list).setFocus()

    def _go_to_search(self) -> None:
        self._bar.search.setFocus()
        self._bar.search.selectAll()

    def _show_fault(self, message: str) -> None:
        self._show_documents()
        self._fault.setText(message)
        self._fault.setVisible(bool(message))
        self._count.setHidden(bool(message))

    def _search(self) -> None:
        self._show_fault("")
        self._count.setText("Searching…")
        order = ORDERS[self._order.currentText()]
        self.session.ask(searching.search_corpus, self._bar.slice, order, on_done=self._show_result)
        self._measure()

    def _show_result(self, found: SearchResult) -> None:
        documents = counted(len(found.documents), found.slice.noun, found.slice.plural)
        unit = unit_of(self.session.study)
        parts = counted(found.sentences, "matching " * bool(found.matches) + unit.noun)
        self._count.setText(documents if unit is Unit.DOCUMENT else f"{documents} · {parts}")
        self._draw.setEnabled(bool(found.documents))
        self._list.show_result(found)
        if (current := self._list.current()) is None:
            self._reader.show_document(None)
            self._found.show_empty(
                "Nothing matches",
                f"The study has no {found.slice.describe()}.",
                ("Clear the search and filters", self._bar.clear),
            )
        else:
            self._found.show_content()
            self._read(current)

    def _read(self, document: int, sentence: int | None = None) -> None:
        show = partial(self._reader.show_document, sentence=sentence)
        self.session.ask(reading.open_document, document, self._bar.slice, on_done=show)

    def _read_sentence(self, sentence: Sentence) -> None:
        self._read(sentence.document_id, sentence.id)
        self._tabs.setCurrentWidget(self._reader)

    def _turn_to_reader(self) -> None:
        self._tabs.setCurrentWidget(self._reader)
        self._reader.setFocus()
