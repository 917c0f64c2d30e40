"""α, the margin and the two terms along the path of C. The axis of C is in powers of ten."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from svmstudio.aids.loss.cost_path import COSTS, CostPath
from svmstudio.aids.loss.settings import LossChoices
from svmstudio.aids.shared.diagram import Diagram, Ticks, Words, decade_ticks, padded, upright
from svmstudio.aids.shared.machines import or_first
from svmstudio.aids.shared.sampling import by_class
from svmstudio.aids.shared.wording import figure
from svmstudio.core.arrays import Floats, row_keys
from svmstudio.core.notation import plain
from svmstudio.core.phrases import count_of, places
from svmstudio.learners.svm.learner import SVM, if_svm
from svmstudio.session.aids.sketch import Area, Dots, Ink, Label, Lines, Segments, Shape
from svmstudio.session.document import Document
from svmstudio.session.editor import Editor
from svmstudio.session.geometry.view import Range
from svmstudio.session.workspace import Workspace

if TYPE_CHECKING:
    from svmstudio.learners.svm.solver.solve import Solution

LOG_COSTS: Range = (math.log10(COSTS[0]), math.log10(COSTS[-1]))
MOST_PATHS, MOST_STRESSED = 160, 8
_FEW_PATHS = 50
_X = padded(*LOG_COSTS, 0.015)
_MOST_DECADES = 8
_NAME_OFFSETS = (0, -16), (30, 24), (-24, -20)


def current_cost(workspace: Workspace) -> float | None:
    """The recipe's C, or the one that its budget or ν came to for the chosen machine."""
    svm = workspace.editor.recipe.learner
    if isinstance(svm, SVM) and not (svm.budget or svm.nu):
        return svm.C if svm.budget is None else math.inf
    solution = _solution(workspace)
    return solution.problem.cost if solution else None


def set_cost(editor: Editor, logarithm: float) -> None:
    cost = float(f"{10 ** min(max(logarithm, LOG_COSTS[0]), LOG_COSTS[1]):.3g}")
    editor.edit_recipe({"C": cost, "budget": None}, "change the cost")


def path_note(path: CostPath | None, document: Document) -> str:
    if path is None or not path.complete:
        done, wanted = (path.fresh, path.wanted) if path else (0, len(COSTS))
        note = f"Tracing the path: {done} of {wanted} fits."
        return note + " The grey part is from before the change." * bool(path and _outdated(path))
    note = f"The path is of a sample of {len(path.ids):,} rows. " if document.drawn else ""
    if path.wanted < len(COSTS):
        note += f"A draft, with {path.wanted} of the {len(COSTS)} fits. "
    if path.stalled_at is not None:
        note += f"It ends at a cost of {figure(path.stalled_at)}, where the solver stopped early."
    return note.strip()


def alpha_diagram(
    path: CostPath, cost: float | None, stressed: Sequence[int], as_share: bool
) -> Diagram:
    heights, y, ticks, backdrop = _alpha_paths(path, as_share)
    logs = np.log10(path.costs)
    shapes = _outdated(path, y)
    for row in np.flatnonzero(np.isin(path.ids, stressed)):
        line = (np.column_stack([logs, heights[:, row]]),)
        shapes += [Lines(line, "ink", 5.5), Lines(line, int(path.labels[row]), 3.0)]
    diagram = _along_cost(plain(r"α / \cost") if as_share else "α", y, ticks, shapes, cost)
    return replace(diagram, backdrop=backdrop)


@lru_cache(maxsize=1)
def _alpha_paths(
    path: CostPath, as_share: bool
) -> tuple[Floats, Range, Ticks | None, tuple[Shape, ...]]:
    """Kept, so that a chart sees the same backdrop while only C changes."""
    ticks: Ticks | None = None
    if as_share:
        heights = path.alphas / (path.costs[:, None] * path.weights)
        y = padded(0.0, 1.08 * float(heights.max(initial=1.0)))
        ticks = ((0.0, "0"), (0.5, "0.5"), (1.0, "1")) if y[1] < 1.5 else None
    else:
        floor = LOG_COSTS[0] - 2
        heights = np.log10(np.maximum(path.alphas, 10.0**floor))
        y = padded(floor, float(heights.max(initial=0.0)))
        ticks = ((floor, "0"), *decade_ticks((floor + 1.5, y[1])))
    drawn, logs = by_class(path.ids, path.labels, MOST_PATHS), np.log10(path.costs)
    backdrop = []
    for label in np.unique(path.labels[drawn]).tolist():
        own = heights[:, drawn[path.labels[drawn] == label]]
        nodes = np.stack(np.broadcast_arrays(logs[:, None], own), axis=-1)
        # Most strokes lie on one another, along a bound.
        strokes = np.concatenate([nodes[:-1], nodes[1:]], axis=-1).reshape(-1, 4)
        strokes = strokes[np.unique(row_keys(strokes.round(3)), return_index=True)[1]]
        width = 2.0 if len(drawn) <= _FEW_PATHS else 1.0
        backdrop.append(Segments(strokes[:, :2], strokes[:, 2:], label, width))
    return heights, y, ticks, tuple(backdrop)


