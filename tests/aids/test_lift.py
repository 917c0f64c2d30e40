import math
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.aids.lift.features import plan_features
from svmstudio.aids.lift.points import Memory, plan_lift
from svmstudio.aids.lift.series import plan_series
from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.aids.lift.surface import plan_surface
from svmstudio.aids.shared.wording import many, scientific
from svmstudio.analysis.validation import TestRows
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.core.tasks import Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.session.document import from_sample


class Bench:
    """Works each view out on the spot."""

    def __init__(self, workspace, mailbox):
        self.workspace, self._mailbox = workspace, mailbox
        self._memory, self._starts = Memory(), {}

    def open(self, *sample, **recipe):
        self.workspace.editor.open(from_sample(Sample(*sample)))
        self.set(**recipe)

    def set(self, **recipe):
        self._mailbox.settle(self.workspace)
        self.workspace.editor.edit_recipe({"tol": 1e-6, **recipe}, "change")
        self._mailbox.settle(self.workspace)

    @property
    def data(self):
        dataset = self.workspace.editor.dataset
        return np.column_stack([column.values for column in dataset.columns]), dataset.labels

    def __call__(self, plan, **choices):
        self.workspace.aids.adjust(LiftChoices, **choices)
        kept = self._memory if plan in (plan_lift, plan_surface) else self._starts
        return plan(self.workspace, kept)(Task())


@pytest.fixture
def bench(workspace, mailbox):
    return Bench(workspace, mailbox)


def linear_svc(features, labels, cost=1.0, weights=None):
    return SVC(kernel="linear", C=cost, tol=1e-9).fit(features, labels, weights)


def assert_plane(lifted, svc):
    assert np.append(*lifted.plane) == pytest.approx(np.append(svc.coef_, svc.intercept_), abs=2e-3)


@pytest.mark.parametrize(
    "bad",
    [{"height": 2}, {"tilt": math.nan}, {"turn": 400}, {"series_terms": 0}, {"series_terms": 2.5},
     {"term": "x3"}, {"machine": -1}],
)  # fmt: skip
def test_bad_choices_are_refused(bad):
    with pytest.raises(SVMStudioError):
        LiftChoices(**bad)


def test_the_choices_survive_storage():
    chosen = LiftChoices("series", "x1*x2", 0.5, -40.0, 90.0, True, 12, 2)
    assert msgspec.json.decode(msgspec.json.encode(chosen), type=LiftChoices) == chosen


def test_the_plane_is_a_linear_svm_on_three_coordinates_and_can_become_the_model(bench):
    bench.open("xor", C=0.3)
    points, labels = bench.data
    svc = linear_svc(np.c_[points, points.prod(axis=1)], labels, 0.3)
    lifted = bench(plan_lift, term="x1*x2")
    assert_plane(lifted, svc)
    marked = lifted.relief.marked
    assert set(np.flatnonzero(marked.free | marked.bound)) == set(svc.support_)
    f = svc.decision_function(np.c_[points, points.prod(axis=1)])
    assert lifted.relief.cut(lifted.relief.places) == pytest.approx(f, abs=5e-3)
    curve = np.concatenate(lifted.sketch.shapes[0].lines)
    assert np.abs(svc.decision_function(np.c_[curve, curve.prod(axis=1)])).max() < 0.01

    bench.set(**lifted.adoption)
    adopted = bench(plan_lift)
    assert adopted.fit is bench.workspace.slot.fit
    assert (adopted.is_model, adopted.sketch, adopted.adoption) == (True, None, None)
    assert_plane(adopted, svc)


def test_weights_and_held_out_rows_count_as_in_the_model(bench):
    document, weights = bench.workspace.editor.document, np.linspace(0.5, 2, 160)
    dataset = replace(document.dataset, weights=weights)
    held = TestRows("held", np.arange(40))
    bench.workspace.editor.edit(
        replace(document, dataset=dataset).with_validation(test=held), "hold out"
    )
    bench.set(class_weight=(("B", 3.0),))
    points, labels = (each[40:] for each in bench.data)
    full = weights[40:] * (1 + 2 * labels)
    lifted = bench(plan_lift, term="x1^2")
    assert_plane(lifted, linear_svc(np.c_[points, points[:, 0] ** 2], labels, 1, full))
    assert np.array_equal(lifted.relief.marked.held_out, np.arange(160) < 40)
    f = SVC(gamma=1, tol=1e-9).fit(points, labels, full).decision_function(points)
    assert bench(plan_series).decisions[0] == pytest.approx(f, abs=1e-4)


