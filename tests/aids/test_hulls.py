import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog

from svmstudio.aids.overlays.overlaying import Overlaying
from svmstudio.aids.shared.polygons import convex_hull, gap_between, overlap
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table import edits
from svmstudio.session.aids.declaration import declared_commands
from svmstudio.session.change import Change
from svmstudio.session.document import empty_drawing, from_sample


def share_a_point(one, other):
    mix = np.vstack([np.hstack([one.T, -other.T]), np.repeat(np.eye(2), [len(one), len(other)], 1)])
    return linprog(np.zeros(mix.shape[1]), A_eq=mix, b_eq=[0, 0, 1, 1]).success


def test_hulls_meet_when_a_linear_programme_says_so():
    """Few points on a small grid are often equal, collinear or touching."""
    rng = np.random.default_rng(0)
    verdicts = []
    for _ in range(250):
        one, other = (rng.integers(0, 4, (rng.integers(1, 5), 2)).astype(float) for _ in range(2))
        hulls = convex_hull(one), convex_hull(other)
        verdicts.append(share_a_point(one, other))
        assert (gap_between(*hulls) is None) == verdicts[-1]
        if verdicts[-1]:
            middle = overlap(*hulls).mean(axis=0, keepdims=True)
            assert share_a_point(middle, one)
            assert share_a_point(middle, other)
    assert 50 < sum(verdicts) < 200


@pytest.fixture
def hulls(workspace):
    declared_commands()["hulls"].toggle(workspace.aids)
    return Overlaying(workspace, lambda count: 5.0)


@pytest.mark.parametrize("scale", ["none", "standard", "range"])
def test_the_gap_is_the_hard_margin_and_the_boundary_bisects_it(workspace, mailbox, hulls, scale):
    document = from_sample(Sample("separable"))
    recipe = document.recipe.changed(kernel="linear", C=math.inf, scale=scale, tol=1e-8)
    workspace.editor.open(replace(document, recipe=recipe))
    mailbox.settle(workspace)
    gap = hulls.drawn("hulls").gaps[0, 1]
    assert gap.width == pytest.approx(workspace.slot.fit.margin_width, rel=1e-6)
    assert workspace.slot.fit.model.scores(gap.ends) == pytest.approx([-1, 1], abs=1e-6)
    assert ("after scaling" in hulls.note("hulls")) == (scale != "none")


def test_a_row_of_no_weight_is_outside_the_hull(workspace, mailbox, hulls):
    workspace.editor.open(from_sample(Sample("outlier")))
    workspace.editor.edit_recipe({"kernel": "linear", "C": math.inf}, "")
    mailbox.settle(workspace)
    narrow = hulls.drawn("hulls").gaps[0, 1].width
    support = workspace.slot.fit.row_ids[workspace.slot.fit.alpha > 0]
    workspace.editor.edit_data(edits.weigh_rows(workspace.editor.dataset, support, 0.0), "")
    mailbox.settle(workspace)
    assert hulls.drawn("hulls").gaps[0, 1].width == pytest.approx(
        workspace.slot.fit.margin_width, rel=1e-4
    )
    assert hulls.drawn("hulls").gaps[0, 1].width > narrow


def test_the_note_follows_the_points_and_is_announced(workspace, mailbox, hulls):
    heard = []
    workspace.events.watch(Change.SKETCH, lambda: heard.append(hulls.note("hulls")))
    for document, words in (
        (from_sample(Sample("xor")), "no straight line"),
        (from_sample(Sample("blobs")), "of 3 pairs"),
        (empty_drawing(), "no training points"),
    ):
        workspace.editor.open(document)
        mailbox.settle(workspace)
        assert words in heard[-1]
    declared_commands()["hulls"].toggle(workspace.aids)
    assert not hulls.active
    assert not workspace.aids.sketches
