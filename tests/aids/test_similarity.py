from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import eigvalsh
from scipy.spatial.distance import cdist
from scipy.special import xlogy
from sklearn.metrics import pairwise
from sklearn.preprocessing import KernelCenterer, StandardScaler

from svmstudio.aids.kernel import parts
from svmstudio.aids.kernel.similarity import KernelOnRows, bump, kernel_matrix
from svmstudio.aids.kernel.spectrum import verdict_words
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.edits import shift_rows
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.learner import svm_recipe

MOONS = Sample(size=80).dataset()
NO_IDS = np.empty(0, np.intp)
KERNELS = {
    "linear": pairwise.linear_kernel,
    "rbf(gamma=0.7)": lambda x: pairwise.rbf_kernel(x, gamma=0.7),
    "poly(gamma=1, degree=2, coef0=1)": lambda x: pairwise.polynomial_kernel(x, None, 2, 1, 1),
    "sigmoid(gamma=1, coef0=1)": lambda x: pairwise.sigmoid_kernel(x, None, 1, 1),
    "laplace(gamma=2)": lambda x: np.exp(-2 * cdist(x, x)),
    "thin_plate(gamma=2)": lambda x: xlogy((2 * cdist(x, x)) ** 2, 2 * cdist(x, x)),
    "exp(rbf(gamma=1)) + 2*linear": lambda x: np.exp(pairwise.rbf_kernel(x, gamma=1)) + 2 * x @ x.T,
}


def points_of(dataset):
    return np.column_stack([column.values for column in dataset.columns])


def rows_for(dataset, fitted=True, **settings):
    recipe = svm_recipe(**settings)
    return KernelOnRows.of(dataset, recipe, fit(dataset, recipe) if fitted else None, Task())


@pytest.mark.parametrize("kernel", KERNELS)
def test_matrix_eigenvalues_and_bump_equal_independent_ones(kernel):
    rows = rows_for(MOONS, kernel=kernel, scale="standard")
    whole = KERNELS[kernel](StandardScaler().fit_transform(points_of(MOONS)))
    matrix = kernel_matrix(rows, Task())
    assert sorted(matrix.ids) == list(range(80))
    assert matrix.labels.tolist() == sorted(MOONS.labels) == MOONS.labels[matrix.ids].tolist()
    assert matrix.values == pytest.approx(whole[np.ix_(matrix.ids, matrix.ids)], abs=1e-9)
    assert matrix.eigenvalues == pytest.approx(eigvalsh(whole)[::-1], abs=1e-8)
    centred = KernelCenterer().fit_transform(whole)
    assert matrix.centred_eigenvalues == pytest.approx(eigvalsh(centred)[::-1], abs=1e-8)
    assert bump(rows, np.array([7]), Task()).similarities == pytest.approx(whole[7], abs=1e-9)


@pytest.mark.parametrize(
    ("kernel", "verdict"),
    [
        ("rbf", "always"),
        ("poly(gamma=1, degree=2, coef0=-1) + 3*linear", "here"),
        ("thin_plate", "conditional"),
        ("poly(gamma=1, degree=1, coef0=-1)", "conditional"),
        *((piece.text, "indefinite") for piece in parts.BREAKERS[:3]),
    ],
)
@pytest.mark.parametrize("size", [80, 400])
def test_the_verdict_agrees_with_the_fit_and_can_be_told_before_it(kernel, verdict, size):
    dataset = Sample(size=size).dataset()
    rows = rows_for(dataset, kernel=kernel)
    matrix = kernel_matrix(rows, Task())
    assert matrix.verdict == verdict
    assert (rows.fit.status is Status.optimal) == (verdict != "indefinite")
    assert (matrix.centred_eigenvalues[-1] < 0) == (verdict == "indefinite")
    assert kernel_matrix(rows_for(dataset, False, kernel=kernel), Task()).verdict == verdict


