from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from svmstudio.aids.runaway.newton import run_without_penalty
from svmstudio.aids.runaway.pictures import step_words
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.session.document import from_sample


def test_on_overlapping_classes_it_ends_at_scikit_learns_optimum():
    document = from_sample(Sample("overlapping", 50))
    rows = replace(document.dataset, weights=np.linspace(0.5, 3, 50))
    run = run_without_penalty(replace(document, dataset=rows), Task())
    points = np.column_stack([column.values for column in rows.columns])
    reference = LogisticRegression(C=np.inf, tol=1e-10).fit(points, rows.labels, rows.weights)
    assert run.models[-1].scores(points) == pytest.approx(
        reference.decision_function(points), abs=1e-4
    )
    assert step_words(run, 2).heading == "It settles"


@pytest.mark.parametrize("seed", range(8))
def test_on_separable_classes_every_step_is_longer_and_loses_less(seed):
    run = run_without_penalty(from_sample(Sample("separable", 2 + 20 * seed, seed=seed)), Task())
    assert (np.diff(run.lengths) > 0.1).all()
    assert (np.diff(run.losses) < 0).all()
    assert step_words(run, 25).heading.startswith("No solution")


def test_three_classes_are_refused():
    with pytest.raises(SVMStudioError, match="two classes"):
        run_without_penalty(from_sample(Sample("blobs")), Task())
