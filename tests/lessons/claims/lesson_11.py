from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import pdist
from sklearn.gaussian_process.kernels import RBF
from sklearn.svm import SVC

from svmstudio.aids.overlays.view.strip import OverlaysStrip
from svmstudio.aids.play.view.strip import PlayStrip
from tests.lessons.claims.linear import signs
from tests.lessons.claims.second_opinion import (
    enter,
    f_at,
    gaussian,
    move_row,
    open_view,
    second_opinion,
    strip,
    wrong,
)

GRID = np.stack(np.meshgrid(np.linspace(-4, 4, 81), np.linspace(-3, 3, 61)), -1).reshape(-1, 2)


def percent(text):
    return float(text.partition("%")[0])


def training_error(user, gamma):
    svc, used = second_opinion(user, gaussian(gamma)), ~user.workspace.editor.document.held_out
    error = 100 * (1 - svc.score(user.points[used], signs(user)[used]))
    assert percent(user.figure("Training error")) == pytest.approx(error, abs=0.06)
    return error


def regions_of_b(user):
    return ndimage.label(f_at(user, GRID).reshape(61, 81) > 0)[1]


def straightness(user):
    """The share of the canvas on which a straight line gives the same class."""
    f, columns = f_at(user, GRID), np.column_stack([GRID, np.ones(len(GRID))])
    return np.mean((columns @ np.linalg.lstsq(columns, f)[0] > 0) == (f > 0))


def has_width(user, sigma):
    distances, similarities = open_view(user).chart.marks.points.T
    assert similarities == pytest.approx(np.exp(-(distances**2) / (2 * sigma**2)))
    assert user.window.model.controls["gamma"].note.text() == f"(σ = {sigma})"


def reach(user):
    assert user.workspace.editor.recipe.learner.gamma == 0.5
    has_width(user, 1)
    assert open_view(user).worker.result.bump.profile(np.ones(1)) == pytest.approx(0.6, abs=0.01)
    enter(user, user.window.model.controls["gamma"], 2)
    has_width(user, 0.5)


def two_sigmas(user):
    rows, before = open_view(user).rows, f_at(user, GRID) > 0
    shown = [float(rows[name].field.text()) for name in ("gamma", "sigma", "sigma_plain")]
    assert shown == pytest.approx([0.5, 1, 1.41], abs=0.005)
    enter(user, rows["sigma_plain"], 1)
    assert rows["gamma"].field.text() == "1"
    second_opinion(user, gaussian(1.0))
    assert np.mean(before != (f_at(user, GRID) > 0)) > 0.02


def too_stiff(user):
    assert np.exp(-0.01 * pdist(user.points).max() ** 2) > 0.4
    assert straightness(user) > 0.95
    error = training_error(user, 0.01)
    enter(user, user.window.model.controls["gamma"], 0.5)
    assert straightness(user) < 0.9
    assert training_error(user, 0.5) <= error / 2 + 1e-9


def memorises(user):
    neighbours = np.sort(gaussian(30)(user.points, user.points))[:, -2]
    assert np.median(neighbours) < 0.25
    assert training_error(user, 30) == 0
    assert int(user.figure("Support vectors")) > 0.9 * len(user.points)
    assert regions_of_b(user) > 5
    lone = int(np.where(signs(user) > 0, user.points[:, 1], -np.inf).argmax())
    move_row(user, lone, (-3.0, 2.5))
    around = user.points[lone] + [(0, 0), (0.7, 0), (-0.7, 0), (0, 0.7), (0, -0.7)]
    assert np.sign(f_at(user, around)).tolist() == [1, -1, -1, -1, -1]
    assert wrong(user) == 0


def sweep(user):
    player = strip(user, PlayStrip)
    assert straightness(user) > 0.95
    assert wrong(user) > 0
    user.press(player.play)
    user.wait(lambda: user.workspace.editor.recipe.learner.gamma > 0.012)
    user.press(player.play)
    assert not player.is_playing
    player.scrubber.setFocus()
    user.keys("End")
    assert training_error(user, 30) == 0
    assert regions_of_b(user) > 5


