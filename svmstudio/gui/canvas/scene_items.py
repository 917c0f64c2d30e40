"""Draws a Scene: the shading, the margins and the boundary."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from svmstudio.gui.canvas.view_item import ViewItem, use_pixels
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.theme import LIGHT, Theme
from svmstudio.session.geometry.scene import SHADES, Scene
from svmstudio.session.geometry.view import Points

_FAINTEST, _STRONGEST = 0.06, 0.32
# A draft's shading is smoothed down to blocks of this many pixels, at a third of the cost.
_DRAFT_BLOCK = 2
# Qt strokes a wide line twice as fast in pieces of this many segments.
_DRAFT_PIECE = 32


def boundary_pen(theme: Theme) -> QPen:
    return QPen(_line_pen(theme.ink, 2.2 * theme.scale))


def margin_pen(theme: Theme) -> QPen:
    return QPen(_line_pen(theme.ink, theme.scale**1.5, 5, 4))


def preview_pen(theme: Theme) -> QPen:
    return QPen(_line_pen(theme.error, 2.6 * theme.scale, 2.5, 1.2))


@lru_cache(maxsize=16)
def _line_pen(colour: str, width: float, *dashes: float) -> QPen:
    pen = QPen(QColor(colour), width)
    if dashes:
        pen.setDashPattern(dashes)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen


class ShadingItem(ViewItem):
    def __init__(self) -> None:
        super().__init__()
        self.shown: Scene | None = None
        self._tints: NDArray[np.uint32] = np.empty(0, np.uint32)

    def show_scene(self, scene: Scene | None, classes: tuple[str, ...], theme: Theme) -> None:
        """`classes` are the dataset's, whose order gives the colours."""
        self.shown = scene
        if scene is not None:
            self._tints = tints(scene, classes, theme)
        self.setVisible(scene is not None)
        self.update()

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        if (scene := self.shown) is None:
            return
        pixels = self._tints.take((scene.winner * SHADES + scene.shade)[::-1])
        rows, columns = pixels.shape
        image = QImage(pixels.data, columns, rows, QImage.Format.Format_RGB32)
        viewport = scene.view.viewport
        (left, bottom), (right, top) = use_pixels(painter)(np.transpose([viewport.x, viewport.y]))
        zoom = 1 if scene.is_sharp else round(scene.cell / _DRAFT_BLOCK)
        if zoom > 1:
            image = image.scaledToWidth(columns * zoom, Qt.TransformationMode.SmoothTransformation)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom == 1)
        # The grid's nodes are the centres of the image's pixels.
        nodes = QRectF(zoom / 2, zoom / 2, zoom * (columns - 1), zoom * (rows - 1))
        painter.drawImage(QRectF(QPointF(left, top), QPointF(right, bottom)), image, nodes)


class ContourItem(ViewItem):
    def __init__(self, pen: Callable[[Theme], QPen] = boundary_pen) -> None:
        super().__init__()
        self._pen = pen
        self.shown: Scene | None = None
        self._theme = LIGHT
        self._margins = self._boundary = True

    def show_scene(
        self, scene: Scene | None, theme: Theme, *, margins: bool, boundary: bool = True
    ) -> None:
        self.shown, self._theme, self._margins, self._boundary = scene, theme, margins, boundary
        self.setVisible(scene is not None)
        self.update()

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        if (scene := self.shown) is None:
            return
        to_pixels = use_pixels(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for lines, pen in (
            (scene.margins if self._margins else (), margin_pen(self._theme)),
            (scene.boundaries if self._boundary else (), self._pen(self._theme)),
        ):
            painter.setPen(pen)
            in_pieces = not scene.is_sharp and pen.style() == Qt.PenStyle.SolidLine
            for line in map(to_pixels, lines):
                for piece in _pieces(line) if in_pieces else (line,):
                    painter.drawPolyline(polygon_of(piece))


def _pieces(line: Points) -> list[Points]:
    """They overlap by a segment, so that no joint shows a gap."""
    starts = range(0, max(len(line) - 2, 1), _DRAFT_PIECE)
    return [line[start : start + _DRAFT_PIECE + 2] for start in starts]


def polygon_of(pixels: Points) -> QPolygonF:
    polygon: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):  # An empty polygon has no memory to write to.
        ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


def tints(scene: Scene, classes: tuple[str, ...], theme: Theme) -> NDArray[np.uint32]:
    labels = {name: label for label, name in enumerate(classes)}
    return _tints(tuple(labels.get(name, -1) for name in scene.classes), theme)


@lru_cache(maxsize=8)
def _tints(labels: tuple[int, ...], theme: Theme) -> NDArray[np.uint32]:
    """SHADES colours for each class, as 0xffRRGGBB."""

    def channels(colour: str) -> NDArray[np.float64]:
        return np.array(list(bytes.fromhex(colour[1:])), dtype=float)

    paper = channels(theme.canvas)
    inks = np.array([channels(theme.class_colour(label)) for label in labels])
    strength = np.append(0, np.linspace(_FAINTEST, _STRONGEST, SHADES - 1))
    mixed = np.rint(paper + strength[:, None] * (inks[:, None] - paper)).astype(np.uint32)
    red, green, blue = mixed.reshape(-1, 3).T
    packed: NDArray[np.uint32] = 0xFF000000 | red << 16 | green << 8 | blue
    return packed
