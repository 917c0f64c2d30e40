"""Runs the entrants on the same folds, and ranks them as they finish."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from svmstudio.analysis.compare.folds import MAX_SECONDS, Entrant, Outcome, SharedFolds, Turn
from svmstudio.analysis.compare.significance import LEVEL, p_value, significant
from svmstudio.analysis.curves import rates
from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scoring import evaluable_rows
from svmstudio.analysis.search.dispatch import run_paths
from svmstudio.analysis.search.plan import Plan
from svmstudio.analysis.search.result import TIE
from svmstudio.analysis.search.study import Study, mean_and_error
from svmstudio.analysis.validation import Validation
from svmstudio.core.arrays import Floats
from svmstudio.core.errors import Fix
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Recipe

_QUICKEST_FIRST = ("naive_bayes", "lda", "qda", "logistic", "tree", "knn", "svm", "boosting")


@dataclass(frozen=True, eq=False)
class Row:
    """An entrant's `scores` by fold, or else the `problem` that it met, perhaps with its `fix`.

    `recipe` is the entrant's, with the settings that a search of all rows chose if it is tuned.
    `seconds` covers all folds; the other times are those of the median fold. `rates` are the
    false-positive rate, recall and precision at each threshold, over all folds together.
    """

    entrant: Entrant
    recipe: Recipe
    seconds: float
    scores: tuple[float, ...] = ()
    fit_seconds: float | None = None
    predict_seconds: float | None = None
    converged: bool = True
    rates: tuple[Floats, Floats, Floats] | None = None
    problem: str | None = None
    fix: Fix | None = None
    p_value: float | None = None
    clearly_worse: bool | None = None

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def score(self) -> float:
        return mean_and_error(list(self.scores))[0]

    @property
    def error(self) -> float:
        return mean_and_error(list(self.scores))[1]


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """`rows` are the entrants that have finished: the best first, and those that failed last.

    `guess` is the class that does best if it is always predicted, with its score.
    """

    study: Study
    entrants: tuple[Entrant, ...]
    guess: tuple[str, float]
    rows: tuple[Row, ...] = ()
    beats_guessing: bool = False

    @property
    def scored(self) -> list[Row]:
        return [row for row in self.rows if row.problem is None]

    @property
    def finished(self) -> bool:
        return len(self.rows) == len(self.entrants)

    def with_row(self, new: Row) -> "Leaderboard":
        """Of equal scores the earlier entrant leads, whichever finished first."""
        rows = sorted((*self.rows, new), key=lambda row: self.entrants.index(row.entrant))
        failed = [row for row in rows if row.problem is not None]
        scored = [row for row in rows if row.problem is None]
        if not scored:
            return replace(self, rows=tuple(failed))
        scored.sort(key=lambda row: -round(row.score / TIE))
        best, splits = scored[0], self.study.splits
        p_values = [p_value(best.scores, row.scores, splits) for row in scored[1:]]
        verdicts = zip(scored, [None, *p_values], [False, *significant(p_values)], strict=True)
        judged = [replace(row, p_value=p, clearly_worse=worse) for row, p, worse in verdicts]
        by_luck = p_value(best.scores, self._guess_scores(), splits) * len(scored)
        beats = best.score > self.guess[1] and by_luck <= LEVEL
        return replace(self, rows=(*judged, *failed), beats_guessing=beats)

    def _guess_scores(self) -> list[float]:
        rows, metric = self.study.rows, self.study.metric
        said = np.full(len(rows), rows.classes.index(self.guess[0]))
        return [
            metric.score(rows.labels[held], rows.weights[held], said[held], len(rows.classes))
            for _, held in self.study.splits
        ]


def compare(
    dataset: Dataset,
    entrants: Sequence[Entrant],
    validation: Validation,
    task: Task | None = None,
    executor: Executor | None = None,
    max_seconds: float = MAX_SECONDS,
) -> Leaderboard:
    """The task hears of each row, with the board so far. Test rows take no part.

    Without an `executor` the work is shared between this machine's cores.
    """
    task = task or Task()
    evaluable_rows(validation.training_rows(dataset))  # For its error, which names no search.
    study = Study.of(dataset, entrants[0].recipe, Plan(), validation)
    board = Leaderboard(study, tuple(entrants), study.guess())
    folds = range(len(study.splits))
    waiting: dict[int, dict[int | None, Outcome]] = {n: {} for n in range(len(entrants))}
    turns = [
        Turn(n, fold)
        for n in sorted(waiting, key=lambda n: _slowness(entrants[n]))
        for fold in ([*folds, None] if entrants[n].tuned else [*folds])
    ]
    done = 0

    def receive(position: int, _: int, outcome: Outcome) -> None:
        nonlocal board, done
        n, fold = turns[position]
        done += 1
        if n in waiting:
            waiting[n][fold] = outcome
            if outcome.problem is not None or len(waiting[n]) == len(folds) + entrants[n].tuned:
                board = board.with_row(_row(entrants[n], waiting.pop(n), study))
        task.report(done / len(turns), board)

    task.report(0.0, board)
    run_paths(SharedFolds(study, entrants, max_seconds), turns, receive, task, executor)
    return board


def _slowness(entrant: Entrant) -> tuple[bool, int]:
    name = entrant.recipe.learner.name
    return entrant.tuned, (*_QUICKEST_FIRST, name).index(name)


def _row(entrant: Entrant, outcomes: dict[int | None, Outcome], study: Study) -> Row:
    seconds = sum(each.fit_seconds + each.predict_seconds for each in outcomes.values())
    for failed in (each for each in outcomes.values() if each.problem is not None):
        fix = failed.fix if failed.fix and failed.fix.changes else None
        return Row(entrant, entrant.recipe, seconds, problem=failed.problem, fix=fix)
    folds = [outcomes[fold] for fold in range(len(study.splits))]
    said = [each.said for each in folds if each.said]
    scores = tuple(map(study.metric.score_rows, said))
    if all(map(math.isnan, scores)):
        return Row(entrant, entrant.recipe, seconds, problem="No fold has both classes to score.")
    return Row(
        entrant,
        outcomes[None].recipe if entrant.tuned else entrant.recipe,
        seconds,
        scores,
        median(each.fit_seconds for each in folds),
        median(each.predict_seconds for each in folds),
        all(each.converged for each in folds),
        rates(Predictions.joined(said), study.metric.positive),
    )
