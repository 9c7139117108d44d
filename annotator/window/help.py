"""The Help menu's two lists: what can be done here, and what the terms mean."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from annotator.window.commands import Command
from annotator.window.widgets.basics import STRETCH, button, column, label, row
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.glossary import glossary

T = TypeVar("T")


def show_commands(parent: QWidget, commands: Iterable[Command]) -> None:
    """List the commands with their keys, and run the one that is chosen."""
    fields = [
        Field[Command]("About", lambda command: command.group.replace("&", "")),
        Field[Command]("Command", lambda command: command.name, stretch=True),
        Field[Command]("Key", lambda command: command.key),
    ]
    offered = [command for command in commands if command.applies()]
    _show_list(parent, "Commands", fields, offered, lambda command: command.run())


def show_glossary(parent: QWidget) -> None:
    fields = [
        Field[str]("Term", str),
        Field[str]("Meaning", lambda term: glossary()[term], stretch=True),
    ]
    _show_list(parent, "Glossary", fields, list(glossary()))


def _show_list(
    parent: QWidget,
    title: str,
    fields: Sequence[Field[T]],
    records: Sequence[T],
    take: Callable[[T], object] | None = None,
) -> None:
    dialog, table = QDialog(parent), RecordTable(title, fields)
    search = QLineEdit(placeholderText="Search")
    search.setAccessibleName(f"Search the {title.lower()}")

    def narrow() -> None:
        def has_every_word(record: T) -> bool:
            text = " ".join(field.text(record) for field in fields).casefold()
            return all(word in text for word in search.text().casefold().split())

        table.show_records(list(filter(has_every_word, records)))
        table.select(lambda _: True)

    def finish() -> None:
        if take and (chosen := table.current()):
            dialog.accept()
            take(chosen)

    search.textChanged.connect(narrow)
    search.returnPressed.connect(finish)
    table.opened.connect(finish)
    narrow()
    hint = label("Return runs the selected command." if take else "", "small")
    closing = row(hint, STRETCH, button("Close", dialog.reject))
    dialog.setWindowTitle(title)
    dialog.setLayout(column(search, table, closing, margin=12))
    dialog.resize(600 if take else 960, 560)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
