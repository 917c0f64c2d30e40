"""The fitted function of one machine, as a formula with its numbers."""

import math
from collections import defaultdict

import numpy as np

from svmstudio.aids.points.problem_lines import AND, Pieces, kernel_pieces
from svmstudio.aids.shared.kernel_tex import term_tex
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.tex import Line, Piece, Plain, live, number, signed
from svmstudio.aids.shared.wording import short
from svmstudio.core.arrays import Floats
from svmstudio.data.prepare import NumberInput
from svmstudio.learners.svm.kernels.composed import Features
from svmstudio.learners.svm.kernels.kernels import Linear
from svmstudio.learners.svm.model import SVMModel
from svmstudio.storage.exports.equation import equations

_MOST_COLUMNS, _MOST_VECTORS, _LONGEST_NAME = 6, 5, 32
_F = r"f(\mathbf{x})"
MOST_FEATURES = 15
# The power of each column in a product.
Monomial = tuple[int, ...]


def function_lines(terms: Terms, model: SVMModel) -> list[Line]:
    kernel = terms.kernel
    if isinstance(kernel, Linear):
        lines = _linear(terms, model)
    elif isinstance(kernel, Features) and len(kernel.terms) <= MOST_FEATURES:
        features = [term_tex(term, as_factor=True) for _, term in kernel.terms]
        lines = _weighted_sum(terms, model, terms.b, features, feature_weights(terms).tolist())
    elif polynomial := polynomial_of(terms):
        constant, *weights = polynomial.values()
        features = [_monomial(powers) for powers in polynomial][1:]
        lines = _weighted_sum(terms, model, constant, features, weights)
    else:
        lines = _expansion(terms, model)
    other = "the rest" if terms.negative is None else short(terms.negative, _LONGEST_NAME)
    rule = (
        (Plain(short(terms.positive, _LONGEST_NAME), muted=False), Plain("where")),
        f"{_F} > {number(model.threshold)}",
        (Plain(" and otherwise"), Plain(other, muted=False)),
    )
    return [*lines, Line(rule, "predicts" if len(model.pairs) == 1 else "speaks for")]


def _linear(terms: Terms, model: SVMModel) -> list[Line]:
    equation = equations(model)[terms.position]
    names, weights = zip(*equation.weights, strict=True)
    sway = np.abs(feature_weights(terms)) * terms.points.std(axis=0)
    shown = list(range(len(names)))
    if len(names) > _MOST_COLUMNS:
        shown = np.argsort(-sway, kind="stable")[:_MOST_COLUMNS].tolist()
    digits = equation.digits
    pieces: Pieces = (
        (_F, "=", live(equation.intercept, digits)),
        *((*signed(weights[at], digits), _column(names[at], at)) for at in shown),
    )
    if left := len(names) - len(shown):
        pieces += (("+", Plain(f"{left:,} more, each moving f less")),)
    lines = [Line(pieces, "in own units" if _is_scaled(model) else "fitted")]
    solved: Pieces = ((r"\| \w \|", "=", live(math.sqrt(max(terms.norm_squared, 0.0)))),)
    if len(names) <= 4:
        listed = r",\ ".join(live(weight) for weight in feature_weights(terms).tolist())
        solved = ((r"\w", "=", f"({listed})"),)
    solved += ((AND, r"\b", "=", live(terms.b, digits)),)
    if _is_scaled(model):
        solved += (Plain("  on the scaled columns"),)
    return [*lines, Line(solved, "with")]


