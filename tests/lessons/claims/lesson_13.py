import numpy as np
import pytest
from scipy.linalg import eigvalsh
from scipy.spatial.distance import cdist, pdist
from scipy.special import xlogy
from sklearn.metrics.pairwise import laplacian_kernel, sigmoid_kernel
from sklearn.preprocessing import KernelCenterer

from svmstudio.learners.learner import Status
from svmstudio.session.aids.sketch import Label
from tests.lessons.claims.linear import signs
from tests.lessons.claims.second_opinion import (
    drag_across,
    enter,
    f_at,
    gaussian,
    open_view,
    pick,
    second_opinion,
    wrong,
)

PSD = "Positive semi-definite (PSD)"
BROKEN = "Not PSD, even when centred"


def sigmoid(x, z):
    return sigmoid_kernel(x, z, gamma=1, coef0=1)


def thin_plate(gamma):
    return lambda x, z: xlogy((gamma * cdist(x, z)) ** 2, gamma * cdist(x, z))


def negatives(user, kernel, verdict):
    """The number of negative eigenvalues, on which SciPy and the chart agree."""
    view = open_view(user)
    matrix = view.worker.result
    points = user.points[matrix.ids]
    values = kernel(points, points)
    assert matrix.values == pytest.approx(values, abs=1e-9)
    if view.chart.centred.isChecked():
        values = KernelCenterer().fit_transform(values)
    count = int((eigvalsh(values) < -1e-9).sum())
    labels = " ".join(s.text for s in view.chart.diagram.shapes if isinstance(s, Label))
    assert f" {count} negative" in labels if count else "negative" not in labels
    assert view.notes.heading.text() == verdict
    return count


def use_rbf(user):
    return pick(user, user.window.model.controls["kernel"], "RBF (Gaussian)")


def what_makes_a_kernel(user):
    assert negatives(user, gaussian(0.5), PSD) == 0
    for end, gamma in ((0.0, 1e-3), (1.0, 1e3)):
        drag_across(user, user.window.model.controls["gamma"].slider, 0.3, end)
        assert negatives(user, gaussian(gamma), PSD) == 0


def from_kernels(user):
    def summed(x, z):
        return gaussian(0.5)(x, z) + x @ z.T

    view, before = open_view(user), f_at(user)
    assert negatives(user, summed, PSD) == 0
    second_opinion(user, summed)
    values = summed(user.points, user.points)
    for built in (values * gaussian(1)(user.points, user.points), 2 * values, np.exp(values)):
        assert eigvalsh(built)[0] > 0
    user.press(view.buttons["K²"])
    user.press(view.use)
    assert negatives(user, lambda x, z: summed(x, z) ** 2, PSD) == 0
    second_opinion(user, lambda x, z: summed(x, z) ** 2)
    assert np.abs(f_at(user) - before).max() > 0.3


def laplace(user):
    distances, sharp = open_view(user).chart.marks.points.T
    assert sharp == pytest.approx(np.exp(-distances))
    assert user.window.model.controls["gamma"].note.text() == "(σ = 1)"
    second_opinion(user, lambda x, z: np.exp(-cdist(x, z)))
    assert eigvalsh(np.exp(-cdist(user.points, user.points)))[0] > 0
    along_axes = np.exp(-cdist(user.points, user.points, "cityblock"))
    assert laplacian_kernel(user.points, gamma=1) == pytest.approx(along_axes)
    use_rbf(user)
    rounded = open_view(user).chart.marks.points[:, 1]
    assert np.sign(rounded - sharp).tolist() == np.sign(distances * (1 - distances)).tolist()


def write(user, text):
    user.type(open_view(user).field, text)
    assert user.settle()
    assert user.workspace.editor.recipe.learner.kernel == text


