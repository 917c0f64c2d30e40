"""Each point's slack: a segment where that is a distance in the picture, and else a disc."""

from typing import NamedTuple

import numpy as np

from svmstudio.aids.overlays.placing import Embedding
from svmstudio.aids.overlays.subject import Drawn, Subject
from svmstudio.aids.shared.machines import normal_of, signs_in
from svmstudio.aids.shared.sampling import by_lot
from svmstudio.aids.shared.wording import figure
from svmstudio.core.arrays import Floats, Indices, blocks, rows_in_a_block
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.phrases import count_of
from svmstudio.core.tasks import Task
from svmstudio.data.table.edits import rows_of
from svmstudio.session.aids.sketch import Halos, Label, Segments
from svmstudio.session.geometry.view import Points

_MOST_DRAWN = 600
_AREA_PER_SLACK, _MOST_AREA = 8, 48  # in areas of a point
_DETAIL = (
    r"The slack \slack = 1 − y·f is how far f falls short at a point. For a linear fit a segment "
    r"\slack/‖\w‖ long leads straight to the margin, in the columns as the model has scaled them. "
    "With other kernels no length in the picture is the slack, so a disc shows its amount. "
    "With many classes a point shows its largest slack."
)


class _Breaking(NamedTuple):
    """The points that are drawn, each with its machine of most slack, and its y and slack there."""

    places: Points
    machines: Indices
    signs: Floats
    slacks: Floats


def _largest_slacks(
    subject: Subject, rows: Indices, task: Task
) -> tuple[Indices, Floats, Floats, float]:
    """Each row's machine of most slack, with its y and slack there; and the sum of all slack."""
    fitted = subject.fitted
    model, training = fitted.model, fitted.training
    machines, (signs, slacks), total = np.zeros(len(rows), np.intp), np.zeros((2, len(rows))), 0.0
    for part in blocks(len(rows), rows_in_a_block(len(model.pairs))):
        y = signs_in(model, training.labels[rows[part]])
        if subject.machine is not None:
            y[np.arange(len(y)) != subject.machine] = 0
        if len(y) == 1:
            every = fitted.fit.slack[training.used[rows[part]]][None]
        else:
            every = np.abs(y) - y * model.decide(training.points[rows[part]], task)
        machines[part], slacks[part] = every.argmax(axis=0), every.max(axis=0)
        signs[part] = y[machines[part], np.arange(y.shape[1])]
        total += float(every[every > fitted.svm.tol].sum())
    return machines, signs, slacks, total


def draw_slack(subject: Subject, radius: float, task: Task) -> Drawn:
    """`radius` is that of a plain point."""
    fitted, view = subject.fitted, subject.view
    training, svm = fitted.training, fitted.svm
    if svm.loss == "logistic":
        raise SVMStudioError("The logistic loss has no margin, so no point has slack.")
    rows = np.flatnonzero(fitted.fit.slack[training.used] > svm.tol)
    machines, signs, slacks, total = _largest_slacks(subject, rows, task)
    breaking = np.flatnonzero(slacks > svm.tol)
    numbers = {"count": len(breaking), "total": total}
    if not len(breaking):
        return Drawn("No point breaks its margin, so every slack is 0.", numbers=numbers)

    visible = fitted.document.visible.dataset
    ids, everywhere = training.row_ids[training.used[rows]], view.plane.locate(visible)
    placed = visible.row_ids[np.isfinite(everywhere).all(axis=1)]
    shown = breaking[np.isin(ids[breaking], placed)]
    shown = shown[by_lot(ids[shown], _MOST_DRAWN)]
    places = everywhere[rows_of(visible, ids[shown])]
    points = _Breaking(places, machines[shown], signs[shown], slacks[shown])
    note = rf"Slack: {count_of(len(breaking), 'point')}, Σ\slack = {figure(total)}."
    if len(shown) < len(breaking):
        note += f" A sample of {len(shown):,} is drawn."

    shape: Segments | Halos
    labels: tuple[Label, ...] = ()
    if (ends := _ends_on_margin(subject, points) if len(shown) else places) is None:
        shape, labels = _discs(points, radius)
        note += r" A disc's area shows \slack, which is no distance in this picture."
    else:
        shape = Segments(places, ends, "error", 2.0 if len(shown) < 50 else 1.0, title="slack")
        note += r" Each segment is \slack/‖\w‖ long."
        normal = normal_of(fitted.model, subject.machine or 0)
        if normal is not None and not Embedding.of(fitted.model, view).looks_perpendicular(normal):
            note += " These axes distort its right angle."
    on_rows = ((ids[shown], shape),) if len(shown) else ()
    return Drawn(plain(note), labels, on_rows, numbers=numbers, detail=plain(_DETAIL))


def _ends_on_margin(subject: Subject, points: _Breaking) -> Points | None:
    """None unless each point's way to its margin is straight, and lies in the picture."""
    if any(axis.levels for axis in subject.view.plane.axes):
        return None
    model = subject.fitted.model
    embedding, ends = Embedding.of(model, subject.view), points.places.copy()
    for machine in np.unique(points.machines).tolist():
        if (normal := normal_of(model, machine)) is None:
            return None
        rise = float((step := embedding.shadow(normal)) @ embedding.axes @ normal)
        if rise <= 0.999 * normal @ normal:
            return None
        own = points.machines == machine
        ends[own] += np.outer((points.signs * points.slacks)[own], step / rise)
    return ends


def _discs(points: _Breaking, radius: float) -> tuple[Halos, tuple[Label, ...]]:
    """They keep their size in a zoom, as no distance would. The largest has its number."""
    per_slack = min(_AREA_PER_SLACK, _MOST_AREA / points.slacks.max())
    radii = radius * np.sqrt(1 + per_slack * points.slacks)
    discs = Halos(points.places, radii, "error", True, plain(r"area: slack \slack"), opacity=0.35)
    at = points.slacks.argmax()
    x, y = points.places[at].tolist()
    text = plain(rf"\slack = {figure(points.slacks[at], 2)}")
    return discs, (Label((x, y), text, "error", (0.0, -radii[at] - 10)),)