def test_of_three_classes_one_machine_is_shown(bench):
    bench.open("blobs")
    points, labels = bench.data
    ours = labels != 1
    lifted = bench(plan_lift, term="x1^2", machine=1)
    svc = linear_svc(np.c_[points, points[:, 0] ** 2][ours], labels[ours])
    assert_plane(lifted, svc)
    marked = lifted.relief.marked
    assert np.array_equal(marked.idle, ~ours)
    assert set(np.flatnonzero((marked.free | marked.bound)[ours])) == set(svc.support_)
    assert bench(plan_surface, machine=99).machine.index == 0


def test_a_table_has_its_two_shown_columns_lifted(bench):
    values = np.random.default_rng(0).normal(size=(90, 3)) * (1, 20, 300) + 50
    labels = np.abs(values[:, 2] - 50) > 200
    rows = (f"{a},{b},{c},{'uv'[int(y)]}" for (a, b, c), y in zip(values, labels, strict=True))
    bench.workspace.opening.open_text("\n".join(["a,b,c,class", *rows]))
    bench.set()
    bench.workspace.viewing.choose("pca")
    bench.set()
    projected = bench(plan_lift, term="x1^2")
    assert projected.adoption is None
    assert "projection's two coordinates" in projected.remarks[0]
    assert "from all columns" in bench(plan_surface).remarks[0]

    bench.workspace.viewing.choose_axis(0, "c")
    bench.workspace.viewing.choose_axis(1, "a")
    bench.set()
    lifted, scaled = bench(plan_lift), StandardScaler().fit_transform(values[:, [2, 0]])
    svc = linear_svc(np.c_[scaled, scaled[:, 0] ** 2], labels)
    assert_plane(lifted, svc)
    assert f"x₁ is {quote('c')} and x₂ is {quote('a')}, standardised" in lifted.remarks[0]
    bench.set(**lifted.adoption)
    assert bench(plan_lift).is_model
    assert_plane(bench(plan_lift), svc)


def test_many_rows_are_thinned_but_keep_the_selection(bench):
    bench.open("circles", 3000)
    marked = (lifted := bench(plan_lift)).relief.marked
    assert lifted.remarks == ("2,000 of 3,000 rows are drawn.",)
    absent = np.setdiff1d(np.arange(3000), marked.ids)[:1]
    bench.workspace.editor.select(absent)
    assert absent[0] in bench(plan_surface).relief.marked.ids
    assert len(bench(plan_lift).fit.row_ids) == 3000
    assert "sample of 2,000 of the 3,000" in bench(plan_series).remarks[0]


def test_without_a_separator_the_points_are_still_lifted(bench):
    bench.open("circles", C=math.inf)
    lifted = bench(plan_lift, term="x1*x2")
    assert lifted.plane is None
    assert "not separable" in lifted.verdict
    assert len(lifted.relief.places) == 160
    assert bench(plan_lift, term="x1^2 + x2^2").verdict == "The plane separates the classes."
    with pytest.raises(SVMStudioError, match="undefined"):
        bench(plan_lift, term="log(x1)")


def test_the_surface_is_f(bench):
    bench.open("moons", threshold=0.25)
    svc = SVC(gamma=1, tol=1e-9).fit(*bench.data)
    surface = bench(plan_surface)
    relief, box = surface.relief, surface.relief.box
    assert surface.f == pytest.approx(svc.decision_function(bench.data[0]), abs=1e-4)
    heights = relief.heights.ravel() * box.half[2] + box.middle[2]
    assert heights == pytest.approx(svc.decision_function(box.floor_nodes()), abs=1e-4)
    for lines, expected in ((relief.boundaries, 0.25), (relief.margins, 1)):
        places = (np.concatenate(lines) * box.half + box.middle)[:, :2]
        assert np.abs(svc.decision_function(places)) == pytest.approx(expected, abs=0.04)


def test_the_kernel_and_its_features_agree(bench):
    bench.open("circles", kernel="poly", degree=2, gamma=1.0, coef0=2.0)
    bench.workspace.editor.select(np.array([5, 8]))
    points, labels = bench.data
    x, z = points.T
    by_hand = np.c_[x**2, z**2, 2**0.5 * x * z, 2 * x, 2 * z, np.full(160, 2.0)]
    explicit = bench(plan_features)
    assert explicit.mapped == pytest.approx(by_hand[[5, 8]])
    assert explicit.value == pytest.approx((points[5] @ points[8] + 2) ** 2)
    assert explicit.product == pytest.approx(explicit.value)
    for f in explicit.decisions:
        assert f == pytest.approx(linear_svc(by_hand, labels).decision_function(by_hand), abs=5e-3)
    assert explicit.difference < 1e-5
    assert explicit.counts[:4] == (3, 6, 10, 15)


