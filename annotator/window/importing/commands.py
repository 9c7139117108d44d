"""Importing from the window: choose the files, and say what came of it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from annotator.window.importing.unit_and_language import (
    change_unit_and_language as change_unit_and_language,
)
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, button, column, label, row
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.imports import on_first_use
from core.corpus.copies import CopyList, ListedCopy, list_copies
from core.exporting import export_copies

with on_first_use():
    from annotator.window.importing import table_dialog, texts
    from core import downloading


_ABOUT = "No text is judged twice, and no model is tested on a copy of what it learned."
_FIELDS: list[Field[ListedCopy]] = [
    Field("Kind", lambda copy: copy.kind.capitalize()),
    Field("Id", lambda copy: copy.id),
    Field("Copy of", lambda copy: copy.copy_of),
    Field("Text", lambda copy: " ".join(copy.excerpt.split()), stretch=True),
]


def import_files(session: Session, parent: QWidget) -> None:
    import_paths(session, parent, dialogs.files_to_open(parent, "Import articles or debates"))


def import_folder(session: Session, parent: QWidget) -> None:
    if folder := dialogs.folder(parent, "Import a folder"):
        import_paths(session, parent, [folder])


def import_paths(session: Session, parent: QWidget, paths: Sequence[Path]) -> None:
    table_dialog.offer(session, parent, paths, table_dialog.Texts)


def import_convote(session: Session, parent: QWidget) -> None:
    announce = partial(texts.tell, session, parent)
    session.run("Downloading ConVote", downloading.fetch_and_import_convote, on_done=announce)


def import_legislators(session: Session, parent: QWidget) -> None:
    announce = partial(texts.tell, session, parent)
    session.run(
        "Downloading Congress's roster", downloading.fetch_and_import_legislators, on_done=announce
    )


def show_copies(session: Session, window: QWidget) -> None:
    def show(copies: CopyList) -> None:
        if copies.rows:
            CopiesDialog(session, copies, window).open()
        else:
            session.notify(copies.heading)

    session.run("Looking for copies", list_copies, on_done=show)


class CopiesDialog(QDialog):
    def __init__(self, session: Session, copies: CopyList, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._copies = session, copies
        self.setWindowTitle("Copies")
        table = RecordTable("Copies", _FIELDS)
        table.show_records(copies.rows)
        table.selected.connect(self._compare)
        self._pair = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._pair.setAccessibleName("The copy and its original")
        self._pair.setFixedHeight(7 * self.fontMetrics().height())

        close = button("Close", self.accept, "primary")
        close.setDefault(True)
        buttons = row(STRETCH, button("Export…", self._export), close)
        heading = label(copies.heading, "heading"), label(_ABOUT, "muted", wrap=True)
        self.setLayout(column(*heading, table, self._pair, buttons, spacing=10, margin=16))
        self.resize(1060, 620)
        self.finished.connect(self.deleteLater)
        table.selectRow(0)
        self._compare(copies.rows[0])

    def _compare(self, copy: ListedCopy) -> None:
        self._pair.setPlainText(f"Copy: {copy.excerpt}\n\nOriginal: {copy.original_excerpt}")

    def _export(self) -> None:
        if path := dialogs.file_to_save(self, "Export the copies", "copies"):
            notify = self._session.notify
            self._session.run("Exporting", export_copies, self._copies, path, on_done=notify)
