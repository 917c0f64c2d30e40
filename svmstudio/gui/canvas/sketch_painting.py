"""Paints the shapes of a Sketch, on the canvas or in a figure."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from svmstudio.gui.canvas.markers import Marker
from svmstudio.gui.canvas.scene_items import polygon_of
from svmstudio.gui.widgets.theme import Theme
from svmstudio.session.aids.sketch import (
    Area,
    Dots,
    Halos,
    Ink,
    Label,
    Lines,
    Segments,
    Shape,
    Wash,
)
from svmstudio.session.geometry.view import Points

ToPixels = Callable[[Points], Points]
# The kinds of shape that lie beneath the points, and those above, from the bottom up.
BENEATH, ABOVE = (Wash, Area, Halos, Lines, Segments), (Dots, Label)
_DASHES = {"solid": [], "dashed": [3.5, 2.5], "dotted": [1.0, 1.6]}
_ARROW_HEAD, _HATCH_PITCH, _DOT_PEN, _THIN = 11.0, 9.0, 2.0, 1.2
# More dots than this are stamped on the screen from pictures, their radii rounded to half pixels.
_FEW_DOTS = 40
# Qt's rasteriser misdraws, or takes seconds to dash, lines that end much further off.
_FAR = 1e5


def colour_of(ink: Ink, theme: Theme) -> QColor:
    return QColor(getattr(theme, ink) if isinstance(ink, str) else theme.class_colour(ink))


def pen_of(shape: Lines | Segments | Dots, theme: Theme) -> QPen:
    width = _DOT_PEN if isinstance(shape, Dots) else shape.width
    colour = colour_of(shape.ink, theme)
    colour.setAlphaF(shape.opacity if isinstance(shape, Lines) else 1.0)
    pen = QPen(colour, width * theme.scale)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if isinstance(shape, Lines) and shape.dash != "solid":
        pen.setDashPattern([length * max(1, 1.5 / width) for length in _DASHES[shape.dash]])
    return pen


def brush_of(area: Area, theme: Theme) -> QBrush:
    colour = colour_of(area.ink, theme)
    colour.setAlphaF(area.opacity)
    return QBrush(colour, Qt.BrushStyle.BDiagPattern) if area.hatched else QBrush(colour)


def paint_shapes(
    painter: QPainter,
    shapes: Iterable[Shape],
    kinds: tuple[type, ...],
    to_pixels: ToPixels,
    room: QRectF,
    theme: Theme,
) -> None:
    """Only those of these kinds. Labels are kept within `room`, and off one another."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    wanted = (shape for shape in shapes if type(shape) in kinds)
    plates: list[QRectF] = []
    for shape in sorted(wanted, key=lambda shape: kinds.index(type(shape))):
        painter.save()
        match shape:
            case Wash():
                _paint_wash(painter, shape, to_pixels, theme)
            case Area(hatched=True):
                _paint_hatching(painter, shape, to_pixels, room, theme)
            case Area():
                path = QPainterPath()
                for outline in shape.outlines:
                    path.addPolygon(polygon_of(to_pixels(outline)))
                    path.closeSubpath()
                painter.fillPath(path, brush_of(shape, theme))
            case Lines():
                _paint_lines(painter, shape, to_pixels, theme)
            case Segments():
                _paint_segments(painter, shape, to_pixels, theme)
            case Dots():
                _paint_dots(painter, shape, to_pixels, room, theme)
            case Label():
                _paint_label(painter, shape, to_pixels, room, theme, plates)
        painter.restore()


def _paint_lines(painter: QPainter, shape: Lines, to_pixels: ToPixels, theme: Theme) -> None:
    """A thin line shows no joints, and Qt draws loose strokes several times as fast."""
    painter.setPen(pen_of(shape, theme))
    is_thin = shape.dash == "solid" and shape.width <= _THIN
    for pixels in map(to_pixels, shape.lines):
        if len(pixels) and np.abs(pixels).max() < _FAR:
            if is_thin and isinstance(painter.device(), QWidget):
                _stroke(painter, np.hstack([pixels[:-1], pixels[1:]]))
            else:
                painter.drawPolyline(polygon_of(pixels))


def _paint_wash(painter: QPainter, wash: Wash, to_pixels: ToPixels, theme: Theme) -> None:
    colours = np.array([colour_of(ink, theme).rgb() & 0xFFFFFF for ink in wash.inks], np.uint32)
    alpha = np.rint(255 * np.clip(wash.opacity, 0, 1)).astype(np.uint32)
    pixels = np.ascontiguousarray((colours[wash.choice] | alpha << 24)[::-1])
    rows, columns = pixels.shape
    image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32).copy()
    (left, bottom), (right, top) = to_pixels(np.transpose([wash.viewport.x, wash.viewport.y]))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    nodes = QRectF(0.5, 0.5, columns - 1, rows - 1)
    painter.drawImage(QRectF(QPointF(left, top), QPointF(right, bottom)), image, nodes)


def _paint_hatching(
    painter: QPainter, area: Area, to_pixels: ToPixels, room: QRectF, theme: Theme
) -> None:
    outlines = [pixels for pixels in map(to_pixels, area.outlines) if np.isfinite(pixels).all()]
    if outlines:
        first, last = room.left() + room.top(), room.right() + room.bottom()
        ends = hatch(outlines, _HATCH_PITCH * theme.scale, first, last)
        painter.setPen(QPen(brush_of(area, theme).color(), theme.scale))
        _stroke(painter, ends[(np.abs(ends) < _FAR).all(axis=1)])


def _stroke(painter: QPainter, ends: Points) -> None:
    if len(ends):
        strokes = PrimitiveArray(QLineF, 4)
        strokes.resize(len(ends))
        strokes.ndarray()[:] = ends
        painter.drawLines(*strokes.drawargs())


