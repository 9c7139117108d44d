"""Importing from the window: check the tables, run the job, and say what came of it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from annotator.window.importing.table_pane import TablePane
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import caption, column
from core.records.import_results import Imported
from core.records.imports import ImportSettings
from core.workflows.corpus.import_preview import Preview, preview_files
from core.workflows.corpus.importing import import_sources


def import_into(session: Session, paths: Sequence[Path], parent: QWidget) -> None:
    window = parent.window()  # a page may replace its widgets while the job runs

    def start(chosen: Mapping[Path, ImportSettings]) -> None:
        sources = {path: chosen.get(path, ImportSettings()) for path in paths}
        session.run(
            "Importing", import_sources, sources, on_done=lambda it: tell(session, window, it)
        )

    def offer(previews: list[Preview]) -> None:
        if not previews:
            start({})
            return
        dialog = ImportDialog(session, previews, window)
        dialog.accepted.connect(lambda: start(dialog.settings))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    session.run("Opening the files", preview_files, list(paths), on_done=offer)


def tell(session: Session, window: QWidget, imported: Imported) -> None:
    if imported.details:
        dialogs.report(window, "Import", imported.heading, imported.details)
    else:
        session.notify(imported.heading)


class ImportDialog(QDialog):
    """Previews an import, with a tab for each file."""

    def __init__(self, session: Session, previews: Sequence[Preview], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import")
        buttons, self._import = dialogs.cancel_or("Import", self)

        self._tabs = QTabWidget(tabBarAutoHide=True, documentMode=True)
        self._tabs.setAccessibleName("Tables")
        self._panes = {preview.path: TablePane(session, preview) for preview in previews}
        for path, pane in self._panes.items():
            self._tabs.addTab(pane, caption(path.name))
            pane.changed.connect(self._follow_panes)

        self.setLayout(column(self._tabs, buttons, spacing=12, margin=16))
        self.resize(1060, 620)
        self._follow_panes()

    @property
    def settings(self) -> dict[Path, ImportSettings]:
        return {path: pane.settings for path, pane in self._panes.items()}

    def _follow_panes(self) -> None:
        self._import.setEnabled(all(pane.is_ready for pane in self._panes.values()))
        for index, (path, pane) in enumerate(self._panes.items()):
            mark = " (needs a look)" if pane.preview.refusal else ""
            self._tabs.setTabText(index, caption(path.name) + mark)
