"""Typeset mathematics that fills its room. It is set and painted on a worker."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QImage, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.aids.shared.tex import ACCENT, Line, Piece, Plain
from svmstudio.core.notation import Notation, in_force, tex
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.jobs.lanes import Job
from svmstudio.session.text.typesetting import EM, typeset

# Everything is laid out at the size of type EM, and scaled when it is painted.
_WORDS, _GAP, _LABEL_GAP, _INDENT = 72, 26, 70, 100
_ASCENT, _DESCENT, _LEADING = 80, 28, 32
_SHRINK = 0.93
_LARGEST = 2.5  # times the window's type
# Smaller type is preferred to a broken line, down to this share of the size.
_UNBROKEN_SHARE = 0.8
# Typesetting is pure Python. Between frames of a drag it leaves the interpreter to the solver.
_REST_SECONDS = 0.05


@dataclass(frozen=True)
class _Box:
    """A piece, or the SVG of one. `area` is measured from its start on the baseline."""

    content: str | Plain
    area: QRectF


def _box(piece: Piece, metrics: QFontMetricsF) -> _Box:
    if isinstance(piece, str):
        formula = typeset(tex(piece))
        height = formula.ascent + formula.depth
        return _Box(formula.svg, QRectF(0, -formula.ascent, formula.width, height))
    width = metrics.horizontalAdvance(piece.text)
    return _Box(piece, QRectF(0, -metrics.ascent(), width, metrics.height()))


class _Layout:
    """The boxes, each with its place, in lines no longer than `room` where they can be broken."""

    def __init__(self, lines: Sequence[Line], font: QFont, room: float) -> None:
        self.placed: list[tuple[_Box, QPointF]] = []
        self.width = self.height = 0.0
        self.broken = False
        metrics = QFontMetricsF(font)
        labels = [_box(Plain(line.label), metrics) for line in lines]
        margin = max((label.area.width() for label in labels), default=0.0)
        start = margin + _LABEL_GAP if margin else 0.0
        for line, label in zip(lines, labels, strict=True):
            row, x = [(label, margin - label.area.width())], start
            for place, group in enumerate(line.groups):
                boxes = [_box(piece, metrics) for piece in group]
                if place and x + sum(box.area.width() + _GAP for box in boxes) - _GAP > room:
                    self._add(row)
                    row, x, self.broken = [], start + _INDENT, True
                for box in boxes:
                    row.append((box, x))
                    x += box.area.width() + _GAP
            self._add(row)

    def _add(self, row: list[tuple[_Box, float]]) -> None:
        top = self.height + _LEADING if self.placed else 0.0
        baseline = top + max(_ASCENT, *(-box.area.top() for box, _ in row))
        self.placed += [(box, QPointF(x, baseline)) for box, x in row]
        self.height = baseline + max(_DESCENT, *(box.area.bottom() for box, _ in row))
        self.width = max(self.width, *(x + box.area.width() for box, x in row))


@dataclass(frozen=True)
class _Order:
    lines: tuple[Line, ...]
    width: int
    height: int
    pixel_ratio: float
    theme: Theme
    family: str
    largest: float
    notation: Notation


def _fitted(order: _Order, font: QFont) -> tuple[_Layout, float]:
    """Sizes come in steps, so that a changing digit does not make the type tremble."""
    size, broken = order.largest, None
    while True:
        zoom = size / EM
        if broken and zoom < _UNBROKEN_SHARE * broken[1]:
            return broken
        layout = _Layout(order.lines, font, order.width / zoom)
        fits = layout.width * zoom <= order.width and layout.height * zoom <= order.height
        if size < 4 or (fits and not layout.broken):
            return layout, zoom
        if fits and not broken:
            broken = layout, zoom
        size *= _SHRINK


def _painted(order: _Order) -> tuple[QImage, float]:
    theme, ratio = order.theme, order.pixel_ratio
    font = QFont(order.family)
    font.setPixelSize(_WORDS)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    layout, zoom = _fitted(order, font)
    pixels = (math.ceil(side * ratio) for side in (order.width, order.height))
    image = QImage(next(pixels), next(pixels), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(0, (order.height - layout.height * zoom) / 2)
        painter.scale(zoom, zoom)
        painter.setFont(font)
        for box, place in layout.placed:
            if isinstance(box.content, Plain):
                painter.setPen(QColor(theme.muted if box.content.muted else theme.ink))
                painter.drawText(place, box.content.text)
            else:
                svg = box.content.replace('"black"', f'"{theme.ink}"').replace(ACCENT, theme.accent)
                QSvgRenderer(svg.encode()).render(painter, box.area.translated(place))
    return image, zoom * EM


class Formula(QWidget):
    """Shows Lines as large as its room allows.

    It asks for no room of its own: give it a stretch or a height. `type_size` is what it came to,
    in pixels.
    """

    def __init__(self, events: Events, appearance: Appearance, name: str) -> None:
        super().__init__()
        self.lines: tuple[Line, ...] = ()
        self.type_size = 0.0
        self._events, self._appearance = events, appearance
        self._lane = events.new_lane("typesetting")
        self._order: _Order | None = None
        self._image: QImage | None = None
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        appearance.watch(lambda theme: self._request())
        events.watch(Change.NOTATION, lambda: self.show_lines(self.lines))

    def show_lines(self, lines: Sequence[Line]) -> None:
        self.lines = tuple(lines)
        self.setAccessibleDescription(tex("\n".join(map(str, self.lines))))
        if not self.lines:
            self._lane.cancel()
            self._order = self._image = None
            self.update()
        self._request()

    def event(self, event: QEvent) -> bool:
        kind = QEvent.Type
        if event.type() in (kind.Show, kind.Resize, kind.DevicePixelRatioChange):
            self._request()
        return super().event(event)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if self._image is not None:
            with QPainter(self) as painter:
                painter.drawImage(self.contentsRect().topLeft(), self._image)

    def _request(self) -> None:
        room, theme = self.contentsRect(), self._appearance.theme
        if not self.lines or not self.isVisible() or room.isEmpty():
            return
        font = theme.font()
        order = _Order(
            self.lines, room.width(), room.height(), self.devicePixelRatioF(), theme,
            font.family(), _LARGEST * QFontInfo(font).pixelSize(), in_force(),
        )  # fmt: skip
        if order != self._order:
            self._order = order
            self._lane.submit(partial(self._paint, order), self._events.report)

    def _paint(self, order: _Order, job: Job) -> None:
        job.deliver(self._show, *_painted(order))
        if job.superseded.is_set():
            time.sleep(_REST_SECONDS)

    def _show(self, image: QImage, type_size: float) -> None:
        self._image, self.type_size = image, type_size
        self.update()
