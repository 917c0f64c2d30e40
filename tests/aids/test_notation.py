import math
from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from scipy.stats import norm as gaussian
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, NuSVC

from svmstudio.aids.notation.conversions import changes_for, notation
from svmstudio.aids.notation.margin_search import Unreachable, cost_for_norm
from svmstudio.aids.shared.terms import terms_of
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.learner import svm_recipe

LINEAR = svm_recipe(kernel="linear", tol=1e-7)


def weighted(name="overlapping"):
    dataset = Sample(name, 60).dataset()
    weights = np.random.default_rng(0).choice([0, 0.5, 1, 3], 60)
    points = np.column_stack([column.values for column in dataset.columns])
    return replace(dataset, weights=weights), points


def solved(dataset, recipe):
    return terms_of(dataset, recipe, fit(dataset, recipe))


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge", "logistic"])
@pytest.mark.parametrize("symbol", ["lambda_sum", "lambda_mean"])
def test_a_typed_lambda_solves_the_problem_that_its_books_write(symbol, loss):
    dataset, points = weighted()
    recipe = LINEAR.changed(loss=loss)
    recipe = recipe.changed(**changes_for(symbol, 0.3, recipe.learner, solved(dataset, recipe)))
    terms = solved(dataset, recipe)
    entries = notation(recipe.learner, terms, None)

    w, b = cp.Variable(2), cp.Variable()
    margins = cp.multiply(2.0 * dataset.labels - 1, points @ w + b)
    slack = cp.pos(1 - margins)
    losses = {"hinge": slack, "squared_hinge": slack**2, "logistic": cp.logistic(-margins)}[loss]
    shares = dataset.weights / (dataset.weights.sum() if symbol == "lambda_mean" else 1)
    cp.Problem(cp.Minimize(shares @ losses + 0.3 * cp.sum_squares(w))).solve(cp.CLARABEL)
    length = np.linalg.norm(w.value)

    assert entries[symbol].value == pytest.approx(0.3)
    assert entries["norm"].value == pytest.approx(length, rel=1e-3)
    if loss == "logistic":
        assert "no margin" in entries["width"].excuse
    else:
        assert entries["width"].value == pytest.approx(2 / length, rel=1e-3)
        assert entries["half_width"].value == pytest.approx(1 / length, rel=1e-3)
    if loss == "hinge":
        assert entries["budget"].value == pytest.approx(dataset.weights @ slack.value, rel=1e-3)
    else:
        assert "hinge" in entries["budget"].excuse


def test_cost_and_budget_lead_to_each_other_and_move_oppositely():
    """Σξ can stay level over a range of C, so it is f that is compared."""
    dataset, points = weighted()
    budgets = []
    for cost in (0.02, 0.1):
        recipe = LINEAR.changed(C=cost)
        budgets.append(notation(recipe.learner, solved(dataset, recipe), None)["budget"].value)
        recipe = LINEAR.changed(**changes_for("budget", budgets[-1], LINEAR.learner, None))
        found = notation(recipe.learner, solved(dataset, recipe), None)["cost"].value
        there, back = (
            SVC(kernel="linear", C=C, tol=1e-9)
            .fit(points, dataset.labels, dataset.weights)
            .decision_function(points)
            for C in (cost, found)
        )
        assert back == pytest.approx(there, abs=1e-4)
    assert budgets[0] > budgets[1]


@pytest.mark.parametrize(
    ("kernel", "symbol", "expected"),
    [
        ("rbf", "sigma", gaussian.pdf(3, scale=2) / gaussian.pdf(0, scale=2)),
        ("rbf", "sigma_plain", math.exp(-9 / 4)),
        ("laplace", "sigma", math.exp(-3 / 2)),
        ("thin_plate", "sigma", (3 / 2) ** 2 * math.log(3 / 2)),
    ],
)
def test_a_sigma_of_two_gives_its_formulas_value_at_distance_three(kernel, symbol, expected):
    recipe = svm_recipe(kernel=kernel)
    recipe = recipe.changed(**changes_for(symbol, 2.0, recipe.learner, None))
    value = parse_kernel(kernel, recipe.learner.gamma).between(np.zeros(1), np.array([3.0]))
    assert value == pytest.approx(expected)
    assert notation(recipe.learner, None, None)[symbol].value == pytest.approx(2)