def _paint_segments(painter: QPainter, shape: Segments, to_pixels: ToPixels, theme: Theme) -> None:
    ends = np.hstack([to_pixels(shape.starts), to_pixels(shape.ends)])
    ends = ends[(np.abs(ends) < _FAR).all(axis=1)]
    if not len(ends):
        return
    painter.setPen(pen_of(shape, theme))
    _stroke(painter, ends)
    painter.setBrush(colour_of(shape.ink, theme))
    heads = {"none": ends[:0], "end": ends, "both": np.vstack([ends, ends[:, [2, 3, 0, 1]]])}
    for tail, tip in np.ascontiguousarray(heads[shape.arrows]).view(complex):
        if length := abs(tip - tail):
            back = (tail - tip) / length * min(_ARROW_HEAD * theme.scale, length / 3)
            corners = tip + back * np.array([0.25, 1 + 0.3j, 1 - 0.3j])
            painter.drawPolygon(polygon_of(np.column_stack([corners.real, corners.imag])))


def _paint_dots(
    painter: QPainter, dots: Dots, to_pixels: ToPixels, room: QRectF, theme: Theme
) -> None:
    radii = np.broadcast_to(dots.radii, len(dots.points)) * theme.scale
    stamped = len(radii) > _FEW_DOTS and isinstance(painter.device(), QWidget)
    ratio = painter.device().devicePixelRatioF()
    painter.setOpacity(dots.opacity)
    for (x, y), radius in zip(to_pixels(dots.points).tolist(), radii.tolist(), strict=True):
        if not (math.isfinite(x + y) and room.contains(x, y)):
            continue
        if stamped:
            stamp, half = _stamp(round(2 * radius) / 2, dots.ink, dots.filled, theme, ratio)
            painter.drawImage(QPointF(x - half, y - half), stamp)
        else:
            paint_dot(painter, QPointF(x, y), radius, dots.ink, dots.filled, theme)


def paint_dot(
    painter: QPainter, centre: QPointF, radius: float, ink: Ink, filled: bool, theme: Theme
) -> None:
    if filled and not isinstance(ink, str):
        Marker("point", radius, ink).paint(painter, centre, theme)
    else:
        painter.setPen(QPen(colour_of(ink, theme), _DOT_PEN * theme.scale))
        painter.setBrush(colour_of(ink, theme) if filled else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(centre, radius, radius)


@lru_cache(maxsize=512)
def _stamp(
    radius: float, ink: Ink, filled: bool, theme: Theme, ratio: float
) -> tuple[QImage, float]:
    """A dot's picture, and half its side."""
    side = 2 * math.ceil((1.6 * radius + _DOT_PEN * theme.scale) * ratio)
    image, half = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied), side / 2 / ratio
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_dot(painter, QPointF(half, half), radius, ink, filled, theme)
    return image, half


def _paint_label(
    painter: QPainter,
    label: Label,
    to_pixels: ToPixels,
    room: QRectF,
    theme: Theme,
    plates: list[QRectF],
) -> None:
    x, y = to_pixels(np.array([label.place]))[0].tolist()
    if not (np.isfinite(x + y) and room.adjusted(-1, -1, 1, 1).contains(x, y)):  # or on its edge
        return
    centred = Qt.AlignmentFlag.AlignCenter
    plate = painter.boundingRect(QRectF(), centred, label.text).adjusted(-4, -1, 4, 1)
    plate.moveCenter(QPointF(x, y) + QPointF(*label.offset) * theme.scale)
    plate.moveLeft(max(room.left(), min(plate.left(), room.right() - plate.width())))
    plate.moveTop(max(room.top(), min(plate.top(), room.bottom() - plate.height())))
    if label.plated:
        plate = _paint_plate(painter, plate, room, theme, plates)
    painter.setPen(colour_of(label.ink, theme))
    painter.drawText(plate, centred, label.text)


def _paint_plate(
    painter: QPainter, plate: QRectF, room: QRectF, theme: Theme, plates: list[QRectF]
) -> QRectF:
    """Where it is clear of the other `plates`, which it joins."""
    moved = (plate.translated(0, step * plate.height() / 2) for step in (0, -1, 1, -2, 2, -3, 3))
    clear = (each for each in moved if not any(map(each.intersects, plates)))
    plate = next((each for each in clear if room.contains(each)), plate)
    plates.append(plate)
    paper = QColor(theme.canvas)
    paper.setAlpha(220)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(paper)
    painter.drawRoundedRect(plate, 3, 3)
    return plate


def hatch(outlines: Sequence[Points], pitch: float, first: float, last: float) -> Points:
    """Strokes (x₀, y₀, x₁, y₁) inside the outlines, by the even-odd rule.

    They lie where x + y is a multiple of `pitch` between `first` and `last`.
    """
    tails = np.concatenate(outlines)
    tips = np.concatenate([np.roll(outline, -1, axis=0) for outline in outlines])
    start, end = tails.sum(axis=1) / pitch, tips.sum(axis=1) / pitch
    bounds = np.clip([np.minimum(start, end), np.maximum(start, end)], first / pitch, last / pitch)
    low, high = np.ceil(bounds).astype(np.intp)
    edges = np.repeat(np.arange(len(tails)), high - low)
    levels = low[edges] + np.arange(len(edges)) - edges.searchsorted(edges)
    along = (levels - start[edges]) / (end - start)[edges]
    crossings = tails[edges] + along[:, None] * (tips - tails)[edges]
    return np.asarray(crossings[np.lexsort((crossings[:, 0], levels))].reshape(-1, 4))
