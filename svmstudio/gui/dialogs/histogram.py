"""A quantity's histogram in the colours of its classes, with cuts that can be dragged."""

import math
from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QSizePolicy

from svmstudio.core.arrays import Floats
from svmstudio.data.read.table import Table
from svmstudio.gui.widgets.charts import Chart, pen
from svmstudio.gui.widgets.theme import Appearance

_MOST_BINS = 40


class Histogram(Chart):
    def __init__(
        self, appearance: Appearance, on_cuts: Callable[[tuple[float, ...]], None]
    ) -> None:
        super().__init__(
            appearance, "Histogram", "The label's values. Drag a line to move its cut."
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._on_cuts = on_cuts
        self._table: Table | None = None
        self._digits = 0
        self.lines: list[pg.InfiniteLine] = []
        appearance.watch(lambda theme: self.show_table(self._table))

    def show_table(self, table: Table | None) -> None:
        """Its label has been cut."""
        self._table, self.lines = table, []
        self.box.clear()
        if table is None or (cuts := table.options.question.cuts) == "median":
            return
        column, rows = table.columns[table.roles.index("label")], table.labels >= 0
        values, labels = column.values[rows], table.labels[rows]
        edges = _edges(values)
        bins = np.clip(np.searchsorted(edges, values) - 1, 0, len(edges) - 2)
        below = np.zeros(len(edges) - 1)
        for label in range(len(table.classes)):
            counts = np.bincount(bins[labels == label], minlength=len(below))
            bars = {"x0": edges[:-1], "x1": edges[1:], "y0": below, "height": counts}
            colour, outline = self.theme.class_colour(label), pen(self.theme.canvas)
            some = {name: each[counts > 0] for name, each in bars.items()}
            self.box.addItem(pg.BarGraphItem(**some, brush=colour, pen=outline))
            below = below + counts
        low, high = min(edges[0], *cuts), max(edges[-1], *cuts)
        self._digits = 2 - math.floor(math.log10(high - low))
        for cut in cuts:
            line = pg.InfiniteLine(
                cut, movable=True, pen=pen(self.theme.ink, 2), bounds=(low, high)
            )
            line.setHoverPen(pen(self.theme.accent, 3))
            line.sigPositionChangeFinished.connect(self._move)
            self.box.addItem(line)
            self.lines.append(line)
        margin = (high - low) / 50
        self.show_ranges((low - margin, high + margin), (0, 1.05 * below.max()))
        self.show_titles(column.name, "Rows")

    def _move(self, moved: pg.InfiniteLine) -> None:
        moved.setValue(round(moved.value(), self._digits))
        self._on_cuts(tuple(sorted({float(line.value()) for line in self.lines})))


def _edges(values: Floats) -> Floats:
    """Whole numbers get bins of a whole width, or some would hold two values and some one."""
    low, high = float(values.min()), float(values.max())
    bins = min(_MOST_BINS, 2 * math.isqrt(len(values)))
    if (values % 1).any():
        return np.linspace(low, high, bins + 1)
    width = float(math.ceil((high - low + 1) / bins))
    return low - 0.5 + width * np.arange((high - low) // width + 2)
