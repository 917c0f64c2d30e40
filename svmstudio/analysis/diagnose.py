"""What is wrong with a fitted model or its data, in plain words, each with its remedy."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmstudio.analysis import baselines
from svmstudio.analysis.column_checks import giveaways, offer_selection, unequal_scales
from svmstudio.analysis.scoring import BALANCE, is_rare
from svmstudio.analysis.unseen import Tester, quick_sample
from svmstudio.analysis.validation import USUAL_VALIDATION, Validation
from svmstudio.core import parallel
from svmstudio.core.errors import Fix, Notice
from svmstudio.core.phrases import listing, quote
from svmstudio.core.settings import settings_of
from svmstudio.core.tasks import Task
from svmstudio.data.folds import independent_rows
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Fit, Recipe, Status
from svmstudio.learners.training import ENOUGH_ROWS, Training, rows_that_count

# A smaller lead in balanced accuracy is not worth a warning, however sure it is.
_LEAD = 0.03
_FEWEST_OF_A_CLASS = 6
_SEARCH = Fix("Search for better settings", action="search")


def diagnose_fit(
    dataset: Dataset,
    recipe: Recipe,
    result: Fit,
    task: Task | None = None,
    *,
    validation: Validation = USUAL_VALIDATION,
    drawn: bool = False,
    tuned: bool = False,
    scored: bool = False,
) -> list[Notice]:
    """Notices on the fit of `recipe` to `dataset`.

    A `drawn` column is meant to tell the label. A `tuned` recipe has met the baselines already,
    and a `scored` one meets them once it has its score.
    """
    if result.model is None:
        return []
    task = task or Task()
    training = Training.of_dataset(
        dataset, recipe, result.model.preparation if recipe.select else None
    )
    rows = rows_that_count(dataset, recipe)
    notices = [*_missed_classes(training, recipe, result)]
    notices += recipe.learner.diagnose(training, result, task)
    if len(rows) >= ENOUGH_ROWS:
        # A poor score needs no notice of its own where its cause has one.
        if not (notices or tuned or scored or result.status is Status.stopped_early):
            with parallel.single_threaded_blas():
                notices += beside_baselines(Tester(dataset, validation).quick, recipe, task)
        notices += _on_columns(rows, recipe, task, drawn=drawn)
    if recipe.select is None:
        notices += offer_selection(len(rows), len(training.preparation.inputs))
    if tuned or not _can_search(recipe):
        return [replace(n, fix=None) if n.fix is _SEARCH else n for n in notices]
    return notices


def beside_baselines(tester: Tester, recipe: Recipe, task: Task) -> list[Notice]:
    """A warning if the recipe is no better than guessing, or than logistic regression."""
    rows, own = tester.rows, tester.score(recipe, task)
    fewest = independent_rows(rows.labels, tester.validation.groups(rows.row_ids)).min()
    # A moved threshold gives up balanced accuracy on purpose.
    if isinstance(own, str) or fewest < _FEWEST_OF_A_CLASS or recipe.threshold:
        return []
    score, chance = own.balanced, 1 / len(rows.classes)
    search = _SEARCH if _can_search(recipe) else None
    found = f"on rows it never saw its balanced accuracy is {score.value:.0%}, against"
    if min(score.low, score.value - _LEAD) <= chance and score.value < chance + 0.1:
        message = f"The model is no better than guessing: {found} {chance:.0%} by chance."
        return [Notice("no_better_than_guessing", message, fix=search)]
    needed = max(score.high, score.value + _LEAD)
    best = own.best if tester.validation.metric == "balanced_accuracy" else None
    if needed >= (best or 1):  # No rival can reach it, so none is fitted.
        return []
    rival = tester.score(recipe.changed(**baselines.AS_RIVAL), task)
    if isinstance(rival, str) or rival.balanced.low <= needed:
        return []
    same = recipe.learner.name == baselines.LOGISTIC.name
    better = "with its usual settings and scaling" if same else "logistic regression"
    message = f"The model is worse than {better}: {found} {rival.balanced.value:.0%}."
    return [Notice("baseline_better", message, fix=search)]


def _can_search(recipe: Recipe) -> bool:
    return any(s.in_search == "tried" for s in settings_of(recipe.learner).values())


def _on_columns(rows: Dataset, recipe: Recipe, task: Task, *, drawn: bool) -> Iterator[Notice]:
    wanted = None if recipe.features is None else set(recipe.features)
    rows = rows.take(quick_sample(rows.labels))
    columns = [c for c in rows.columns if c.kind != "text" and (not wanted or c.name in wanted)]
    if recipe.scale == "none" and recipe.learner.minds_scale:
        yield from unequal_scales(columns)
    if not drawn:
        yield from giveaways(columns, rows.labels, task)


def _missed_classes(training: Training, recipe: Recipe, result: Fit) -> Iterator[Notice]:
    right = ~result.misclassified[training.used]
    sizes = np.bincount(training.labels, training.weights)
    found = np.bincount(training.labels, training.weights * right)
    if found.all():
        rarest = int(sizes.argmin())
        recall = found[rarest] / sizes[rarest]
        if recipe.class_weight is None and not recipe.target and is_rare(sizes) and recall < 0.5:
            message = (
                f"Only {sizes[rarest] / sizes.sum():.1%} of the rows are "
                f"{quote(training.classes[rarest])}, and the model finds {recall:.0%} of them. "
                f"Its training accuracy is {found.sum() / sizes.sum():.1%}, but its balanced "
                f"accuracy is {np.mean(found / sizes):.1%}."
            )
            yield Notice("rare_class", message, fix=BALANCE)
        return
    missed = [name for name, hits in zip(training.classes, found, strict=True) if not hits]
    message = f"The model finds no member of {listing(missed)}"
    if np.count_nonzero(found) == 1 and found.max() == sizes[found.argmax()]:
        message = f"The model predicts only {quote(training.classes[found.argmax()])}"
        message += f" and finds no member of {listing(missed)}"
    message += (
        f". Its training accuracy is {found.sum() / sizes.sum():.1%}, but its balanced accuracy "
        f"is {np.mean(found / sizes):.1%}."
    )
    outnumbered = recipe.class_weight != "balanced" and sizes.max() > 1.5 * sizes[found == 0].min()
    yield Notice("class_not_found", message, fix=BALANCE if outnumbered else _SEARCH)
