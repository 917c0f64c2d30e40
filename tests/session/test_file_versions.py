"""A file is version 2 just when a reader of version 1 could not take its kernel or its view."""

import io
import json
import zipfile

import numpy as np
import pytest

from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.session.aids.settings import Aids
from svmstudio.session.document import DRAWING_RECIPE, Document, Source
from svmstudio.session.project.file import decode_project, encode_project
from svmstudio.session.project.snapshot import Snapshot
from svmstudio.storage.model.file import decode_model, encode_model
from svmstudio.storage.model.saved import SavedModel

POINTS = np.random.default_rng(0).normal(size=(12, 2))
DATASET = Dataset.from_points(POINTS, np.arange(12) % 2, "AB")


def project_version(recipe=DRAWING_RECIPE, **aids):
    snapshot = Snapshot(Document(DATASET, recipe, Source("Drawing")), aids=Aids(**aids))
    content = io.BytesIO(encode_project(snapshot))
    opened = decode_project(content.getvalue(), "it")
    assert (opened.document.recipe, opened.aids) == (recipe, snapshot.aids)
    return json.loads(zipfile.Path(content, "svmstudio-project.json").read_bytes())["version"]


@pytest.mark.parametrize(
    ("kernel", "version"),
    [("(linear + 1)^2", 1), ("x1 - x2/2", 1), ("(1 + <x,z>)^2", 2), ("rbf - linear", 2)],
)
def test_a_kernel_sets_the_version_of_models_and_projects(kernel, version):
    recipe = DRAWING_RECIPE.changed(kernel=kernel)
    saved = SavedModel.of(fit(DATASET, recipe), "class")
    content = encode_model(saved)
    assert json.loads(content)["version"] == project_version(recipe) == version
    assert (decode_model(content).model.decide(POINTS) == saved.model.decide(POINTS)).all()


def test_a_view_sets_the_version_of_a_project():
    assert project_version(kernel=KernelChoices("editor", draft="<x,z>", pair=(3, 1))) == 1
    assert project_version(kernel=KernelChoices("span", perpendicular=-0.5)) == 2
    assert project_version(lift=LiftChoices("line")) == 2
    assert project_version(lift=LiftChoices(term="x1²")) == 2
