"""Finds a model that is perfect on its own rows and poor on others, and a remedy that works."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from svmstudio.analysis import baselines
from svmstudio.analysis.unseen import Score, Tester
from svmstudio.core.errors import Fix, Notice
from svmstudio.core.settings import settings_of
from svmstudio.core.tasks import Task
from svmstudio.learners.learner import Fit, Recipe
from svmstudio.learners.training import Training

# All are balanced accuracies. A gap that no remedy narrows is mentioned only when it is wide.
_PERFECT, _GAP, _WIDE_GAP, _LEAST_GAIN = 0.97, 0.08, 0.2, 0.02


def learnt_by_heart(tester: Tester, recipe: Recipe, fit: Fit, task: Task) -> Notice | None:
    """A fix is offered only once it has been scored, and has done better."""
    score, rows = tester.score(recipe, task), tester.rows
    right = ~np.isin(rows.row_ids, fit.row_ids[fit.misclassified])
    hits, sizes = (np.bincount(rows.labels, w) for w in (rows.weights * right, rows.weights))
    own = float(np.mean(hits / sizes))
    if isinstance(score, str) or own < _PERFECT or own - score.balanced.value < _GAP:
        return None
    message = (
        f"The model has learnt its rows by heart: it gets {own:.0%} of them right, but only "
        f"{score.balanced.value:.0%} of others{'' if score.even else ', counting classes equally'}."
    )
    if remedy := _remedy(tester, recipe, score, task):
        fix, better = remedy
        return Notice("overfit", f"{message} This change gets {better:.0%}:", fix=fix)
    if own - score.balanced.value < _WIDE_GAP:
        return None
    return Notice("overfit", f"{message} No simple change helped. More rows or other columns may.")


def _remedy(tester: Tester, recipe: Recipe, score: Score, task: Task) -> tuple[Fix, float] | None:
    """The quick check ranks the changes, and the full one must confirm one of the first."""

    def quickly(changes: Mapping[str, Any]) -> float:
        found = tester.quick.score(recipe.changed(**changes), task)
        return found.balanced.value if isinstance(found, Score) else 0.0

    ranked = sorted(_other_settings(tester.quick, recipe, task), key=lambda f: -quickly(f.changes))
    wanted = score.balanced.value + max(_LEAST_GAIN, score.error)
    for fix in (*ranked[:2], Fix("Use logistic regression", baselines.AS_LOGISTIC)):
        if quickly(fix.changes) > quickly({}):
            found = tester.score(recipe.changed(**fix.changes), task)
            if isinstance(found, str) or found.value < score.value:
                continue
            if found.balanced.value >= wanted:
                return fix, found.balanced.value
    return None


def _other_settings(tester: Tester, recipe: Recipe, task: Task) -> Iterator[Fix]:
    """Every second value that a search would try, for one setting at a time."""
    learner = recipe.learner
    training = Training.of_dataset(tester.rows, recipe.among(tester.rows.classes))
    for name, tried in learner.search_ranges(training, "auto", task).items():
        setting = settings_of(learner)[name]
        for value in tried.values[::2]:
            if value != getattr(learner, name) and not learner.why_idle(name):
                # A Fix outlasts a change of notation, so it goes without the cost's letter.
                called = setting.shown_label.removesuffix(" C") or name
                yield Fix(f"Set {called} to {setting.text_of(value)}", {name: value})
