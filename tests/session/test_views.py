from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.analysis.validation import TestRows
from svmstudio.data.read.files import read_file, read_text
from svmstudio.data.table import edits
from svmstudio.learners.fit import fit
from svmstudio.session import sampling
from svmstudio.session.change import Change
from svmstudio.session.document import from_table
from svmstudio.session.geometry.view import Viewport, ranges_around
from svmstudio.session.project.file import decode_project, encode_project
from svmstudio.session.views.captions import describe_rows, describe_trust, describe_view


def table_of(X, y):
    header = ",".join([*"pqrstuvwxyzmn"[: X.shape[1]], "label"])
    rows = (",".join([*map(repr, row), "abcd"[k]]) for row, k in zip(X.tolist(), y, strict=True))
    return read_text("\n".join([header, *rows]))


def cloud(rows=200, classes=2, seed=0):
    """Five columns in different units. All carry some of the signal, q and s most."""
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    X = rng.normal(size=(rows, 5)) + y[:, None] * [0.8, 1.6, 0.8, 1.4, 0.8]
    return X * [1, 10, 0.1, 100, 1] + [0, 5, 0, -300, 0], y


@pytest.fixture
def show(workspace, mailbox, monkeypatch):
    # The pauses in which a hand may go on moving.
    monkeypatch.setattr("svmstudio.session.views.viewing._REST_SECONDS", 0.005)
    monkeypatch.setattr("svmstudio.session.fitting.live.REST_SECONDS", 0.005)

    def show(table, kind=None, **changes):
        document = from_table(table, "table")
        workspace.editor.open(replace(document, recipe=document.recipe.changed(**changes)))
        mailbox.settle(workspace)
        if kind:
            workspace.viewing.choose(kind)
            mailbox.settle(workspace)
        places = workspace.viewing.plane.locate(workspace.editor.document.visible.dataset)
        workspace.slot.live.look_at(Viewport(*ranges_around(places), 500, 400))
        mailbox.settle(workspace)
        return places

    return show


def shading_at(scene, places):
    viewport, (rows, columns) = scene.view.viewport, scene.winner.shape
    across = np.interp(places[:, 0], viewport.x, (0, columns - 1))
    up = np.interp(places[:, 1], viewport.y, (0, rows - 1))
    return scene.winner[np.rint(up).astype(int), np.rint(across).astype(int)]


def reference(X, y, **settings):
    scaler = StandardScaler().fit(X)
    return scaler, SVC(tol=1e-5, **settings).fit(scaler.transform(X), y)


def test_a_slice_is_the_full_model_with_the_other_columns_held(workspace, mailbox, show):
    X, y = cloud()
    show(table_of(X, y), "slice")
    assert workspace.viewing.plane.columns == ("q", "s")
    scaler, svc = reference(X, y)

    def f_on_the_boundary(held):
        line = np.concatenate(workspace.slot.outcome.scene.boundaries)
        rows = np.tile(held, (len(line), 1))
        rows[:, [1, 3]] = line
        return svc.decision_function(scaler.transform(rows))

    assert f_on_the_boundary(np.median(X, axis=0)) == pytest.approx(0, abs=0.01)
    workspace.viewing.pass_through(17)
    workspace.viewing.hold("p", 2.0)
    mailbox.settle(workspace)
    assert f_on_the_boundary([2.0, *X[17, 1:]]) == pytest.approx(0, abs=0.01)


def test_principal_components_are_scikit_learns(workspace, show):
    X, y = cloud()
    places = show(table_of(X, y), "pca")
    scaler, svc = reference(X, y)
    pca = PCA(2).fit(scaler.transform(X))
    expected = pca.transform(scaler.transform(X))
    signs = np.sign((places * expected).sum(axis=0))
    assert places * signs == pytest.approx(expected, abs=1e-8)
    assert f"{100 * pca.explained_variance_ratio_[0]:.0f}%" in workspace.viewing.plane.axes[0].title
    line = pca.inverse_transform(np.concatenate(workspace.slot.outcome.scene.boundaries) * signs)
    assert svc.decision_function(line) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", ["slice", "pca", "direction"])
