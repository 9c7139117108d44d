"""The Study page's list of imports and merges, any of which can be taken back."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QSizePolicy, QWidget

from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, card, column, label, row, wide
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.imports import on_first_use
from core.status import history
from core.study.history import HistoryEntry, Undone, effects, file_names, title, what_it_did, when

with on_first_use():
    from annotator.window.widgets import dialogs
    from core import undoing


class HistoryCard(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._table: RecordTable[HistoryEntry] = RecordTable(
            "History",
            [
                Field("Number", lambda it: str(it.number), numeric=True, colour=self._colour),
                Field("What", _line, stretch=True, colour=self._colour, tip=_details),
            ],
        )
        self._table.horizontalHeader().hide()
        self._table.horizontalHeader().setMinimumSectionSize(0)
        self._table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._table.setMinimumHeight(self._table.verticalHeader().defaultSectionSize() + 2)
        self._table.selected.connect(self._follow_selection)
        self._table.opened.connect(self._offer_undo)
        self._undo = button("Undo…", self._offer_undo, tip="Take back the selected import or merge")
        heading = row(label("History", "heading"), STRETCH, self._undo)
        self.setLayout(column(card(heading, wide(self._table))))

    def refresh(self) -> None:
        entries = history(self._session.study)[::-1]
        if entries != self._table.rows.records:
            self._table.show_records(entries)
            self._table.setColumnWidth(0, self._table.sizeHintForColumn(0) + 8)
            self._table.select(lambda entry: not entry.is_undone)
        self._follow_selection()

    def _follow_selection(self) -> None:
        entry = self._table.current()
        self._undo.setEnabled(entry is not None and not entry.is_undone)

    def _colour(self, entry: HistoryEntry) -> QColor | None:
        return self.palette().color(QPalette.ColorRole.PlaceholderText) if entry.is_undone else None

    def _offer_undo(self) -> None:
        if entry := self._table.current():
            offer_undo(self._session, self, entry.number)


def offer_undo(session: Session, parent: QWidget, number: int | None = None) -> None:
    """Say what undoing an entry would do, by default the last one, and do it if the user agrees."""

    def announce(undone: Undone) -> None:
        session.notify(f"Undid {title(undone.entry)}.")

    def ask(undone: Undone) -> None:
        entry = undone.entry
        consequence = [*effects(undone), "", f"You can {entry.kind} the files again afterwards."]
        if dialogs.confirm(parent, f"Undo {title(entry)}?", "\n".join(consequence), "Undo"):
            session.run("Undoing", undoing.undo, entry.number, on_done=announce)

    session.run("Checking what depends on it", undoing.preview_undo, number, on_done=ask)


def _summary(entry: HistoryEntry) -> str:
    verb = "Undone:" if entry.is_undone else f"{entry.kind.capitalize().removesuffix('e')}ed"
    return f"{verb} {file_names(entry)}"


def _line(entry: HistoryEntry) -> str:
    """With what it did, since one file is often merged again as it fills up."""
    return _summary(entry) if entry.is_undone else f"{_summary(entry)}: {what_it_did(entry)}"


def _details(entry: HistoryEntry) -> str:
    return "\n".join(
        filter(None, [_summary(entry), when(entry), what_it_did(entry), *entry.files[:8]])
    )
