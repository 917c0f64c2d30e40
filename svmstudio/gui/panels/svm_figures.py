"""The figures of the Result panel that only an SVM has."""

from collections.abc import Callable
from typing import NamedTuple

from svmstudio.learners.learner import Fit, Recipe
from svmstudio.learners.svm.learner import SVM, if_svm
from svmstudio.learners.svm.result import SVMFit

GAP_TIP = (
    "The duality gap bounds how far the objective can be from the best possible, "
    "as a share of it. Only a convex problem has one."
)


class SVMFigure(NamedTuple):
    key: str  # what lessons call it
    read: Callable[[SVMFit], float | str | None]
    tip: str = ""  # without one, the glossary's meaning


SVM_FIGURES = {
    "Support vectors": SVMFigure(
        "support_vectors",
        lambda fit: fit.support_count,
    ),
    "free, bound": SVMFigure(
        "free_and_bound",
        lambda fit: f"{fit.free.sum():,}, {fit.bound.sum():,}",
    ),
    "Margin width": SVMFigure(
        "margin_width",
        lambda fit: fit.margin_width,
        r"2/‖\w‖, from one dashed line to the other, in the kernel's feature space after scaling. "
        "It needs two classes and a positive semi-definite kernel.",
    ),
    "Total slack": SVMFigure(
        "total_slack",
        lambda fit: fit.total_slack,
        r"Σ\slack: how far all points together reach past their margin.",
    ),
    "Equal to cost": SVMFigure(
        "equal_cost",
        lambda fit: fit.cost,
        "The cost that gives the same solution as this budget or ν.",
    ),
}


def svm_figures(fit: Fit | None, recipe: Recipe) -> dict[str, float | str | None]:
    """Those that apply to this recipe, by name. They have no value until there is a model."""
    if not isinstance(svm := recipe.learner, SVM) or svm.loss == "logistic" or svm.landmarks:
        return {}
    solved = if_svm(fit) if fit and fit.model else None
    is_soft = svm.margin != "hard"
    applies = {
        "free, bound": svm.loss == "hinge" and is_soft,
        "Margin width": not (fit and fit.model and len(fit.model.classes) > 2),
        "Total slack": is_soft,
        "Equal to cost": svm.margin in ("budget", "nu"),
    }
    return {
        name: figure.read(solved) if solved else None
        for name, figure in SVM_FIGURES.items()
        if applies.get(name, True)
    }


def gap_of(fit: Fit) -> str:
    """Words to follow the status."""
    if (svm := if_svm(fit)) is None or svm.duality_gap is None:
        return ""
    return f", gap {abs(svm.duality_gap):.0e}".replace("e-0", "e-").replace("0e+00", "0")
