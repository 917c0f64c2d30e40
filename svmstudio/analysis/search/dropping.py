"""Which cells of a large table's search are hopeless, judged on a part of the rows."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product

from svmstudio.analysis.search.grid import Candidate, Grid
from svmstudio.analysis.search.result import Cell, SearchResult
from svmstudio.analysis.search.study import Study

LARGE_ROWS = 8_000
# Shares of each fold's training rows. The smaller shows how quickly a cell is still learning.
SMALLER_PART, PART = 0.05, 0.2
_STANDARD_ERRORS, _LEAST_SHORTFALL = 2, 0.01
# Fewer are all beside the winner, or nearly.
_FEWEST_CELLS = 5
_FOLDS = 3


def is_worth_trying(study: Study, cells: int) -> bool:
    return study.plan.drop and len(study.rows) >= LARGE_ROWS and cells >= _FEWEST_CELLS


def trial_study(study: Study, share: float) -> Study:
    """On a few folds only. In time order, the last have the most rows."""
    return replace(study, splits=study.splits[-_FOLDS:]).on_part(share)


def account(result: SearchResult) -> str:
    return f"{len(result.dropped)} of {len(result.cells)} cells dropped on {PART:.0%} of the rows"


def behind(on_part: Iterable[Cell]) -> dict[Candidate, float]:
    """The cells that are clearly worse than the leader, each with the score that it lacks."""
    judged = [cell for cell in on_part if cell.scored and cell.converged]
    if not judged:
        return {}
    leader = max(judged, key=lambda cell: cell.score)

    def lack(cell: Cell) -> float:
        doubt = _STANDARD_ERRORS * math.hypot(cell.error, leader.error)
        return leader.score - max(doubt, _LEAST_SHORTFALL) - cell.score

    return {cell.setting: lack(cell) for cell in judged if lack(cell) > 0}


def hopeless(on_part: Mapping[Candidate, Cell], on_smaller: Mapping[Candidate, Cell]) -> list[Cell]:
    """Those behind that learn too slowly to catch up, as dropped cells."""
    return [
        Cell.dropped_with(setting, on_part[setting].score)
        for setting, lack in behind(on_part.values()).items()
        if setting in on_smaller and _gain_to_come(on_part[setting], on_smaller[setting]) < lack
    ]


def _gain_to_come(cell: Cell, smaller: Cell) -> float:
    """Errors fall as a power of the rows. This generously repeats the last fall twice."""
    if not smaller.scored:
        return math.inf
    now, before = 1 - cell.score, 1 - smaller.score
    return now * (1 - (now / before) ** 2) if now < before else 0.0


def beside(centre: Candidate, grid: Grid) -> set[Candidate]:
    """The grid's settings within one step of the nearest to `centre`, diagonals included."""
    near = []
    for axis in grid.axes:
        position = axis.values.index(axis.nearest(centre.along(axis)))
        near.append(axis.values[max(position - 1, 0) : position + 2])
    return {Candidate.on(grid.axes, values) for values in product(*near)}