def test_fits_that_rounding_has_parted_say_so(bench):
    rows = (f"{1.7e9 + i},{i * 7 % 5},{'ab'[i > 9]}" for i in range(20))
    bench.workspace.opening.open_text("\n".join(["t,v,class", *rows]))
    bench.set(scale="none", kernel="poly")
    explicit = bench(plan_features)
    assert "Scale the columns" in explicit.remarks[0]
    assert not explicit.sketch.conceals
    bench.set(scale="standard")
    assert bench(plan_features).remarks == ("x is a row as the model sees it: 2 columns, scaled.",)


def test_the_series_closes_in_on_the_rbf(bench):
    bench.open("moons", gamma=0.3)
    points, labels = bench.data
    x, z = (points - points.mean(axis=0)).T

    def feature(values, k):
        return np.exp(-0.3 * values**2) * math.sqrt(0.6**k / math.factorial(k)) * values**k

    for terms in (3, 9):
        orders = [(i, j) for i in range(terms) for j in range(terms - i)]
        by_hand = np.column_stack([feature(x, i) * feature(z, j) for i, j in orders])
        series, svc = bench(plan_series, series_terms=terms), linear_svc(by_hand, labels)
        assert series.width == len(orders)
        assert series.decisions[1] == pytest.approx(svc.decision_function(by_hand), abs=1e-4)
    differences = [bench(plan_series, series_terms=k).difference for k in (2, 8, 16, 40)]
    assert differences == sorted(differences, reverse=True)
    assert differences[-1] < 1e-5
    bench.set(gamma=100.0)
    assert bench(plan_series).needed > 1000


@pytest.mark.parametrize(
    "recipe",
    [{"loss": "squared_hinge"}, {"loss": "logistic"}, {"C": math.inf}, {"budget": 5.0},
     {"budget": 1e4}, {"scale": "standard"}],
)  # fmt: skip
def test_every_formulation_is_followed(bench, recipe):
    bench.open("circles", 60, gamma=0.3, **recipe)
    f = bench(plan_surface).f
    series = bench(plan_series, series_terms=40)
    assert series.decisions[1] == pytest.approx(f, abs=1e-3)
    bench.set(kernel="poly", degree=2, coef0=1.0)
    f = bench(plan_surface).f
    assert bench(plan_features).decisions == pytest.approx(np.array([f, f]), abs=1e-3)
    lifted = bench(plan_lift)
    bench.set(**lifted.adoption)
    assert lifted.relief.cut(lifted.relief.places) == pytest.approx(bench(plan_surface).f, abs=1e-3)


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [({"kernel": "laplace"}, "no finite feature map"),
     ({"kernel": "poly", "coef0": -1.0}, "not positive semi-definite")],
)  # fmt: skip
def test_other_kernels_are_explained(bench, recipe, cause):
    bench.set(**recipe)
    with pytest.raises(SVMStudioError, match=cause):
        bench(plan_features)
    with pytest.raises(SVMStudioError, match="belongs to the RBF"):
        bench(plan_series)


def test_numbers_of_any_size_are_short():
    assert [many(1234), many(10**400)] == ["1,234", "1.0 × 10⁴⁰⁰"]
    assert list(map(scientific, (0.0, 0.0123, 99.9, 2.5e-9))) == [
        "0", "0.012", "1.0 × 10²", "2.5 × 10⁻⁹",
    ]  # fmt: skip


def test_a_logistic_surface_has_no_margins(bench):
    bench.open("moons")
    assert bench(plan_surface).relief.margins
    bench.set(loss="logistic")
    surface = bench(plan_surface)
    assert surface.relief.boundaries
    assert not surface.relief.margins


def test_both_columns_are_lifted_where_the_model_keeps_only_one(bench):
    bench.open("circles", 60)
    both = bench(plan_lift).plane
    bench.set(select=1)
    lifted = bench(plan_lift)
    assert lifted.plane[0] == pytest.approx(both[0], abs=1e-4)
    bench.set(**lifted.adoption)
    assert bench(plan_lift).is_model