def as_the_book_does(user):
    def square(x, z):
        return (1 + x @ z.T) ** 2

    for kernel, positive, following in ((square, 6, "exp(-|x-z|^2)"), (gaussian(1), 20, None)):
        assert negatives(user, kernel, PSD) == 0
        assert (eigvalsh(kernel(user.points, user.points)) > 1e-9).sum() == positive
        assert np.count_nonzero(open_view(user).worker.result.eigenvalues) == positive
        second_opinion(user, kernel)
        if following:
            write(user, following)


def false_kernel(user):
    assert negatives(user, lambda x, z: np.exp(-(cdist(x, z) ** 4)), BROKEN) > 1
    write(user, "rbf - linear")
    assert negatives(user, lambda x, z: gaussian(0.5)(x, z) - x @ z.T, BROKEN) > 0
    write(user, "sqrt(rbf)")
    assert negatives(user, gaussian(0.25), PSD) == 0


def sure_to_be_a_kernel(user):
    x = user.points
    dot, rbf = x @ x.T, gaussian(0.5)(x, x)
    options = rbf - dot, cdist(x, x) ** 2, np.exp(dot) * rbf, (dot - 1) ** 2
    (right,) = np.flatnonzero([eigvalsh(matrix)[0] > -1e-9 for matrix in options])
    return right


def sigmoid_is_not_psd(user):
    assert negatives(user, sigmoid, BROKEN) > 1
    use_rbf(user)
    assert negatives(user, gaussian(0.1), PSD) == 0


def stationary(user):
    fit, status = user.workspace.slot.fit, user.window.result.status
    assert status.text() == "Stationary point"
    assert (fit.duality_gap, fit.margin_width) == (None, None)
    assert user.figure("Margin width") == "–"
    assert wrong(user) >= 5
    # The KKT conditions hold, so no pair of α has a slope to follow.
    bumps = sigmoid(user.points, user.points) @ (fit.alpha * signs(user))
    margins = signs(user) * (bumps + np.mean(f_at(user) - bumps))
    assert margins[fit.alpha < user.workspace.editor.recipe.learner.C].min() > 0.99
    assert margins[fit.alpha > 0].max() < 1.01
    assert use_rbf(user).status is Status.optimal
    assert float(user.figure("Margin width")) > 0
    assert wrong(user) == 0


def centred_decides(user):
    fit, kernel = user.workspace.slot.fit, thin_plate(0.08)
    assert 1 / user.workspace.editor.recipe.learner.gamma == pytest.approx(
        2 * pdist(user.points).max(), rel=0.02
    )
    assert fit.alpha @ signs(user) == pytest.approx(0, abs=1e-6)
    assert negatives(user, kernel, "Only conditionally PSD") == 1
    user.press(open_view(user).chart.centred)
    assert negatives(user, kernel, "Only conditionally PSD") == 0
    assert fit.status is Status.optimal
    second_opinion(user, lambda x, z: kernel(x, z) + 1)


def small_sigma(user):
    assert open_view(user).chart.centred.isChecked()
    assert user.window.model.controls["gamma"].note.text() == "(σ = 1)"
    assert negatives(user, thin_plate(1), BROKEN) > 1
    assert wrong(user) > len(user.points) / 2
    enter(user, user.window.model.controls["gamma"], 0.08)
    assert negatives(user, thin_plate(0.08), "Only conditionally PSD") == 0
    assert wrong(user) == 0


EXERCISES = {
    "Mend the false kernel": (
        lambda user: write(user, "exp(-|x-z|^1.5)"),
        lambda user: write(user, "exp(-|x-z|^3)"),
    ),
    "Which is sure to be a kernel?": sure_to_be_a_kernel,
}
CLAIMS = {
    "What makes a kernel": what_makes_a_kernel,
    "Build kernels from kernels": from_kernels,
    "Write it as the book does": as_the_book_does,
    "Laplace has a sharp peak": laplace,
    "A false kernel": false_kernel,
    "The sigmoid is not PSD": sigmoid_is_not_psd,
    "Only a stationary point": stationary,
    "The centred matrix decides": centred_decides,
    "A small σ breaks thin plate": small_sigma,
}
