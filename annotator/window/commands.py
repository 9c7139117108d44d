"""What the user can do, as data. One list feeds the keys, the menus and the list under Help.

The menu bar is the same on every page. A page's own commands have their keys while it is on view,
and the page offers them where they belong, with a `menu_button` or a `context_menu`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QPushButton, QWidget

from annotator.window.widgets.basics import caption, tooltip

FILE, EDIT, VIEW, STUDY, HELP = MENU_BAR = "&File", "&Edit", "&View", "&Study", "&Help"

EXPORT = "Export"
"""A page's commands in this group head the list of File → Export. Each names a thing."""

UNDO, REDO = "&Undo", "&Redo"
"""The Edit menu runs the page's commands of these names, which need no keys of their own."""


@dataclass(frozen=True)
class Command:
    group: str
    """The menu that it stands in, or what a page's own command is about, such as “Speaker”."""
    text: str
    run: Callable[[], object]
    shortcut: str | QKeySequence.StandardKey = ""
    repeats: bool = False
    """Whether holding its key runs it again and again."""
    starts_group: bool = False
    keeps_its_key: bool = False
    """Set for a label's key, which the user chose. Any other command gives way to it."""
    applies: Callable[[], object] = lambda: True
    """Whether it makes sense now. If not, its key does nothing and no page offers it."""
    is_chosen: Callable[[], bool] | None = None
    """For a choice or a switch, whether it is ticked."""

    @property
    def name(self) -> str:
        return self.text.replace("&&", "\0").replace("&", "").replace("\0", "&")

    @property
    def key(self) -> str:
        return QKeySequence(self.shortcut).toString(QKeySequence.SequenceFormat.NativeText)

    def action(self, parent: QObject) -> QAction:
        action = QAction(self.text, parent)
        if isinstance(self.shortcut, str):
            action.setShortcut(QKeySequence(self.shortcut))
        else:
            action.setShortcuts(self.shortcut)
        action.setAutoRepeat(self.repeats)
        action.triggered.connect(lambda: self.applies() and self.run())
        return action


Commands = Callable[[], Iterable[Command]]


def without_clashes(commands: Sequence[Command]) -> list[Command]:
    """The commands, with Shift added to any shortcut that is also a label's key."""
    taken = {command.shortcut for command in commands if command.keeps_its_key}
    return [
        replace(command, shortcut=f"Shift+{command.shortcut}")
        if command.shortcut in taken and not command.keeps_its_key
        else command
        for command in commands
    ]


def menu_button(text: str, commands: Commands, name: str = "") -> QPushButton:
    """A button that drops down those commands that apply. `name` explains one such as “⋯”."""
    widget = QPushButton(caption(text), autoDefault=False)
    widget.setAccessibleName(name or text)
    widget.setToolTip(tooltip(name))
    widget.clicked.connect(lambda: _pop_up(widget, commands, widget.rect().bottomLeft()))
    return widget


def context_menu(widget: QWidget, commands: Commands) -> None:
    """Offer those commands that apply on a right click, and on the keyboard's menu key."""
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(lambda at: _pop_up(widget, commands, at))


def _pop_up(widget: QWidget, commands: Commands, at: QPoint) -> None:
    menu = QMenu(widget)
    for command in commands():
        if command.starts_group:
            menu.addSeparator()
        if command.applies():
            # The key is only shown, since the window already has an action for it.
            shown = replace(command, text=f"{command.text}\t{command.key}".strip(), shortcut="")
            menu.addAction(action := shown.action(widget.window()))
            menu.destroyed.connect(action.deleteLater)
            action.setCheckable(bool(command.is_chosen))
            action.setChecked(bool(command.is_chosen and command.is_chosen()))
    menu.aboutToHide.connect(menu.deleteLater)
    menu.popup(widget.mapToGlobal(at))


def fill_menu_bar(bar: QMenuBar, commands: Sequence[Command]) -> None:
    """Commands that don't apply are greyed while their menu is open, so that nothing moves."""
    for old in bar.findChildren(QMenu):
        for action in old.actions():
            old.removeAction(action)  # at once, or its key would clash with its successor's
        old.deleteLater()
    bar.clear()
    for title in MENU_BAR:
        if its_own := [command for command in commands if command.group == title]:
            _fill(bar.addMenu(title), its_own)


def _fill(menu: QMenu, commands: Iterable[Command]) -> None:
    actions = {}
    for command in commands:
        if command.starts_group:
            menu.addSeparator()
        menu.addAction(action := command.action(menu))
        actions[action] = command

    def grey(is_open: bool) -> None:
        for action, command in actions.items():
            action.setEnabled(not is_open or bool(command.applies()))

    menu.aboutToShow.connect(lambda: grey(True))
    menu.aboutToHide.connect(lambda: grey(False))


def give_keys(window: QWidget, commands: Iterable[Command]) -> None:
    """Make the keys of these commands work in the window, in place of those given before."""
    for old in window.actions():
        window.removeAction(old)
        old.deleteLater()
    window.addActions([command.action(window) for command in commands if command.shortcut])
