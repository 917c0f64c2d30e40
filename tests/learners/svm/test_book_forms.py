"""Kernels typed as books write them, against their values by NumPy."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from svmstudio import SVMClassifier, SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.kernels.expression import outline, parse_kernel
from svmstudio.learners.svm.kernels.kernels import RBF, Laplace, Linear, Polynomial, Sigmoid
from svmstudio.learners.svm.kernels.saved_form import kernel_from_json, kernel_to_json
from svmstudio.learners.svm.kernels.tokens import ExpressionError
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.learners.svm.solver.gram import Gram

X = np.random.default_rng(0).normal(size=(60, 2))
Y = (X[:, 0] * X[:, 1] > 0).astype(int)
DOT, R = X @ X.T, cdist(X, X)
SPELLINGS = {
    Linear(): "<x,z> ⟨x,\u00a0z⟩ x·z x'z x^Tz xᵀz x^T_y x'*y x.z x.T@z dot(x,y) <x,x'> x'·x"
    r" x^Tx' u'*v x_i^Tx_j \langle_x,z\rangle x^{\top}z",
    Polynomial(1.0, 2, 1.0): "(1_+_<x,z>)^2 (x·z+1)² K(x,z)=(1+x'z)**2 [1+⟨𝑥,𝑧⟩]^{2}",
    Polynomial(2.0, 3, -1.0): "(2<x,z>-1)^3 (2x·z−1)^d",
    Polynomial(0.5, 3, 0.25): "(γ⟨x,z⟩+c)ᵈ (gamma*u'*v+coef0)^degree",
    RBF(1.0): "exp(-|x-z|^2) exp(-||x-z||^2) exp(−‖x_−_z‖²) e^(-|x-x'|^2) exp(-(x-z)^2)"
    " exp(-(x-y)'(x-y)) exp(-‖z-x‖₂²) exp(-norm(x-z)^2) 1/exp(|x-z|^2) exp(-<x-z,x-z>)",
    RBF(0.5): r"exp(-γ‖x−z‖²) exp(-1/2|x-z|^2) sqrt(rbf(gamma=1))"
    r" \exp\left(-\gamma\|x-z\|^2\right)",
    RBF(2.0): "exp(-|x-z|^2/(2*0.5^2)) exp(-|x-z|^2/(2*sigma^2)),sigma=0.5"
    " exp(-‖x−z‖²/2σ²),_where_σ=1/2",
    Laplace(0.25): "exp(-|x-z|/4) exp(-sqrt(|x-z|^2)/s);s=4",
    Sigmoid(2.0, -1.0): "tanh(2<x,z>-1) tanh(-1+x'z*2)",
}
# Each with its values, and whether it is PSD ("yes"), only so when centred, or not provably.
FORMS = {
    "1/(1+|x-z|^2)": (1 / (1 + R**2), "yes"),
    "1/sqrt(|x-z|^2 + 4)": (1 / np.sqrt(R**2 + 4), "yes"),
    "(1 + |x-z|^1.5/3)^-2": ((1 + R**1.5 / 3) ** -2, "yes"),
    "exp(-|x-z|^0.1)": (np.exp(-(R**0.1)), "yes"),
    "exp(<x,z> - 1)/2 + rbf*x·z": (np.exp(DOT - 1) / 2 + np.exp(-(R**2)) * DOT, "yes"),
    "2^(-|x-z| - |x-z|^2)": (2 ** (-R - R**2), "yes"),
    "1 - (1 - rbf)": (np.exp(-(R**2)), "yes"),
    "-|x-z|": (-R, "centred"),
    "linear - 1": (DOT - 1, "centred"),
    "-log(1 + |x-z|^2)": (-np.log1p(R**2), "centred"),
    "-sqrt(|x-z|^2 + 1)": (-np.sqrt(R**2 + 1), "centred"),
    "|x-z|^2": (R**2, "no"),
    "-|x-z|^3": (-(R**3), "no"),
    "exp(-|x-z|^4)": (np.exp(-(R**4)), "no"),
    "1/(1+|x-z|^4)": (1 / (1 + R**4), "no"),
    "rbf - linear": (np.exp(-(R**2)) - DOT, "no"),
    "sqrt(1 + <x,z>^2)": (np.sqrt(1 + DOT**2), "no"),
    "|<x,z>|": (np.abs(DOT), "no"),
    "tanh(3rbf)": (np.tanh(3 * np.exp(-(R**2))), "no"),
    "(<x,z> - 20)^-3": ((DOT - 20) ** -3.0, "no"),
}


def least_eigenvalues(matrix):
    """Of the matrix and of the centred one, as shares of its largest value."""
    centring = np.eye(len(matrix)) - 1 / len(matrix)
    both = np.linalg.eigvalsh([matrix, centring @ matrix @ centring])
    return both[:, 0] / max(np.abs(matrix).max(), 1.0)


def fitted(points, labels, text):
    return fit(Dataset.from_points(points, labels, "AB"), svm_recipe(kernel=text, scale="none"))


@pytest.mark.parametrize("kernel", SPELLINGS, ids=str)
def test_a_named_kernel_is_found_however_it_is_spelt(kernel):
    for spelt in SPELLINGS[kernel].split(" "):
        text = spelt if "x_i" in spelt else spelt.replace("_", " ")
        assert parse_kernel(text, 0.5, 3, 0.25) == kernel, text
        assert not outline(text).is_basic


@pytest.mark.parametrize("text", FORMS)
def test_a_formula_has_its_values_and_is_certified_only_if_convex(text):
    kernel, (expected, psd) = parse_kernel(text), FORMS[text]
    close = {"rtol": 1e-11, "atol": 1e-14}
    np.testing.assert_allclose(Gram.of(kernel, X).rows(np.arange(60), Task()), expected, **close)
    np.testing.assert_allclose(parse_kernel(str(kernel)).between(X[:, None], X), expected, **close)
    assert kernel_from_json(json.loads(json.dumps(kernel_to_json(kernel)))) == kernel
    assert (kernel.psd, kernel.conditionally_psd) == (psd == "yes", psd != "no")
    assert list(least_eigenvalues(expected) > -1e-12) == [psd == "yes", psd != "no"]
    assert fitted(X, Y, text).status is (Status.stationary if psd == "no" else Status.optimal)
    if psd != "no":
        ours = SVMClassifier(kernel=text, gamma=1, tol=1e-7).fit(X, Y).decision_function(X)
        theirs = SVC(kernel="precomputed", tol=1e-7).fit(expected, Y).decision_function(expected)
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


LEAVES = {"<x,z>": DOT, "|x-z|": R, "|x-z|^2": R**2, "rbf": np.exp(-(R**2))}
UNARY = {
    "-({})": np.negative,
    "1 + ({})": lambda k: 1 + k,
    "({}) - 0.5": lambda k: k - 0.5,
    "({})/3": lambda k: k / 3,
    "1/({})": lambda k: 1 / k,
    "({})^2": np.square,
    "({})^1.5": lambda k: k**1.5,
    "sqrt({})": np.sqrt,
    "exp({})": np.exp,
    "log({})": np.log,
}
BINARY = {"+": np.add, "-": np.subtract, "*": np.multiply}


def test_random_formulas_keep_their_values_and_no_proof_of_psd_is_false():
    random = np.random.default_rng(1)

    def made(depth):
        if not depth:
            return (text := random.choice(list(LEAVES))), LEAVES[text]
        text, values = made(depth - 1)
        if random.random() < 0.75:
            return (rule := random.choice(list(UNARY))).format(text), UNARY[rule](values)
        sign, (other, others) = random.choice(list(BINARY)), made(random.integers(depth))
        return f"({text}) {sign} ({other})", BINARY[sign](values, others)

    proved = 0
    with np.errstate(all="ignore"):
        for text, values in (made(random.integers(1, 6)) for _ in range(1000)):
            kernel = parse_kernel(str(text))
            if np.abs(values).max() < 1e6:
                np.testing.assert_allclose(kernel.between(X[:, None], X), values, 1e-6, 1e-6)
                plain, centred = least_eigenvalues(values) > -1e-9
                assert plain >= kernel.psd, text
                assert centred >= kernel.conditionally_psd, text
                proved += kernel.conditionally_psd
    assert proved > 100


@pytest.mark.parametrize(
    "text", ["1/|x-z|", "|x-z|^-0.1", "sqrt(<x,z>)", "<x,z>^1.5", "log(|x-z|)", "log(sqrt(x·z))"]
)
def test_values_that_are_not_finite_get_a_plain_error(text):
    kernel = parse_kernel(text)
    with np.errstate(all="ignore"):
        expected = kernel.between(X[:, None], X)
    np.testing.assert_allclose(Gram.of(kernel, X).rows(np.arange(60), Task()), expected, atol=1e-9)
    with pytest.raises(SVMStudioError, match="undefined on some rows"):
        SVMClassifier(kernel=text).fit(X, Y)


def test_a_sample_of_many_rows_certifies_no_formula():
    points = np.random.default_rng(2).normal(size=(1501, 30))
    labels, text = (points[:, 0] > 0).astype(int), "rbf(gamma=1) - 0.001*rbf(gamma=2)"
    assert fitted(points[:200], labels[:200], text).status is Status.optimal
    unchecked = fitted(points, labels, text)
    assert unchecked.status is Status.stationary
    assert "psd_unknown" in [notice.code for notice in unchecked.notices]
    assert fitted(points, labels, "1/(1+|x-z|^2)").status is Status.optimal


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ("exp(-|x-z|^2/(2*▸sigma^2))", "sigma needs a number"),
        ("exp(-|x-z|^2), ▸sigma=2", "has no sigma"),
        ("exp(-1/2 ▸gamma |x-z|^2)", "divides or multiplies"),
        ("e^▸-γ|x-z|^2", "in brackets"),
        ("exp(-|x-z|▸_1)", "Euclidean"),
        ("<x,z>/▸|x|", "only be used together"),
        ("▸x - z", "A point alone"),
        ("|x-z▸", r"Expected '\|'"),
        ("<▸x1,x2>", "The two points are x and z"),
        ("rbf▸/0", "divides by 0"),
        ("rbf*▸sqrt(-1)", "has no value"),
        ("rbf*9▸^9^9", "too large"),
        ("rbf▸^1e9", "A power must be"),
        ("rbf▸^rbf", "must be a number"),
        ("-" * 60 + "▸" + "-" * 300 + "rbf", "too deeply nested"),
        ("▸" + "-".join(["rbf"] * 190), "too long"),
    ],
)
def test_errors_point_at_the_place(marked, reason):
    with pytest.raises(ExpressionError, match=reason) as caught:
        outline(marked.replace("▸", ""))
    assert caught.value.position == marked.index("▸")


WORDS = "x z x' <x,z> |x-z| | < > ( ) + - * / ^ ² , = k e c d γ s 2 0 1e300 rbf sqrt( log( exp("


@settings(max_examples=300, derandomize=True)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=7).map("".join) | st.text(max_size=5))
def test_any_text_gives_a_model_or_a_clear_error(text):
    try:
        model = SVMClassifier(kernel=text).fit(X[:8], np.arange(8) % 2)
        assert np.isfinite(model.decision_function(X[:8])).all()
    except SVMStudioError as error:
        assert str(error)  # noqa: PT017


def test_only_the_settings_that_a_formula_names_are_open():
    assert outline("exp(-|x-z|^2)").open_parameters == set()
    assert outline("exp(-γ|x-z|^2/c)").open_parameters == {"gamma", "coef0"}
    assert outline("(c + <x,z>)^d, c=1").open_parameters == {"degree"}
