from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import cross_validate
from sklearn.svm import SVC

from svmstudio.core.tasks import Task
from tests.lessons.claims.comparing import (
    drag_chart,
    fresh_rows,
    fresh_score,
    like,
    move,
    other_samples,
    redrawing,
    refit_errors,
    rows,
    set_slider,
    shown,
    svc,
    title_of,
)


def parts(user, recipe=None):
    """Bias and variance, as the window has them once they agree with scikit-learn's."""
    errors = refit_errors(user, recipe)
    return errors.average - errors.best, errors.typical - errors.average


def four_costs(user):
    scores = [fresh_score(user, like(recipe), recipe) for recipe in shown(user)]
    assert np.argmax(scores) in (1, 2)
    assert [title_of(user, n).score for n in range(4)] == [f"{score:.0%}" for score in scores]
    places = fresh_rows(user)[0]

    def answers():
        return np.array([like(r).fit(*rows(user)).predict(places) for r in shown(user)])

    before = answers()
    move(user, 50, (1.0, -1.5))
    changed = (answers() != before).mean(axis=1)
    assert max(changed[:2]) < min(changed[2:]), changed


def variance(user):
    bias, before = parts(user)
    assert bias < 0.015 < 0.07 < before
    set_slider(user, "gamma", 0.3)
    assert parts(user)[1] < before / 3


def bias(user):
    before, variance = parts(user)
    assert variance < 0.015 < 0.06 < before
    samples = other_samples(user)
    user.press(redrawing(user).again)
    assert parts(user)[0] == pytest.approx(before, abs=0.01)
    assert not np.array_equal(other_samples(user)[0][0], samples[0][0])


def the_cost_trades(user):
    low, *_, high = (parts(user, recipe) for recipe in shown(user))
    assert low[0] > 3 * high[0]
    assert high[1] > 3 * low[1]
    for place, canvas in enumerate(user.window.stage.grid.shown):
        assert len(canvas.layers.sketches["draw_again"].shapes[0].lines) >= 25
        user.press(title_of(user, place))
        typical = refit_errors(user).typical
        assert f"{typical:.1%} for a typical fit" in redrawing(user).note.text()


def three_parts(user):
    strip = redrawing(user)
    swept = strip.following.along.result
    assert swept.errors[0.01].typical == pytest.approx(refit_errors(user).typical, abs=1e-9)
    best = min(swept.errors, key=lambda gamma: swept.errors[gamma].typical)
    assert 0.1 < best < 1
    before = parts(user)
    drag_chart(user, strip.errors.along, -2, np.log10(best))
    assert user.workspace.editor.recipe.learner.gamma == pytest.approx(best, rel=0.1)
    assert strip.following.along.result is swept
    after = parts(user)
    assert after[0] < before[0] / 5
    assert after[1] > before[1]
    assert f"variance {after[1]:.1%}" in strip.errors.notes.words.body


def more_points(user):
    before = [refit_errors(user, recipe).typical for recipe in shown(user)]
    user.type(user.window.data.sample.boxes["size"], "400")
    after = [refit_errors(user, recipe).typical for recipe in shown(user)]
    assert len(user.points) == 400
    assert before[0] < before[1]
    assert after[1] < after[0] - 0.03
    assert after[0] == pytest.approx(before[0], abs=0.01)


def from_one_sample(user):
    def ends():
        curve = redrawing(user).following.learning.result.curve
        last, folds = (
            curve[max(curve)],
            user.workspace.editor.validation.split(user.workspace.editor.dataset)[0],
        )
        reference = cross_validate(svc(user), *rows(user), cv=folds, return_train_score=True)
        assert last.score == pytest.approx(reference["test_score"].mean(), abs=0.01)
        assert last.training_score == pytest.approx(reference["train_score"].mean(), abs=0.01)
        return last.training_score, last.score

    own, held_back = ends()
    assert own - held_back > 0.07
    set_slider(user, "gamma", 0.01)
    own, held_back = ends()
    assert abs(own - held_back) < 0.015
    assert own < 0.89
    assert user.workspace.scores.tester.score(shown(user)[0], Task()).best == pytest.approx(
        0.93, abs=0.005
    )


def what_would_help(user):
    sample, test = user.workspace.editor.document.source.sample, fresh_rows(user)

    def score(size=60, C=1.0, gamma=0.01):
        sets = (replace(sample, size=size, seed=seed).dataset() for seed in range(10))
        pairs = ((np.column_stack([c.values for c in d.columns]), d.labels) for d in sets)
        return np.mean([SVC(C=C, gamma=gamma).fit(*pair).score(*test) for pair in pairs])

    return np.argmax([score(size=120), score(gamma=0.3), score(C=0.1)])


CLAIMS = {
    "Four costs, side by side": four_costs,
    "Variance: the luck of the sample": variance,
    "Bias: the wrong shape": bias,
    "The cost trades one for the other": the_cost_trades,
    "The error has three parts": three_parts,
    "More points cure only variance": more_points,
    "Telling which, from one sample": from_one_sample,
}
EXERCISES = {
    "Find the valley": (
        lambda user: set_slider(user, "gamma", 0.3),
        lambda user: set_slider(user, "gamma", 0.01),
    ),
    "What would help?": what_would_help,
}
