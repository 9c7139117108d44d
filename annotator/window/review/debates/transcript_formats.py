"""How the transcript's paragraphs, words and search marks look."""

from collections.abc import Iterator, Sequence

from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextEdit

from annotator.window import theme
from annotator.window.review.debates.graph.marks import glow


def start_paragraph(cursor: QTextCursor) -> None:
    spacing = QTextBlockFormat()
    spacing.setBottomMargin(7)
    spacing.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    if cursor.position():
        cursor.insertBlock()
    cursor.setBlockFormat(spacing)


def plain_look(muted: bool = False) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setForeground(QColor(theme.colours().muted if muted else theme.colours().text))
    return look


def glowing(look: QTextCharFormat) -> QTextCharFormat:
    marked = QTextCharFormat(look)
    marked.setBackground(glow())
    return marked


def search_marks(text: QTextDocument, words: Sequence[str]) -> Iterator[QTextEdit.ExtraSelection]:
    whole = QTextDocument.FindFlag.FindWholeWords
    for word in words:
        found = QTextCursor(text)
        while not (found := text.find(word, found, whole)).isNull():
            mark = QTextEdit.ExtraSelection()
            mark.cursor = found
            mark.format.setBackground(glow())
            yield mark
