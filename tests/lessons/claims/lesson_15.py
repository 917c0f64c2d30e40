import numpy as np
import pytest
from PySide6.QtTest import QTest
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmstudio.analysis.search import Candidate
from svmstudio.data.samples.shapes import Sample
from svmstudio.gui.pages.tune.scales import ColourScale
from svmstudio.session.aids.sketch import Dots
from tests.gui.conftest import LEFT, PLAIN
from tests.lessons.claims.comparing import line, move, numbers, rows, set_slider, shapes, strip, svc
from tests.lessons.claims.linear import overlays_say

FOLDS = StratifiedKFold(10, shuffle=True, random_state=0)


def validated(user, **changes):
    return cross_val_score(svc(user, **changes), *rows(user), cv=FOLDS).mean()


def fresh_error(user):
    fresh = Sample("moons", 10_000, noise=0.5, seed=99).dataset()
    places = np.column_stack([column.values for column in fresh.columns])
    return 1 - svc(user).fit(*rows(user)).score(places, fresh.labels)


def tune(user):
    page = user.window.drawer.page("Tune")
    assert page.isVisible()
    assert user.workspace.tuning.stale is None
    return page, user.workspace.tuning.result


def training_error_misleads(user):
    assert len(user.points) == 80
    assert user.figure("Training error") == "0.0%"
    before = numbers(user, "bayes")["true_error"]
    assert before == pytest.approx(0.2, abs=0.005)
    assert before == pytest.approx(fresh_error(user), abs=0.015)
    assert set_slider(user, "gamma", 0.3).training_error > 0.05
    after = numbers(user, "bayes")["true_error"]
    assert after == pytest.approx(fresh_error(user), abs=0.015)
    assert after / before == pytest.approx(0.5, abs=0.05)
    assert numbers(user, "bayes")["bayes_error"] < after


def hold_one_fold_back(user):
    X, y = rows(user)
    splits = list(FOLDS.split(X, y))
    assert all(np.bincount(y[held]).tolist() == [4, 4] for _, held in splits)
    for fold in (0, 6):
        user.choose(strip(user).fold, f"Fold {fold + 1}")
        user.settle()
        kept, held = splits[fold]
        model = svc(user).fit(X[kept], y[kept])
        right = model.predict(X[held]) == y[held]
        good, bad, _ = shapes(user, "folds", Dots)
        assert np.array_equal(good.points, X[held[right]])
        assert np.array_equal(bad.points, X[held[~right]])
        assert np.abs(model.decision_function(line(user, "folds", "fit on"))).max() < 0.05
        assert f"Fold {fold + 1} of 10: {right.sum()} of 8 right." in overlays_say(user)
    before = numbers(user, "folds")["mean"]
    assert before == pytest.approx(validated(user))
    set_slider(user, "gamma", 0.3)
    assert f"Mean accuracy: {validated(user):.3f}" in overlays_say(user)
    assert numbers(user, "folds")["mean"] > before + 0.2


def validation_has_a_peak(user):
    page, result = tune(user)
    gammas = result.first.values["gamma"]
    assert page.map.isVisible()
    assert (page.map.cells.across.name, page.map.cells.up) == ("gamma", None)
    found = [
        cross_validate(svc(user, gamma=gamma), *rows(user), cv=FOLDS, return_train_score=True)
        for gamma in gammas
    ]
    held, training = np.array([(cell.score, cell.training_score) for cell in result.cells]).T
    assert held == pytest.approx([each["test_score"].mean() for each in found])
    assert training == pytest.approx([each["train_score"].mean() for each in found], abs=0.002)
    errors = [each["test_score"].std(ddof=1) / np.sqrt(10) for each in found]
    assert [cell.error for cell in result.cells] == pytest.approx(errors)
    assert gammas[held.argmax()] == 0.3
    assert (np.diff(held[held.argmax() :]) < 0).all()
    assert (np.diff(training) > -0.005).all()
    assert training[-1] == 1
    at_peak = set_slider(user, "gamma", 0.3).training_error
    assert set_slider(user, "gamma", 0.003).training_error > 2 * at_peak


def first_a_coarse_grid(user):
    page, result = tune(user)
    assert page.map.isVisible()
    assert len(result.cells) == 25
    for values in (result.first.values["C"], result.first.values["gamma"]):
        assert np.diff(np.log10(values)) == pytest.approx(1)
    for cell in result.cells[::4]:
        assert cell.score == pytest.approx(
            validated(user, C=cell.setting.values["C"], gamma=cell.setting.values["gamma"])
        )
    assert ColourScale.of(result).level(result.best.score) == 1
    assert result.best.score == max(cell.score for cell in result.cells)
    errors = []
    for setting in ((1000, 100), (0.1, 0.01)):
        QTest.mouseClick(page.map, LEFT, PLAIN, page.map.cells.finest[setting].center().toPoint())
        errors.append(user.settle().training_error)
        assert user.workspace.tuning.current == setting
        assert result.by_setting[setting].score < result.best.score - 0.1
    assert errors[0] == 0
    assert errors[1] > 0.15


