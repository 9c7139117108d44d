"""The start page: a new study, an existing file, or the sample."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QBoxLayout, QLabel, QWidget

from annotator.window.memory import recent_files
from annotator.window.widgets.basics import STRETCH, button, card, column, holder, label, row


class StartPage(QWidget):
    def __init__(
        self,
        new_study: Callable[[], None],
        choose_file: Callable[[], None],
        open_sample: Callable[[], None],
        open_file: Callable[[Path], None],
    ) -> None:
        super().__init__()
        icon = QLabel()
        icon.setPixmap(QApplication.windowIcon().pixmap(52, 52))
        motto = "Build gold standards for opinion in political text, and see why classifiers err."
        masthead = row(
            icon,
            column(label("Aisle", "title"), label(motto, "muted"), spacing=2),
            STRETCH,
            spacing=14,
        )
        ways_in = row(
            _way_in("New study…", "Start from your own articles or debates.", new_study),
            _way_in("Open…", "A study, or the packet that you were sent to label.", choose_file),
            _way_in("Try the sample", "Made-up debates and news, ready to explore.", open_sample),
            spacing=12,
        )
        middle = holder(
            column(STRETCH, masthead, ways_in, _recent(open_file), STRETCH, STRETCH, spacing=26)
        )
        middle.setMaximumWidth(720)
        self.setLayout(row(middle, margin=24))


def _way_in(verb: str, explanation: str, run: Callable[[], None]) -> QWidget:
    return card(button(verb, run, "primary"), label(explanation, "muted", wrap=True), STRETCH)


def _recent(open_file: Callable[[Path], None]) -> QBoxLayout:
    lines = [
        row(
            button(path.name, partial(open_file, path), "link", tip=str(path)),
            label(f"in {path.parent.name}", "small"),
            STRETCH,
        )
        for path in recent_files()
    ]
    return column(label("Recent", "heading"), *lines, spacing=2) if lines else column()
