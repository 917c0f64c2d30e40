"""What a map of scores says in plain words, and what to do next."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.analysis.baselines import LOGISTIC
from svmstudio.analysis.scoring import BALANCE, is_rare
from svmstudio.analysis.search.dropping import account
from svmstudio.analysis.search.grid import Edge
from svmstudio.analysis.search.kernel_ranking import has_kernels
from svmstudio.analysis.search.result import TIE, Cell, SearchResult
from svmstudio.core.errors import Fix, Notice
from svmstudio.core.phrases import quote
from svmstudio.data.folds import ClassTooSmall
from svmstudio.learners.learner import Recipe

# Differences below this are not worth a choice, however small the standard error.
_NEGLIGIBLE = 0.002
_WIDEN = Fix("Widen the grid", action="widen")
_REBALANCE = Fix("Balance the weights and search again", BALANCE.changes, "search")


def remarks(result: SearchResult) -> tuple[Notice, ...]:
    """The notices for a finished search."""
    on_the_winner = _on_the_winner(result, result.winner)
    on_the_classes = *_on_the_positive(result), *(_on_one_class(result) or _on_balance(result))
    return *result.study.notices, *on_the_classes, *on_the_winner, *_on_lost_cells(result)


def describe(cell: Cell, result: SearchResult) -> str:
    return f"{cell.setting} ({result.study.metric.title} {cell.score:.3f} ± {cell.error:.3f})"


def too_small(error: ClassTooSmall, recipe: Recipe) -> Notice:
    """Why there is no search. A class that weighs nothing is absent, which is the remedy."""
    weights = dict(recipe.class_weight) if isinstance(recipe.class_weight, tuple) else {}
    changes = {"class_weight": tuple((weights | {error.name: 0.0}).items())}
    fix = Fix("Search without that class", changes, "search") if error.others >= 2 else None
    return Notice("class_too_small", str(error), "error", fix, error.rows)


def _on_the_positive(result: SearchResult) -> Iterator[Notice]:
    study, rows = result.study, result.study.rows
    if study.metric.needs_positive:
        sizes = np.bincount(rows.labels, rows.weights).astype(np.float64)
        for offer in study.validation.rarer_positive(rows.classes, sizes):
            fix = offer.fix and replace(offer.fix, action="search")
            yield replace(offer, level="warning", fix=fix)


def _on_one_class(result: SearchResult) -> list[Notice]:
    if not result.winner.one_class:
        return []
    message = "The best cell predicts one class for every row that it has not seen"
    if result.study.metric.ranks:
        message += f". Its {result.study.metric.title} judges only the order of the rows"
    sizes = np.bincount(result.study.rows.labels, result.study.rows.weights)
    uneven = result.study.recipe.class_weight is None and sizes.max() > 1.5 * sizes.min()
    return [Notice("predicts_one_class", f"{message}.", fix=_REBALANCE if uneven else None)]


def _on_balance(result: SearchResult) -> Iterator[Notice]:
    """No setting makes up for a class that the loss hardly counts."""
    rows = result.study.rows
    sizes = np.bincount(rows.labels, rows.weights)
    if result.study.recipe.class_weight is None and is_rare(sizes) and result.winner.score < 0.9:
        message = (
            f"Only {sizes.min() / sizes.sum():.1%} of the rows are "
            f"{quote(rows.classes[sizes.argmin()])}. Balanced class weights may find more of them."
        )
        yield Notice("rare_class", message, fix=_REBALANCE)


def _on_the_winner(result: SearchResult, best: Cell) -> Iterator[Notice]:
    name, chance = result.guess
    guessing = f"no better than always guessing {quote(name)}"
    widen = _WIDEN if result.open_edges else None
    # The best of many cells lies a standard error or two above chance by luck alone.
    if best.score - 2 * best.error <= chance + TIE:
        message = (
            f"The best cell is {guessing}: {result.study.metric.title} {best.score:.3f} ± "
            f"{best.error:.3f} against {chance:.3f}."
        )
        if ways := [_way(edge) for edge in result.open_edges if edge.is_rough]:
            message += f" A wider grid, with {' and '.join(ways)}, may help."
        yield Notice("no_better_than_guessing", message, fix=widen)
        return
    first = [result.by_setting[s] for s in result.first if s in result.by_setting]
    if not any(cell.score > chance + TIE for cell in first):
        message = f"The first grid was {guessing}, so a wider grid was searched."
        yield Notice("grid_widened", message, "info")
    scores = [cell.score for cell in result.cells if cell.scored]
    is_flat = max(scores) - min(scores) <= max(best.error, _NEGLIGIBLE) and not result.dropped
    if len(scores) > 2 and is_flat:
        message = (
            f"The map is flat: all its scores lie within {max(scores) - min(scores):.3f}, "
            "so the choice hardly matters in this range."
        )
        yield Notice("flat_map", message, "info", widen if best.score < 1 - TIE else None)
    elif edges := result.rising_edges:
        message = (
            f"The best cell lies on the edge of the grid, at its "
            f"{' and its '.join(map(str, edges))}, so a better one may lie beyond."
        )
        yield Notice("best_on_edge", message, fix=_WIDEN)
    is_other = result.study.recipe.learner.name != LOGISTIC.name
    if is_other and result.logistic is not None and best.score <= result.logistic[0] + TIE:
        yield _not_beating_logistic(result, best, result.logistic[0])


def _way(edge: Edge) -> str:
    return f"{'larger' if edge.upper else 'smaller'} {edge.axis.title}"


def _not_beating_logistic(result: SearchResult, best: Cell, logistic: float) -> Notice:
    message = (
        f"The best cell does no better than plain logistic regression: {best.score:.3f} against "
        f"{logistic:.3f} on the same folds."
    )
    if logistic > best.score + best.error and (rescale := _rescaling(result)):
        return Notice("baseline_better", message, fix=rescale)
    if result.study.rows.stored_column:  # It is only a baseline there, and no model to choose.
        return Notice("baseline_better", message, "info")
    plain: dict[str, Any] = {"learner": LOGISTIC}
    if has_kernels(result.study.recipe):  # As an SVM's loss, it keeps the teaching aids.
        plain = {"kernel": "linear", "loss": "logistic", "C": 1.0, "budget": None}
    plain["scale"] = "standard"
    return Notice("baseline_better", message, "info", Fix("Use logistic regression", plain))


def _on_lost_cells(result: SearchResult) -> Iterator[Notice]:
    total = len(result.cells)
    if result.dropped:
        message = f"{account(result)}, as too far behind to catch up. They have no full score."
        yield Notice("cells_dropped", message, "info")
    if failed := [cell for cell in result.cells if cell.problem]:
        message = f"{len(failed)} of {total} cells could not be fitted. {failed[0].problem}"
        yield Notice(
            "cells_failed", message, fix=_rescaling(result) if "overflow" in message else None
        )
    if unfinished := sum(not cell.converged for cell in result.cells) - len(failed):
        last = ", and rank last" if result.study.recipe.learner.must_converge else ""
        message = f"{unfinished} of {total} cells stopped early{last}."
        yield Notice(
            "cells_stopped_early",
            message,
            "info" if result.is_sound(result.winner) else "warning",
            _rescaling(result),
        )


def _rescaling(result: SearchResult) -> Fix | None:
    recipe = result.study.recipe
    if recipe.scale != "none" or not recipe.learner.minds_scale or result.study.rows.stored_column:
        return None
    return Fix("Standardise and search again", {"scale": "standard"}, "search")
