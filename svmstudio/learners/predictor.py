"""A fitted model of any classifier: all that prediction needs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from svmstudio.core.arrays import Floats, Indices, blocks, rows_in_a_block
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import Preparation, PreparedRows
from svmstudio.data.table.stored_rows import StoredRows
from svmstudio.learners import multiclass
from svmstudio.learners.shapley import ClassScore

Rows = Floats | PreparedRows | StoredRows
# An f that stays below this is rounding error, and its zeros are no boundary.
FLAT = 1e-10
# No fit comes near it, and sums of such numbers cannot overflow.
LARGEST = 1e300


@dataclass(frozen=True, eq=False, kw_only=True)
class OnPlane(Preparation):
    """Of a model that answers only on a plane, whose origin and directions are `spanning`."""

    spanning: Floats


@dataclass(frozen=True, eq=False)
class Predictor(ABC):
    """It gives a row one decision value for each of `pairs`, and all else follows from those.

    Of two classes there is one value, f, and the second class is predicted where it exceeds
    `threshold`. The methods take rows that `preparation` has made, and work through them in
    blocks, so only their answer grows with the rows. For many rows, use `decide_in_blocks`.
    """

    # Whether a decision value of ±1 marks a margin.
    has_margin: ClassVar[bool] = False
    # Whether f may change in steps, and be exactly tied over a whole region.
    may_jump: ClassVar[bool] = False

    classes: tuple[str, ...]
    preparation: Preparation
    pairs: tuple[multiclass.Pair, ...]
    threshold: float = field(default=0.0, kw_only=True)

    @abstractmethod
    def decide_block(self, points: Floats, task: Task) -> Floats:
        """The decision values of some rows, as (pairs, rows); not finite where undefined."""

    @property
    def f_means(self) -> str:
        """What a decision value is, in a few words."""
        return "decision value"

    @property
    def is_one_vs_all(self) -> bool:
        return self.pairs[0][0] is None

    @property
    def has_probabilities(self) -> bool:
        return False

    def couple(self, decisions: Floats) -> Floats:
        """(pairs, rows) to probabilities, as (rows, classes)."""
        raise SVMStudioError("This model gives no probabilities.")

    @property
    def noise_floor(self) -> float:
        """The size below which a whole field of decision values is only rounding."""
        return FLAT

    @property
    def normal(self) -> Floats | None:
        """w in the prepared columns, if the model is one flat boundary."""
        return None

    @property
    def row_cost(self) -> int:
        """About how many kernel values' worth of work one prediction takes."""
        return 100

    @property
    def inputs_read(self) -> Indices | None:
        """The only prepared columns that it looks at, if those may be few."""
        return None

    def class_score(self, label: int) -> ClassScore:
        """The score by which to explain this class. One-vs-one's votes would hide its size."""
        mix = np.array([(label == won) - (label == lost) for lost, won in self.pairs], float)
        duels = np.count_nonzero(mix)
        return ClassScore(mix, f"sum of the {duels} {self.f_means}s" if duels > 1 else self.f_means)

    def class_normals(self) -> Any:
        """Of a model of StoredRows: a sparse matrix of the directions that favour each class."""
        raise NotImplementedError

    def on_plane(self, spanning: Floats, height: float) -> "Predictor":
        """Of a model of StoredRows: one of a few columns with the same values on a plane.

        `spanning` has an origin and two directions, as dense rows. The plane lies `height` away
        from them, along a column that no support vector has.
        """
        raise NotImplementedError

    def decide_plane(
        self, origin: Floats, axes: Floats, us: Floats, vs: Floats, task: Task
    ) -> Floats:
        """The values at origin + u·axes[0] + v·axes[1], as (pairs, vs, us)."""
        return decide_on_grid(self.decide_block, len(self.pairs), origin, axes, us, vs, task)

    def decide(self, points: Rows, task: Task | None = None) -> Floats:
        """The decision values, as (pairs, rows)."""
        decisions = np.empty((len(self.pairs), len(points)))
        for part, values in self.decide_in_blocks(points, task):
            decisions[:, part] = values
        return decisions

    def decide_in_blocks(
        self, points: Rows, task: Task | None = None
    ) -> Iterator[tuple[slice, Floats]]:
        """Runs of rows, each with its decisions."""
        size = rows_in_a_block(max(len(self.pairs), self.preparation.width))
        for part in blocks(len(points), size):
            with np.errstate(over="ignore", invalid="ignore"):
                block: Any = points[part]  # Of the kind that it was trained on.
                decisions = self.decide_block(block, task or Task())
            if not (is_usable := np.abs(decisions) <= LARGEST).all():
                row = part.start + int(is_usable.all(axis=0).argmin())
                raise SVMStudioError(f"The {self} overflows or is undefined on row {row + 1}.")
            yield part, decisions

    def combine(self, decisions: Floats) -> Floats:
        """(pairs, …) to (classes, …): scores whose largest is the prediction."""
        shifted = decisions - self.threshold if self.threshold else decisions
        return multiclass.combine(self.pairs, shifted)

    def scores(self, points: Rows, task: Task | None = None) -> Floats:
        """f for two classes, the second being positive; otherwise (rows, classes)."""
        scores = np.empty(len(points) if len(self.pairs) == 1 else (len(points), len(self.classes)))
        for part, decisions in self.decide_in_blocks(points, task):
            scores[part] = multiclass.scores(self.pairs, decisions)
        return scores

    def predict(self, points: Rows, task: Task | None = None) -> Indices:
        """Positions in `classes`. The scores decide, also where there are probabilities."""
        winners = np.empty(len(points), np.intp)
        for part, decisions in self.decide_in_blocks(points, task):
            winners[part] = self.combine(decisions).argmax(axis=0)
        return winners

    def probabilities(self, points: Rows, task: Task | None = None) -> Floats:
        chances = np.empty((len(points), len(self.classes)))
        for part, decisions in self.decide_in_blocks(points, task):
            chances[part] = self.couple(decisions)
        return chances

    def __str__(self) -> str:
        """Words to follow "the"."""
        return "model"


def decide_on_grid(
    decide: Callable[[Floats, Task], Floats],
    count: int,
    origin: Floats,
    axes: Floats,
    us: Floats,
    vs: Floats,
    task: Task,
) -> Floats:
    """`Predictor.decide_plane` with no short cut. `decide` gives `count` values for each row."""
    field = np.empty((count, len(vs), len(us)))
    line = origin + us[:, None] * axes[0]
    for part in blocks(len(vs), rows_in_a_block(line.size)):
        task.check()
        grid = (line + vs[part, None, None] * axes[1]).reshape(-1, len(origin))
        field[:, part] = decide(grid, task).reshape(count, -1, len(us))
    return field