def test_the_reported_agreement_is_that_of_the_pixels(workspace, show, kind, classes):
    X, y = cloud(classes=classes)
    places = show(table_of(X, y), kind)
    scaler, svc = reference(X, y, break_ties=True)
    predicted = svc.predict(scaler.transform(X))
    agreeing = np.mean(shading_at(workspace.slot.outcome.scene, places) == predicted)
    assert workspace.viewing.appraisal.agreement.share == pytest.approx(agreeing, abs=0.016)
    assert (workspace.slot.fit.misclassified == (predicted != y)).all()


def test_along_a_linear_models_direction_nothing_is_hidden(workspace, show):
    X, y = cloud()
    places = show(table_of(X, y), kernel="linear")
    assert workspace.viewing.plane.kind == "direction"
    assert "on 100% of the points" in describe_trust(workspace.slot, workspace.viewing).text
    scaler, svc = reference(X, y, kernel="linear")
    assert np.corrcoef(places[:, 0], svc.decision_function(scaler.transform(X)))[0, 1] > 0.9999


def test_the_models_direction_finds_a_ring_that_has_no_trend(workspace, show):
    rng = np.random.default_rng(0)
    hidden = rng.normal(size=(600, 5))
    turn = np.linalg.qr(rng.normal(size=(5, 5)))[0]
    show(table_of(hidden @ turn, (np.hypot(*hidden.T[:2]) > 1.18).astype(int)), C=10.0)
    assert workspace.viewing.plane.kind == "direction"
    assert (
        np.linalg.norm(workspace.viewing.plane.basis.directions @ turn[:2].T, axis=1).min() > 0.95
    )
    assert workspace.viewing.appraisal.agreement.share > 0.9


def test_a_slice_on_which_f_is_zero_says_that_it_misleads(workspace, mailbox, show):
    X = np.array([[0, 0, 0], [1, 1, 0], [0, 0, 4], [1, 1, 4.0]])
    show(table_of(X, [0, 0, 1, 1]), kernel="linear", scale="none")
    assert workspace.viewing.appraisal.agreement.share == 1
    workspace.viewing.choose_axis(0, "p")
    workspace.viewing.choose_axis(1, "q")
    mailbox.settle(workspace)
    assert workspace.slot.outcome.scene.boundaries == ()
    assert not workspace.slot.fit.misclassified.any()
    assert describe_view(workspace.slot, workspace.viewing).startswith("A slice")
    trust = describe_trust(workspace.slot, workspace.viewing)
    assert "slice misleads" in trust.text
    workspace.viewing.choose(trust.offer[0])
    mailbox.settle(workspace)
    assert "on 100% of the points" in describe_trust(workspace.slot, workspace.viewing).text
    assert workspace.slot.outcome.scene.boundaries


def test_a_view_that_hides_a_small_class_misleads_despite_a_high_share(workspace, mailbox, show):
    X, _ = cloud(300)
    y = (np.arange(300) < 18).astype(int)
    X[:18, 4] += 9
    show(table_of(X, y))
    workspace.viewing.choose_axis(0, "p")
    workspace.viewing.choose_axis(1, "q")
    mailbox.settle(workspace)
    assert (
        "94% of the points, but 0% of those predicted 'b'"
        in describe_trust(workspace.slot, workspace.viewing).text
    )
    assert describe_trust(workspace.slot, workspace.viewing).tone == "warning"


def test_changing_the_view_never_refits(workspace, mailbox, show):
    show(table_of(*cloud()))
    document, fitted, viewing = workspace.editor.document, workspace.slot.fit, workspace.viewing
    for change in (
        lambda: viewing.choose("pca"),
        lambda: viewing.choose("direction"),
        lambda: viewing.choose_axis(0, "r"),
        lambda: viewing.hold("t", 1.0),
        lambda: viewing.pass_through(3),
    ):
        before = workspace.viewing.plane
        change()
        mailbox.settle(workspace)
        assert workspace.slot.outcome.scene.view.plane is workspace.viewing.plane is not before
        assert workspace.editor.document is document
        assert workspace.slot.fit is fitted


