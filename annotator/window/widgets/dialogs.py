"""Every modal question. Call them as `dialogs.x(…)`, so that a test can answer in their place."""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

from PySide6.QtCore import QFileInfo, Qt
from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFileDialog,
    QFileIconProvider,
    QLineEdit,
    QListWidget,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from annotator.window.memory import settings
from annotator.window.session import Session
from annotator.window.widgets.basics import (
    STRETCH,
    Part,
    button,
    caption,
    column,
    label,
    row,
)
from core.base.errors import Refusal
from core.tables.figures import LARGEST_CM, SMALLEST_CM, FigureSize
from core.tables.results import Plot, Table

TABLE_FILES = "CSV (*.csv);;Excel workbook (*.xlsx);;JSON Lines (*.jsonl)"

RESULT_TABLE_FILES = "CSV (*.csv);;LaTeX (*.tex);;Excel workbook (*.xlsx)"
FIGURE_FILES = "PDF (*.pdf);;SVG (*.svg);;PNG (*.png)"
NARROWEST_FORM, WIDEST_LIST, LONGEST_LIST = 420, 760, 18


def files_to_open(parent: QWidget, title: str, filters: str = "") -> list[Path]:
    dialog = _FileDialog(parent, title, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return dialog.chosen()


def folder(parent: QWidget, title: str) -> Path | None:
    dialog = _FileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(dialog.chosen()), None)


