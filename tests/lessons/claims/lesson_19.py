import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.lessons.claims.comparing import (
    fresh_score,
    like,
    move,
    redrawing,
    refit_errors,
    rows,
    set_slider,
    shown,
    title_of,
)


def fold_scores(user, recipe):
    """scikit-learn's on its own copy of the wines. The window's score must be their mean."""
    user.settle()
    wines = load_wine()
    columns = [wines.feature_names.index(name) for name in user.workspace.editor.document.features]
    X, y, scores = wines.data[:, sorted(columns)], np.array([1, 2, 0])[wines.target], []
    for kept, held in user.workspace.editor.validation.split(user.workspace.editor.dataset)[0]:
        Z = StandardScaler().fit(X[kept]).transform(X) if recipe.scale == "standard" else X
        model = like(recipe)
        if recipe.learner.name == "svm":  # scikit-learn's "scale" also counts the columns' means.
            model.gamma = 1 / Z[kept].var(axis=0).sum()
        scores.append(
            balanced_accuracy_score(y[held], model.fit(Z[kept], y[kept]).predict(Z[held]))
        )
    assert user.workspace.scores.of(recipe).score.value == pytest.approx(np.mean(scores), abs=0.005)
    return np.array(scores)


def six_ways(user):
    scores = {r.learner.name: fresh_score(user, like(r), r) for r in shown(user)}
    assert set(sorted(scores, key=scores.get)[-2:]) == {"svm", "knn"}
    assert not [t for n in range(6) for t, *_ in title_of(user, n).pieces() if "…" in t]
    move(user, 116, (1.0, -1.5))
    svm, tree = (user.window.stage.grid.shown[n].slot.fit for n in (0, 3))
    assert (svm.misclassified[116], tree.misclassified[116]) == (True, False)


def what_each_keeps(user):
    svm, knn, _, logistic = (canvas.slot for canvas in user.window.stage.grid.shown)
    X, y = rows(user)
    assert svm.fit.support_count == pytest.approx(
        len(like(shown(user)[0]).fit(X, y).support_), abs=2
    )
    assert logistic.fit.model.weights.size + logistic.fit.model.offsets.size == 3
    user.canvas = user.window.stage.grid.shown[1]
    user.hover((0.0, 2.0))
    user.canvas = user.window.stage.canvas
    user.settle()
    nearest = NearestNeighbors().fit(X).kneighbors([knn.reading.place])[1][0]
    (ends,) = (shape.ends for shape in knn.reading.neighbours.shapes if hasattr(shape, "ends"))
    assert sorted(ends[:, 0]) == pytest.approx(sorted(X[nearest, 0]))


def none_always_wins(user):
    svm, logistic, tree = (refit_errors(user, recipe).typical for recipe in shown(user))
    assert logistic + 0.01 < svm < tree
    assert redrawing(user).errors.notes.words.heading == "Logistic regression wins"
    set_slider(user, "gamma", 0.05)
    assert refit_errors(user).typical == pytest.approx(logistic, abs=0.004)


def real_wines(user):
    assert len(user.points) == 178
    assert np.ptp([fold_scores(user, recipe).mean() for recipe in shown(user)]) < 0.05
    user.press(title_of(user, 1).differ)
    user.settle()
    assert user.workspace.disagreement.other is title_of(user, 1).slot
    X, y = rows(user)
    anywhere = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (4000, 2))
    one, other = (make_pipeline(StandardScaler(), like(r)).fit(X, y) for r in shown(user)[:2])
    at_wines, elsewhere = ((one.predict(p) != other.predict(p)).mean() for p in (X, anywhere))
    assert 2 * at_wines < elsewhere


def scale(user, title):
    user.choose(user.window.model.more.scale, title)
    user.settle()


def mind_the_units(user):
    flavanoids, proline = rows(user)[0].T
    assert (round(flavanoids.max()), proline.max() > 1600) == (5, True)
    svm, tree = (fold_scores(user, recipe).mean() for recipe in shown(user))
    assert svm < 0.75 < 0.85 < tree
    model, X = user.settle().model, rows(user)[0]
    assert (model.predict(X * (0, 1)) == model.predict(X)).all()


def scale_the_tree(user):
    user.press(title_of(user, 1))
    scale(user, "Standardise")


def the_winner(user):
    page = user.window.drawer.page("Compare")
    user.press(page.start)
    user.settle()
    board = page.table.rows
    assert sum(row.score > 0.97 for row in board) >= 4
    assert board[0].recipe.learner.name != "svm"
    for name in ("svm", "logistic"):
        (row,) = (row for row in board if row.recipe.learner.name == name)
        assert row.score > board[0].score - 0.015
        assert not row.clearly_worse


def a_near_tie(user):
    svm, logistic = (fold_scores(user, recipe) for recipe in shown(user))
    lead = (svm - logistic).mean()
    return 2 if abs(lead) < svm.std(ddof=1) / 5**0.5 / 2 else int(lead < 0)


CLAIMS = {
    "Six ways to draw a boundary": six_ways,
    "What each one keeps": what_each_keeps,
    "No classifier always wins": none_always_wins,
    "Real wines": real_wines,
    "Mind the units": mind_the_units,
    "Is the winner really better?": the_winner,
}
EXERCISES = {
    "Mind the units": (lambda user: scale(user, "Standardise"), scale_the_tree),
    "Reading a near tie": a_near_tie,
}
