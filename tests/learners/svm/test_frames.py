import math

import numpy as np
import pytest
from sklearn.svm import SVC

from svmstudio.core.arrays import Scratch
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table.edits import shift_rows
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.learner import svm_recipe


def points_of(dataset):
    return np.column_stack([column.values for column in dataset.columns])


@pytest.mark.parametrize("sample", [Sample("moons", 2500), Sample("blobs", 700, classes=4)])
def test_what_scratch_memory_held_never_reaches_a_fit(sample):
    dataset, recipe, scratch = sample.dataset(), svm_recipe(gamma=1.0), Scratch()
    last = fit(dataset, recipe)
    for gamma in (1.0, 1.0, 3.0, 0.3):
        dataset = shift_rows(dataset, np.flatnonzero(last.free)[:1], {"x1": 0.3})
        settings = {"warm": last, "deadline": math.inf}
        plain = fit(dataset, recipe.changed(gamma=gamma), **settings)
        last = fit(dataset, recipe.changed(gamma=gamma), scratch=scratch, **settings)
        assert np.array_equal(last.alpha, plain.alpha)
        assert scratch.buffer.size
        scratch.buffer[:100_000] = np.nan


def test_frames_of_a_polynomial_agree_with_svc_far_from_the_data():
    settings = {"kernel": "poly", "gamma": 1.0, "coef0": 1.0}
    dataset, recipe = Sample("moons", 400).dataset(), svm_recipe(**settings)
    far = np.array([[4.0, -3.5], [-4.0, 3.5], [0.0, 3.5]])
    last = fit(dataset, recipe)
    for _ in range(6):
        dataset = shift_rows(dataset, np.flatnonzero(last.free)[:1], {"x2": 0.02})
        last = fit(dataset, recipe, warm=last, deadline=math.inf, hold_scale=True)
        peer = SVC(tol=1e-9, **settings).fit(points_of(dataset), dataset.labels)
        assert last.model.scores(far) == pytest.approx(peer.decision_function(far), abs=0.01)


@pytest.mark.parametrize("kernel", ["rbf", "2*thin_plate", "rbf + thin_plate", "thin_plate + rbf"])
def test_a_frame_on_unmoved_rows_has_the_kernel_of_the_settled_fit(kernel):
    dataset, recipe = Sample("moons", 100).dataset(), svm_recipe(kernel=kernel)
    settled = fit(dataset, recipe)
    frame = fit(dataset, recipe, warm=settled, deadline=math.inf, hold_scale=True)
    assert frame.model.kernel == settled.model.kernel
