"""Pieces of rich text. What is called `text` is escaped, so that users' text stays text."""

from html import escape

from PySide6.QtGui import QColor

from annotator.window import theme


def plain(text: str) -> str:
    return escape(text)


def bold(text: str) -> str:
    return f"<b>{escape(text)}</b>"


def large(html: str) -> str:
    return f"<span style='font-size: large'>{html}</span>"


def coloured(html: str, colour: QColor) -> str:
    return f"<span style='color: {colour.name()}'>{html}</span>"


def muted(text: str) -> str:
    return coloured(escape(text), QColor(theme.colours().muted))


def tinted(html: str, tint: QColor) -> str:
    return f"<span style='background: {tint.name(QColor.NameFormat.HexArgb)}'>{html}</span>"


def chip(text: str, tint: QColor) -> str:
    """A phrase on a patch of colour, never broken over two lines."""
    return tinted(escape(f" {text} ").replace(" ", "&nbsp;"), tint)


def link(target: str, text: str) -> str:
    return f"<a href='{escape(target)}' style='text-decoration: none'>{escape(text)}</a>"


def paragraph(html: str, space_below: int = 6) -> str:
    return f"<p style='margin: 0 0 {space_below}px 0'>{html}</p>"
