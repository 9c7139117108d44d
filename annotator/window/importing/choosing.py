"""The ways to choose what to import."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs


def import_files(session: Session, parent: QWidget) -> None:
    import_paths(session, parent, dialogs.files_to_open(parent, "Import articles or debates"))


def import_folder(session: Session, parent: QWidget) -> None:
    if folder := dialogs.folder(parent, "Import a folder"):
        import_paths(session, parent, [folder])


def import_paths(session: Session, parent: QWidget, paths: Sequence[Path]) -> None:
    from annotator.window.importing.dialog import import_into  # the readers are slow to load

    if paths:
        import_into(session, paths, parent)


def import_convote(session: Session, parent: QWidget) -> None:
    from annotator.window.importing.dialog import tell
    from core.workflows.fetching import fetch_and_import_convote

    announce = partial(tell, session, parent)
    session.run("Downloading ConVote", fetch_and_import_convote, on_done=announce)
