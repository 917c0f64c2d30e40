from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import SVC

from svmstudio.aids.overlays.overlaying import Overlaying
from svmstudio.aids.overlays.settings import Overlays
from svmstudio.analysis.validation import TestRows
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read.files import read_text
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table import edits
from svmstudio.session.aids.sketch import Area, Dots, Label, Lines, Segments, Wash
from svmstudio.session.change import Change
from svmstudio.session.document import empty_drawing, from_sample, from_table
from svmstudio.session.geometry.view import Viewport

EVERY = ("slack", "normal", "alpha", "probability", "bayes", "machines", "without", "contributions")
EVERY += ("folds",)
CLOUDS, BLOBS = Sample("overlapping", size=60), Sample("blobs", size=60, noise=0.6, classes=4)


class Bench:
    def __init__(self, workspace, mailbox):
        self.workspace, self.mailbox = workspace, mailbox
        self.overlaying = Overlaying(workspace, lambda count: 5.0)

    def show(self, *names, sample=None, machine=None, **recipe):
        if sample:
            self.workspace.editor.open(from_sample(sample))
        self.workspace.editor.edit_recipe({"tol": 1e-6, **recipe}, "change")
        self.workspace.aids.choose(overlays=Overlays(frozenset(names), machine))
        self.settle()

    def settle(self):
        self.mailbox.settle(self.workspace)

    def select(self, row):
        self.workspace.editor.select(np.array([row]))
        self.settle()

    def shapes(self, name, kind):
        return [s for s in self.workspace.aids.sketches[name].shapes if isinstance(s, kind)]

    def line(self, name, index=0):
        return np.concatenate(self.shapes(name, Lines)[index].lines)

    def numbers(self, name):
        return self.overlaying.drawn(name).numbers

    @property
    def xy(self):
        return self.workspace.viewing.plane.locate(
            self.workspace.editor.dataset
        ), self.workspace.editor.dataset.labels


@pytest.fixture
def bench(workspace, mailbox):
    return Bench(workspace, mailbox)


def svc(X, y, **settings):
    return SVC(**{"gamma": 1.0, "tol": 1e-9, **settings}).fit(X, y)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_linear_slack_and_width_are_measured_where_the_model_was_fitted(bench, scale):
    bench.workspace.viewing.look_at(Viewport((-8, 8), (-6, 6)))  # Room to draw w to scale.
    bench.show("slack", "normal", sample=CLOUDS, kernel="linear", scale=scale)
    X, y = bench.xy
    unit = X.std(axis=0) if scale == "standard" else 1
    reference = svc(X / unit, y, kernel="linear")
    w, signs = reference.coef_[0], 2 * y - 1
    slack = 1 - signs * reference.decision_function(X / unit)
    (segments,) = bench.shapes("slack", Segments)
    assert np.array_equal(segments.starts, X[slack > 1e-4])
    moves = np.outer((signs * slack)[slack > 1e-4], w / (w @ w))
    assert (segments.ends - segments.starts) / unit == pytest.approx(moves, abs=1e-4)
    arrow, width = bench.shapes("normal", Segments)
    assert ((arrow.ends - arrow.starts) / unit)[0] == pytest.approx(w, abs=1e-4)
    ends = np.vstack([width.starts, width.ends]) / unit
    assert reference.decision_function(ends) == pytest.approx([-1, 1], abs=1e-4)
    assert np.linalg.norm(ends[1] - ends[0]) == pytest.approx(2 / np.linalg.norm(w), rel=1e-4)
    assert bench.numbers("normal")["width"] == pytest.approx(2 / np.linalg.norm(w), rel=1e-4)


def test_a_kernels_slack_is_an_area_and_a_number_and_never_a_length(bench):
    bench.show("slack")
    X, y = bench.xy
    slack = 1 - (2 * y - 1) * svc(X, y).decision_function(X)
    (discs,) = bench.shapes("slack", Dots)
    assert not bench.shapes("slack", Segments)
    assert np.array_equal(discs.points, X[slack > 1e-3])
    assert (discs.radii**2 / 25 - 1) / 8 == pytest.approx(slack[slack > 1e-3], abs=2e-3)
    largest = bench.shapes("slack", Label)[0]
    assert largest.place == tuple(X[slack.argmax()])
    assert largest.text == f"ξ = {slack.max():.2g}"