def test_a_projection_stays_put_during_a_drag_and_is_aimed_anew_after(workspace, mailbox, show):
    places = show(table_of(*cloud()), "direction")
    plane = workspace.viewing.plane
    workspace.editor.begin_drag()
    for cost in (3.0, 30.0):
        workspace.editor.edit_recipe({"C": cost}, "C")
        mailbox.settle(workspace)
        assert workspace.slot.outcome.scene.view.plane is workspace.viewing.plane is plane
    assert "Updating" in describe_trust(workspace.slot, workspace.viewing).text
    workspace.editor.end_drag()
    mailbox.settle(workspace)
    assert workspace.viewing.plane is not plane
    assert "Updating" not in describe_trust(workspace.slot, workspace.viewing).text
    assert np.corrcoef(places[:, 0], workspace.viewing.plane.places[:, 0])[0, 1] > 0.8


def test_a_projection_means_the_same_rows_when_the_scaling_changes(workspace, show):
    X, y = cloud()
    places = show(table_of(X, y), "pca")
    unscaled = fit(
        workspace.editor.dataset, replace(workspace.editor.recipe, scale="none")
    ).model.preparation
    standard = workspace.viewing.plane.embed(workspace.slot.fit.model.preparation, places)
    expected = StandardScaler().fit(X).inverse_transform(standard)
    assert workspace.viewing.plane.embed(unscaled, places) == pytest.approx(expected)


def test_a_model_on_just_two_columns_gives_the_others_back(workspace, mailbox, show):
    show(table_of(*cloud()), features=("p", "q", "s", "t"))
    workspace.viewing.narrow()
    mailbox.settle(workspace)
    assert workspace.slot.fit.model.preparation.feature_names == ("q", "s")
    assert "just q and s, 2 of the 5 columns" in describe_view(workspace.slot, workspace.viewing)
    workspace.viewing.choose("pca")
    mailbox.settle(workspace)
    assert workspace.slot.fit.model.preparation.feature_names == ("p", "q", "s", "t")
    assert workspace.slot.outcome.scene.view.plane.kind == "pca"


@pytest.mark.parametrize("role", ["group", "time"])
def test_giving_columns_back_leaves_out_the_one_that_splits_the_rows(workspace, mailbox, role):
    X, y = cloud()
    rows = (f"{p},{q},{r},{s},{'ab'[k]}" for (p, q, r, s, _), k in zip(X, y, strict=True))
    editor, opening = workspace.editor, workspace.opening
    opening.open_text("\n".join(["p,q,r,s,label", *rows]))
    mailbox.settle(workspace)
    editor.edit_validation({role: "p"}, "split")
    editor.edit_recipe({"features": ("q", "r")}, "untick")
    workspace.viewing.choose("pca")
    assert editor.document.features == ("q", "r", "s")
    assert opening.review()
    opening.accept()
    mailbox.settle(workspace)
    assert editor.history.undo_label == "open Pasted cells"
    assert editor.document.features == ("q", "r", "s")


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_a_table_of_categories_opens_with_a_true_picture(workspace, show, columns):
    codes = np.random.default_rng(0).integers(0, 3, (90, columns))
    y = (codes[:, :2].sum(axis=1) >= 2).astype(int)
    rows = [
        [*(("low", "mid", "top")[code] for code in row), "ab"[k]]
        for row, k in zip(codes, y, strict=True)
    ]
    text = "\n".join(map(",".join, [[*"pqr"[:columns], "label"], *rows]))
    places = show(read_text(text), C=10.0)
    assert (shading_at(workspace.slot.outcome.scene, places) == y).all()


