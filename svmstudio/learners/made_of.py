"""What a fitted model is made of, for the canvas to draw. All is in the prepared columns."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.tasks import Task
from svmstudio.learners.forms.neighbours import Neighbours
from svmstudio.learners.forms.trees import LEAF, Trees
from svmstudio.learners.predictor import Predictor

MOST_SPLITS = 300
_MOST_COVARIANCES = 4_000_000


@dataclass(frozen=True, eq=False)
class Bells:
    """A Gaussian for each class: `means` is (classes, d) and `covariances` is (classes, d, d)."""

    means: Floats
    covariances: Floats

    @staticmethod
    def are_small(means: Floats) -> bool:
        """Whether the covariances are worth their memory."""
        return means.size * len(means.T) <= _MOST_COVARIANCES


@dataclass(frozen=True, eq=False)
class Voters:
    """The training rows, with an id for each of the model's points."""

    model: Neighbours
    row_ids: Indices

    def nearest(self, point: Floats) -> tuple[Indices, Floats]:
        """The ids and distances of the rows that vote on a point, nearest first."""
        (rows,), (distances,) = self.model.nearest(point[None], Task())
        order = np.lexsort((rows, distances))
        return self.row_ids[rows[order]], distances[order]


@dataclass(frozen=True, eq=False)
class Splits:
    """The questions of one tree."""

    model: Trees

    def segments(self, origin: Floats, axes: Floats) -> tuple[Floats, Indices]:
        """Where they cut the square origin + u·axes[0] + v·axes[1], for u and v from 0 to 1.

        Gives the ends in (u, v), as (splits, 2, 2), and each split's depth, shallowest first.
        """
        tree = self.model
        segments: list[Floats] = []
        depths = []
        waiting = deque([(0, 0, np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]))])
        while waiting and len(segments) < MOST_SPLITS:
            node, depth, corners = waiting.popleft()
            if (column := tree.columns[node]) == LEAF:
                continue
            heights = origin[column] - tree.cuts[node] + corners @ axes[:, column]
            corners, heights = _with_crossings(corners, heights)
            if heights.min() < 0 < heights.max():
                segments.append(corners[heights == 0][[0, -1]])
                depths.append(depth)
            if heights.min() < 0 or not heights.any():
                waiting.append((tree.left[node], depth + 1, corners[heights <= 0]))
            if heights.max() > 0:
                waiting.append((tree.right[node], depth + 1, corners[heights >= 0]))
        return np.reshape(segments, (-1, 2, 2)), np.array(depths, np.intp)


def _with_crossings(corners: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """A polygon with a further corner on each edge along which the height passes 0."""
    edges = np.flatnonzero(np.sign(heights) * np.sign(np.roll(heights, -1)) < 0)
    ends = (edges + 1) % len(heights)
    shares = heights[edges] / (heights[edges] - heights[ends])
    crossings = corners[edges] + shares[:, None] * (corners[ends] - corners[edges])
    return np.insert(corners, edges + 1, crossings, axis=0), np.insert(heights, edges + 1, 0)


@dataclass(frozen=True, eq=False)
class Creases:
    """Flat cuts through the space: `weights[i]`·x + `offsets[i]` = 0. `title` says whose."""

    weights: Floats
    offsets: Floats
    title: str


@dataclass(frozen=True, eq=False)
class Members:
    """Smaller models within the model, whose boundaries `title` names."""

    models: tuple[Predictor, ...]
    title: str


@dataclass(frozen=True, eq=False)
class Landmarks:
    """The rows on which an approximate kernel model is built."""

    row_ids: Indices


MadeOf = Bells | Voters | Splits | Creases | Members | Landmarks
