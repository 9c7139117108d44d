"""A table that never scrolls sideways."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from annotator.window.widgets.record_table import Field, RecordTable

T = TypeVar("T")

CELL_PADDING, TITLE_PADDING = 10, 14


class FittedTable(RecordTable[T]):
    """A table that fits its width by hiding the `spare` columns, then narrowing the `wordy` ones.

    The first column takes what is left.
    """

    def __init__(
        self,
        name: str,
        fields: Sequence[Field[T]],
        wordy: Collection[int] = (),
        spare: Sequence[int] = (),
    ) -> None:
        super().__init__(name, fields, sortable=True)
        self.left_out: Collection[int] = ()
        self._wordy, self._spare = {0, *wordy}, spare
        self._wanted: dict[int, int] = {}
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_records(self, records: Sequence[T]) -> None:
        super().show_records(records)
        measure, self._wanted = self.fontMetrics().horizontalAdvance, {}
        for index, field in enumerate(self.rows.fields):
            if index not in self.left_out:
                cells = max(map(measure, {*map(field.text, records)}), default=0)
                title = max(map(measure, field.title.split("\n")))
                self._wanted[index] = max(cells + CELL_PADDING, title + TITLE_PADDING)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        widths, room = dict(self._wanted), self.viewport().width()
        for index in self._spare:
            if sum(widths.values()) > room:
                widths.pop(index, None)
        wordy = sorted(self._wordy & widths.keys(), key=lambda it: (it == 0, widths[it]))
        room -= sum(width for index, width in widths.items() if index not in wordy)
        for done, index in enumerate(wordy):
            widths[index] = min(widths[index], room // (len(wordy) - done)) if index else room
            room -= widths[index]
        for index in range(len(self.rows.fields)):
            self.setColumnHidden(index, index not in widths)
            self.setColumnWidth(index, max(widths.get(index, 0), 0))
