"""Nyström's features (Williams and Seeger 2001): each row's coordinates in the landmarks' span."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import lapack

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices, blocks
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.machine import Machine
from svmstudio.learners.svm.solver.factor import square_by_blocks
from svmstudio.learners.svm.solver.gram import Gram
from svmstudio.learners.svm.solver.problem import Rows
from svmstudio.learners.training import Training

# A landmark adds nothing if the others leave less than this share of its squared length.
_REDUNDANT = 1e-9
# So many more rows are drawn than wanted, as some may be equal.
_SPARES = 8
_BLOCK_VALUES, _FEWEST_BLOCK_ROWS = 200_000, 256


def choose_landmarks(training: Training, count: int) -> Indices:
    """Distinct rows, at random but always the same. Each class's share is as the root of its size.

    In proportion, a rare class would have too few to be outlined.
    """
    labels, weights = training.labels, training.weights
    chances = weights / np.sqrt(np.bincount(labels, weights))[labels]
    keys = np.random.default_rng(0).exponential(size=len(labels)) / chances
    drawn = np.argpartition(keys, min(_SPARES * count, len(keys)) - 1)[: _SPARES * count]
    drawn = drawn[np.argsort(keys[drawn])]
    firsts = np.unique(training.points[drawn], axis=0, return_index=True)[1]
    return drawn[np.sort(firsts)[:count]]


@dataclass(frozen=True, eq=False)
class Span:
    """All f = Σ βⱼK(zⱼ, ·) with Σβ = 0. `basis` takes w to β, with ‖f‖ = ‖w‖.

    As in an exact SVM, Σβ = 0 lets the rows be centred, and admits a kernel like thin plate.
    `kept` are the positions of the landmarks z among those offered.
    """

    kept: Indices
    landmarks: Rows
    basis: Floats

    @classmethod
    def of(cls, offered: Rows, task: Task) -> Self:
        """By pivoted Cholesky, with the first landmark as the origin of feature space."""
        matrix = offered.gram.rows(np.arange(len(offered)), task)
        offered.space.require_finite(matrix)
        matrix = matrix - matrix[:1] - matrix[:, :1] + matrix[0, 0]
        # The second term keeps a difference that is mere rounding from being magnified.
        rounding = 1e-4 * (np.abs(offered.diagonal) + abs(offered.diagonal[0]))
        scales = 1 / np.sqrt(np.maximum(matrix.diagonal() + rounding, 1e-300))
        matrix *= scales * scales[:, None]
        factor, order, rank, _ = lapack.dpstrf(matrix, tol=_REDUNDANT)
        rank *= matrix.diagonal().max() > _REDUNDANT  # LAPACK takes any first pivot above 0.
        others = order[:rank] - 1
        task.check()
        inverse = lapack.dtrtri(np.triu(factor[:rank, :rank]))[0] if rank else np.empty((0, 0))
        inverse *= scales[others, None]
        kept = np.append(0, others).astype(np.intp)
        return cls(kept, part_of(offered, kept), np.vstack([-inverse.sum(axis=0), inverse]))

    def machine(self, normal: Floats, bias: float) -> Machine:
        landmarks, beta = self.landmarks, self.basis @ normal
        in_features = beta @ landmarks.gram.points if landmarks.space.lifted else None
        return Machine(landmarks.space, landmarks.points, beta, bias, in_features)


def part_of(rows: Rows, chosen: Indices) -> Rows:
    """Some of the rows, in the same space."""
    points, signs, weights = rows.points[chosen], rows.signs[chosen], rows.weights[chosen]
    return Rows(points, signs, weights, rows.space, rows.gram.take(chosen), rows.diagonal[chosen])


@dataclass(frozen=True, eq=False)
class Features:
    """The matrix Φ of some rows' features. Unless it is `held`, each product computes it anew."""

    span: Span
    gram: Gram
    task: Task
    held: Floats | None = None

    def __len__(self) -> int:
        return len(self.gram)

    @property
    def width(self) -> int:
        return int(self.span.basis.shape[1])

    def held_within(self, most_bytes: int) -> Self:
        if self.held is not None or 8 * len(self) * self.width > most_bytes:
            return self
        held, everyone = np.empty((len(self), self.width)), np.arange(len(self))

        def fill(part: slice) -> None:
            held[part] = self._block(everyone[part])

        parallel.share(fill, self._parts(len(self)))
        return replace(self, held=held)

    def take(self, rows: Indices) -> Self:
        held = None if self.held is None else self.held.take(rows, axis=0)
        return replace(self, gram=self.gram.take(rows), held=held)

    def times(self, normal: Floats) -> Floats:
        """Φ·normal."""
        if self.held is not None:
            return self.held @ normal
        sources, beta = self.span.landmarks.gram.points, self.span.basis @ normal
        return self.gram.combine(sources, np.arange(len(beta)), beta, self.task)

    def total(self, weights: Floats) -> Floats:
        """Φᵀ·weights, at a cost in proportion to the weights that are not 0."""
        rows = np.flatnonzero(weights)
        if self.held is not None:
            few = len(rows) < len(self) / 4
            return weights[rows] @ self.held[rows] if few else weights @ self.held
        sums = self.span.landmarks.gram.combine(self.gram.points, rows, weights[rows], self.task)
        return sums @ self.span.basis

    def square(self, weights: Floats) -> Floats:
        """[Φ 1]ᵀ·diag(weights)·[Φ 1], likewise. No weight is negative."""
        rows = np.flatnonzero(weights)
        parts = [rows[part] for part in self._parts(len(rows))]
        cores = max(min(parallel.CORES, len(parts)), 1)
        shares = [parts[first::cores] for first in range(cores)]
        return square_by_blocks(self._block, self.width, weights, shares, self.task)

    def _parts(self, count: int) -> list[slice]:
        return list(blocks(count, max(_BLOCK_VALUES // (self.width + 1), _FEWEST_BLOCK_ROWS)))

    def _block(self, rows: Indices) -> Floats:
        self.task.check()
        if self.held is not None:
            return self.held.take(rows, axis=0)
        sources = self.gram.points.take(rows, axis=0)
        return self.span.landmarks.gram.against(sources, self.task) @ self.span.basis
