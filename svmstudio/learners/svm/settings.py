"""What can be chosen about an SVM."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import Setting, Span, choice, number, positive, require, whole
from svmstudio.learners.multiclass import Multiclass
from svmstudio.learners.svm.kernels.expression import outline
from svmstudio.learners.svm.kernels.kernels import KERNELS, MAX_DEGREE

Loss = Literal["hinge", "squared_hinge", "logistic"]
MarginKind = Literal["cost", "budget", "nu", "hard"]
# Each step of an approximate fit factorises a square of this size.
MAX_LANDMARKS = 5000


def _read_kernel(text: str) -> str:
    """A misspelt kernel is found as it is typed, before any table is read."""
    outline(text)
    return text


@dataclass(frozen=True)
class SVMSettings:
    kernel: Annotated[
        str,
        Setting(
            f"{', '.join(KERNELS)}, or an expression such as 'rbf(gamma=2) + 0.5*linear' "
            "or '(1 + <x,z>)^2'",
            "a name or an expression",
            lambda value: isinstance(value, str),
            _read_kernel,
            contrasted=("linear", "poly", "rbf"),
        ),
    ] = "rbf"
    C: Annotated[
        float,
        number(
            "the price of a point inside the margin: a larger one narrows it; inf makes it hard",
            "a number above 0 (inf for a hard margin)",
            lambda value: value > 0,
            label=r"\CostC",
            contrasted=(0.01, 1.0, 100.0),
            span=Span(1e-3, 1e4, 700, logarithmic=True),
            in_search="tried",
        ),
    ] = 1.0
    gamma: Annotated[
        float | Literal["scale"],
        positive(
            "scales the kernel: with a larger gamma the boundary can bend more sharply",
            {"scale": "scale"},
            label="γ",
            contrasted=(0.01, 0.1, 1.0, 10.0),
            span=Span(1e-3, 1e3, 700, logarithmic=True),
            in_search="tried",
        ),
    ] = "scale"
    degree: Annotated[
        int,
        whole(
            "the highest power in the polynomial",
            1,
            MAX_DEGREE,
            label="Degree d",
            contrasted=(1, 2, 3, 5),
            span=Span(1, 10, 9, whole=True),
            in_search="tried",
        ),
    ] = 3
    coef0: Annotated[
        float,
        number(
            "added to the inner product; with 0 a polynomial has only its highest power",
            "a finite number",
            math.isfinite,
            label="Constant c",
            span=Span(-5, 5, 200),
        ),
    ] = 0.0
    loss: Annotated[
        Loss,
        choice(
            "what a point pays for its slack; logistic gives kernel logistic regression",
            Loss,
            label="Loss",
        ),
    ] = "hinge"
    budget: Annotated[
        float | None,
        number(
            "a limit on the total slack, in place of the cost: a larger budget is a smaller cost",
            "finite and 0 or more",
            lambda value: 0 <= value < math.inf,
            {"none": None},
            label=r"Slack \budgetC",
            span=Span(0.1, 1e4, 700, logarithmic=True),
            in_search="unused",
        ),
    ] = None
    nu: Annotated[
        float | None,
        number(
            "in place of the cost: at most this share of the points lie inside the margin, "
            "and at least this share are support vectors",
            "above 0 and at most 1",
            lambda value: 0 < value <= 1,
            {"none": None},
            label="Share ν",
            span=Span(0.01, 1, 99),
            in_search="unused",
        ),
    ] = None
    multiclass: Annotated[
        Multiclass,
        choice(
            "a vote among machines for each pair of classes, or one for each against the rest",
            Multiclass,
            label="Classes",
            titles=("One-vs-one", "One-vs-all"),
        ),
    ] = "ovo"
    tol: Annotated[float, positive("the largest KKT violation allowed")] = 1e-3
    landmarks: Annotated[
        int | None,
        whole(
            "fit an approximate model on this many landmark rows, which is quick on a large table",
            2,
            MAX_LANDMARKS,
            {"none": None},
            label="Landmarks",
        ),
    ] = None

    @property
    def approximation(self) -> str:
        if self.landmarks is None:
            return ""
        return (
            f"This model is approximate: it is built on at most {self.landmarks:,} landmark rows, "
            "and is not the exact SVM."
        )

    @property
    def margin(self) -> MarginKind:
        if self.budget is not None:
            return "budget"
        if self.nu is not None:
            return "nu"
        return "hard" if math.isinf(self.C) else "cost"

    def check_together(self) -> None:
        if self.landmarks is not None and self.margin != "cost":
            other = {"hard": "a hard margin", "budget": "a slack budget", "nu": "ν"}[self.margin]
            raise SVMStudioError(f"Landmarks need a finite cost C, and cannot go with {other}.")
        if self.nu is not None:
            require(self, "loss", self.loss == "hinge", "hinge when ν is given")
            require(self, "budget", self.budget is None, "left out when ν is given")
        elif self.budget is not None:
            require(self, "loss", self.loss == "hinge", "hinge when there is a slack budget")
        elif self.loss == "logistic":
            require(self, "C", math.isfinite(self.C), "finite for the logistic loss")