def test_huge_slacks_keep_their_proportions_in_discs_that_fit_the_picture(bench):
    bench.show("slack", kernel="sigmoid", C=1e4, gamma=5.0)
    model, rows = bench.workspace.slot.fit.model, bench.workspace.editor.dataset
    slack = 1 - (2 * rows.labels - 1) * model.decide(model.preparation.apply(rows.columns))[0]
    assert slack.max() > 1000
    (discs,) = bench.shapes("slack", Dots)
    assert discs.radii.max() == pytest.approx(35)
    assert (discs.radii**2 / 25 - 1) / 48 == pytest.approx(slack[slack > 1e-3] / slack.max())


def test_sizes_follow_alpha_and_stick_to_a_point_before_its_fit_arrives(bench):
    bench.show("alpha")
    X, y = bench.xy
    reference, dots = svc(X, y), bench.shapes("alpha", Dots)
    assert np.array_equal(np.vstack([each.points for each in dots]), X[reference.support_])
    added = np.concatenate([each.radii for each in dots]) ** 2 - 25
    assert added / added.max() == pytest.approx(np.abs(reference.dual_coef_[0]), abs=1e-3)
    row = reference.support_[:1]
    bench.workspace.editor.edit_data(
        edits.shift_rows(bench.workspace.editor.dataset, row, {"x1": 1}), "move"
    )
    assert bench.shapes("alpha", Dots)[0].points[0] == pytest.approx(X[row[0]] + (1, 0))


def test_logistic_shading_is_scikit_learns_probability(bench):
    bench.show("probability", sample=CLOUDS, kernel="linear", loss="logistic")
    (wash,) = bench.shapes("probability", Wash)
    rows, columns = wash.opacity.shape
    grid = np.meshgrid(np.linspace(*wash.viewport.x, columns), np.linspace(*wash.viewport.y, rows))
    chances = (
        LogisticRegression(tol=1e-9).fit(*bench.xy).predict_proba(np.dstack(grid).reshape(-1, 2))
    )
    shown = 0.5 + np.where(wash.choice, wash.opacity, -wash.opacity) / (2 * wash.ramp[-1][1])
    assert np.abs(shown.ravel() - chances[:, 1]).max() < 1e-3


@pytest.mark.parametrize("sample", [Sample("imbalanced"), BLOBS])
def test_shading_calibrates_as_the_model_would_and_leaves_the_recipe_alone(bench, sample):
    bench.show("probability", sample=sample)
    halves = bench.line("probability")
    assert not bench.workspace.editor.recipe.probability
    bench.show(probability=True)
    chances = bench.workspace.slot.fit.model.probabilities(halves)
    assert np.abs(chances - 0.5).min(axis=1).max() < 0.01


def test_shading_follows_a_drag_on_the_last_settled_sigmoid(bench):
    bench.show("probability")
    workspace, before = bench.workspace, bench.numbers("probability")
    workspace.editor.begin_drag()
    workspace.editor.edit_data(
        edits.shift_rows(workspace.editor.dataset, np.array([0]), {"x2": -3}), "move"
    )
    bench.mailbox.run_until(lambda: "last settled" in bench.overlaying.note("probability"))
    assert bench.numbers("probability") == before
    workspace.editor.end_drag()
    bench.settle()
    assert "Platt" in bench.overlaying.note("probability")
    assert bench.numbers("probability") != before


