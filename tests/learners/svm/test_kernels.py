import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist
from scipy.special import xlogy
from sklearn.metrics import pairwise

from svmstudio.core.tasks import Task
from svmstudio.learners.svm.kernels.expression import open_parameters, parse_kernel
from svmstudio.learners.svm.kernels.kernels import KERNELS
from svmstudio.learners.svm.kernels.program import interpret
from svmstudio.learners.svm.kernels.tokens import ExpressionError
from svmstudio.learners.svm.solver.gram import Gram

X = np.random.default_rng(0).normal(size=(147, 3))
DOT, DISTANCE = X @ X.T, cdist(X, X)
RBF = pairwise.rbf_kernel(X, gamma=0.3)
MONOMIALS = np.column_stack([X, *(X[:, i] * X[:, j] for i in range(3) for j in range(i, 3))])
TERMS = np.column_stack([-(X[:, 0] ** 2), np.sin(X[:, 1]) / 2 - X[:, 2]])
EXPECTED = {
    "linear": DOT,
    "poly": pairwise.polynomial_kernel(X, gamma=0.3, degree=4, coef0=1.5),
    "poly(coef0=0, degree=2)": (0.3 * DOT) ** 2,
    "rbf": RBF,
    "laplace": np.exp(-0.3 * DISTANCE),
    "thin_plate": xlogy((0.3 * DISTANCE) ** 2, 0.3 * DISTANCE),
    "sigmoid": pairwise.sigmoid_kernel(X, gamma=0.3, coef0=1.5),
    "sigmoid(gamma=1e-3, coef0=-0.01)": np.tanh(1e-3 * DOT - 0.01),
    "RBF(γ=2) + 0.5×linear": np.exp(-2 * DISTANCE**2) + 0.5 * DOT,
    "exp(linear) * (rbf + 1)": np.exp(DOT) * (RBF + 1),
    "2*(linear + 1)**2 * linear + linear": 2 * (DOT + 1) ** 2 * DOT + DOT,
    "powers(degree=2)": MONOMIALS @ MONOMIALS.T,
    "-x1^2, sin(x2)/2 - x3": TERMS @ TERMS.T,
    "rbf * features(-x1^2, sin(x2)/2 - x3) + linear": RBF * (TERMS @ TERMS.T) + DOT,
}


@pytest.mark.parametrize("text", EXPECTED)
def test_every_way_to_evaluate_a_kernel_agrees_with_its_formula(text):
    kernel, expected = parse_kernel(text, 0.3, 4, 1.5), EXPECTED[text]
    close = {"rtol": 1e-12, "atol": 1e-14 * np.abs(expected).max()}
    gram = Gram.of(kernel, X)
    np.testing.assert_allclose(kernel.between(X[:, None], X), expected, **close)
    np.testing.assert_allclose(interpret(gram.steps, gram.points, gram.points), expected, **close)
    for count in (1, 2, 3, 147):
        np.testing.assert_allclose(gram.rows(np.arange(count), Task()), expected[:count], **close)
    np.testing.assert_allclose(gram.times(X[:, 0], Task()), expected @ X[:, 0], rtol=1e-10)
    if np.isfinite(kernel.lift_width(3)):
        lifted = kernel.lift(X)
        assert lifted.shape[1] == kernel.lift_width(3)
        np.testing.assert_allclose(lifted @ lifted.T, expected, **close)
    reread = parse_kernel(str(kernel))
    np.testing.assert_allclose(reread.between(X[:, None], X), expected, **close)


def test_the_compiled_functions_are_accurate_over_their_whole_range():
    values = np.concatenate([np.linspace(-590, 700, 999), np.geomspace(1e-12, 30, 999)])
    points = np.concatenate([[1.0], values])[:, None]

    def first_row(text):
        return Gram.of(parse_kernel(text), points).rows(np.array([0]), Task())[0, 1:]

    np.testing.assert_allclose(first_row("exp(linear)"), np.exp(values), rtol=1e-15)
    np.testing.assert_allclose(first_row("sigmoid"), np.tanh(values), rtol=2e-14)
    distances = np.abs(values - 1)
    expected = xlogy(distances**2, distances)
    np.testing.assert_allclose(first_row("thin_plate"), expected, rtol=1e-14, atol=3e-16)


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ("▸", "A kernel is missing"),
        ("rbf + ▸gauss", "'gauss' is not a kernel"),
        ("rbf(▸sigma=1)", "rbf takes gamma="),
        ("rbf(gamma=▸-1)", "gamma must be above 0"),
        ("rbf(gamma=1▸", r"Expected ',' or '\)'"),
        ("rbf(gamma=1, ▸gamma=2)", "given twice"),
        ("rbf(gamma=▸1e999)", "too large"),
        ("poly(degree=▸1.5)", "whole number"),
        ("▸3", "number alone"),
        ("rbf + ▸x1", "inside features"),
        ("x1, ▸x0", "counted from x1"),
        ("x1, x2*▸", "Expected a column"),
        ("▸__import__('os')", "is not a kernel"),
        ("rbf ▸% 2", "has no meaning"),
        ("(" * 30 + "▸(" * 1 + "(" * 2000, "too deeply nested"),
    ],
)
def test_errors_point_at_the_place(marked, reason):
    with pytest.raises(ExpressionError, match=reason) as caught:
        parse_kernel(marked.replace("▸", ""))
    assert caught.value.position == marked.index("▸")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_open_parameters():
    assert open_parameters("linear") == set()
    assert open_parameters("poly(degree=2) + rbf(gamma=1)") == {"gamma", "coef0"}


def test_default_gamma_ignores_offsets_and_constant_columns():
    padded = np.column_stack([X + 1e6, np.full(len(X), 7.0)])
    gamma = KERNELS["rbf"].default_gamma(padded, np.ones(len(X)), Task())
    assert gamma == pytest.approx(1 / X.var(axis=0).sum())


@given(st.integers(0, 1000), st.integers(2, 300), st.integers(1, 20))
def test_thin_plate_defaults_to_twice_the_diameter(seed, rows, columns):
    points = np.random.default_rng(seed).exponential(size=(rows, columns))
    gamma = KERNELS["thin_plate"].default_gamma(points, np.ones(rows), Task())
    assert 1 / gamma == pytest.approx(2 * pdist(points).max())
