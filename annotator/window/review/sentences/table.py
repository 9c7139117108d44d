"""The list of sentences. It holds ids, and reads a row from the study when it scrolls into view."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from annotator.window import theme
from annotator.window.session import Session
from annotator.window.widgets.label_names import marked
from annotator.window.widgets.tables import ROOT, Field, Index, RecordModel, RecordTable
from core.records.labels import Label
from core.records.review import AnyLabel, ListedSentence
from core.records.views import Show
from core.workflows.review.listing import Listing, load_sentences

BLOCK = 64
MOST_KEPT = 5_000

TEXT, BEFORE, PREDICTED, GOLD, CORRECTED, SURE = range(6)


class SentenceModel(RecordModel[int]):
    """A record is a sentence's id."""

    wants_more = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(
            [
                Field("Text", self._reading(self._text), stretch=True, tip=self._reading(_tip)),
                self._label_field("Before", lambda sentence: sentence.previous),
                self._label_field("Predicted", lambda sentence: sentence.predicted),
                self._label_field("Gold", lambda sentence: self.gold(sentence.id)),
                self._label_field("Corrected", lambda sentence: sentence.remarks.correction),
                Field("Sure", self._reading(_confidence), numeric=True),
            ]
        )
        self._session = session
        self._loaded: dict[int, ListedSentence | None] = {}
        self.listing: Listing | None = None

    def show_listing(self, listing: Listing) -> None:
        self.beginResetModel()
        self.listing, self.records = listing, listing.ids
        self._loaded.clear()
        self.endResetModel()

    def extend(self, listing: Listing) -> bool:
        """Take a longer listing without losing the user's place, if it starts as this one does."""
        had = len(self.records)
        if listing.ids[:had] != self.records:
            return False
        self.listing = listing
        if len(listing.ids) > had:
            self.beginInsertRows(ROOT, had, len(listing.ids) - 1)
            self.records = listing.ids
            self.endInsertRows()
        return True

    def reload(self) -> None:
        self._loaded.clear()
        if self.records:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.records) - 1, SURE))

    def sentence(self, position: int) -> ListedSentence | None:
        """None for one that has come to await a judgment since it was listed."""
        if self.listing and self.records[position] not in self._loaded:
            if len(self._loaded) > MOST_KEPT:
                self._loaded.clear()
            first = position - position % BLOCK
            ids = self.records[first : first + BLOCK]
            found = load_sentences(self._session.study, ids, self.listing.view.classifier)
            self._loaded.update({id: found.get(id) for id in ids})
        return self._loaded.get(self.records[position])

    def gold(self, sentence_id: int) -> AnyLabel | None:
        return self.listing.gold.get(sentence_id) if self.listing else None

    def data(self, index: Index, role: int = 0) -> Any:
        return super().data(index, role) if self.sentence(index.row()) else None

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return self.listing is not None and not self.listing.is_whole

    def fetchMore(self, parent: Index = ROOT) -> None:
        self.wants_more.emit()

    def _text(self, sentence: ListedSentence) -> str:
        if self.listing and self.listing.view.classifier.of_articles:
            return sentence.origin
        has_remark = sentence.remarks.note or sentence.remarks.tags
        return ("✎ " if has_remark else "") + " ".join(sentence.text[:400].split())

    def _reading(self, read: Callable[[ListedSentence], Any]) -> Callable[[int], Any]:
        return lambda id: (sentence := self._loaded[id]) and read(sentence)

    def _label_field(
        self, title: str, label_of: Callable[[ListedSentence], AnyLabel | None]
    ) -> Field[int]:
        def colour(sentence: ListedSentence) -> QColor | None:
            label = label_of(sentence)
            return theme.colour_of(label) if label else None

        text = self._reading(lambda sentence: marked(label_of(sentence)))
        return Field(title, text, colour=self._reading(colour))


class SentenceTable(RecordTable[int]):
    def __init__(self, session: Session) -> None:
        self.sentences = SentenceModel(session)
        super().__init__("Sentences", self.sentences)
        measure = self.fontMetrics().horizontalAdvance
        for column in (BEFORE, PREDICTED, GOLD, CORRECTED):
            self.setColumnWidth(column, max(measure(marked(label)) for label in Label) + 10)
        self.setColumnWidth(SURE, measure("Sure") + 12)

    @property
    def position(self) -> int:
        return self.currentIndex().row()

    @property
    def sentence(self) -> ListedSentence | None:
        return self.sentences.sentence(self.position) if self.position >= 0 else None

    def show_listing(self, listing: Listing, wanted: int | None) -> None:
        """Select the wanted sentence. The same view keeps its place if that sentence has gone."""
        before = self.sentences.listing
        is_same = before is not None and before.view == listing.view
        position = max(self.position, 0) if is_same else 0
        scrolled = self.verticalScrollBar().value() if is_same else 0

        self.sentences.show_listing(listing)
        self.setColumnHidden(BEFORE, listing.view.show is not Show.CHANGED)
        self.setColumnHidden(GOLD, not listing.view.show.needs_gold)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        if not self.go_to_sentence(wanted):
            self.go_to(min(position, len(listing.ids) - 1))

    def go_to(self, position: int) -> None:
        self.setCurrentIndex(self.sentences.index(position, TEXT))

    def move_on(self) -> None:
        self.go_to(min(self.position + 1, self.sentences.rowCount() - 1))

    def go_to_sentence(self, sentence_id: int | None) -> bool:
        ids = self.sentences.records
        if sentence_id is None or sentence_id not in ids:
            return False
        self.go_to(ids.index(sentence_id))
        return True

    def ids_from_here(self, most: int) -> Sequence[int]:
        return self.sentences.records[max(self.position, 0) :][:most]

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row in search of one that starts with the key."""


def _tip(sentence: ListedSentence) -> str:
    remarks = sentence.remarks
    return "\n\n".join(filter(None, [sentence.text[:1000], ", ".join(remarks.tags), remarks.note]))


def _confidence(sentence: ListedSentence) -> str:
    return "" if sentence.confidence is None else f"{sentence.confidence:.2f}"
