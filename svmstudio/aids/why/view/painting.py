"""What the page's three charts share. Each is one function that paints the screen or a figure."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from svmstudio.aids.shared.wording import figure
from svmstudio.core.arrays import Floats
from svmstudio.gui.figures.formats import Encoding, Page, encode
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.sheet import CENTRE
from svmstudio.gui.widgets.theme import LIGHT, Appearance, Theme

GAP = 8
_FADING_MS = 300


@dataclass(frozen=True)
class Scale:
    """From values to pixels."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def holding(
        cls, values: Iterable[float], start: float, end: float, mark: float | None = None
    ) -> Self:
        """It holds `mark` too, unless that is so far off as to leave the values no room."""
        low, *_, high = sorted([*values] * 2)
        if mark is not None and max(high, mark) - min(low, mark) <= 3 * (high - low):
            low, high = min(low, mark), max(high, mark)
        spare = 0.03 * (high - low) if high - low > 1e-12 * max(abs(high), 1e-9) else 1.0
        return cls(low - spare, high + spare, start, end)

    def __call__(self, value: float) -> float:
        return float(self.of(np.float64(value)))

    def of(self, values: Floats | np.float64) -> Floats:
        shares = (values - self.low) / (self.high - self.low)
        return np.asarray(self.start + shares * (self.end - self.start))

    def ticks(self, pixels: float) -> dict[float, str]:
        """Round values at least this far apart, with their texts."""
        least = (self.high - self.low) / max(abs(self.end - self.start) / pixels, 2.0)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return {at * step: figure(at * step, 12) for at in multiples}


class Plot:
    """A painter with its theme, and the `area` that is free to paint on."""

    def __init__(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        self.painter, self.theme = painter, theme
        self.area = area.adjusted(GAP, GAP / 2, -GAP, -GAP / 2)
        self._metrics = QFontMetricsF(painter.font())
        self.line = self._metrics.height() + 2
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def width_of(self, *texts: str) -> float:
        return max(map(self._metrics.horizontalAdvance, texts), default=0.0) + 2

    def write(self, box: QRectF, text: str, side: Qt.AlignmentFlag = CENTRE, ink: str = "") -> None:
        line = self._metrics.elidedText(
            " ".join(text.split()), Qt.TextElideMode.ElideMiddle, box.width()
        )
        self.painter.setPen(QColor(ink or self.theme.ink))
        self.painter.drawText(box, side, line)

    def rule(self, line: QLineF, ink: str, *, dashed: bool = False) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        self.painter.setPen(QPen(QColor(ink), self.theme.scale, style))
        self.painter.drawLine(line)

    def dots(self, points: Iterable[QPointF], ink: QColor, size: float) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(ink)
        radius = size * self.theme.scale / 2
        for point in points:
            self.painter.drawEllipse(point, radius, radius)

    @property
    def floor(self) -> float:
        """Where the axis lies, above its ticks and its title."""
        return self.area.bottom() - 2 * self.line - 2

    def axis(self, scale: Scale, title: str, ticks: dict[float, str] | None = None) -> None:
        muted, floor = self.theme.muted, self.floor
        ticks = ticks or scale.ticks(5 * self.line)
        room = abs(scale.end - scale.start) / max(len(ticks), 1)
        self.rule(QLineF(scale.start, floor, scale.end, floor), self.theme.rule)
        for value, text in ticks.items():
            x = scale(value)
            self.rule(QLineF(x, floor, x, floor + 3), muted)
            self.write(QRectF(x - room / 2, floor + 3, room, self.line), text, ink=muted)
        width = min(self.width_of(title), self.area.width())
        left = min((scale.start + scale.end - width) / 2, self.area.right() - width)
        self.write(QRectF(left, floor + self.line + 2, width, self.line), title, ink=muted)

    def lines_in(self, top: float, wanted: int) -> tuple[int, float]:
        """How many of these lines fit between `top` and the axis, and the height of each."""
        room = self.floor - top - 2
        count = min(wanted, max(int(room / self.line), 2))
        return count, min(room / count, 3.5 * self.line)


# It paints, and returns what tells the column and the id of the row at a place.
Finder = Callable[[QPointF], tuple[str | None, int | None]]
Painting = Callable[[Plot], Finder | None]


def as_figure(painting: Painting, page: Page) -> Encoding:
    def paint(painter: QPainter) -> None:
        painting(Plot(painter, QRectF(0, 0, page.width, page.height), LIGHT))

    return lambda task: encode(page, paint)


class Picture(QWidget):
    def __init__(
        self,
        appearance: Appearance,
        name: str,
        on_click: Callable[[str | None, int | None], None],
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._appearance, self._on_click = appearance, on_click
        self._painting: Painting | None = None
        self._find: Finder | None = None
        self._is_outdated = False
        self._grace = QTimer(self, singleShot=True, interval=_FADING_MS)
        self._grace.timeout.connect(self.update)
        appearance.watch(lambda theme: self.update())

    def show_painting(self, painting: Painting | None, words: str = "") -> None:
        """`words` say the same to a screen reader."""
        self._painting, self._find, self._is_outdated = painting, None, False
        self.setAccessibleDescription(words)
        self.update()

    def outdate(self) -> None:
        """It fades, unless the next painting comes soon."""
        if not self._is_outdated:
            self._is_outdated = True
            self._grace.start()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(self._appearance.theme.font())
            plot = Plot(painter, QRectF(self.rect()), self._appearance.theme)
            is_faded = self._is_outdated and not self._grace.isActive()
            if self._painting:
                painter.setOpacity(0.2 if is_faded else 1.0)
                self._find = self._painting(plot)
                painter.setOpacity(1.0)
            if is_faded or not self._painting:
                plot.write(plot.area, "Working…")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._find and event.button() == Qt.MouseButton.LeftButton:
            self._on_click(*self._find(event.position()))
