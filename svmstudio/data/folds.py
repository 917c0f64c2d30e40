"""Splits of the rows, which match those of a user's own scikit-learn script where it has them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Self

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, quote
from svmstudio.data.grouped_folds import fold_of_each_row
from svmstudio.data.read.copies import Copies
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.data.timeline import Timeline

# Ascending positions of the training rows and of the test rows.
Split = tuple[Indices, Indices]
MAX_SEED = 2**32 - 1
_FOLDS_WITHIN_A_FOLD = 5


@dataclass(frozen=True)
class Splitting:
    """How rows are dealt into folds.

    `group` is a column of the table as it was read. Its equal values share a side of any split.
    With a `time` in its place, each fold trains on the past and tests the rows that follow, so the
    first rows are in no fold's test.
    `positive` is the class that precision, recall and a threshold's target are about. None means
    the second.
    """

    folds: int = 10
    seed: int = 0
    group: Column | None = None
    time: Timeline | None = field(default=None, kw_only=True)
    positive: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise SVMStudioError(f"The number of folds must be 2 or more, not {self.folds!r}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise SVMStudioError(f"The seed must be from 0 to {MAX_SEED}, not {self.seed!r}.")
        if self.group and self.time:
            raise SVMStudioError("Rows can be split by a group or by time, but not by both.")

    @property
    def inner(self) -> Self:
        """For what a fit chooses by cross-validation, when its rows are themselves a fold's."""
        return replace(self, folds=min(self.folds, _FOLDS_WITHIN_A_FOLD))

    def positive_in(self, classes: Sequence[str]) -> int:
        return classes.index(self.positive) if self.positive in classes else 1

    def groups(self, ids: Indices) -> Indices | None:
        """A number for each of these rows, which the rows of one group share."""
        return None if self.group is None else group_numbers(self.group, ids)

    def split(self, rows: Dataset, folds: int | None = None) -> tuple[list[Split], list[Notice]]:
        """The folds of labelled rows, or as many as the rarest class can fill, with a notice.

        An inner or outer loop may want another number of them.
        """
        if self.time is not None:
            return _folds_in_time(rows, self.time, folds or self.folds)
        wanted, groups = folds or self.folds, self.groups(rows.row_ids)
        sizes = independent_rows(rows.labels, groups)
        rarest = min(np.flatnonzero(sizes).tolist(), key=sizes.__getitem__)
        size, unit = int(sizes[rarest]), "row" if groups is None else "group"
        cause = f"Class {quote(rows.classes[rarest])} has only {count_of(size, unit)}"
        if size < 2:
            message = f"{cause}, and cross-validation needs two of each class."
            if isinstance(self.group, Copies):
                message += " Equal rows count as one: drop the class, or choose no group."
            raise ClassTooSmall(message, rows, rarest)
        fewer = Notice("fewer_folds", f"{cause}, so {size} folds are used, not {wanted}.")
        count, notices = (size, [fewer]) if size < wanted else (wanted, [])
        if groups is not None:
            return _grouped_folds(rows, groups, count, self.seed), notices
        return _stratified_folds(rows.labels, count, self.seed), notices


USUAL_SPLITTING = Splitting()


@dataclass(frozen=True, eq=False)
class SplittingOfCopies(Splitting):
    """For a sample with repeats: the distinct rows are split, and each copy goes with its row.

    `origins` has, at each copy's id, the id of its row.
    """

    origins: Indices = field(kw_only=True)

    @classmethod
    def of(cls, plain: Splitting, origins: Indices) -> Self:
        given = {each.name: getattr(plain, each.name) for each in fields(Splitting)}
        return cls(**given, origins=origins)

    def split(self, rows: Dataset, folds: int | None = None) -> tuple[list[Split], list[Notice]]:
        origins = self.origins[rows.row_ids]
        ids, first, row_of = np.unique(origins, return_index=True, return_inverse=True)
        distinct = Dataset((), rows.labels[first], rows.classes, rows.weights[first], ids)
        splits, notices = super().split(distinct, folds)

        def copies(side: Indices) -> Indices:
            return np.flatnonzero(np.isin(row_of, side))

        return [(copies(kept), copies(held)) for kept, held in splits], notices


class ClassTooSmall(SVMStudioError):
    """The class `name`, with these row ids, cannot be both trained on and tested."""

    def __init__(self, message: str, rows: Dataset, label: int) -> None:
        super().__init__(message)
        self.name = rows.classes[label]
        self.rows: tuple[int, ...] = tuple(rows.row_ids[rows.labels == label].tolist())
        self.others = len(np.unique(rows.labels)) - 1


def _stratified_folds(labels: Indices, folds: int, seed: int) -> list[Split]:
    """Those of a shuffled StratifiedKFold, whose import would stall a drag for a second.

    Every class should have `folds` rows or more.
    """
    generator, fold_of, dealt = np.random.RandomState(seed), np.empty(len(labels), np.intp), 0
    for first in np.sort(np.unique(labels, return_index=True)[1]):
        members = np.flatnonzero(labels == labels[first])
        fold_of[members] = generator.permutation(np.sort((dealt + np.arange(len(members))) % folds))
        dealt += len(members)
    return _splits(fold_of)


def _splits(fold_of: Indices) -> list[Split]:
    """One for each fold that has a row."""
    folds = np.flatnonzero(np.bincount(fold_of))
    return [(np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)) for k in folds]


