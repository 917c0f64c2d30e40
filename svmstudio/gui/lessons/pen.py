"""A speaker's pen and pointer."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QCursor,
    QGuiApplication,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QRegion,
)
from PySide6.QtWidgets import QWidget

from svmstudio.gui.lessons.speaker_commands import SpeakerCommands
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_MAGENTA = "#eb1fa0"  # Nothing in a picture has it, and it shows on light and on dark.


class Ink(QWidget):
    """A clear sheet over the window, except over `spared`. It takes the mouse while the pen is up.

    Each step keeps its strokes until the presentation ends, or other type moves what lies beneath.
    """

    def __init__(self, workspace: Workspace, commands: SpeakerCommands, spared: QWidget) -> None:
        super().__init__(commands.window)
        self._workspace, self._commands, self._spared = workspace, commands, spared
        self._strokes: dict[object, list[QPainterPath]] = {}
        self.setAccessibleName("Pen's ink")
        self.setCursor(Qt.CursorShape.CrossCursor)
        for each in (commands.window, spared):
            each.installEventFilter(self)
        commands.pen.toggled.connect(self._follow)
        commands.wipe.triggered.connect(self._wipe)
        commands.pointer.toggled.connect(self._point)
        workspace.events.watch(Change.LESSON | Change.AIDS, self._follow)

    @property
    def strokes(self) -> list[QPainterPath]:
        course = self._workspace.teaching.course
        return self._strokes.setdefault(course and (course, course.position), [])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:
            self._strokes.clear()
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Resize, QEvent.Type.Move):
            self._follow()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.strokes.append(QPainterPath(event.position()))
        self._draw_to(event.position() + QPointF(0.01, 0))  # A click leaves a dot.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.strokes:
            self._draw_to(event.position())

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        pen = QPen(QColor(_MAGENTA), self._thickness())
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for stroke in self.strokes:
                painter.strokePath(stroke, pen)

    def _thickness(self) -> int:
        return self.fontMetrics().height() // 5

    def _draw_to(self, place: QPointF) -> None:
        """Only the new piece is painted, and so only that much of the picture beneath."""
        stroke, rim = self.strokes[-1], self._thickness() + 2
        piece = QRect.span(stroke.currentPosition().toPoint(), place.toPoint())
        stroke.lineTo(place)
        self.update(piece.adjusted(-rim, -rim, rim, rim))

    def _wipe(self) -> None:
        self.strokes.clear()
        self._follow()

    def _follow(self) -> None:
        window, drawing = self._commands.window, self._commands.pen.isChecked()
        if not self._workspace.aids.presenting:
            self._strokes.clear()
        self.setVisible(drawing or bool(self.strokes))
        if self.isVisible():
            self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not drawing)
            self.setGeometry(window.rect())
            spared = QRect(self._spared.mapTo(window, QPoint()), self._spared.size())
            self.setMask(QRegion(self.rect()).subtracted(spared))
            self.raise_()
            self.update()

    def _point(self, pointing: bool) -> None:
        """The pointer is the mouse's own, so that it can still drag, and repaints nothing."""
        if not pointing:
            QGuiApplication.restoreOverrideCursor()
            return
        radius, ratio, colour = 8 * self._thickness(), self.devicePixelRatioF(), QColor(_MAGENTA)
        dot = QPixmap(round(2 * radius * ratio), round(2 * radius * ratio))
        dot.setDevicePixelRatio(ratio)
        dot.fill(Qt.GlobalColor.transparent)
        with QPainter(dot) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for share, alpha in ((1.0, 80), (0.4, 255)):
                colour.setAlpha(alpha)
                painter.setBrush(colour)
                painter.drawEllipse(QPointF(radius, radius), share * radius, share * radius)
        QGuiApplication.setOverrideCursor(QCursor(dot))