def test_with_no_model_the_points_can_still_be_projected(workspace, mailbox, show):
    X, y = cloud()
    show(table_of(X, y), "direction")
    before = workspace.viewing.plane.places
    workspace.editor.edit_data(
        edits.relabel_rows(workspace.editor.dataset, np.arange(200), 0), "relabel"
    )
    mailbox.settle(workspace)
    assert workspace.slot.fit.model is None
    assert workspace.viewing.plane.places == pytest.approx(before)
    workspace.viewing.choose("pca")
    mailbox.settle(workspace)
    assert workspace.viewing.plane.kind == "pca"


def test_a_large_table_is_live_on_a_sample_until_the_full_fit_takes_over(
    workspace, mailbox, monkeypatch
):
    monkeypatch.setattr(sampling, "MOST_LIVE_ROWS", 1000)
    monkeypatch.setattr(sampling, "SAMPLE_ROWS", 500)
    X, _ = cloud(2000)
    y = (X[:, 0] > np.quantile(X[:, 0], 0.9)).astype(int)
    seen = []

    def note():
        if workspace.slot.outcome and workspace.slot.outcome.document.drawn:
            text = describe_rows(workspace.slot, workspace.viewing, 0)
            seen.append(
                (len(workspace.slot.fit.row_ids), workspace.slot.up_to_date, "take over" in text)
            )

    workspace.events.watch(Change.OUTCOME, note)
    workspace.editor.open(from_table(table_of(X, y), "large"))
    mailbox.settle(workspace)
    assert list(dict.fromkeys(seen)) == [(500, False, True), (2000, True, False)]
    drawn = workspace.editor.document.visible.dataset
    assert np.bincount(drawn.labels).tolist() == [450, 50]
    assert workspace.slot.outcome.scene.view.plane is workspace.viewing.plane

    seen.clear()
    workspace.editor.begin_drag()
    workspace.editor.edit_data(
        edits.delete_rows(workspace.editor.dataset, drawn.row_ids[:1]), "edit"
    )
    workspace.editor.edit_data(
        edits.add_rows(workspace.editor.dataset, {"p": np.ones(1)}, 0), "edit"
    )
    mailbox.settle(workspace)
    assert workspace.editor.document.drawn.ids.tolist() == [*drawn.row_ids[1:], 2000]
    assert seen[-1] == (500, False, True)
    workspace.editor.end_drag()
    mailbox.settle(workspace)
    assert seen[-1] == (2000, True, False)


def test_held_out_rows_are_judged_by_a_model_that_never_saw_them(workspace, mailbox, show):
    X, y = cloud()
    show(table_of(X, y))
    held = np.arange(140, 200)
    workspace.editor.edit(
        workspace.editor.document.with_validation(test=TestRows("test", held)), "hold out"
    )
    mailbox.settle(workspace)
    scaler, svc = reference(X[:140], y[:140])
    wrong = np.flatnonzero(svc.predict(scaler.transform(X)) != y)
    assert workspace.slot.outcome.verdicts.wrong.tolist() == wrong[wrong >= 140].tolist() != []
    assert workspace.slot.fit.training_error == pytest.approx((wrong < 140).sum() / 140)

    # The new row is given the id of the deleted one, and must not inherit its part.
    workspace.editor.edit_data(edits.delete_rows(workspace.editor.dataset, held[-1:]), "erase")
    workspace.editor.edit_data(
        edits.add_rows(workspace.editor.dataset, {"p": np.ones(1)}, 0), "add"
    )
    assert np.flatnonzero(workspace.editor.document.held_out).tolist() == held[:-1].tolist()
    workspace.editor.open(
        from_table(workspace.editor.document.source.table, "table", workspace.editor.document)
    )
    assert workspace.editor.document.test is None
    assert workspace.events.notices[0].code == "test_rows_dropped"


def test_a_threshold_moves_the_boundary_but_not_the_margins(workspace, show):
    X, y = cloud()
    table = table_of(X[:, :2], y)
    places = show(table, threshold=0.5)
    scaler, svc = reference(X[:, :2], y)
    scene = workspace.slot.outcome.scene

    def f(points):
        return svc.decision_function(scaler.transform(points))

    assert f(np.concatenate(scene.boundaries)) == pytest.approx(0.5, abs=0.01)
    assert np.abs(f(np.concatenate(scene.margins))) == pytest.approx(1, abs=0.01)
    clear = np.abs(f(places) - 0.5) > 0.05
    assert (shading_at(scene, places) == (f(places) > 0.5))[clear].all()
    assert from_table(table, "other", workspace.editor.document).recipe.threshold == 0


