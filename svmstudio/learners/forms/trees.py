"""Decision trees whose leaves add up: one tree, a forest, or boosted trees."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats, Indices, blocks
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.learners.forms.form import (
    ByLogOdds,
    ByShares,
    Form,
    from_logits,
    from_shares,
    require,
)

LEAF = -1
# So many pairs of a row and a tree descend together, which keeps them in the processor's cache.
_DESCENTS = 32_768


@dataclass(frozen=True, eq=False)
class Trees(Form):
    """The nodes of all trees, one tree after another, with the first of each in `roots`.

    A row goes to the node `left` if its value in the node's column is at most the cut, and
    otherwise `right`. Children come after their parent. A leaf has LEAF for those and its column.
    """

    may_jump = True
    roots: Indices
    columns: Indices
    cuts: Floats
    left: Indices
    right: Indices
    values: Floats

    @abstractmethod
    def _from_sums(self, sums: Floats) -> Floats:
        """The decisions, from the leaves' values summed into (outputs, …)."""

    def decide_block(self, points: Floats, task: Task) -> Floats:
        values, firsts, outputs = self._outputs
        sums = np.zeros((outputs, len(points)))
        for part in blocks(len(points), _DESCENTS // 8):
            rows = np.ascontiguousarray(points[part])
            for trees in blocks(len(self.roots), _DESCENTS // len(rows)):
                task.check()
                # In the trees' order, so that a tie comes out as it does in scikit-learn.
                reached = self._descend(rows, self.roots[trees])
                for first, leaves in zip(firsts[trees], reached, strict=True):
                    sums[first : first + len(values), part] += values.take(leaves, axis=1)
        return self._from_sums(sums)

    def _descend(self, points: Floats, roots: Indices) -> Indices:
        """The leaf that each row reaches in each of these trees, as (trees, rows)."""
        cells, (columns, children) = points.ravel(), self._steps
        leaves = np.repeat(roots, len(points))
        going, nodes = np.arange(len(leaves)), leaves.copy()
        starts = np.tile(np.arange(0, len(cells), points.shape[1]), len(roots))
        while len(going):
            # Setting aside those that have arrived costs as much as a step.
            for _ in range(4):
                above = cells.take(starts + columns.take(nodes)) > self.cuts.take(nodes)
                nodes = children.take(2 * nodes + above)
            leaves[going] = nodes
            kept = np.flatnonzero(self.left.take(nodes) != LEAF)
            going, nodes, starts = going.take(kept), nodes.take(kept), starts.take(kept)
        return leaves.reshape(len(roots), -1)

    def decide_plane(
        self, origin: Floats, axes: Floats, us: Floats, vs: Floats, task: Task
    ) -> Floats:
        """On a plane of two columns each leaf is a rectangle, which is added by its corners."""
        moving = axes != 0
        upright = moving.sum(axis=0).max() == 1 and (moving.sum(axis=1) <= 1).all()
        if not (upright and axes.min() >= 0 and all((np.diff(t) > 0).all() for t in (us, vs))):
            return super().decide_plane(origin, axes, us, vs, task)
        leaves, (u0, u1, v0, v1) = self._rectangles(origin, axes, us, vs, task)
        values, firsts, outputs = self._outputs
        # Rounded so that every sum is exact, or a tie would be lost in the running totals.
        unit = 2.0 ** (np.frexp(np.abs(values).max() * len(self.roots))[1] - 48)
        added = np.round(values[:, leaves] / unit) * unit
        shape = (outputs, len(vs) + 1, len(us) + 1)
        output = firsts[self.roots.searchsorted(leaves, "right") - 1] + np.c_[: len(values)]
        corners = np.stack([(v0, u0), (v0, u1), (v1, u0), (v1, u1)], axis=1)[:, :, None]
        places = np.ravel_multi_index((output, *corners), shape)
        signed = np.stack([added, -added, -added, added])
        steps = np.bincount(places.ravel(), signed.ravel(), np.prod(shape)).reshape(shape)
        return self._from_sums(steps.cumsum(axis=1, dtype=float).cumsum(axis=2)[:, :-1, :-1])

    def _rectangles(
        self, origin: Floats, axes: Floats, us: Floats, vs: Floats, task: Task
    ) -> tuple[Indices, Indices]:
        """The leaves that hold nodes of the grid, and the range of each across and up."""
        nodes = self.roots
        boxes = np.tile([[0], [len(us)], [0], [len(vs)]], len(nodes))
        found = []
        while len(nodes):
            task.check()
            ended = self.left[nodes] == LEAF
            found.append((nodes[ended], boxes[:, ended]))
            nodes, lower = nodes[~ended], boxes[:, ~ended]
            columns, cuts, upper = self.columns[nodes], self.cuts[nodes], lower.copy()
            for side, (axis, steps) in enumerate(zip(axes, (us, vs), strict=True)):
                column = axis.argmax()
                here = np.flatnonzero((columns == column) & (axis[column] > 0))
                below = (origin[column] + steps * axis[column]).searchsorted(cuts[here], "right")
                lower[2 * side + 1, here] = np.minimum(lower[2 * side + 1, here], below)
                upper[2 * side, here] = np.maximum(upper[2 * side, here], below)
            fixed, above = (axes[:, columns] == 0).all(axis=0), origin[columns] > cuts
            nodes = np.concatenate([self.left[nodes], self.right[nodes]])
            boxes = np.concatenate([lower, upper], axis=1)
            reached = np.concatenate([~(fixed & above), ~fixed | above])
            reached &= (boxes[0] < boxes[1]) & (boxes[2] < boxes[3])
            nodes, boxes = nodes[reached], boxes[:, reached]
        leaves, ranges = zip(*found, strict=True)
        return np.concatenate(leaves), np.concatenate(ranges, axis=1)

    @lazy
    def _steps(self) -> tuple[Indices, Indices]:
        """Each node's column, and its two children in turn. Here a leaf leads to itself."""
        children = np.stack([self.left, self.right], axis=1)
        children = np.where(children == LEAF, np.c_[: len(children)], children)
        return np.maximum(self.columns, 0), children.ravel()

    @lazy
    def _outputs(self) -> tuple[Floats, Indices, int]:
        """The values as (width, nodes), the first output that each tree adds to, and how many."""
        values = np.ascontiguousarray(self.values.reshape(len(self.values), -1).T)
        outputs = max(len(values), len(self.pairs))
        return values, np.arange(len(self.roots)) * len(values) % outputs, outputs

    @property
    def leaf_count(self) -> int:
        return int(np.count_nonzero(self.left == LEAF))

    @property
    def row_cost(self) -> int:
        return 100 * len(self.roots)

    @property
    def inputs_read(self) -> Indices:
        return np.unique(self.columns[self.columns != LEAF])

    def check_fields(self) -> None:
        self.check_floats("cuts", None)
        count = len(self.cuts)
        self.check_indices("columns", count, LEAF, self.preparation.width - 1)
        self.check_indices("left", count, LEAF, count - 1)
        self.check_indices("right", count, LEAF, count - 1)
        self.check_indices("roots", None, 0, count - 1)
        require(self.roots[0] == 0 and (np.diff(self.roots) > 0).all(), "roots are out of order")
        is_leaf = np.stack([self.columns, self.left, self.right]) == LEAF
        require((is_leaf == is_leaf[0]).all(), "trees have a split that lacks a column or a child")
        parents = np.flatnonzero(~is_leaf[0])
        children = np.stack([self.left[parents], self.right[parents]])
        require((children > parents).all(), "trees have a cycle")
        ends = np.append(self.roots, count)[self.roots.searchsorted(parents, "right")]
        entries = np.bincount(np.append(children, self.roots), minlength=count)
        require((children < ends).all() and (entries == 1).all(), "trees share or lose a node")


@dataclass(frozen=True, eq=False)
class VotingTrees(ByShares, Trees):
    """A node's `values` are the classes' shares in it. The trees' shares are averaged."""

    name = "voting_trees"

    def _from_sums(self, sums: Floats) -> Floats:
        return from_shares(sums / len(self.roots))

    def check_fields(self) -> None:
        super().check_fields()
        self.check_floats("values", len(self.cuts), len(self.classes))
        are_shares = self.values.min() >= 0 and np.allclose(self.values.sum(axis=1), 1)
        require(are_shares, "shares do not add up to 1")


@dataclass(frozen=True, eq=False)
class BoostedTrees(ByLogOdds, Trees):
    """The logits begin at `start`. The trees take turns at them, each adding its leaf's value."""

    name = "boosted_trees"
    start: Floats

    def _from_sums(self, sums: Floats) -> Floats:
        return from_logits((sums.T + self.start).T)

    def check_fields(self) -> None:
        super().check_fields()
        self.check_floats("values", len(self.cuts))
        self.check_floats("start", len(self.pairs))
        require(len(self.roots) % len(self.start) == 0, "classes have unequal numbers of trees")