def test_a_rule_takes_in_the_whole_of_a_book_form():
    square = next(rule for rule in parts.RULES if rule.title == "K²")
    assert parts.with_rule(square, "K(x,z) = (s + <x,z>)^3, s=1") == "((s + <x,z>)^3)^2, s=1"


def test_pairs_can_be_convex_where_all_classes_together_are_not():
    # Thin plate holds on each side of this triangle, but not on the whole of it.
    corners = np.array([[0.0, 0.0], [0.5, 0.0], [0.25, 0.96]])
    dataset = Dataset.from_points(corners, np.arange(3), "ABC")
    rows = rows_for(dataset, kernel="thin_plate(gamma=1)")
    assert rows.fit.status is Status.optimal
    assert kernel_matrix(rows, Task()).verdict == "pairwise"
    rows = rows_for(dataset, kernel="thin_plate(gamma=1)", multiclass="ova")
    assert kernel_matrix(rows, Task()).verdict == "indefinite"


def test_a_sample_has_every_class_and_the_selection_and_outlasts_a_drag():
    dataset = Sample("imbalanced", size=3000).dataset()
    matrix = kernel_matrix(rows_for(dataset, False), Task())
    assert (len(matrix.ids), matrix.total, matrix.sampled) == (200, 3000, True)
    assert np.bincount(matrix.labels).tolist() == [184, 16]
    other = np.setdiff1d(dataset.row_ids, matrix.ids)[:1]
    moved = shift_rows(dataset, matrix.ids[:1], {"x1": 3.0})
    again = kernel_matrix(rows_for(moved, False), Task(), including=other)
    assert set(again.ids) == {*matrix.ids, *other}


def test_the_bump_is_the_strongest_support_vectors_or_any_selected_rows():
    absent = replace(MOONS, weights=(MOONS.row_ids != 3).astype(float))
    rows = rows_for(absent, C=1000.0, gamma=1.0)
    assert bump(rows, NO_IDS, Task()).alpha == rows.fit.alpha.max()
    found = bump(rows, np.array([3]), Task())
    assert (found.alpha, found.own, len(found.ids)) == (0, pytest.approx(1), 79)
    assert found.profile(found.distances) == pytest.approx(found.similarities)
    with pytest.raises(SVMStudioError, match="Select a point"):
        bump(rows_for(MOONS, False), NO_IDS, Task())


@pytest.mark.parametrize("text", ["rbf + linear", "2*rbf + 1", "rbf*linear", "linear^2", "x1, x2"])
def test_each_rule_acts_on_the_whole_kernel_and_keeps_it_psd(text):
    x = points_of(MOONS)[:10] / 3
    before, dots = parse_kernel(text).between(x[:, None], x), x @ x.T
    wanted = (before + dots, before * dots, 2 * before, before**2, np.exp(before))
    for rule, values in zip(parts.RULES, wanted, strict=True):
        kernel = parse_kernel(parts.with_rule(rule, text))
        assert kernel.psd
        assert kernel.between(x[:, None], x) == pytest.approx(values)


def test_a_row_that_the_solvers_sample_misses_makes_the_verdict_doubtful():
    # This kernel is convex on two places far apart, and on no three.
    places = np.repeat([0.0, -0.5, 3.0], [2200, 1, 800])[:, None] * (1, 0)
    dataset = Dataset.from_points(places, (places[:, 0] > 1).astype(np.intp), "AB")
    rows = rows_for(dataset, fitted=False, kernel="poly(gamma=1, degree=2, coef0=-1)")
    matrix = kernel_matrix(rows, Task(), including=np.array([2200]))
    values = pairwise.polynomial_kernel(places[matrix.ids], None, 2, 1, -1)
    least = eigvalsh(KernelCenterer().fit_transform(values))[0]
    assert least < -0.1
    assert matrix.centred_eigenvalues[-1] == pytest.approx(least)
    assert matrix.verdict == "doubtful"
    assert verdict_words(matrix).heading == "Close to breaking"
