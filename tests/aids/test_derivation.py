"""The steps of the derivation, against cvxpy and closed forms."""

import math
from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from svmstudio.aids.derivation import constraint, forms, lagrangian, lines, matrix, plane, region
from svmstudio.aids.derivation.illustration import Subject, attempt
from svmstudio.aids.derivation.offers import (
    IN_SPACE,
    SEPARABLE,
    THREE_POINTS,
    Unsuited,
    points_in_space,
    separable_points,
    three_points,
)
from svmstudio.aids.derivation.settings import DerivationChoices
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.session.document import DRAWING_RECIPE, Document, Source
from svmstudio.session.geometry.slices import Slice
from svmstudio.session.geometry.view import Axis, View, Viewport
from tests.lessons.claims.derivation import numbers_in


def drawing(points, y, weights=None, **recipe):
    dataset = Dataset.from_points(np.array(points, float), np.array(y) > 0, "AB", weights)
    settings = {"kernel": "linear", "tol": 1e-9, **recipe}
    return Document(dataset, DRAWING_RECIPE.changed(**settings), Source("Drawing"))


def clouds(seed, apart, count=14):
    y = np.resize([-1.0, 1.0], count)
    return np.random.default_rng(seed).normal(size=(count, 2)) + np.outer(y, (apart, 1)), y


def subject(document, selection=(), axes=("x1", "x2"), **chosen):
    fitted = SVMFitted(document, fit(document.training, document.recipe), False, True)
    view = View(Slice(tuple(map(Axis, axes))), Viewport())
    return Subject(fitted, DerivationChoices(**chosen), selection, view)


@pytest.mark.parametrize("seed", range(3))
def test_each_direction_has_the_margin_that_a_linear_program_finds(seed):
    points, y = clouds(seed, 3)
    found = lines.directions_of(subject(drawing(points, y, C=math.inf)))
    u, offset, margin = cp.Variable(2), cp.Variable(), cp.Variable()
    clear = cp.multiply(y, points @ u + offset) >= margin
    widest = cp.Problem(cp.Maximize(margin), [clear, cp.norm(u) <= 1]).solve()
    assert (found.margin(0), *found.best) == pytest.approx((widest, *u.value), abs=1e-4)
    for turn in (-70, -5, 12, *found.limits):
        best = cp.Problem(cp.Maximize(margin), [clear, u == found.normal(turn)]).solve()
        assert found.margin(turn) == pytest.approx(best, abs=1e-6)
        assert (abs(best) < 1e-6) == (turn in found.limits)


@pytest.mark.parametrize("axes", [("x1", "x2"), ("x2", "x1")])
def test_every_grey_line_separates_the_points_as_the_canvas_has_them(axes):
    points, y = clouds(0, 3)
    document = drawing(points * (1, 30) + 5, y, C=math.inf, scale="standard")
    shown = subject(document, axes=axes)
    places, many = shown.view.plane.locate(document.dataset), lines.illustrate(shown).sketch
    assert len(many.shapes[0].lines) > 20
    for start, end in many.shapes[0].lines:
        sides = np.sign((places - start) @ ((end - start)[::-1] * (1, -1)))
        assert abs(sides @ y) == len(y)


@pytest.mark.parametrize(("apart", "cost"), [(3, math.inf), (0.5, 0.7)])
def test_the_first_form_has_the_numbers_of_its_own_problem(apart, cost):
    points, y = clouds(1, apart)
    shown = subject(drawing(points, y, C=cost))
    widest, shortest = forms.illustrate(shown).formulas
    # M·ε is a variable of its own, which makes the soft form convex.
    u, offset, margin = cp.Variable(2), cp.Variable(), cp.Variable()
    short, budget = cp.Variable(len(y), nonneg=True), shown.terms.total_slack
    limits = cp.multiply(y, points @ u + offset) >= margin - short, cp.sum(short) <= budget * margin
    m = cp.Problem(cp.Maximize(margin), [*limits, cp.norm(u) <= 1]).solve()
    expected = np.array([m, *u.value, offset.value])
    assert numbers_in(widest[-2]) + numbers_in(widest[-1]) == pytest.approx(expected, abs=2e-3)
    expected = np.append(1, expected[1:]) / m
    assert numbers_in(shortest[-2]) + numbers_in(shortest[-1]) == pytest.approx(expected, abs=2e-3)
    assert (r"\slack" in str(widest[1])) == (cost < math.inf)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_the_plane_is_the_models_in_the_columns_own_units(scale):
    document = points_in_space()
    shown = subject(document.with_recipe(document.recipe.changed(scale=scale, tol=1e-9)))
    found, y = plane.illustrate(shown), 2.0 * document.dataset.labels - 1
    points = np.column_stack([column.values for column in document.dataset.columns])
    w, b, spread = cp.Variable(3), cp.Variable(), points.std(axis=0) if scale != "none" else 1
    shortest = cp.Minimize(cp.sum_squares(cp.multiply(spread, w)))
    cp.Problem(shortest, [cp.multiply(y, points @ w + b) >= 1]).solve()
    assert [*found.normal, found.intercept] == pytest.approx(np.append(w.value, b.value), abs=1e-4)
    relief = found.relief
    assert relief.cut(relief.places) == pytest.approx(points @ w.value + b.value, abs=1e-4)
    for level, outline in zip(
        (-1, 0, 1), (relief.margins[0], relief.sheet, relief.margins[1]), strict=True
    ):
        assert relief.cut(outline) == pytest.approx(level, abs=1e-9)


