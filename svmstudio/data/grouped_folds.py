"""Dealing whole groups into folds, so that each fold has about the same share of every class.

The folds are a shuffled StratifiedGroupKFold's, which is slow to import and slow for many groups.
"""

import numpy as np

from svmstudio.core.arrays import Floats, Indices


def fold_of_each_row(labels: Indices, groups: Indices, folds: int, seed: int) -> Indices:
    """The most lopsided groups go first, each to the fold that leaves the classes most even."""
    _, labels, totals = np.unique(labels, return_inverse=True, return_counts=True)
    groups = np.unique(groups, return_inverse=True)[1]
    counts = np.zeros((groups.max() + 1, len(totals)))
    np.add.at(counts, (groups, labels), 1)
    shuffled = np.random.RandomState(seed).permutation(len(counts))
    dealt, fold_of = np.zeros((folds, len(totals))), np.empty(len(counts), np.intp)
    each_choice = np.eye(folds)[:, :, None]
    for group in shuffled[np.argsort(-counts[shuffled].std(axis=1), kind="stable")]:
        shares = (dealt + each_choice * counts[group]) / totals
        fold_of[group] = fold = _most_even(shares.std(axis=1).mean(axis=1), dealt.sum(axis=1))
        dealt[fold] += counts[group]
    return fold_of[groups]


def _most_even(spreads: Floats, sizes: Floats) -> int:
    """The least spread wins, unless a later fold is smaller and as good within `np.isclose`."""
    best, spread, size = 0, spreads.tolist(), sizes.tolist()
    for fold in range(1, len(spread)):
        excess = spread[fold] - spread[best]
        if excess < 0 or (excess <= 1e-8 + 1e-5 * spread[best] and size[fold] < size[best]):
            best = fold
    return best
