"""Shapley values of any score, from sampled orders of the columns (Štrumbelj and Kononenko, 2014).

A walk turns a background row into the explained one, a column at a time, and credits each column
with its step. Every background row is walked equally often, so the values add up exactly.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats, Indices, Mask, blocks, rows_in_a_block
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task

# Narrow tables get further orders, up to about this many steps for a row.
_STEPS, _FEWEST_ORDERS, _MOST_ORDERS = 10_000, 2, 8


@dataclass(frozen=True, eq=False)
class Sampler:
    """`starts` has each column's first input. All rows get the same orders, so results repeat."""

    score: Callable[[Floats, Task], Floats]
    background: Floats
    background_scores: Floats
    starts: Indices
    read: Indices | None  # the only inputs that the score depends on, if that is known

    @property
    def steps(self) -> int:
        """The most scores that one row takes."""
        return 2 * self._orders[..., 0].size * min(len(self.starts), int(self._is_read.sum()))

    def estimates(self, point: Floats, score: float, task: Task) -> Iterator[tuple[Floats, Floats]]:
        """Values and their standard errors: rough ones from one walk of each row, then the rest.

        Each order is also walked backwards, which cancels the noise from pairs of columns.
        """
        orders, count = self._orders, len(self.background)
        first = self._walk(point, score, orders[:1], task)
        yield first[0].mean(axis=0), first[0].std(axis=0) / np.sqrt(max(count - 1, 1))
        rest = self._walk(point, score, np.concatenate([orders[1:], orders[..., ::-1]]), task)
        paired = np.concatenate([first, rest]).reshape(2, *orders.shape).mean(axis=0)
        variance = paired.var(axis=0, ddof=1).mean(axis=0) / (len(orders) * count)
        yield paired.mean(axis=(0, 1)), np.sqrt(variance)

    def _walk(self, point: Floats, score: float, orders: Indices, task: Task) -> Floats:
        """Each column's step, shaped like `orders`: (walks, background rows, columns)."""
        shape, orders = orders.shape, orders.reshape(-1, len(self.starts))
        origins = np.arange(len(orders)) % len(self.background)
        differs = (self.background != point) & self._is_read
        moves = np.logical_or.reduceat(differs, self.starts, axis=1)[origins[:, None], orders]
        walks, turns = np.nonzero(moves)
        is_first, is_last = np.diff(walks, prepend=-1) > 0, np.diff(walks, append=len(orders)) > 0
        widths = np.diff(self.starts, append=len(point))
        turn_of_input = np.repeat(orders.argsort(axis=1).astype(np.int32), widths, axis=1)
        after, unknown = np.full(len(walks), score), np.flatnonzero(~is_last)
        for part in blocks(len(unknown), rows_in_a_block(4 * len(point))):
            task.check()
            at = unknown[part]
            mixed = self.background[origins[walks[at]]]
            np.copyto(mixed, point, where=turn_of_input[walks[at]] <= turns[at, None])
            after[at] = self.score(mixed, task)
        before = np.where(is_first, self.background_scores[origins[walks]], np.roll(after, 1))
        steps = np.zeros(orders.shape)
        steps[walks, orders[walks, turns]] = after - before
        return steps.reshape(shape)

    @lazy
    def _is_read(self) -> Mask:
        inputs = np.arange(self.background.shape[1])
        return np.isin(inputs, inputs if self.read is None else self.read)

    @lazy
    def _orders(self) -> Indices:
        shape = len(self.background), len(self.starts)
        count = min(max(_STEPS // (2 * shape[0] * shape[1]), _FEWEST_ORDERS), _MOST_ORDERS)
        in_turn = np.broadcast_to(np.arange(shape[1]), (count, *shape))
        return np.random.default_rng(0).permuted(in_turn, axis=2)
