"""Sparse rows and precomputed kernels on the canvas and in a project."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA, KernelPCA

from svmstudio.core.tasks import Task
from svmstudio.data.read.files import read_file
from svmstudio.data.table.stored_rows import SparseRows
from svmstudio.learners.fit import fit
from svmstudio.session.document import from_table
from svmstudio.session.project.file import decode_project, encode_project
from svmstudio.session.project.snapshot import Snapshot
from svmstudio.session.views.stored_survey import StoredSurvey
from svmstudio.session.views.viewing import Lens

FILES = ["wide.svm", "three.svm", "kernel.svm"]


def surveyed(path, **changes):
    document = from_table(read_file(path), path.name)
    model = fit(document.dataset, document.recipe.changed(**changes)).model
    survey = StoredSurvey(document, model, Lens().slice_of(document), {})
    return survey, model, model.preparation.apply(document.dataset.columns)


def on_plane(plane, model, places):
    seen = plane.seen(model)
    return seen.decide(plane.embed(seen.preparation, places))


@pytest.mark.parametrize("name", FILES)
def test_principal_components_are_scikit_learns(libsvm_files, name):
    survey, _, rows = surveyed(libsvm_files / name)
    if name == "kernel.svm":
        expected = KernelPCA(2, kernel="precomputed").fit_transform(rows.values[:, rows.own])
    else:
        expected = PCA(2, svd_solver="full").fit_transform(rows.matrix.toarray())
    places = survey.projection("pca", Task()).places
    assert np.abs(places) == pytest.approx(np.abs(expected), abs=5e-3)


@pytest.mark.parametrize("name", ["wide.svm", "kernel.svm"])
def test_along_w_the_shading_under_a_row_is_its_own_f(libsvm_files, name):
    survey, model, rows = surveyed(libsvm_files / name)
    plane = survey.projection("direction", Task())
    assert on_plane(plane, model, plane.places) == pytest.approx(model.decide(rows), abs=1e-7)
    assert plane.axes[1].title == "Widest spread beside it"


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_the_field_is_the_models_on_the_rows_of_the_plane(libsvm_files, kernel):
    survey, model, _ = surveyed(libsvm_files / "three.svm", kernel=kernel, scale="range")
    plane, places = survey.projection("direction", Task()), np.array([[0, 0], [1, -2], [0.3, 0.5]])
    plane = replace(plane, basis=replace(plane.basis, height=0.7))
    rows = plane.basis.as_rows[0] + places @ plane.basis.directions
    rows[:, -1] = 0.7
    assert on_plane(plane, model, places) == pytest.approx(model.decide(SparseRows.of(rows)))


@pytest.mark.parametrize("name", FILES)
def test_it_opens_in_a_projection_and_is_saved_whole(libsvm_files, workspace, mailbox, name):
    workspace.editor.open(from_table(read_file(libsvm_files / name), name))
    mailbox.settle(workspace)
    viewing, document = workspace.viewing, workspace.editor.document
    assert viewing.plane.kind == "direction"
    assert viewing.appraisal.agreement.share > 0.9
    assert workspace.slot.outcome.scene.boundaries
    assert viewing.editable_slice() is None
    back = decode_project(encode_project(Snapshot(document, viewing.lens)), name).document
    assert back.dataset.stored_column.stored is back.source.table.columns[-1].stored
    again = fit(back.dataset, back.recipe)
    assert again.objective == pytest.approx(workspace.slot.fit.objective, rel=1e-3)
