"""The third coordinate, a term of x1 and x2: as a kernel, as it is shown and as it is typed."""

import re
from functools import lru_cache

import numpy as np

from svmstudio.aids.shared.wording import ABOVE, BELOW, DIGITS, subscript, superscript
from svmstudio.core.errors import SVMStudioError
from svmstudio.learners.svm.kernels.composed import Features
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.kernels.tokens import ExpressionError


@lru_cache(maxsize=32)
def lifted_kernel(term: str) -> Features:
    """That of x1, x2 and the term. Its text is what a Recipe takes."""
    try:
        kernel = parse_kernel(f"features(x1, x2, {term})")
    except ExpressionError as error:
        raise SVMStudioError(f"“{term}” is not a term. {error.reason}") from error
    if not isinstance(kernel, Features) or len(kernel.terms) != 3:
        raise SVMStudioError(f"“{term}” is not one term. There is room for one, such as x1*x2.")
    try:
        kernel.lift(np.ones((1, 2)))
    except SVMStudioError as error:
        raise SVMStudioError(f"The term “{term}” may use only x1 and x2.") from error
    return kernel


def has_terms_of(kernel: Kernel, wanted: Kernel) -> bool:
    """Whether both are lists of the same features, however those were typed."""
    if not (isinstance(kernel, Features) and isinstance(wanted, Features)):
        return False
    return [term for _, term in kernel.terms] == [term for _, term in wanted.terms]


def typeset(term: str) -> str:
    """x1^2*x2 as x₁²x₂."""
    text = re.sub(r"(?<![a-z])x([0-9]+)", lambda found: "x" + subscript(found[1]), term)
    text = re.sub(r"\^([0-9]+)(?![0-9.e]|\s*\^)", lambda found: superscript(found[1]), text)
    return re.sub(r"\s*\*\s*(?=x)", "", text.replace("**", "^")).replace("*", "·").replace("-", "−")


def as_typed(term: str) -> str:
    """The reverse of `typeset`, which also reads 2x1 and x1x2 as products."""
    text = re.sub(f"[{ABOVE}]+", lambda found: f"^{found[0]}", term.strip())
    text = text.translate(str.maketrans(BELOW + ABOVE + "−·", 2 * DIGITS + "-*"))
    return re.sub(r"(?<=[0-9)])\s*(?=x[0-9])", "*", text)
