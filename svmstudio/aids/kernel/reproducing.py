"""The reproducing property: f's value at x is its inner product with the bump K(x, ·)."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.aids.kernel.explanation import (
    Explanation,
    arrow,
    ringed,
    terms_with_length,
    values_between,
)
from svmstudio.aids.shared.diagram import MOST_MARKS, Diagram, Marks, Words, padded, upright
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.polygons import closed
from svmstudio.aids.shared.sampling import by_class
from svmstudio.aids.shared.tex import Line, live, signed
from svmstudio.core.arrays import Indices
from svmstudio.core.notation import plain
from svmstudio.core.tasks import Task
from svmstudio.session.aids.sketch import Label, Lines, Sketch
from svmstudio.session.geometry.view import View


@dataclass(frozen=True, eq=False)
class Reproduction(Explanation):
    """`product` is ⟨w, K(x, ·)⟩ from the kernel's values, and `f` the model's own answer."""

    row_id: int
    norm: float
    length: float
    product: float
    f: float


def reproduction(
    fitted: SVMFitted, machine: int, selection: Indices, view: View | None, task: Task
) -> Reproduction:
    """At the first selected row, or else at the first of those that are not support vectors."""
    terms = terms_with_length(fitted, machine)
    selected = np.isin(terms.ids, selection)
    at = int(selected.argmax() if selected.any() else (terms.alpha == 0).argmax())
    shown = np.union1d(by_class(terms.ids, terms.y.astype(np.intp), MOST_MARKS), [at])
    support, x = np.flatnonzero(terms.alpha), terms.points[at : at + 1]
    bumps = values_between(terms.kernel, x, terms.points[support], task)[0]
    product = float(bumps @ (terms.alpha * terms.y)[support])
    norm, f = math.sqrt(terms.norm_squared), float(terms.f[at])

    # Each bump is drawn with its true length, and its true angle to w.
    squares = np.fmax(terms.kernel.between(terms.points[shown], terms.points[shown]), 0.0)
    along = (terms.f[shown] - terms.b) / norm
    tips = np.column_stack([along, np.sqrt(np.fmax(squares - along**2, 0.0))])
    own = int(np.searchsorted(shown, at))
    marks = Marks(tips, fitted.dataset.labels[terms.rows[shown]], terms.ids[shown])
    diagram, length = _diagram(marks, own, -terms.b / norm), math.sqrt(squares[own])
    cosine = product / (norm * length) if length else 0.0
    lines = (
        Line((r"\langle \w, K(x,{\cdot}) \rangle", r"= \|\w\| \cdot \text{shadow}")),
        Line(
            ((r"\quad =", live(norm), r"\cdot", f"({live(product / norm)})"), ("=", live(product)))
        ),
        Line(((r"f(x) - \b", "=", live(f), *signed(-terms.b)), ("=", live(f - terms.b)))),
    )
    words = Words(
        "The inner product gives back the value",
        plain(
            rf"The bump at x, row {terms.ids[at] + 1:,}, is an arrow at "
            rf"{math.degrees(math.acos(min(max(cosine, -1), 1))):.0f}° to \w. "
            "Select or drag another point to make it x."
        ),
        fitted.caveat(terms),
    )
    ids = terms.ids[at : at + 1]
    sketch = Sketch(tuple(ringed(fitted.dataset, ids, "x", view, "violet"))) if view else None
    return Reproduction(diagram, lines, words, sketch, int(ids[0]), norm, length, product, f)


def _diagram(marks: Marks, own: int, boundary: float) -> Diagram:
    shadow, height = marks.points[own].tolist()
    reach = float(np.hypot(*marks.points.T).max()) or 1.0
    across, up = (
        padded(min(-reach, boundary), max(reach, boundary), 0.1),
        (-reach / 4, 1.25 * reach),
    )
    angles = np.linspace(0, math.pi, 61)
    circle = math.hypot(shadow, height) * np.column_stack([np.cos(angles), np.sin(angles)])
    side = math.copysign(1, shadow)
    shapes = (
        upright(boundary, up, "ink"),
        Label((boundary, up[1]), "f = 0", "ink", (0, 12)),
        Lines((closed(circle),), "muted", 1.0, "dotted"),
        arrow((0, 0), (1.15 * reach, 0), "ink"),
        Label((1.15 * reach, 0), plain(r"\w"), "ink", (-8, 17)),
        Lines((np.array([[shadow, height], [shadow, 0.0]]),), "violet", 1.5, "dashed"),
        Lines((np.array([[0.0, 0.0], [shadow, 0.0]]),), "accent", 7.0),
        Label((shadow / 2, 0), "shadow", "accent", (8 * side, 17)),
        arrow((0, 0), (shadow, height), "violet"),
        Label((shadow / 2, height / 2), "K(x, ·)", "violet", (-14 * side, -26)),
    )
    return Diagram(plain(r"along \w"), plain(r"across \w"), across, up, shapes, marks)
