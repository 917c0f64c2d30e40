"""Draws thousands of markers in one call."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPixmap

from svmstudio.gui.canvas.markers import Marker
from svmstudio.gui.canvas.view_item import ViewItem, use_pixels
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.theme import LIGHT, Theme
from svmstudio.session.geometry.view import Points


class MarkerItem(ViewItem):
    """Unlike pyqtgraph's scatter item, it takes new points at no cost.

    With `on_change`, the owner decides when a change is painted.
    """

    def __init__(self, on_change: Callable[[], None] | None = None) -> None:
        super().__init__()
        self._on_change = on_change
        self.points: Points = np.empty((0, 2))
        self.markers: tuple[Marker, ...] = ()
        self.choice: NDArray[np.intp] = np.empty(0, np.intp)
        self.opacities: Points = np.empty(0)
        self._theme = LIGHT
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)

    def show_markers(
        self,
        points: Points,
        markers: tuple[Marker, ...],
        choice: NDArray[np.intp],
        theme: Theme,
        opacity: Points | None = None,
    ) -> None:
        """Draw `markers[choice[i]]` at `points[i]`, in that order."""
        opacity = np.ones(len(points)) if opacity is None else opacity
        if not (
            (markers, theme) == (self.markers, self._theme)
            and _same(choice, self.choice)
            and _same(opacity, self.opacities)
        ):
            self.markers, self.choice, self.opacities, self._theme = markers, choice, opacity, theme
            self.points = points
            (self._on_change or self.update)()
        self.move_markers(points)
        self.setVisible(len(points) > 0)

    def move_markers(self, points: Points) -> None:
        """The same markers at other places."""
        if not _same(points, self.points):
            self.points = points
            (self._on_change or self.update)()

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        ratio = painter.device().devicePixelRatioF()
        sheet, sources = sprite_sheet(self.markers, self._theme, ratio)
        area = painter.transform().mapRect(self.boundingRect()).adjusted(-20, -20, 20, 20)
        places = use_pixels(painter)(self.points)
        xs, ys = places.T
        inside = (xs > area.left()) & (xs < area.right()) & (ys > area.top()) & (ys < area.bottom())
        if not len(seen := np.flatnonzero(inside)):
            return
        self._fragments.resize(len(seen))
        fragments = self._fragments.ndarray()
        # On whole device pixels a sprite is copied rather than resampled.
        fragments[:, 0:2] = np.rint(places.take(seen, axis=0) * ratio) / ratio
        fragments[:, 2:6] = sources.take(self.choice[seen], axis=0)
        fragments[:, 6:9] = (1 / ratio, 1 / ratio, 0)  # scales and rotation
        fragments[:, 9] = self.opacities[seen]
        first, count = self._fragments.drawargs()
        painter.drawPixmapFragments(first, count, sheet)


def _same(one: NDArray[np.generic], other: NDArray[np.generic]) -> bool:
    """Comparing bytes is quick, and finds NaN equal to itself."""
    return one is other or one.tobytes() == other.tobytes()


@lru_cache(maxsize=16)
def sprite_sheet(
    markers: tuple[Marker, ...], theme: Theme, ratio: float
) -> tuple[QPixmap, NDArray[np.float64]]:
    """Every marker drawn once, and the (left, top, width, height) of each."""
    sizes = [2 * math.ceil(marker.reach * ratio) for marker in markers]
    pitch, per_row = max(sizes), math.isqrt(len(markers) - 1) + 1
    sheet = QPixmap(pitch * per_row, pitch * per_row)
    sheet.fill(Qt.GlobalColor.transparent)
    sources = []
    with QPainter(sheet) as painter:
        painter.scale(ratio, ratio)
        for index, (marker, size) in enumerate(zip(markers, sizes, strict=True)):
            top, left = (pitch * place for place in divmod(index, per_row))
            marker.paint(painter, QPointF(left + size / 2, top + size / 2) / ratio, theme)
            sources.append((left, top, size, size))
    return sheet, np.array(sources, dtype=float)
