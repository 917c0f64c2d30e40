"""Which decision values a set of classes needs, and the one rule that turns them into a class."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal

import numpy as np

from svmstudio.core.arrays import Floats, Indices

Multiclass = Literal["ovo", "ova"]
# The negative class, or None for all the others, and the positive class.
Pair = tuple[int | None, int]
# No machine's chance is taken for certain, so that those of many classes can be combined.
LEAST_CHANCE = 1e-12


def pairs_for(class_count: int, rule: Multiclass) -> tuple[Pair, ...]:
    if rule == "ovo" or class_count == 2:
        return tuple(combinations(range(class_count), 2))
    return tuple((None, positive) for positive in range(class_count))


def duels(pairs: Sequence[Pair], decisions: Floats) -> Iterator[tuple[int, Floats]]:
    """Each class of one-vs-one, with the values of its machines against all the later classes."""
    last, start = pairs[-1][1], 0
    for first in range(last):
        yield first, decisions[start : start + last - first]
        start += last - first


def combine(pairs: Sequence[Pair], decisions: Floats) -> Floats:
    """A score for each class (first axis). The largest wins, and the first of equal ones.

    One-vs-one counts votes, and adds less than a third of a vote for the summed decision values.
    """
    if pairs[0][0] is None:
        return decisions
    if len(pairs) == 1:
        return np.concatenate([-decisions, decisions])
    shape = (pairs[-1][1] + 1, *decisions.shape[1:])
    votes, sums = np.zeros(shape), np.zeros(shape)
    for first, values in duels(pairs, decisions):
        won = values > 0
        votes[first + 1 :] += won
        votes[first] += len(values) - won.sum(axis=0)
        sums[first + 1 :] += values
        sums[first] -= values.sum(axis=0)
    return np.asarray(votes + sums / (3 * (np.abs(sums) + 1)))


def scores(pairs: Sequence[Pair], decisions: Floats) -> Floats:
    """As scikit-learn shapes them: f for two classes, otherwise (rows, classes)."""
    return decisions[0] if len(pairs) == 1 else combine(pairs, decisions).T


def best_scored(scores: Floats, threshold: float = 0.0) -> Indices:
    """Each row's class, from what `scores` gives. Only f is held against the threshold."""
    return np.asarray(scores > threshold if scores.ndim == 1 else scores.argmax(axis=1), np.intp)


def winners(pairs: Sequence[Pair], decisions: Floats) -> Indices:
    return best_scored(scores(pairs, decisions))


def couple(pairs: Sequence[Pair], chances: Floats) -> Floats:
    """Class probabilities (rows, classes) from each machine's chance of its positive class.

    One-vs-one uses the second method of Wu, Lin and Weng (2004); one-vs-all normalises.
    """
    if len(pairs) == 1:
        return np.stack([1 - chances[0], chances[0]], axis=1)
    chances = np.clip(chances, LEAST_CHANCE, 1 - LEAST_CHANCE)
    if pairs[0][0] is None:
        return np.asarray((chances / chances.sum(axis=0)).T)
    count = pairs[-1][1] + 1
    stride = max(1_000_000 // count**2, 1)
    probabilities = np.empty((chances.shape[1], count))
    negatives, positives = np.triu_indices(count, 1)
    for start in range(0, len(probabilities), stride):
        part = chances[:, start : start + stride].T
        beats = np.zeros((len(part), count, count))
        beats[:, positives, negatives], beats[:, negatives, positives] = part, 1 - part
        # The minimum of pᵀQp on Σp = 1 is in proportion to (Q + 11ᵀ)⁻¹1, which always exists.
        system = 1 - beats * beats.transpose(0, 2, 1)
        system[:, range(count), range(count)] += np.square(beats).sum(axis=1)
        solved = np.maximum(np.linalg.solve(system, np.ones((len(part), count, 1)))[..., 0], 0.0)
        probabilities[start : start + stride] = solved / solved.sum(axis=1, keepdims=True)
    return probabilities
