"""What puts a search's winner in proportion: a baseline, honest scores and a learning curve."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis import baselines
from svmstudio.analysis.scoring import align_classes, predict_rows, require_model
from svmstudio.analysis.search.grid import Candidate
from svmstudio.analysis.search.paths import FoldScore
from svmstudio.analysis.search.result import Cell, SearchResult
from svmstudio.analysis.search.rounds import search_study
from svmstudio.analysis.search.study import Study, mean_and_error
from svmstudio.core import parallel
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.core.tasks import Part, Task
from svmstudio.data.folds import ClassTooSmall, Split
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Status

OUTER_FOLDS = 5
_LEARNING_SHARES = (0.1, 0.2, 0.35, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Nested:
    """The score on each outer fold of the winner of a search that never saw that fold."""

    scores: tuple[float, ...]
    winners: tuple[Candidate, ...]

    @property
    def mean_and_error(self) -> tuple[float, float]:
        return mean_and_error(list(self.scores))


def with_logistic(result: SearchResult, task: Task) -> SearchResult:
    if result.logistic is not None:
        return result
    return replace(result, logistic=logistic_score(result.study, task))


def logistic_score(study: Study, task: Task) -> tuple[float, float]:
    def score(split: Split) -> float:
        kept, held = map(study.rows.take, split)
        said = baselines.logistic(kept, held, study.recipe, study.validation, task)
        return study.metric.score_rows(said)

    with parallel.single_threaded_blas():
        return mean_and_error(parallel.share(score, study.splits))


def score_on(study: Study, setting: Candidate, test: Dataset, task: Task) -> float:
    """Train on all the study's rows, and score on others."""
    recipe = study.recipe.changed(**setting.values)
    model = require_model(fit(study.rows, recipe, study.validation, task=task))
    return study.metric.score_rows(predict_rows(model, align_classes(test, model.classes)[0], task))


def nested(study: Study, task: Task, executor: Executor | None = None) -> Nested:
    """Repeat the whole search, refinement included, inside each of a few outer folds."""
    splits = study.validation.split(study.rows, OUTER_FOLDS)[0]
    found = Nested((), ())

    def report(fraction: float, _: object) -> None:
        task.report((len(found.scores) + fraction) / len(splits))

    for kept, held in splits:
        try:
            inner = Study.of(study.rows.take(kept), study.recipe, study.plan, study.validation)
        except ClassTooSmall as error:
            raise SVMStudioError(
                f"Class {quote(error.name)} is too small for nested cross-validation."
            ) from None
        winner = search_study(inner, Part(task, report), executor).winner.setting
        score = score_on(inner, winner, study.rows.take(held), Part(task))
        found = Nested((*found.scores, score), (*found.winners, winner))
    return found


def learning_curve(study: Study, setting: Candidate, task: Task) -> dict[int, Cell]:
    """The scores by number of training rows. Each fold is tested whole at every size."""
    rows, validation = study.rows, study.validation
    recipe, curve = study.recipe.changed(**setting.values), dict[int, Cell]()

    def score(split: Split) -> FoldScore:
        kept, held = map(rows.take, split)
        try:
            result = fit(kept, recipe, validation, task=Part(task))
            said = (predict_rows(require_model(result), part, task) for part in (held, kept))
            on_held, on_kept = map(study.metric.score_rows, said)
        except SVMStudioError as error:  # So few rows may not suit the settings.
            return FoldScore(np.nan, np.nan, None, False, str(error))
        support = int((margin.free | margin.bound).sum()) if (margin := result.margin) else None
        return FoldScore(on_held, on_kept, support, result.status is not Status.stopped_early)

    for share in _LEARNING_SHARES:
        splits = study.on_part(share).splits
        with parallel.single_threaded_blas():
            scores = parallel.share(score, splits)
        size = round(sum(len(kept) for kept, _ in splits) / len(splits))
        curve = curve | {size: Cell.of_folds(setting, scores)}
        task.report(share, curve)
    return curve
