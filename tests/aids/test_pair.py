from dataclasses import replace

import numpy as np

from svmstudio.aids.kernel.pair import pair_test
from svmstudio.aids.shared.tex import live
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.session.document import DRAWING_RECIPE, Document, Source


def drawing(points, labels, **settings):
    dataset = Dataset.from_points(np.array(points, float), np.array(labels), "AB")
    return Document(dataset, DRAWING_RECIPE.changed(**settings), Source("Drawing"))


def test_the_point_whose_squared_length_is_negative_is_the_one_named():
    document = drawing([(0, 0), (1, 2)], [0, 1], kernel="-<x,z>")
    (line,) = pair_test(document, (0, 1), None, Task()).lines
    assert str(line) == f"K(z, z) = {live(-5)} < 0"


def test_the_kernel_sees_only_the_columns_that_the_fit_would_keep():
    labels, noise = np.repeat([0, 1], 20), np.random.default_rng(0).normal(size=(40, 2))
    document = drawing(noise + np.outer(labels, (20, 0)), labels)
    document = replace(document, recipe=document.recipe.changed(select="auto"))
    assert pair_test(document, (0, 39), None, Task()).pair.points.shape == (2, 1)