@pytest.mark.parametrize("limit", [-1.3, 0.4, 2.0])
def test_one_constraint_has_the_multiplier_that_cvxpy_finds(limit):
    x = cp.Variable()
    least = cp.Problem(cp.Minimize(x**2), [wall := x >= limit]).solve()
    best = constraint.Constraint.of(DerivationChoices(limit=limit, best_multiplier=True))
    assert (best.best_x, best.alpha, best.least, best.floor) == pytest.approx(
        (float(x.value), float(wall.dual_value), least, least), abs=1e-5
    )
    for alpha in (0.0, 1.0, 4.5):
        tried = constraint.Constraint(limit, alpha)
        floor = cp.Problem(cp.Minimize(x**2 - alpha * (x - limit))).solve()
        assert (tried.floor, tried.gap) == pytest.approx((floor, least - floor), abs=1e-5)


@pytest.mark.parametrize("nudge", [0.0, 0.4])
def test_the_lagrangian_and_its_derivatives_are_those_of_the_definition(nudge):
    (points, y), weights, row = clouds(2, 0.6), np.resize([1.0, 2.0, 0.5], 14), 3
    w, b, slack, costs = cp.Variable(2), cp.Variable(), cp.Variable(14), 0.7 * weights
    limits = [cp.multiply(y, points @ w + b) >= 1 - slack, slack >= 0]
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + costs @ slack), limits).solve(cp.CLARABEL)
    alpha, mu = (limit.dual_value.copy() for limit in limits)
    alpha[row] += nudge * alpha.max()

    def value(at):
        w, b, slack = at[:2], at[2], at[3:]
        return w @ w / 2 + costs @ slack - alpha @ (y * (points @ w + b) - 1 + slack) - mu @ slack

    at = np.array([*w.value, b.value, *slack.value])
    slopes = [(value(at + step) - value(at - step)) / 2 for step in np.eye(len(at))]
    shown = subject(drawing(points, y, weights, C=0.7), (row,), nudge=nudge)
    _, total, along_w, along_b, along_slack = map(
        numbers_in, *lagrangian.illustrate(shown).formulas
    )
    assert total[-1] == pytest.approx(value(at), abs=2e-3) == sum(total[:-1])
    found = [*along_w[-2:], along_b[-1], along_slack[-1]]
    assert found == pytest.approx([*slopes[:3], slopes[3 + row]], abs=2e-3)
    assert any(found) == bool(nudge)


def test_under_a_kernel_the_derivative_in_w_is_given_by_its_length():
    points, y = clouds(2, 0.6)
    shown = subject(drawing(points, y, kernel="poly", degree=2, coef0=1.0), (3,), nudge=0.5)
    moved = (lagrangian.Lagrangian.of(shown).alpha - shown.terms.alpha) * y
    length = math.sqrt(moved @ (points @ points.T + 1) ** 2 @ moved)
    assert numbers_in(lagrangian.illustrate(shown).formulas[0][2]) == pytest.approx(
        [length], rel=1e-3
    )


@pytest.mark.parametrize("kernel", ["rbf", "features(x1, x2, x1*x2)"])
def test_h_is_the_signed_kernel_and_its_dual_is_cvxpys(kernel):
    points, y = clouds(3, 0.6, count=30)
    lifted = np.column_stack([points, points.prod(axis=1)])
    gram = np.exp(-cdist(points, points, "sqeuclidean")) if kernel == "rbf" else lifted @ lifted.T
    whole, alpha = np.outer(y, y) * gram, cp.Variable(30, nonneg=True)
    dual = cp.Maximize(cp.sum(alpha) - cp.quad_form(alpha, cp.psd_wrap(whole)) / 2)
    best = cp.Problem(dual, [alpha <= 1, alpha @ y == 0]).solve()
    found = matrix.illustrate(subject(drawing(points, y, kernel=kernel, C=1.0), (20, 27)))
    assert found.values == pytest.approx(whole[np.ix_(found.ids, found.ids)])
    assert found.ids[list(found.cell)].tolist() == [20, 27]
    assert numbers_in(found.formulas[0][1]) == pytest.approx(
        [gram[20, 27], whole[20, 27]], rel=1e-3
    )
    assert numbers_in(found.formulas[0][-1])[-1] == pytest.approx(best, rel=1e-3)
    assert "8 of 30 rows" in found.remark


