"""The Cauchy-Schwarz inequality on two rows, as a test that can expose a false kernel."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.aids.kernel.explanation import Explanation, ringed, values_between
from svmstudio.aids.kernel.similarity import KernelOnRows
from svmstudio.aids.shared.diagram import Diagram, Words, padded, upright
from svmstudio.aids.shared.sampling import by_class
from svmstudio.aids.shared.tex import Line, factor, live
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.session.aids.sketch import Area, Dots, Ink, Label, Lines, Sketch
from svmstudio.session.document import Document
from svmstudio.session.geometry.view import Layer, View

SEARCHED_ROWS = 500
# The two sides may differ by this share of their size through rounding alone.
_ROUNDING = 1e-9
_CLUTTER: frozenset[Layer] = frozenset({"support", "errors", "margins"})


def breaks(xx: Floats, zz: Floats, xz: Floats) -> Floats:
    """Above 0 where no two vectors have these inner products, and the more so the larger."""
    least_eigenvalue = (xx + zz) / 2 - np.hypot((xx - zz) / 2, xz)
    return np.asarray(-least_eigenvalue - _ROUNDING * np.fmax(np.abs(xx), np.abs(zz)))


@dataclass(frozen=True, eq=False)
class Pair:
    """The rows x and z, as the kernel sees them, and its 2 × 2 matrix on them."""

    ids: Indices
    points: Floats
    values: Floats
    is_broken: bool

    @classmethod
    def of(cls, rows: KernelOnRows, wanted: tuple[int, ...], task: Task) -> Self:
        """The first row of each class stands in for one that is absent."""
        if len(rows.ids) < 2:
            raise SVMStudioError("The test compares two points. Add another.")
        present = (np.flatnonzero(rows.ids == id) for id in wanted)
        firsts = np.unique(rows.labels, return_index=True)[1]
        at = list(dict.fromkeys(np.concatenate([*present, firsts, [0, 1]]).tolist()))[:2]
        points = rows.training.points[at]
        values = values_between(rows.kernel, points, points, task)
        is_broken = not rows.kernel.psd and breaks(values[0, 0], values[1, 1], values[0, 1]) > 0
        return cls(rows.ids[at], points, values, bool(is_broken))


def worst_pair(rows: KernelOnRows, task: Task) -> Pair:
    """The pair that breaks the inequality most, or else comes nearest to breaking it."""
    chosen = by_class(rows.ids, rows.labels, SEARCHED_ROWS)
    points = rows.training.points[chosen]
    values = values_between(rows.kernel, points, points, task)
    own = np.diag(values)
    scores = breaks(own[:, None], own, values)
    if rows.kernel.psd or scores.max() <= 0:
        scores = values**2 / np.fmax(own[:, None] * own, np.finfo(float).tiny + values**2 / 2)
    np.fill_diagonal(scores, -np.inf)
    places = np.array(np.unravel_index(scores.argmax(), scores.shape))
    return Pair.of(rows, tuple(rows.ids[chosen[places]].tolist()), task)


@dataclass(frozen=True, eq=False)
class PairTest(Explanation):
    pair: Pair
    worst: Pair


def pair_test(
    document: Document, wanted: tuple[int, ...], view: View | None, task: Task
) -> PairTest:
    """It needs no fit, which a false kernel may never give."""
    rows = KernelOnRows.unfitted(document.visible, task)
    pair, worst = Pair.of(rows, wanted, task), worst_pair(rows, task)
    (xx, xz), (_, zz) = pair.values.tolist()
    sign = ">" if pair.is_broken and xz**2 > xx * zz else r"\leq"
    if pair.is_broken and xx * zz >= xz**2:  # A squared length is negative.
        least, name = min((xx, "x"), (zz, "z"))
        lines = [Line(((f"K({name}, {name})", "=", live(least), "< 0"),))]
    else:
        lines = [
            Line((r"K(x, z)^2", sign, r"K(x, x) \cdot K(z, z)")),
            Line((factor(xz) + "^2", sign, rf"{factor(xx)} \cdot {factor(zz)}")),
            Line((live(xz**2), sign, live(xx * zz))),
        ]
    ink: Ink = "error" if pair.is_broken else "violet"
    sketch = (
        Sketch(tuple(ringed(rows.dataset, pair.ids, "xz", view, ink)), _CLUTTER) if view else None
    )
    words = _words(rows, pair, worst)
    return PairTest(_diagram(rows, pair, ink), tuple(lines), words, sketch, pair, worst)


def _diagram(rows: KernelOnRows, pair: Pair, ink: Ink) -> Diagram:
    """K(x, ·) on the straight way through x and z, within the band that the inequality allows."""
    span, (x, z) = (-0.5, 1.5), pair.points
    shares = np.linspace(*span, 161)
    places = x + shares[:, None] * (z - x)
    with np.errstate(all="ignore"):
        values = rows.kernel.between(places, x[None])
        own = rows.kernel.between(places, places)
        limits = np.sqrt(np.fmax(max(pair.values[0, 0], 0.0) * own, 0.0))
    known = np.isfinite(values + limits)
    curve, top = (np.column_stack([shares, each])[known] for each in (values, limits))
    band = np.vstack([top, top[::-1] * (1, -1)])
    heights = np.concatenate([curve[:, 1], band[:, 1]])
    up, value = padded(heights.min(), heights.max(), 0.12), pair.values[0, 1]
    shapes = (
        Area((band,), "good", 0.16),
        Lines((top, top * (1, -1)), "good", 1.5),
        upright(0.0, up),
        upright(1.0, up),
        Lines((curve,), "violet", 3.0),
        Dots(np.array([[1.0, value]]), 7.0, ink, filled=True),
        Label((1.0, value), "K(x, z)", ink, (40, -16)),
        Label((0.5, up[0]), "a kernel stays in this band", "good", (0, -14)),
    )
    ticks = ((0.0, "x"), (1.0, "z"))
    return Diagram("the straight way from x to z", "K(x, ·)", span, up, shapes, x_ticks=ticks)


def _words(rows: KernelOnRows, pair: Pair, worst: Pair) -> Words:
    if pair.is_broken:
        body = "No two vectors have these inner products, so there is no feature map."
        if rows.kernel.conditionally_psd:
            body += " The centred matrix is PSD, though, which is enough for an SVM."
        return Words("This pair proves that K is no kernel", body, tone="error")
    if rows.kernel.psd:
        return Words("This pair passes", "Every pair must, as this kernel is PSD.", tone="good")
    if worst.is_broken:
        return Words("This pair passes", "But another fails, and one is enough.", tone="warning")
    among = f"{SEARCHED_ROWS} sampled rows" if len(rows.ids) > SEARCHED_ROWS else "these points"
    body = f"So does every pair of {among}. That is no proof: others, or three at once, may fail."
    return Words("This pair passes", body, tone="warning")
