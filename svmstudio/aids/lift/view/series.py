"""The RBF series, cut off at k terms."""

from functools import partial

import numpy as np

from svmstudio.aids.lift.series import CLOSE_ENOUGH, Truncated, plan_series, why_no_series
from svmstudio.aids.lift.settings import MOST_TERMS
from svmstudio.aids.lift.view.base import LiftView
from svmstudio.aids.shared.diagram import Diagram
from svmstudio.aids.shared.tex import Line, live
from svmstudio.aids.shared.view.base import in_a_row
from svmstudio.aids.shared.view.diagram_chart import DiagramChart
from svmstudio.aids.shared.view.formula import Formula
from svmstudio.aids.shared.wording import many, scientific
from svmstudio.core.phrases import count_of
from svmstudio.core.settings import Span
from svmstudio.gui.widgets.basic import column_layout, plain_label, say
from svmstudio.gui.widgets.sliders import NumberSlider
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.aids.sketch import Dots, Label, Lines
from svmstudio.session.change import Change
from svmstudio.session.svm_choices import choose_kernel
from svmstudio.session.workspace import Workspace


class SeriesView(LiftView):
    side_width = 250

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        tip = (
            "K(x, z) as z moves along the line from the data's centre through the point x. "
            "Select a point to make it x: the further out it lies, the more terms it needs."
        )
        self.profile = DiagramChart(workspace.editor, appearance, "The kernel and its series", tip)
        tip = "The largest difference between the series and the RBF kernel on any two points."
        self.errors = DiagramChart(workspace.editor, appearance, "Error of the series", tip)
        self.formula = Formula(workspace.events, appearance, "The series")
        self.formula.setContentsMargins(14, 3, 6, 0)
        column = column_layout(self.picture, spacing=0)
        column.addWidget(self.formula, 1)
        column.addLayout(in_a_row((self.profile, 3), (self.errors, 2)), 5)
        self.terms = NumberSlider(
            workspace.editor,
            "Terms k",
            "How many terms of the sum to keep. x and z are measured from the data's centre.",
            Span(1, MOST_TERMS, MOST_TERMS - 1, whole=True),
            lambda terms: self.adjust(series_terms=terms),
        )
        self.words, self.verdict = plain_label(wrap=True), plain_label(wrap=True)
        for widget in (self.terms, self.words, self.verdict):
            self.controls.addWidget(widget)
        self.offer = self.offer_kernel(
            "Use the RBF kernel",
            "Change the model's kernel to RBF.",
            lambda: choose_kernel(workspace.editor.document, "rbf"),
            why_no_series,
        )
        self.worker = self.follow_finding(partial(plan_series, workspace, {}), self._show)
        workspace.events.watch(Change.AIDS, lambda: self.terms.show_value(self.chosen.series_terms))

    def _show(self, series: Truncated | None) -> None:
        self.formula.show_lines([_sum(series.terms)] if series else ())
        say(self.words, _describe(series) if series else "")
        say(self.verdict, _compare(series) if series else "")
        self.profile.show_diagram(_profile(series) if series else None)
        self.errors.show_diagram(_errors(series) if series else None)


def _sum(terms: int) -> Line:
    bells = r"e^{-\gamma \|\mathbf{x}\|^2} \, e^{-\gamma \|\mathbf{z}\|^2}"
    powers = r"(2 \gamma \langle \mathbf{x}, \mathbf{z} \rangle)^j / j!"
    summed = rf"\sum_{{j < {live(terms)}}}"
    return Line((r"K(\mathbf{x}, \mathbf{z})", r"\approx", bells, summed, powers))


def _profile(series: Truncated) -> Diagram:
    x = series.along[0], series.along[-1]
    shapes = (
        Lines((np.column_stack([series.along, series.true]),), "ink", 2.5),
        Lines((np.column_stack([series.along, series.cut]),), "violet", 3.0),
        Label((x[0], 1.0), "RBF", "ink", (40.0, 0.0)),
        Label((x[0], 1.0), "Series", "violet", (40.0, 22.0)),
    )
    return Diagram("z, from the centre", "K(x, z)", x, (-0.15, 1.08), shapes)


def _errors(series: Truncated) -> Diagram:
    curve = np.column_stack([np.arange(1, MOST_TERMS + 1), series.errors])
    shapes = Lines((curve,), "muted", 2.5), Dots(curve[[series.terms - 1]], 5.5, "violet", True)
    reach = min(max(2 * series.needed, series.terms + 2), MOST_TERMS)
    return Diagram("Terms k", "Largest error in K", (0, reach + 1), (-0.05, 1.08), shapes)


def _describe(series: Truncated) -> str:
    features = f"{many(series.width)} feature{'s' * (series.width > 1)}"
    needed = f"K is within {CLOSE_ENOUGH:g} on all points from k = {many(series.needed)}."
    if series.needed > MOST_TERMS:
        needed = f"At this γ, K needs k = {many(series.needed)} to come within {CLOSE_ENOUGH:g}"
        needed += " on all points. A smaller γ needs fewer."
    return f"{features} in {count_of(series.columns, 'dimension')}. {needed}"


def _compare(series: Truncated) -> str:
    if series.difference is None:
        return ""
    others = series.disagreements
    classed = f"{count_of(others, 'point')} differently" if others else "every point alike"
    return (
        f"The fit on them (violet) is up to {scientific(series.difference)} from the RBF's f, "
        f"and classes {classed}."
    )