def margin_diagram(path: CostPath, cost: float | None) -> Diagram:
    if not path.convex:
        note = Label((0.5, 0.5), "This kernel is not PSD:\nthere is no margin width.", "muted")
        return _along_cost("", (0.0, 1.0), (), [note], None)
    return _curves(plain(r"margin width 2/‖\w‖"), path, cost, ("", "accent", path.widths))


def terms_diagram(path: CostPath, cost: float | None) -> Diagram:
    penalty: tuple[str, Ink, Floats] = (plain(r"penalty ½‖\w‖²"), "violet", path.penalties)
    loss: tuple[str, Ink, Floats] = ("Σ loss", "good", path.losses)
    charged: tuple[str, Ink, Floats] = plain(r"\cost × Σ loss"), "warning", path.costs * path.losses
    diagram = _curves("", path, cost, loss, penalty, charged)
    return replace(diagram, x_ticks=decade_ticks(_X, 8))


def _curves(
    up: str, path: CostPath, cost: float | None, *curves: tuple[str, Ink, Floats]
) -> Diagram:
    """On a logarithmic scale. A curve that falls to 0 leaves the chart at the bottom."""
    logs = np.log10(path.costs)
    every = np.concatenate([values for *_, values in curves])
    every = np.log10(every[(every > 0) & np.isfinite(every)])
    high = float(every.max()) if len(every) else 1.0
    low = max(float(every.min(initial=high)), high - _MOST_DECADES)
    y = padded(math.floor(low), max(high, math.floor(low) + 1.0))
    shapes = _outdated(path, y)
    for order, (title, ink, values) in enumerate(curves):
        heights = np.log10(np.clip(values, 10.0 ** (y[0] - 1), 10.0 ** (y[1] + 1)))
        shapes.append(Lines((np.column_stack([logs, heights]),), ink, 3.5))
        if cost and len(logs) and logs[0] <= (at := math.log10(cost)) <= logs[-1]:
            shapes.append(Dots(np.array([[at, np.interp(at, logs, heights)]]), 4.5, ink, True))
        if title and len(seen := np.flatnonzero(heights > y[0])):
            step = seen[int(len(seen) * (0.1, 0.2, 0.85)[order])]
            shapes.append(Label((logs[step], heights[step]), title, ink, _NAME_OFFSETS[order]))
    return _along_cost(up, y, decade_ticks(y), shapes, cost)


def _outdated(path: CostPath, y: Range = (0.0, 1.0)) -> list[Shape]:
    """A grey band over the costs that are not yet solved for the rows as they stand."""
    if path.fresh == len(path.costs):
        return []
    left, right = np.log10(path.costs[[max(path.fresh - 1, 0), -1]])
    corners = np.array([[left, y[0]], [right, y[0]], [right, y[1]], [left, y[1]]])
    return [Area((corners,), "muted", 0.25)]


def _along_cost(
    up: str, y: Range, ticks: Ticks | None, shapes: list[Shape], cost: float | None
) -> Diagram:
    if cost is not None:
        at = math.log10(min(max(cost, COSTS[0]), COSTS[-1]))
        text = plain(rf"\cost = {figure(cost)}")
        text = f"← {text}" if cost < COSTS[0] else f"{text} →" if cost > COSTS[-1] else text
        marker = Label((at, y[1] - 0.01 * (y[1] - y[0])), text)
        shapes = [upright(at, y, "ink", 1.5), *shapes, marker]
    return Diagram(plain(r"\costC"), up, _X, y, tuple(shapes), None, decade_ticks(_X), ticks)


def path_words(path: CostPath | None, workspace: Workspace) -> Words:
    """The figures are the model's own, and not read off the path."""
    aside = path_note(path, workspace.editor.document)
    if path is not None and len(path.ids) > MOST_PATHS:
        aside += f" About {MOST_PATHS} of the {len(path.ids):,} lines are drawn."
    heading, body = "", "Drag on a chart to set the cost. Select a point to follow its α."
    if solution := _solution(workspace):
        found = solution.certificate
        heading = count_of(int(np.count_nonzero(found.iterate.beta)), "support vector")
        if solution.convex:
            width = 2 / math.sqrt(found.norm_squared) if found.norm_squared > 0 else math.inf
            heading += f"\nMargin width {figure(width)}"
    if path is not None and len(selection := workspace.editor.selection):
        followed = selection[:MOST_STRESSED]
        followed = followed[np.isin(followed, path.ids)]
        body = "The selection is not among the rows of this path."
        if len(followed):
            body = f"In bold: {places((followed + 1).tolist(), 'row')}."
    return Words(heading, body, aside.strip())


def _solution(workspace: Workspace) -> "Solution | None":
    fit, position = if_svm(workspace.slot.fit), workspace.aids.chosen[LossChoices].machine
    solutions = list(fit.solutions.values()) if fit and fit.solutions else []
    return solutions[or_first(position, len(solutions))] if solutions else None
