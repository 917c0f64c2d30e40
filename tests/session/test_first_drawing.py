"""The settings that a blank canvas starts with must show what a support vector is."""

import numpy as np
import pytest

from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.session.document import empty_drawing, from_sample
from svmstudio.session.drawing_settings import suited
from svmstudio.session.geometry.view import Viewport
from svmstudio.session.svm_choices import choose_kernel


def new_drawing(previous):
    return suited(empty_drawing(previous), previous)


def by_hand(shape, count, random):
    """Points as a person would click them, over the blank canvas."""
    labels = np.repeat([0, 1], count // 2)
    y, corner = 2 * labels - 1, np.resize([1, -1], count)
    across, turn = random.uniform(-0.9, 0.9, count), np.arange(count) * 4 * np.pi / count
    jitter, apart = random.normal(0, 0.13, (2, count)), random.uniform(0.15, 0.55, count)
    places = {
        "clumps": np.outer([0.5, 0.2], y) + jitter,
        "loose clumps": np.outer([0.45, 0.35], y) + 1.7 * jitter,
        "halves": [y * (2 * apart - 0.2), across],
        "ring": np.array([np.cos(turn), np.sin(turn)]) * (0.6 * labels + 0.6 * apart - 0.05),
        "four corners": 0.5 * np.array([corner, corner * y]) + jitter,
        "wave": [across, 0.35 * np.sin(3.5 * across) + y * apart],
    }[shape]
    return Dataset.from_points(np.transpose(places) * (Viewport.x[1], Viewport.y[1]), labels, "AB")


@pytest.mark.parametrize("count", [16, 30])
@pytest.mark.parametrize(
    "shape", ["clumps", "loose clumps", "halves", "ring", "four corners", "wave"]
)
def test_a_first_drawing_is_parted_by_a_minority_of_its_points(shape, count):
    recipe = new_drawing(from_sample(Sample())).recipe
    fits = [fit(by_hand(shape, count, np.random.default_rng(seed)), recipe) for seed in range(12)]
    assert np.mean([each.support_count for each in fits]) < count / 2
    assert max(each.support_count for each in fits) < 2 * count / 3
    assert max(each.misclassified.sum() for each in fits) <= 1


def test_only_what_the_user_has_set_carries_over_between_samples_and_a_blank_canvas():
    moons = from_sample(Sample())
    blank = new_drawing(moons)
    assert suited(from_sample(Sample(), blank), blank).recipe == moons.recipe
    blank = new_drawing(moons.with_recipe(moons.recipe.changed(C=3.0)))
    assert (blank.recipe.learner.C, blank.recipe.learner.gamma) == (3, 0.1)
    curved = blank.with_recipe(blank.recipe.changed(**choose_kernel(blank, "poly")))
    assert choose_kernel(curved, "rbf")["gamma"] == 0.1
