"""One point's similarity K(xᵢ, ·): on the canvas, against distance, and in words."""

from dataclasses import dataclass

import numpy as np

from svmstudio.aids.kernel.similarity import Bump, KernelOnRows, bump
from svmstudio.aids.shared.diagram import Diagram, Marks, Words, level, padded, thinning_note
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.grids import Grid
from svmstudio.aids.shared.time_sharing import deliver_and_rest
from svmstudio.aids.shared.wording import figure
from svmstudio.core.arrays import Indices
from svmstudio.core.notation import plain
from svmstudio.core.tasks import Task
from svmstudio.session.aids.sketch import Dots, Label, Lines, Shape, Sketch, Wash
from svmstudio.session.geometry.view import Points, View

_CELL = 5
# A label would hide a contour that is fewer pixels across.
_LABELLED_FROM = 60
# Labels keep this many pixels from the points, unless there are too many to avoid.
_CLEARANCE, _FEW_ROWS = 36, 300
_LEVELS = (-0.75, -0.5, -0.25, 0.25, 0.5, 0.75)


@dataclass(frozen=True, eq=False)
class BumpPicture:
    bump: Bump
    sketch: Sketch | None
    diagram: Diagram
    words: Words


def bump_picture(
    fitted: SVMFitted, selection: Indices, view: View | None, task: Task
) -> BumpPicture:
    rows = KernelOnRows.of(fitted.dataset, fitted.recipe, fitted.fit, task)
    found = bump(rows, selection, task)
    sketch = None
    if view is not None:
        place = view.plane.locate(rows.dataset.take(rows.dataset.row_ids == found.row_id))
        others = view.plane.locate(rows.dataset) if len(rows.dataset) <= _FEW_ROWS else place
        sketch = _sketch(found, place, others, view, task)
    words = _words(found, fitted, whole=view is None or view.plane.is_whole)
    picture = BumpPicture(found, sketch, _diagram(found, fitted), words)
    return deliver_and_rest(picture, fitted, task)


def _sketch(found: Bump, place: Points, others: Points, view: View, task: Task) -> Sketch:
    port = view.viewport
    grid = Grid.over(port, _CELL)
    values = grid.f_of(found.model, 0, view, task)
    # Measured against the rows, so that a steep kernel's far corners do not wash out the rest.
    peak = float(f"{max(np.abs(found.similarities).max(), abs(found.own)):.1g}") or 1.0
    opacity = 0.55 * np.minimum(np.abs(values) / peak, 1.0)
    shapes: list[Shape] = [Wash(port, ("error", "violet"), (values > 0).astype(np.intp), opacity)]
    name = f"similarity to row {found.row_id + 1:,}"
    for order, share in enumerate(_LEVELS):
        if lines := grid.lines(values, share * peak):
            first = not any(isinstance(shape, Lines) for shape in shapes)
            shapes.append(Lines(lines, "violet", 1.5, title=name if first else ""))
            # Each label lies another way round, so that close contours keep theirs apart.
            longest = max(lines, key=len)
            if (np.ptp(longest, axis=0) / port.pixel).max() > _LABELLED_FROM:
                spots = np.roll(longest, -(len(longest) * (order % 3 + 1) * 3 // 10), axis=0)
                x, y = spots[_first_clear(spots / port.pixel, others / port.pixel)]
                shapes.append(Label((x, y), figure(share * peak), "violet"))
    shapes.append(Dots(place, 11.0, "violet"))
    return Sketch(tuple(shapes), frozenset({"shading", "margins", "errors"}))


def _first_clear(spots: Points, points: Points) -> int:
    """The first spot with room for a label, or else the one with the most."""
    gaps = np.linalg.norm(spots[:, None] - points, axis=2)
    return int(np.fmin.reduce(gaps, axis=1, initial=_CLEARANCE).argmax())


def _diagram(found: Bump, fitted: SVMFitted) -> Diagram:
    far = float(found.distances.max()) or 1.0
    x, shapes = padded(0.0, far, 0.03), []
    heights = [found.similarities, np.array([0.0, found.own])]
    distances = far * np.linspace(0, 1, 120) ** 2
    if (profile := found.profile(distances)) is not None:
        shapes.append(Lines((np.column_stack([distances, profile]),), "violet", 3.0))
        heights.append(profile)
    every = np.concatenate(heights)
    scaled = "" if fitted.recipe.scale == "none" else ", in scaled columns"
    return Diagram(
        f"distance from row {found.row_id + 1:,}{scaled}",
        "similarity K",
        x,
        padded(float(every.min()), float(every.max()), 0.08),
        (level(0.0, x), *shapes),
        Marks(np.column_stack([found.distances, found.similarities]), found.labels, found.ids),
    )


def _words(found: Bump, fitted: SVMFitted, *, whole: bool) -> Words:
    heading = f"Row {found.row_id + 1:,}"
    if not found.was_selected:
        heading += ", the strongest support vector"
    body = f"K with itself is {figure(found.own)}.\n"
    if found.model.kernel.depends_on_origin:
        body += "This kernel depends on more than distance. "
    if found.alpha:
        several = len(fitted.fit.solutions or ()) > 1
        size = f"Its {'largest ' if several else ''}α is {figure(found.alpha)}."
        body += plain(r"f is \b plus α·y times such a bump for each support vector. ") + size
    elif found.alpha is not None:
        body += "Its α is 0, so this bump is no part of f."
    aside = thinning_note(len(found.ids))
    if fitted.sampled:
        aside += "The rows are a sample of the table. "
    if not whole:
        aside += "The canvas cuts through the bump, and may miss its peak. "
    return Words(heading, body, (aside or "Select another point to see its bump.").strip())
