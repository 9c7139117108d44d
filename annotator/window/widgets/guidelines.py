"""The guidelines, as evaluators see them."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import (
    QColor,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from annotator.window import theme

Markdown = QTextDocument.MarkdownFeature


class GuidelinesView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Guidelines")
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.08)
        self.setFont(font)

    def show_text(self, markdown: str) -> None:
        document = self.document()
        document.setDocumentMargin(20)
        document.setMarkdown(markdown, Markdown.MarkdownDialectGitHub | Markdown.MarkdownNoHTML)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setBorderCollapse(True)
                look.setBorder(1)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(QColor(theme.colours().line))
                look.setCellPadding(5)
                look.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
                look.setTopMargin(8)
                look.setBottomMargin(12)
                frame.setFormat(look)
        self._space_paragraphs()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _space_paragraphs(self) -> None:
        cursor = QTextCursor(self.document())
        while cursor.movePosition(QTextCursor.MoveOperation.NextBlock):
            if not cursor.currentTable():
                look = cursor.blockFormat()
                look.setTopMargin(20 if look.headingLevel() else 10)
                cursor.setBlockFormat(look)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Load nothing, so that a packet's guidelines can't open local files or shares."""
        return b""
