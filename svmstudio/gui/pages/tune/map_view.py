"""The map as a control: hover previews a cell, a click applies it, and a box refines."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFontMetricsF,
    QHelpEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QWidget

from svmstudio.analysis.search import Cell
from svmstudio.core.notation import in_force
from svmstudio.gui.pages.tune.layout import MapLayout, Sheet, sheet_of, sheets
from svmstudio.gui.pages.tune.painting import outline, paint_map, plot_area
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import ARROWS, described
from svmstudio.gui.widgets.charts import translucent
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.pages.tuning import Tuning

_LEAST_BOX = 8
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class MapView(QWidget):
    """`pointed` is the cell under the mouse or the keyboard's cursor."""

    pointing = Signal()

    def __init__(self, events: Events, tuning: Tuning, appearance: Appearance) -> None:
        super().__init__()
        self._tuning, self._appearance = tuning, appearance
        self.pointed: Cell | None = None
        self._chosen_sheet: Sheet | None = None
        self._layout: MapLayout | None = None
        self._pressed: QPointF | None = None
        self._box: QRectF | None = None
        self._shown: object = None
        described(
            self,
            "Map of scores",
            "Hover over a cell to preview its boundary, click to apply it, and drag a box to "
            "search it more finely. Keys: arrows, Enter to apply, R to refine.",
        )
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(260, 150)
        appearance.watch(lambda theme: self.update())
        edits = Change.MODELS | Change.DATA | Change.OUTCOME | Change.NOTATION
        events.watch(Change.TUNING | Change.PROGRESS | edits, self._follow)

    @property
    def sheet(self) -> Sheet:
        """The one on show: the one chosen, or else that of the cell in focus."""
        result, focus = self._tuning.result, self._tuning.focus
        if result is None:
            return ()
        if self._chosen_sheet is not None and self._chosen_sheet in sheets(result):
            return self._chosen_sheet
        return sheet_of(result, focus.setting if focus else next(iter(result.first)))

    def choose_sheet(self, sheet: Sheet) -> None:
        self._chosen_sheet = sheet
        self._point_at(None)
        self._follow()
        self.pointing.emit()

    @property
    def cells(self) -> MapLayout | None:
        result, kept = self._tuning.result, self._layout
        if result is None:
            return None
        area = plot_area(QRectF(self.rect()), QFontMetricsF(self.font()), result)
        if kept is None or (kept.result, kept.sheet, kept.area) != (result, self.sheet, area):
            self._layout = MapLayout(result, self.sheet, area)
        return self._layout

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, cells = self._appearance.theme, self.cells
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.canvas))
            if cells is None:
                painter.setPen(QColor(theme.muted))
                hint = "Press Search to map the cross-validated score over the model's settings."
                hint = "Making the folds…" if self._tuning.batch.running else hint
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), _CENTRED, hint)
                return
            paint_map(painter, cells, theme, self._tuning.current)
            if self._tuning.stale:
                self._veil(painter, cells.area)
            if self._box is not None:
                outline(painter, self._box, theme.scale)
            elif self.pointed is not None and self.pointed.setting in cells.finest:
                outline(painter, cells.finest[self.pointed.setting], theme.scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cells = self.cells
        inside = cells is not None and cells.area.contains(event.position())
        if inside and event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (cells := self.cells) is None:
            return
        if self._pressed is None:
            self._point_at(cells.cell_at(event.position()))
        elif self._box is not None or _far_apart(event.position(), self._pressed):
            box = QRectF(self._pressed, event.position()).normalized()
            if cells.up is None:
                box.setTop(cells.area.top())
                box.setBottom(cells.area.bottom())
            self._box = box.intersected(cells.area)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        cells, pressed, box = self.cells, self._pressed, self._box
        self._pressed = self._box = None
        self.update()
        if cells is None or pressed is None:
            return
        if box is None:
            self._apply(cells.cell_at(pressed))
        elif _far_apart(event.position(), pressed):
            self._tuning.refine(cells.box_of(box))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cells, cell, key = self.cells, self.pointed or self._tuning.focus, event.key()
        if cells is None or cell is None:
            event.ignore()
        elif key in ARROWS:
            self._point_at(cells.neighbour(cell.setting, ARROWS[key]) or self.pointed)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._apply(cell)
        elif key == Qt.Key.Key_R and cell.setting in cells.finest:
            tile = cells.finest[cell.setting]
            across, up = tile.width() / 2, tile.height() / 2
            box = tile.adjusted(-across, -up, across, up)
            self._tuning.refine(cells.box_of(box))
        elif key == Qt.Key.Key_Escape:
            self._pressed = self._box = None
            self._point_at(None)
            self.update()
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        # The window has shortcuts on plain keys, which would take these from the map.
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self._claims(event.key())
            and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            event.accept()
            return True
        # Over the cells, the tooltip would hide the very thing that is being read.
        if isinstance(event, QHelpEvent) and self.pointed is not None:
            return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._point_at(self._tuning.focus)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        self._point_at(None)

    def _claims(self, key: int) -> bool:
        """With no cell or box to let go of, Esc is left to end a presentation."""
        if key == Qt.Key.Key_Escape:
            return self.pointed is not None or self._pressed is not None
        return key in (Qt.Key.Key_R, *ARROWS)

    def _veil(self, painter: QPainter, area: QRectF) -> None:
        theme = self._appearance.theme
        painter.fillRect(area, translucent(theme.canvas, 0.35))
        text = f"Out of date: the {self._tuning.stale} has changed"
        if self._tuning.other_owner is not None:
            text = "Of another model. A click returns to it"
        label = QFontMetricsF(self.font()).boundingRect(text).adjusted(-9, -4, 9, 4)
        label.moveCenter(QPointF(area.center().x(), area.bottom() - label.height()))
        painter.setPen(QColor(theme.warning))
        painter.setBrush(QColor(theme.canvas))
        painter.drawRoundedRect(label, 5, 5)
        painter.drawText(label, Qt.AlignmentFlag.AlignCenter, text)

    def _apply(self, cell: Cell | None) -> None:
        if cell is not None and cell.scored:
            self._tuning.apply(cell)

    def _point_at(self, cell: Cell | None) -> None:
        if cell is not self.pointed:
            self.pointed = cell
            self._tuning.preview(cell)
            self.update()
            self.pointing.emit()

    def _follow(self) -> None:
        """Repaint only if the picture differs: this hears of every frame of a drag."""
        tuning, result = self._tuning, self._tuning.result
        if result is None:
            self._chosen_sheet = None
        if self.pointed and not (result and self.pointed in result.cells):
            self._point_at(None)
        shown = (
            result,
            tuning.current,
            tuning.stale,
            tuning.other_owner,
            self.sheet,
            tuning.batch.running,
            in_force(),
        )
        if shown != self._shown:
            self._shown = shown
            self.update()


def _far_apart(a: QPointF, b: QPointF) -> bool:
    return (a - b).manhattanLength() >= _LEAST_BOX
