"""Rows in the order of their scores: thresholds between them, and the ROC AUC."""

import numpy as np

from svmstudio.core.arrays import Floats, Indices, Mask


def ranked(scores: Floats) -> tuple[Indices, Indices, Floats]:
    """The rows from the highest score down, where each run of equal scores ends, and thresholds.

    No row is above the first threshold. The others lie below each run, halfway to the next.
    """
    order = np.argsort(-scores, kind="stable")
    ends = np.flatnonzero(np.append(scores[order][1:] != scores[order][:-1], True))
    levels = np.maximum(scores[order][ends], np.finfo(np.float64).min)
    between = np.minimum(levels[:-1] / 2 + levels[1:] / 2, np.nextafter(levels[:-1], -np.inf))
    return order, ends, np.concatenate([levels[:1] + 1, between, levels[-1:] - 1])


def weights_by_rank(scores: Floats, is_positive: Mask, weights: Floats) -> tuple[Floats, Floats]:
    """Of the positive rows and of the others at each distinct score, from the highest down."""
    rank = np.unique(-scores, return_inverse=True)[1]
    positives, negatives = (
        np.bincount(rank, weights * members).astype(np.float64)
        for members in (is_positive, ~is_positive)
    )
    return positives, negatives


def roc_auc(positives: Floats, negatives: Floats) -> float:
    above = positives.cumsum() - positives / 2
    return float((above * negatives).sum() / (positives.sum() * negatives.sum()))
