"""Samples of rows. They go by id, so a drag does not change them."""

import numpy as np

from svmstudio.core.arrays import Indices

# Its multiples spread evenly between whole numbers.
GOLDEN = 0.6180339887498949


def by_lot(ids: Indices, most: int) -> Indices:
    """The ascending positions of no more than `most` of them."""
    if len(ids) <= most:
        return np.arange(len(ids))
    lots = ids * GOLDEN % 1.0
    return np.sort(np.argpartition(lots, most - 1)[:most])


def by_class(ids: Indices, labels: Indices, size: int, fewest: int = 2) -> Indices:
    """About `size` positions: each class in its proportion, but with at least `fewest`."""
    if len(ids) <= size:
        return np.arange(len(ids))
    parts = []
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        quota = max(round(size * len(members) / len(ids)), fewest)
        parts.append(members[by_lot(ids[members], quota)])
    return np.sort(np.concatenate(parts))
