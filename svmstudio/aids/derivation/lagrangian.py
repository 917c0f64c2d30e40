"""The Lagrangian of a fit and its derivatives, with one multiplier moved if the user wishes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.aids.derivation.illustration import Illustration, Subject, rounded, vector
from svmstudio.aids.shared.machines import normal_of
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.tex import Line, Piece, Plain, live, own_cost, signed
from svmstudio.aids.shared.wording import figure, subscript
from svmstudio.core.arrays import Floats
from svmstudio.session.aids.sketch import Sketch

_MOST_ENTRIES = 3


@dataclass(frozen=True, eq=False)
class Lagrangian:
    """w, b, ξ and μ are the fit's. So is `alpha`, except perhaps at the position `row`."""

    terms: Terms
    row: int
    alpha: Floats

    @classmethod
    def of(cls, subject: Subject) -> Self:
        """The row is the selected one, or else the free support vector with the largest α."""
        terms = subject.hinge_terms
        is_free = (terms.alpha > 0) & (terms.alpha < terms.costs)
        row = int([*subject.selected, np.lexsort((terms.alpha, is_free))[-1]][0])
        alpha = terms.alpha.copy()
        alpha[row] = max(alpha[row] + subject.chosen.nudge * alpha.max(), 0.0)
        return cls(terms, row, alpha)

    @property
    def moved(self) -> float:
        return float(self.alpha[self.row] - self.terms.alpha[self.row])

    @property
    def mu(self) -> Floats:
        return self.terms.costs - self.terms.alpha

    @property
    def parts(self) -> list[float]:
        """The terms that add up to L, in the order in which they are written."""
        terms = self.terms
        if terms.hard:
            return [terms.penalty_term, -float(self.alpha @ (terms.margins - 1))]
        spare = terms.margins - 1 + terms.slack
        priced = -float(self.alpha @ spare), -float(self.mu @ terms.slack)
        return [terms.penalty_term, terms.loss_term, *priced]


def illustrate(subject: Subject) -> Illustration:
    found = Lagrangian.of(subject)
    terms, row = found.terms, found.row
    number = int(terms.ids[row]) + 1
    cost = own_cost(terms)
    written: tuple[Piece, ...] = (
        rf"+ \sum_i \, {cost} \, \slack_i",
        r"- \sum_i \, \alpha_i [y_i f(\mathbf{x}_i) - 1 + \slack_i]",
        r"- \sum_i \, \mu_i \slack_i",
    )
    if terms.hard:
        written = (r"- \sum_i \, \alpha_i [y_i f(\mathbf{x}_i) - 1]",)
    first, *others, total = rounded([*found.parts, sum(found.parts)])
    signs = "-" if terms.hard else "+--"
    added = (
        signed(value) if value else (sign, live(0))
        for sign, value in zip(signs, others, strict=True)
    )
    minus, plus = (float(found.alpha[terms.y == y].sum()) for y in (-1, 1))
    lines = [
        Line((r"L = \frac{1}{2} \| \w \|^2", *written)),
        Line((("L =", live(first)), *added, ("=", live(total)))),
        _along_normal(found, normal_of(subject.fitted.model, terms.position)),
        _difference(r"{\partial} L / {\partial} \b = {-\sum_i \, \alpha_i y_i}", minus, plus),
    ]
    if not terms.hard:
        own = r"{\partial} L / {\partial} \slack_i = " + rf"{cost} - \alpha_i - \mu_i"
        numbers = terms.costs[row], found.alpha[row], found.mu[row]
        lines.append(_difference(own.replace("_i", f"_{{{number}}}"), *numbers))
    remark = "At the fit's own multipliers every derivative is 0."
    if found.moved:
        tried, own = figure(found.alpha[row]), figure(terms.alpha[row])
        remark = f"α{subscript(number)} is {tried} in place of {own}, so the derivatives are not 0."
    if terms.budget is not None and not terms.hard:
        remark += " The cost is the one that the budget comes to."
    sketch = Sketch(subject.numbered(np.array([row]), "violet"))
    return Illustration((tuple(lines),), remark=remark, sketch=sketch)


def _difference(formula: str, first: float, *others: float) -> Line:
    *shown, rest = rounded([first, *others, first - sum(others)])
    taken = (("-", live(value)) for value in shown[1:])
    return Line((formula, ("=", live(shown[0])), *taken, ("=", live(rest))))


def _along_normal(found: Lagrangian, normal: Floats | None) -> Line:
    """Where w is too long to write, the length of the derivative stands in for it."""
    terms, start = found.terms, r"{\partial} L / {\partial} \w = \w - \sum_i \, \alpha_i y_i"
    if normal is None or len(normal) > _MOST_ENTRIES:
        point = terms.points[found.row][None]
        length = abs(found.moved) * np.sqrt(abs(terms.kernel.between(point, point).item()))
        features = r"\Phi(\mathbf{x}_i)" if normal is None else r"\mathbf{x}_i"
        return Line((f"{start} {features}", (Plain(" of length "), live(length))))
    # Σαy = 0, so the sum is the same about any centre, and about the rows' own it is exact.
    fitted = (terms.alpha * terms.y) @ (terms.points - terms.points.mean(axis=0))
    total = fitted + found.moved * terms.y[found.row] * terms.points[found.row]
    size = float(np.abs([normal, total]).max())
    own, summed, rest = (vector(rounded(each, size)) for each in (normal, total, normal - total))
    return Line((rf"{start} \mathbf{{x}}_i", ("=", own), ("-", summed), ("=", rest)))
