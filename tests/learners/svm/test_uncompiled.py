"""What the first seconds after installing rest on: small jobs with NumPy alone."""

import json
import time
from contextlib import nullcontext

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from sklearn.datasets import make_classification, make_moons

from svmstudio import SVMClassifier
from svmstudio.cli import main
from svmstudio.core.tasks import Task
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.shapley import formula_for
from svmstudio.learners.svm.solver.certificate import certify
from svmstudio.learners.svm.solver.cholesky import Cholesky
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.formulations import Formulation
from svmstudio.learners.svm.solver.problem import Rows

X, Y = make_moons(150, noise=0.3, random_state=0)
WIDE = make_classification(120, 6, n_informative=4, n_classes=3, random_state=0)
SPARSE = scipy.sparse.hstack([WIDE[0], scipy.sparse.eye(120, 2000)]).tocsr()


def solve(kernel, loss, effort):
    rows = Rows.of(parse_kernel(kernel), X, 2.0 * Y - 1, np.ones(len(Y)))
    return Formulation(loss, 5.0).solve(rows, None, effort)


@pytest.mark.parametrize("sharpen", [True, False], ids=["newton", "smo"])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge", "logistic"])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "laplace", "thin_plate(gamma=0.1)"])
def test_it_reaches_the_same_optimum_every_time(uncompiled, kernel, loss, sharpen):
    expected = solve(kernel, loss, Effort(1e-7)).certificate.decisions
    with uncompiled():
        first, again = (solve(kernel, loss, Effort(1e-5, sharpen=sharpen)) for _ in range(2))
    assert first.status is Status.optimal
    np.testing.assert_allclose(first.certificate.decisions, expected, atol=1e-3)
    np.testing.assert_array_equal(again.certificate.decisions, first.certificate.decisions)
    afresh = certify(first.problem, first.problem.at(first.certificate.iterate.beta, Task()))
    assert afresh.gap <= Effort().gap_target


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_an_indefinite_kernel_reaches_a_stationary_point(uncompiled, loss):
    with uncompiled():
        found = solve("sigmoid(gamma=1)", loss, Effort())
    assert found.status is Status.stationary
    afresh = certify(found.problem, found.problem.at(found.certificate.iterate.beta, Task()))
    assert afresh.violation <= 1e-3


def test_a_frame_of_a_drag_ends_at_its_deadline(uncompiled):
    with uncompiled():
        late = solve("rbf", "hinge", Effort(deadline=time.perf_counter(), sharpen=False))
    assert late.status is Status.stopped_early
    assert 0 < late.steps < 5


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ({"probability": True}, WIDE[0]),
        ({"nu": 0.4}, WIDE[0]),
        ({"C": np.inf}, WIDE[0]),
        ({"max_iter": 100_000}, WIDE[0]),
        ({"kernel": "precomputed"}, WIDE[0] @ WIDE[0].T),
        ({"kernel": "linear"}, SPARSE),
        ({"kernel": "rbf"}, SPARSE),
    ],
)
def test_the_estimator_does_not_wait(uncompiled, settings, rows):
    model = SVMClassifier(**settings, tol=1e-6, decision_function_shape="ovo")
    expected = model.fit(rows, WIDE[1]).decision_function(rows)
    with uncompiled():
        found = model.fit(rows, WIDE[1]).decision_function(rows)
    assert model.status_ == "optimal"
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_large_fit_does_wait(uncompiled):
    with pytest.raises(AssertionError, match="It waited"), uncompiled():
        SVMClassifier().fit(*make_moons(compiler.UNCOMPILED_ROWS + 1, random_state=0))


def test_the_reasons_are_the_same(uncompiled):
    formula = formula_for(SVMClassifier().fit(*WIDE)._model.machines, np.array([1.0, -1.0, 0.0]))
    given = WIDE[0][:5], WIDE[0][5:36], np.array([0, 1, 4, 5]), Task()
    with uncompiled():
        found = formula(*given)
    np.testing.assert_allclose(found, formula(*given), atol=1e-12)


@pytest.mark.parametrize("table", ["published/heart_scale", "untidy/Heart.csv"])
def test_the_commands_report_the_same(uncompiled, shared_data, capsys, table):
    def report(*arguments):
        assert main([*arguments, str(shared_data / table), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    search = "tune", "--C", "0.3,30", "--gamma", "0.003,0.1", "--folds", "4"
    reports = []
    for context in (nullcontext, uncompiled):
        with context():
            fitted, cells = report("fit"), report(*search)["cells"]
        assert fitted.pop("duality_gap") < 1e-4
        reports.append((fitted.pop("objective"), fitted, [cell["score"] for cell in cells]))
    objective, fitted, scores = reports[0]
    assert reports[1] == (
        pytest.approx(objective, rel=1e-4),
        fitted,
        pytest.approx(scores, abs=0.005),
    )


@pytest.mark.parametrize("size", [1, 47, 48, 130])
@pytest.mark.parametrize("busy", [False, True])
def test_cholesky_solves_as_scipy_does(monkeypatch, size, busy):
    monkeypatch.setattr(compiler, "is_ready", lambda: not busy)
    random = np.random.default_rng(size)
    half, right = random.normal(size=(size, size + 3)), random.normal(size=size)
    matrix = half @ half.T
    cholesky = Cholesky(matrix)
    assert not cholesky.failed
    np.testing.assert_allclose(cholesky.solve(right), scipy.linalg.solve(matrix, right), rtol=1e-7)
    assert Cholesky(-matrix).failed


def test_an_approximate_fit_does_not_wait(uncompiled):
    expected = SVMClassifier(landmarks=40, tol=1e-6).fit(X, Y).decision_function(X)
    with uncompiled():
        found = SVMClassifier(landmarks=40, tol=1e-6).fit(X, Y).decision_function(X)
    np.testing.assert_allclose(found, expected, atol=1e-3)
