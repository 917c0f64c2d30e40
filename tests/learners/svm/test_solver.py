"""Working sets, the cache budget, cancelling and deadlines, on larger problems."""

import time
import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import make_classification, make_moons
from sklearn.svm import SVC

from svmstudio.core import parallel
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.machine import Machine, decide, decide_plane
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.formulations import Formulation
from svmstudio.learners.svm.solver.problem import Rows

MOONS = make_moons(3000, noise=0.3, random_state=0)
WIDE = make_classification(3000, 40, n_informative=10, random_state=0)


def rows_of(data, kernel):
    points, labels = data
    return Rows.of(parse_kernel(kernel), points, 2.0 * labels - 1, np.ones(len(labels)))


@pytest.mark.parametrize("cache_bytes", [300_000, 8_000_000, 200_000_000])
@pytest.mark.parametrize(("data", "gamma"), [(MOONS, 1.0), (WIDE, 0.02)], ids=["moons", "wide"])
def test_any_cache_budget_gives_the_same_answer_within_its_memory(data, gamma, cache_bytes):
    rows = rows_of(data, f"rbf(gamma={gamma})")
    tracemalloc.start()
    solution = Formulation(cost=5.0).solve(rows, None, Effort(1e-5, cache_bytes=cache_bytes))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    expected = SVC(C=5, gamma=gamma, tol=1e-6).fit(*data).decision_function(data[0])
    assert solution.status is Status.optimal
    np.testing.assert_allclose(solution.certificate.decisions, expected, atol=1e-3)
    assert peak < cache_bytes + 8 * data[0].nbytes + 600 * len(rows)


def test_more_free_rows_than_the_cache_holds_take_few_more_steps():
    rows = rows_of(
        make_classification(8000, 20, n_informative=10, random_state=0), "rbf(gamma=0.05)"
    )
    roomy, crowded = (
        Formulation(cost=10.0).solve(rows, None, Effort(cache_bytes=size))
        for size in (10**8, 10**6)
    )
    assert crowded.status is Status.optimal
    assert crowded.certificate.primal == pytest.approx(roomy.certificate.primal, rel=2e-4)
    assert crowded.steps < 3 * roomy.steps


@pytest.mark.parametrize("loss", ["squared_hinge", "logistic"])
@pytest.mark.parametrize("data", [MOONS, WIDE], ids=["moons", "wide"])
def test_full_rank_problems_meet_their_stationarity_conditions(data, loss):
    rows = rows_of(data, "laplace(gamma=0.5)")
    solution = Formulation(loss, 20.0).solve(rows, None, Effort(1e-5))
    margins = rows.signs * decide([Machine.of(solution)], rows.points, Task())[0]
    slope = 1 / (1 + np.exp(margins)) if loss == "logistic" else 2 * np.maximum(1 - margins, 0)
    assert solution.status is Status.optimal
    np.testing.assert_allclose(
        solution.certificate.iterate.beta * rows.signs, 20 * slope, atol=1e-3
    )


class CancelsAfter(Task):
    def __init__(self, checks):
        super().__init__()
        self.left = checks

    def check(self):
        self.left -= 1
        if self.left < 0:
            raise Cancelled


@pytest.mark.parametrize("checks", [0, 3, 10])
@pytest.mark.parametrize(
    ("kernel", "formulation"),
    [
        ("rbf", Formulation(cost=1e5)),
        ("linear", Formulation(cost=np.inf)),
        ("laplace", Formulation("logistic")),
        ("poly(coef0=1)", Formulation(budget=700)),
    ],
)
def test_every_formulation_can_be_cancelled_midway(kernel, formulation, checks):
    with pytest.raises(Cancelled):
        formulation.solve(rows_of(MOONS, kernel), None, Effort(task=CancelsAfter(checks)))


def test_a_problem_that_is_not_convex_ends_at_the_limit_of_steps():
    # No line parts these classes, so SMO would need about C steps, however the processor rounds.
    data = np.random.default_rng(0).normal(size=(12, 2)), np.arange(12) % 2
    rows = rows_of(data, "<x,z> - 0.00000001 * rbf(gamma=1)")
    solution = Formulation(cost=1e12).solve(rows, None, Effort(1e-3))
    assert solution.status is Status.stopped_early
    assert 10**7 < solution.steps < 10**8


def test_fits_that_are_always_out_of_time_say_so_and_still_get_there():
    rows, formulation = rows_of(MOONS, "rbf"), Formulation(cost=10.0)
    hurried = Effort(deadline=time.perf_counter() - 1)
    solution = formulation.solve(rows, None, hurried)
    assert solution.status is Status.stopped_early
    for _ in range(200):
        solution = formulation.solve(rows, solution, hurried)
    assert solution.status is Status.optimal


@pytest.mark.parametrize("kernel", ["rbf(gamma=0.05)", "laplace", "linear", "rbf + linear"])
@pytest.mark.parametrize("skew", [0.0, 0.4])
def test_a_plane_equals_its_points(kernel, skew):
    points = WIDE[0][:200, :5].copy()
    solution = Formulation().solve(rows_of((points, WIDE[1][:200]), kernel), None, Effort())
    machines = [Machine.of(solution)]
    axes = np.array([[2.0, 0, 1, 0, 0], [skew, 0.5, 0, 0, 3]])
    us, vs = np.linspace(-2, 2, 7), np.linspace(-1, 3, 5)
    grid = points[0] + us[:, None] * axes[0] + vs[:, None, None] * axes[1]
    expected = decide(machines, grid.reshape(-1, 5), Task()).reshape(1, 5, 7)
    field = decide_plane(machines, points[0], axes, us, vs, Task())
    np.testing.assert_allclose(field, expected, atol=1e-11)


def test_shared_work_keeps_its_order_and_passes_on_a_failure():
    nested = parallel.share(lambda i: parallel.share(lambda j: i * j, range(3)), range(50))
    assert nested == [[0, i, 2 * i] for i in range(50)]
    with pytest.raises(ZeroDivisionError):
        parallel.share(lambda i: 1 / (i - 7), range(50))
