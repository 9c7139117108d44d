"""Drop-downs that say how files are to be read: in a form, in a line, or above columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QHeaderView, QScrollArea, QSizePolicy, QWidget

from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import column, holder, label, tooltip, wide
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.errors import Reading
from core.tables.outline import TableOutline

WIDEST_TITLE, WIDEST_LINE = 130, 280
NARROWEST_COLUMN, WIDEST_COLUMN = 100, 300
ARROW = 40
MOST_COLUMNS, COLUMNS_IN_VIEW = 200, 6
GAP = 4


@dataclass(frozen=True)
class DropDown:
    section: str
    title: str
    name: str
    """For screen readers."""
    readings: Sequence[Reading]
    current: int
    resets: tuple[str, ...] = ()
    """The options that a choice takes back, besides what the other readings say."""
    other: str = ""
    """The words of a last entry, which asks for a value of the option in `resets`."""


def one_of(
    section: str,
    title: str,
    name: str,
    option: str,
    values: Iterable[tuple[str, str]],
    current: str | None,
    about: str = "",
) -> DropDown:
    """A drop-down of (words, value), for an option such as `dates`, or for `map` about one label.

    The empty value says nothing.
    """
    readings: list[Reading] = []
    place, start = 0, f"{about}=" * bool(about)
    for words, value in values:
        place = len(readings) if value == current else place
        readings.append(Reading(words, ((option, start + value),) if value else ()))
    return DropDown(section, title, name, readings, place, () if about else (option,))


class _Box(QComboBox):
    drop_down: DropDown

    def show_drop_down(self, drop_down: DropDown) -> None:
        self.drop_down = drop_down
        texts = [it.words for it in drop_down.readings] + [drop_down.other] * bool(drop_down.other)
        with QSignalBlocker(self):
            if texts != [self.itemText(place) for place in range(self.count())]:
                self.clear()
                self.addItems(texts)
            self.setCurrentIndex(drop_down.current)
        self.setAccessibleName(drop_down.name)
        self.setToolTip(tooltip(f"{drop_down.name}: {self.currentText()}"))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # or scrolling past would change an answer


class DropDowns(QWidget):
    """A line of drop-downs. A box stays for as long as its question does, and so does the focus."""

    chosen = Signal(object, object)
    """A `DropDown`, and the `Reading` that was chosen in it."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.boxes: dict[str, _Box] = {}

    def show_drop_downs(self, drop_downs: Sequence[DropDown]) -> None:
        before = self.boxes
        laid_out = [(k, it.drop_down.section, it.drop_down.title) for k, it in before.items()]
        self.boxes = {it.name: before.get(it.name) or self._new_box() for it in drop_downs}
        for each in drop_downs:
            self.boxes[each.name].show_drop_down(each)
        if laid_out == [(it.name, it.section, it.title) for it in drop_downs]:
            return
        while item := self._grid.takeAt(0):
            if (widget := item.widget()) and widget not in self.boxes.values():
                widget.hide()
                widget.deleteLater()
        for place, box in enumerate(self.boxes.values()):
            self._place(place, box)
            box.raise_()  # which puts the children in the order of the Tab key
            box.show()

    def _place(self, place: int, box: _Box) -> None:
        box.setMinimumContentsLength(min(max(len(box.currentText()), 11), 20))
        self._grid.addWidget(label(box.drop_down.title, "muted"), 0, 2 * place)
        self._grid.addWidget(box, 0, 2 * place + 1)

    def _new_box(self) -> _Box:
        box = _Box()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.currentIndexChanged.connect(lambda place: self._choose(box.drop_down, place))
        return box

    def _choose(self, drop_down: DropDown, place: int) -> None:
        if place < len(drop_down.readings):
            self.chosen.emit(drop_down, drop_down.readings[place])
        elif typed := dialogs.text(self, drop_down.title, "Their name"):
            self.chosen.emit(drop_down, Reading(typed, ((drop_down.resets[0], typed),)))
        else:
            self.boxes[drop_down.name].show_drop_down(drop_down)