def test_large_entries_are_written_in_a_unit():
    (diagram,) = matrix.illustrate(subject(drawing([(100, 0), (200, 50)], [-1, 1]))).diagrams
    texts = [shape.text for shape in diagram.shapes if hasattr(shape, "text")]
    assert (diagram.across, texts) == ("in units of 10⁴", ["1", "−2", "−2", "4.25"])


@pytest.mark.parametrize(
    ("y", "cost", "weights", "corners"),
    [
        ((-1, -1, 1), 5.0, None, 3),
        ((1, -1, 1), 0.2, None, 3),
        ((-1, 1, 1), 0.2, (1.5, 1, 1), 5),
        ((1, 1, -1), math.inf, None, 4),
    ],
)
def test_the_region_is_the_feasible_set_and_the_fit_is_its_top(y, cost, weights, corners):
    points, y = np.array([(0.0, 0.3), (2, 1), (0.5, 2)]), np.array(y)
    found = region.Region.of(subject(drawing(points + 1e6, y, weights, C=cost)))
    costs, alpha = np.minimum(cost * np.array(weights or (1, 1, 1)), 1e3), cp.Variable(3)
    dual = cp.sum(alpha) - cp.sum_squares(cp.multiply(alpha, y) @ points) / 2
    best = cp.Problem(cp.Maximize(dual), [alpha >= 0, alpha <= costs, alpha @ y == 0]).solve()
    assert found.best == pytest.approx(alpha.value[found.ids[:2]], abs=1e-4)
    assert found.dual(found.best) == pytest.approx(best, abs=1e-5)
    outline = found.outline(100.0)
    assert len(outline) == corners
    tried = np.random.default_rng(0).uniform(-1, 2, (20, 2)) * found.reach
    for place in (*outline, *map(found.within, tried)):
        alpha.value = np.append(place, place.sum())[np.argsort(found.ids)]
        assert alpha.value @ y == pytest.approx(0)
        assert ((alpha.value >= 0) & (alpha.value <= costs + 1e-12)).all()
        assert found.dual(place) == pytest.approx(dual.value, rel=1e-6, abs=1e-8)


STEPS = {
    lines: SEPARABLE,
    forms: SEPARABLE,
    plane: IN_SPACE,
    lagrangian: SEPARABLE,
    matrix: SEPARABLE,
    region: THREE_POINTS,
}
STATES = {
    "overlapping": drawing(*clouds(0, 0.2), kernel="rbf"),
    "no hard margin": drawing(*clouds(0, 0.2), C=math.inf),
    "soft": drawing(*clouds(0, 3), C=0.01),
    "logistic": drawing(*clouds(0, 3), loss="logistic"),
    "not PSD": drawing(*clouds(0, 0.2), kernel="sigmoid", coef0=-1.0),
    "no normal": drawing(*clouds(0, 3), budget=50.0),
    "budget": drawing([(0, 0), (1, 0), (0, 1)], [1, -1, -1], budget=0.5),
    "twins": drawing([(0, 0), (0, 0), (0, 0)], [1, -1, -1]),
    "one class": drawing([(0, 0)], [1]),
    "space": replace(points_in_space(), recipe=points_in_space().recipe.changed(kernel="rbf")),
    "hard": separable_points(),
    "three": three_points(),
}


@pytest.mark.parametrize("state", STATES)
def test_where_a_step_does_not_apply_its_offers_lead_to_where_it_does(state):
    for step, example in STEPS.items():
        document = STATES[state]
        for _ in range(3):
            found = attempt(step.illustrate, example, subject(document), Task())
            if not isinstance(found, Unsuited):
                break
            assert str(found).endswith(".")
            document = found.offer.make(document)
        assert not isinstance(found, Unsuited), (step.__name__, found)
        assert "nan" not in " ".join(str(line) for each in found[0].formulas for line in each)


@pytest.mark.parametrize("bad", [{"turn": 91}, {"trial": (-1, 0)}, {"trial": (math.nan, 0)}])
def test_a_handle_out_of_its_range_is_refused(bad):
    with pytest.raises(SVMStudioError, match=next(iter(bad))):
        DerivationChoices(**bad)
