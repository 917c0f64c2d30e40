"""Which columns tell most about the class, each by itself: the F of scikit-learn's `f_classif`."""

from collections.abc import Sequence

import numpy as np

from svmstudio.core.arrays import Floats, blocks
from svmstudio.data.prepare import Preparation, pick_columns
from svmstudio.data.table.dataset import Column, Dataset

_CELLS_AT_ONCE = 2**20


def ranked_columns(rows: Dataset, features: Sequence[str] | None) -> list[str]:
    """The most telling first, and none that is of no use. Every row has a label and some weight.

    A category scores as the best of its inputs. Of equals the later leads, as in SelectKBest.
    """
    columns = rows.columns if features is None else pick_columns(rows.columns, features)
    numbers = [column for column in columns if column.kind == "number"]
    scores: dict[Column, float] = {}
    for part in blocks(len(numbers), max(_CELLS_AT_ONCE // len(rows), 1)):
        block = numbers[part]
        scores |= zip(block, _ratios(np.array([c.values for c in block]), rows), strict=True)
    for column in columns:
        if column.kind == "category":
            inputs = Preparation.learn(rows, (column.name,), "none").apply([column]).T
            scores[column] = _ratios(inputs, rows).max(initial=-1.0)
    usable = [column for column in columns if scores.get(column, -1.0) >= 0]
    return [column.name for column in sorted(usable, key=scores.__getitem__)[::-1]]


def _ratios(inputs: Floats, rows: Dataset) -> Floats:
    """For each input, its variance between the classes over that within them; −1 if it is constant.

    That is F but for a common factor. A gap counts as the mean, and a weight as repetition.
    """
    low, high = np.fmin.reduce(inputs, axis=1)[:, None], np.fmax.reduce(inputs, axis=1)[:, None]
    labels, weights = np.unique(rows.labels, return_inverse=True)[1], rows.weights
    members = (labels[:, None] == np.arange(labels.max() + 1)) * weights[:, None]
    sizes, known = members.sum(axis=0), ~np.isnan(inputs)
    with np.errstate(divide="ignore", invalid="ignore"):
        # On [-1, 1] a huge offset costs no digits and nothing overflows.
        unit = np.where(known, (inputs - (low / 2 + high / 2)) / (high / 2 - low / 2), 0.0)
        centred = (unit - (unit @ weights / (known @ weights))[:, None]) * known
        means = centred @ members / sizes
        ratios = means**2 @ sizes / ((centred - means[:, labels]) ** 2 @ weights)
    # Rounding must not part columns that tell the same.
    return np.where(np.isnan(ratios), -1.0, np.minimum(ratios, 1e20).astype(np.float32))
