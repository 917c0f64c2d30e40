"""A kernel's value and the inner product of its features, worked out as formulas."""

import re

from svmstudio.aids.lift.features import Explicit
from svmstudio.aids.shared.kernel_tex import term_tex
from svmstudio.aids.shared.tex import Line, Plain, factor, live
from svmstudio.aids.shared.wording import ABOVE, BELOW, DIGITS, many
from svmstudio.learners.svm.kernels.composed import Features
from svmstudio.learners.svm.kernels.kernels import Polynomial
from svmstudio.session.geometry.view import Points

_MOST_PRODUCTS, _SOME = 6, 3
_X, _Z = r"\mathbf{x}", r"\mathbf{z}"


def feature_lines(explicit: Explicit) -> list[Line]:
    x, z = map(_vector, explicit.pair)
    lines = [
        _mapping(explicit),
        Line(((_X, "=", x), (Plain("  and  "), _Z, "=", z))),
        Line((f"K({_X}, {_Z})", *_worked_kernel(explicit), ("=", live(explicit.value, 6)))),
    ]
    if explicit.mapped is not None and explicit.product is not None:
        inner = rf"\langle \Phi({_X}), \Phi({_Z}) \rangle"
        lines.append(Line((inner, *_products(explicit.mapped), ("=", live(explicit.product, 6)))))
    return lines


def _mapping(explicit: Explicit) -> Line:
    count = f"{many(explicit.width)} feature{'s' * (explicit.width != 1)}"
    if not explicit.written:
        words = f"has {count}, made from those of the kernel's parts"
        return Line((rf"\Phi({_X})", Plain(words)))
    if isinstance(explicit.kernel, Features):
        entries = [term_tex(term) for _, term in explicit.kernel.terms[: len(explicit.written)]]
    else:
        entries = list(map(_monomial, explicit.written))
    entries += [r"\ldots"] * (explicit.width > len(entries))
    entries[0] = f"({entries[0]}"
    listed = *(f"{entry}," for entry in entries[:-1]), f"{entries[-1]})"
    return Line(((rf"\Phi({_X})", "="), *listed, Plain(f"  {count}")))


def _monomial(written: str) -> str:
    """√2·x₁x₂² as TeX."""
    tex = re.sub(r"√(\d+)", r"\\sqrt{\1}", written).replace("·", r"\,")
    tex = re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", tex)
    tex = re.sub(f"[{ABOVE}]+", r"^{\g<0>}", re.sub(f"[{BELOW}]+", r"_{\g<0>}", tex))
    return tex.translate(str.maketrans(BELOW + ABOVE, 2 * DIGITS))


def _vector(values: Points) -> str:
    entries = [live(value, 3) for value in values[:_SOME]] + [r"\ldots"] * (len(values) > _SOME)
    return "(" + r",\ ".join(entries) + ")"


def _worked_kernel(explicit: Explicit) -> list[tuple[str, ...]]:
    if not isinstance(kernel := explicit.kernel, Polynomial):
        return []
    inner, power = factor(explicit.pair[0] @ explicit.pair[1], 3), f"^{{{kernel.degree}}}"
    return [
        ("=", rf"(\gamma \langle {_X}, {_Z} \rangle + c){power}"),
        ("=", rf"({live(kernel.gamma, 3)} \cdot {inner} + {live(kernel.coef0, 3)}){power}"),
    ]


def _products(mapped: Points) -> list[tuple[str, ...]]:
    whole = mapped.shape[1] <= _MOST_PRODUCTS
    pairs = (mapped if whole else mapped[:, :_SOME]).T
    terms = [rf"{factor(x, 3)} \cdot {factor(z, 3)}" for x, z in pairs] + [r"\ldots"] * (not whole)
    return [("+" if place else "=", term) for place, term in enumerate(terms)]
