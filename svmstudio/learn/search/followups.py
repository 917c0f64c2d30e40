"""What puts a search's winner in proportion: a baseline, honest scores and a learning curve."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.data.phrases import quote
from svmstudio.engine import parallel
from svmstudio.engine.arrays import Floats, Indices
from svmstudio.errors import SVMStudioError
from svmstudio.learn import baselines
from svmstudio.learn.evaluate import choose_hold_out
from svmstudio.learn.fit import fit
from svmstudio.learn.folds import ClassTooSmall, Split, usable_folds
from svmstudio.learn.scoring import align_classes, predict_rows, require_model
from svmstudio.learn.search.dispatch import run_paths
from svmstudio.learn.search.grid import Setting
from svmstudio.learn.search.paths import Folds, FoldScore, Path
from svmstudio.learn.search.result import Cell, SearchResult
from svmstudio.learn.search.rounds import search_study
from svmstudio.learn.search.study import Study, mean_and_error
from svmstudio.tasks import Part, Task

OUTER_FOLDS = 5
_LEARNING_SHARES = (0.1, 0.2, 0.35, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Nested:
    """The score on each outer fold of the winner of a search that never saw that fold."""

    scores: tuple[float, ...]
    winners: tuple[Setting, ...]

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
        return study.metric.score_rows(baselines.logistic(kept, held, study.recipe, task))

    with parallel.single_threaded_blas():
        return mean_and_error(parallel.share(score, study.splits))


def score_on(study: Study, setting: Setting, test: Dataset, task: Task) -> float:
    """Train on all the study's rows, and score on others."""
    model = require_model(fit(study.rows, replace(study.recipe, **setting.changes), task=task))
    return study.metric.score_rows(predict_rows(model, align_classes(test, model.classes)[0], task))


def hold_out_rows(study: Study, share: float) -> Indices:
    """The ids of about this share of each class, in whole groups."""
    if study.groups is None:
        return choose_hold_out(study.rows, share, study.plan.seed)
    folds = usable_folds(study.rows, round(1 / share), study.plan.seed, study.groups)[0]
    return study.rows.row_ids[folds[0][1]]


def nested(study: Study, task: Task, executor: Executor | None = None) -> Nested:
    """Repeat the whole search, refinement included, inside each of a few outer folds."""
    splits = usable_folds(study.rows, OUTER_FOLDS, study.plan.seed, study.groups)[0]
    found = Nested((), ())

    def report(fraction: float, _: object) -> None:
        task.report((len(found.scores) + fraction) / len(splits))

    for kept, held in splits:
        groups = None if study.groups is None else study.groups[kept]
        try:
            inner = Study.of(study.rows.take(kept), study.recipe, study.plan, groups)
        except ClassTooSmall as error:
            raise SVMStudioError(
                f"Class {quote(error.name)} is too small for nested cross-validation."
            ) from None
        winner = search_study(inner, Part(task, report), executor).winner.setting
        score = score_on(inner, winner, study.rows.take(held), Part(task))
        found = Nested((*found.scores, score), (*found.winners, winner))
    return found


def learning_curve(study: Study, setting: Setting, task: Task) -> dict[int, Cell]:
    """The scores by number of training rows. Each fold is tested whole at every size."""
    rng = np.random.default_rng(study.plan.seed)
    places = [_place_in_class(study.rows.labels[kept], rng) for kept, _ in study.splits]
    recipes = (replace(study.recipe, **setting.changes),)
    paths = [Path(fold, recipes) for fold in range(len(study.splits))]
    curve: dict[int, Cell] = {}
    scores: dict[int, FoldScore] = {}

    def receive(fold: int, _: int, score: FoldScore) -> None:
        scores[fold] = score

    for share in _LEARNING_SHARES:
        splits = tuple(
            (kept[place < share], held)
            for (kept, held), place in zip(study.splits, places, strict=True)
        )
        run_paths(Folds(replace(study, splits=splits)), paths, receive, task, None)
        rows = round(sum(len(kept) for kept, _ in splits) / len(splits))
        curve = curve | {rows: Cell.of_folds(setting, [scores[fold] for fold in sorted(scores)])}
        task.report(share, curve)
    return curve


def _place_in_class(labels: Indices, rng: np.random.Generator) -> Floats:
    """Shuffled steps from 0 towards 1 in each class, so that any share has every class."""
    places = np.empty(len(labels))
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        places[members] = rng.permutation(len(members)) / len(members)
    return places
