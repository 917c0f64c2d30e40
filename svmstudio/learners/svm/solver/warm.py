"""Carry a solution over to a changed problem."""

import numpy as np

from svmstudio.core.arrays import Floats, Indices, row_keys
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.problem import Iterate, Problem
from svmstudio.learners.svm.solver.solve import Solution

_FEW_CELLS = 16


def warm_start(earlier: Solution | None, problem: Problem, task: Task) -> Iterate | None:
    """A feasible start near `earlier`, whatever has changed since; None if it is of no use."""
    if earlier is None or not earlier.convex or earlier.problem.cost == 0:
        return None
    old, new = earlier.problem.rows, problem.rows
    if old.points.shape[1] != new.points.shape[1] or earlier.problem.loss != problem.loss:
        return None
    was = earlier.certificate.iterate
    reusable = old.space.kernel == new.space.kernel and old.space.origin is new.space.origin is None
    if reusable and (moved := _moved_rows(earlier.problem, problem)) is not None:
        return _after_moving(earlier, problem, moved, task)
    # α follows C, unless few rows are held back by it: then it is nearly the hard margin's.
    at_cap = np.abs(was.beta) == earlier.problem.costs
    share_held = 0.5 if problem.cost > earlier.problem.cost else 0.0
    capped = problem.loss != "hinge" or at_cap.sum() > share_held * np.count_nonzero(was.beta)
    factor = problem.cost / earlier.problem.cost if capped else 1.0
    if not 0.01 < factor < 100:
        return None
    if old is new and factor != 1 and problem.loss == "hinge" and was.normal is None:
        beta = np.where(at_cap, new.signs * problem.costs, factor * was.beta)
        return Iterate(np.clip(beta, *problem.bounds), factor * was.outputs, factor * was.drift)
    source = _sources(old.points, new.points)
    unmoved = source >= 0
    differing = np.flatnonzero(old.points.take(source, axis=0) != new.points)
    unmoved[differing // new.points.shape[1]] = False
    old_share = np.abs(was.beta) / earlier.problem.costs if capped else np.abs(was.beta)
    alpha = old_share[source] * problem.costs if capped else old_share[source]
    same_cost = earlier.problem.costs[source] == problem.costs
    beta = np.where(same_cost, was.beta[source], alpha * new.signs)
    beta = problem.feasible(np.where((source >= 0) & (old.signs[source] == new.signs), beta, 0.0))
    if reusable:
        start = _repaired(earlier, problem, beta, np.where(unmoved, source, -1), factor, task)
    else:
        start = problem.at(beta, task)
    new.space.require_finite(start.outputs)
    # After a change of kernel or scale the old α can be far worse than none.
    dual = problem.total_gain(beta) - float((beta * start.outputs).sum()) / 2
    return start if dual > -10 * np.abs(beta).sum() else None


def _moved_rows(before: Problem, after: Problem) -> Indices | None:
    """Which few rows are elsewhere, if nothing else has changed. A drag is like that."""
    old, new = before.rows, after.rows
    if old is new or before.cost != after.cost or old.points.shape != new.points.shape:
        return None
    width, cells = new.points.shape[1], np.flatnonzero(old.points != new.points)
    if not 0 < len(cells) <= _FEW_CELLS:
        return None
    same = np.array_equal(old.signs, new.signs) and np.array_equal(old.weights, new.weights)
    return np.unique(cells // width) if same else None


def _after_moving(earlier: Solution, problem: Problem, moved: Indices, task: Task) -> Iterate:
    """The same β. Only those rows of the kernel matrix differ, and the same columns.

    `_repaired` would do too, but the way there takes four times as long.
    """
    was, new = earlier.certificate.iterate, problem.rows
    places = np.concatenate([new.gram.points[moved], earlier.problem.rows.gram.points[moved]])
    values, beta = new.gram.against(places, task), was.beta
    outputs = was.outputs + np.concatenate([beta[moved], -beta[moved]]) @ values
    outputs[moved] = values[: len(moved)] @ beta
    new.space.require_finite(outputs)
    return Iterate(beta, outputs, was.drift + 8 * new.noise(beta))


def _sources(old: Floats, new: Floats) -> Indices:
    """For each new row the old row that it continues, or −1. No old row is used twice."""
    if len(old) == len(new) and 2 * np.count_nonzero(old[:, 0] == new[:, 0]) >= len(new):
        return np.arange(len(new))
    old_keys, new_keys = row_keys(old), row_keys(new)
    old_order, new_order = np.argsort(old_keys, kind="stable"), np.argsort(new_keys, kind="stable")
    old_keys, new_keys = old_keys[old_order], new_keys[new_order]
    repeats_before = np.arange(len(new)) - np.searchsorted(new_keys, new_keys)
    places = np.searchsorted(old_keys, new_keys) + repeats_before
    found = (places < len(old)) & (old_keys.take(places, mode="clip") == new_keys)
    if len(old) == len(new) and not found.any():
        # Every row has shifted, as when the columns are scaled afresh.
        return np.arange(len(new))
    source = np.full(len(new), -1, np.intp)
    source[new_order[found]] = old_order[places[found]]
    return source


def _repaired(
    earlier: Solution, problem: Problem, beta: Floats, source: Indices, factor: float, task: Task
) -> Iterate:
    """Kβ from the earlier outputs, evaluating the kernel only for the rows that changed."""
    old, new = earlier.problem.rows, problem.rows
    was = earlier.certificate.iterate
    kept, fresh = np.flatnonzero(source >= 0), np.flatnonzero(source < 0)
    gone = factor * was.beta
    change = beta.copy()
    change[kept] -= gone[source[kept]]
    change[np.abs(change) <= 1e-15 * np.abs(beta)] = 0.0
    gone[source[kept]] = 0.0
    leaving = np.flatnonzero(gone != 0)
    if np.count_nonzero(change) + len(leaving) + len(fresh) >= np.count_nonzero(beta):
        return problem.at(beta, task)
    outputs = factor * was.outputs[source] + new.gram.times(change, task)
    if len(leaving):
        outputs -= new.gram.combine(old.gram.points, leaving, gone[leaving], task)
    if len(fresh):
        support = np.flatnonzero(beta != 0)
        outputs[fresh] = new.gram.take(fresh).combine(new.gram.points, support, beta[support], task)
    return Iterate(beta, outputs, factor * was.drift + 8 * new.noise(beta))
