"""What a search has found, so far or in the end."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from svmstudio.analysis.search.axis import Axis
from svmstudio.analysis.search.grid import Candidate, Edge, Grid
from svmstudio.analysis.search.paths import FoldScore
from svmstudio.analysis.search.study import Study, mean_and_error
from svmstudio.core.errors import Fix, Refusal

# Scores that differ by less than this differ by rounding alone.
_DIGITS = 10
TIE = 10.0**-_DIGITS


class NoWinner(Refusal):
    """Not one cell could be scored."""


@dataclass(frozen=True)
class Cell:
    """Means over the folds, and the standard error of `score`. NaN if there is a `problem`.

    With `one_class`, the model of every fold gave all its held rows the same class. A cell that
    was dropped has NaN too, and only a `part_score`, of models that learnt from fewer rows.
    """

    setting: Candidate
    score: float
    error: float
    training_score: float
    support_count: float | None
    converged: bool = True
    problem: str | None = None
    one_class: bool = False
    fix: Fix | None = field(default=None, compare=False)  # for the problem; it is not saved
    part_score: float | None = None

    @classmethod
    def dropped_with(cls, setting: Candidate, part_score: float) -> Self:
        return cls(setting, math.nan, math.nan, math.nan, None, part_score=part_score)

    @classmethod
    def of_folds(cls, setting: Candidate, folds: Sequence[FoldScore]) -> Self:
        if bad := next((fold for fold in folds if fold.problem), None):
            return cls(setting, math.nan, math.nan, math.nan, None, False, bad.problem, fix=bad.fix)
        counts = [fold.support_count for fold in folds if fold.support_count is not None]
        return cls(
            setting,
            *mean_and_error([fold.held for fold in folds]),
            mean_and_error([fold.training for fold in folds])[0],
            sum(counts) / len(counts) if counts else None,
            all(fold.converged for fold in folds),
            one_class=all(fold.one_class for fold in folds),
        )

    @property
    def scored(self) -> bool:
        return not math.isnan(self.score)

    @property
    def dropped(self) -> bool:
        return self.part_score is not None


@dataclass(frozen=True, eq=False)
class SearchResult:
    """`grids` are the coarse one and then each finer one; `cells` are those that have finished.

    `first` is the coarse grid before any widening, which stops at the `ceilings`. `guess` is
    the class that does best if it is always predicted, with its score. `logistic` is the score
    of logistic regression on the same folds and its standard error, once it has been measured.
    """

    study: Study
    first: Grid
    ceilings: Mapping[str, float]
    guess: tuple[str, float]
    grids: tuple[Grid, ...]
    cells: tuple[Cell, ...] = ()
    finished: bool = False
    logistic: tuple[float, float] | None = None

    @cached_property
    def by_setting(self) -> dict[Candidate, Cell]:
        return {cell.setting: cell for cell in self.cells}

    @cached_property
    def dropped(self) -> frozenset[Candidate]:
        return frozenset(cell.setting for cell in self.cells if cell.dropped)

    def is_sound(self, cell: Cell) -> bool:
        """Whether its score is that of its settings, and not of where a solver gave up."""
        return cell.converged or not self.study.recipe.learner.must_converge

    def rank(self, cell: Cell) -> tuple[object, ...]:
        """Sorts the best first. Unsound cells come last; ties go to the smoother model."""
        return not self.is_sound(cell), -round(cell.score, _DIGITS), cell.setting.roughness

    @cached_property
    def best(self) -> Cell | None:
        """The top cell. If it predicts one class, any within its standard error that does not."""
        ranked = sorted((cell for cell in self.cells if cell.scored), key=self.rank)
        if not ranked:
            return None
        top = ranked[0]
        near = (c for c in ranked if c.score >= top.score - top.error - TIE)
        alike = (c for c in near if self.is_sound(c) == self.is_sound(top))
        return next((c for c in alike if not c.one_class), top)

    @property
    def winner(self) -> Cell:
        """The best cell, which a finished search always has."""
        if self.best is None:
            raise self.failure
        return self.best

    @property
    def failure(self) -> NoWinner:
        for cell in self.cells:
            if cell.problem:
                return NoWinner(cell.problem, cell.fix)
        return NoWinner("No fold has both classes, so none can be scored.")

    @cached_property
    def near_best(self) -> frozenset[Candidate]:
        """The sound cells within one standard error of the best, itself included."""
        if self.best is None:
            return frozenset()
        least = self.best.score - self.best.error - TIE
        return frozenset(c.setting for c in self.cells if self.is_sound(c) and c.score >= least)

    def line(self, axis: Axis, through: Candidate) -> list[Cell]:
        """The cells that differ from this setting along `axis` alone, in the axis's order."""
        place, n = self.grids[0][axis.name].place, list(through.values).index(axis.name)
        others = through[:n], through[n + 1 :]
        cells = (c for c in self.cells if (c.setting[:n], c.setting[n + 1 :]) == others)
        return sorted(cells, key=lambda cell: place(cell.setting[n]))

    def section(self, axis: Axis, near: Candidate) -> list[Cell]:
        """The nearest such line of the coarse grid, which spans the map."""
        for other in self.grids[0].axes:
            near = near.moved(other, other.nearest(near.along(other)))
        return self.line(axis, near)

    @property
    def beats_guessing(self) -> bool:
        return self.best is not None and self.best.score > self.guess[1] + TIE

    @property
    def open_edges(self) -> list[Edge]:
        """The edges that the grid can still grow past."""
        return [
            Edge(axis, upper)
            for axis in self.grids[0].axes
            for upper in (False, True)
            if (value := axis.beyond(upper)) is not None
            and not (upper and value > self.ceilings.get(axis.name, math.inf))
        ]

    @property
    def rising_edges(self) -> list[Edge]:
        """The open edges that hold the best cell, where no cell further in does as well."""
        best = self.best
        if best is None:
            return []
        equals = [
            cell.setting
            for cell in self.cells
            if self.is_sound(cell) == self.is_sound(best) and cell.score >= best.score - TIE
        ]
        return [
            edge
            for edge in self.open_edges
            if {setting.along(edge.axis) for setting in equals}
            == {edge.axis.values[-1 if edge.upper else 0]}
        ]
