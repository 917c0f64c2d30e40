"""The matrix H of the dual problem, on as many rows as can be read."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.aids.derivation.illustration import Illustration, Subject
from svmstudio.aids.shared.diagram import Diagram
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.tex import Line, factor, live, signed
from svmstudio.aids.shared.wording import figure, superscript
from svmstudio.core.arrays import Floats, Indices
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.session.aids.sketch import Area, Label, Lines, Shape, Sketch

MOST_ROWS = 8
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * 0.48


@dataclass(frozen=True, eq=False, kw_only=True)
class Matrix(Illustration):
    """`values` is H on the rows `ids`. The formulas work out the entry at `cell`."""

    ids: Indices
    values: Floats
    cell: tuple[int, int]


def signed_matrix(kernel: Kernel, points: Floats, y: Floats) -> Floats:
    rows, columns = np.indices((len(y), len(y))).reshape(2, -1)
    return np.outer(y, y) * kernel.between(points[rows], points[columns]).reshape(len(y), -1)


def illustrate(subject: Subject) -> Matrix:
    terms, selected = subject.terms, subject.selected[:2]
    shown = _rows_to_show(terms, selected)
    ids, y, points = terms.ids[shown], terms.y[shown], terms.points[shown]
    values = signed_matrix(terms.kernel, points, y)
    marked = np.flatnonzero(np.isin(shown, selected)).tolist() or [0, len(shown) - 1]
    row, column = cell = marked[0], marked[-1]
    factors = rf"({{{y[row]:+.0f}}}) ({{{y[column]:+.0f}}})", r"\times"
    entry = rf"H_{{{ids[row] + 1},{ids[column] + 1}}} ="
    similarity = factor(y[row] * y[column] * values[cell])
    quadratic = r"\alpha^T H \alpha"
    lines = [
        Line((r"H_{ij} = y_i y_j K(\mathbf{x}_i, \mathbf{x}_j)",)),
        Line(((entry, *factors, similarity), ("=", live(values[cell])))),
        Line((quadratic + r" = \| \w \|^2" * terms.convex, ("=", live(terms.norm_squared)))),
    ]
    if terms.loss == "hinge" and terms.budget is None:
        total = float(terms.alpha.sum())
        dual = rf"\sum_i \, \alpha_i - \frac{{1}}{{2}} {quadratic}"
        numbers = "=", live(total), *signed(-terms.penalty_term)
        lines.append(Line((dual, numbers, ("=", live(total - terms.penalty_term)))))
    remark = "Each entry is K of two rows, with its sign flipped if their classes differ."
    numbered = shown
    if len(shown) < len(terms.ids):
        numbered = np.unique(shown[[row, column]])  # More would crowd one another.
        remark += f" {len(shown)} of {len(terms.ids):,} rows are shown; the sums are over all."
    sketch, diagram = Sketch(subject.numbered(numbered)), _diagram(ids, y, values, cell)
    return Matrix((tuple(lines),), (diagram,), remark, sketch, ids=ids, values=values, cell=cell)


def _rows_to_show(terms: Terms, selected: Indices) -> Indices:
    """The selected rows and each class's largest α by turns, with y = −1 first."""
    rank = np.empty(len(terms.y))
    for y in (-1, 1):
        own = np.flatnonzero(terms.y == y)
        rank[own[np.argsort(-terms.alpha[own], kind="stable")]] = np.arange(len(own))
    rank[selected] = -1
    shown = np.argsort(rank, kind="stable")[:MOST_ROWS]
    return shown[np.lexsort((shown, terms.y[shown]))]


def _diagram(ids: Indices, y: Floats, values: Floats, cell: tuple[int, int]) -> Diagram:
    """The entry of row i and column j lies at (j, −i)."""
    largest = float(np.abs(values).max()) or 1.0
    # Long numbers would not fit their cells.
    power = 0 if 0.1 <= largest < 1000 else math.floor(math.log10(largest))
    shapes: list[Shape] = []
    for (row, column), value in np.ndenumerate(values / 10.0**power):
        place, share = (float(column), float(-row)), abs(float(values[row, column])) / largest
        is_tiny = 0 < abs(value) < 1e-3
        text = "≈ 0" if is_tiny else figure(value, 3 if abs(value) >= 1 else 2)
        shade = Area((_SQUARE + place,), "error" if value < 0 else "violet", 0.05 + 0.4 * share)
        shapes += [shade, Label(place, text, plated=False)]
    shapes.append(Lines((_SQUARE + np.array([cell[1], -cell[0]]),), width=2.5))
    numbers = [f"{id + 1:,}" for id in ids]
    columns = tuple((float(place), number) for place, number in enumerate(numbers))
    rows = tuple((-at, f"{number} {'+' if y[int(at)] > 0 else '−'}") for at, number in columns)
    end = len(ids) - 0.5
    unit = f"in units of 10{superscript(power)}" if power else ""
    return Diagram(
        unit, "row, and its y", (-0.5, end), (-end, 0.5), tuple(shapes), None, columns, rows
    )
