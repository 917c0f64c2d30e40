"""The primal and the dual closing in, up to the step that is shown."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.gui.canvas.scene_items import polygon_of
from svmstudio.gui.charts import translucent
from svmstudio.gui.theme import Appearance
from svmstudio.gui.widgets import described

if TYPE_CHECKING:
    from svmstudio.learn.insight.smo_trace import SmoTrace

_MOST_NODES = 300
# An early primal can be thousands of times the optimum, and would flatten all the rest.
_HEADROOM = 4.0


class GapChart(QWidget):
    """Too small for axes: the curves are named at their sides with their values."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._trace: SmoTrace | None = None
        self._step = 0
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        tip = "The primal and the dual against the step. The optimum always lies between them."
        described(self, "Primal and dual", tip)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * 30), 0)

    def show_step(self, trace: "SmoTrace | None", step: int) -> None:
        self._trace, self._step = trace, step
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (trace := self._trace) is None:
            return
        theme, step = self._appearance.theme, self._step
        words = self.fontMetrics().horizontalAdvance("primal 0000.00")
        room = QRectF(self.rect()).adjusted(4, 4, -words - 8, -4)
        low = min(0.0, float(trace.dual[0]))
        high = max(min(trace.primal.max(), _HEADROOM * trace.dual[-1]), trace.dual[-1], 1e-300)
        steps = np.union1d(np.linspace(0, trace.steps, _MOST_NODES).astype(np.intp), [step])
        xs = room.left() + room.width() * steps / max(trace.steps, 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.rule))
            painter.drawPolyline([room.topLeft(), room.bottomLeft(), room.bottomRight()])
            for row, (name, values, colour) in enumerate(
                (("primal", trace.primal, theme.warning), ("dual", trace.dual, theme.good))
            ):
                shares = np.clip((values[steps] - low) / (high - low), -1, 2)
                nodes = np.column_stack([xs, room.bottom() - room.height() * shares])
                past = nodes[steps <= step]
                for part, ink in ((nodes, translucent(colour, 0.3)), (past, QColor(colour))):
                    painter.setPen(QPen(ink, 1.6 * theme.scale))
                    painter.drawPolyline(polygon_of(part))
                painter.setBrush(QColor(colour))
                painter.drawEllipse(QPointF(*past[-1]), 2 * theme.scale, 2 * theme.scale)
                place = QRectF(room.right() + 8, row * self.height() / 2, words, self.height() / 2)
                text = f"{name} {values[step]:.4g}".replace("inf", "∞")
                painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
