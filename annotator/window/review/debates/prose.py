"""A paragraph with marks and links in it, made so that users' text stays text."""

from collections.abc import Sequence
from urllib.parse import quote, unquote

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from annotator.window.review.debates.desk import Desk, Focus
from annotator.window.widgets.markup import link, paragraph
from core.records.wording import listed

Flag = Qt.TextInteractionFlag


class Prose(QLabel):
    """Takes what `markup` returns, and never a bare string from a study."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setMinimumWidth(1)  # or one long word would widen the pane
        self.linkActivated.connect(lambda speaker: desk.select(Focus(unquote(speaker))))

    def say(self, *paragraphs: str) -> None:
        text = "".join(paragraph(html, space_below=4) for html in paragraphs if html)
        self.setText(text)
        by_keyboard = Flag.LinksAccessibleByKeyboard if "<a " in text else Flag.NoTextInteraction
        self.setTextInteractionFlags(Flag.LinksAccessibleByMouse | by_keyboard)


def speaker_links(desk: Desk, speakers: Sequence[str]) -> str:
    return listed(link(quote(speaker, safe=""), desk.name(speaker)) for speaker in speakers)
