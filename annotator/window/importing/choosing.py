"""The ways to choose what to import."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from core.system.imports import on_first_use

with on_first_use():
    from annotator.window.importing import copies, dialog
    from core.workflows.corpus import fetching


def import_files(session: Session, parent: QWidget) -> None:
    import_paths(session, parent, dialogs.files_to_open(parent, "Import articles or debates"))


def import_folder(session: Session, parent: QWidget) -> None:
    if folder := dialogs.folder(parent, "Import a folder"):
        import_paths(session, parent, [folder])


def import_paths(session: Session, parent: QWidget, paths: Sequence[Path]) -> None:
    if paths:
        dialog.import_into(session, paths, parent)


def import_convote(session: Session, parent: QWidget) -> None:
    announce = partial(dialog.tell, session, parent)
    session.run("Downloading ConVote", fetching.fetch_and_import_convote, on_done=announce)


def import_legislators(session: Session, parent: QWidget) -> None:
    announce = partial(dialog.tell, session, parent)
    session.run(
        "Downloading Congress's roster", fetching.fetch_and_import_legislators, on_done=announce
    )


def list_copies(session: Session, parent: QWidget) -> None:
    copies.show_copies(session, parent)
