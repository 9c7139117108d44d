"""The Corpus page. Every search runs in the background, so no corpus can stall it."""

from functools import partial

from PySide6.QtWidgets import QSplitter

from annotator.window.commands import Command
from annotator.window.corpus.documents import DocumentList, DocumentReader
from annotator.window.pages import Page
from annotator.window.session import Session
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    choice,
    column,
    holder,
    label,
    row,
    wide,
)
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.empty import OrEmpty
from annotator.window.widgets.slice_bar import SliceBar
from core.base.imports import on_first_use
from core.base.wording import counted
from core.coding.rounds.drawing import next_protocol
from core.corpus import searching
from core.corpus.documents import Sentence
from core.corpus.searching import SearchResult, SortOrder
from core.corpus.units import Unit, unit_of
from core.models.review import reading

with on_first_use():
    from annotator.window.importing import commands as importing

MENU = "Corpus"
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
        self._draw = button("Draw a round from these…", self._plan_round)
        self._findings = button("Findings for these", self._show_findings)
        self._is_reading_a_sentence = False
        """Another page has asked for one, which a search under way must not replace."""

        heading = row(wide(self._count), wide(self._fault), self._order)
        sides = QSplitter(childrenCollapsible=False, handleWidth=10)
        sides.addWidget(holder(column(heading, wide(self._found))))
        actions = row(STRETCH, self._findings, self._draw)
        sides.addWidget(holder(column(actions, wide(self._reader))))
        sides.setSizes([2100, 2900])
        content = holder(column(self._bar, wide(sides), margin=12))
        self._content = OrEmpty(content, session.runner)
        self.setLayout(column(self._content))
        self.setFocusProxy(self._bar)

        self._bar.changed.connect(self._search)
        self._bar.refused.connect(self._show_fault)
        self._order.activated.connect(self._search)
        self._list.selected.connect(self._read)
        self._list.opened.connect(lambda: self._reader.setFocus())

    def refresh(self) -> None:
        kinds = searching.kinds_held(self.session.study)
        if not kinds:
            self._content.show_empty(
                "There is nothing to search yet",
                "Import articles or debates, and they can be searched and read at once.",
                ("Import files…", lambda: importing.import_files(self.session, self)),
            )
            return
        self._content.show_content()
        self._bar.show_kinds(kinds)
        self._search()
        self.session.ask(searching.all_columns, on_done=self._bar.show_columns)

    def commands(self) -> list[Command]:
        turn = self._reader.turn_to_match
        return [
            Command(MENU, "Search", self._go_to_search, "Ctrl+F"),
            Command(MENU, "Clear the Search and Filters", self._bar.clear, "Ctrl+Shift+F"),
            Command(MENU, "Go to the List", self._list.setFocus, "Ctrl+L"),
            Command(MENU, "Next Match", partial(turn, 1), "F3", starts_group=True),
            Command(MENU, "Previous Match", partial(turn, -1), "Shift+F3"),
            Command(MENU, "Draw a Round from These…", self._plan_round, "Ctrl+D"),
            Command(MENU, "Findings for These", self._show_findings, "Ctrl+T"),
        ]

    def read_sentence(self, sentence: Sentence) -> None:
        self._is_reading_a_sentence = True
        self._read(sentence.document_id, sentence.id)

    def _show_findings(self) -> None:
        self.session.findings_wanted.emit(self._bar.slice)

    def _plan_round(self) -> None:
        self.session.round_wanted.emit(next_protocol(self.session.study, self._bar.slice))

    def _go_to_search(self) -> None:
        self._bar.search.setFocus()
        self._bar.search.selectAll()

    def _show_fault(self, message: str) -> None:
        self._fault.setText(message)
        self._fault.setVisible(bool(message))
        self._count.setHidden(bool(message))

    def _search(self) -> None:
        self._show_fault("")
        self._is_reading_a_sentence = False
        self._count.setText("Searching…")
        order = ORDERS[self._order.currentText()]
        self.session.ask(searching.search_corpus, self._bar.slice, order, on_done=self._show_result)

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
            if not self._is_reading_a_sentence:
                self._read(current)

    def _read(self, document: int, sentence: int | None = None) -> None:
        show = partial(self._reader.show_document, sentence=sentence)
        self.session.ask(reading.open_document, document, self._bar.slice, on_done=show)
