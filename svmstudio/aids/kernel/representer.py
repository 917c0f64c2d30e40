"""Why the representer theorem holds: a part of w outside the rows' span costs, and does nothing."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmstudio.aids.kernel.explanation import (
    Explanation,
    arrow,
    sum_of_bumps,
    terms_with_length,
    values_between,
)
from svmstudio.aids.kernel.settings import PERPENDICULAR
from svmstudio.aids.shared.diagram import Diagram, Words
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.grids import Grid, cell_for
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.tex import Line, Plain, live
from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.aids.sketch import Dots, Label, Lines, Shape, Sketch
from svmstudio.session.geometry.view import View

MOST_ROWS = 500
# Eigenvalues below this share of the largest are rounding.
_RANK = 1e-11
# A bump must have this share of its squared length outside the span, or rounding would show.
_LEAST_OUTSIDE = 1e-3


@dataclass(frozen=True, eq=False)
class WithPerpendicular(Explanation):
    """`model` has w + v in place of w. `change` is the most that any f(xᵢ) differs by."""

    model: SVMModel
    norm_squared: float
    change: float


@lru_cache(maxsize=1)
def _perpendicular(terms: Terms) -> tuple[Floats, Floats, Floats]:
    """A function of length 1 that is 0 on every row: its bumps' centres, factors and matrix.

    It is the bump at one more place, less that bump's projection on the rows' bumps.
    """
    points, kernel, task = terms.points, terms.kernel, Task()
    sizes, axes = np.linalg.eigh(values_between(kernel, points, points, task))
    kept = sizes > _RANK * sizes[-1]
    basis = axes[:, kept] / np.sqrt(sizes[kept])
    middle, half = (points.max(axis=0) + points.min(axis=0)) / 2, np.ptp(points, axis=0) / 2
    offsets = np.random.default_rng(0).uniform(-1, 1, (200, len(half)))
    for reach in (1, 2, 4):
        places = middle + reach * offsets * np.fmax(half, half.max() / 4)
        bumps = values_between(kernel, places, points, task)
        inside, f = bumps @ basis, bumps @ (terms.alpha * terms.y) + terms.b
        own = np.fmax(kernel.between(places, places), np.finfo(float).tiny)
        outside = own - np.square(inside).sum(axis=1)
        shares = np.where(outside > _LEAST_OUTSIDE * own, outside / own, 0.0)
        # A place near the boundary moves it most.
        if shares[best := (shares / (0.1 + f**2)).argmax()]:
            centres = np.vstack([points, places[best]])
            factors = np.append(-basis @ inside[best], 1.0) / math.sqrt(outside[best])
            return centres, factors, values_between(kernel, centres, centres, task)
    raise SVMStudioError(
        "These points' features span the whole feature space, or all but, so nothing is "
        "perpendicular to them. Choose the RBF kernel, a larger γ or fewer points."
    )


def with_perpendicular(
    fitted: SVMFitted, machine: int, share: float, view: View | None, task: Task
) -> WithPerpendicular:
    """With a perpendicular part v, whose length is `share` times that of w."""
    terms = terms_with_length(fitted, machine)
    if len(terms.ids) > MOST_ROWS:
        raise SVMStudioError(f"The span is worked out for up to {MOST_ROWS} points.")
    centres, unit, matrix = _perpendicular(terms)
    own = np.append(terms.alpha * terms.y, 0.0)
    added = share * math.sqrt(terms.norm_squared) * unit
    total = own + added
    # Each is measured for itself, so that the sum that is shown is a finding.
    before, extra, after = (float(each @ matrix @ each) for each in (own, added, total))
    change = float(np.abs(matrix @ added)[:-1].max())
    model = sum_of_bumps(terms.kernel, fitted.model.preparation, centres, total, terms.b)
    lines = (
        Line((r"\|\w + v\|^2", r"= \|\w\|^2 + \|v\|^2")),
        Line(((live(after), "="), (live(before), "+", live(extra)))),
        Line(((Plain("largest change of f at a point:"), live(round(change, 3))),)),
    )
    heading, body = "The shortest is the fit itself", "Drag the violet dot sideways to add v."
    if share:
        heading = "Longer, and no better"
        body = "Every point keeps its f, and so its loss. Only the penalty has grown."
    words = Words(heading, body, fitted.caveat(terms))
    sketch = _sketch(model, view, fitted.settled, task) if view and share else None
    return WithPerpendicular(_diagram(share), lines, words, sketch, model, after, change)


def _sketch(model: SVMModel, view: View, settled: bool, task: Task) -> Sketch:
    grid = Grid.over(view.viewport, cell_for(settled))
    values = grid.f_of(model, 0, view, task)
    return Sketch(
        (
            Lines(grid.lines(values, 0.0), "violet", 3.0, title="boundary with v"),
            Lines(grid.lines(values, -1.0, 1.0), "violet", 1.5, "dashed", "margins with v"),
        ),
        frozenset({"margins"}),
    )


def _diagram(share: float) -> Diagram:
    """The plane of w and v, in lengths of w."""
    across, up = (PERPENDICULAR.low - 0.25, PERPENDICULAR.high + 0.25), (-0.1, 1.45)
    side = math.copysign(1, share)
    shapes: list[Shape] = [
        Lines((np.array([[0.0, up[0]], [0.0, up[1]]]),), "accent", 16.0, opacity=0.2),
        Label((0.0, up[1]), "the span of all Φ(xᵢ)", "accent", (0, 14)),
        Lines((np.array([[across[0], 1.0], [across[1], 1.0]]),), "muted", 1.0, "dotted"),
        arrow((0, 0), (0, 1), "ink"),
        Label((0.0, 0.5), plain(r"\w"), "ink", (-22 * side, 0)),
    ]
    if share:
        corner = np.array([[0.0, 0.9], [0.08 * side, 0.9], [0.08 * side, 1.0]])
        shapes += [
            Lines((corner,), "muted", 1.0),
            Lines((np.array([[0.0, 1.0], [share, 1.0]]),), "violet", 3.0),
            Label((share / 2, 1.0), "v", "violet", (0, -16)),
            arrow((0, 0), (share, 1), "violet"),
            Label((share / 2, 0.5), plain(r"\w + v"), "violet", (34 * side, 10)),
        ]
    shapes.append(Dots(np.array([[share, 1.0]]), 8.0, "violet", filled=True))
    title = plain(r"perpendicular to the span, in lengths of \w")
    return Diagram(title, "", across, up, tuple(shapes), y_ticks=())