def test_what_does_not_apply_says_why():
    def entries(kernel):
        return notation(svm_recipe(kernel=kernel).learner, None, 0.25)

    assert "no γ" in entries("linear")["gamma"].excuse
    assert "no one length" in entries("poly")["sigma"].excuse
    assert "no one length" in entries("rbf + laplace")["sigma"].excuse
    assert entries("rbf + linear")["sigma_plain"].value == 2
    fixed = entries("rbf(gamma=2)")["sigma"]
    assert (fixed.value, "fixes" in fixed.excuse) == (0.5, True)


@pytest.mark.parametrize("symbol", ["budget", "lambda_sum", "gamma", "sigma"])
@pytest.mark.parametrize("value", [-1.0, math.nan, math.inf])
def test_bad_values_are_refused(symbol, value):
    with pytest.raises(SVMStudioError, match="must be a finite number"):
        changes_for(symbol, value, svm_recipe().learner, None)


@pytest.mark.parametrize("norm", [0.05, 0.9])
@pytest.mark.parametrize(("loss", "reference"), [("hinge", SVC), ("logistic", LogisticRegression)])
def test_scikit_learn_gets_the_typed_norm_at_the_cost_found(loss, reference, norm):
    dataset, points = weighted()
    recipe = LINEAR.changed(loss=loss)
    cost = cost_for_norm(dataset, recipe, 0, norm, fit(dataset, recipe), Task())
    model = reference(C=cost, tol=1e-9, **({"kernel": "linear"} if loss == "hinge" else {}))
    model.fit(points, dataset.labels, dataset.weights)
    assert np.linalg.norm(model.coef_) == pytest.approx(norm, rel=1e-3)


def test_the_search_is_for_the_chosen_machine():
    dataset, recipe = Sample("blobs", 60).dataset(), svm_recipe(loss="squared_hinge", gamma=0.5)
    recipe = recipe.changed(C=cost_for_norm(dataset, recipe, 2, 1.5, None, Task()))
    assert terms_of(dataset, recipe, fit(dataset, recipe), 2).norm_squared == pytest.approx(
        2.25, rel=1e-3
    )


@pytest.mark.parametrize(("name", "why"), [("separable", "hard"), ("overlapping", "end")])
def test_a_margin_out_of_reach_gives_the_narrowest_there_is(name, why):
    dataset, points = weighted(name)
    with pytest.raises(Unreachable) as refusal:
        cost_for_norm(dataset, LINEAR, 0, 1000.0, None, Task())
    svc = SVC(kernel="linear", C=300, tol=1e-6).fit(points, dataset.labels, dataset.weights)
    assert refusal.value.norm == pytest.approx(np.linalg.norm(svc.coef_), rel=5e-3)
    assert refusal.value.why == why


def test_the_search_can_be_cancelled():
    task = Task()
    task.cancel()
    with pytest.raises(Cancelled):
        cost_for_norm(weighted()[0], LINEAR, 0, 0.1, None, task)


def test_the_nu_of_a_cost_is_nusvcs_for_the_same_f_and_leads_back():
    dataset, points = weighted()
    recipe = svm_recipe(C=0.7, gamma=1.0, tol=1e-7)
    terms = solved(dataset, recipe)
    nu = notation(recipe.learner, terms, None)["nu"].value
    kept = dataset.weights > 0
    rows = points[kept], dataset.labels[kept], dataset.weights[kept]
    assert NuSVC(nu=nu, gamma=1.0, tol=1e-9).fit(*rows).decision_function(rows[0]) == pytest.approx(
        terms.f, abs=1e-4
    )
    recipe = recipe.changed(C=5.0).changed(**changes_for("nu", nu, recipe.learner, None))
    cost = notation(recipe.learner, solved(dataset, recipe), None)["cost"].value
    assert cost == pytest.approx(0.7, rel=1e-4)
    assert recipe.changed(C=2.0).learner.nu is None
