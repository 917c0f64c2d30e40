import re
from itertools import combinations

import numpy as np
import pytest
from sklearn.multiclass import OneVsRestClassifier

from tests.lessons.claims.comparing import choose, labels, line, move, numbers, rows, strip, svc
from tests.lessons.claims.linear import overlays_say

PROBE = 18


def duel(user, first, second):
    X, y = rows(user)
    both = np.isin(y, (first, second))
    return svc(user).fit(X[both], y[both])


def tally(user):
    """Each class's figures as the canvas has them, the leader first."""
    (text,) = (text for text in labels(user, "machines") if "selected" in text)
    lines = text.replace("−", "-").splitlines()[1:]
    return {each[0]: [float(n) for n in re.findall(r"[-+]?\d[\d.]*", each)] for each in lines}


def votes(user):
    """The probe's votes and leader, once they are checked against scikit-learn's machines."""
    place, expected = user.points[[PROBE]], np.zeros((3, 2))
    for first, second in combinations(range(3), 2):
        f = duel(user, first, second).decision_function(place)[0]
        expected[first] += f < 0, -f
        expected[second] += f > 0, f
    shown = tally(user)
    assert np.array([shown[name] for name in "ABD"]) == pytest.approx(expected, abs=0.02)
    leader = next(iter(shown))
    assert leader == max(shown, key=shown.get)
    assert leader == "ABD"[svc(user, break_ties=True).fit(*rows(user)).predict(place)[0]]
    return expected[:, 0].tolist(), leader


def predicted(user, places):
    return user.workspace.slot.fit.model.predict(np.array(places, float))


def one_machine_for_each_pair(user):
    assert len(user.workspace.slot.fit.model.pairs) == 3
    before = line(user, "machines", "B against A")
    assert duel(user, 0, 1).decision_function(before) == pytest.approx(0, abs=0.01)
    move(user, 17, (-2.5, 1.5))
    assert user.workspace.editor.dataset.labels[17] == 2
    assert line(user, "machines", "B against A") == pytest.approx(before, abs=0.01)
    user.choose(strip(user).machine, "D against A")
    user.settle()
    other = line(user, "machines", "D against A")
    assert duel(user, 0, 2).decision_function(other) == pytest.approx(0, abs=0.01)


def the_most_votes_win(user):
    assert user.workspace.editor.dataset.labels[PROBE] < 0
    last, leader = votes(user)
    assert (last, leader) == ([2, 1, 0], "A")
    for angle in np.radians(range(180, 481, 60)):
        move(user, PROBE, (np.cos(angle), np.sin(angle)))
        now = votes(user)[0]
        assert sorted(np.subtract(now, last)) == [-1, 0, 1]
        last = now


def votes_can_tie(user):
    assert numbers(user, "machines")["tied"] > 0.01
    assert votes(user)[0] == [1, 1, 1]
    winners = set()
    for place in ((-0.2, 1.1), (-0.9, -0.7), (1.1, -0.4)):
        move(user, PROBE, place)
        counts, leader = votes(user)
        assert max(counts) == 2
        winners.add(leader)
    assert winners == set("ABD")


def the_larger_sum_breaks_a_tie(user):
    assert user.canvas.layers.shows("boundary")
    leaders = set()
    for place in ((0.2, 0.4), (-0.45, 0.0), (0.25, -0.4)):
        move(user, PROBE, place)
        counts, leader = votes(user)
        assert counts == [1, 1, 1]
        assert leader == "ABD"[predicted(user, user.points[[PROBE]])[0]]
        leaders.add(leader)
    assert leaders == set("ABD")


def one_against_all_the_rest(user):
    reference = OneVsRestClassifier(svc(user)).fit(*rows(user))
    assert min(numbers(user, "machines").values()) > 0.01
    for place, claims in (((0.1, 0.35), 0), ((3.5, 1.6), 2)):
        if claims:
            move(user, PROBE, place)
        f, shown = reference.decision_function(user.points[[PROBE]])[0], tally(user)
        assert [shown[name][0] for name in "ABD"] == pytest.approx(f, abs=0.02)
        assert (f > 0).sum() == claims
        assert next(iter(shown)) == "ABD"[f.argmax()] == "ABD"[predicted(user, [place])[0]]


