"""The course of a search: a coarse grid, widened if need be, then finer ones."""

import math
from collections.abc import Callable, Collection
from concurrent.futures import Executor
from dataclasses import replace

from svmstudio.analysis.search import dropping
from svmstudio.analysis.search.dispatch import run_paths
from svmstudio.analysis.search.grid import Box, Candidate, Edge, Grid
from svmstudio.analysis.search.paths import Folds, FoldScore, Path
from svmstudio.analysis.search.plan import Plan
from svmstudio.analysis.search.result import Cell, SearchResult
from svmstudio.analysis.search.study import Study
from svmstudio.analysis.validation import USUAL_VALIDATION, Validation
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Recipe
from svmstudio.learners.selection import with_count
from svmstudio.learners.training import Training

_MOST_WIDENINGS = 4
_FINER_GRIDS = 2


def search(
    dataset: Dataset,
    recipe: Recipe,
    task: Task | None = None,
    *,
    plan: Plan | None = None,
    validation: Validation = USUAL_VALIDATION,
    executor: Executor | None = None,
) -> SearchResult:
    """Cross-validate the plan's grids. The task hears of each cell, with the result so far.

    Without an `executor` the work is shared between this machine's cores.
    """
    study = Study.of(dataset, recipe, plan or Plan(), validation)
    return search_study(study, task or Task(), executor)


def search_study(study: Study, task: Task, executor: Executor | None = None) -> SearchResult:
    counted = with_count(study.rows, study.recipe, study.validation, task)
    whole = Training.of_dataset(study.rows, counted)
    if whole.rows.shape[1] == 0:
        raise SVMStudioError(
            "No column is left to learn from: all are constant, rare categories, text or ignored."
        )
    learner = study.recipe.learner
    ranges = learner.search_ranges(whole, study.plan.preset, task)
    grid = study.plan.first_grid(learner, ranges)
    ceilings = {name: own.ceiling for name, own in ranges.items() if own.ceiling < math.inf}
    start = SearchResult(study, grid, ceilings, study.guess(), (grid,))
    rounds = _Rounds(start, task, executor, refine=study.plan.refine)
    rounds.score_coarse(grid)
    return rounds.finish()


def widen(earlier: SearchResult, task: Task) -> SearchResult:
    """Go on past the edges that look promising, or past all of them if none does."""
    rounds = _Rounds(earlier, task, None, refine=earlier.study.plan.refine)
    rounds.widen(_promising_edges(earlier) or earlier.open_edges)
    return rounds.finish()


def refine_within(earlier: SearchResult, box: Box, task: Task) -> SearchResult:
    """Add a grid that fills this box."""
    rounds = _Rounds(earlier, task, None, refine=False)
    rounds.score_finer(earlier.grids[0].within(box))
    return rounds.finish()


def _promising_edges(result: SearchResult) -> list[Edge]:
    if result.beats_guessing:
        return result.rising_edges
    # Models that only guess are nearly always too stiff.
    return [edge for edge in result.open_edges if edge.is_rough]


