"""Markdown as Qt's rich text, with a picture for each formula."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QImage,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtSvg import QSvgRenderer

from svmstudio.session.text.markdown import MATH_SCALE, Math, Rendered, render
from svmstudio.session.text.typesetting import EM

_GAP, _OBJECT = "gap:formula", "\N{OBJECT REPLACEMENT CHARACTER}"


@dataclass(frozen=True)
class Look:
    family: str
    pixels: int
    pixel_ratio: float
    ink: str
    notation: str
    room: float  # A wider formula is shrunk.

    def font(self, pixels: int | None = None) -> QFont:
        font = QFont(self.family)
        font.setPixelSize(pixels or self.pixels)
        return font


@dataclass(frozen=True, eq=False)
class Page:
    rendered: Rendered
    look: Look
    pictures: tuple[QImage, ...] = ()
    widest: float = 0.0  # of its formulas, before any is shrunk

    def suits(self, look: Look) -> bool:
        fits = self.look.room == look.room or self.widest <= min(self.look.room, look.room)
        return fits and replace(self.look, room=look.room) == look

    def fill(self, document: QTextDocument) -> None:
        document.clear()
        document.setIndentWidth(1.4 * self.look.pixels)
        document.setDefaultStyleSheet(
            f"p, ul, ol, pre, table {{margin-top: 0; margin-bottom: {self.look.pixels // 2}px}}"
            "th, td {padding: 1px 6px}"
        )
        gap = QImage(1, 1, QImage.Format.Format_ARGB32_Premultiplied)
        gap.fill(Qt.GlobalColor.transparent)
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(_GAP), gap)
        cursor = QTextCursor(document)
        document.setHtml(self.rendered.html)
        on_baseline = QTextCharFormat()  # Qt's HTML has no word for it.
        on_baseline.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.mergeCharFormat(on_baseline)

    def paint_formulas(self, painter: QPainter, document: QTextDocument) -> None:
        """Each into the gap that it has in the text. Qt would miss the baseline by a pixel."""
        ratio, position = self.look.pixel_ratio, 0
        for picture in self.pictures:
            found = document.find(_OBJECT, position)
            block, position = found.block(), found.selectionEnd()
            inside = found.selectionStart() - block.position()
            line = block.layout().lineForTextPosition(inside)
            origin = document.documentLayout().blockBoundingRect(block).topLeft()
            start = cast("tuple[float, int]", line.cursorToX(inside))[0]
            foot = origin + QPointF(start, line.y() + line.ascent())
            corner = ((foot * ratio).toPoint() - picture.offset()).toPointF() / ratio
            painter.drawImage(corner, picture)


def make_page(text: str, look: Look) -> Page:
    """This is slow, so it belongs on a worker."""
    pictures: list[QImage] = []
    widths = [0.0]

    def draw(piece: Math) -> str:
        widths.append(_width(piece, look))
        picture, style = _picture(piece, replace(look, room=min(look.room, widths[-1])))
        tag = f'<img src="{_GAP}" {style}>'
        pictures.append(picture)
        return f'<p align="center">{tag}</p>' if piece.display else tag

    rendered = render(text, draw)
    # One that was typed would be taken for a formula's gap.
    rendered = replace(rendered, html=rendered.html.replace(_OBJECT, ""))
    return Page(rendered, look, tuple(pictures), max(widths))


def _width(piece: Math, look: Look) -> float:
    after = QFontMetrics(look.font()).horizontalAdvance(piece.punctuation)
    return piece.formula.width * look.pixels * MATH_SCALE / EM + after + 2


@lru_cache(maxsize=512)
def _picture(piece: Math, look: Look) -> tuple[QImage, str]:
    """Qt lowers a picture by its font's descent, so each gets a font that is deep enough."""
    formula, ratio = piece.formula, look.pixel_ratio
    zoom = look.pixels * MATH_SCALE / EM * look.room / _width(piece, look)
    below = formula.depth * zoom + piece.display * look.pixels / 4
    font_size = max(look.pixels, round(3 * below))
    while (depth := QFontMetrics(look.font(font_size)).descent()) < below:
        font_size += 1
    width, ascent = math.ceil(look.room), math.ceil(max(formula.ascent * zoom, 0.8 * look.pixels))
    pixels = round(width * ratio), round((ascent + depth) * ratio)
    image = QImage(*pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.setOffset(QPoint(0, round(ascent * ratio)))  # to its baseline
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        baseline, height = image.offset().y() / ratio, (formula.ascent + formula.depth) * zoom
        area = QRectF(1, baseline - formula.ascent * zoom, formula.width * zoom, height)
        QSvgRenderer(formula.svg.replace('"black"', f'"{look.ink}"').encode()).render(painter, area)
        painter.setFont(look.font())
        painter.setPen(QColor(look.ink))
        painter.drawText(QPointF(area.right(), baseline), piece.punctuation)
    return image, f'width="{width}" height="{ascent + depth}" style="font-size: {font_size}px"'
