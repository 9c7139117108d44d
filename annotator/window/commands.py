"""What the user can do, as data. One list feeds the menus, the keys and the help."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

FILE, EDIT, VIEW, HELP = "&File", "&Edit", "&View", "&Help"


@dataclass(frozen=True)
class Command:
    menu: str
    """One of the four above, or a page's own."""
    text: str
    run: Callable[[], object]
    shortcut: str | QKeySequence.StandardKey = ""
    repeats: bool = False
    """Whether holding its key runs it again and again."""
    starts_group: bool = False
    keeps_its_key: bool = False
    """Set for a label's key, which the user chose. Any other command gives way to it."""

    def action(self, parent: QObject) -> QAction:
        action = QAction(self.text, parent)
        if isinstance(self.shortcut, str):
            action.setShortcut(QKeySequence(self.shortcut))
        else:
            action.setShortcuts(self.shortcut)
        action.setAutoRepeat(self.repeats)
        action.triggered.connect(lambda: self.run())
        return action


def without_clashes(commands: Sequence[Command]) -> list[Command]:
    """The commands, with Shift added to any shortcut that is also a label's key."""
    taken = {command.shortcut for command in commands if command.keeps_its_key}
    return [
        replace(command, shortcut=f"Shift+{command.shortcut}")
        if command.shortcut in taken and not command.keeps_its_key
        else command
        for command in commands
    ]


def fill_menu_bar(bar: QMenuBar, commands: Iterable[Command]) -> None:
    for old in bar.findChildren(QMenu):
        for action in old.actions():
            old.removeAction(action)  # at once, or its key would clash with its successor's
        old.deleteLater()
    bar.clear()

    by_menu: dict[str, list[Command]] = {FILE: [], EDIT: [], VIEW: []}
    for command in commands:
        by_menu.setdefault(command.menu, []).append(command)
    for title in sorted(by_menu, key=lambda title: title == HELP):
        if not by_menu[title]:
            continue
        menu = bar.addMenu(title)
        for command in by_menu[title]:
            if command.starts_group:
                menu.addSeparator()
            menu.addAction(command.action(menu))
