"""Each class's convex hull on the canvas, with the gap or the overlap between them."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from svmstudio.aids.overlays.subject import Drawn
from svmstudio.aids.shared.flat import Flat, flatten
from svmstudio.aids.shared.polygons import Gap, closed, convex_hull, gap_between, overlap
from svmstudio.core.tasks import Task
from svmstudio.session.aids.sketch import Area, Dots, Label, Lines, Segments, Shape
from svmstudio.session.document import Document
from svmstudio.session.geometry.view import Plane, Points

# With more, the segments between all pairs would hide the points.
_MOST_PAIRED_CLASSES = 6


@dataclass(frozen=True, eq=False, kw_only=True)
class HullPicture(Drawn):
    """`gaps` and `overlaps` are in the model's units, by pair of positions in its classes."""

    gaps: dict[tuple[int, int], Gap]
    overlaps: dict[tuple[int, int], Points]


def draw_hulls(document: Document, plane: Plane, task: Task) -> Drawn:
    flat = flatten(document, plane, task)
    count = len(flat.classes)
    hulls = [convex_hull(flat.points[flat.labels == label]) for label in range(count)]
    gaps, overlaps = {}, {}
    for one, other in combinations(range(count if count <= _MOST_PAIRED_CLASSES else 0), 2):
        task.check()
        if gap := gap_between(hulls[one], hulls[other]):
            gaps[one, other] = gap
        else:
            overlaps[one, other] = overlap(hulls[one], hulls[other])
    shapes: list[Shape] = []
    for hull, ink in zip(map(flat.to_plane, hulls), flat.inks, strict=True):
        shapes += [Area((hull,), ink, 0.16), Lines((closed(hull),), ink)]
    shapes += _gap_shapes(flat, list(gaps.values()))
    shapes += _overlap_shapes(flat, [part for part in overlaps.values() if len(part)])
    note = _note(flat, list(gaps.values()), len(overlaps))
    if flat.is_sample:
        note = f"On a sample of {len(flat.points):,} rows, {note[0].lower()}{note[1:]}"
    return HullPicture(note, tuple(shapes), gaps=gaps, overlaps=overlaps)


def _gap_shapes(flat: Flat, gaps: list[Gap]) -> list[Shape]:
    if not gaps:
        return []
    ends = flat.to_plane(np.stack([gap.ends for gap in gaps]))
    shapes: list[Shape] = [
        Segments(ends[:, 0], ends[:, 1], "violet", 3.5, title="closest points"),
        Dots(ends.reshape(-1, 2), 3.5, "violet", filled=True),
    ]
    for gap, (start, end) in zip(gaps, ends, strict=True):
        across, up = np.abs(gap.ends[1] - gap.ends[0])
        rising = np.prod(np.sign(end - start)) > 0
        beside = (30.0 * up / gap.width, (20.0 if rising else -20.0) * across / gap.width)
        x, y = ((3 * start + end) / 4).tolist()  # The boundary crosses at the middle.
        shapes.append(Label((x, y), f"{gap.width:.4g}", "violet", beside))
    return shapes


def _overlap_shapes(flat: Flat, parts: list[Points]) -> list[Shape]:
    shapes: list[Shape] = []
    extent = np.ptp(flat.to_plane(flat.points), axis=0).max()
    for part in map(flat.to_plane, parts):
        title = "" if shapes else "in both hulls"
        shapes += [Area((part,), "error", 0.8, True, title), Lines((closed(part),), "error")]
        if np.ptp(part, axis=0).max() <= 1e-9 * extent:  # The hulls touch in one point.
            shapes.append(Dots(part[:1], 10.0, "error"))
    return shapes


def _note(flat: Flat, gaps: list[Gap], overlaps: int) -> str:
    count, whole = len(flat.classes), flat.plane.is_whole
    if count == 1:
        return "A gap between hulls needs a second class."
    if count > _MOST_PAIRED_CLASSES:
        return f"The gaps between hulls are drawn for up to {_MOST_PAIRED_CLASSES} classes."
    if count > 2:
        apart = f"The hulls are apart for {len(gaps)} of {len(gaps) + overlaps} pairs of classes"
        if whole:
            return f"{apart}, and each gap is the width of that pair's linear hard margin."
        return f"{apart} in this view, though all the columns together may part them further."
    if not gaps:
        if whole:
            return "The hulls meet, so no straight line separates the classes."
        return "The hulls meet in this view, though all the columns together may still part them."
    apart = f"The hulls are {gaps[0].width:.4g} apart" + " after scaling" * flat.is_scaled
    if whole:
        return f"{apart}: the width of the linear hard margin, whose boundary bisects the gap."
    return f"{apart} in this view, so the linear hard margin on all columns is at least as wide."
