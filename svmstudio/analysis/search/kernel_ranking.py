"""Tune each named kernel on the same folds, and rank them beside the baselines."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass, replace

from svmstudio.analysis.search.followups import logistic_score
from svmstudio.analysis.search.result import TIE, NoWinner, SearchResult
from svmstudio.analysis.search.rounds import search_study
from svmstudio.analysis.search.study import Study
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Part, Task
from svmstudio.learners.learner import Recipe
from svmstudio.learners.svm.kernels.expression import PRECOMPUTED
from svmstudio.learners.svm.kernels.kernels import KERNELS
from svmstudio.learners.svm.learner import SVM


@dataclass(frozen=True, eq=False)
class Entry:
    """`name` is a kernel's, or "logistic" or "guess" for the baselines, which have no `result`.

    A kernel that could not be fitted has a `problem` and scores NaN.
    """

    name: str
    title: str
    score: float
    error: float
    result: SearchResult | None = None
    problem: str | None = None


def has_kernels(recipe: Recipe) -> bool:
    return isinstance(recipe.learner, SVM) and recipe.learner.kernel != PRECOMPUTED


def with_kernel_of(model: Recipe, recipe: Recipe) -> Recipe:
    """`recipe` with all that a ranking chooses taken from `model`, if both have a kernel."""
    if not (has_kernels(model) and has_kernels(recipe)):
        return recipe
    return recipe.changed(kernel=model.values["kernel"], coef0=model.values["coef0"])


def compare_kernels(
    study: Study, task: Task, executor: Executor | None = None
) -> tuple[Entry, ...]:
    """Best first. The task hears of the ranking after each kernel."""
    if study.rows.holding == "kernel":
        raise SVMStudioError("A precomputed kernel has no other kernels to be compared with.")
    guessed, chance = study.guess()
    logistic = logistic_score(study, task)
    entries = [
        Entry("guess", f"Always {guessed}", chance, 0.0),
        Entry("logistic", "Logistic regression", *logistic),
    ]
    # γ means something else in each family, so each gets the ranges that suit it.
    plan = replace(study.plan, listed={}, preset="auto")

    def report(fraction: float, _: object) -> None:
        task.report((len(entries) - 2 + fraction) / len(KERNELS))

    # Of equal scores the earlier ranks first, so the kernels that need no special start lead.
    for kernel in sorted(KERNELS.values(), key=lambda kernel: bool(kernel.start)):
        name, title, coef0 = kernel.name, kernel.heading(), kernel.start.get("coef0", 0.0)
        task.report((len(entries) - 2) / len(KERNELS), _ranked(entries))
        own = replace(study, plan=plan, recipe=study.recipe.changed(kernel=name, coef0=coef0))
        try:
            result = replace(search_study(own, Part(task, report), executor), logistic=logistic)
            entries.append(Entry(name, title, result.winner.score, result.winner.error, result))
        except NoWinner as error:
            entries.append(Entry(name, title, math.nan, math.nan, problem=str(error)))
    return _ranked(entries)


def _ranked(entries: list[Entry]) -> tuple[Entry, ...]:
    def rank(entry: Entry) -> float:
        return math.inf if math.isnan(entry.score) else -round(entry.score / TIE)

    return tuple(sorted(entries, key=rank))
