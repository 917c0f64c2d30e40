"""The curve from f to a probability, over the rows that it was fitted on."""

from dataclasses import dataclass

import numpy as np

from svmstudio.aids.shared.diagram import (
    Diagram,
    Marks,
    Words,
    level,
    padded,
    thinning_note,
    upright,
)
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.time_sharing import YieldingTask, deliver_and_rest
from svmstudio.aids.shared.wording import figure, short
from svmstudio.core.arrays import Floats, Indices, sigmoid
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.session.aids.sketch import Dots, Label, Lines, Shape

_ROWS_IN_A_BIN, _MOST_BINS = 10, 12


@dataclass(frozen=True, eq=False)
class PlattCurve:
    """P(positive) = 1/(1 + exp(a·f + b)), with an entry of the arrays for each row of `terms`.

    If `fitted`, `decisions` are the held-out values that a and b were fitted on. Otherwise the
    loss is logistic, f is the log-odds already, and they are the fit's own. In time order the first
    rows are never held out, and have NaN.
    """

    terms: Terms
    a: float
    b: float
    fitted: bool
    labels: Indices
    decisions: Floats
    weights: Floats

    def probability(self, f: Floats) -> Floats:
        return sigmoid(-(self.a * f + self.b))

    @property
    def even_at(self) -> float | None:
        """The f at which P is 50%, unless the curve is flat."""
        return -self.b / self.a + 0.0 if self.a else None

    @property
    def frequencies(self) -> Floats:
        """(mean f, share of positives) in bins of equally many rows."""
        order = np.argsort(self.decisions, kind="stable")[: np.isfinite(self.decisions).sum()]
        count = min(max(len(order) // _ROWS_IN_A_BIN, 2), _MOST_BINS)
        both = np.column_stack([self.decisions, self.terms.y > 0])
        return np.array(
            [np.average(both[bin], 0, self.weights[bin]) for bin in np.array_split(order, count)]
        )


def platt_curve(fitted: SVMFitted, position: int, task: Task) -> PlattCurve:
    """The curve that the model has, or would have if the recipe asked for probabilities."""
    from svmstudio.learners.svm import calibrate

    terms, dataset, validation = fitted.terms(position), fitted.dataset, fitted.document.validation
    labels, weights = dataset.labels[terms.rows], dataset.weights[terms.rows]
    if fitted.is_log_odds:
        return PlattCurve(terms, -1.0, 0.0, False, labels, terms.f, weights)
    training = fitted.training
    if refusal := calibrate.too_few_rows(training, validation):
        raise SVMStudioError(refusal.message)
    own = training.machine_rows(fitted.model.pairs[terms.position])[0]
    solution, effort = fitted.solutions[terms.position], Effort(fitted.svm.tol, task)
    anew = calibrate.decisions_choosing_anew(training, fitted.recipe, validation, task)
    if anew is None:
        decisions = calibrate.held_out_decisions(solution, training.ids_at(own), effort, validation)
    else:
        decisions = anew[terms.position, own]
    decisions = decisions[np.argsort(own, kind="stable")]
    a, b = calibrate.platt(decisions, terms.y, weights, task)
    return PlattCurve(terms, a, b, True, labels, decisions, weights)


@dataclass(frozen=True, eq=False)
class PlattPicture:
    curve: PlattCurve | None
    diagram: Diagram | None
    words: Words


WAITING = PlattPicture(None, None, Words(aside="Fitting the curve on held-out folds…"))


def platt_picture(fitted: SVMFitted, position: int, task: Task) -> PlattPicture:
    curve = platt_curve(fitted, position, YieldingTask(task, WAITING))
    threshold = fitted.model.threshold
    picture = PlattPicture(curve, _diagram(curve, threshold), _words(curve, threshold, fitted))
    return deliver_and_rest(picture, fitted, task)


def _diagram(curve: PlattCurve, threshold: float) -> Diagram:
    terms, tested = curve.terms, np.isfinite(curve.decisions)
    f = curve.decisions[tested]
    x = padded(min(f.min(), threshold, -1.0), max(f.max(), threshold, 1.0), 0.03)
    y = (-0.2, 1.2)
    even = curve.even_at
    grid = np.linspace(*x, 100)
    if even is not None:
        # A steep curve needs its nodes where it rises.
        grid = np.union1d(grid, np.clip(even + np.linspace(-6, 6, 40) / curve.a, *x))
    bins = curve.frequencies
    shapes: list[Shape] = [
        level(0.5, x),
        upright(threshold, y, "ink", 1.5),
        Lines((np.column_stack([grid, curve.probability(grid)]),), "violet", 3.0),
        Dots(bins, 4.0, "ink"),
        Label((threshold, 0.84), f"f = {figure(threshold)} decides", "ink", (-58, 0)),
    ]
    if even is not None:
        shapes.append(Dots(np.array([[even, 0.5]]), 4.0, "violet", filled=True))
        shapes.append(Label((even, 0.5), f"50% at f = {figure(even, 2)}", "violet", (74, 16)))
    # The rows lie in two bands outside the probabilities' range, spread so that they show.
    heights = 0.5 + terms.y * (0.56 + 0.07 * (terms.ids * 0.7548776662 % 1.0))
    return Diagram(
        "f on held-out folds" if curve.fitted else "f",
        f"P({short(terms.positive)})",
        x,
        y,
        tuple(shapes),
        Marks(np.column_stack([f, heights[tested]]), curve.labels[tested], terms.ids[tested]),
        y_ticks=((0.0, "0"), (0.5, "0.5"), (1.0, "1")),
    )


def _words(curve: PlattCurve, threshold: float, fitted: SVMFitted) -> Words:
    aside = f"Rings: the share of {quote(curve.terms.positive)} among rows of similar f. "
    aside += thinning_note(len(curve.decisions))
    if fitted.sampled:
        aside += "The fit is on a sample of the rows."
    if not curve.fitted:
        body = "The logistic f is the log-odds already, so nothing is fitted: slope 1, shift 0."
        return Words("P = 1 / (1 + exp(−f))", body, aside.strip())
    body = f"slope = {figure(-curve.a)}, shift = {figure(-curve.b)}\n"
    if curve.even_at is None:
        body += "On held-out rows f does not tell the classes apart, so the curve is flat."
    else:
        body += f"f = {figure(threshold)} decides, wherever 50% falls."
    return Words("P = 1 / (1 + exp(−slope·f − shift))", body, aside.strip())
