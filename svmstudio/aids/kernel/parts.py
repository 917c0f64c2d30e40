"""The pieces that the kernel editor offers, and what each does to the text."""

from dataclasses import dataclass

from svmstudio.learners.svm.kernels.composed import Power, Product, Scaled, Sum
from svmstudio.learners.svm.kernels.expression import outline, parse_kernel
from svmstudio.learners.svm.kernels.tokens import ExpressionError


@dataclass(frozen=True)
class Piece:
    """In the `text` of a rule, K stands for the kernel so far."""

    title: str
    text: str
    tip: str


PARTS = (
    Piece("linear", "linear", "The inner product ⟨x, z⟩."),
    Piece("poly", "poly(gamma=1, degree=2, coef0=1)", "The polynomial (γ⟨x, z⟩ + c)^d."),
    Piece("rbf", "rbf", "exp(−γr²). The γ slider sets it, unless you write rbf(gamma=2)."),
    Piece("laplace", "laplace", "exp(−γr), which has a sharp peak."),
    Piece("features", "features(x1, x2, x1^2)", "The inner product of terms that you choose."),
)
RULES = (
    Piece("K + …", "K + linear", "A sum of PSD kernels is PSD: it has the features of both."),
    Piece("K × …", "K * linear", "A product of PSD kernels is PSD: its features are products."),
    Piece("2 K", "2 * K", "A positive multiple of a PSD kernel is PSD."),
    Piece("K²", "K^2", "A whole power of a PSD kernel is PSD, being a repeated product."),
    Piece("exp K", "exp(K)", "exp of a PSD kernel is PSD, being a sum of its powers."),
)
BREAKERS = (
    Piece("sigmoid", "sigmoid(gamma=1, coef0=1)", "tanh(γ⟨x, z⟩ + c) is not PSD in general."),
    Piece("thin plate", "thin_plate(gamma=2)", "σ = 1/γ = 0.5 is too small for most data."),
    Piece("c < 0", "poly(gamma=1, degree=2, coef0=-1)", "A negative c subtracts a kernel."),
    Piece("K − K", "rbf(gamma=2) - 0.5*rbf(gamma=0.2)", "A difference of kernels need not be one."),
    Piece(
        "linear − 1",
        "poly(gamma=1, degree=1, coef0=-1)",
        "Not PSD, but centring removes the constant: the fit is that of the linear kernel.",
    ),
)


def with_rule(rule: Piece, text: str) -> str:
    """The rule applied to the kernel `text`, in brackets where it needs them."""
    text = text.strip()
    try:
        read = outline(text)
    except ExpressionError:
        return rule.text.replace("K", f"({text})")
    if not read.is_basic:
        return rule.text.replace("K", f"({read.formula})") + read.definitions
    kernel = parse_kernel(text)
    if str(kernel).startswith("features(") and not kernel.parts and "features" not in text.lower():
        text = f"features({text})"
    looser: tuple[type, ...] = (Sum, Scaled) if "*" in rule.text else ()
    if "^" in rule.text:
        looser = (Sum, Scaled, Product, Power)
    return rule.text.replace("K", f"({text})" if isinstance(kernel, looser) else text)


def awaits_part(text: str) -> bool:
    """Whether a part would continue this text, and not replace it."""
    return text.rstrip().endswith(("+", "-", "*", "/", "("))
