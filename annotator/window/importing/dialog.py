"""Importing from the window: choose the files, check the tables, and say what came of it."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QTabWidget, QWidget

from annotator.window.importing.table_pane import TablePane
from annotator.window.importing.unit_and_language import UnitAndLanguage
from annotator.window.importing.unit_and_language import (
    change_unit_and_language as change_unit_and_language,
)
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, button, caption, column, label, row, wide
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.imports import on_first_use
from core.corpus.copies import CopyList, ListedCopy, list_copies
from core.corpus.imports import Imported, ImportSettings
from core.corpus.units import unit_of
from core.exporting import export_copies
from core.importing import Preview, import_sources, preview_files
from core.status import summary

with on_first_use():
    from core import downloading


_ABOUT = (
    "A round draws only one of each group, and no model is tested on a copy of what it learned."
)
_LATER = "Both can be changed later, in the File menu. The first round fixes what is judged."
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
    if paths:
        import_into(session, paths, parent)


def import_convote(session: Session, parent: QWidget) -> None:
    announce = partial(tell, session, parent)
    session.run("Downloading ConVote", downloading.fetch_and_import_convote, on_done=announce)


def import_legislators(session: Session, parent: QWidget) -> None:
    announce = partial(tell, session, parent)
    session.run(
        "Downloading Congress's roster", downloading.fetch_and_import_legislators, on_done=announce
    )


def import_into(session: Session, paths: Sequence[Path], parent: QWidget) -> None:
    window = parent.window()  # a page may replace its widgets while the job runs

    is_first = not summary(session.study).contents.sentences

    def start(chosen: Mapping[Path, ImportSettings], answers: tuple[object, ...] = ()) -> None:
        sources = {path: chosen.get(path, ImportSettings()) for path in paths}
        announce = partial(tell, session, window)
        session.run("Importing", import_sources, sources, *answers, on_done=announce)

    def offer(previews: list[Preview]) -> None:
        if not previews and not is_first:
            start({})
            return
        dialog = ImportDialog(session, previews, is_first, window)
        dialog.accepted.connect(lambda: start(dialog.settings, dialog.answers))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    session.run("Opening the files", preview_files, list(paths), on_done=offer)


def tell(session: Session, window: QWidget, imported: Imported) -> None:
    if imported.details:
        dialogs.report(window, "Import", imported.heading, imported.details)
    else:
        session.notify(imported.heading)


class ImportDialog(QDialog):
    """Previews an import, with a tab for each file. A study's first also settles its unit."""

    def __init__(
        self, session: Session, previews: Sequence[Preview], is_first: bool, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import")
        buttons, self._import = dialogs.cancel_or("Import", self)

        self._tabs = QTabWidget(tabBarAutoHide=True, documentMode=True)
        self._tabs.setAccessibleName("Tables")
        self._panes = {preview.path: TablePane(session, preview) for preview in previews}
        for path, pane in self._panes.items():
            self._tabs.addTab(pane, caption(path.name))
            pane.changed.connect(self._follow_panes)

        self._study = UnitAndLanguage(unit_of(session.study)) if is_first else None
        asked = [self._study, label(_LATER, "small")] if self._study else []
        foot = row(column(*asked, spacing=4), STRETCH, buttons, spacing=16)
        foot.setAlignment(buttons, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(column(wide(self._tabs), foot, spacing=12, margin=16))
        self._tabs.setVisible(bool(previews))
        if previews:
            self.resize(1060, 620)
        self._follow_panes()

    @property
    def answers(self) -> tuple[object, ...]:
        """The unit and the language, if they were asked for."""
        return self._study.answers if self._study else ()

    @property
    def settings(self) -> dict[Path, ImportSettings]:
        return {path: pane.settings for path, pane in self._panes.items()}

    def _follow_panes(self) -> None:
        if self._study and self._panes:
            previews = [pane.preview for pane in self._panes.values()]
            self._study.propose(max(previews, key=lambda it: it.found).language)
        self._import.setEnabled(all(pane.is_ready for pane in self._panes.values()))
        for index, (path, pane) in enumerate(self._panes.items()):
            mark = " (needs a look)" if pane.preview.refusal else ""
            self._tabs.setTabText(index, caption(path.name) + mark)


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
