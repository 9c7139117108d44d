"""A paragraph with marks and links in it, made so that users' text stays text."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel

from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.markup import paragraph, plain
from core.records.wording import listed

Flag = Qt.TextInteractionFlag


class Prose(QLabel):
    """A label of rich text. Pass it what `markup` returns, never a bare string from a study."""

    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setMinimumWidth(1)  # or one long word would widen the pane
        self._view_model = view_model
        self._clicks: list[Callable[[], object]] = []
        self._next_clicks: list[Callable[[], object]] = []
        self.linkActivated.connect(self._click)

    def link(self, html: str, click: Callable[[], object]) -> str:
        """The HTML of a link, which works once it is passed to `say`."""
        self._next_clicks.append(click)
        return f"<a href='{len(self._next_clicks) - 1}' style='text-decoration: none'>{html}</a>"

    def speaker_links(self, speakers: Sequence[str]) -> str:
        """A list of links to these speakers of the debate on view."""
        view_model = self._view_model
        names = {speaker: view_model.name(speaker) for speaker in speakers}
        return listed(self.link_to(view_model.editor.debate, *each) for each in names.items())

    def link_to(self, debate: str, speaker: str, text: str) -> str:
        return self.link(plain(text), partial(self._view_model.go_to, debate, speaker))

    def say(self, *paragraphs: str) -> None:
        self._clicks, self._next_clicks = self._next_clicks, []
        text = "".join(paragraph(html, space_below=4) for html in paragraphs if html)
        self.setText(text)
        by_keyboard = Flag.LinksAccessibleByKeyboard if "<a " in text else Flag.NoTextInteraction
        self.setTextInteractionFlags(Flag.LinksAccessibleByMouse | by_keyboard)

    def _click(self, target: str) -> None:
        """Run a link's action later, since it may replace the text that Qt is still handling."""
        QTimer.singleShot(0, self, self._clicks[int(target)])
