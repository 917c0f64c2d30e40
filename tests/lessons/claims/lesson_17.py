import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel

from svmstudio.session.aids.sketch import Halos
from tests.lessons.claims.comparing import (
    choose,
    drag_chart,
    f_at,
    fresh_rows,
    labels,
    line,
    move,
    numbers,
    redrawing,
    refit_errors,
    rows,
    set_slider,
    shapes,
    shown,
    svc,
)
from tests.lessons.claims.linear import overlays_say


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


def every_point_counts(user):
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
    assert "f is unchanged" in overlays_say(user)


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


def only_the_penalty_holds_it(user):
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


def it_runs_away(user):
    X, y = rows(user)
    strip = user.window.aids.strips["Without a penalty"]
    run = strip.following.run.result
    assert (np.diff(run.lengths) > 0.4).all()
    losses = [np.logaddexp(0, (1 - 2 * y) * model.scores(X)).sum() for model in run.models]
    assert run.losses == pytest.approx(losses, rel=1e-6)
    assert (np.diff(losses) < 0).all()
    assert user.settle().status == "stopped_early"
    drag_chart(user, strip.chart, 2, 25)
    assert strip.notes.words.heading.startswith("No solution")
    sure = line(user, "runaway", "P = 10%")
    assert abs(run.models[25].scores(sure)) == pytest.approx(np.log(9), abs=0.01)
    assert np.log(9) / run.lengths[25] < 0.1


def where_logistic_regression_wins(user):
    for _ in range(3):
        svm, logistic = (refit_errors(user, recipe).typical for recipe in shown(user))
        assert logistic < svm < logistic + 0.006 < 0.05
        assert redrawing(user).errors.notes.words.heading == "Logistic regression wins"
        user.press(redrawing(user).again)


def where_the_svm_wins(user):
    X, y = fresh_rows(user)
    others = ~((y == 1) & (X[:, 0] > -0.8) & (X[:, 1] < 0))
    for kept, least, most in ((slice(None), 0.03, 1), (others, -0.005, 0.005)):
        models = svc(user), LogisticRegression()
        svm, logistic = (
            m.fit(X[kept][:500], y[kept][:500]).score(X[kept], y[kept]) for m in models
        )
        assert least < svm - logistic < most, "The lead must come from the one clump."
    for cost in (1, 0.1, 100):
        set_slider(user, "C", cost)
        svm, logistic = (refit_errors(user, recipe) for recipe in shown(user))
        assert (svm.each < logistic.each).all()
        assert "on 25 of 25 samples" in redrawing(user).errors.notes.words.body


def which_one_moves(user):
    (X, y), (row,) = rows(user), user.workspace.editor.selection
    assert margins(user)[row] > 1
    kept = np.arange(len(X)) != row
    svm, logistic = (
        not np.allclose(model.fit(X, y).coef_.copy(), model.fit(X[kept], y[kept]).coef_, atol=1e-4)
        for model in (svc(user), LogisticRegression(tol=1e-10))
    )
    return [(True, False), (False, True), (True, True), (False, False)].index((svm, logistic))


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
    "Every point counts": every_point_counts,
    "Far points still pull": far_points_still_pull,
    "Far mistakes pull alike in both": far_mistakes_pull_both_alike,
    "Only the penalty holds it": only_the_penalty_holds_it,
    "Without a penalty it runs away": it_runs_away,
    "Where logistic regression wins": where_logistic_regression_wins,
    "Where the SVM wins": where_the_svm_wins,
    "Kernels suit both": kernels_suit_both,
}
EXERCISES = {
    "Stop the runaway": (
        lambda user: move(user, 1, (1.6, 0.4)),
        lambda user: move(user, 1, (0.4, -0.2)),
    ),
    "Which one moves?": which_one_moves,
}
