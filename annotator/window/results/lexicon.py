"""The lexicon of oriented words, with example sentences."""

from collections.abc import Callable

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from annotator.window import theme
from annotator.window.session import Session
from annotator.window.widgets.basics import card, choice, column, holder, label, row
from annotator.window.widgets.empty import OrEmpty
from annotator.window.widgets.record_table import ROOT, Field, Index, RecordModel, RecordTable
from core.models.lexicon import example_sentences, search_lexicon
from core.models.predicting import predict_opinion
from core.models.predictions import LexiconEntry, LexiconOrder
from core.text.tokens import WordClass

PAGE_SIZE = 300
ORDERS = {
    "Commonest first": LexiconOrder.FREQUENT,
    "Most positive first": LexiconOrder.POSITIVE,
    "Most negative first": LexiconOrder.NEGATIVE,
    "From A to Z": LexiconOrder.WORD,
}


class LexiconView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.search = QLineEdit(placeholderText="Search for a word", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the lexicon")
        classes = ((f"{each}s".title(), each) for each in WordClass)
        self._class = choice("Word class", [("All classes", ""), *classes])
        self._class.setCurrentText("Adjectives")  # the class in which orientation shows best
        self._order = choice("Order", ORDERS.items())
        self._table = RecordTable("Words", _Words(self._page))
        self._heading = label(role="heading")
        self._examples = QPlainTextEdit(readOnly=True)
        self._examples.setAccessibleName("Example sentences")

        filters = row(self.search, self._class, self._order)
        sides = row(card(filters, self._table), card(self._heading, self._examples), spacing=12)
        sides.setStretch(0, 3)
        sides.setStretch(1, 2)
        self._content = OrEmpty(holder(sides), session.runner)
        self.setLayout(column(self._content))

        self.search.textChanged.connect(self._search_every_class)
        self._class.currentIndexChanged.connect(self._list_words)
        self._order.currentIndexChanged.connect(self._list_words)
        self._table.selected.connect(self._show_examples)

    def refresh(self) -> None:
        if search_lexicon(self._session.study, limit=1):
            self._content.show_content()
            self._list_words()
        else:
            self._content.show_empty(
                "No lexicon yet",
                "Words get their orientation from the seed adjectives that they stand near, "
                "when the sentence models run.",
                (
                    "Run the sentence models",
                    lambda: self._session.run("Predicting", predict_opinion),
                ),
            )

    def _page(self, offset: int) -> list[LexiconEntry]:
        word_class = self._class.currentData()
        return search_lexicon(
            self._session.study,
            self.search.text(),
            word_class=WordClass(word_class) if word_class else None,
            order=ORDERS[self._order.currentText()],
            limit=PAGE_SIZE,
            offset=offset,
        )

    def _search_every_class(self, text: str) -> None:
        if len(text) == 1:
            self._class.setCurrentIndex(0)
        self._list_words()

    def _list_words(self) -> None:
        self._table.show_records(self._page(0))
        self._table.select(lambda _: True)
        self._show_examples(self._table.current())

    def _show_examples(self, entry: LexiconEntry | None) -> None:
        sentences = example_sentences(self._session.study, entry.word) if entry else []
        self._heading.setText(f"“{entry.word}” in the corpus" if entry else "No such word")
        self._examples.setPlainText("\n\n".join(sentence.text for sentence in sentences))


class _Words(RecordModel[LexiconEntry]):
    def __init__(self, page: Callable[[int], list[LexiconEntry]]) -> None:
        super().__init__(
            [
                Field("Word", lambda it: it.word + (" (seed)" if it.is_seed else ""), stretch=True),
                Field("Class", lambda it: str(it.word_class)),
                Field(
                    "Orientation",
                    lambda it: f"{it.orientation:+.2f}",
                    numeric=True,
                    term="Orientation",
                ),
                Field("Polarity", lambda it: str(it.polarity or ""), colour=_colour),
                Field("Near positive", lambda it: f"{it.with_positive:,}", numeric=True),
                Field("Near negative", lambda it: f"{it.with_negative:,}", numeric=True),
                Field("Uses", lambda it: f"{it.occurrences:,}", numeric=True),
            ]
        )
        self._page = page

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return bool(self.records) and len(self.records) % PAGE_SIZE == 0

    def fetchMore(self, parent: Index = ROOT) -> None:
        loaded = len(self.records)
        if more := self._page(loaded):
            self.beginInsertRows(ROOT, loaded, loaded + len(more) - 1)
            self.records = [*self.records, *more]
            self.endInsertRows()


def _colour(entry: LexiconEntry) -> QColor | None:
    return theme.colour_of(entry.polarity) if entry.polarity else None
