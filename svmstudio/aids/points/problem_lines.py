"""The primal and the dual problem of one machine, as formulas with its numbers."""

import numpy as np

from svmstudio.aids.points.point_table import objectives
from svmstudio.aids.shared.kernel_tex import kernel_tex, term_tex
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.tex import Line, Piece, Plain, live, own_cost, signed
from svmstudio.learners.svm.kernels.composed import Features, Powers
from svmstudio.learners.svm.kernels.kernels import Linear
from svmstudio.learners.svm.model import SVMModel

Pieces = tuple[Piece | tuple[Piece, ...], ...]
_DIGITS = 5
_PENALTY = r"\frac{1}{2} \| \w \|^2"
_MARGIN = r"y_i f(\mathbf{x}_i)"
_QUADRATIC = r"\frac{1}{2} \sum_{i,j} \, \alpha_i \alpha_j y_i y_j K(\mathbf{x}_i, \mathbf{x}_j)"
_LOSSES = {
    "hinge": r"\slack_i",
    "squared_hinge": r"\slack_i^2",
    "logistic": rf"\log(1 + \exp({{-{_MARGIN}}}))",
}
AND = Plain("  and  ")
_WEIGHT = ((AND, "s_i", Plain("is its row weight × class weight")),)


def primal_lines(terms: Terms, model: SVMModel) -> list[Line]:
    weight = "s_i" if terms.is_weighted else ""
    penalty = live(terms.penalty_term, _DIGITS)
    objective: Pieces = (_PENALTY,)
    limits: Pieces = (rf"{_MARGIN} \geq 1 - \slack_i", (AND, r"\slack_i \geq 0"))
    value: Pieces = (penalty,)
    if terms.hard:
        limits = (rf"{_MARGIN} \geq 1", Plain("  for every row"))
    elif terms.budget is not None:
        total = rf"\sum_i \, {weight} \slack_i"
        limits += ((AND, total, r"\leq", live(terms.budget, 6)),)
        value += ((Plain("  with  "), total, "=", live(terms.total_slack, _DIGITS)),)
    else:
        cost = live(terms.cost, 6)
        objective += (("+", r"\cost", rf"\sum_i \, {weight} {_LOSSES[terms.loss]}"),)
        losses = live(terms.loss_term / terms.cost, _DIGITS)
        value += (("+", cost, r"\times", losses), ("=", live(terms.primal, _DIGITS)))
        limits = {"hinge": limits, "squared_hinge": limits[:1], "logistic": ()}[terms.loss]
    features = r"\mathbf{x}" if isinstance(terms.kernel, Linear) else r"\Phi(\mathbf{x})"
    where: Pieces = (rf"f(\mathbf{{x}}) = \langle \w, {features} \rangle + \b",)
    if not isinstance(terms.kernel, Linear):
        where += (Plain("  on the kernel's features Φ"),)
    if not terms.hard and terms.budget is None:
        where += ((AND, r"\cost", "=", live(terms.cost, 6)),)
    if weight:
        where += _WEIGHT
    lines = [
        Line(objective, "minimise"),
        Line(limits, "subject to"),
        Line(where, "where"),
        Line(value, "at this fit"),
    ]
    return [line for line in lines if line.pieces]


def dual_lines(terms: Terms, model: SVMModel) -> list[Line]:
    weighted, cost = terms.is_weighted, own_cost(terms)
    total = float(terms.alpha.sum())
    objective: Pieces = (r"\sum_i \, \alpha_i", ("-", _QUADRATIC))
    bounds = rf"0 \leq \alpha_i \leq {cost}"
    value: Pieces = (live(total, _DIGITS), signed(-terms.penalty_term, _DIGITS))
    given: Pieces = ((AND, r"\cost", "=", live(terms.cost, 6)),)
    found: Pieces = ()
    if terms.hard:
        bounds, given = r"\alpha_i \geq 0", ()
    elif terms.budget is not None:
        objective += (("-", r"\cost \cdot \budget"),)
        value += (("-", live(terms.cost * terms.budget, _DIGITS)),)
        found = ((Plain("  with the best  "), r"\cost", "=", live(terms.cost)),)
        given = ((AND, r"\budget", "=", live(terms.budget, 6)),)
    elif terms.loss == "squared_hinge":
        objective += (("-", rf"\sum_i \, \alpha_i^2 / (4 \, {cost})"),)
        value += (signed(-float(np.sum(terms.alpha**2 / (4 * terms.costs))), _DIGITS),)
        bounds = r"\alpha_i \geq 0"
    elif terms.loss == "logistic":
        share = r"\alpha_i / (\cost \, s_i)" if weighted else r"\alpha_i / \cost"
        objective = (rf"\sum_i \, {cost} \, h({share})", *objective[1:])
        bounds = rf"0 < \alpha_i < {cost}"
        value = (live(terms.dual + terms.penalty_term, _DIGITS), *value[1:])
    value += (("=", live(objectives(terms)[1], _DIGITS)), *found)
    where = kernel_pieces(terms) + given
    if weighted:
        where += _WEIGHT
    lines = [
        Line(objective, "maximise"),
        Line((bounds, (AND, r"\sum_i \, \alpha_i y_i = 0")), "subject to"),
        Line(where, "where"),
    ]
    if terms.loss == "logistic":
        lines.append(Line((r"h(p) = {-p \log p} - (1 - p) \log(1 - p)",)))
    return [*lines, Line(value, "at this fit")]


def kernel_pieces(terms: Terms) -> Pieces:
    kernel = terms.kernel
    pieces: Pieces = ((r"K(\mathbf{x}, \mathbf{z})", "=", kernel_tex(kernel)),)
    if isinstance(kernel, Features) and len(kernel.terms) <= 8:
        listed = ", ".join(term_tex(term) for _, term in kernel.terms)
        return *pieces, (AND, rf"\Phi(\mathbf{{x}}) = ({listed})")
    if isinstance(kernel, Powers):
        return *pieces, Plain(f"  with all powers up to {kernel.degree} in Φ")
    return pieces
