import numpy as np
import pytest

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.samples.shapes import SHAPES, Sample
from svmstudio.data.table import edits
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.learner import svm_recipe


def points(dataset):
    return np.column_stack([column.values for column in dataset.columns])


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("size", [2, 161])
def test_a_sample_has_its_size_and_depends_on_its_seed_alone(name, size):
    first, again, other = (Sample(name, size, seed=seed).dataset() for seed in (1, 1, 2))
    assert len(first) == size
    assert len(set(first.labels)) >= 2
    assert np.array_equal(points(first), points(again))
    assert not np.array_equal(points(first), points(other))


@pytest.mark.parametrize("name", ["separable", "outlier"])
@pytest.mark.parametrize("noise", [0.0, 1.0])
def test_separable_samples_are_separable_at_any_noise(name, noise):
    result = fit(Sample(name, noise=noise).dataset(), svm_recipe(kernel="linear", C=np.inf))
    assert (result.status, result.training_error) == ("optimal", 0)


def test_rows_keep_their_ids_through_edits():
    dataset = edits.delete_rows(Sample(size=4).dataset(), np.array([1, 99]))
    dataset = edits.add_rows(dataset, {"x1": np.array([7.0])}, label=1)
    dataset = edits.shift_rows(dataset, np.array([1, 4]), {"x1": 1.0})
    assert dataset.row_ids.tolist() == [0, 2, 3, 4]
    assert np.array_equal(points(dataset)[:3], points(Sample(size=4).dataset())[[0, 2, 3]])
    assert np.array_equal(points(dataset)[3], [8.0, np.nan], equal_nan=True)


def test_an_edit_that_changes_nothing_returns_the_same_dataset():
    dataset, first = Sample().dataset(), np.array([0])
    assert edits.relabel_rows(dataset, first, dataset.labels[0]) is dataset
    assert edits.weigh_rows(dataset, first, 1.0) is dataset
    assert edits.shift_rows(dataset, first, {"x1": 0.0}) is dataset
    assert edits.delete_rows(dataset, first[:0]) is dataset


@pytest.mark.parametrize("weight", [-1.0, np.inf, np.nan])
def test_a_senseless_weight_is_refused(weight):
    with pytest.raises(SVMStudioError, match="weight"):
        edits.weigh_rows(Sample().dataset(), np.array([0]), weight)


def test_new_classes_get_free_names():
    dataset = Sample().dataset()
    for _ in range(26):
        dataset = edits.add_class(dataset)
    assert dataset.classes[2] == "D"
    assert len(set(dataset.classes)) == 28
