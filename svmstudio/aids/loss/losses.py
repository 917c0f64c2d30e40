"""The losses against y·f, with the rows on the one in use."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.aids.loss.settings import Curve
from svmstudio.aids.shared.diagram import Diagram, Marks, Words, thinning_note, upright
from svmstudio.aids.shared.fitted import STOPPED_EARLY, SVMFitted
from svmstudio.aids.shared.terms import ON_MARGIN, Terms
from svmstudio.aids.shared.time_sharing import deliver_and_rest
from svmstudio.aids.shared.wording import figure
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.notation import plain
from svmstudio.core.tasks import Task
from svmstudio.learners.learner import Status
from svmstudio.session.aids.sketch import Dots, Ink, Label, Lines, Shape
from svmstudio.session.geometry.view import Range

LOSSES: dict[str, Callable[[Floats], Floats]] = {
    "hinge": lambda margins: np.maximum(1 - margins, 0.0),
    "squared_hinge": lambda margins: np.square(np.maximum(1 - margins, 0.0)),
    "logistic": lambda margins: np.logaddexp(0.0, -margins),
    "zero_one": lambda margins: (margins <= 0).astype(float),
}
TITLES: dict[Curve, str] = {
    "hinge": "hinge",
    "squared_hinge": "squared hinge",
    "logistic": "logistic",
    "zero_one": "0-1",
}
_INKS: dict[Curve, Ink] = {
    "hinge": "ink",
    "squared_hinge": "violet",
    "logistic": "good",
    "zero_one": "error",
}
# Further out the curves are plain, and showing more would squeeze their bend.
_FARTHEST = 6
_LANDMARKS = ("boundary", "margin")


@dataclass(frozen=True, eq=False)
class Paid:
    """A machine's terms, with each row's position in the dataset's classes."""

    terms: Terms
    labels: Indices
    caveats: str

    @property
    def losses(self) -> Floats:
        return LOSSES[self.terms.loss](self.terms.margins)


def paid(fitted: SVMFitted, position: int, task: Task) -> Paid:
    terms = fitted.terms(position)
    caveats = "The fit is on a sample of the rows. " if fitted.sampled else ""
    if fitted.settled and terms.status is Status.stopped_early:
        caveats += f"{STOPPED_EARLY} "
    return deliver_and_rest(Paid(terms, fitted.dataset.labels[terms.rows], caveats), fitted, task)


def _span(margins: Floats) -> Range:
    low = max(min(math.floor(margins.min() - 0.2), -2), -_FARTHEST)
    return low - 0.15, min(max(math.ceil(margins.max()), 3), _FARTHEST) + 0.15


def losses_diagram(found: Paid, curves: frozenset[Curve], selection: Indices) -> Diagram:
    terms, margins, losses = found.terms, found.terms.margins, found.losses
    x = _span(margins)
    top = max(math.ceil(losses[margins >= x[0]].max(initial=0.0)), 3) + 0.3
    y = (-0.09 * top, top)
    shapes: list[Shape] = []
    # These stop short of the top, which is left to the curves' names.
    for at, text in enumerate(_LANDMARKS):
        shapes.append(upright(at, (y[0], 0.7 * top), width=1.5))
        shapes.append(Label((at, 0.7 * top), text, "muted", (12.0, -8.0)))
    grid = np.union1d(np.linspace(*x, 80), (0.0, 1e-9, 1.0))
    picked = margins[np.isin(terms.ids, selection[:1])]
    for curve in sorted(curves | {terms.loss}, key=lambda curve: (curve == terms.loss, curve)):
        loss, ink, used = LOSSES[curve], _INKS[curve], curve == terms.loss
        shapes.append(Lines((np.column_stack([grid, loss(grid)]),), ink, 4.5 if used else 2.8))
        shapes.append(_name(curve, x, top))
        if not used:
            shapes.append(Dots(np.column_stack([picked, loss(picked)]), 4.0, ink, filled=True))
    marks = Marks(np.column_stack([margins, losses]), found.labels, terms.ids)
    ticks = tuple((at, figure(at)) for at in range(math.ceil(x[0]), math.ceil(x[1])))
    return Diagram("y·f", "loss", x, y, tuple(shapes), marks, ticks)


def _name(curve: Curve, x: Range, top: float) -> Label:
    """Each lies on a stretch where its curve is clear of the others."""
    at = {
        "hinge": 0.8 * max(x[0], 1 - top),
        "squared_hinge": max(1 - math.sqrt(0.93 * top), 0.6 * x[0]),
        "logistic": 1.9,
        "zero_one": 0.87 * x[0],
    }[curve]
    offset = {
        "hinge": (26.0, -16.0),
        "logistic": (0.0, -20.0),
        "squared_hinge": (58.0, 0.0),
        "zero_one": (0.0, 14.0),
    }
    place = (at, float(LOSSES[curve](np.array(at))))
    return Label(place, TITLES[curve], _INKS[curve], offset[curve])


def losses_words(found: Paid, selection: Indices) -> Words:
    terms, margins, losses = found.terms, found.terms.margins, found.losses
    count = len(margins)
    if terms.hard:
        heading, body = "No point may pay", "A hard margin forbids y·f below 1."
    elif terms.loss == "logistic":
        heading, body = f"All {count:,} points pay", "The logistic loss never reaches 0."
    else:
        heading = f"{int((margins < 1 - ON_MARGIN).sum()):,} of {count:,} points pay"
        body = "From y·f = 1 on, a point pays nothing."
    body += f" Wrong side: {int((margins <= 0).sum()):,}."
    if len(rows := np.flatnonzero(np.isin(terms.ids, selection[:1]))):
        row = int(rows[0])
        body = (
            f"Row {terms.ids[row] + 1:,}: y·f = {figure(round(margins[row], 4))}, "
            f"loss {figure(round(losses[row], 4))}"
        )
        body += "." if terms.weights[row] == 1 else f", row weight {figure(terms.weights[row])}."
    elif len(selection):
        body = f"Row {selection[0] + 1:,} is not among the rows of this fit."
    low, high = _span(margins)
    aside = found.caveats + thinning_note(count)
    if beyond := int(((margins < low) | (margins > high)).sum()):
        aside += f"Beyond the chart: {beyond:,}."
    return Words(heading, body, aside.strip())


def terms_words(found: Paid) -> Words:
    terms = found.terms
    penalty = plain(rf"Penalty ½‖\w‖² = {figure(terms.penalty_term, 4)}")
    aside = found.caveats
    if not terms.convex:
        aside += plain(r"The kernel is not PSD, so ‖\w‖² is no length and may be negative. ")
    if terms.hard:
        return Words(penalty, "A hard margin allows no loss, so the penalty is all.", aside.strip())
    total = float(terms.weights @ found.losses)
    body = f"{penalty}\n" + plain(
        rf"\cost × Σ loss = {figure(terms.cost, 4)} × {figure(total, 4)} = "
        f"{figure(terms.loss_term, 4)}"
    )
    if terms.budget is not None:
        aside += "This cost is the one that the budget comes to. "
    if terms.is_weighted:
        aside += "Each loss is multiplied by its row's weight. "
    aside = aside or "A larger cost buys less loss with a larger penalty."
    return Words(f"Penalty + loss = {figure(terms.primal, 4)}", body, aside.strip())
