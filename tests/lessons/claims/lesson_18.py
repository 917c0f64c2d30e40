import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import multivariate_normal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from svmstudio.data.samples.shapes import CLOUD_CENTRES
from tests.lessons.claims.comparing import f_at, labels, line, move, numbers, rows, set_slider, svc

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def platt(user, **changes):
    """P(B) by scikit-learn, whose sigmoid also has Platt's smoothed targets."""
    model = CalibratedClassifierCV(svc(user, **changes), cv=FOLDS, ensemble=False).fit(*rows(user))
    return lambda places: model.predict_proba(np.array(places))[:, 1]


def curve(user):
    view = user.window.drawer.page("Loss").view
    assert view.isVisible()
    return view.worker.result.curve


def reading(user, place):
    assert user.window.statusBar().isVisible()
    user.hover(np.add(place, 0.1))
    user.hover(place)
    user.settle()
    return user.workspace.slot.reading


def check_lines(user, chance):
    places = [labels(user, "probability")[name] for name in ("10%", "90%")]
    assert chance(places) == pytest.approx([0.1, 0.9], abs=0.005)
    assert chance(line(user, "probability", "P = 50%")) == pytest.approx(0.5, abs=0.005)


def in_doubt(chances):
    return (np.abs(chances - 0.5) < 0.4).mean()


def f_is_no_probability(user):
    seen = []
    for cost in (1, 0.01):
        set_slider(user, "C", cost)
        read = reading(user, (4.0, 0.0))
        assert read.f == pytest.approx(
            svc(user).fit(*rows(user)).decision_function([read.place])[0], 0.01
        )
        seen.append(read.f)
    assert seen[0] > 2 * seen[1] > 2


def platts_curve_maps_f_to_p(user):
    X, y = rows(user)
    before = curve(user)
    assert before.probability(f_at(user, X)) == pytest.approx(platt(user)(X), abs=0.005)
    row = X[:, 0].argmin()
    assert y[row] == 0
    assert before.probability(before.decisions)[row] < 0.05
    move(user, row, (4.0, 0.9))
    assert curve(user).probability(curve(user).decisions)[row] > 0.95


def it_learns_from_held_out_f(user):
    X, y = rows(user)
    assert user.figure("Training error") == "0.0%"
    held = cross_val_predict(svc(user), X, y, cv=FOLDS, method="decision_function")
    assert curve(user).decisions == pytest.approx(held, abs=0.02)
    assert ((held > 0) != y).mean() > 0.15
    assert curve(user).probability(f_at(user, X)) == pytest.approx(platt(user)(X), abs=0.005)
    assert set_slider(user, "gamma", 0.1).training_error > 0.1
    assert roc_auc_score(y, curve(user).decisions) > roc_auc_score(y, held) + 0.03


def shading_by_probability(user):
    X = user.points
    before, f = platt(user), f_at(user, X)
    check_lines(user, before)
    assert in_doubt(before(X)) > 0.5
    set_slider(user, "C", 0.02)
    check_lines(user, platt(user))
    assert f_at(user, X).std() < 0.5 * f.std()
    assert platt(user)(X) == pytest.approx(before(X), abs=0.1)
    assert in_doubt(platt(user)(X)) == pytest.approx(in_doubt(before(X)), abs=0.1)


def half_need_not_be_zero(user):
    X, y = rows(user)
    assert y.mean() < 0.1
    weighted = svc(user, class_weight={1: 4}).fit(X, y)
    assert f_at(user, X) == pytest.approx(weighted.decision_function(X), abs=0.02)
    assert weighted.predict(X).sum() > svc(user).fit(X, y).predict(X).sum()
    check_lines(user, platt(user, class_weight={1: 4}))
    half = line(user, "probability", "P = 50%")
    place, normal = half[len(half) // 2], weighted.coef_[0]
    f = f_at(user, [place])[0]
    assert f > 0.5
    read = reading(user, place - f / 2 * normal / (normal @ normal))
    assert read.predicted == "B"
    assert read.probabilities["A"] > 0.55


def logistic_needs_no_second_fit(user):
    X, y = rows(user)
    reference = LogisticRegression(tol=1e-10).fit(X, y)
    check_lines(user, lambda places: reference.predict_proba(places)[:, 1])
    assert numbers(user, "probability") == {"A": -1, "B": 0}
    assert in_doubt(expit(f_at(user, X))) < 0.7
    set_slider(user, "C", 0.01)
    assert in_doubt(expit(f_at(user, X))) > 0.95


def an_estimate_not_the_truth(user):
    spread = user.workspace.editor.document.source.sample.spread

    def truth(places):
        a, b = (multivariate_normal(centre, spread**2).pdf(places) for centre in CLOUD_CENTRES)
        return b / (a + b)

    X, known = user.points, labels(user, "bayes")
    assert len(X) == 80
    assert truth([known["true 10%"], known["true 90%"]]) == pytest.approx([0.1, 0.9], abs=0.002)
    assert truth(line(user, "bayes", "Bayes")) == pytest.approx(0.5, abs=0.002)
    check_lines(user, platt(user))
    assert np.abs(platt(user)(X) - truth(X)).mean() < 0.05
    kernel = user.window.model.controls["kernel"]
    user.choose(kernel, next(t for t in map(kernel.itemText, range(kernel.count())) if "RBF" in t))
    user.settle()
    assert np.ptp(truth(line(user, "probability", "P = 50%"))) > 0.5
    assert truth(line(user, "bayes", "Bayes")) == pytest.approx(0.5, abs=0.002)


def chance_on_the_margin(user):
    model = svc(user).fit(*rows(user))
    normal = model.coef_[0]
    return platt(user)([(1 - model.intercept_[0]) * normal / (normal @ normal)])[0]


def likelier_on_the_boundary(user):
    model = svc(user, class_weight={1: 4}).fit(*rows(user))
    normal = model.coef_[0]
    chance = platt(user, class_weight={1: 4})([-model.intercept_[0] * normal / (normal @ normal)])
    return 2 if abs(chance[0] - 0.5) < 0.05 else int(chance[0] > 0.5)


def sure_points(user, cost):
    X, y = rows(user)
    chances = LogisticRegression(C=cost, tol=1e-10).fit(X, y).predict_proba(X)
    return (chances.max(axis=1) >= 0.9).sum()


def raise_the_cost(user):
    assert sure_points(user, user.workspace.editor.recipe.learner.C) == 0
    assert 20 <= sure_points(user, 1) <= sure_points(user, 1e4) < 1.25 * sure_points(user, 1)
    set_slider(user, "C", 1)


def raise_it_too_little(user):
    assert sure_points(user, 0.01) < 20
    set_slider(user, "C", 0.01)


EXERCISES = {
    "Read the curve": chance_on_the_margin,
    "On the boundary": likelier_on_the_boundary,
    "Make it surer": (raise_the_cost, raise_it_too_little),
}
CLAIMS = {
    "f is no probability": f_is_no_probability,
    "Platt's curve maps f to P": platts_curve_maps_f_to_p,
    "It learns from held-out f": it_learns_from_held_out_f,
    "Shading by probability": shading_by_probability,
    "50% need not be f = 0": half_need_not_be_zero,
    "Logistic needs no second fit": logistic_needs_no_second_fit,
    "An estimate, not the truth": an_estimate_not_the_truth,
}
