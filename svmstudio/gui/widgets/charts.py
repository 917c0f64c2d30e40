"""The base of the small charts in the drawer."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from svmstudio.gui.widgets.axes import SIDES, Axes
from svmstudio.gui.widgets.basic import described
from svmstudio.gui.widgets.theme import Appearance, Theme


def pen(colour: str, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """A pen whose width is in pixels, whatever the axes' units."""
    line = QPen(QColor(colour), width, style)
    line.setCosmetic(True)
    return line


def translucent(colour: str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def dress_legend(legend: Any, theme: Theme, colour: str, size: float = 1.0) -> None:
    """`size` is that of its words beside the chart's other text."""
    for _, label in legend.items:
        label.setText(label.text, color=colour, size=f"{size * theme.font().pointSizeF()}pt")
    legend.updateSize()


class Chart(Axes):
    """A plot in the theme's colours, with plain-text titles.

    `theme` is always current. A subclass recolours its own items by calling `appearance.watch`
    at the end of its constructor. `axes` replaces the "left" or "bottom" AxisItem.
    """

    def __init__(
        self, appearance: Appearance, name: str, tip: str, axes: dict[str, Any] | None = None
    ) -> None:
        super().__init__(axes)
        described(self, name, tip)
        self.theme = appearance.theme
        self._titles = ("", "")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.setMinimumSize(120, 80)
        self.grid.setContentsMargins(2, 6, 12, 2)
        for side in SIDES:
            self.axis(side).setStyle(tickTextOffset=3)
        appearance.watch(self._follow_theme)

    def show_titles(self, across: str, up: str) -> None:
        self._titles = (across, up)
        style = {"color": self.theme.muted, "font-size": f"{self.theme.font().pointSizeF()}pt"}
        for axis, title in zip(map(self.axis, SIDES), self._titles, strict=True):
            if title or axis.labelText:
                axis.setLabel(html.escape(title), **style)
                axis.resizeEvent()  # An axis places its title only when it is resized.

    def add_heading(self, above: str) -> None:
        """For a figure, whose theme stays."""
        size = f"{self.theme.font().pointSizeF()}pt"
        self.grid.addItem(pg.LabelItem(html.escape(above), color=self.theme.ink, size=size), 0, 1)
        self.grid.setRowFixedHeight(0, 30)

    def show_ranges(self, across: tuple[float, float], up: tuple[float, float]) -> None:
        self.box.setRange(xRange=across, yRange=up, padding=0)

    def _follow_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.dress(theme)
        self.show_titles(*self._titles)
