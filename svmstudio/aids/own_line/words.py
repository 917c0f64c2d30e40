"""What is said about the user's own line."""

import math

from svmstudio.aids.own_line.lines import Answer, Attempt, Score
from svmstudio.aids.own_line.sketch import is_the_fit
from svmstudio.aids.shared.terms import slack_allowed
from svmstudio.aids.shared.wording import figure
from svmstudio.core.notation import plain
from svmstudio.learners.learner import Fit
from svmstudio.learners.svm.learner import SVM

_LOSSES = {
    "hinge": r"½‖\w‖² + \cost·Σ\slack",
    "squared_hinge": r"½‖\w‖² + \cost·Σ\slack²",
    "logistic": r"½‖\w‖² + \cost·Σ log(1 + exp(−y·f))",
}


def equation(attempt: Attempt) -> str:
    """In the axes' units, and scaled so that its left side is the signed distance."""
    flat, line = attempt.flat, attempt.score.line
    slopes = line.normal / flat.scale
    constant = -float(slopes @ flat.to_plane(line.place))
    names = [axis.title for axis in flat.plane.axes]
    if flat.plane.kind != "slice":
        names = ["across", "up"]
    # Far from the origin the terms nearly cancel, and need more digits.
    digits = 3 + math.floor(
        math.log10(max(abs(constant) / (abs(attempt.score.margins).max() or 1), 1))
    )
    first, second, last = (
        f"{'−' if value < 0 else '+'} {abs(value):.{digits}g}" for value in (*slopes, constant)
    )
    left = f"{first.removeprefix('+').replace(' ', '')}·{names[0]} {second}·{names[1]} {last}"
    return f"{left} = 0" if attempt.scored else f"f(x) = {left}"


def own_score(attempt: Attempt) -> str:
    score, svm = attempt.score, attempt.svm
    if not (attempt.scored and svm):
        return f"Wrong side: {score.wrong:,} of {len(score.margins):,} points"
    return f"Yours: {_merit(score.loss, score.width, svm)}{_errors(score)}"


def best_score(attempt: Attempt, answer: Answer | None, fit: Fit | None) -> str:
    if attempt.svm is None:
        wrong = f"{fit.misclassified.sum():,} wrong" if answer and fit and fit.model else "?"
        return f"{attempt.flat.document.recipe.learner.title}: {wrong}"
    if answer is None:
        return "Best: ?"
    if (best := answer.best) is None:
        return "Best: no line can do it"
    errors = _errors(best.score) if best.score else plain(r", with \w = 0")
    return f"Best: {_merit(best.loss, best.width, attempt.svm)}{errors}"


def remark(attempt: Attempt, answer: Answer | None) -> str:
    """The aim of the game, and once it is revealed, what the best line is the best of."""
    flat, svm = attempt.flat, attempt.svm
    if not attempt.scored:
        text = "Drag a handle to turn the line, or the line itself to shift it."
    elif svm is None:
        text = "Get few of these points wrong. Only with the SVM has a line a margin and a loss."
    elif answer is not None and not is_the_fit(attempt):
        if not flat.plane.is_whole:
            text = "Best means the best line in this view; the model has more columns."
        elif svm.kernel != "linear":
            text = "Best means the best straight line; the model's own kernel is not linear."
        else:
            text = "Best means the best line f = 0, which may differ from the model's boundary."
    elif (budget := slack_allowed(svm)) is None:
        text = plain(rf"Make the loss {_LOSSES[svm.loss]} small. ‖\w‖ is the best for your line.")
    elif budget:
        text = f"Make the margin wide, with a total slack of at most {budget:.4g}."
    else:
        text = "Make the margin wide, with every point on its own side."
    sample = f"On a sample of {len(flat.points):,} rows. " * flat.is_sample
    return sample + text + " Lengths are after scaling." * flat.is_scaled


def _merit(loss: float | None, width: float | None, svm: SVM) -> str:
    if width is None:
        return "over the budget" if svm.budget else "does not separate"
    margin = f"width {figure(width, 4)}"
    if loss is None:
        return f"margin {margin}"
    paid = f"loss {figure(loss, 4)}"
    return paid if svm.loss == "logistic" else f"{paid}, {margin}"


def _errors(score: Score) -> str:
    return f", {score.wrong:,} wrong"
