"""The plot with its layers, answering to the mouse and the keyboard."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem

from svmstudio.core.phrases import count_of
from svmstudio.gui.canvas.banner import Banner
from svmstudio.gui.canvas.layers import Layers
from svmstudio.gui.canvas.plot import Plot
from svmstudio.gui.canvas.row_card import RowCard
from svmstudio.gui.canvas.tools import (
    BRUSH_RADIUS,
    TOOLS,
    Gesture,
    Pan,
    Press,
    Tool,
    move_selection,
    nearest_within_reach,
)
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import ARROWS
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.editor import NO_ROWS
from svmstudio.session.fitting.reading import Row
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.fitting.verdicts import second_table
from svmstudio.session.workspace import Workspace

_KEY_STEP = 10
# Among this many points, following every report of a fast mouse would starve the solver.
_MANY_POINTS, _MOVE_MS = 1000, 12


class Canvas(Plot):
    """Takes input before pyqtgraph does, which would drop fast moves and delay a drag's start.

    It tells where the pointer is by `pointed`, so that the other canvases can `echo` it.
    """

    pointed = Signal(object)

    def __init__(self, workspace: Workspace, appearance: Appearance, slot: ModelSlot) -> None:
        self.slot = slot
        self._echo: QPointF | None = None
        self._gesture: Gesture | None = None
        self._button = Qt.MouseButton.NoButton
        self._pointer: QPointF | None = None
        self._pointer_is_keyboard = False
        self.tool = TOOLS[0]
        # Each offers a Gesture for a press on an aid's handle, ahead of the tool.
        self.handles: list[Callable[[Press], Gesture | None]] = []
        self._workspace = workspace
        self._appearance = appearance
        super().__init__()
        self.setAccessibleName("Canvas")
        self.setAccessibleDescription(
            "The points and the boundary. Arrow keys move a pointer, or the selected points; "
            "Space uses the current tool there; Ctrl with an arrow pans."
        )
        self.setAcceptDrops(False)  # the window takes dropped files
        for side in ("left", "bottom"):
            # Each frame touches the axes, and would lay out their labels again.
            self.axis(side).setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.layers = Layers(self, workspace, appearance, slot)
        self._held_move = QPointF()
        self._move_due = QTimer(self, singleShot=True, interval=_MOVE_MS)
        self._move_due.timeout.connect(lambda: self._move_to(self._held_move))
        self.row_card = RowCard(slot, workspace.viewing, self)
        self.banner = Banner(slot, self)
        appearance.watch(self.show_theme)
        slot.watch(slot.outcomes | Change.VIEW | Change.SLOTS, self._probe)
        workspace.events.watch(Change.LESSON, self._follow_step)

    def _follow_step(self) -> None:
        course = self._workspace.teaching.course
        self.name_axes(*course.step.axis_names if course else ("", ""))

    @property
    def out_of_sight(self) -> int:
        return self.count_outside(self.layers.all_places)

    def use_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.viewport().setCursor(tool.cursor)
        self.viewport().update()

    def echo(self, pixel: QPointF | None) -> None:
        """Show the place that the pointer has on another canvas, and ask the model about it."""
        self._echo, self.layers.is_echo = pixel, pixel is not None
        if self._workspace.editor.dragging:
            self.layers.repaint_soon()
        else:
            self.viewport().update()
        if self.slot.reading or not self._workspace.editor.dragging:
            self._probe()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if self._gesture is None and self.area.contains(event.position()):
            self._button = event.button()
            self._begin(event.position(), event, pan=self._button != Qt.MouseButton.LeftButton)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._held_move = event.position()
        many = self._gesture is not None and len(self.layers.places) > _MANY_POINTS
        if not (many and all(slot.live.is_behind for slot in self._workspace.slots)):
            self._move_to(event.position())
        elif not self._move_due.isActive():
            self._move_due.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None and event.button() == self._button:
            self._gesture.move(event.position())
            self._finish()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._gesture is None and event.angleDelta().y():
            self.zoom(1.2 ** (event.angleDelta().y() / 120), event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._abandon_gesture()  # its release may never come
        if self._pointer_is_keyboard:
            self._point_at(None)
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        # In a presentation the plain keys are a clicker's, with or without a lesson to turn.
        if self._gesture is not None or (plain and self._workspace.aids.presenting):
            event.ignore()
        elif key in ARROWS:
            fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            step = ARROWS[key] * (1 if fine else _KEY_STEP)
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                self.pan(step * -4)
            elif len(self._workspace.editor.selection):
                self._workspace.editor.begin_drag(resume=event.isAutoRepeat())
                move_selection(self._workspace.editor, self._workspace.viewing, self, step)
                self._workspace.editor.end_drag()
            else:
                self._point_at(self._keyboard_place() + step, keyboard=True)
        elif key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._point_at(self._keyboard_place(), keyboard=True)
            self._begin(self._keyboard_place(), event, pan=False)
            self._finish()
        elif key == Qt.Key.Key_Escape:
            self._workspace.editor.select(NO_ROWS)
        else:
            event.ignore()

    @guarded
    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        ink = QColor(self._appearance.theme.ink)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(ink, 1))
        tells = self.slot.is_chosen and not self._workspace.editor.document.is_drawing
        if tells and (hidden := self.out_of_sight):
            corner = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
            text = f"{count_of(hidden, 'point')} out of sight. F shows all."
            place = painter.boundingRect(self.area.adjusted(0, 3, -6, 0), corner, text)
            painter.fillRect(place.adjusted(-5, -2, 5, 2), QColor(self._appearance.theme.canvas))
            painter.drawText(place, corner, text)
        if self._gesture is not None and self._gesture.band is not None:
            ink.setAlpha(20)
            painter.setBrush(ink)
            painter.drawRect(self._gesture.band)
        if (cursor := self._cursor) is not None and self.tool.has_brush:
            painter.drawEllipse(cursor, BRUSH_RADIUS, BRUSH_RADIUS)
        if cursor is not None and (self._pointer_is_keyboard or self._pointer is None):
            painter.setPen(QPen(painter.pen().color(), 1.5 * self.magnification))
            for arm in ARROWS.values():
                painter.drawLine(cursor + arm * 4, cursor + arm * 14)

    @property
    def _cursor(self) -> QPointF | None:
        return self._echo if self._pointer is None else self._pointer

    def _move_to(self, pixel: QPointF) -> None:
        self._move_due.stop()
        if self._gesture is not None:
            self._gesture.move(pixel)
        self._point_at(pixel)

    def _begin(self, at: QPointF, event: QMouseEvent | QKeyEvent, *, pan: bool) -> None:
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        press = Press(self._workspace, self, at, shift)
        self._workspace.editor.begin_drag()
        self._gesture = Pan(press) if pan else self._handle_at(press) or self.tool.begin(press)

    def _handle_at(self, press: Press) -> Gesture | None:
        return next(filter(None, (offer(press) for offer in self.handles)), None)

    def _finish(self) -> None:
        gesture = self._gesture
        self._abandon_gesture()
        if gesture is not None:
            gesture.release()

    def _abandon_gesture(self) -> None:
        if self._gesture is not None:
            self._gesture = None
            self._move_due.stop()
            self._workspace.editor.end_drag()
            self.viewport().update()

    def _keyboard_place(self) -> QPointF:
        return self.area.center() if self._pointer is None else self._pointer

    def _point_at(self, pixel: QPointF | None, *, keyboard: bool = False) -> None:
        inside = pixel is not None and self.area.contains(pixel)
        if keyboard and not inside:
            return
        banding = self._gesture is not None and self._gesture.band is not None
        if self.tool.has_brush or banding or keyboard or self._pointer_is_keyboard:
            self.viewport().update()
        self._pointer, self._pointer_is_keyboard = pixel if inside else None, keyboard
        if self._echo is not None:
            self.echo(None)
        if pixel is not None and self._gesture is None:
            press = Press(self._workspace, self, pixel, shift=False)
            grabs = self._handle_at(press) or (not self.tool.has_brush and len(press.grabbed()))
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if grabs else self.tool.cursor)
        self._probe()
        self.pointed.emit(self._pointer)

    def _probe(self) -> None:
        if (cursor := self._cursor) is None or self._workspace.editor.dragging:
            self.row_card.show_row(None, QPointF())
            self.slot.probe(self._workspace.viewing.plane, None)
        else:
            across, up = self.to_plane(cursor).tolist()
            row = self._row_at(cursor)
            has_card = self._pointer is not None and not self.tool.has_brush
            self.row_card.show_row(row if has_card else None, cursor)
            self.slot.probe(self._workspace.viewing.plane, (across, up), row)

    def _row_at(self, pixel: QPointF) -> Row | None:
        """A drawn point holds nothing that the picture does not show, so only a table has rows."""
        document = self._workspace.editor.document.visible
        if document.is_drawing:
            return None
        pixels = self.to_pixels(self.layers.all_places)
        for position in nearest_within_reach(pixels, pixel, self.magnification).tolist():
            if position < len(document.dataset):
                return Row(document.dataset, position, bool(document.held_out[position]))
            if (tests := second_table(document)) is not None:
                return Row(tests, position - len(document.dataset), is_test=True)
        return None
