from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import hinge_loss, log_loss, zero_one_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from svmstudio.aids.loss import path as pictures
from svmstudio.aids.loss import tracing
from svmstudio.aids.loss.cost_path import COSTS, cost_path
from svmstudio.aids.loss.losses import LOSSES
from svmstudio.aids.loss.platt import platt_curve
from svmstudio.aids.shared import time_sharing
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table import edits
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.session.aids.sketch import Area
from svmstudio.session.document import Document, Source, from_sample

CLOUDS = Sample("overlapping", size=80).dataset()
BLOBS = Sample("blobs", size=90, noise=0.8).dataset()


def arrays(dataset):
    return np.column_stack([column.values for column in dataset.columns]), 2 * dataset.labels - 1


def curve_of(dataset, recipe, position=0):
    document = Document(dataset, recipe, Source("test"))
    return platt_curve(SVMFitted(document, fit(dataset, recipe), False, True), position, Task())


def test_the_losses_are_scikit_learns():
    y, f = np.resize([1, -1], 50), np.random.default_rng(0).normal(size=50) * 2
    assert LOSSES["hinge"](y * f).mean() == pytest.approx(hinge_loss(y, f))
    assert LOSSES["logistic"](y * f).mean() == pytest.approx(log_loss(y, 1 / (1 + np.exp(-f))))
    assert LOSSES["zero_one"](y * f).mean() == pytest.approx(zero_one_loss(y, np.sign(f)))
    assert LOSSES["squared_hinge"](np.array([-2, 0.5, 3])).tolist() == [9, 0.25, 0]


def test_the_path_equals_svc_at_each_cost_on_the_chosen_weighted_machine():
    dataset = replace(BLOBS, weights=1.0 + BLOBS.row_ids % 3)
    *_, path = cost_path(dataset, svm_recipe(gamma=1.0, tol=1e-9), 2, Task())
    assert path.complete
    assert set(path.ids) == set(dataset.row_ids[dataset.labels > 0])
    x, y, weights = arrays(dataset)[0][path.ids], 2 * path.labels - 3, dataset.weights[path.ids]
    for step in range(0, len(COSTS), 6):
        svc = SVC(C=COSTS[step], gamma=1.0, tol=1e-9).fit(x, y, weights)
        alpha = np.zeros(len(y))
        alpha[svc.support_] = np.abs(svc.dual_coef_[0])
        f = svc.decision_function(x)
        assert path.alphas[step] == pytest.approx(alpha, abs=2e-3 * alpha.max())
        assert path.widths[step] == pytest.approx(2 / np.sqrt(alpha * y @ f), rel=1e-3)
        assert path.losses[step] == pytest.approx(weights @ np.maximum(1 - y * f, 0), abs=1e-2)


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge", "logistic"])
def test_the_terms_along_the_path_equal_cvxpys_and_trade_off(loss):
    *_, path = cost_path(CLOUDS, svm_recipe(kernel="linear", loss=loss, tol=1e-6), 0, Task())
    (x, y), w, b = arrays(CLOUDS), cp.Variable(2), cp.Variable()
    margins = cp.multiply(y, x @ w + b)
    each = cp.logistic(-margins) if loss == "logistic" else cp.pos(1 - margins)
    total = cp.sum_squares(each) if loss == "squared_hinge" else cp.sum(each)
    for step in (6, 18, 30):
        cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + COSTS[step] * total)).solve(cp.CLARABEL)
        assert path.penalties[step] == pytest.approx(w.value @ w.value / 2, rel=2e-3)
        assert path.losses[step] == pytest.approx(total.value, rel=1e-3)
    assert (np.diff(path.penalties) > -1e-3).all()
    assert (np.diff(path.losses) < 1e-3).all()


def test_a_path_from_an_earlier_one_is_the_cold_one_and_greys_what_is_still_old():
    recipe = svm_recipe(gamma=1.0, tol=1e-6)
    *_, earlier = cost_path(BLOBS, recipe, 2, Task(), costs=COSTS[::3])
    last = earlier.ids.max()
    rows = edits.shift_rows(edits.delete_rows(BLOBS, earlier.ids[:1]), np.array([last]), {"x1": 2})
    first, second, *_, warm = cost_path(rows, recipe, 2, Task(), earlier)
    *_, cold = cost_path(rows, recipe, 2, Task())
    assert warm.complete
    assert warm.widths == pytest.approx(cold.widths, rel=1e-4)
    assert warm.alphas / COSTS[:, None] == pytest.approx(cold.alphas / COSTS[:, None], abs=1e-3)
    assert (first.fresh, second.fresh, second.complete) == (0, 1, False)
    assert np.array_equal(first.alphas, earlier.alphas[:, 1:])
    document = replace(from_sample(Sample()), dataset=rows)
    assert pictures.path_note(earlier, document) == "A draft, with 15 of the 43 fits."
    assert pictures.path_note(second, document).endswith("grey part is from before the change.")
    for path, bands in ((second, 1), (warm, 0)):
        for diagram in pictures.terms_diagram(path, 1), pictures.alpha_diagram(path, 1, (), True):
            assert sum(isinstance(shape, Area) for shape in diagram.shapes) == bands


