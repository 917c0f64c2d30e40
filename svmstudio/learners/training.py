"""The rows that a model learns from, as a matrix."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svmstudio.core.arrays import Floats, Indices, Mask
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.lazy import lazy
from svmstudio.core.phrases import count_of, listing
from svmstudio.data.prepare import NumberInput, Preparation
from svmstudio.data.prepare_stored import learn_stored
from svmstudio.data.ranking import ranked_columns
from svmstudio.data.table.dataset import NO_LABEL, Dataset
from svmstudio.data.table.stored_rows import StoredRows
from svmstudio.learners.multiclass import Pair
from svmstudio.learners.options import Options

# Fewer rows than this support no verdict, and a drawing begins with fewer.
ENOUGH_ROWS = 30


@dataclass(frozen=True, eq=False)
class Training:
    """Only labelled rows that weigh something, and only the classes that they have.

    `weights` are the rows' own; `class_weights` multiply them. `used` gives each row's position
    in `row_ids`, which lists the absent rows too. If columns are selected, `chosen_from` has these
    rows with all of theirs.
    """

    rows: Floats | StoredRows
    labels: Indices
    classes: tuple[str, ...]
    weights: Floats
    class_weights: Floats
    preparation: Preparation
    row_ids: Indices
    used: Indices
    notices: tuple[Notice, ...] = ()
    chosen_from: Dataset | None = None

    @classmethod
    def of_dataset(
        cls, dataset: Dataset, options: Options, preparation: Preparation | None = None
    ) -> Self:
        """The preparation is learnt from these rows, unless one is given.

        A `select` of "auto" keeps every column here: `selection.with_count` makes a number of it.
        """
        present = _present(dataset.labels, dataset.classes, dataset.weights, options)
        kept = dataset if present.all() else dataset.take(present)
        if options.select:
            kept.require_columns("Keeping the most telling columns")
        preparation = preparation or learn_stored(kept, options.scale)
        preparation = preparation or _learn(kept, options)
        notices = preparation.notices
        if len(unlabelled := dataset.row_ids[dataset.labels == NO_LABEL]):
            message = f"Set aside, with no label: {count_of(len(unlabelled), 'row')}."
            notices += (Notice("unlabelled", message, "info", rows=tuple(unlabelled.tolist())),)
        points = preparation.apply(kept.columns)
        if kept.stored_column is None:
            points = points.reshape(len(kept), preparation.width)
        labels, classes, class_weights = _classes(kept.labels, kept.classes, kept.weights, options)
        used = np.flatnonzero(present)
        chosen_from = replace(kept, labels=labels, classes=classes) if options.select else None
        return cls(
            points, labels, classes, kept.weights, class_weights, preparation, dataset.row_ids,
            used, notices, chosen_from,
        )  # fmt: skip

    @classmethod
    def of_matrix(
        cls,
        points: Floats | StoredRows,
        labels: Indices,
        names: tuple[str, ...],
        weights: Floats,
        options: Options,
    ) -> Self:
        """Finite numbers, taken as they are. `points` must not be changed afterwards."""
        row_ids = np.arange(len(points))
        used = np.flatnonzero(_present(labels, names, weights, options))
        if len(used) < len(points):
            points, labels, weights = points[used], labels[used], weights[used]
        width = points.shape[1] if isinstance(points, np.ndarray) else 0
        as_given = Preparation(
            tuple(NumberInput(f"x{i + 1}", i, 0.0, 0.0, 1.0) for i in range(width))
        )
        labels, classes, class_weights = _classes(labels, names, weights, options)
        return cls(points, labels, classes, weights, class_weights, as_given, row_ids, used)

    @property
    def points(self) -> Floats:
        """The rows, for what needs them as a dense matrix."""
        if not isinstance(self.rows, np.ndarray):
            raise SVMStudioError(
                "This needs a table of columns. Only the SVM takes sparse rows or a precomputed "
                "kernel."
            )
        return self.rows

    @property
    def full_weights(self) -> Floats:
        return self.weights * self.class_weights[self.labels]

    def require_columns(self) -> None:
        if self.rows.shape[1] == 0:
            raise SVMStudioError(
                "No column is left to learn from: all are constant, rare categories, text or "
                "ignored, so rows with different labels are equal points that no boundary can part."
            )

    def reordered(self, order: Indices) -> Self:
        rows, labels, weights = self.rows[order], self.labels[order], self.weights[order]
        return replace(self, rows=rows, labels=labels, weights=weights, used=self.used[order])

    def machine_rows(self, pair: Pair) -> tuple[Indices, Floats, Floats, Floats]:
        """The positions, points, signs and full weights of the rows that a machine learns from."""
        rows = self.positions(pair)
        points = self.points if len(rows) == len(self.labels) else self.points.take(rows, axis=0)
        labels = self.labels[rows]
        signs = 2.0 * (labels == pair[1]) - 1.0
        return rows, points, signs, self.weights[rows] * self.class_weights[labels]

    def positions(self, pair: Pair) -> Indices:
        negative, positive = pair
        if negative is None or len(self.classes) == 2:
            return np.arange(len(self.labels))
        return np.concatenate([self._members[negative], self._members[positive]])

    @lazy
    def _members(self) -> list[Indices]:
        return [np.flatnonzero(self.labels == label) for label in range(len(self.classes))]

    def ids(self, rows: Indices) -> tuple[int, ...]:
        return tuple(self.ids_at(rows).tolist())

    def ids_at(self, rows: Indices) -> Indices:
        return self.row_ids[self.used[rows]]


def rows_that_count(dataset: Dataset, options: Options) -> Dataset:
    """Those that a Training would have, with only their classes."""
    kept = dataset.take(_present(dataset.labels, dataset.classes, dataset.weights, options))
    labels, classes, _ = _classes(kept.labels, kept.classes, kept.weights, options)
    return replace(kept, labels=labels, classes=classes)


def in_given_order(names: Iterable[str], rows: Dataset, options: Options) -> tuple[str, ...]:
    wanted, order = set(names), options.features or [column.name for column in rows.columns]
    return tuple(name for name in order if name in wanted)


def _learn(rows: Dataset, options: Options) -> Preparation:
    count = options.select
    ranked = ranked_columns(rows, options.features) if isinstance(count, int) and len(rows) else []
    if not isinstance(count, int) or len(ranked) <= count:
        return Preparation.learn(rows, options.features, options.scale)
    learnt = Preparation.learn(rows, in_given_order(ranked[:count], rows, options), options.scale)
    message = f"Kept, as the {count:,} most telling of {len(ranked):,}: {listing(ranked[:count])}."
    chosen = Notice("columns_chosen", message.replace("the 1 most", "the most"), "info")
    return replace(learnt, notices=(chosen, *learnt.notices))


def _typed_weights(classes: tuple[str, ...], options: Options) -> Floats:
    typed = dict(options.class_weight) if isinstance(options.class_weight, tuple) else {}
    if unknown := [name for name in typed if name not in classes]:
        raise SVMStudioError(
            f"A weight is given for {listing(unknown)}, but the classes are {listing(classes)}."
        )
    return np.array([typed.get(name, 1.0) for name in classes], float)


def _present(labels: Indices, classes: tuple[str, ...], weights: Floats, options: Options) -> Mask:
    if not (np.isfinite(weights).all() and (weights >= 0).all()):
        raise SVMStudioError("Row weights must be finite and 0 or more.")
    # NO_LABEL is −1, and so picks the entry appended here.
    counted = np.append(_typed_weights(classes, options) > 0, False)
    return np.asarray(counted[labels] & (weights > 0))


def _classes(
    labels: Indices, classes: tuple[str, ...], weights: Floats, options: Options
) -> tuple[Indices, tuple[str, ...], Floats]:
    """Labels renumbered over the classes that have rows, with their names and weights."""
    totals = np.bincount(labels, weights, minlength=len(classes))
    seen = np.flatnonzero(totals)
    if options.class_weight == "balanced":
        class_weights = totals.sum() / (len(seen) * totals[seen])
    else:
        class_weights = _typed_weights(classes, options)[seen]
    return (np.cumsum(totals > 0) - 1)[labels], tuple(classes[i] for i in seen), class_weights
