"""The views of a kernel as an inner product, and of a lifted line, away from the lessons' data."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from svmstudio.aids.kernel.pair import breaks
from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.data.table.dataset import Dataset
from svmstudio.session.document import DRAWING_RECIPE, Document, Source

POINTS = np.random.default_rng(0).normal(size=(90, 2)) * (3, 1) + (5, 5)
LABELS = np.digitize(POINTS[:, 0] + POINTS[:, 1], (8.5, 11.5))


def show(user, page, settings, **recipe):
    dataset, recipe = Dataset.from_points(POINTS, LABELS, "ABD"), DRAWING_RECIPE.changed(**recipe)
    user.workspace.editor.open(Document(dataset, recipe, Source("Drawing")))
    user.workspace.aids.choose(page=page, **{settings.key: settings})
    user.settle()
    view = user.window.drawer.page(page).view
    user.settle()
    return view


def test_a_pair_breaks_just_when_its_matrix_has_a_negative_eigenvalue():
    xx, zz, xz = np.random.default_rng(0).normal(size=(3, 200))
    least = np.linalg.eigvalsh(np.array([[xx, xz], [xz, zz]]).T)[:, 0]
    assert ((breaks(xx, zz, xz) > 0) == (least < 0)).all()
    assert breaks(np.array(0.1), np.array(0.9), np.array(0.1 * 3)) < 0


def test_the_pair_follows_the_selection_but_not_a_drag_of_its_own(user):
    view = show(user, "Kernel", KernelChoices(view="pair", pair=(4, 999)), kernel="-|x-z|")
    assert view.worker.result.pair.ids[0] == 4
    for selected, pair in (([7], [4, 7]), ([4], [4, 7]), ([1, 2], [1, 2]), ([5, 6, 8], [1, 2])):
        user.workspace.editor.select(np.array(selected))
        user.settle()
        assert view.worker.result.pair.ids.tolist() == pair
    assert view.notes.words.tone == "error"
    assert "centred matrix is PSD" in view.notes.body.text()
    user.press(view.worst)
    user.settle()
    assert -view.worker.result.pair.values[0, 1] == pytest.approx(cdist(POINTS, POINTS).max())


@pytest.mark.parametrize("kernel", ["linear", "(1 + <x,z>)^2", "rbf + linear"])
def test_the_inner_product_reproduces_f_in_each_space_that_the_solver_uses(user, kernel):
    view = show(user, "Kernel", KernelChoices(view="reproduce", machine=2), kernel=kernel)
    shown, machine = view.worker.result, user.settle().model.machines[2]
    f = user.settle().model.decide(POINTS[[shown.row_id]])[2, 0]
    assert shown.product + machine.intercept == pytest.approx(f, abs=1e-4)


def test_the_span_steps_aside_where_nothing_is_perpendicular_or_there_are_no_lengths(user):
    view = show(user, "Kernel", KernelChoices(view="span", perpendicular=1.5), scale="standard")
    shown, model = view.worker.result, user.settle().model
    rows = model.preparation.apply(user.workspace.editor.dataset.columns)[LABELS < 2]
    assert shown.model.decide(rows)[0] == pytest.approx(model.decide(rows)[0], abs=1e-3)
    for kernel, reason in (("linear", "span the whole"), ("rbf - linear", "semi-definite")):
        user.workspace.editor.edit_recipe({"kernel": kernel}, "change the kernel")
        user.settle()
        assert reason in view.excuse.text()


def test_the_line_offers_its_features_and_cuts_where_f_is_0(user):
    view = show(user, "Feature space", LiftChoices(view="line"))
    assert "x and x²" in view.excuse.text()
    user.press(view.offer)
    model = user.settle().model
    cuts = view.worker.result.cuts
    assert len(cuts)
    assert model.decide(np.column_stack([cuts, cuts]))[0] == pytest.approx(0, abs=1e-6)
