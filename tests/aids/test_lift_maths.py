import math

import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC

from svmstudio.aids.lift.feature_map import feature_counts, mapped, written_features
from svmstudio.aids.lift.refits import Refitter
from svmstudio.aids.lift.series_terms import CutSeries, terms_needed, worst_errors
from svmstudio.aids.lift.term import as_typed, lifted_kernel, typeset
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.learners.svm.kernels.composed import Powers
from svmstudio.learners.svm.kernels.kernels import Linear, Polynomial
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.learners.svm.solver.gram import Gram

POINTS = np.random.default_rng(0).normal(size=(30, 3))


@pytest.mark.parametrize(
    "term", ["x1^2*x2^2", "x1*x2", "2*x1 - x2^10", "x1^2.5", "exp(-x1^2)*x2", "x1^2^2", "x1**2*x2"]
)
def test_a_typeset_term_reads_back_as_the_same_term(term):
    again = lifted_kernel(as_typed(typeset(term)))
    assert again.terms[2][1] == lifted_kernel(term).terms[2][1]


@pytest.mark.parametrize(
    ("term", "cause"),
    [("x3", "only x1 and x2"), ("x1, x2", "one term"), ("x1) + features(x2", "one term"),
     ("", "not a term"), ("x1 +", "not a term"), ("y", "not a term")],
)  # fmt: skip
def test_a_bad_term_is_refused_with_its_cause(term, cause):
    with pytest.raises(SVMStudioError, match=cause):
        lifted_kernel(term)


def test_degree_two_is_written_as_in_the_books():
    written = written_features(Polynomial(1.0, 2, 3.0), 2, 10)
    assert written == ("x₁²", "x₂²", "√2·x₁x₂", "√6·x₁", "√6·x₂", "3")


@pytest.mark.parametrize(
    "kernel",
    [
        Polynomial(0.7, 3, 1.5),
        Polynomial(2.0, 2, 0.0),
        Polynomial(1.0, 7, 1.0),
        Powers(2),
        Linear(),
    ],
)
def test_what_is_written_is_what_is_computed(kernel):
    features = mapped(kernel, POINTS)
    for position, text in enumerate(written_features(kernel, 3, 1000)):
        factor, _, rest = text.partition("·") if "·" in text else ("1", "", text)
        square_root = f"sqrt({factor[1:]})" if factor[0] == "√" else factor
        rest = f"sqrt({rest[1:]})" if rest[0] == "√" else as_typed(rest).replace("^", "**")
        names = dict(zip(("x1", "x2", "x3"), POINTS.T, strict=True), sqrt=math.sqrt)
        assert features[:, position] == pytest.approx(eval(f"{square_root}*{rest}", names), 5e-3)
    assert position + 1 == features.shape[1]
    if isinstance(kernel, Polynomial):
        truth = polynomial_kernel(POINTS, None, kernel.degree, kernel.gamma, kernel.coef0)
        assert features @ features.T == pytest.approx(truth, abs=1e-7)
        assert feature_counts(kernel, 3, range(1, 9))[kernel.degree - 1] == features.shape[1]


@pytest.mark.parametrize("terms", [1, 2, 5, 12])
def test_the_cut_series_is_one_kernel_in_all_its_forms(terms):
    series, damping = CutSeries(0.4, terms), np.exp(-0.4 * np.square(POINTS).sum(axis=1))
    powers = sum((0.8 * POINTS @ POINTS.T) ** j / math.factorial(j) for j in range(terms))
    truth, features = np.outer(damping, damping) * powers, series.lift(POINTS)
    assert features.shape[1] == series.lift_width(3) == math.comb(terms + 2, 3)
    assert features @ features.T == pytest.approx(truth, abs=1e-12)
    assert series.between(POINTS[:, None], POINTS) == pytest.approx(truth, abs=1e-12)
    assert Gram.of(series, POINTS).rows(np.arange(30), Task()) == pytest.approx(truth, abs=1e-12)
    reach = np.linalg.norm(POINTS, axis=1).max()
    worst = np.abs(rbf_kernel(POINTS, gamma=0.4) - truth).max()
    assert worst_errors(0.4, reach, 12)[terms - 1] == pytest.approx(worst)


@pytest.mark.parametrize("gamma", [1e-4, 0.3, 40.0])
def test_the_terms_needed_are_the_fewest_that_suffice(gamma):
    enough = worst_errors(gamma, 2.0, 1000) <= 0.01
    assert terms_needed(gamma, 2.0, 0.01) == enough.argmax() + 1


def test_the_two_routes_share_no_computation_and_agree_with_svc(monkeypatch):
    dataset = Sample("moons", 80).dataset()
    points = np.column_stack([column.values for column in dataset.columns])
    refitter = Refitter(
        points, 2.0 * dataset.labels - 1, np.ones(80), svm_recipe(C=0.5).learner, {}
    )
    kernel = Polynomial(0.5, 3, 1.0)
    svc = SVC(C=0.5, kernel="poly", gamma=0.5, coef0=1, tol=1e-9).fit(points, dataset.labels)
    for route, barred in (
        (refitter.through_matrix, ["lift"]),
        (refitter.on_features, ["between", "formula"]),
    ):
        with monkeypatch.context() as patch:
            for name in barred:
                patch.setattr(Polynomial, name, None)
            f = route(kernel, Task())(points, Task())
        assert f == pytest.approx(svc.decision_function(points), abs=1e-3)
