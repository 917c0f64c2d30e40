"""Convex polygons: (corners, 2) arrays, anticlockwise. A segment or a point is one too."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats

# As a share of the polygons' extent, a smaller gap is rounding error.
_TOUCHING = 1e-12


@dataclass(frozen=True, eq=False)
class Gap:
    """The closest points of two polygons that are apart, one in each row of `ends`."""

    ends: Floats

    @property
    def width(self) -> float:
        return float(np.hypot(*(self.ends[1] - self.ends[0])))


def convex_hull(points: Floats) -> Floats:
    from scipy.spatial import ConvexHull, QhullError

    # Qhull's tolerances suit a unit square, and stretching moves no point on or off the hull.
    spans = np.ptp(points, axis=0)
    unit = (points - points[0]) / np.where(spans > 0, spans, 1.0)
    try:
        return np.asarray(points[ConvexHull(unit).vertices])
    except QhullError:  # They lie on one line.
        along = points[:, spans.argmax()]
        return np.asarray(points[np.unique([along.argmin(), along.argmax()])])


def closed(polygon: Floats) -> Floats:
    """As a line that returns to its start."""
    return np.vstack([polygon, polygon[:1]])


def clip(polygon: Floats, place: Floats, normal: Floats, allowance: float = 0.0) -> Floats:
    """The part on the side of the line through `place` that `normal` points to."""
    heights = (polygon - place) @ normal + allowance
    following, next_heights = np.roll(polygon, -1, axis=0), np.roll(heights, -1)
    crosses = np.sign(heights) * np.sign(next_heights) < 0
    shares = heights / np.where(crosses, heights - next_heights, 1.0) * crosses
    cuts = polygon + shares[:, None] * (following - polygon)
    return np.asarray(np.stack([polygon, cuts], axis=1)[np.column_stack([heights >= 0, crosses])])


def gap_between(one: Floats, other: Floats) -> Gap | None:
    """None if they touch or overlap."""
    gaps = Gap(_corner_and_foot(one, other)), Gap(_corner_and_foot(other, one)[::-1])
    gap = min(gaps, key=lambda gap: gap.width)
    start, across = gap.ends[0], gap.ends[1] - gap.ends[0]
    # Outlines have closest points even where they cross. Only a true gap has a line in it.
    clearance = ((other - start) @ across).min() - ((one - start) @ across).max()
    return gap if clearance > _allowance(one, other) * gap.width else None


def overlap(one: Floats, other: Floats) -> Floats:
    """What lies in both, which is a mere segment or point where they only touch."""
    allowance = 4 * _allowance(one, other)
    # The bounding box closes the ends of a polygon that has no inside.
    walls = [(other.min(axis=0), axis) for axis in np.eye(2)]
    walls += [(other.max(axis=0), -axis) for axis in np.eye(2)]
    for corner, (across, up) in zip(other, np.roll(other, -1, axis=0) - other, strict=True):
        if length := np.hypot(across, up):
            walls.append((corner, np.array([-up, across]) / length))
    for place, inwards in walls:
        one = clip(one, place, inwards, allowance)
    return one


def _allowance(one: Floats, other: Floats) -> float:
    return _TOUCHING * float(np.ptp(np.vstack([one, other]), axis=0).min())


def _corner_and_foot(corners: Floats, polygon: Floats) -> Floats:
    """The corner that is nearest to the polygon's outline, and the nearest point of that."""
    edges = np.roll(polygon, -1, axis=0) - polygon
    squares = np.maximum(np.square(edges).sum(axis=1), np.finfo(float).tiny)
    least, ends = np.inf, np.stack([corners[0], polygon[0]])
    for corner in corners:
        shares = np.clip(((corner - polygon) * edges).sum(axis=1), 0, squares) / squares
        feet = polygon + shares[:, None] * edges
        distances = np.hypot(*(feet - corner).T)
        if distances.min() < least:
            least, ends = distances.min(), np.stack([corner, feet[distances.argmin()]])
    return ends