def then_a_finer_one(user):
    page, result = tune(user)
    coarse = max(result.by_setting[setting].score for setting in result.first)
    assert (f"{coarse:.3f}", f"{result.best.score:.3f}") == ("0.925", "0.938")
    assert page.details.figures["Validation"].text().startswith("0.938")
    assert result.best.score == pytest.approx(validated(user))
    assert 80 * (result.best.score - coarse) == pytest.approx(1)
    least = result.best.score - result.best.error
    assert result.near_best == {cell.setting for cell in result.cells if cell.score >= least}
    assert len(result.near_best) > 5
    corners = (
        page.map.cells.point(Candidate.on(result.first.axes, at)).toPoint()
        for at in ((100, 0.1), (1000, 0.01))
    )
    user.drag_on(page.map, *corners)
    user.settle()
    added = user.workspace.tuning.result.by_setting.keys() - result.by_setting.keys()
    assert added
    assert all(setting.values["C"] > 50 and setting.values["gamma"] < 0.2 for setting in added)


def the_winner_is_optimistic(user):
    page, result = tune(user)
    held, dataset = user.workspace.editor.document.held_out, user.workspace.editor.dataset
    assert held.sum() == 80
    assert not np.isin(dataset.row_ids[held], result.study.rows.row_ids).any()
    assert page.details.figures["Validation"].text().startswith("0.938")
    assert page.details.test.text() == "Test rows"
    user.press(page.details.test)
    user.settle()
    honest = svc(user).fit(*rows(user)).score(user.points[held], dataset.labels[held])
    assert f"Honest accuracy: {honest:.3f}" in page.details.honesty.text()
    assert honest < result.best.score
    assert 1 - fresh_error(user) < result.best.score


def learn_nothing_from_the_fold(user):
    X, y = rows(user)
    kept, held = next(FOLDS.split(X, y))
    scaling = f"(x1 − {X[kept, 0].mean():.3g})/{X[kept, 0].std():.3g}"
    assert scaling in overlays_say(user)
    scores = cross_val_score(make_pipeline(StandardScaler(), svc(user)), X, y, cv=FOLDS)
    assert numbers(user, "folds")["mean"] == pytest.approx(scores.mean())
    before = line(user, "folds", "fit on")
    move(user, held[X[held, 0].argmin()], (4.0, 2.5))
    assert scaling in overlays_say(user)
    assert line(user, "folds", "fit on") == pytest.approx(before, abs=1e-6)
    move(user, kept[X[kept, 0].argmax()], (-3.0, 2.5))
    assert scaling not in overlays_say(user)
    assert not np.array_equal(line(user, "folds", "fit on"), before)


def find_the_peak(user):
    set_slider(user, "gamma", 2)
    assert validated(user) >= 0.96
    assert f"Mean accuracy: {validated(user):.3f}" in overlays_say(user)


def take_the_moons_peak(user):
    set_slider(user, "gamma", 0.3)
    assert validated(user) < 0.95


def fits_of_the_search(user):
    grid = {name: list(values) for name, values in tune(user)[1].first.values.items()}
    fits = []

    def counted(model, X, y):
        fits.append(model)
        return 0

    GridSearchCV(svc(user), grid, scoring=counted, cv=FOLDS, refit=False).fit(*rows(user))
    return len(fits)


def nearest_to_the_true_accuracy(user):
    held, dataset = user.workspace.editor.document.held_out, user.workspace.editor.dataset
    model = svc(user).fit(*rows(user))
    tested = model.score(user.points[held], dataset.labels[held])
    scores = np.array([model.score(*rows(user)), validated(user), tested])
    return np.abs(scores - (1 - fresh_error(user))).argmin()


EXERCISES = {
    "Find the peak yourself": (find_the_peak, take_the_moons_peak),
    "What a search takes": fits_of_the_search,
    "Which number to report": nearest_to_the_true_accuracy,
}
CLAIMS = {
    "Training error misleads": training_error_misleads,
    "Hold one fold back": hold_one_fold_back,
    "Validation has a peak": validation_has_a_peak,
    "First a coarse grid": first_a_coarse_grid,
    "Then a finer one": then_a_finer_one,
    "The winner is optimistic": the_winner_is_optimistic,
    "Learn nothing from the fold": learn_nothing_from_the_fold,
}
