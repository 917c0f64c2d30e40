"""Paints a Relief from back to front.

The plane parts space in two, so the far side comes first, then the plane, then the near side.
On each side, whatever the surface covers comes before the surface, and the rest after it.
"""

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from svmstudio.aids.lift.relief import Relief
from svmstudio.aids.lift.view.point_cloud import PointCloud
from svmstudio.aids.lift.view.screen import Screen
from svmstudio.aids.shared.grids import runs
from svmstudio.core.arrays import Mask
from svmstudio.data.table.edits import Ids
from svmstudio.gui.canvas.scene_items import boundary_pen, margin_pen, polygon_of
from svmstudio.gui.widgets.charts import pen, translucent
from svmstudio.gui.widgets.theme import Theme
from svmstudio.session.geometry.view import Points

# Within this cosine of edge on, the far side stops fading, as neither side is behind the other.
_GLANCING = 0.12


def plane_colour(theme: Theme, strength: float) -> QColor:
    return translucent(theme.violet, 0.2 * strength)


class ReliefPainter:
    def __init__(
        self,
        painter: QPainter,
        relief: Relief,
        screen: Screen,
        theme: Theme,
        selection: Ids,
        hidden: frozenset[str],
    ) -> None:
        """The margins and the support vectors' rings are `hidden` with the canvas's."""
        self._hidden = hidden
        self._painter, self._relief, self._screen, self._theme = painter, relief, screen, theme
        self._camera = screen.camera
        self._selected = np.isin(relief.marked.ids, selection)
        self._openness = self._camera.openness(relief.cut) if relief.cut else 1.0
        # A plane that lies flat on the floor would only veil it.
        self._presence = min(1.0, 3 * self._camera.height)

    def paint(self, boundary_colour: str, surface_opacity: float) -> None:
        relief, camera, theme = self._relief, self._camera, self._theme
        beyond = camera.beyond(relief.cut, relief.places)
        covered = camera.covered(relief, relief.places)
        fading = 0.3 * self._presence * min(1.0, abs(self._openness) / _GLANCING)
        cloud = PointCloud(
            relief,
            self._screen,
            theme,
            self._selected,
            1 - fading * beyond,
            ringed="support" not in self._hidden,
        )
        cut_pen = boundary_pen(theme)
        cut_pen.setColor(QColor(boundary_colour))
        curves = [
            *self._curves(() if "margins" in self._hidden else relief.margins, margin_pen(theme)),
            *self._curves(relief.boundaries, cut_pen),
        ]
        far_cells = (relief.positive != (self._openness >= 0)) & (relief.cut is not None)
        self._paint_shadows()
        for far in (True, False):
            if not far:
                self._paint_plane()
            for hidden in (True, False):
                if not hidden:
                    self._paint_cells(far_cells == far, surface_opacity)
                cloud.paint(self._painter, (beyond == far) & (covered == hidden))
                for line, line_pen, is_far, is_covered in curves:
                    if is_far == far:
                        self._paint_lines(_stretches(line, is_covered == hidden), line_pen)

    def _curves(
        self, lines: tuple[Points, ...], line_pen: QPen
    ) -> list[tuple[Points, QPen, bool, Mask]]:
        """Each stretch in the cube, whether it is beyond the plane, and where it is covered."""
        relief = self._relief
        inside = [part for line in lines for part in runs(line, np.abs(line[:, 2]) <= 1)]
        if not inside or relief.cut is None:
            return []
        covered = self._camera.covered(relief, np.concatenate(inside))
        masks = np.split(covered, np.cumsum([len(line) for line in inside])[:-1])
        # The boundary lies in the plane, and belongs on top of it.
        in_plane = lines is relief.boundaries
        return [
            (line, line_pen, not in_plane and self._camera.beyond(relief.cut, line)[0], mask)
            for line, mask in zip(inside, masks, strict=True)
        ]

    def _paint_lines(self, lines: list[Points], line_pen: QPen) -> None:
        self._painter.setPen(line_pen)
        for line in lines:
            self._painter.drawPolyline(polygon_of(self._screen(line)))

    def _paint_shadows(self) -> None:
        """On the floor: the boundary as the canvas has it, and the feet of selected points."""
        relief, theme = self._relief, self._theme
        shadows = [line * (1, 1, 0) - (0, 0, 1) for line in relief.boundaries]
        self._paint_lines(shadows, QPen(translucent(theme.muted, 0.7), 1.3 * theme.scale))
        self._painter.setPen(pen(theme.error, theme.scale, Qt.PenStyle.DotLine))
        for place in relief.places[self._selected][:50]:
            ends = self._screen(np.array([place, (*place[:2], -1)]))
            self._painter.drawLine(QLineF(*ends.ravel()))

    def _paint_plane(self) -> None:
        painter, relief, theme = self._painter, self._relief, self._theme
        if relief.cut is None or not len(relief.sheet):
            return
        edge_on = abs(self._openness) < 1e-6
        rim = translucent(theme.violet, self._presence)
        painter.setPen(QPen(rim, (2.5 if edge_on else 1.0) * theme.scale))
        painter.setBrush(plane_colour(theme, self._presence))
        painter.drawPolygon(polygon_of(self._screen(relief.sheet)))

    def _paint_cells(self, chosen: Mask, opacity: float) -> None:
        painter, relief, theme = self._painter, self._relief, self._theme
        cells = relief.cells[chosen]
        # Over a grid, a cell can hide only those whose feet are further from the eye.
        order = np.argsort(cells.mean(axis=1)[:, :2] @ self._camera.frame[2, :2], kind="stable")
        paper = _channels(theme.canvas)
        inks = np.array([_channels(theme.class_colour(label)) for label in relief.labels])
        strength = 0.42 if paper.mean() > 128 else 0.6
        tints = (paper + strength * (inks - paper))[relief.positive[chosen].astype(np.intp)]
        light = self._camera.brightness(relief.slopes[chosen])[:, None]
        lamp = (0.62 + 0.5 * light) if paper.mean() > 128 else (0.25 + 1.05 * light)
        red, green, blue = np.clip(tints * lamp, 0, 255).astype(np.int64)[order].T
        colours = round(255 * opacity) << 24 | red << 16 | green << 8 | blue

        polygon = create_qpolygonf(cells.shape[1])
        corners = ndarray_from_qpolygonf(polygon)
        painter.save()
        painter.setPen(Qt.PenStyle.NoPen)
        # Smoothed edges would leave seams between the cells.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for pixels, colour in zip(self._screen(cells[order]), colours.tolist(), strict=True):
            corners[:] = pixels
            painter.setBrush(QColor.fromRgba(colour))
            painter.drawPolygon(polygon)
        painter.restore()


def _stretches(line: Points, kept: Mask) -> list[Points]:
    """Each reaches one corner further, to meet the stretch that follows."""
    return runs(line, kept | np.append(False, kept[:-1]))


def _channels(colour: str) -> Points:
    return np.array(list(bytes.fromhex(colour[1:])), dtype=float)
