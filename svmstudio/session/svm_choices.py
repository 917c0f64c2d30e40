"""Choices in the window that set several of an SVM's settings at once."""

import math
from typing import Any

from svmstudio.learners.learner import Fit, Recipe
from svmstudio.learners.svm.kernels.kernels import KERNELS
from svmstudio.learners.svm.learner import if_svm, svm_of
from svmstudio.learners.svm.settings import MarginKind
from svmstudio.session.document import Document
from svmstudio.session.drawing_settings import usual_recipe

Changes = dict[str, Any]


def choose_kernel(document: Document, name: str) -> Changes:
    """A named kernel with its starting values: γ means something else in each family."""
    start, previous = KERNELS[name].start, KERNELS.get(svm_of(document.recipe).kernel)
    if start or (previous and not previous.start):
        return {"kernel": name, **start}
    usual = svm_of(usual_recipe(document)).gamma
    return {"kernel": name, "gamma": usual if document.is_drawing else "scale"}


def choose_margin(recipe: Recipe, margin: MarginKind, fit: Fit | None) -> Changes:
    """Cost, budget and ν take over from each other at the same solution, where the fit tells it."""
    hinge = {"loss": "hinge", "landmarks": None}  # All but the cost need the exact hinge.
    if margin == "hard":
        return {"C": math.inf, "budget": None, **hinge}
    solved = if_svm(fit) if fit is not None and fit.model is not None else None
    svm = svm_of(recipe)
    cost = svm.C if math.isfinite(svm.C) else 1.0
    if margin == "budget":
        slack = solved.budget_needed if solved else None
        return {"C": cost, "budget": 10.0 if slack is None else _rounded(slack), **hinge}
    if margin == "nu":
        # Rounded down, as the largest ν is a common one.
        share = math.floor(solved.nu * 1e4 + 1e-6) / 1e4 if solved and solved.nu else 0.0
        return {"C": cost, "nu": share or 0.2, **hinge}
    if solved and solved.cost and math.isfinite(solved.cost):
        cost = _rounded(solved.cost)
    return {"C": cost, "budget": None}


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")