class _Rounds:
    """Each round waits for the one before, so the order in which cells finish changes nothing."""

    def __init__(
        self, result: SearchResult, task: Task, executor: Executor | None, *, refine: bool
    ) -> None:
        self._result = replace(result, finished=False)
        self._task, self._executor, self._refine = task, executor, refine
        self._folds = Folds(result.study)
        self._finer_to_come = _FINER_GRIDS if refine else 0
        self._widenings_left = _MOST_WIDENINGS
        self._fraction = 0.0

    def finish(self) -> SearchResult:
        if self._refine:
            self._widen_while_promising()
            self._close_in()
            # A finer grid can move the best cell onto an edge.
            while self._widen_while_promising():
                self._close_in()
        if self._result.best is None:
            raise self._result.failure
        return replace(self._result, finished=True)

    def _widen_while_promising(self) -> bool:
        allowed = self._widenings_left
        while self._widenings_left and (edges := _promising_edges(self._result)):
            self._widenings_left -= 1
            self.widen(edges)
        return self._widenings_left < allowed

    def _close_in(self) -> None:
        finest = self._result.grids[0]
        for to_come in reversed(range(_FINER_GRIDS if self._result.beats_guessing else 0)):
            self._finer_to_come = to_come
            finest = finest.around(self._result.winner.setting)
            self.score_finer(finest)

    def widen(self, edges: list[Edge]) -> None:
        coarse = self._result.grids[0]
        for edge in edges:
            coarse = coarse.widened(edge)
        self.score_coarse(coarse)

    def score_coarse(self, grid: Grid) -> None:
        """Make this the coarse grid, and fill in the cells that it lacks."""
        self._result = replace(self._result, grids=(grid, *self._result.grids[1:]))
        new = set(grid) - self._result.by_setting.keys()
        if dropping.is_worth_trying(self._result.study, len(new)):
            self._drop_hopeless(new)
        self._score(new - self._result.dropped)

    def score_finer(self, grid: Grid) -> None:
        """Add this grid, with a full score for each of its cells."""
        self._result = replace(
            self._result, grids=tuple(dict.fromkeys((*self._result.grids, grid)))
        )
        self._score(set(grid) - (self._result.by_setting.keys() - self._result.dropped))

    def _drop_hopeless(self, settings: set[Candidate]) -> None:
        def on_part(share: float, settings: Collection[Candidate]) -> dict[Candidate, Cell]:
            cells: list[Cell] = []
            folds = Folds(dropping.trial_study(self._result.study, share))
            self._run(folds, settings, cells.append, share)
            return {cell.setting: cell for cell in sorted(cells, key=_roughness)}

        best = self._result.best
        tried = on_part(dropping.PART, settings | {best.setting} if best else settings)
        doubtful = settings & dropping.behind(tried.values()).keys()
        self._add(*dropping.hopeless(tried, on_part(dropping.SMALLER_PART, doubtful)))

    def _score(self, settings: set[Candidate]) -> None:
        """A part of the rows can mislead, so no cell beside the best stays dropped."""
        while True:
            self._run(self._folds, settings, self._add)
            result, settings = self._result, set(self._result.dropped)
            if settings and result.best:
                settings &= dropping.beside(result.best.setting, result.grids[0])
            if not settings:
                return

    def _run(
        self,
        folds: Folds,
        settings: Collection[Candidate],
        finished: Callable[[Cell], None],
        share: float = 1.0,
    ) -> None:
        """Cross-validate these settings, on folds that train on this `share` of their rows."""
        count, along = len(folds.study.splits), folds.study.recipe.learner.path_setting
        paths: list[Path] = []
        lines: list[list[Candidate]] = []
        for line in _lines(sorted(settings, key=lambda setting: setting.roughness), along):
            values = tuple(setting.values for setting in line)
            paths += [Path(fold, values) for fold in range(count)]
            lines += [line] * count
        scores: dict[Candidate, dict[int, FoldScore]] = {setting: {} for setting in settings}
        to_come = self._finer_to_come * _cells_of_a_finer_grid(self._result.grids[0])
        # The bar keeps a little back, as a further round may yet turn out to be needed.
        step = (1 - self._fraction) * 0.97 * share / max((len(settings) + to_come) * count, 1)

        def receive(position: int, place: int, score: FoldScore) -> None:
            setting = lines[position][place]
            by_fold = scores[setting]
            by_fold[paths[position].fold] = score
            self._fraction += step
            if len(by_fold) == count:
                finished(Cell.of_folds(setting, [by_fold[fold] for fold in sorted(by_fold)]))
            elif place == len(lines[position]) - 1:
                self._task.report(self._fraction)

        self._task.report(self._fraction, self._result)
        run_paths(folds, paths, receive, self._task, self._executor)

    def _add(self, *cells: Cell) -> None:
        known = self._result.by_setting | {cell.setting: cell for cell in cells}
        self._result = replace(self._result, cells=tuple(sorted(known.values(), key=_roughness)))
        self._task.report(self._fraction, self._result)


def _roughness(cell: Cell) -> list[tuple[int, float, str]]:
    return cell.setting.roughness


def _lines(settings: list[Candidate], along: str | None) -> list[list[Candidate]]:
    """Those that differ only in the setting `along` go together."""
    lines: dict[tuple[object, ...], list[Candidate]] = {}
    for setting in settings:
        others = tuple(value for name, value in setting.values.items() if name != along)
        lines.setdefault(others, []).append(setting)
    return list(lines.values())


def _cells_of_a_finer_grid(coarse: Grid) -> int:
    """Five values on each free axis, three of which are not new."""
    free_axes = sum(axis.stepped for axis in coarse.free)
    return int(5**free_axes - 3**free_axes)
