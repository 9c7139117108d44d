"""The list of sentences: its columns, its selection and its place."""

from collections.abc import Sequence
from itertools import chain, islice

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QResizeEvent

from annotator.window.review.sentences.rows import (
    BEFORE,
    CORRECTED,
    GOLD,
    PREDICTED,
    SECOND,
    SURE,
    TEXT,
    SentenceModel,
)
from annotator.window.review.sentences.wrapping import WrappedRows
from annotator.window.session import Session
from annotator.window.widgets.label_names import marked
from annotator.window.widgets.record_table import Index, RecordTable
from core.records.codebook import Codebook
from core.records.labels import Level
from core.review.filters import Show
from core.review.sentences import ListedSentence
from core.workflows.review.listing import Listing
from core.workflows.review.models import PredictionStatus

LONGEST_LABEL = 14
ROOM_FOR_TEXT = 440
"""Below this width, the text takes the place of the confidence."""


class SentenceTable(RecordTable[int]):
    selection_moved = Signal()

    def __init__(self, session: Session) -> None:
        self.sentences = SentenceModel(session)
        super().__init__("Sentences", self.sentences)
        self.setColumnWidth(SURE, self.fontMetrics().horizontalAdvance("Sure") + 12)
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
        if before is None or before.codebook != listing.codebook:
            self._fit_labels(listing.codebook)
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
        labels = sum(map(self.columnWidth, range(BEFORE, SURE)))
        self.setColumnHidden(SURE, self.width() - labels < ROOM_FOR_TEXT)

    def _fit_labels(self, codebook: Codebook) -> None:
        """Long names are cut short, to leave room for the text."""
        measure = self.fontMetrics().horizontalAdvance
        labels = (*codebook.classes(Level.FINE), *codebook.groups)
        names = ["Corrected", *(marked(codebook, label)[:LONGEST_LABEL] for label in labels)]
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
