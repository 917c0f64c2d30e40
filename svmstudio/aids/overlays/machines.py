"""The two-class machines behind a fit of many classes, and where they leave the class open."""

import numpy as np

from svmstudio.aids.overlays.placing import label_place
from svmstudio.aids.overlays.subject import Drawn, Subject
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.grids import Grid, cell_for, leads_of
from svmstudio.aids.shared.machines import machine_name, signs_in, tie_depths
from svmstudio.aids.shared.sampling import by_lot
from svmstudio.aids.shared.wording import short
from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.phrases import count_of
from svmstudio.core.tasks import Task
from svmstudio.data.table.edits import Ids, rows_of
from svmstudio.session.aids.sketch import Area, Dots, Ink, Label, Lines, Shape
from svmstudio.session.geometry.view import Layer

_MOST_LABELS, _MOST_LINES, _MOST_RINGS = 10, 45, 2000
_MOST_TALLIED = 5
_VOTE_TIES: tuple[tuple[str, str, Ink], ...] = (("tied", "tied votes", "error"),)
_CLAIM_TIES: tuple[tuple[str, str, Ink], ...] = (
    ("unclaimed", "claimed by none", "muted"),
    ("contested", "claimed by several", "error"),
)


def draw_machines(
    subject: Subject, radius: float, selection: Ids, by_distance: bool, task: Task
) -> Drawn:
    """`radius` is that of a plain point. The numbers are shares of the picture."""
    fitted, view, chosen = subject.fitted, subject.view, subject.machine
    model, count = fitted.model, len(fitted.model.pairs)
    if count == 1:
        raise SVMStudioError("Two classes need only the one machine shown. Add a third class.")
    grid = Grid.over(view.viewport, cell_for(fitted.settled), count)
    decisions = np.stack([grid.f_of(model, machine, view, task) for machine in range(count)])
    against_all = model.is_one_vs_all
    shapes: list[Shape] = []
    numbers = {}
    kinds = _CLAIM_TIES if against_all else _VOTE_TIES
    for (key, title, ink), depth in zip(kinds, tie_depths(model, decisions), strict=True):
        numbers[key] = float((depth > 0).mean())
        if outlines := grid.outlines_above_zero(depth):
            shapes += Area(outlines, ink, 0.08), Area(outlines, ink, 0.7, True, title)
    rule = "the largest f" if against_all else "the larger sum of f"
    ties = f"Where it is hatched, {rule} decides." if shapes else "No ties are in sight."
    norms = _norms(fitted) if by_distance and against_all else None
    if norms is not None:
        distances = decisions / norms[:, None, None]
        moved = distances.argmax(axis=0) != decisions.argmax(axis=0)
        numbers["by_distance"] = float(moved.mean())
        shapes = [*_by_distance(grid, decisions, distances)]
        ties = (
            plain(r"By distance f/‖\w‖, ")
            + f"{moved.mean():.1%} of the picture would change class."
        )
    if len(selection) == 1:
        shapes += _tally(subject, selection, norms)

    taken = [view.plane.locate(fitted.document.visible.dataset)]  # and then the labels' places

    def boundary(machine: int, width: float, title: str) -> list[Shape]:
        ink: Ink = fitted.inks[model.pairs[machine][1]] if against_all else "violet"
        lines = grid.lines(decisions[machine], 0)
        drawn: list[Shape] = [Lines(lines, ink, width, "solid", title)]
        if lines and (count <= _MOST_LABELS or chosen is not None):
            name = machine_name(model, machine, short)
            place = label_place(lines, view.viewport, clear_of=np.concatenate(taken))
            taken.append(np.array([place]))
            drawn.append(Label(place, name, "ink" if against_all else ink))
        return drawn

    if chosen is None:
        for machine in range(count if count <= _MOST_LINES else 0):
            shapes += boundary(machine, 2.6 if against_all else 2.0, "one machine's f = 0")
        note = f"{count:,} machines, one for each {'class' if against_all else 'pair'}. {ties}"
        if count > _MOST_LABELS:
            note += f" Too many to {'label' if count <= _MOST_LINES else 'draw'}: choose one."
        return Drawn(note, tuple(shapes), (), frozenset({"margins"}), numbers)

    title = machine_name(model, chosen, short)
    shapes += boundary(chosen, 3.2, title)
    positive = short(model.classes[model.pairs[chosen][1]])
    note, on_rows = f"{title}: f > 0 for {positive}", []
    if fitted.svm.loss != "logistic":
        terms = fitted.terms(chosen)
        ids = terms.ids[terms.alpha > 0]
        numbers["support_vectors"] = len(ids)
        note += f", {count_of(len(ids), 'support vector')}"
        if len(ids := ids[np.isin(ids, fitted.document.visible.dataset.row_ids)]) > _MOST_RINGS:
            ids = ids[by_lot(ids, _MOST_RINGS)]
            note += f" ({_MOST_RINGS:,} are ringed)"
        shapes.append(
            Lines(grid.lines(decisions[chosen], -1, 1), "ink", 1.2, "dashed", "its margin")
        )
        on_rows.append((ids, Dots(np.empty((0, 2)), 1.8 * radius, title="its support vectors")))
    hidden: frozenset[Layer] = frozenset(("boundary", "margins", "support"))
    return Drawn(f"{note}. {ties}", tuple(shapes), tuple(on_rows), hidden, numbers)


