"""Getting the encoder ready, before it is run for the first time."""

from collections.abc import Callable

from PySide6.QtWidgets import QRadioButton, QWidget

from annotator.window.job_messages import Request
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import label
from core.opinion.encoder.base import MEGABYTES, NAME, NEEDS_EXTRA, has_base, has_extra
from core.system.imports import on_first_use

with on_first_use():
    from core.workflows.corpus import fetching


def with_encoder(session: Session, parent: QWidget, then: Callable[[], object]) -> None:
    """Call `then` once the encoder is there. If it is missing, ask before fetching it."""
    if not has_extra():
        session.runner.refused.emit(NEEDS_EXTRA)
        return
    if has_base():
        then()
        return

    about = label(
        f"The encoder is built on {NAME}. Aisle needs it once, for all studies.", wrap=True
    )
    download = QRadioButton(f"&Download it from Hugging Face ({MEGABYTES} MB)")
    download.setChecked(True)
    copy = QRadioButton("Copy it from a &folder that already holds it")
    if not dialogs.form(parent, "Get the encoder", "Continue", about, download, copy):
        return
    folder = dialogs.folder(parent, f"The folder of {NAME}") if copy.isChecked() else None
    if folder or download.isChecked():
        source = {"source": str(folder)} if folder else {}
        request = Request(fetching.fetch_encoder, None, keywords=source, with_progress=True)
        session.runner.start("Getting the encoder", request, lambda _: then())