def test_the_bayes_boundary_and_errors_of_two_clouds_match_their_closed_form(bench):
    bench.show("bayes", sample=Sample("imbalanced", size=100), kernel="linear")
    centre, spread = np.array([1.0, 0.6]), 0.92
    best = 2 * centre / spread**2, np.log(8 / 92)
    assert bench.line("bayes") @ best[0] + best[1] == pytest.approx(0, abs=1e-6)

    def error(w, b):
        tail = stats.norm(scale=spread * np.linalg.norm(w)).sf
        return 0.92 * tail(w @ centre - b) + 0.08 * tail(w @ centre + b)

    reference, numbers = svc(*bench.xy, kernel="linear"), bench.numbers("bayes")
    assert numbers["bayes_error"] == pytest.approx(error(*best), abs=0.002)
    theirs = error(reference.coef_[0], reference.intercept_[0])
    assert numbers["true_error"] == pytest.approx(theirs, abs=0.002)


def test_each_bayes_border_of_four_blobs_is_drawn_once(bench):
    bench.show("bayes", sample=BLOBS)
    lines = bench.shapes("bayes", Lines)[0].lines
    assert np.abs(np.diff(np.abs(np.concatenate(lines)))).max() < 0.05
    length = sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in lines)
    assert length == pytest.approx(4 * 3 * np.sqrt(2), rel=0.02)


@pytest.mark.parametrize(("rule", "kernel"), [("ovo", "rbf"), ("ova", "linear")])
def test_ties_cover_the_area_that_scikit_learns_machines_leave_open(bench, rule, kernel):
    bench.show("machines", sample=BLOBS, multiclass=rule, kernel=kernel, C=10.0)
    X, y = bench.xy
    places = np.dstack(np.meshgrid(np.linspace(-4, 4, 300), np.linspace(-3, 3, 300))).reshape(-1, 2)
    if rule == "ovo":
        votes = np.sort(np.rint(svc(X, y, C=10).decision_function(places)))
        shares = [(votes[:, -1] == votes[:, -2]).mean()]
    else:
        claims = sum(
            svc(X, y == label, kernel=kernel, C=10).predict(places) * 1 for label in range(4)
        )
        shares = [(claims == 0).mean(), (claims > 1).mean()]
    areas = [
        abs(sum(x @ np.roll(z, 1) - z @ np.roll(x, 1) for x, z in map(np.transpose, a.outlines)))
        for a in bench.shapes("machines", Area)
        if a.hatched
    ]
    assert np.array(areas) / 2 / 48 == pytest.approx(shares, rel=0.1)


def test_one_machine_has_its_own_margins_and_support_and_a_lost_one_is_harmless(bench):
    bench.show("machines", sample=BLOBS, machine=4)
    X, y = bench.xy
    pair = np.isin(y, (1, 3))
    reference = svc(X[pair], y[pair])
    assert bench.overlaying.note("machines").startswith("E against B")
    assert reference.decision_function(bench.line("machines")) == pytest.approx(0, abs=0.01)
    assert abs(reference.decision_function(bench.line("machines", 1))) == pytest.approx(1, abs=0.01)
    assert np.array_equal(
        bench.shapes("machines", Dots)[0].points, X[pair][np.sort(reference.support_)]
    )
    bench.show("machines", machine=40)
    assert bench.overlaying.note("machines").startswith("6 machines")


@pytest.mark.parametrize("live", [True, False])
def test_a_pinned_boundary_outlives_edits_and_follows_the_viewport(bench, live):
    workspace, reference = bench.workspace, svc(*bench.xy)
    first = workspace.editor.document
    if live:
        workspace.aids.pin(first)
    workspace.editor.edit_data(edits.delete_rows(workspace.editor.dataset, np.arange(70)), "erase")
    bench.show(kernel="linear", loss="logistic", C=30.0)
    workspace.aids.pin(first)
    workspace.viewing.look_at(Viewport((-9, 9), (-2, 2)))
    workspace.events.emit(Change.VIEWPORT)
    bench.settle()
    assert bench.shapes("pinned", Lines)[0].title == "pinned: RBF, hinge, C = 1, γ = 1"
    assert reference.decision_function(bench.line("pinned")) == pytest.approx(0, abs=0.02)
    assert np.abs(bench.line("pinned")[:, 0]).max() > 4
    workspace.aids.pin(None)
    assert not workspace.aids.sketches