def _norms(fitted: SVMFitted) -> Floats:
    """Each machine's ‖w‖. One with w = 0 has no boundary, so every place is as far as can be."""
    every = [fitted.terms(machine) for machine in range(len(fitted.model.pairs))]
    if not all(terms.convex for terms in every):
        raise SVMStudioError("This kernel is not PSD, so there is no distance. Untick By distance.")
    return np.sqrt(np.maximum([terms.norm_squared for terms in every], 1e-24))


def _by_distance(grid: Grid, decisions: Floats, distances: Floats) -> tuple[Shape, ...]:
    """The borders of the largest distance, and the places that it gives to another class."""
    by_f, leads = leads_of(decisions), leads_of(distances)
    borders = tuple(line for lead in leads[1:] for line in grid.lines(lead, 0))
    gained = (grid.outlines_above_zero(each) for each in np.minimum(leads, -by_f))
    return (
        *(
            Area(outlines, "violet", 0.8, True, "the rules differ")
            for outlines in gained
            if outlines
        ),
        Lines(borders, "violet", 2.6, "solid", "borders by distance"),
    )


def _tally(subject: Subject, ids: Ids, norms: Floats | None) -> list[Shape]:
    """What the machines say of one row, the winner first. With `norms`, also the distances."""
    model, dataset = subject.fitted.model, subject.fitted.document.dataset
    row = dataset.take(rows_of(dataset, ids))
    if not len(row):
        return []
    decisions = model.decide(model.preparation.apply(row.columns))
    backing = signs_in(model, np.arange(len(model.classes))) * decisions
    scores = model.combine(decisions)[:, 0]
    lines = ["At the selected point"]
    for label in np.argsort(-scores, kind="stable")[:_MOST_TALLIED].tolist():
        if model.is_one_vs_all:
            said = f"f = {_signed(scores[label])}"
            if norms is not None:
                said += f", distance {_signed(scores[label] / norms[label])}"
        else:
            total = _signed(backing[:, label].sum())
            said = f"{count_of(round(scores[label]), 'vote')}, Σf = {total}"
        lines.append(f"{short(model.classes[label])}: {said}")
    # Beside the point it would cover the very ties that it explains.
    (left, right), (bottom, top) = subject.view.viewport.x, subject.view.viewport.y
    corner = left + 0.01 * (right - left), bottom + 0.01 * (top - bottom)
    across = 76.0 if norms is None else 104.0
    return [Label(corner, "\n".join(lines), "ink", (across, -8.0 * len(lines)))]


def _signed(value: float) -> str:
    text = f"{value:+z.2f}" if abs(value) < 1e6 else f"{value:+f}"[0] + "∞"
    return text.replace("-", "−")
