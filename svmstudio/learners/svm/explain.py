"""The solver's findings in plain words, each with its remedy."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import Fix, Notice
from svmstudio.core.phrases import count_of, quote
from svmstudio.data.prepare_stored import holding_of
from svmstudio.learners.learner import Status
from svmstudio.learners.options import Options
from svmstudio.learners.svm.kernels.expression import open_parameters
from svmstudio.learners.svm.kernels.kernels import ThinPlate
from svmstudio.learners.svm.result import MachineName
from svmstudio.learners.svm.settings import SVMSettings
from svmstudio.learners.svm.solver.convexity import THOROUGH_ROWS, is_beyond_checking
from svmstudio.learners.svm.solver.formulations import Obstacle
from svmstudio.learners.svm.solver.separability import conflicting_rows
from svmstudio.learners.svm.solver.solve import Solution
from svmstudio.learners.training import Training

_SOFT_MARGIN = Fix("Use a soft margin", {"C": 1.0, "budget": None})


def obstacle(
    found: Obstacle, name: MachineName, rows: Indices, training: Training, settings: SVMSettings
) -> Notice:
    """Why the machine on the training rows at `rows` has no solution."""
    classes = " and ".join(quote(each) for each in name if each is not None)
    classes += " and the rest" if name[0] is None else ""
    fix: Fix | None = _SOFT_MARGIN
    if found.kind == "nu_large":
        message = (
            f"The specified nu is infeasible for {classes}: the largest ν is {found.amount:.5g}, "
            "twice the smaller class's share."
        )
        enough = -_rounded_up(-found.amount)
        fix = Fix(f"Lower ν to {enough:g}", {"nu": enough})
    elif found.kind == "nu_small":
        message = (
            f"ν = {settings.nu:g} is too small for {classes}: with this kernel they overlap so "
            f"much that f is constant for any ν up to {found.amount:.5g}."
        )
        enough = min(_rounded_up(found.amount * 1.01), 1.0)
        fix = Fix(f"Raise ν to {enough:g}", {"nu": enough})
    elif found.status is Status.infeasible:
        reach = "possible" if found.kind == "budget" else "that the solver can reach"
        message = (
            f"A slack budget of {settings.budget:g} is too small for {classes}: "
            f"the least total slack {reach} with this kernel is {found.amount:.5g}."
        )
        enough = _rounded_up(found.amount * 1.01)
        fix = Fix(f"Raise the budget to {enough:g}", {"budget": enough})
    elif found.status is Status.stopped_early:
        message = f"The fit stopped early, before it had found a separator of {classes}."
    elif found.kind == "precision":
        message = (
            f"The classes {classes} are not separable within float64's precision: with this "
            f"kernel no margin can exceed {max(found.amount, 1e-16):.1g} of the data's extent. "
            "A larger γ or scaled columns may part them."
        )
    else:
        message = f"The classes {classes} are not separable: {_reason(found, training)}."
    return Notice(found.status.value, message, "error", fix, training.ids(rows[found.rows]))


def _reason(found: Obstacle, training: Training) -> str:
    if found.kind == "conflict":
        return f"{len(found.rows):,} points are equal to a point with the other label"
    if found.kind == "indefinite":
        return "the kernel is not positive semi-definite on this data, and gives them no margin"
    if found.point is None:
        return "their convex hulls overlap in the kernel's feature space"
    return f"{_place(found.point, training)} lies in both their convex hulls"


def _place(point: Floats, training: Training) -> str:
    """The point in the file's own units, where it is short enough to print."""
    preparation = training.preparation
    numbers = [used for name in preparation.feature_names if (used := preparation.number(name))]
    if len(numbers) != len(point) or len(point) > 4:
        return "some point"
    values = [used.offset + used.scale * round(point[used.position], 10) for used in numbers]
    return f"the point ({', '.join(f'{value + 0.0:.4g}' for value in values)})"


def _rounded_up(value: float) -> float:
    unit = 10.0 ** (math.floor(math.log10(abs(value))) - 2)
    return float(f"{math.ceil(value / unit) * unit:.3g}")


def solutions(
    found: Sequence[Solution], training: Training, settings: SVMSettings, options: Options
) -> Iterator[Notice]:
    """What there is to say about a fit that has a model."""
    if unfinished := [each for each in found if each.status is Status.stopped_early]:
        yield _stopped_early(unfinished, options, training)
    if unproved := [each for each in found if not each.convex]:
        yield _not_convex(unproved[0], settings)
    if len(conflicts := conflicting_rows(training.points, training.labels)):
        yield Notice(
            "conflicting_points",
            f"{count_of(len(conflicts), 'point')} are equal to a point with another label, "
            "so no boundary can get them all right.",
            "warning" if len(conflicts) > len(training.labels) / 20 else "info",
            rows=training.ids(conflicts),
        )
    if any(each.problem.cost == 0 for each in found):
        sizes = np.bincount(training.labels, training.weights) * training.class_weights
        budget = _rounded_up(float(sizes.min()))
        yield Notice(
            "budget_too_large",
            "The slack budget is large enough to give up on the smaller class, so f is constant.",
            fix=Fix(f"Lower the budget to {budget:g}", {"budget": budget}),
        )


def _stopped_early(unfinished: Sequence[Solution], options: Options, training: Training) -> Notice:
    violation = np.max([each.certificate.violation for each in unfinished])
    progress = f"KKT violation {violation:.1g}"
    if all(each.convex for each in unfinished):
        progress += f", duality gap {max(each.certificate.gap for each in unfinished):.1g}"
    message = f"The fit stopped early ({progress}), so this is not the optimum."
    if options.scale == "none" and holding_of(training.preparation) != "kernel":
        fix = Fix("Standardise the columns", {"scale": "standard"})
        return Notice("stopped_early", f"{message} Scale the columns, or lower the cost.", fix=fix)
    return Notice("stopped_early", f"{message} Lower the cost, γ or the degree.")


def _not_convex(solution: Solution, settings: SVMSettings) -> Notice:
    rows = solution.problem.rows
    outcome = "a stationary point, with no certificate and no margin width."
    if is_beyond_checking(rows.space.kernel, len(rows)):
        return Notice(
            "psd_unknown",
            "This formula need not be positive semi-definite, and that cannot be checked on more "
            f"than {THOROUGH_ROWS:,} rows. So the result counts as {outcome}",
        )
    message = (
        f"The kernel is not positive semi-definite on this data, so the result is at best {outcome}"
    )
    if not rows.space.kernel.contains(ThinPlate):
        return Notice("not_psd", message)
    message += " Thin plate needs σ = 1/γ to be about twice the data's diameter."
    adjustable = settings.gamma != "scale" and "gamma" in open_parameters(settings.kernel)
    fix = Fix("Use the default σ", {"gamma": "scale"}) if adjustable else None
    return Notice("thin_plate_sigma", message, fix=fix)