def test_leaving_out_a_point_holds_all_that_was_learnt_before_the_solver(bench):
    bench.show("without", scale="standard", gamma="scale", class_weight="balanced")
    X, y = bench.xy
    X, fit = (X - X.mean(axis=0)) / X.std(axis=0), bench.workspace.slot.fit
    bench.select(fit.alpha.argmin())
    assert "unchanged: its α is 0" in bench.overlaying.note("without")
    assert bench.numbers("without")["change"] < 1e-6
    bench.select(row := fit.slack.argmax())
    before = svc(X, y, gamma=0.5).decision_function(X)
    after = svc(np.delete(X, row, axis=0), np.delete(y, row), gamma=0.5).decision_function(X)
    assert bench.numbers("without")["change"] == pytest.approx(abs(after - before).max(), rel=1e-3)


def test_contributions_add_up_to_f_at_the_cursor_or_else_at_the_selection(bench):
    bench.show("contributions")
    X, y = bench.xy
    reference = svc(X, y)
    beta, vectors = reference.dual_coef_[0], reference.support_vectors_
    bench.select(3)
    for cursor, place in (((0.3, 0.2), (0.3, 0.2)), (None, X[3])):
        bench.workspace.slot.probe(bench.workspace.viewing.plane, cursor)
        bench.settle()
        terms, f = (
            beta * rbf_kernel(vectors, [place], 1)[:, 0],
            reference.decision_function([place])[0],
        )
        largest = np.argsort(-np.abs(terms))[:5]
        ends = np.vstack([each.ends for each in bench.shapes("contributions", Segments)])
        assert np.array_equal(ends, vectors[largest])
        expected = {
            "f": f,
            "b": reference.intercept_[0],
            "largest": terms[largest].sum(),
            "rest": np.delete(terms, largest).sum(),
            "distance": f / np.sqrt(beta @ rbf_kernel(vectors, gamma=1) @ beta),
        }
        assert bench.numbers("contributions") == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("sample", [CLOUDS, replace(BLOBS, classes=3), Sample("outlier", size=4)])
@pytest.mark.parametrize(
    "recipe",
    [
        {"kernel": "linear", "C": np.inf},
        {"kernel": "linear", "budget": 1000.0},
        {"kernel": "sigmoid", "threshold": 0.4},
        {"kernel": "rbf + 0.5*poly", "loss": "squared_hinge", "multiclass": "ova"},
        {"kernel": "linear", "loss": "logistic", "features": ("x2",)},
    ],
)
def test_every_overlay_draws_or_says_why_not(bench, sample, recipe):
    bench.workspace.viewing.look_at(Viewport(width=200, height=150))
    bench.show(*EVERY, sample=sample, **recipe)
    bench.workspace.aids.pin(bench.workspace.editor.document)
    bench.select(1)
    for name in (*EVERY, "pinned"):
        assert bench.overlaying.drawn(name) or bench.overlaying.refuses(name)
        assert bench.overlaying.note(name).endswith(".")


@pytest.mark.parametrize("count", [90, 21_000])
def test_every_overlay_copes_with_an_untidy_table_in_every_view(bench, count):
    rng, workspace = np.random.default_rng(0), bench.workspace
    labels = np.arange(count) % 2
    rows = zip(
        rng.normal(5 * labels), rng.normal(size=count), rng.choice(list("pq"), count), strict=True
    )
    lines = [
        f"{a:.3f},{'' if i % 9 == 1 else f'{b:.3f}'},{kind},{('<b>x', '50%')[i % 2]}"
        for i, (a, b, kind) in enumerate(rows)
    ]
    workspace.opening.open_text("\n".join(["a,b,kind,class", *lines]))
    bench.settle()
    assert len(workspace.editor.dataset) == count
    workspace.viewing.look_at(Viewport(width=200, height=150))
    workspace.editor.edit(
        workspace.editor.document.with_validation(test=TestRows("some", np.arange(10, 20))), "hold"
    )
    workspace.editor.select(np.array([1]))
    workspace.viewing.choose("direction")
    bench.show(*EVERY, kernel="linear", C=0.1, class_weight=(("50%", 2.0),))
    workspace.aids.pin(workspace.editor.document)
    bench.settle()
    assert bench.numbers("normal")["width"] == pytest.approx(workspace.slot.fit.margin_width)
    assert bench.numbers("slack")["total"] == pytest.approx(
        workspace.slot.fit.slack.sum(), rel=1e-3
    )
    for turn in (
        lambda: workspace.viewing.choose("pca"),
        lambda: workspace.viewing.choose_axis(1, "kind"),
    ):
        turn()
        bench.settle()
        refused = set(filter(bench.overlaying.refuses, bench.overlaying.active))
        assert refused <= {"slack", "normal", "bayes", "machines"}
        assert set(workspace.aids.sketches) == {*EVERY, "pinned"} - refused


