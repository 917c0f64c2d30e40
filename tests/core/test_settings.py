"""A declared setting has a flag and a check, and survives every way of saving."""

from contextlib import suppress
from dataclasses import fields, replace

import pytest

from svmstudio.cli.arguments import parse_arguments
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import settings_of
from svmstudio.data.samples.shapes import Sample
from svmstudio.learners.fit import fit
from svmstudio.learners.forms.form import Form
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.scikit.base import ScikitLearner
from svmstudio.learners.svm.learner import SVM, svm_recipe
from svmstudio.session.document import from_sample
from svmstudio.session.project.file import decode_project, encode_project
from svmstudio.session.project.snapshot import Snapshot
from svmstudio.storage.model.file import decode_model, encode_model
from svmstudio.storage.model.saved import SavedModel

# For each setting, another value than its default, as typed after its flag and as held.
OTHERS = {
    "scale": ("range", "range"),
    "kernel": ("rbf + linear", "rbf + linear"),
    "C": ("2.5", 2.5),
    "gamma": ("0.3", 0.3),
    "degree": ("4", 4),
    "coef0": ("-1.5", -1.5),
    "loss": ("logistic", "logistic"),
    "budget": ("90", 90.0),
    "nu": ("0.4", 0.4),
    "multiclass": ("ova", "ova"),
    "class_weight": ("A=2", (("A", 2.0),)),
    "probability": (None, True),
    "tol": ("0.01", 0.01),
    "landmarks": ("30", 30),
    "select": ("1", 1),
    "threshold": ("0.25", 0.25),
}
each_setting = pytest.mark.parametrize("name", settings_of(Recipe) | settings_of(SVM))


def test_every_field_but_the_columns_is_declared():
    assert [field.name for field in fields(Recipe)] == ["features", *settings_of(Recipe), "learner"]


@each_setting
def test_it_survives_the_project_file_and_the_model_file(name):
    recipe = svm_recipe(**{name: OTHERS[name][1]})
    assert recipe != svm_recipe()
    document = replace(from_sample(Sample()), recipe=recipe)
    assert decode_project(encode_project(Snapshot(document)), "project").document.recipe == recipe
    saved = SavedModel.of(fit(document.dataset, recipe), "class")
    assert decode_model(encode_model(saved)).recipe == recipe


@each_setting
def test_its_flag_sets_it(name):
    typed, value = OTHERS[name]
    flag = f"--{name.replace('_', '-')}" + ("" if typed is None else f"={typed}")
    assert parse_arguments(["fit", "table.csv", flag]).recipe.values[name] == value


@each_setting
def test_a_wrong_value_is_refused_by_name(name):
    with pytest.raises(SVMStudioError, match=f"^{name} must be"):
        svm_recipe(**{name: [None]})


def with_each_setting_changed(kind):
    """Recipes with every kind of value that a setting's declaration allows, and at least one."""
    for name, setting in settings_of(kind).items():
        texts = (*setting.words, *(setting.choices or ()), "true", "false", "linear", "7x3")
        values = [*setting.tried[:1], *setting.tried[-1:]]
        values += map(setting.span.value, (0, setting.span.steps)) if setting.span else ()
        for text in (*texts, "3", "1", "1.0", "0.25", "0", "inf"):
            with suppress(SVMStudioError):
                values.append(setting.value_of(text))
        if setting.span and setting.span.whole:
            values = [round(v) if isinstance(v, float) else v for v in values]
        recipes = [Recipe(kind(**{name: value})) for value in filter(setting.allows, values)]
        assert any(recipe.learner != kind() for recipe in recipes), name
        yield from recipes


@pytest.mark.parametrize("name", LEARNERS)
def test_every_setting_of_every_learner_survives_both_files(name):
    small = from_sample(Sample(size=20))
    saved = SavedModel.of(fit(small.dataset, Recipe(LEARNERS[name]())), "class")
    for recipe in with_each_setting_changed(LEARNERS[name]):
        project = encode_project(Snapshot(replace(small, recipe=recipe)))
        # By their text, because a share of 1.0 and a count of 1 are equal in Python.
        assert repr(decode_project(project, "project").document.recipe) == repr(recipe)
        # The SVM's file is checked against its settings, and is tested above.
        if isinstance(saved.model, Form):
            file = encode_model(replace(saved, recipe=recipe))
            assert repr(decode_model(file).recipe) == repr(recipe)


@pytest.mark.parametrize("name", [n for n, k in LEARNERS.items() if issubclass(k, ScikitLearner)])
def test_scikit_learn_takes_every_value_that_is_allowed(name):
    for recipe in with_each_setting_changed(LEARNERS[name]):
        recipe.learner.estimator()._validate_params()


@pytest.mark.parametrize("name", LEARNERS)
def test_sliders_and_searches_offer_only_what_is_allowed(name):
    for setting in settings_of(LEARNERS[name]).values():
        assert all(map(setting.allows, setting.tried))
        if span := setting.span:
            ends = span.value(0), span.value(span.steps)
            assert all(setting.allows(round(end) if span.whole else end) for end in ends)
