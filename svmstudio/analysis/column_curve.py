"""The score against the number of columns kept, and how often each column is chosen."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.evaluation import Evaluation
from svmstudio.analysis.scoring import predict_rows
from svmstudio.analysis.search.study import mean_and_error
from svmstudio.core.tasks import Part, Task
from svmstudio.data.ranking import ranked_columns
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.selection import counts_below, models_by_count, with_count
from svmstudio.learners.training import rows_that_count

FLATTERS = "A number picked from this curve flatters its score. Auto picks inside each fold."


@dataclass(frozen=True)
class ColumnCurve:
    """`scores` and `errors` are over the folds, for each of `counts`. The last is all the columns.

    `kept` is the number of columns that each fold keeps under the recipe. `chosen` has each column
    that any fold keeps, with the number that do, the commonest first.
    """

    counts: tuple[int, ...]
    scores: tuple[float, ...]
    errors: tuple[float, ...]
    kept: tuple[int, ...]
    chosen: tuple[tuple[str, int], ...]


def column_curve(found: Evaluation, dataset: Dataset, task: Task) -> ColumnCurve:
    """For a recipe that selects, on the folds of the training rows. The threshold is left at 0."""
    validation, recipe = found.validation, replace(found.recipe, threshold=0.0)
    rows = rows_that_count(validation.training_rows(dataset), recipe)
    recipe, metric = recipe.among(rows.classes), validation.scorer(rows.classes)
    overall = ranked_columns(rows, recipe.features)
    asked = [min(recipe.select, len(overall))] if isinstance(recipe.select, int) else []
    counts = sorted({*counts_below(len(overall)), *asked, len(overall)})
    splits, by_fold, choices = validation.split(rows)[0], [], []
    for fold, split in enumerate(splits):
        task.report(fold / len(splits))
        kept, held = map(rows.take, split)
        models = models_by_count(kept, recipe, counts, task)
        said = (m and predict_rows(m, held, Part(task), with_probabilities=False) for m in models)
        by_fold.append([metric.score_rows(each) if each else np.nan for each in said])
        if found.method == "cross_validation" and len(found.trials) == len(splits):
            choices.append(found.trials[fold].model.preparation.feature_names)
        else:
            count = with_count(kept, recipe, validation, task).select
            assert not isinstance(count, str)
            choices.append(tuple(ranked_columns(kept, recipe.features)[:count]))
    scores, errors = zip(*map(mean_and_error, np.transpose(by_fold).tolist()), strict=True)
    times = Counter(name for names in choices for name in names)
    place = {name: at for at, name in enumerate(overall)}
    chosen = sorted(times.items(), key=lambda pair: (-pair[1], place.get(pair[0], len(place))))
    return ColumnCurve(tuple(counts), scores, errors, tuple(map(len, choices)), tuple(chosen))
