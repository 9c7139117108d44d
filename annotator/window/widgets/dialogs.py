"""Every modal question. Call them as `dialogs.x(…)`, so that a test can answer in their place."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from annotator.window.memory import settings
from annotator.window.widgets.basics import (
    STRETCH,
    Part,
    button,
    caption,
    choice,
    column,
    label,
    row,
)

TABLE_FILES = "CSV (*.csv);;Excel workbook (*.xlsx);;JSON Lines (*.jsonl)"


def files_to_open(parent: QWidget, title: str, filters: str = "") -> list[Path]:
    dialog = QFileDialog(parent, title, filter=filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _chosen(dialog)


def folder(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(_chosen(dialog)), None)


def file_to_save(parent: QWidget, title: str, name: str, filters: str = TABLE_FILES) -> Path | None:
    """`name` has no extension: that follows the chosen filter."""
    dialog = QFileDialog(parent, title, filter=filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

    def follow(name_filter: str) -> None:
        dialog.setDefaultSuffix(name_filter.rpartition("*.")[2].rstrip(")"))

    follow(dialog.nameFilters()[0])
    dialog.filterSelected.connect(follow)
    return next(iter(_chosen(dialog, name)), None)


def text(parent: QWidget, title: str, question: str, start: str = "") -> str | None:
    field = QLineEdit(start)
    field.setAccessibleName(question)
    field.selectAll()
    is_accepted = form(parent, title, "OK", label(question, wrap=True), field)
    return field.text().strip() if is_accepted else None


def one_of(parent: QWidget, title: str, question: str, options: Sequence[str]) -> str | None:
    box = choice(question, ((option, option) for option in options))
    return box.currentText() if form(parent, title, "OK", label(question, wrap=True), box) else None


def confirm(parent: QWidget, question: str, consequence: str, verb: str) -> bool:
    box = QMessageBox(parent)
    box.setWindowTitle("Aisle")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{consequence}")
    go_ahead = box.addButton(caption(verb), QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is go_ahead


def form(parent: QWidget, title: str, verb: str, *parts: Part) -> bool:
    """Show widgets above Cancel and `verb`. They can be read until control returns to Qt."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(420)
    buttons, _ = cancel_or(verb, dialog)
    dialog.setLayout(column(*parts, buttons, spacing=10, margin=16))
    is_accepted = bool(dialog.exec())
    dialog.deleteLater()
    return is_accepted


def cancel_or(verb: str, dialog: QDialog) -> tuple[QDialogButtonBox, QPushButton]:
    """A dialog's two buttons in the system's order, and the one of them that goes ahead."""
    buttons = QDialogButtonBox()
    buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
    go_ahead = buttons.addButton(caption(verb), QDialogButtonBox.ButtonRole.AcceptRole)
    go_ahead.setProperty("role", "primary")
    go_ahead.setDefault(True)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons, go_ahead


def report(parent: QWidget, title: str, heading: str, details: str) -> None:
    """Tell the user what a job did, without waiting for them to read it."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    body = QPlainTextEdit(readOnly=True)
    body.setAccessibleName("Details")
    body.setPlainText(details)
    close = button("Close", dialog.accept, "primary")
    close.setDefault(True)
    dialog.setLayout(column(label(heading, "heading"), body, row(STRETCH, close), margin=16))
    dialog.resize(720, 380)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
    close.setFocus()


def _chosen(dialog: QFileDialog, name: str = "") -> list[Path]:
    dialog.setDirectory(str(settings().value("folder", str(Path.cwd()))))
    dialog.selectFile(name)
    paths = [Path(file) for file in dialog.selectedFiles()] if dialog.exec() else []
    if paths:
        settings().setValue("folder", str(paths[0].parent))
    dialog.deleteLater()
    return paths