class DropDownForm(DropDowns):
    def _place(self, place: int, box: _Box) -> None:
        asked, elide = box.drop_down, Qt.TextElideMode.ElideMiddle
        if not place or asked.section != list(self.boxes.values())[place - 1].drop_down.section:
            section = label(asked.section, "muted", wrap=True)
            section.setContentsMargins(0, 8 * bool(place), 0, 0)
            self._grid.addWidget(section, 3 * place, 0, 1, 2)
        title = label(self.fontMetrics().elidedText(asked.title, elide, WIDEST_LINE))
        title.setToolTip("" if title.text() == asked.title else tooltip(asked.title))
        is_long = self.fontMetrics().horizontalAdvance(asked.title) > WIDEST_TITLE
        self._grid.addWidget(title, 3 * place + 1, 0, 1, 1 + is_long)
        self._grid.addWidget(box, 3 * place + 1 + is_long, 1 - is_long, 1, 1 + is_long)
        self._grid.setColumnStretch(1, 1)


class _Roles(DropDowns):
    def _place(self, place: int, box: _Box) -> None:
        self._grid.setSpacing(GAP)
        self._grid.addWidget(box, 0, place)


class RoleTable(QScrollArea):
    """A table's first rows, with a drop-down for its role above each column."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.roles = _Roles()
        self.roles.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._rows: RecordTable[Sequence[str]] = RecordTable("First rows", [])
        self._rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._rows.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._rows.horizontalHeader().sectionResized.connect(self._align)
        self._table = TableOutline()
        self._order: list[int] = []
        self._widths: list[int] = []
        self.setWidget(holder(column(self.roles, wide(self._rows), spacing=GAP)))

    def show_table(self, table: TableOutline, roles: Sequence[DropDown]) -> None:
        """`roles` has one for each column, or none. In a wide table, those in use lead."""
        if (
            header := table.header
        ) != self._table.header:  # so that no column moves while roles are chosen
            self._order = list(range(len(header)))
            if len(roles) > COLUMNS_IN_VIEW:
                self._order.sort(key=lambda place: not roles[place].current)
                self._order.sort(key=lambda place: header[place] != table.columns.get("text"))
            del self._order[MOST_COLUMNS:]
        self.roles.show_drop_downs([roles[place] for place in self._order] if roles else [])
        if (table.header, table.rows) != (self._table.header, self._table.rows):
            self._show_rows(table)
        self._table = table
        for place, box in enumerate(self.roles.boxes.values()):
            role = self.fontMetrics().horizontalAdvance(box.currentText()) + ARROW
            self._rows.setColumnWidth(place, max(self._rows.columnWidth(place), role))
            self._widths[place] = max(self._widths[place], role)
            if box.property("idle") != (is_idle := not box.currentIndex() and box.count() > 1):
                box.setProperty("idle", is_idle)
                box.style().polish(box)
        self._rows.setMinimumWidth(sum(self._widths) + 2)
        self._align()
        self.setVisible(bool(table.header))

    def _show_rows(self, table: TableOutline) -> None:
        def field(at: int) -> Field[Sequence[str]]:
            return Field(
                table.header[at], lambda it: " ".join(it[at].split()), tip=lambda it: it[at]
            )

        rows, header = self._rows, self._rows.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.rows.fields = list(map(field, self._order))
        rows.show_records(table.rows)
        wanted = [rows.columnWidth(place) for place in range(len(self._order))]
        self._widths = [min(max(it, NARROWEST_COLUMN), WIDEST_COLUMN) for it in wanted]
        for place, width in enumerate(self._widths):
            rows.setColumnWidth(place, width)
        if wanted and max(wanted) > WIDEST_COLUMN:
            header.setSectionResizeMode(wanted.index(max(wanted)), QHeaderView.ResizeMode.Stretch)

    def _align(self) -> None:
        for place, box in enumerate(self.roles.boxes.values()):
            box.setFixedWidth(max(self._rows.columnWidth(place) - GAP, 0))
