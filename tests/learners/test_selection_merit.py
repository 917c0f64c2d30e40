"""How a number of columns is scored on a fold."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score

from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.scikit.knn import KNN
from svmstudio.learners.selection import _merit


@pytest.mark.parametrize("count", [3, 4])
def test_a_model_that_never_saw_the_first_class_is_credited_with_the_others(count):
    labels = np.arange(count).repeat(6)
    rows = Dataset(
        columns=(Column(name="x", kind="number", values=labels * 10.0),),
        labels=labels,
        classes=tuple("abcd"[:count]),
        weights=np.ones(len(labels)),
        row_ids=np.arange(len(labels)),
    )
    model = fit(replace(rows, weights=1.0 * (labels > 0)), Recipe(KNN())).model
    expected = balanced_accuracy_score(labels, np.maximum(labels, 1))
    assert _merit(model, rows, Task()) == pytest.approx(expected)
