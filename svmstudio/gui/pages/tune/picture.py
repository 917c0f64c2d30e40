"""The map of a search as a PNG, SVG or PDF file."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmstudio.analysis.search import SearchResult
from svmstudio.analysis.search.remarks import describe
from svmstudio.gui.figures.formats import WRAPPED, Page, encode
from svmstudio.gui.pages.tune.layout import MapLayout, sheet_of, sheets
from svmstudio.gui.pages.tune.painting import paint_map, plot_area
from svmstudio.gui.widgets.theme import LIGHT

_PANEL_WIDTH, _HEIGHT, _MARGIN, _TITLE_HEIGHT = 640, 480, 12, 26
_LEAST_WIDTH, _PANELS_IN_A_ROW = 560, 4


def map_picture(result: SearchResult, suffix: str) -> bytes:
    columns, rows = _panels(result)
    return encode_map(result, Page(suffix, _PANEL_WIDTH * columns, _HEIGHT * rows))


def _panels(result: SearchResult) -> tuple[int, int]:
    count = len(sheets(result))
    columns = min(count, max(_PANELS_IN_A_ROW, math.isqrt(count)))
    return columns, math.ceil(count / columns)


def encode_map(result: SearchResult, page: Page) -> bytes:
    """A panel for each sheet, side by side. Panels too narrow for their text are scaled down."""
    columns, rows = _panels(result)
    scale = min(page.width / columns / _LEAST_WIDTH, 1)
    width, height = page.width / columns / scale, page.height / rows / scale

    def paint(painter: QPainter) -> None:
        painter.scale(scale, scale)
        for place, (sheet, title) in enumerate(sheets(result).items()):
            panel = QRectF(place % columns * width, place // columns * height, width, height)
            panel.adjust(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
            painter.setPen(QColor(LIGHT.ink))
            if result.best is not None and sheet_of(result, result.best.setting) == sheet:
                title = (
                    f"Best{'' if result.finished else ' so far'}: {describe(result.best, result)}"
                )
            painter.drawText(panel, WRAPPED, title)
            panel.adjust(0, _TITLE_HEIGHT, 0, 0)
            area = plot_area(panel, QFontMetricsF(painter.font()), result)
            paint_map(painter, MapLayout(result, sheet, area), LIGHT)

    return encode(page, paint)
