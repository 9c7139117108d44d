"""The list of keys, made from the same commands as the menus."""

from collections.abc import Iterable

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

from annotator.window.commands import Command
from annotator.window.widgets.basics import STRETCH, button, column, row
from annotator.window.widgets.record_table import Field, RecordTable


def show_keys(parent: QWidget, commands: Iterable[Command]) -> None:
    table = RecordTable[Command](
        "Keys",
        [
            Field("Menu", lambda command: command.menu.replace("&", "")),
            Field("Command", lambda command: command.text.replace("&", ""), stretch=True),
            Field("Key", _key),
        ],
    )
    table.show_records(sorted(filter(_key, commands), key=lambda command: command.menu))
    dialog = QDialog(parent)
    dialog.setWindowTitle("Keys on this page")
    dialog.setLayout(column(table, row(STRETCH, button("Close", dialog.accept)), margin=12))
    dialog.resize(560, 560)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _key(command: Command) -> str:
    return QKeySequence(command.shortcut).toString(QKeySequence.SequenceFormat.NativeText)
