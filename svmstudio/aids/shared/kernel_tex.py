"""The LaTeX of kernels and of feature terms."""

from collections.abc import Callable

from svmstudio.aids.shared.tex import live, number, signed
from svmstudio.learners.svm.kernels import kernels, program, terms

# A quotient is bracketed as a factor, or what follows it would seem to divide too.
_SUM, _QUOTIENT, _PRODUCT, _POWER, _ATOM = range(5)
# LaTeX, and how tightly its outermost operation binds.
_Tex = tuple[str, int]
_DISTANCE = r"\| \mathbf{x} - \mathbf{z} \|"


def kernel_tex(kernel: kernels.Kernel) -> str:
    """K(x, z), with its numbers."""
    return program.follow(kernel.formula().steps, _comparison, _OPERATIONS)[0]


def _comparison(step: program.Step) -> _Tex:
    if step.lifted:
        return r"\langle \Phi(\mathbf{x}), \Phi(\mathbf{z}) \rangle", _ATOM
    is_dot = step.operation == program.DOT
    return r"\langle \mathbf{x}, \mathbf{z} \rangle" if is_dot else f"{_DISTANCE}^2", _ATOM


def _factor(x: _Tex) -> str:
    return f"({x[0]})" if x[1] == _SUM else x[0]


def _affine(x: _Tex, factor: float, offset: float = 0.0) -> str:
    scaled = x[0] if factor == 1 else rf"{live(factor)}\,{_factor(x)}"
    return f"{scaled} {' '.join(signed(offset))}" if offset else scaled


def _root(x: _Tex) -> str:
    return _DISTANCE if x[0] == f"{_DISTANCE}^2" else rf"\sqrt{{{x[0]}}}"


def _spline(x: _Tex, gamma: float, _: float) -> _Tex:
    length = rf"{live(gamma)}\,{_root(x)}"
    return rf"({length})^2 \log({length})", _PRODUCT


_OPERATIONS: dict[int, Callable[..., _Tex]] = {
    program.ADD: lambda x, y: (f"{x[0]} + {y[0]}", _SUM),
    program.MULTIPLY: lambda x, y: (rf"{_factor(x)} \cdot {_factor(y)}", _PRODUCT),
    program.AFFINE: lambda x, a, b: (_affine(x, a, b), _SUM),
    program.POWER: lambda x, a, _: (f"({x[0]})^{{{a:g}}}", _POWER),
    program.EXP: lambda x, a, _: (rf"\exp({_affine(x, a)})", _POWER),
    program.SQRT: lambda x, *_: (_root(x), _POWER),
    program.TANH: lambda x, *_: (rf"\tanh({x[0]})", _POWER),
    program.LOG: lambda x, *_: (rf"\log({x[0]})", _POWER),
    program.SPLINE: _spline,
}


def term_tex(term: terms.Term, *, as_factor: bool = False) -> str:
    """An explicit feature. As a factor a sum, a quotient or a negative one is bracketed."""
    return _bound(term, _PRODUCT if as_factor else _SUM)


def _bound(term: terms.Term, tightness: int) -> str:
    tex, own = _written(term)
    return tex if own >= tightness else f"({tex})"


def _written(term: terms.Term) -> _Tex:
    match term:
        case terms.Constant(value):
            tex = number(value, 6)
            return tex, _SUM if value < 0 or "^" in tex else _ATOM
        case terms.Variable(position):
            return f"x_{{{position}}}", _ATOM
        case terms.Operation("+" | "-" as sign, (left, right)):
            return f"{_bound(left, _SUM)} {sign} {_bound(right, _QUOTIENT)}", _SUM
        case terms.Operation("*", (left, right)):
            second = _bound(right, _PRODUCT)
            dot = r"\cdot" if second.lstrip("{")[0].isdigit() else r"\,"
            return f"{_bound(left, _PRODUCT)} {dot} {second}", _PRODUCT
        case terms.Operation("/", (left, right)):
            return f"{_bound(left, _PRODUCT)} / {_bound(right, _POWER)}", _QUOTIENT
        case terms.Operation("^", (left, right)):
            return f"{_bound(left, _ATOM)}^{{{_bound(right, _SUM)}}}", _POWER
        case terms.Operation("negative", (inner,)):
            return f"-{_bound(inner, _QUOTIENT)}", _SUM
        case terms.Operation("sqrt", (inner,)):
            return rf"\sqrt{{{_bound(inner, _SUM)}}}", _POWER
        case terms.Operation("abs", (inner,)):
            return f"|{_bound(inner, _SUM)}|", _ATOM
    return rf"\{term.name}({_bound(term.operands[0], _SUM)})", _POWER