def scores_and_distances(user):
    reference = OneVsRestClassifier(svc(user)).fit(*rows(user))
    norms = np.array([np.linalg.norm(machine.coef_) for machine in reference.estimators_])
    return reference, reference.decision_function(user.points[[PROBE]])[0], norms


def by_score_or_by_distance(user):
    reference, f, norms = scores_and_distances(user)
    assert norms[2] < norms[0] / 5
    assert f.argmax() != (f / norms).argmax()
    names = user.workspace.editor.dataset.classes
    shown = np.array([tally(user)[name] for name in names])
    assert shown == pytest.approx(np.column_stack([f, f / norms]), abs=0.02)
    far = np.sort(reference.decision_function(line(user, "machines", "borders by")) / norms)
    assert np.quantile(far[:, 2] - far[:, 1], 0.98) < 0.02
    view = user.workspace.slot.live.viewport
    places = np.random.default_rng(0).uniform(*np.transpose([view.x, view.y]), (20_000, 2))
    every = reference.decision_function(places)
    differing = (every.argmax(axis=1) != (every / norms).argmax(axis=1)).mean()
    assert numbers(user, "machines")["by_distance"] == pytest.approx(differing, abs=0.005)
    move(user, PROBE, (0.5, -2.0))
    _, f, norms = scores_and_distances(user)
    assert f.argmax() == (f / norms).argmax()


def who_wins_by_distance(user):
    _, f, norms = scores_and_distances(user)
    assert norms == pytest.approx([4.37, 4.37, 0.53], abs=0.005)
    assert f.argmax() == 2
    return (f / norms).argmax()


def the_rest_can_be_harder(user):
    X, y = rows(user)
    assert svc(user).fit(X, y == 1).decision_function(X) == pytest.approx(-1, abs=0.01)
    assert user.workspace.slot.fit.model.decide(X)[1] == pytest.approx(-1, abs=0.01)
    edge = X[y == 1, 0].max()
    across = [-edge - 0.02, -edge + 0.02, edge - 0.02, edge + 0.02]
    assert predicted(user, [(x, 0) for x in across]).tolist() == [0, 1, 1, 2]
    assert choose(user, "multiclass", "One-vs-one").training_error == 0
    middle = (edge + X[y == 2, 0].min()) / 2
    across = [-middle - 0.02, -middle + 0.02, middle - 0.02, middle + 0.02]
    assert predicted(user, [(x, 0) for x in across]).tolist() == [0, 1, 1, 2]


def many_small_or_a_few_large(user):
    X, y = rows(user)
    rng = np.random.default_rng(0)
    near = np.repeat(X, 20, axis=0) + rng.normal(0, 0.3, (20 * len(X), 2))
    anywhere = rng.uniform(-4, 4, (2000, 2))
    assert len(user.workspace.slot.fit.model.pairs) == len(set(y)) == 5
    assert "one-vs-one" in overlays_say(user)
    before = [predicted(user, places) for places in (near, anywhere)]
    assert (before[0] == OneVsRestClassifier(svc(user)).fit(X, y).predict(near)).mean() > 0.995
    assert len(choose(user, "multiclass", "One-vs-one").model.pairs) == 10
    differing = [
        (predicted(user, p) != b).mean() for p, b in zip((near, anywhere), before, strict=True)
    ]
    assert 3 * differing[0] < differing[1] < 0.2


CLAIMS = {
    "One machine for each pair": one_machine_for_each_pair,
    "The most votes win": the_most_votes_win,
    "Votes can tie": votes_can_tie,
    "The larger sum breaks a tie": the_larger_sum_breaks_a_tie,
    "One against all the rest": one_against_all_the_rest,
    "By score, or by distance": by_score_or_by_distance,
    "The rest can be harder": the_rest_can_be_harder,
    "Many small, or a few large": many_small_or_a_few_large,
}
EXERCISES = {
    "Who wins by distance?": who_wins_by_distance,
    "Count the machines": lambda user: len(list(combinations(range(10), 2))),
}