def test_a_preview_draws_the_other_recipe_and_changes_nothing(workspace, mailbox, show):
    X, y = cloud()
    show(table_of(X[:, :2], y))
    fitted = workspace.slot.fit
    for cost in (0.1, 50.0):
        workspace.slot.preview(workspace.editor.recipe.changed(C=cost))
    mailbox.settle(workspace)
    scaler, svc = reference(X[:, :2], y, C=50)
    line = scaler.transform(np.concatenate(workspace.slot.preview_boundary.answer.boundaries))
    assert svc.decision_function(line) == pytest.approx(0, abs=0.05)
    assert workspace.slot.fit is fitted
    workspace.slot.preview(None)
    assert workspace.slot.preview_boundary.answer is None


def test_rows_with_no_label_are_mentioned_once(workspace, show):
    show(read_text("a,b,y\n1.5,2,u\n1,1,u\n5,6.5,v\n6,5,v\n3,3,\n"))
    assert sum("no label" in notice.message for notice in workspace.events.notices) == 1


@pytest.mark.parametrize("name", ["Heart.csv", "credit-g.arff", "iris.data", "wine.data"])
def test_real_tables_open_on_all_columns_in_a_view_to_trust(workspace, show, shared_data, name):
    show(read_file(shared_data / "untidy" / name))
    assert len(workspace.slot.fit.model.preparation.inputs) == len(workspace.editor.dataset.columns)
    assert describe_trust(workspace.slot, workspace.viewing).text.startswith("The shading agrees")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("first", "then"), [("pca", "direction"), ("direction", "pca")])
def test_a_projection_is_the_same_however_it_was_reached(
    workspace, mailbox, show, seed, first, then
):
    X, y = cloud(seed=seed)
    show(table_of(X, 1 - y), first)
    workspace.viewing.choose(then)
    workspace.editor.edit_recipe({"C": 3.0}, "C")
    mailbox.settle(workspace)
    places = workspace.viewing.plane.places
    workspace.restore(workspace.saving.state(), None)
    workspace.viewing.start_over(same_source=True)
    workspace.viewing.review()
    mailbox.settle(workspace)
    assert workspace.viewing.plane.places == pytest.approx(places, abs=0.05)


def reopened_places(workspace, mailbox, state):
    workspace.restore(decode_project(encode_project(state), "project"), None)
    mailbox.settle(workspace)
    return workspace.viewing.plane.places


def test_a_direction_that_kept_its_way_round_reopens_that_way(workspace, mailbox, show):
    show(table_of(*load_wine(return_X_y=True)), "direction", C=0.01)
    workspace.editor.edit_recipe({"C": 1.0}, "C")
    mailbox.settle(workspace)
    places, state = workspace.viewing.plane.places, workspace.saving.state()
    assert reopened_places(workspace, mailbox, state) == pytest.approx(places, abs=0.05)
    plain = replace(state, lens=replace(state.lens, bearing={}))
    assert reopened_places(workspace, mailbox, plain) == pytest.approx(places * [1, -1], abs=0.05)


@pytest.mark.parametrize("kind", ["direction", "pca"])
@pytest.mark.parametrize("signs", [(-1, 1), (1, -1)])
def test_each_axis_of_a_projection_reopens_as_saved(workspace, mailbox, show, kind, signs):
    places, state = show(table_of(*cloud()), kind), workspace.saving.state()
    bearing = {name: tuple(np.multiply(pair, signs)) for name, pair in state.lens.bearing.items()}
    mirrored = replace(state, lens=replace(state.lens, bearing=bearing))
    assert reopened_places(workspace, mailbox, mirrored) == pytest.approx(places * signs, abs=0.05)
