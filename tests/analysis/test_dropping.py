from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_moons

from svmstudio.analysis.search import Cell, Plan, dropping, search, widen
from svmstudio.analysis.search.remarks import remarks
from svmstudio.analysis.validation import Validation
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS

MOONS = Dataset.from_points(*make_moons(900, noise=0.25, random_state=0), "ab")
SVM_GRID = {"C": (0.1, 1.0, 10.0), "gamma": (0.001, 0.1, 1.0, 1e5, 1e6)}


@pytest.fixture(autouse=True)
def large(monkeypatch):
    monkeypatch.setattr(dropping, "LARGE_ROWS", len(MOONS))


def searched(name="svm", listed=SVM_GRID, rows=MOONS, **plan):
    plan = Plan(listed, **{"refine": False} | plan)
    return search(rows, Recipe(LEARNERS[name]()), plan=plan, validation=Validation(4))


@pytest.mark.parametrize(
    ("name", "listed"),
    [("svm", SVM_GRID), ("tree", {"max_depth": (1, 2, 4, 8), "min_samples_leaf": (1, 5, 400)})],
)
def test_the_winner_and_every_score_shown_are_those_of_the_full_search(name, listed):
    found, full = searched(name, listed), searched(name, listed, drop=False)
    assert found.dropped
    assert not full.dropped
    assert found.winner.setting == full.winner.setting
    assert not found.dropped & (full.near_best | found.near_best)
    for cell, whole in zip(found.cells, full.cells, strict=True):
        assert cell.scored != cell.dropped
        assert cell.dropped or cell.score == pytest.approx(whole.score, abs=0.002)
    assert "cells_dropped" in {notice.code for notice in remarks(found)}


def test_a_smaller_table_drops_nothing():
    assert not searched(rows=MOONS.take(np.arange(len(MOONS) - 1))).dropped


@pytest.mark.parametrize("spared", [set(), {(0.1, 0.1)}])
def test_a_misleading_part_is_put_right_from_cell_to_cell(monkeypatch, spared):
    def misled(on_part, on_smaller):
        return [Cell.dropped_with(setting, 0.5) for setting in on_part.keys() - spared]

    monkeypatch.setattr(dropping, "hopeless", misled)
    assert searched().winner.setting == searched(drop=False).winner.setting


def test_a_cell_that_still_learns_or_cannot_be_judged_is_kept():
    def cells(**scores):
        return {name: Cell(name, score, 0.005, 1.0, None) for name, score in scores.items()}

    on_part = cells(leader=0.9, near=0.89, learning=0.8, stuck=0.8, unfitted=0.8, unsolved=0.5)
    on_part["unsolved"] = replace(on_part["unsolved"], converged=False)
    on_smaller = cells(near=0.89, learning=0.7, stuck=0.78, unfitted=np.nan, unsolved=0.5)
    dropped = dropping.hopeless(on_part, on_smaller)
    assert [(cell.setting, cell.part_score) for cell in dropped] == [("stuck", 0.8)]


def test_a_wider_grid_drops_cells_too():
    narrow = searched(listed={"C": (0.01, 0.1), "gamma": (0.1, 1.0, 1e5, 1e6, 1e7)})
    wider = widen(narrow, Task())
    assert wider.by_setting[1.0, 1e7].dropped
    assert wider.winner.score > narrow.winner.score


def test_a_part_has_every_class_and_none_of_its_folds_test_rows():
    labels = np.where(np.arange(len(MOONS)) < 4, 2, MOONS.labels)
    study = searched(listed={"C": (1.0,)}, rows=replace(MOONS, labels=labels, classes=tuple("abc")))
    part = dropping.trial_study(study.study, 0.05)
    for (kept, held), (all_kept, all_held) in zip(part.splits, study.study.splits[1:], strict=True):
        assert set(labels[kept]) == {0, 1, 2}
        assert set(kept) < set(all_kept)
        assert len(kept) < 0.06 * len(all_kept)
        assert np.array_equal(held, all_held)
