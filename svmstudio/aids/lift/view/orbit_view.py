"""A Relief that the mouse and the arrow keys can turn, and whose points can be selected."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from svmstudio.aids.lift.camera import Camera, wrapped
from svmstudio.aids.lift.relief import Relief
from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.aids.lift.view.axes import paint_axes
from svmstudio.aids.lift.view.painting import ReliefPainter, plane_colour
from svmstudio.aids.lift.view.screen import Screen
from svmstudio.aids.shared.view.diagram_chart import select_nearest
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import ARROWS, described
from svmstudio.gui.widgets.charts import pen, translucent
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_DEGREES_PER_PIXEL = 0.45
_KEY_DEGREES = 5.0
_REACH = 10.0


class OrbitView(QWidget):
    """If it `rises`, the settings' height applies."""

    def __init__(self, workspace: Workspace, appearance: Appearance, *, rises: bool) -> None:
        super().__init__()
        self._workspace, self._appearance, self._rises = workspace, appearance, rises
        self.relief: Relief | None = None
        self.caption = ""
        self._grip: tuple[QPointF, Camera] | None = None
        self._turning = self._aside = False
        described(
            self,
            "View in three dimensions",
            "Drag, or use the arrow keys, to turn it. Click a point to select it.",
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        appearance.watch(lambda theme: self.update())
        workspace.events.watch(Change.AIDS | Change.SELECTION | Change.LOOK, self.update)

    def show_relief(self, relief: Relief | None, caption: str = "", *, aside: bool = False) -> None:
        """`caption` names the plane. One that is `aside` from the model cuts in its own colour."""
        self._aside = aside
        self.relief, self.caption = relief, caption
        self.update()

    @property
    def camera(self) -> Camera:
        chosen, relief = self._workspace.aids.chosen[LiftChoices], self.relief
        # A low picture gets a low box, which can then be drawn larger.
        upright = min(max(1.15 * self.height() / max(self.width(), 1), 0.5), 1.0)
        sides = (*(relief.proportions if relief else (1.0, 1.0)), upright)
        camera = Camera(chosen.turn, chosen.tilt, sides, chosen.height if self._rises else 1.0)
        return camera.along(relief.cut) if chosen.edge_on and relief and relief.cut else camera

    @property
    def projection(self) -> Screen:
        line = self.fontMetrics().height()
        camera = self.camera
        # Seen from above, the box fills its room, and the words need their own.
        steep = math.sin(math.radians(camera.tilt)) ** 4
        top, bottom = (0.7 + 0.9 * steep) * line, (1.5 + 0.9 * steep) * line
        return Screen.fitting(
            camera, QRectF(self.rect()).adjusted(3 * line, top, -3 * line, -bottom)
        )

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, relief, work = self._appearance.theme, self.relief, self._workspace
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.canvas))
            if relief is None:
                return
            screen, room = self.projection, QRectF(self.rect())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_axes(painter, relief, screen, theme, room)
            scene = ReliefPainter(
                painter, relief, screen, theme, work.editor.selection, work.viewing.look.hidden
            )
            # Lifted points matter more than the surface that they lie on.
            scene.paint(theme.violet if self._aside else theme.ink, 0.42 if self._rises else 0.68)
            self._paint_caption(painter)
            if self.hasFocus() and self.window().testAttribute(
                Qt.WidgetAttribute.WA_KeyboardFocusChange
            ):
                painter.setPen(pen(theme.accent))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(room.adjusted(0.5, 0.5, -0.5, -0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip, self._turning = (event.position(), self.camera), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            start, camera = self._grip
            move = event.position() - start
            self._turning |= move.manhattanLength() >= QApplication.startDragDistance() / 2
            if self._turning:
                self._turn(camera, move.x() * _DEGREES_PER_PIXEL, move.y() * _DEGREES_PER_PIXEL)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and not self._turning and (relief := self.relief):
            pixels, reach = self.projection(relief.places), _REACH * self._appearance.theme.scale
            select_nearest(self._workspace.editor, pixels, relief.marked.ids, event, reach)
        self._grip = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (arrow := ARROWS.get(event.key())) is not None:
            self._turn(self.camera, arrow.x() * _KEY_DEGREES, arrow.y() * _KEY_DEGREES)
        else:
            super().keyPressEvent(event)

    def _turn(self, camera: Camera, right: float, down: float) -> None:
        """The near side of the picture goes with the hand."""
        turn, tilt = wrapped(camera.turn - right), min(max(camera.tilt + down, -90.0), 90.0)
        self._workspace.aids.adjust(LiftChoices, turn=turn, tilt=tilt, edge_on=False)

    def _paint_caption(self, painter: QPainter) -> None:
        if not self.caption:
            return
        theme, metrics = self._appearance.theme, self.fontMetrics()
        line = metrics.height()
        room = self.width() - 2 * line
        text = metrics.elidedText(self.caption, Qt.TextElideMode.ElideRight, room)
        plate = QRectF(4, 3, line + 14 + metrics.horizontalAdvance(text), line + 2)
        painter.fillRect(plate, translucent(theme.canvas, 0.8))
        painter.setPen(pen(theme.violet))
        painter.setBrush(plane_colour(theme, 1.0))
        painter.drawRect(QRectF(8.5, math.floor(4 + 0.2 * line) + 0.5, line, round(0.6 * line)))
        painter.drawText(QPointF(14 + line, 4 + metrics.ascent()), text)
