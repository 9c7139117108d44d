"""What the user can do, as data. One list feeds the menus, the keys and the help."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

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

    def action(self, parent: QObject) -> QAction:
        action = QAction(self.text, parent)
        if isinstance(self.shortcut, str):
            action.setShortcut(QKeySequence(self.shortcut))
        else:
            action.setShortcuts(self.shortcut)
        action.setAutoRepeat(self.repeats)
        action.triggered.connect(lambda: self.run())
        return action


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
