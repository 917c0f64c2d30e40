import numpy as np
import pytest
from sklearn import datasets
from sklearn.linear_model import LogisticRegression

from svmstudio.analysis.baselines import AS_RIVAL
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.learners.training import Training


def assert_same_fit(points, labels, class_weight=None):
    recipe = svm_recipe(class_weight=class_weight).changed(**AS_RIVAL)
    dataset = Dataset.from_points(points, labels, [str(c) for c in range(labels.max() + 1)])
    training = Training.of_dataset(dataset, recipe)
    peer = LogisticRegression(max_iter=1000, class_weight=class_weight).fit(training.points, labels)
    model = recipe.learner.learn(training, recipe, Task()).model
    np.testing.assert_allclose(model.weights, peer.coef_, atol=1e-6)
    np.testing.assert_allclose(model.offsets, peer.intercept_, atol=1e-6)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("name", ["breast_cancer", "wine", "digits"])
def test_it_stops_where_scikit_learn_does(name, class_weight):
    assert_same_fit(*getattr(datasets, f"load_{name}")(return_X_y=True), class_weight)


@pytest.mark.parametrize(
    ("points", "labels"),
    [
        ([[1.0], [1.0], [2.0], [2.0]], [0, 1, 0, 1]),
        ([[0.0], [1.0]], [0, 1]),
        ([[k % 2] for k in range(400)], [int(k < 2) for k in range(400)]),
    ],
    ids=["nothing to learn", "two rows", "a rare class"],
)
def test_degenerate_rows(points, labels):
    assert_same_fit(np.array(points, float), np.array(labels))
