"""With a kernel that is not PSD there are many solutions, and the last fit must not choose."""

import numpy as np
import pytest

from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.learner import svm_recipe


@pytest.mark.parametrize("margin", [{"nu": 0.5}, {"budget": 10.0}], ids=["nu", "budget"])
def test_the_search_for_a_cost_does_not_depend_on_the_fit_before(margin):
    kernel, compared = {"kernel": "poly", "degree": 2, "gamma": 1.0, "coef0": -1.4}, 0
    for seed in range(8):
        points = np.random.default_rng(seed).normal(size=(16, 2))
        rows = Dataset.from_points(points, ((points**2).sum(axis=1) > 1.4).astype(int), "AB")
        recipe = svm_recipe(**kernel, **margin)
        cold = fit(rows, recipe)
        warm = fit(rows, recipe, warm=fit(rows, svm_recipe(**kernel, C=10.0)))
        assert warm.status == cold.status
        if cold.status == "stationary":
            compared += 1
            assert warm.model.decide(points) == pytest.approx(cold.model.decide(points), abs=1e-6)
    assert compared
