"""The map of a search as a PNG, SVG or PDF file."""

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QGuiApplication,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from svmstudio.gui.theme import LIGHT
from svmstudio.gui.tune.layout import MapLayout
from svmstudio.gui.tune.painting import paint_map, plot_area
from svmstudio.learn.search import SearchResult
from svmstudio.learn.search.remarks import describe

_PANEL_WIDTH, _HEIGHT, _MARGIN, _TITLE_HEIGHT = 640, 480, 12, 26
_PIXELS_PER_POINT = 2


def start_without_display() -> None:
    """Qt needs an application for its fonts."""
    if QGuiApplication.instance() is None:
        QGuiApplication(["svmstudio", "-platform", "offscreen"])


def map_picture(result: SearchResult, suffix: str) -> bytes:
    """A panel for each degree, side by side."""
    frame = QRect(0, 0, _PANEL_WIDTH * max(len(result.first.degrees), 1), _HEIGHT)
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(file)
        drawing.setSize(frame.size())
        drawing.setViewBox(frame)
        _paint(drawing, frame, result)
    elif suffix == ".pdf":
        page = QPdfWriter(file)
        page.setResolution(72)
        page.setPageSize(QPageSize(QSizeF(frame.size()), QPageSize.Unit.Point))
        page.setPageMargins(QMarginsF())
        _paint(page, frame, result)
    else:
        image = QImage(frame.size() * _PIXELS_PER_POINT, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PIXELS_PER_POINT)
        _paint(image, frame, result)
        QImageWriter(file, b"png").write(image)
    return bytes(file.data().data())


def _paint(device: QPaintDevice, frame: QRect, result: SearchResult) -> None:
    with QPainter(device) as painter:
        font = painter.font()
        font.setPixelSize(14)
        painter.setFont(font)
        painter.fillRect(frame, QColor(LIGHT.canvas))
        for place, degree in enumerate(result.first.degrees or [None]):
            panel = QRectF(place * _PANEL_WIDTH, 0, _PANEL_WIDTH, _HEIGHT)
            panel.adjust(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
            painter.setPen(QColor(LIGHT.ink))
            title = f"Degree {degree}"
            if result.best is not None and result.best.setting.degree == degree:
                title = (
                    f"Best{'' if result.finished else ' so far'}: {describe(result.best, result)}"
                )
            painter.drawText(panel, Qt.AlignmentFlag.AlignHCenter, title)
            area = plot_area(panel.adjusted(0, _TITLE_HEIGHT, 0, 0), QFontMetricsF(font))
            paint_map(painter, MapLayout(result, degree, area), LIGHT)
