"""A kernel beside its feature map."""

import math
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

from svmstudio.engine.kernels import Polynomial
from svmstudio.gui.aids.lift.view import LiftView, say
from svmstudio.gui.charts import Chart, translucent
from svmstudio.gui.theme import Appearance
from svmstudio.gui.widgets import column_layout, emphasised, form_layout, plain_label, scrolling
from svmstudio.learn.insight.lifting import superscript
from svmstudio.workspace.aids.lift.comparing import Starts, many, scientific
from svmstudio.workspace.aids.lift.features import POLYNOMIAL, Explicit, plan_features, why_no_map
from svmstudio.workspace.view import Points
from svmstudio.workspace.workspace import Workspace

_MOST_NUMBERS = 6


class FeaturesView(LiftView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.mapping = emphasised(plain_label(wrap=True), heading=True)
        self.pair = plain_label(tone="muted", wrap=True)
        self.by_kernel, self.by_features = (emphasised(plain_label(), heading=True) for _ in "KΦ")
        self.kernel_working, self.features_working = (plain_label(wrap=True) for _ in "KΦ")
        self.verdict = plain_label(wrap=True)
        self._sheet = sheet = QWidget()
        column = column_layout(sheet, spacing=8)
        column.setContentsMargins(14, 10, 10, 6)
        both_ways = form_layout()
        both_ways.setLabelAlignment(Qt.AlignmentFlag.AlignRight)
        both_ways.addRow(self.by_kernel, self.kernel_working)
        both_ways.addRow(self.by_features, self.features_working)
        column.addWidget(self.mapping)
        column.addWidget(self.pair)
        column.addLayout(both_ways)
        column.addWidget(self.verdict)
        column.addStretch()
        area = scrolling(sheet)
        area.setBackgroundRole(QPalette.ColorRole.Base)
        sheet.setBackgroundRole(QPalette.ColorRole.Base)
        column_layout(self.picture).addWidget(area)
        self.growth = Growth(appearance)
        self.controls.addWidget(self.growth)
        self.stretch_controls()
        self.offer = self.offer_kernel(
            "Use the polynomial kernel",
            "Change the model to (⟨x, z⟩ + 1)², whose features can be listed.",
            lambda: POLYNOMIAL,
        )
        self.follower = self.keep_up(partial(plan_features, workspace, Starts()), self._show)

    def _show(self, explicit: Explicit | None) -> None:
        fit = self.workspace.fit
        self.offer.setVisible(bool(fit and fit.model and why_no_map(fit.model)))
        self.workspace.aids.draw("feature map", explicit and explicit.sketch)
        self.show_context(explicit and explicit.contest, explicit.remarks if explicit else ())
        self.side.setVisible(explicit is not None)
        self._sheet.setVisible(explicit is not None)
        if explicit is None:
            return
        self.growth.show_counts(explicit)
        more = ", …" if explicit.width > len(explicit.written) else ""
        count = f"{many(explicit.width)} feature{'s' * (explicit.width != 1)}"
        self.mapping.setText(
            f"Φ(x) = ({', '.join(explicit.written)}{more}): {count}"
            if explicit.written
            else f"Φ(x) has {count}, made from those of the kernel's parts"
        )
        x, z = map(_vector, explicit.pair)
        self.pair.setText(f"x = {x} and z = {z}. Select two points to use those.")
        self.by_kernel.setText(f"K(x, z) = {_number(explicit.value, 6)}")
        self.kernel_working.setText(_worked_kernel(explicit))
        mapped, product, difference = explicit.mapped, explicit.product, explicit.difference
        say(self.by_features, "" if product is None else f"⟨Φ(x), Φ(z)⟩ = {_number(product, 6)}")
        say(self.features_working, "" if mapped is None else f"= {_worked_product(mapped)}")
        say(
            self.verdict,
            ""
            if difference is None
            else "Two separate fits, one through the kernel matrix and one linear on the columns "
            f"Φ, are on the canvas. On the points their f differs by at most "
            f"{scientific(difference)}.",
        )


class Growth(Chart):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(
            appearance,
            "Number of features",
            "How many features a polynomial kernel has on this data at each degree, on a "
            "logarithmic scale. The kernel costs the same at every degree.",
        )
        self.bars = pg.BarGraphItem(x=[], height=[], width=0.7)
        self.addItem(self.bars)
        self._shown: tuple[tuple[int, ...], int] | None = None
        appearance.watch(lambda theme: self._draw())

    def show_counts(self, explicit: Explicit) -> None:
        kernel = explicit.kernel
        shown = explicit.counts, kernel.degree if isinstance(kernel, Polynomial) else 0
        if shown != self._shown:
            self._shown = shown
            self._draw()

    def _draw(self) -> None:
        if self._shown is None:
            return
        counts, degree = self._shown
        degrees, powers = np.arange(1, len(counts) + 1), [math.log10(count) for count in counts]
        plain = translucent(self.theme.muted, 0.4)
        brushes = [QColor(self.theme.accent) if each == degree else plain for each in degrees]
        self.bars.setOpts(x=degrees, y0=-0.1, y1=powers, height=None, brushes=brushes, pen=None)
        top = max(math.ceil(powers[-1]), 1)
        decades = range(0, top + 1, math.ceil(top / 4))
        self.axis("left").setTicks([[(power, _decade(power)) for power in decades]])
        marked = degrees[:: math.ceil(len(degrees) / 10)].tolist()
        self.axis("bottom").setTicks([[(each, str(each)) for each in marked]])
        self.show_titles("Polynomial's degree", "Features")
        self.show_ranges((0.4, len(counts) + 0.6), (-0.1, 1.07 * top))


def _decade(power: int) -> str:
    return f"{10**power:,}" if power < 4 else f"10{superscript(power)}"


def _number(value: float, digits: int = 3) -> str:
    return f"{value + 0.0:.{digits}g}".replace("-", "−")


def _vector(values: Points) -> str:
    return f"({', '.join(map(_number, values[:3]))}{', …' * (len(values) > 3)})"


def _factor(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)


def _worked_kernel(explicit: Explicit) -> str:
    if not isinstance(kernel := explicit.kernel, Polynomial):
        return ""
    power, inner = superscript(kernel.degree), _factor(explicit.pair[0] @ explicit.pair[1])
    worked = f"({_number(kernel.gamma)} × {inner} + {_number(kernel.coef0)}){power}"
    return f"= (γ⟨x, z⟩ + c){power} = {worked}"


def _worked_product(mapped: Points) -> str:
    products = (f"{_factor(x)}×{_factor(z)}" for x, z in mapped.T[:_MOST_NUMBERS])
    return " + ".join(products) + " + …" * (mapped.shape[1] > _MOST_NUMBERS)
