import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel

from svmstudio.session.aids.sketch import Halos
from tests.lessons.claims.comparing import (
    choose,
    f_at,
    labels,
    line,
    move,
    numbers,
    rows,
    set_slider,
    shapes,
    strip,
    svc,
)


def regression(user, kept=slice(None)):
    X, y = rows(user)
    return LogisticRegression(C=user.workspace.editor.recipe.learner.C, tol=1e-10).fit(
        X[kept], y[kept]
    )


def margins(user):
    X, y = rows(user)
    return (2 * y - 1) * f_at(user, X)


def degrees_between(one, other):
    return abs(np.degrees(np.angle((one.coef_[0] @ (1, 1j)) / (other.coef_[0] @ (1, 1j)))))


def halos(user):
    return sum(len(shape.points) for shape in shapes(user, "alpha", Halos))


def two_fits_nearly_one_line(user):
    X, y = rows(user)
    svm, pinned = svc(user).fit(X, y), line(user, "pinned", "pinned")
    assert svm.decision_function(pinned) == pytest.approx(0, abs=0.01)
    assert f_at(user, X) == pytest.approx(regression(user).decision_function(X), abs=0.01)
    assert 1 < degrees_between(svm, regression(user)) < 12
    choose(user, "loss", "Hinge")
    assert f_at(user, pinned) == pytest.approx(0, abs=0.01)


def two_losses_one_shape(user):
    view = user.window.drawer.page("Loss").view
    assert view.isVisible()
    assert view.boxes["logistic"].isChecked()
    assert view.worker.result.losses == pytest.approx(np.maximum(0, 1 - margins(user)), abs=1e-6)
    assert (view.worker.result.losses == 0).sum() > 12
    choose(user, "loss", "Logistic")
    assert view.worker.result.losses == pytest.approx(np.log1p(np.exp(-margins(user))), abs=1e-6)
    assert (view.worker.result.losses > 0).sum() == 24


def every_point_has_a_weight(user):
    fit = user.workspace.slot.fit
    assert fit.alpha == pytest.approx(
        user.workspace.editor.recipe.learner.C * expit(-margins(user)), abs=1e-4
    )
    assert halos(user) == (fit.alpha > 0).sum() == 24
    fit = choose(user, "loss", "Hinge")
    assert not fit.alpha[margins(user) > 1.01].any()
    assert halos(user) == len(svc(user).fit(*rows(user)).support_) < 12


def far_points_still_pull(user):
    far = np.isin(user.workspace.editor.dataset.row_ids, user.workspace.editor.selection)
    assert far.sum() == 12
    assert margins(user)[far].min() > 1.5
    without = regression(user, ~far)
    assert without.decision_function(line(user, "without", "without")) == pytest.approx(0, abs=0.01)
    assert degrees_between(without, regression(user)) > 4
    choose(user, "loss", "Hinge")
    assert margins(user)[far].min() > 1
    assert f_at(user, line(user, "without", "without")) == pytest.approx(0, abs=0.01)
    assert "f is unchanged" in strip(user).text()


def far_mistakes_pull_both_alike(user):
    (row,) = user.workspace.editor.selection
    assert user.workspace.editor.recipe.learner.C == 1
    assert margins(user)[row] < -2
    before = user.workspace.slot.fit.alpha[row]
    assert before == pytest.approx(
        expit(-regression(user).decision_function(user.points)[row]), abs=1e-3
    )
    move(user, row, (-4.3, -0.2))
    assert (
        0.9 < before < user.workspace.slot.fit.alpha[row] == numbers(user, "alpha")["largest"] < 1
    )
    assert choose(user, "loss", "Hinge").alpha[row] == pytest.approx(1)


def separable_it_never_settles(user):
    X, y = rows(user)
    hard = svc(user, C=1e6).fit(X, y)
    assert hard.score(X, y) == 1
    assert hard.decision_function(line(user, "pinned", "pinned")) == pytest.approx(0, abs=0.01)
    assert svc(user, C=10).fit(X, y).coef_ == pytest.approx(hard.coef_, abs=1e-3)
    lengths, angles = [], []
    for cost in (0.1, 10, 1000):
        set_slider(user, "C", cost)
        reference = regression(user)
        assert f_at(user, X) == pytest.approx(reference.decision_function(X), rel=0.01, abs=0.01)
        places = [labels(user, "probability")[name] for name in ("10%", "90%")]
        assert reference.predict_proba(places)[:, 1] == pytest.approx([0.1, 0.9], abs=0.01)
        lengths.append(np.linalg.norm(reference.coef_))
        angles.append(degrees_between(reference, hard))
    assert lengths[2] > 2 * lengths[1] > 4 * lengths[0]
    assert angles[0] > 5 > 1 > angles[2]


def kernels_suit_both(user):
    X, y = rows(user)
    fit, recipe = user.workspace.slot.fit, user.workspace.editor.recipe
    values, vectors = np.linalg.eigh(rbf_kernel(X, gamma=recipe.learner.gamma))
    features = vectors * np.sqrt(values.clip(0))
    reference = LogisticRegression(C=recipe.learner.C, tol=1e-10).fit(features, y)
    assert f_at(user, X) == pytest.approx(reference.decision_function(features), abs=0.02)
    assert (fit.alpha > 0).sum() == 60
    assert fit.model.has_probabilities
    svm = svc(user).fit(X, y)
    assert svm.decision_function(line(user, "pinned", "pinned")) == pytest.approx(0, abs=0.01)
    assert not choose(user, "loss", "Hinge").model.has_probabilities
    assert user.workspace.slot.fit.support_count == len(svm.support_) < 20
    assert user.canvas.layers.shows("support")


CLAIMS = {
    "Two fits, nearly one line": two_fits_nearly_one_line,
    "Two losses, one shape": two_losses_one_shape,
    "Every point has a weight": every_point_has_a_weight,
    "Far points still pull": far_points_still_pull,
    "Far mistakes weigh alike in both": far_mistakes_pull_both_alike,
    "Separable: it never settles": separable_it_never_settles,
    "Kernels suit both": kernels_suit_both,
}
