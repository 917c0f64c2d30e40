"""Where a search of an SVM begins: a preset, or ranges that suit the data and the kernel."""

import math
from dataclasses import replace

from svmstudio.core.spacing import tidy
from svmstudio.core.tasks import Task
from svmstudio.data.table.stored_rows import KernelRows
from svmstudio.learners.svm.kernels.expression import open_parameters
from svmstudio.learners.svm.kernels.kernels import KERNELS, Linear, Named
from svmstudio.learners.svm.settings import SVMSettings
from svmstudio.learners.training import Training
from svmstudio.learners.trial import Range

PRESETS = {
    "auto": "Suited to the data",
    "textbook": "Textbook: γ from 1e-5 to 1",
    "libsvm": "LIBSVM: powers of two",
}
_DEGREES = (2, 3, 4)


def _decades(centre: float, lowest: int, highest: int) -> tuple[float, ...]:
    middle = round(math.log10(centre))
    return tuple(float(f"1e{middle + step}") for step in range(lowest, highest + 1))


def _gammas(kind: type[Named], usual: float) -> tuple[float, ...]:
    """About a round number near the usual γ, unless that may not be passed."""
    powers = kind.gamma_powers
    if kind.convex_only_to_default_gamma:
        return tuple(tidy(usual * round(10**power, 2)) for power in powers)
    step = powers[1] - powers[0]
    middle = step * round(math.log10(usual) / step)
    return tuple(tidy(10 ** (middle + power)) for power in powers)


def _spread(rows: KernelRows) -> float:
    """The rows' variance in the kernel's feature space."""
    among = rows.values[:, rows.own]
    spread = float(among.diagonal().mean() - among.mean())
    return spread if 1e-100 < spread < 1e100 else 1.0


def first_ranges(
    training: Training, settings: SVMSettings, preset: str, task: Task
) -> dict[str, Range]:
    """For C, and for γ and the degree where the kernel leaves them open."""
    from svmstudio.learners.svm.train import resolve_kernel

    kernel, usual = resolve_kernel(training, replace(settings, gamma="scale"), task)
    # Row weights multiply C.
    unit_cost = 1 / float(training.weights.mean())
    # Of the parts of a compound kernel, the one with the fewest values of γ has its way.
    parts = [kind for kind in KERNELS.values() if usual and kernel.contains(kind)]
    kind = min(parts, key=lambda kind: len(kind.gamma_powers), default=Named)
    costs, gammas = _decades(unit_cost, *kind.cost_powers), _gammas(kind, usual or 1)
    ceiling = usual if usual and kind.convex_only_to_default_gamma else math.inf
    if isinstance(kernel, Linear) and not isinstance(rows := training.rows, KernelRows):
        # The data's variance multiplies C too, where no γ divides it out.
        unit_cost *= kernel.default_gamma(rows, training.weights, task)
        costs = _decades(unit_cost, -3, 3)
    elif isinstance(training.rows, KernelRows):
        costs = _decades(unit_cost / _spread(training.rows), -3, 3)
    if preset == "textbook":
        costs, gammas = _decades(1, -2, 3), _decades(1, -5, 0)
    elif preset == "libsvm":
        costs = tuple(2.0**power for power in range(-5, 16, 2))
        gammas = tuple(2.0**power for power in range(-15, 4, 2))
    ranges = {"C": Range(costs)}
    if usual is not None:
        ranges["gamma"] = Range(gammas, ceiling, {"scale": usual or 1.0})
    if "degree" in open_parameters(settings.kernel):
        ranges["degree"] = Range(_DEGREES)
    return ranges
