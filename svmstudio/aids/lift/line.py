"""Points on a line, lifted to (x, x²), where the model is a straight line."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.aids.lift.shown_machine import Finding, ShownMachine
from svmstudio.aids.lift.term import has_terms_of
from svmstudio.aids.shared.diagram import Diagram, Marks, level, padded
from svmstudio.aids.shared.fitted import SVMFitted, latest_svm
from svmstudio.aids.shared.tex import Line, live, signed
from svmstudio.aids.shared.wording import figure, short
from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import count_of
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.aids.sketch import Dots, Label, Lines, Segments, Shape
from svmstudio.session.geometry.view import Range
from svmstudio.session.workspace import Workspace

PARABOLA = "features(x1, x1^2)"


@dataclass(frozen=True, eq=False)
class LiftedLine(Finding):
    """f is `normal`·(x, x²) + `intercept`, and it passes the threshold at the `cuts`."""

    diagram: Diagram
    lines: tuple[Line, ...]
    verdict: str
    normal: Floats
    intercept: float
    cuts: Floats


def why_no_parabola(model: SVMModel) -> str | None:
    if has_terms_of(model.kernel, parse_kernel(PARABOLA)):
        return None
    return "This view reads only the first column, x, and needs a model on the features x and x²."


def plan_line(workspace: Workspace) -> partial[LiftedLine]:
    fitted, chosen = latest_svm(workspace.slot), workspace.aids.chosen[LiftChoices]
    if reason := why_no_parabola(fitted.model):
        raise SVMStudioError(reason)
    return partial(lifted_line, fitted, chosen.machine, chosen.height)


def lifted_line(fitted: SVMFitted, machine: int, height: float, task: Task) -> LiftedLine:
    """The points have risen by the share `height`, and the line with them."""
    terms, model = fitted.terms(machine), fitted.model
    normal, x = terms.machine.normal, terms.points[:, 0]
    assert normal is not None  # Two features are always solved for directly.
    across = padded(float(x.min()), float(x.max()), 0.08)
    top = max(across[0] ** 2, across[1] ** 2)
    # What is left of a coefficient that is 0 by symmetry would give a cut far away.
    sizes = np.abs(np.append(normal * (top**0.5, top), terms.b))
    w1, w2, b = np.where(sizes > 1e-6 * sizes.max(), np.append(normal, terms.b), 0.0).tolist()
    roots = np.roots([w2, w1, b - model.threshold])
    cuts = np.sort(roots[np.isreal(roots)].real)

    def where_f_is(value: float) -> tuple[Floats, ...]:
        if w2:
            ends = np.array(across)
            return (np.column_stack([ends, height * (value - b - w1 * ends) / w2]),)
        return (np.array([[(value - b) / w1, y] for y in (0, top)]),) if w1 else ()

    grid, up = np.linspace(*across, 101), (-0.16 * top, top)
    places = np.column_stack([x, height * x**2])
    shapes: list[Shape] = [
        level(0.0, across),
        Lines((np.column_stack([grid, height * grid**2]),), "muted", 1.5),
    ]
    if height:
        shapes += [
            Lines(where_f_is(model.threshold), "ink", 2.5),
            Lines(where_f_is(-1) + where_f_is(1), "ink", 1.0, "dashed"),
            *_cuts(cuts, height, across),
        ]
    marks = Marks(places, fitted.dataset.labels[terms.rows], terms.ids)
    diagram = Diagram("x", "x²", across, up, tuple(shapes), marks)
    lines = (
        Line((r"\Phi(x) = (x,\, x^2)",)),
        Line((("f(x) =", live(w1, 3), "x"), (*signed(w2, 3), "x^2"), signed(b, 3))),
    )
    wrong = int(np.count_nonzero((terms.f > model.threshold) != (terms.y > 0)))
    outcome = f"gets {count_of(wrong, 'point')} wrong" if wrong else "parts the classes"
    verdict = f"One straight line {outcome}. On the x axis it makes {count_of(len(cuts), 'cut')}."
    remarks = tuple(filter(None, (fitted.caveat(terms), _what_x_is(fitted))))
    shown = ShownMachine(model, machine)
    return LiftedLine(shown, None, remarks, diagram, lines, verdict, normal, terms.b, cuts)


def _cuts(cuts: Floats, height: float, across: Range) -> list[Shape]:
    """From where the line meets the parabola, down to the axis."""
    cuts = cuts[(cuts > across[0]) & (cuts < across[1])]
    meetings = np.column_stack([cuts, height * cuts**2])
    return [
        Segments(meetings, meetings * (1, 0), "violet", 2.0),
        Dots(meetings * (1, 0), 4.0, "violet", filled=True),
        *(Label((x, 0.0), f"x = {figure(x)}", "violet", (0, 16)) for x in cuts.tolist()),
    ]


def _what_x_is(fitted: SVMFitted) -> str:
    name = short(fitted.model.preparation.feature_names[0])
    scaled = "" if fitted.recipe.scale == "none" else ", scaled"
    return f"x is the model's first input, from {name}{scaled}. It reads no other."