def _weighted_sum(
    terms: Terms, model: SVMModel, constant: float, features: list[str], weights: list[float]
) -> list[Line]:
    # Where large terms cancel, four digits of each would leave none of f.
    size = np.abs(feature_weights(terms) * terms.kernel.lift(terms.points.mean(axis=0)))
    lost = int(math.log10(np.nan_to_num(size, posinf=0.0).max(initial=1.0)))
    digits = min(4 + lost, 17)
    pieces: Pieces = (
        (_F, "=", live(constant, digits)),
        *((*signed(w, digits), *_factor(tex)) for w, tex in zip(weights, features, strict=True)),
    )
    names = model.preparation.output_names
    key: Pieces = tuple(
        (f"x_{{{at + 1}}}", Plain(f"is {short(name, _LONGEST_NAME)}  "))
        for at, name in enumerate(names[:_MOST_COLUMNS])
        if name != f"x{at + 1}"
    )
    if len(names) > _MOST_COLUMNS:
        key += (Plain("and so on  "),)
    if _is_scaled(model):
        key += (Plain("(scaled, not in the data's own units)"),)
    return [Line(pieces, "fitted"), *([Line(key, "where")] if key else [])]


def _expansion(terms: Terms, model: SVMModel) -> list[Line]:
    count = int(np.count_nonzero(terms.alpha))
    largest = np.argsort(-terms.alpha, kind="stable")[: min(count, _MOST_VECTORS)]
    pieces: Pieces = (
        (_F, "=", live(terms.b)),
        *(
            (*signed(terms.alpha[at] * terms.y[at]), _bump(terms.ids[at] + 1))
            for at in largest.tolist()
        ),
    )
    if left := count - len(largest):
        pieces += (("+", Plain(f"{left:,} more, none with a larger α")),)
    row = "is row i, scaled" if _is_scaled(model) else "is row i"
    return [
        Line((_F, "=", rf"\b + \sum_i \, \alpha_i y_i {_bump('i')}"), "in general"),
        Line(pieces, "fitted"),
        Line((*kernel_pieces(terms), (AND, r"\mathbf{x}_i", Plain(row))), "where"),
    ]


def _bump(row: object) -> str:
    return rf"K(\mathbf{{x}}_{{{row}}}, \mathbf{{x}})"


def _monomial(powers: Monomial) -> str:
    return " ".join(
        f"x_{{{column}}}" + (f"^{{{power}}}" if power > 1 else "")
        for column, power in enumerate(powers, 1)
        if power
    )


def _factor(tex: str) -> tuple[str, ...]:
    return (r"\cdot", tex) if tex[0].isdigit() else (tex,)


def _column(name: str, position: int) -> Piece:
    if name == f"x{position + 1}":
        return f"x_{{{position + 1}}}"
    return Plain(
        short(name, _LONGEST_NAME) if name.isidentifier() else f"[{short(name, _LONGEST_NAME)}]",
        muted=False,
    )


def _is_scaled(model: SVMModel) -> bool:
    return any(
        isinstance(used, NumberInput) and (used.offset, used.scale) != (0, 1)
        for used in model.preparation.inputs
    )


def feature_weights(terms: Terms) -> Floats:
    """w, with f = b + ⟨w, Φ(x)⟩ for the kernel's own `lift`."""
    machine = terms.machine
    if machine.normal is not None:
        return machine.normal
    return np.asarray(machine.coefficients @ terms.kernel.lift(machine.vectors))


def polynomial_of(terms: Terms) -> dict[Monomial, float] | None:
    """f multiplied out, lowest degree first, or None if it is no polynomial or a long one."""
    kernel, columns = terms.kernel, terms.points.shape[1]
    if kernel.contains(Features) or kernel.lift_width(columns) > MOST_FEATURES:
        return None
    # Each feature is a multiple of one monomial. Doubling a column shows its power in it.
    multiples = kernel.lift(np.ones(columns))
    present = multiples != 0
    powers = np.log2(kernel.lift(1 + np.eye(columns))[:, present] / multiples[present])
    found: dict[Monomial, float] = defaultdict(float, {(0,) * columns: terms.b})
    weights = (feature_weights(terms) * multiples)[present]
    for monomial, weight in zip(np.rint(powers.T).astype(int).tolist(), weights, strict=True):
        found[tuple(monomial)] += float(weight)
    return dict(sorted(found.items(), key=lambda item: (sum(item[0]), [-p for p in item[0]])))
