"""The graph as a figure for a paper."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QGuiApplication,
    QImage,
    QPaintDevice,
    QPainter,
    QPalette,
)
from PySide6.QtSvg import QSvgGenerator

from annotator.window import theme
from annotator.window.review.debates.graph.scene import Scene
from annotator.window.review.debates.graph.stage import Stage
from core.records.errors import Refusal
from core.records.files import exporting

FILTERS = "PNG image (*.png);;SVG drawing (*.svg)"
SIZE = QSize(960, 560)
PNG_SCALE = 3
MARGIN = 16


def write_figure(scene: Scene, title: str, captions: list[str], path: Path) -> None:
    """The whole graph at one size and on white, whatever the window's zoom and theme."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    match path.suffix.lower():
        case ".png":
            image = QImage(SIZE * PNG_SCALE, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(PNG_SCALE)
            _paint(image, scene, title, captions)
            image.save(buffer, "PNG")  # type: ignore[call-overload]
        case ".svg":
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(buffer)
            drawing.setSize(SIZE)
            drawing.setViewBox(QRect(0, 0, *SIZE.toTuple()))
            drawing.setTitle(title)
            drawing.setDescription(" ".join(captions))
            _paint(drawing, scene, title, captions)
        case _:
            raise Refusal(f"{path} must end in .png or .svg, which decides its format.")
    with exporting(path) as draft:
        draft.write_bytes(buffer.data().data())


@contextmanager
def _on_paper() -> Iterator[None]:
    """The marks take their colours from the application's palette. No event runs meanwhile."""
    palette = QGuiApplication.palette()
    QGuiApplication.setPalette(QPalette(QColor(theme.LIGHT.window)))
    try:
        yield
    finally:
        QGuiApplication.setPalette(palette)


def _paint(device: QPaintDevice, scene: Scene, title: str, captions: list[str]) -> None:
    font = QFont(scene.stage.font)
    font.setPixelSize(12)
    heading = QFont(font)
    heading.setPixelSize(16)
    heading.setBold(True)
    page, colours = QRectF(0, 0, SIZE.width(), SIZE.height()), theme.LIGHT
    area = page.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN / 2)

    with _on_paper(), QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(page, QColor(colours.surface))
        lines = [(title, heading, colours.text), *((it, font, colours.muted) for it in captions)]
        for text, face, colour in lines:
            painter.setFont(face)
            painter.setPen(QColor(colour))
            fitted = QFontMetrics(face).elidedText(
                text, Qt.TextElideMode.ElideRight, int(area.width())
            )
            painter.drawText(area, Qt.AlignmentFlag.AlignLeft, fitted)
            area.setTop(area.top() + face.pixelSize() + 7)

        figure = replace(scene, stage=Stage(scene.stage.subject, area, font))
        figure.stage.paint(painter)
        figure.paint_links(painter)
        figure.paint_speakers(painter)
