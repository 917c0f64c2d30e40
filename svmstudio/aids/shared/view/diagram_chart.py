"""Shows a Diagram."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy

from svmstudio.aids.shared.diagram import Diagram, Marks
from svmstudio.data.table.edits import Ids
from svmstudio.gui.canvas.marker_item import MarkerItem
from svmstudio.gui.canvas.markers import Marker, point_radius
from svmstudio.gui.canvas.sketch_item import SketchItem
from svmstudio.gui.canvas.sketch_painting import ABOVE, BENEATH
from svmstudio.gui.widgets.charts import Chart
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.geometry.view import Points

STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_REACH = 14
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_NO_MARKS = Marks(np.empty((0, 2)), np.empty(0, np.intp), np.empty(0, np.intp))


def select_nearest(
    editor: Editor, pixels: Points, ids: Ids, click: QMouseEvent, reach: float
) -> None:
    gaps = np.hypot(*(pixels - click.position().toTuple()).T)
    hit = ids[gaps.argmin() :][: int(gaps.min() <= reach)]
    editor.select(np.setxor1d(editor.selection, hit) if click.modifiers() & _ADDING else hit)


class DiagramChart(Chart):
    """Its marks show the selection, and a click or the arrow keys change it."""

    def __init__(self, editor: Editor, appearance: Appearance, name: str, tip: str) -> None:
        super().__init__(appearance, name, tip)
        self._editor = editor
        self.diagram = Diagram()
        self.marks = _NO_MARKS
        self._backdrop, self._beneath = SketchItem(self, BENEATH), SketchItem(self, BENEATH)
        self._points, self.halos, self._above = MarkerItem(), MarkerItem(), SketchItem(self, ABOVE)
        self._backdrop.setOpacity(0.7)
        self._backdrop.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.add_covering(self._backdrop, self._beneath, self._points, self._above, self.halos)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.grid.setContentsMargins(6, 6, 12, 6)
        self.axis("bottom").setStyle(maxTickLevel=1, maxTextLevel=1)
        appearance.watch(self._recolour)
        editor.events.watch(Change.SELECTION, self._show_marks)

    def show_diagram(self, diagram: Diagram | None) -> None:
        before, now = self.diagram, diagram or Diagram(x_ticks=(), y_ticks=())
        self.diagram = now
        if (now.across, now.up) != (before.across, before.up):
            self.show_titles(now.across, now.up)
        if (now.x, now.y) != (before.x, before.y):
            self.show_ranges(now.x, now.y)
        for side, ticks, old in (
            ("bottom", now.x_ticks, before.x_ticks),
            ("left", now.y_ticks, before.y_ticks),
        ):
            if ticks != old:
                self.axis(side).setTicks(None if ticks is None else [list(ticks)])
        if now.backdrop is not before.backdrop:
            self._backdrop.show_shapes(list(now.backdrop), self.theme)
        self._show_shapes()

    def to_pixels(self, places: Points) -> Points:
        matrix = self.box.childGroup.deviceTransform(self.viewportTransform())
        return np.asarray(places * (matrix.m11(), matrix.m22()) + (matrix.dx(), matrix.dy()))

    def place_of(self, event: QMouseEvent) -> QPointF:
        place: QPointF = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        return place

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not len(self.marks.ids):
            return
        select_nearest(
            self._editor,
            self.to_pixels(self.marks.points),
            self.marks.ids,
            event,
            _REACH * self.theme.scale,
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in STEPS or not len(self.marks.ids):
            event.ignore()
            return
        step = STEPS[event.key()]
        ids = self.marks.ids[np.argsort(self.marks.points[:, 0], kind="stable")][::step]
        selected = np.flatnonzero(np.isin(ids, self._editor.selection))
        following = min(selected[-1] + 1, len(ids) - 1) if len(selected) else 0
        self._editor.select(ids[following : following + 1])

    def _recolour(self, theme: Theme) -> None:
        self._backdrop.show_shapes(list(self.diagram.backdrop), theme)
        self._show_shapes()

    def _show_shapes(self) -> None:
        for item in (self._beneath, self._above):
            item.show_shapes(list(self.diagram.shapes), self.theme)
        self._show_marks()

    def _show_marks(self) -> None:
        if self.diagram.marks is None and not len(self.marks.ids):
            return
        selection, theme = self._editor.selection, self.theme
        self.marks = marks = (self.diagram.marks or _NO_MARKS).thinned(selection)
        radius = point_radius(len(marks.ids)) * theme.scale
        labels, choice = np.unique(marks.labels, return_inverse=True)
        shapes = tuple(Marker("point", radius, label) for label in labels.tolist())
        self._points.show_markers(marks.points, shapes, choice, theme)
        # A selected row is drawn again, since it may lie under many others.
        lit = np.flatnonzero(np.isin(marks.ids, selection))
        self.halos.show_markers(
            np.tile(marks.points[lit], (2, 1)),
            (*shapes, Marker("selected", radius)),
            np.concatenate([np.full(len(lit), len(shapes)), choice[lit]]),
            theme,
        )
