"""Cross-validation folds that match those of a user's own scikit-learn script."""

import numpy as np

from svmstudio.data.dataset import Column, Dataset
from svmstudio.data.phrases import count_of, quote
from svmstudio.engine.arrays import Indices
from svmstudio.errors import Notice, SVMStudioError

# Ascending positions of the training rows and of the test rows.
Split = tuple[Indices, Indices]


class ClassTooSmall(SVMStudioError):
    """The class `name`, with these row ids, cannot be both trained on and tested."""

    def __init__(self, message: str, rows: Dataset, label: int) -> None:
        super().__init__(message)
        self.name = rows.classes[label]
        self.rows: tuple[int, ...] = tuple(rows.row_ids[rows.labels == label].tolist())
        self.others = len(np.unique(rows.labels)) - 1


def stratified_folds(labels: Indices, folds: int, seed: int) -> list[Split]:
    """Every class should have `folds` rows or more."""
    from sklearn.model_selection import StratifiedKFold

    splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
    return list(splitter.split(np.zeros(len(labels)), labels))


def usable_folds(
    rows: Dataset, wanted: int, seed: int, groups: Indices | None = None
) -> tuple[list[Split], list[Notice]]:
    """The folds wanted, or as many as the rarest class can fill, with a notice that says so.

    All `rows` have a label. Those with the same number in `groups` stay in one fold.
    """
    if wanted < 2:
        raise SVMStudioError(f"Cross-validation needs at least 2 folds, not {wanted}.")
    units = rows.labels if groups is None else np.unique([rows.labels, groups], axis=1)[0]
    sizes = np.bincount(units)
    rarest = min(np.flatnonzero(sizes).tolist(), key=sizes.__getitem__)
    name, size = rows.classes[rarest], int(sizes[rarest])
    cause = f"Class {quote(name)} has only {count_of(size, 'row' if groups is None else 'group')}"
    if size < 2:
        raise ClassTooSmall(f"{cause}, and cross-validation needs two of each class.", rows, rarest)
    notices = []
    if size < wanted:
        notices.append(Notice("fewer_folds", f"{cause}, so {size} folds are used, not {wanted}."))
    if groups is None:
        return stratified_folds(rows.labels, min(size, wanted), seed), notices
    return _grouped_folds(rows, groups, min(size, wanted), seed), notices


def group_numbers(column: Column, row_ids: Indices) -> Indices:
    """The group of each row, from a column of its table. A row with none is a group of its own."""
    values = np.append(column.values, np.nan)[np.minimum(row_ids, len(column.values))]
    return np.unique(values, return_inverse=True, equal_nan=False)[1]


def _grouped_folds(rows: Dataset, groups: Indices, folds: int, seed: int) -> list[Split]:
    from sklearn.model_selection import StratifiedGroupKFold

    splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed)
    splits = [s for s in splitter.split(np.zeros(len(rows)), rows.labels, groups) if len(s[1])]
    for kept, _ in splits:
        if len(absent := np.setdiff1d(rows.labels, rows.labels[kept])):
            name = rows.classes[absent[0]]
            message = f"All the groups of class {quote(name)} fall in one fold. Try another seed."
            raise ClassTooSmall(message, rows, absent[0])
    return splits
