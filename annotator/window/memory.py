"""What the window remembers between runs: its layout and the recent files."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter

from core.base.files import home

MOST_RECENT_FILES = 8


def settings() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    lines = str(settings().value("recent", "")).splitlines()
    return [path for path in map(Path, lines) if path.is_file()]


def add_recent_file(path: Path) -> None:
    before = recent_files()
    paths = list(dict.fromkeys([path.resolve(), *before]))[:MOST_RECENT_FILES]
    if paths != before:  # a write waits for the disk
        settings().setValue("recent", "\n".join(map(str, paths)))


def chosen_darkness() -> bool | None:
    """Whether the user chose the dark theme, or None if the window follows the system."""
    return {"dark": True, "light": False}.get(str(settings().value("theme")))


def choose_darkness(dark: bool | None) -> None:
    settings().setValue("theme", {True: "dark", False: "light", None: "system"}[dark])


def remember_splitter(splitter: QSplitter, name: str) -> None:
    """Put a splitter where the user last left it, and note where they move it."""
    key = f"splitters/{name}"
    if isinstance(state := settings().value(key), QByteArray):
        splitter.restoreState(state)
    splitter.splitterMoved.connect(lambda: settings().setValue(key, splitter.saveState()))
