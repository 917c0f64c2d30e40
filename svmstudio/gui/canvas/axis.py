"""An axis whose ticks read like the file: numbers in full, dates, or the names of categories."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QFontMetrics

from svmstudio.session.geometry.profile import cell_text
from svmstudio.session.geometry.view import Axis

Ticks = list[tuple[float, list[float]]]
_LONGEST_LEVEL = 18
# NumPy's unit, its length in days, and round numbers of it.
_CALENDAR = (
    ("s", 1 / 86_400, (1, 5, 15, 30)),
    ("m", 1 / 1440, (1, 5, 15, 30)),
    ("h", 1 / 24, (1, 3, 6, 12)),
    ("D", 1.0, (1, 2, 7, 14)),
    ("M", 30.44, (1, 2, 3, 6)),
    ("Y", 365.25, (1, 2, 5, 10, 50, 100, 1000)),
)


class AxisItem(pg.AxisItem):  # type: ignore[misc]
    shown = Axis()

    def show_axis(self, axis: Axis) -> None:
        self.shown = axis
        self.allow_narrowing()

    def allow_narrowing(self) -> None:
        """Once. With equal axes a wider plot has other ticks, which could widen the axis again."""
        self.style["autoReduceTextSpace"] = True
        self.picture = None
        self.update()

    def generateDrawSpecs(self, painter: object) -> object:
        specs = super().generateDrawSpecs(painter)
        self.style["autoReduceTextSpace"] = False
        for place, _, _ in specs[2] if specs else ():
            place.moveTop(max(place.top(), 0))  # Or the widget's edge would cut the highest label.
        return specs

    def tickValues(self, low: float, high: float, size: float) -> Ticks:
        room = 130 if self.orientation == "bottom" else 50
        if levels := self.shown.levels:
            step = max(1, math.ceil((high - low) * room / 3 / max(size, 1)))
            return [(step, [code for code in range(0, len(levels), step) if low <= code <= high])]
        if self.shown.is_date and max(-low, high) < 700_000:
            return _calendar_ticks(low, high, (high - low) * room / max(size, 1))
        ticks: Ticks = super().tickValues(low, high, size)
        if ticks and self.orientation == "bottom":
            spacing, values = ticks[0]
            ticks[0] = spacing, self._spaced(values, spacing, spacing * size / abs(high - low))
        return ticks

    def _spaced(self, values: list[float], spacing: float, pixels: float) -> list[float]:
        """Every second or third of them, where long numbers would run into one another."""
        metrics = QFontMetrics(self.style["tickFont"] or self.font())
        widths = (metrics.horizontalAdvance(f" {s} ") for s in self.tickStrings(values, 1, spacing))
        stride = math.ceil(max(widths, default=1) / max(pixels, 1))
        return [value for value in values if round(value / spacing) % stride == 0]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.shown.levels:
            names = (cell_text(self.shown, value) for value in values)
            return [n if len(n) <= _LONGEST_LEVEL else n[: _LONGEST_LEVEL - 1] + "…" for n in names]
        if self.shown.is_date:
            length = 4 if spacing > 365 else 7 if spacing > 30 else None
            return [cell_text(self.shown, value)[:length] for value in values]
        # As many digits as tell neighbours apart, even on timestamps.
        largest = max([spacing, *map(abs, values)])
        digits = math.floor(math.log10(largest)) - math.floor(math.log10(spacing)) + 2
        if largest < 1e15:
            digits = max(digits, math.floor(math.log10(largest)) + 1)
        rounded = (0.0 if abs(value) < spacing * 1e-6 else value for value in values)
        return [f"{value:.{min(max(digits, 6), 16)}g}".replace("-", "−") for value in rounded]


def _calendar_ticks(low: float, high: float, least_days: float) -> Ticks:
    steps = [(unit, count, count * days) for unit, days, counts in _CALENDAR for count in counts]
    unit, count, days = next((step for step in steps if step[2] >= least_days), steps[-1])
    seconds = (np.array([low, high]) * 86_400).astype(np.int64).astype("M8[s]")
    first, last = seconds.astype(f"M8[{unit}]").astype(np.int64)
    moments = np.arange(first - first % count, last + 1, count).astype(f"M8[{unit}]")
    ticks = moments.astype("M8[s]").astype(np.int64) / 86_400
    return [(days, ticks[(ticks >= low) & (ticks <= high)].tolist())]
