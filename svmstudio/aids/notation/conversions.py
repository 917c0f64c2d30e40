"""One model's settings in the symbols of different books, and the way back from each."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from svmstudio.aids.shared.terms import Terms
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.kernels.kernels import KERNELS, Kernel
from svmstudio.learners.svm.learner import SVM

Symbol = Literal[
    "cost", "budget", "nu", "lambda_sum", "lambda_mean",
    "gamma", "sigma", "sigma_plain",
    "width", "half_width", "norm",
]  # fmt: skip
MARGINS: tuple[Symbol, ...] = ("width", "half_width", "norm")
NAMES: dict[Symbol, str] = {
    "cost": "the cost",
    "budget": "the budget",
    "nu": "ν",
    "lambda_sum": "λ",
    "lambda_mean": "λ",
    "gamma": "γ",
    "sigma": "σ",
    "sigma_plain": "σ",
    "width": "the margin's width",
    "half_width": "the half-width",
    "norm": r"‖\w‖",
}
NO_GAMMA = "This kernel has no γ."
_NO_FIT = "This needs a fit."


@dataclass(frozen=True)
class Entry:
    """With an `excuse` it cannot be set, though it may have a value."""

    value: float | None = None
    excuse: str = ""


def notation(svm: SVM, terms: Terms | None, gamma: float | None) -> dict[Symbol, Entry]:
    """`gamma` is the one that the fit derived, where the recipe leaves it to the data."""
    return _costs(svm, terms) | _scales(svm, gamma) | _margins(svm, terms)


def changes_for(symbol: Symbol, value: float, svm: SVM, terms: Terms | None) -> dict[str, Any]:
    """The Recipe's fields that give any symbol but the margin's this value."""
    if symbol == "budget":
        _require(symbol, value, 0 <= value < math.inf, "a finite number, 0 or more")
        return {"budget": value, "loss": "hinge"}
    if symbol == "nu":
        _require(symbol, value, 0 < value <= 1, "above 0 and at most 1")
        return {"nu": value, "loss": "hinge"}
    if symbol == "cost":
        return {"C": value, "budget": None}
    if symbol in ("lambda_sum", "lambda_mean"):
        _require(symbol, value, 0 <= value < math.inf, "a finite number, 0 or more")
        if symbol == "lambda_mean":
            if terms is None:
                raise SVMStudioError(_NO_FIT)
            value *= float(terms.weights.sum())
        return {"C": _half_inverse(value), "budget": None}
    _require(symbol, value, 1e-150 < value < 1e150, "a finite number above 0")
    if symbol == "gamma":
        return {"gamma": value}
    if not is_gaussian(svm):
        return {"gamma": 1 / value}
    return {"gamma": (0.5 if symbol == "sigma" else 1.0) / value**2}


def norm_for(symbol: Symbol, value: float) -> float:
    _require(symbol, value, 1e-150 < value < 1e150, "a finite number above 0")
    return as_symbol(symbol, value)


def as_symbol(symbol: Symbol, norm: float) -> float:
    """‖w‖ as one of MARGINS. Each of the three conversions is its own inverse."""
    if symbol == "norm":
        return norm
    return (2.0 if symbol == "width" else 1.0) / norm if norm else math.inf


def is_gaussian(svm: SVM) -> bool:
    return _gammas(svm)[0] == {"rbf"}


def _require(symbol: Symbol, value: float, holds: bool, wanted: str) -> None:
    if not holds:
        name = plain(NAMES[symbol]).replace("the ", "The ")
        raise SVMStudioError(f"{name} must be {wanted}, not {value:g}.")


def _half_inverse(value: float) -> float:
    return 0.5 / value if value else math.inf


def _costs(svm: SVM, terms: Terms | None) -> dict[Symbol, Entry]:
    cost: float | None = svm.C
    if svm.margin in ("budget", "nu"):
        cost = terms.cost if terms else None
    nu = Entry(svm.nu or (terms.nu if terms and terms.cost else None))
    if svm.budget is not None:
        budget = Entry(svm.budget)
    elif svm.margin == "hard":
        budget = Entry(0.0)
    elif svm.loss == "hinge":
        budget = Entry(terms.total_slack if terms else None)
    else:
        budget = Entry(excuse="Only the hinge loss has a budget.")
        nu = Entry(excuse="Only the hinge loss has a ν.")
    penalty = None if cost is None else _half_inverse(cost)
    mean = Entry(excuse=_NO_FIT)
    if terms and penalty is not None:
        mean = Entry(penalty / float(terms.weights.sum()))
    return {
        "cost": Entry(cost),
        "budget": budget,
        "nu": nu,
        "lambda_sum": Entry(penalty),
        "lambda_mean": mean,
    }


def _gammas(svm: SVM) -> tuple[set[str], Kernel | None]:
    """The families whose γ the recipe sets. With none, those of a kernel that fixes its own."""
    families: set[str] = set()

    def note(family: str) -> float:
        families.add(family)
        return 1.0

    try:
        kernel = parse_kernel(svm.kernel, note)
    except SVMStudioError:  # The fit reports it.
        return set(), None
    if families or not _has_gamma(kernel):
        return families, None
    return {kernel.name}, kernel


def _has_gamma(kernel: Kernel) -> bool:
    return hasattr(kernel, "gamma") or any(map(_has_gamma, kernel.parts))


def _scales(svm: SVM, derived: float | None) -> dict[Symbol, Entry]:
    families, fixed = _gammas(svm)
    if not families:
        return dict.fromkeys(("gamma", "sigma", "sigma_plain"), Entry(excuse=NO_GAMMA))
    chosen = svm.gamma
    gamma, excuse = derived if chosen == "scale" else chosen, ""
    if fixed is not None:
        gamma, excuse = getattr(fixed, "gamma", None), "The kernel's expression fixes γ."
    if families == {"rbf"}:
        sigma = Entry(gamma and math.sqrt(0.5 / gamma), excuse)
        second = Entry(gamma and math.sqrt(1 / gamma), excuse)
    elif all(name in KERNELS and KERNELS[name].gamma_is_inverse_length for name in families):
        sigma = Entry(gamma and 1 / gamma, excuse)
        second = Entry(excuse="Only RBF has a second convention.")
    else:
        sigma = second = Entry(excuse=excuse or "In this kernel γ stands for no one length.")
    return {"gamma": Entry(gamma, excuse), "sigma": sigma, "sigma_plain": second}


def _margins(svm: SVM, terms: Terms | None) -> dict[Symbol, Entry]:
    if terms and not terms.convex:
        return dict.fromkeys(MARGINS, Entry(excuse="The kernel is not PSD: no margin."))
    norm = math.sqrt(max(terms.norm_squared, 0.0)) if terms else None
    entries = {name: Entry(None if norm is None else as_symbol(name, norm)) for name in MARGINS}
    if svm.loss == "logistic":
        entries["width"] = entries["half_width"] = Entry(excuse="Logistic has no margin.")
    return entries
