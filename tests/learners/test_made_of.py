import numpy as np
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS


def fitted(name, points, labels, weights=None, **settings):
    dataset = Dataset.from_points(np.array(points, float), labels, "AB", weights)
    return fit(dataset, Recipe(LEARNERS[name](**settings)))


def test_the_voters_are_named_by_id_and_a_row_without_weight_is_none():
    result = fitted("knn", np.c_[[0, 1, 2, 3, 9]], [0, 0, 1, 1, 1], [1, 0, 1, 1, 1], n_neighbors=3)
    ids, distances = result.made_of.nearest(np.array([1.25]))
    assert (ids.tolist(), distances.tolist()) == ([2, 0, 3], [0.75, 1.25, 1.75])


@pytest.mark.parametrize("name", ["lda", "qda", "naive_bayes"])
def test_the_bells_are_the_classes_means_and_covariances(name):
    clouds = np.random.default_rng(0).normal(size=(2, 30, 2)) @ [[[1, 2], [0, 1]], [[3, 0], [1, 1]]]
    bells = fitted(name, np.vstack(clouds), np.repeat([0, 1], 30)).made_of
    own = np.array([np.cov(cloud.T, bias=True) for cloud in clouds])
    expected = {"lda": np.array([own.mean(axis=0)] * 2), "naive_bayes": own * np.eye(2)}
    # Whether it divides by n or by n - 1 depends on scikit-learn's version.
    qda = QuadraticDiscriminantAnalysis(store_covariance=True)
    expected["qda"] = np.array(qda.fit(np.vstack(clouds), np.repeat([0, 1], 30)).covariance_)
    assert bells.means == pytest.approx(clouds.mean(axis=1))
    assert bells.covariances == pytest.approx(expected[name])


def test_a_split_reaches_only_across_its_parents_side():
    result = fitted("tree", [[0, 0], [0, 2], [0, 2], [2, 0], [2, 2]], [0, 0, 0, 0, 1])
    segments, depths = result.made_of.segments(np.zeros(2), 4 * np.eye(2))
    expected = [[[0.25, 0], [0.25, 1]], [[0.25, 0.25], [1, 0.25]]]
    assert np.sort(segments, axis=1) == pytest.approx(np.array(expected))
    assert depths.tolist() == [0, 1]
    assert {figure.key: figure.value for figure in result.figures} == {"leaves": 3, "depth": 2}
    assert len(result.made_of.segments(np.array([5.0, 5.0]), np.eye(2))[0]) == 0