def _folds_in_time(rows: Dataset, time: Timeline, wanted: int) -> tuple[list[Split], list[Notice]]:
    """Those of TimeSeriesSplit, but for any that come before the first row of some class."""
    order, count = time.order(rows.row_ids), min(wanted, len(rows) - 1)
    size = len(rows) // (count + 1)
    present, first_seen = np.unique(rows.labels[order], return_index=True)
    last = int(present[first_seen.argmax()])
    starts = [s for s in range(len(rows) - count * size, len(rows), size) if s > first_seen.max()]
    splits = [(np.sort(order[:s]), np.sort(order[s : s + size])) for s in starts]
    cause = f"In the order of {quote(time.name)}, class {quote(rows.classes[last])} first appears"
    if len(splits) < 2:
        message = f"{cause} too late: fewer than two folds could learn it from the past."
        raise ClassTooSmall(message, rows, last)
    cause = f"{cause} late" if len(splits) < count else f"There are only {len(rows)} rows"
    fewer = Notice("fewer_folds", f"{cause}, so {len(splits)} folds are used, not {wanted}.")
    return splits, [fewer] * (len(splits) < wanted)


def independent_rows(labels: Indices, groups: Indices | None) -> Indices:
    """For each class, the number of its rows, or of the groups that have any of them."""
    return np.bincount(labels if groups is None else np.unique([labels, groups], axis=1)[0])


def hold_out_positions(labels: Indices, share: float, seed: int, groups: Indices | None) -> Indices:
    """Ascending. Without groups, `train_test_split`'s. Every class keeps a row to train on."""
    if not 0 < share < 1:
        raise SVMStudioError(f"The share to hold out must be between 0 and 1, not {share!r}.")
    if groups is None:
        test = _stratified_share(labels, share, seed)
    else:
        places, sizes = places_in_class(labels, seed, groups)
        test = np.flatnonzero(places < np.minimum(np.round(share * sizes), sizes - 1))
    if len(test) == 0:
        count = len(labels if groups is None else np.unique(groups))
        raise SVMStudioError(
            f"{count_of(count, 'row' if groups is None else 'group')} cannot be split so that "
            f"{share:.0%} of each class is held out. Change the share, or use cross-validation."
        )
    return test


def _stratified_share(labels: Indices, share: float, seed: int) -> Indices:
    """scikit-learn's draws, without the second that importing it takes."""
    shared = np.flatnonzero(np.bincount(labels)[labels] > 1)
    sizes = np.unique(labels[shared], return_counts=True)[1]
    tested, generator = math.ceil(share * len(shared)), np.random.RandomState(seed)
    if not 0 < len(sizes) <= min(tested, len(shared) - tested):
        return shared[:0]
    kept = _apportioned(len(shared) - tested, sizes, generator)
    held = _apportioned(tested, sizes - kept, generator)
    in_order = np.split(shared[np.argsort(labels[shared], kind="stable")], sizes.cumsum()[:-1])
    parts = zip(map(generator.permutation, in_order), kept, held, strict=True)
    return np.sort(np.concatenate([rows[k : k + h * (k > 0)] for rows, k, h in parts]))


def _apportioned(total: int, sizes: Indices, generator: "np.random.RandomState") -> Indices:
    """In proportion to `sizes`. The largest remainders are rounded up, and equal ones by lot."""
    remainders, counts = np.modf(sizes / sizes.sum() * total)
    for remainder in np.unique(remainders)[::-1]:
        if lacking := total - int(counts.sum()):
            tied = np.flatnonzero(remainders == remainder)
            counts[generator.choice(tied, min(len(tied), lacking), replace=False)] += 1
    return np.asarray(counts, np.intp)


def places_in_class(
    labels: Indices, seed: int, groups: Indices | None = None
) -> tuple[Indices, Indices]:
    """Each row's place in a shuffle of its class, and the number of places there.

    The rows of a group share one place, in the class that is rarest among them.
    """
    units = np.arange(len(labels))
    if groups is not None:
        units = np.unique(groups, return_inverse=True)[1]
        by_rarity = np.lexsort((np.bincount(labels)[labels], units))
        labels = labels[by_rarity[np.unique(units[by_rarity], return_index=True)[1]]]
    shuffled = np.random.default_rng(seed).random(len(labels)).argsort()
    order = shuffled[labels[shuffled].argsort(kind="stable")]
    sizes, places = np.bincount(labels), np.empty(len(labels), np.intp)
    places[order] = np.arange(len(labels)) - (sizes.cumsum() - sizes)[labels[order]]
    return places[units], sizes[labels[units]]


def group_numbers(column: Column, row_ids: Indices) -> Indices:
    """The group of each row, from a column of its table. A row with none is a group of its own."""
    return np.unique(column.at(row_ids), return_inverse=True, equal_nan=False)[1]


def _grouped_folds(rows: Dataset, groups: Indices, folds: int, seed: int) -> list[Split]:
    splits = _splits(fold_of_each_row(rows.labels, groups, folds, seed))
    for kept, _ in splits:
        if len(absent := np.setdiff1d(rows.labels, rows.labels[kept])):
            name = rows.classes[absent[0]]
            message = f"All the groups of class {quote(name)} fall in one fold. Try another seed."
            raise ClassTooSmall(message, rows, absent[0])
    return splits
