"""The list of sentences. It holds ids, and reads a row when it scrolls into view."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import Any

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from annotator.window.session import Session
from annotator.window.widgets.labels import label_colour, marked
from annotator.window.widgets.record_table import ROOT, Field, Index, RecordModel, RecordTable
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.corpus.documents import Unit
from core.debates.picture.layout import short_names
from core.models.review.browsing import Listing, PredictionStatus, load_labels, load_sentences
from core.models.review.view import ListedSentence, Show
from core.text.languages import is_right_to_left

BLOCK = 64
MOST_KEPT = 5_000
LONGEST_TEXT = 600
LONGEST_OPENING = 200
"""Of a paragraph or an article, which Details shows whole."""

TEXT, BEFORE, PREDICTED, SECOND, GOLD, CORRECTED, SURE, SPEAKER = range(8)
IS_RIGHT_TO_LEFT = Qt.ItemDataRole.UserRole

_PADDING = QSize(0, 5)
_SLACK = 2
"""A style may leave the text a pixel or two less than it measured with."""

LONGEST_LABEL, LONGEST_SET, LONGEST_NAME = 14, 16, 12
ROOM_FOR_TEXT = 440
"""Below this width, the text takes the place of the confidence."""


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
                Field("Sure", self._reading(_confidence), numeric=True, term="Confidence"),
                Field("Speaker", self._reading(_speaker), tip=self._reading(lambda it: it.origin)),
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
    def _question(self) -> Question:
        return self.listing.question if self.listing else Question(())

    def gold(self, sentence_id: int) -> str | None:
        return self.listing.gold.get(sentence_id) if self.listing else None

    def data(self, index: Index, role: int = 0) -> Any:
        sentence = self.sentence(index.row())
        if sentence and role == IS_RIGHT_TO_LEFT:
            return is_right_to_left(sentence.language)
        return super().data(index, role) if sentence else None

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
        longest = LONGEST_TEXT if self._question.unit is Unit.SENTENCE else LONGEST_OPENING
        text = " ".join(sentence.text[:longest].split())
        return "✎ " * bool(has_remark) + text + "…" * (len(sentence.text) > longest)

    def _reading(self, read: Callable[[ListedSentence], Any]) -> Callable[[int], Any]:
        return lambda id: (sentence := self._loaded[id]) and read(sentence)

    def _label_field(
        self, title: str, label_of: Callable[[ListedSentence], str | None]
    ) -> Field[int]:
        def colour(sentence: ListedSentence) -> QColor | None:
            question, label = self._question, label_of(sentence)
            return label_colour(question, label) if label and not question.is_multiple else None

        def full_name(sentence: ListedSentence) -> str:
            return self._question.name_of(label_of(sentence) or "")

        def text(sentence: ListedSentence) -> str:
            question, label = self._question, label_of(sentence) or ""
            return question.short_name(label) if question.is_multiple else marked(question, label)

        return Field(
            title, self._reading(text), colour=self._reading(colour), tip=self._reading(full_name)
        )


def _tip(sentence: ListedSentence) -> str:
    remarks = sentence.remarks
    return "\n\n".join(filter(None, [sentence.text[:1000], ", ".join(remarks.tags), remarks.note]))


def _speaker(sentence: ListedSentence) -> str:
    return short_names([sentence.origin.partition(" · ")[0]])[0]


def _confidence(sentence: ListedSentence) -> str:
    return "" if sentence.confidence is None else f"{sentence.confidence:.2f}"


class WrappedRows(QStyledItemDelegate):
    """Only the rows on and near the screen are measured. The others keep the usual height."""

    def __init__(self, table: QTableView, text_column: int) -> None:
        super().__init__(table)
        self._table, self._column = table, text_column
        self._fitted: set[int] = set()
        self._width = 0
        self._is_fitting = False
        table.setWordWrap(True)
        table.setItemDelegateForColumn(text_column, self)
        table.verticalScrollBar().valueChanged.connect(self.fit)
        table.model().modelReset.connect(self._fitted.clear)
        table.model().dataChanged.connect(lambda: self._fitted.clear())
        table.viewport().installEventFilter(self)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + _PADDING

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.data(IS_RIGHT_TO_LEFT):
            option.direction = Qt.LayoutDirection.RightToLeft

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Paint:  # Qt stretches the column late, and may not say so
            self.fit()
        return False

    def fit(self) -> None:
        top = self._table.verticalScrollBar().value()
        self._fit(range(top - 2, top + self._rows_on_screen()))

    def fit_above(self, row: int) -> None:
        """Measure the rows above one before jumping to it, since they decide its position."""
        self._fit(range(row - self._rows_on_screen(), row + 1))

    def _rows_on_screen(self) -> int:
        """The most rows that can be on screen."""
        usual = self._table.verticalHeader().defaultSectionSize()
        return self._table.viewport().height() // usual + 2

    def _fit(self, rows: range) -> None:
        if self._is_fitting:  # a new height can move the scroll bar
            return
        table, option = self._table, QStyleOptionViewItem()
        if (width := table.columnWidth(self._column)) != self._width:
            self._width = width
            self._fitted.clear()
        table.initViewItemOption(option)
        option.features |= QStyleOptionViewItem.ViewItemFeature.WrapText
        option.rect = table.viewport().rect()
        option.rect.setWidth(width - _SLACK)
        usual, model = table.verticalHeader().defaultSectionSize(), table.model()
        self._is_fitting = True
        try:
            for row in range(max(rows.start, 0), min(rows.stop, model.rowCount())):
                if row not in self._fitted:
                    self._fitted.add(row)
                    wanted = self.sizeHint(option, model.index(row, self._column)).height()
                    table.setRowHeight(row, max(wanted, usual))
        finally:
            self._is_fitting = False


class SentenceTable(RecordTable[int]):
    selection_moved = Signal()

    def __init__(self, session: Session) -> None:
        self.sentences = SentenceModel(session)
        super().__init__("Sentences", self.sentences)
        self.setColumnWidth(SURE, self.fontMetrics().horizontalAdvance("Sure") + 12)
        self.setColumnWidth(SPEAKER, self.fontMetrics().horizontalAdvance("n" * LONGEST_NAME))
        self.horizontalHeader().moveSection(SPEAKER, 0)
        self.setSelectionMode(RecordTable.SelectionMode.ExtendedSelection)
        self.setAlternatingRowColors(True)
        # To paint itself, the header would ask of every selected row whether it can be selected.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self.sentences, self))
        self._wrapping = WrappedRows(self, TEXT)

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
        if before is None or before.question != listing.question:
            self._fit_labels(listing.question)
            self.setAccessibleName(f"{listing.question.noun.title()}s")
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        if not self.go_to_sentence(wanted):
            self.go_to(min(position, len(listing.ids) - 1))

    def show_columns(self, status: PredictionStatus) -> None:
        if not (listing := self.sentences.listing):
            return
        view, is_teaching = listing.view, listing.view.show is Show.TEACH
        titles = {CORRECTED: "Your label"} if is_teaching else {}
        if view.second:
            names = (model.name or status.model or "" for model in (view.model, view.second))
            titles |= zip((PREDICTED, SECOND), names, strict=True)
        self.sentences.titles = titles
        self.sentences.headerDataChanged.emit(Qt.Orientation.Horizontal, TEXT, SURE)
        self.setColumnHidden(BEFORE, view.show is not Show.CHANGED)
        self.setColumnHidden(SPEAKER, not view.spoken or bool(view.spoken.speaker))
        self.setColumnHidden(PREDICTED, not (status.model or view.model.name))
        self.setColumnHidden(SECOND, view.second is None)
        self.setColumnHidden(GOLD, not view.show.needs_gold)
        self.setColumnHidden(CORRECTED, not (is_teaching or self._shows_a_correction(status)))
        self._spare_the_text()
        self._wrapping.fit()

    def selected_ids(self, most: int) -> list[int]:
        """The selected sentences' ids, or only the current row's if that is not selected."""
        selection = self.selectionModel().selection()
        blocks = map(selection.at, range(selection.count()))
        spans = [range(block.top(), block.bottom() + 1) for block in blocks]
        if not any(self.position in span for span in spans):
            return list(self.ids_from_here(1))
        return [self.sentences.records[row] for row in islice(chain(*spans), most)]

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.selection_moved.emit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        if current.isValid():
            self._wrapping.fit_above(current.row())
        super().currentChanged(current, previous)
        self.selection_moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spare_the_text()

    def _shows_a_correction(self, status: PredictionStatus) -> bool:
        """Beside the gold labels, the column appears with the first that is corrected."""
        listing = self.sentences.listing
        if listing and listing.view.show.needs_gold:
            return any(id in listing.gold for id in status.corrected)
        return bool(status.corrected)

    def _spare_the_text(self) -> None:
        labels = sum(map(self.columnWidth, (SPEAKER, *range(BEFORE, SURE))))
        is_tight = self.width() - labels < ROOM_FOR_TEXT
        self.setColumnHidden(SURE, is_tight or self.isColumnHidden(PREDICTED))

    def _fit_labels(self, question: Question) -> None:
        """Long names are cut short, to leave room for the text."""
        measure = self.fontMetrics().horizontalAdvance
        labels = (*question.classes(Level.FINE), *question.groups)
        names = ["Corrected", *(marked(question, label)[:LONGEST_LABEL] for label in labels)]
        names += ["n" * LONGEST_SET] * question.is_multiple
        for column in range(BEFORE, SURE):
            self.setColumnWidth(column, max(map(measure, names)) + 10)

    def go_to(self, position: int) -> None:
        alone = (
            QItemSelectionModel.SelectionFlag.ClearAndSelect
            | QItemSelectionModel.SelectionFlag.Rows
        )
        self.selectionModel().setCurrentIndex(self.sentences.index(position, TEXT), alone)

    def move_on(self) -> None:
        self.go_to(min(self.position + 1, self.sentences.rowCount() - 1))

    def go_to_sentence(self, sentence_id: int | None) -> bool:
        ids = self.sentences.records
        if sentence_id is None or sentence_id not in ids:
            return False
        self.go_to(ids.index(sentence_id))
        return True

    def ids_from_here(self, most: int) -> Sequence[int]:
        here = max(self.position, 0)
        return self.sentences.records[here : here + most]

    def keyboardSearch(self, search: str) -> None:
        """Do nothing, since Qt would read every row in search of one that starts with the key."""