def file_to_save(parent: QWidget, title: str, name: str, filters: str = TABLE_FILES) -> Path | None:
    """Ask where to save. `name` has no extension, since that follows the chosen filter."""
    dialog = _FileDialog(parent, title, filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

    def follow(name_filter: str) -> None:
        dialog.setDefaultSuffix(name_filter.rpartition("*.")[2].rstrip(")"))

    follow(dialog.nameFilters()[0])
    dialog.filterSelected.connect(follow)
    return next(iter(dialog.chosen(name)), None)


def text(
    parent: QWidget, title: str, question: str, start: str = "", take: Callable[[str], object] = str
) -> str | None:
    """Ask for a line of text. `take` gets it before the dialog closes, and may refuse it."""
    field = QLineEdit(start)
    field.setAccessibleName(question)
    field.selectAll()
    parts = label(question, wrap=True), field
    is_accepted = form(parent, title, "OK", *parts, act=lambda: take(field.text().strip()))
    return field.text().strip() if is_accepted else None


def one_of(parent: QWidget, title: str, question: str, options: Sequence[str]) -> str | None:
    """Ask for one of the options, which are all in view."""
    box = QListWidget()
    box.setAccessibleName(question)
    box.setStyleSheet("QListView::item { padding: 3px; }")
    box.addItems(options)
    box.setCurrentRow(0)
    box.setMinimumWidth(min(box.sizeHintForColumn(0) + 40, WIDEST_LIST))
    box.setFixedHeight(box.sizeHintForRow(0) * min(len(options), LONGEST_LIST) + 8)
    box.itemDoubleClicked.connect(lambda: cast(QDialog, box.window()).accept())
    is_accepted = form(parent, title, "OK", label(question, wrap=True), box)
    return box.currentItem().text() if is_accepted else None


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


def form(
    parent: QWidget, title: str, verb: str, *parts: Part, act: Callable[[], object] = bool
) -> bool:
    """Show widgets above Cancel and `verb`. They can be read until control returns to Qt.

    Going ahead calls `act`. If that refuses, the dialog stays open and says why.
    """
    problem = label(role="warning", wrap=True)

    class Form(QDialog):
        def accept(self) -> None:
            try:
                act()
            except Refusal as refusal:
                problem.setText(refusal.message)
                problem.show()
            else:
                super().accept()

    dialog = Form(parent)
    dialog.setWindowTitle(title)
    buttons, _ = cancel_or(verb, dialog)
    dialog.setLayout(column(*parts, problem, buttons, spacing=10, margin=16))
    problem.hide()
    dialog.setMinimumWidth(max(NARROWEST_FORM, dialog.minimumSizeHint().width()))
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
    body = QPlainTextEdit(readOnly=True)
    body.setAccessibleName("Details")
    body.setPlainText(details)
    reading(parent, title, label(heading, "heading"), body, size=(720, 380))


def reading(parent: QWidget, title: str, *parts: Part, size: tuple[int, int]) -> None:
    """Show widgets above Close, without waiting for the user to read them."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    close = button("Close", dialog.accept, "primary")
    close.setDefault(True)
    dialog.setLayout(column(*parts, row(STRETCH, close), margin=16))
    dialog.resize(*size)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
    close.setFocus()


class _FileDialog(QFileDialog):
    """A file dialog that opens none of the files that it lists.

    Qt's and GTK's read each file to guess its type. On POSIX, closing any handle of the open
    study drops SQLite's locks on it, and the next job would then delete its log. The dialog of
    macOS runs in another process, and Windows has no such rule.
    """

    def __init__(self, parent: QWidget, title: str, filters: str = "") -> None:
        super().__init__(parent, title, filter=filters)
        if sys.platform not in ("darwin", "win32"):
            self.setOption(QFileDialog.Option.DontUseNativeDialog)
        self._icons = _IconsByName()  # Qt does not keep it alive
        self.setIconProvider(self._icons)

    def chosen(self, name: str = "") -> list[Path]:
        self.setDirectory(str(settings().value("folder", str(Path.cwd()))))
        self.selectFile(name)
        paths = [Path(file) for file in self.selectedFiles()] if self.exec() else []
        if paths:
            settings().setValue("folder", str(paths[0].parent))
        self.deleteLater()
        return paths


class _IconsByName(QFileIconProvider):
    def icon(self, of: QFileIconProvider.IconType | QFileInfo) -> QIcon:
        if isinstance(of, QFileInfo):
            of = self.IconType.Folder if of.isDir() else self.IconType.File
        return super().icon(of)

    def type(self, of: QFileInfo) -> str:
        return "Folder" if of.isDir() else of.suffix()


def save_table(session: Session, parent: QWidget, table: Table) -> None:
    from core.outputs import export_table  # the writers are slow to load

    if path := table_target(parent, table.title):
        session.run("Exporting", export_table, table, path, on_done=session.notify)


def save_plot(session: Session, parent: QWidget, plot: Plot) -> None:
    from core.outputs import export_plot

    if target := figure_target(parent, plot.title, text=plot.caption):
        session.run("Exporting", export_plot, plot, *target, on_done=session.notify)


def table_target(parent: QWidget, title: str) -> Path | None:
    return file_to_save(parent, "Export the table", _file_name(title), RESULT_TABLE_FILES)


def figure_target(
    parent: QWidget, title: str, height: float = 0, text: str = ""
) -> tuple[Path, FigureSize] | None:
    """Ask for a figure's file and size, which is the last one's unless it needs its own height.

    `text` is its caption with its cautions, which is offered for copying and not drawn on it.
    """
    sides = {"Width": FigureSize().width, "Height": FigureSize().height}
    boxes = {name: _side(name, default) for name, default in sides.items()}
    boxes["Height"].setValue(height or boxes["Height"].value())
    fields = row(*(part for name, box in boxes.items() for part in (label(name), box)))
    about = label("Its text is set at 7 to 9 points at this size.", "small")
    beside = [_copyable(text)] if text else []
    if not form(parent, "Export the figure", "Choose a file…", fields, about, *beside):
        return None
    size = FigureSize(*(box.value() for box in boxes.values()))
    for name, box in boxes.items():
        settings().setValue(f"figure/{name}", box.value())
    path = file_to_save(parent, "Export the figure", _file_name(title), FIGURE_FILES)
    return (path, size) if path else None


def _copyable(text: str) -> Part:
    box = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
    box.setAccessibleName("Caption")
    copy = button("Copy the caption", lambda: QGuiApplication.clipboard().setText(text), "link")
    return column(row(label("Its caption, which is not in the file"), STRETCH, copy), box)


def _side(name: str, default: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox(suffix=" cm", decimals=1, minimum=SMALLEST_CM, maximum=LARGEST_CM)
    box.setValue(float(str(settings().value(f"figure/{name}", default))))
    box.setAccessibleName(name)
    return box


def _file_name(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60]
