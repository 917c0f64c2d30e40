"""One painting, as PNG, SVG or PDF. Any thread may call `encode`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BytesIO

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPicture,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.gui.figures.fonts import provide_fonts
from svmstudio.gui.widgets.theme import LIGHT

KINDS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
_FONT_PIXELS = 14
WRAPPED = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
# Qt writes a group for each change of pen, and lets through characters that XML forbids.
_EMPTY_GROUP = re.compile(rb"<g [^>]*>\s*</g>\s*")
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


@dataclass(frozen=True)
class Page:
    """A size in screen pixels. A PNG has `density` of its own pixels to each, in both ways.

    A `footer` is written on a strip that is added below.
    """

    suffix: str = ".png"
    width: int = 800
    height: int = 600
    density: int = 2
    footer: str = ""

    def __post_init__(self) -> None:
        if self.suffix not in KINDS:
            raise SVMStudioError("A figure's name must end in .png, .svg or .pdf.")


# Called on the GUI thread, a Figure takes what it shows, and leaves the rest to a worker.
Encoding = Callable[[Task], bytes]
Figure = Callable[[Page], Encoding]


def small_font(*, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(13)
    font.setBold(bold)
    return font


def with_footer(figure: Figure, footer: str) -> Figure:
    """The page keeps its size, and the figure makes room."""

    def shorter(page: Page) -> Encoding:
        page = replace(page, footer=footer)
        return figure(replace(page, height=page.height - _footer_place(page).height()))

    return shorter


def _footer_place(page: Page) -> QRect:
    place = QRect(8, page.height, page.width - 16, 0)
    if page.footer:
        text = QFontMetrics(small_font()).boundingRect(place, WRAPPED, page.footer)
        place.setHeight(text.height() + 6)
    return place


def start_without_display() -> None:
    """Qt needs an application for its fonts."""
    if QApplication.instance() is None:
        QApplication(["svmstudio", "-platform", "offscreen"])
    provide_fonts()


def encode(page: Page, paint: Callable[[QPainter], None]) -> bytes:
    frame, file = QRect(0, 0, page.width, page.height + _footer_place(page).height()), QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    # At the screen's resolution, text sized in points is as large as layouts have measured it.
    resolution = QPicture().logicalDpiY()
    if page.suffix == ".svg":
        # It does not clip. Qt's SVG 1.1 does, but with stale regions that hide a chart's lines.
        drawing = QSvgGenerator()
        drawing.setOutputDevice(file)
        drawing.setResolution(resolution)
        drawing.setSize(frame.size())
        drawing.setViewBox(frame)
        drawing.setTitle("SVM Studio figure")
        drawing.setDescription("Made with SVM Studio")
        _paint_on(drawing, frame, page, paint)
        return _NOT_XML.sub(b" ", _EMPTY_GROUP.sub(b"", bytes(file.data().data())))
    if page.suffix == ".pdf":
        sheet = QPdfWriter(file)
        sheet.setCreator("SVM Studio")
        sheet.setResolution(resolution)
        inches = QSizeF(frame.size()) / resolution
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        sheet.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
        sheet.setPageMargins(QMarginsF())
        _paint_on(sheet, frame, page, paint)
    else:
        image = QImage(frame.size() * page.density, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(page.density)
        _paint_on(image, frame, page, paint)
        QImageWriter(file, b"png").write(image)
    return bytes(file.data().data())


def decode(png: bytes) -> QImage:
    """By Pillow. Qt's reader asks for the GIL under a lock that icons need too, and deadlocks."""
    from PIL.PngImagePlugin import PngImageFile

    # `Image.open` would take our largest figures for an attack, and warn.
    picture = PngImageFile(BytesIO(png)).convert("RGBX")
    pixels = picture.tobytes()
    borrowed = QImage(pixels, picture.width, picture.height, QImage.Format.Format_RGBX8888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)


def _paint_on(
    device: QPaintDevice, frame: QRect, page: Page, paint: Callable[[QPainter], None]
) -> None:
    with QPainter(device) as painter:
        font = painter.font()
        font.setPixelSize(_FONT_PIXELS)
        painter.setFont(font)
        painter.fillRect(frame, QColor(LIGHT.canvas))
        if page.footer:
            painter.save()
            painter.setFont(small_font())
            painter.setPen(QColor(LIGHT.muted))
            painter.drawText(_footer_place(page), WRAPPED, page.footer)
            painter.restore()
        paint(painter)
