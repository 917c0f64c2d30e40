"""Which of the KKT conditions' cases each row of a machine is in."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmstudio.aids.shared.terms import Terms
from svmstudio.core.arrays import Indices, Mask
from svmstudio.learners.learner import Status

CaseKey = Literal["outside", "free", "touching", "inside", "misclassified", "right", "unsettled"]
_ROUNDING = 1e-9
# Where a bound row just touches the margin, y·f is exact only to the square root of the gap.
_TOUCHING = 1e-5


@dataclass(frozen=True)
class Case:
    """`rule` is what it says of α. It and `meaning` hold the notation's macros.

    A `rare` case is worth naming only when a row is in it.
    """

    key: CaseKey
    title: str
    rule: str
    meaning: str
    rare: bool = False


_OUTSIDE = Case(
    "outside",
    "Outside the margin",
    "α = 0",
    r"y·f ≥ 1 and \slack = 0. Deleting it changes nothing.",
)
_UNSETTLED = Case(
    "unsettled", "Not settled", "", "The solver stopped before α and y·f agreed.", rare=True
)
_HINGE = (
    _OUTSIDE,
    Case(
        "free", "On the margin", r"0 < α < \cost", r"A free support vector: y·f = 1 and \slack = 0."
    ),
    Case(
        "touching",
        "On margin, bound",
        r"α = \cost",
        r"y·f = 1: α = \cost does not imply \slack > 0.",
        True,
    ),
    Case(
        "inside",
        "Inside the margin",
        r"α = \cost",
        r"A bound support vector: 0 ≤ y·f < 1, \slack ≤ 1.",
    ),
    Case(
        "misclassified",
        "Misclassified",
        r"α = \cost",
        r"A bound support vector: y·f < 0, \slack > 1.",
    ),
)
_HARD = (_OUTSIDE, Case("free", "On the margin", "α > 0", "A support vector: y·f = 1."))
_SQUARED_HINGE = (
    _OUTSIDE,
    Case(
        "inside", "Inside the margin", r"α = 2·\cost·\slack", "0 ≤ y·f < 1. α grows with the slack."
    ),
    Case(
        "misclassified",
        "Misclassified",
        r"α = 2·\cost·\slack",
        r"y·f < 0 and \slack > 1. α has no upper bound.",
    ),
)
_LOGISTIC = (
    Case(
        "right", "On its own side", r"α ≤ \cost/2", r"y·f ≥ 0. α = \cost/(1 + exp(y·f)) is never 0."
    ),
    Case(
        "misclassified", "Misclassified", r"α > \cost/2", r"y·f < 0, and α = \cost/(1 + exp(y·f))."
    ),
)


@dataclass(frozen=True, eq=False)
class Cases:
    """`of_row` has positions in `kinds`, in the order of the Terms."""

    kinds: tuple[Case, ...]
    of_row: Indices

    @property
    def counts(self) -> dict[CaseKey, int]:
        counts = np.bincount(self.of_row, minlength=len(self.kinds)).tolist()
        return {kind.key: count for kind, count in zip(self.kinds, counts, strict=True)}

    def among(self, *keys: CaseKey) -> Mask:
        return np.asarray(np.array([kind.key in keys for kind in self.kinds])[self.of_row])


def cases_of(terms: Terms, tolerance: float) -> Cases:
    """α decides, since y·f is right only to within the solver's `tolerance`."""
    alpha, margins = terms.alpha, terms.margins
    wrong = margins < -_ROUNDING
    kinds: tuple[Case, ...]
    if terms.loss == "logistic":
        kinds, of_row = _LOGISTIC, wrong.astype(np.intp)
        off = np.abs(alpha / terms.costs - np.exp(-np.logaddexp(0.0, margins)))
    elif terms.loss == "squared_hinge":
        kinds, of_row = _SQUARED_HINGE, np.where(alpha > 0, 1 + wrong, 0)
        off = np.abs(alpha / (2 * terms.costs) - terms.slack)
    else:
        bound = alpha >= terms.costs
        kinds = _HARD if terms.hard else _HINGE
        by_margin = np.where(margins > 1 - _TOUCHING, 2, 3 + wrong)
        of_row = np.where(bound, by_margin, alpha > 0)
        off = np.maximum(np.where(bound, 0.0, 1 - margins), np.where(alpha > 0, margins - 1, 0.0))
    if terms.status is Status.stopped_early:
        of_row = np.where(off > tolerance, len(kinds), of_row)
    return Cases((*kinds, _UNSETTLED), of_row)