def test_in_a_drag_among_many_rows_a_whole_draft_comes_before_the_path():
    shown, document = [], from_sample(Sample("moons", size=600))
    whole = tracing._trace(document, 0, True, Task(lambda done, path: shown.append((done, path))))
    (draft,) = (path for done, path in shown if done)
    assert draft.complete
    assert np.array_equal(draft.costs, COSTS[::3])
    assert draft.widths == pytest.approx(whole.widths[::3], rel=1e-3)


def test_the_path_grows_and_can_be_cancelled():
    task = Task()
    steps = cost_path(CLOUDS, svm_recipe(kernel="sigmoid", gamma=1.0), 0, task)
    _, first, second = next(steps), next(steps), next(steps)
    assert (len(first.costs), len(second.costs), second.complete) == (1, 2, False)
    assert np.isnan(second.widths).all()
    task.cancel()
    with pytest.raises(Cancelled):
        next(steps)


def test_platts_curve_equals_scikit_learns_sigmoid_calibration():
    curve, (x, y) = curve_of(CLOUDS, svm_recipe(gamma=0.5, tol=1e-6)), arrays(CLOUDS)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    theirs = CalibratedClassifierCV(SVC(gamma=0.5, tol=1e-9), cv=folds, ensemble=False).fit(x, y)
    assert curve.probability(curve.terms.f) == pytest.approx(
        theirs.predict_proba(x)[:, 1], abs=1e-3
    )
    assert curve.probability(np.array(curve.even_at)) == pytest.approx(0.5)
    assert curve.frequencies.mean(axis=0) == pytest.approx([curve.decisions.mean(), (y > 0).mean()])


@pytest.mark.parametrize("settings", [{}, {"multiclass": "ova"}, {"loss": "logistic"}])
def test_the_curve_shown_is_the_one_that_a_calibrated_model_has(settings):
    dataset = replace(BLOBS, weights=BLOBS.row_ids % 3.0 + 0.5)
    recipe = svm_recipe(probability=True, class_weight="balanced", **settings)
    for position, wanted in enumerate(fit(dataset, recipe).model.sigmoids):
        curve = curve_of(dataset, recipe, position)
        assert (curve.a, curve.b) == pytest.approx(wanted, abs=1e-6)


def test_the_logistic_loss_has_its_own_sigmoid():
    curve, (x, y) = curve_of(CLOUDS, svm_recipe(kernel="linear", loss="logistic")), arrays(CLOUDS)
    theirs = LogisticRegression(tol=1e-10).fit(x, y).predict_proba(x)[:, 1]
    assert not curve.fitted
    assert curve.probability(curve.decisions) == pytest.approx(theirs, abs=1e-4)


def test_too_few_rows_are_refused_by_name():
    few = Dataset.from_points(np.arange(12.0).reshape(6, 2), np.array([0] * 5 + [1]), "AB")
    with pytest.raises(SVMStudioError, match=r"Too few rows.*'B'"):
        curve_of(few, svm_recipe())


def test_a_slow_path_is_shown_as_it_grows_from_nothing(monkeypatch):
    monkeypatch.setattr(time_sharing, "_PATIENCE_SECONDS", -1.0)
    monkeypatch.setattr(time_sharing, "_REPORT_SECONDS", -1.0)
    shown = []
    whole = tracing._trace(
        from_sample(Sample(size=40)), 0, False, Task(lambda _, path: shown.append(path))
    )
    assert [len(path.costs) for path in shown] == list(range(len(COSTS)))
    for path in (*shown[:2], whole):
        diagrams = [pictures.margin_diagram(path, 1.0), pictures.terms_diagram(path, np.inf)]
        diagrams += [pictures.alpha_diagram(path, 0.0, path.ids[:1], on) for on in (True, False)]
        assert all(np.diff(diagram.y) > 0 for diagram in diagrams)


def test_the_path_ends_where_the_solver_stops_early_and_says_so():
    # Unscaled, the cubic kernel's values reach 1e33, beyond what float64 can certify.
    points = np.arange(1, 5)[:, None] * (1e5, 0)
    dataset = Dataset.from_points(points, np.arange(4) % 2, "AB")
    *_, path = cost_path(dataset, svm_recipe(kernel="poly", gamma=1.0), 0, Task())
    assert path.complete
    assert path.stalled_at == COSTS[len(path.costs)]
    assert len(path.alphas) == len(path.losses) == len(path.costs)
    note = pictures.path_note(path, replace(from_sample(Sample()), dataset=dataset))
    assert note == f"It ends at a cost of {path.stalled_at:.3g}, where the solver stopped early."
    for diagram in (pictures.terms_diagram(path, 1.0), pictures.margin_diagram(path, 1.0)):
        assert np.isfinite(diagram.y).all()
