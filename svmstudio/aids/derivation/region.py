"""The dual problem of three points: its feasible region, and its contours."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.aids.derivation.illustration import Illustration, Subject, rounded, vector
from svmstudio.aids.derivation.matrix import signed_matrix
from svmstudio.aids.derivation.offers import THREE_POINTS, Unsuited
from svmstudio.aids.shared.diagram import Diagram
from svmstudio.aids.shared.grids import grid_places, level_lines
from svmstudio.aids.shared.polygons import clip, closed
from svmstudio.aids.shared.tex import Line, Plain, live, own_cost
from svmstudio.aids.shared.wording import subscript
from svmstudio.core.arrays import Floats, Indices
from svmstudio.session.aids.sketch import Area, Dots, Label, Lines, Sketch

# Σαy = 0 makes the α of the point that is alone in its class the sum of the other two.
_ALL_THREE = np.array([[1.0, 0, 1], [0, 1, 1]])
_NODES, _CONTOURS = 81, 12


@dataclass(frozen=True, eq=False)
class Region:
    """The arrays have the two rows of one class, then the third. A place is the α of those two."""

    ids: Indices
    matrix: Floats
    costs: Floats
    best: Floats

    @classmethod
    def of(cls, subject: Subject) -> Self:
        if (count := len(subject.terms.ids)) != 3:
            reason = f"The region can be drawn for three points, and this fit has {count:,}."
            raise Unsuited(reason, THREE_POINTS)
        terms = subject.hinge_terms
        order = np.argsort(terms.y != np.sign(terms.y.sum()), kind="stable")
        y, points = terms.y[order], terms.points[order]
        if terms.kernel.may_be_centred:
            points = points - points.mean(axis=0)
        matrix = signed_matrix(terms.kernel, points, y)
        return cls(terms.ids[order], matrix, terms.costs[order], terms.alpha[order[:2]])

    def dual(self, places: Floats) -> Floats:
        alpha = places @ _ALL_THREE
        return np.asarray(alpha.sum(axis=-1) - np.sum(alpha @ self.matrix * alpha, axis=-1) / 2)

    def within(self, place: Floats) -> Floats:
        """The place if it is feasible, and otherwise one on the region's edge."""
        place = np.clip(place, 0, self.costs[:2])
        total = place.sum()
        return place * (self.costs[2] / total) if total > self.costs[2] else place

    def outline(self, reach: float) -> Floats:
        """The corners of its part in which neither α is beyond `reach`."""
        box = np.minimum(self.costs[:2], reach) * [(0, 0), (1, 0), (1, 1), (0, 1)]
        return clip(box, np.array([min(self.costs[2], 3 * reach), 0]), -np.ones(2))

    @property
    def reach(self) -> float:
        """How far the axes go: to the cost, unless that would leave the fit in a corner."""
        wanted = 2 * float(self.best.sum()) or 1.0
        steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(wanted))
        return float(min(self.costs[:2].max(), steps[steps >= wanted * (1 - 1e-3)][0]))


@dataclass(frozen=True, eq=False, kw_only=True)
class RegionPicture(Illustration):
    region: Region
    trial: Floats


def illustrate(subject: Subject) -> RegionPicture:
    region, terms = Region.of(subject), subject.terms
    trial = region.within(np.minimum(subject.chosen.trial, region.reach))
    first, second, third = (rf"\alpha_{{{id + 1}}}" for id in region.ids)
    cost = own_cost(terms)
    bounds = r"\alpha_i \geq 0," if terms.hard else rf"0 \leq \alpha_i \leq {cost},"

    def found(place: Floats, label: str) -> Line:
        alpha = rounded(place @ _ALL_THREE)[np.argsort(region.ids)]
        value = live(float(region.dual(place)))
        return Line(((r"\alpha", "=", vector(alpha) + ","), (Plain("dual"), value)), label)

    lines = (
        Line((r"\sum_i \, \alpha_i - \frac{1}{2} \alpha^T H \alpha",), "maximise"),
        Line((bounds, f"{third} = {first} + {second}"), "subject to"),
        found(trial, "yours"),
        found(region.best, "the fit"),
    )
    remark = "The shaded multipliers are allowed. Along each curve the dual is level."
    if region.costs[:2].max() > region.reach:
        remark += " The region goes on beyond the chart."
    sketch, diagram = Sketch(subject.numbered(np.arange(3))), _diagram(region, trial)
    return RegionPicture((lines,), (diagram,), remark, sketch, region=region, trial=trial)


def _diagram(region: Region, trial: Floats) -> Diagram:
    span = -0.08 * region.reach, 1.1 * region.reach
    nodes = np.linspace(*span, _NODES)
    values = region.dual(grid_places(nodes, nodes)).reshape(_NODES, _NODES)
    # The dual is quadratic, so these levels give evenly spaced curves.
    levels = values.max() - np.ptp(values) * np.linspace(0, 1, _CONTOURS + 2)[1:-1] ** 2
    outline, (x, y) = region.outline(2 * region.reach), region.best.tolist()
    shapes = (
        Area((outline,), "accent", 0.14),
        Lines(level_lines(nodes, nodes, values, *levels), "muted", 1.0, opacity=0.8),
        Lines((closed(outline),), "accent", 2.0),
        Lines(level_lines(nodes, nodes, values, float(region.dual(trial))), "violet", 2.0),
        Dots(region.best[None], 4.0, filled=True),
        Label((x, y), "fit", offset=(16, -12)),
        Dots(trial[None], 7.0, "violet", filled=True),
    )
    across, up = (f"α{subscript(id + 1)}" for id in region.ids[:2])
    return Diagram(across, up, span, span, shapes)