def test_nothing_is_left_without_points_or_when_switched_off(bench):
    bench.show(*EVERY)
    bench.show()
    assert not bench.workspace.aids.sketches
    bench.workspace.editor.open(empty_drawing())
    bench.show(*EVERY)
    assert not bench.workspace.aids.sketches
    assert all(map(bench.overlaying.refuses, EVERY))


@pytest.mark.parametrize("bad", [{"machine": -1}, {"shown": frozenset({"glitter"})}])
def test_bad_settings_are_refused(bad):
    with pytest.raises(SVMStudioError):
        Overlays(**bad)


def test_the_folds_are_the_searchs_own_and_one_that_is_gone_means_the_first(bench):
    workspace = bench.workspace
    bench.show("folds", sample=BLOBS)
    workspace.editor.edit_validation({"folds": 4, "seed": 7}, "change the folds")
    bench.show("folds")
    X, y = bench.xy
    folds = StratifiedKFold(4, shuffle=True, random_state=7)
    scores = cross_val_score(
        SVC(gamma=1, break_ties=True), X, y, cv=folds, scoring="balanced_accuracy"
    )
    for chosen, fold in ((2, 2), (9, 0)):
        workspace.aids.adjust(Overlays, fold=chosen)
        bench.settle()
        ringed = np.concatenate([dots.points for dots in bench.shapes("folds", Dots)[:2]])
        assert sorted(ringed.tolist()) == sorted(X[list(folds.split(X, y))[fold][1]].tolist())
        assert bench.numbers("folds")["score"] == pytest.approx(scores[fold])
        assert bench.numbers("folds")["mean"] == pytest.approx(scores.mean())
    with pytest.raises(SVMStudioError, match="fold"):
        Overlays(fold=-1)


def test_the_pinned_boundary_names_what_sets_it_apart(bench):
    bench.show(sample=CLOUDS, kernel="linear")
    bench.workspace.aids.pin(bench.workspace.editor.document)
    titles = []
    for recipe in ({"loss": "squared_hinge"}, {"loss": "hinge", "scale": "standard"}):
        bench.show(**recipe)
        titles.append(bench.shapes("pinned", Lines)[0].title)
    assert titles == ["pinned: linear, hinge, C = 1", "pinned: linear, C = 1, unscaled"]


def test_slack_is_shown_by_discs_along_an_axis_of_categories(bench):
    rows = (f"{'uvw'[n % 3]},{n % 7 / 2},{'AB'[n % 2]}" for n in range(40))
    table = read_text("\n".join(("kind,size,class", *rows)))
    bench.workspace.editor.open(from_table(table, "Mixed"))
    bench.show("slack", kernel="linear")
    assert any(axis.levels for axis in bench.workspace.viewing.plane.axes)
    (discs,) = bench.shapes("slack", Dots)
    assert len(discs.points) == bench.numbers("slack")["count"] > 0


def test_slack_is_counted_where_none_of_its_points_has_a_place(bench):
    clear = "".join(
        f"{x + n / 10},{n % 3},{k}\n" for n in range(10) for x, k in ((-5, "a"), (5, "b"))
    )
    bench.workspace.editor.open(from_table(read_text(f"u,v,kind\n{clear},1,a\n,1,b\n"), "gaps"))
    bench.show("slack", C=1000.0)
    assert bench.numbers("slack")["count"] == 2
    assert not bench.shapes("slack", Dots | Segments | Label)