def errors(user, gamma):
    """The Bayes error and the true one. The latter is checked on other fresh points."""
    measured = 1 - second_opinion(user, gaussian(gamma)).score(*fresh_points(user, 20_000, 99))
    numbers = strip(user, OverlaysStrip).overlaying.drawn("bayes").numbers
    assert numbers["true_error"] == pytest.approx(measured, abs=0.012)
    return numbers["bayes_error"], numbers["true_error"]


def bayes(user):
    least, true = errors(user, 30)
    assert true > 2 * least
    assert training_error(user, 30) == 0
    enter(user, user.window.model.controls["gamma"], 0.5)
    assert training_error(user, 0.5) > 0
    assert least < errors(user, 0.5)[1] < least + 0.03


def held_out_error(user, gamma):
    held = user.workspace.editor.document.held_out
    error = 1 - second_opinion(user, gaussian(gamma)).score(user.points[held], signs(user)[held])
    assert percent(user.window.result.test_error.value.text()) == pytest.approx(
        100 * error, abs=0.06
    )
    return error


def held_out_rows(user):
    held = user.workspace.editor.document.held_out
    assert held.sum() == 30
    assert not user.workspace.slot.fit.alpha[held].any()
    assert training_error(user, 30) == 0
    assert 30 * held_out_error(user, 30) == pytest.approx(11)
    assert set(signs(user)[held & (signs(user) * f_at(user) < 0)]) == {-1}
    assert ndimage.label(f_at(user, GRID).reshape(61, 81) < 0)[1] > 5
    enter(user, user.window.model.controls["gamma"], 0.5)
    assert (wrong(user), 30 * held_out_error(user, 0.5)) == pytest.approx((2, 4))


def gamma_of_the_paper(user):
    return -np.log(RBF(length_scale=0.25)([[0.0]], [[1.0]]).item())


def fresh_points(user, size, seed):
    rows = replace(user.workspace.editor.document.source.sample, size=size, seed=seed).dataset()
    return np.column_stack([column.values for column in rows.columns]), 2 * rows.labels - 1


def set_gammas(gammas, user, *, beat):
    for gamma in gammas:
        enter(user, user.window.model.controls["gamma"], gamma)
        score = second_opinion(user, gaussian(gamma)).score(*fresh_points(user, 20_000, 99))
        assert (score > 0.87) == beat


def luck_of_the_winner(user):
    """Over many sets of 30 test rows, against the error on all of them."""
    used, (points, y) = ~user.workspace.editor.document.held_out, fresh_points(user, 3000, 7)
    fits = (SVC(C=10, gamma=gamma) for gamma in np.geomspace(0.01, 30, 50))
    missed = np.array(
        [f.fit(user.points[used], signs(user)[used]).predict(points) != y for f in fits]
    )
    tests = missed.reshape(50, -1, 30).mean(axis=2)
    bias = np.mean(tests.min(axis=0) - missed.mean(axis=1)[tests.argmin(axis=0)])
    return 0 if bias < -0.01 else 1 if bias > 0.01 else 2


EXERCISES = {
    "From σ to γ": gamma_of_the_paper,
    "Beat 87% on unseen points": (
        partial(set_gammas, (0.3, 0.1), beat=True),
        partial(set_gammas, (0.01, 10), beat=False),
    ),
    "Choosing by the test rows": luck_of_the_winner,
}
CLAIMS = {
    "γ sets a point's reach": reach,
    "Books differ about σ": two_sigmas,
    "A small γ is too stiff": too_stiff,
    "A large γ memorises": memorises,
    "From stiff to spiky": sweep,
    "The best possible boundary": bayes,
    "Test rows reveal overfitting": held_out_rows,
}
