"""The rows of the list. It holds ids, and reads a row from the study when it scrolls into view."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor

from annotator.window.label_styles import label_colour
from annotator.window.session import Session
from annotator.window.widgets.label_names import marked
from annotator.window.widgets.record_table import ROOT, Field, Index, RecordModel
from core.records.codebook import Codebook
from core.review.sentences import ListedSentence
from core.workflows.review.listing import Listing, load_labels, load_sentences

BLOCK = 64
MOST_KEPT = 5_000
LONGEST_TEXT = 600

TEXT, BEFORE, PREDICTED, SECOND, GOLD, CORRECTED, SURE = range(7)


class SentenceModel(RecordModel[int]):
    """The table model of the list. Each record is a sentence's id."""

    wants_more = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(
            [
                Field("Text", self._reading(self._text), stretch=True, tip=self._reading(_tip)),
                self._label_field("Before", lambda sentence: sentence.previous),
                self._label_field("Predicted", lambda sentence: sentence.predicted),
                self._label_field("Second", lambda sentence: self._of_second.get(sentence.id)),
                self._label_field("Gold", lambda sentence: self.gold(sentence.id)),
                self._label_field("Corrected", lambda sentence: sentence.remarks.correction),
                Field("Sure", self._reading(_confidence), numeric=True),
            ]
        )
        self._session = session
        self._loaded: dict[int, ListedSentence | None] = {}
        self._of_second: dict[int, str] = {}
        self.listing: Listing | None = None
        self.titles: dict[int, str] = {}
        """Column titles that replace the usual ones."""

    def show_listing(self, listing: Listing) -> None:
        self.beginResetModel()
        self.listing, self.records = listing, listing.ids
        self._loaded.clear()
        self._of_second.clear()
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
        """The sentence in a row. None if it has come to await a judgment since it was listed."""
        if self.listing and self.records[position] not in self._loaded:
            if len(self._loaded) > MOST_KEPT:
                self._loaded.clear()
                self._of_second.clear()
            first = position - position % BLOCK
            ids = self.records[first : first + BLOCK]
            found = load_sentences(self._session.study, ids, self.listing.view.model)
            self._loaded.update({id: found.get(id) for id in ids})
            if second := self.listing.view.second:
                self._of_second |= load_labels(self._session.study, ids, second)
        return self._loaded.get(self.records[position])

    @property
    def _codebook(self) -> Codebook:
        return self.listing.codebook if self.listing else Codebook(())

    def gold(self, sentence_id: int) -> str | None:
        return self.listing.gold.get(sentence_id) if self.listing else None

    def data(self, index: Index, role: int = 0) -> Any:
        return super().data(index, role) if self.sentence(index.row()) else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return (is_title and self.titles.get(section)) or super().headerData(
            section, orientation, role
        )

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return self.listing is not None and not self.listing.is_whole

    def fetchMore(self, parent: Index = ROOT) -> None:
        self.wants_more.emit()

    def _text(self, sentence: ListedSentence) -> str:
        if self.listing and self.listing.view.model.of_articles:
            return sentence.origin
        has_remark = sentence.remarks.note or sentence.remarks.tags
        text = " ".join(sentence.text[:LONGEST_TEXT].split())
        return "✎ " * bool(has_remark) + text + "…" * (len(sentence.text) > LONGEST_TEXT)

    def _reading(self, read: Callable[[ListedSentence], Any]) -> Callable[[int], Any]:
        return lambda id: (sentence := self._loaded[id]) and read(sentence)

    def _label_field(
        self, title: str, label_of: Callable[[ListedSentence], str | None]
    ) -> Field[int]:
        def colour(sentence: ListedSentence) -> QColor | None:
            label = label_of(sentence)
            return label_colour(self._codebook, label) if label else None

        def full_name(sentence: ListedSentence) -> str:
            return self._codebook.name(label_of(sentence) or "")

        text = self._reading(lambda sentence: marked(self._codebook, label_of(sentence)))
        return Field(title, text, colour=self._reading(colour), tip=self._reading(full_name))


def _tip(sentence: ListedSentence) -> str:
    remarks = sentence.remarks
    return "\n\n".join(filter(None, [sentence.text[:1000], ", ".join(remarks.tags), remarks.note]))


def _confidence(sentence: ListedSentence) -> str:
    return "" if sentence.confidence is None else f"{sentence.confidence:.2f}"
