"""Kernels that hold their rows, so that the solver's points are just one column of row numbers."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.lazy import lazy
from svmstudio.data.table.stored_rows import KernelRows, SparseRows
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.compiled.loops import sparse_loops
from svmstudio.learners.svm.kernels import program
from svmstudio.learners.svm.kernels.kernels import Kernel, Linear

# From some row numbers to their kernel values with the rows that it was made for.
Block = Callable[[Indices], Floats]


def row_numbers(points: Floats) -> Indices:
    return points[..., 0].astype(np.intp)


def as_points(numbers: Indices) -> Floats:
    return numbers.astype(np.float64)[:, None]


class Stored(Kernel):
    """It is equal only to itself."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    @abstractmethod
    def with_rows(self, numbers: Indices) -> Block: ...

    @abstractmethod
    def with_new_rows(self, rows: Any) -> Floats:
        """The values of new rows with all that it holds, as (new, held)."""

    @abstractmethod
    def keeping(self, numbers: Indices) -> Self:
        """Only what `with_new_rows` needs of these rows."""

    @abstractmethod
    def diagonal(self, numbers: Indices) -> Floats: ...

    @property
    @abstractmethod
    def seconds_per_value(self) -> float: ...

    def formula(self) -> program.Formula:
        raise TypeError(f"{self} is not computed from dense rows")

    def between(self, x: Floats, z: Floats) -> Floats:
        assert x is z, "other values come in blocks"
        return self.diagonal(row_numbers(x))

    @property
    def depends_on_origin(self) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class Precomputed(Stored):
    rows: KernelRows

    name = "precomputed"

    def with_rows(self, numbers: Indices) -> Block:
        references = self.rows.own[numbers]
        return lambda rows: self.rows.values[rows[:, None], references]

    def with_new_rows(self, rows: KernelRows) -> Floats:
        return rows.values.take(self.rows.own, axis=1)

    def keeping(self, numbers: Indices) -> Self:
        return type(self)(KernelRows(np.empty((len(numbers), 0)), self.rows.own[numbers]))

    def diagonal(self, numbers: Indices) -> Floats:
        return self.rows.values[numbers, self.rows.own[numbers]]

    @property
    def seconds_per_value(self) -> float:
        return 4e-9

    @property
    def psd(self) -> bool:
        return False

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class OnSparse(Stored):
    """The kernel `base` on sparse rows. Distances come from dot products, as centring would fill
    the rows."""

    base: Kernel
    rows: SparseRows

    name = "on_sparse"

    def __post_init__(self) -> None:
        if any(step.lifted for step in self.base.formula().steps):
            raise SVMStudioError(
                f"The kernel {self.base} lists features, which would make sparse rows dense. "
                "The polynomial kernel reaches the same terms without listing them."
            )

    @property
    def is_linear(self) -> bool:
        return self.base == Linear()

    @lazy
    def columns(self) -> Indices | None:
        """Those in use, where an array as long as a row would dwarf the cells."""
        matrix = self.rows.matrix
        return np.unique(matrix.indices) if matrix.shape[1] > 4 * matrix.nnz else None

    @lazy
    def matrix(self) -> Any:
        return self.narrowed(self.rows)

    def narrowed(self, rows: SparseRows) -> Any:
        return (rows if self.columns is None else rows.on_columns(self.columns)).matrix

    def with_rows(self, numbers: Indices) -> Block:
        sources, lengths = self._compressed, self.rows.squared_lengths
        by_column, others = compressed(self.matrix[numbers].tocsc()), lengths[numbers]
        return lambda rows: self._values(sources, rows, lengths[rows], by_column, others)

    def with_new_rows(self, rows: SparseRows) -> Floats:
        sources, everyone = compressed(self.narrowed(rows)), np.arange(len(rows))
        lengths = self.rows.squared_lengths
        return self._values(sources, everyone, rows.squared_lengths, self._by_column, lengths)

    def keeping(self, numbers: Indices) -> Self:
        return type(self)(self.base, self.rows[numbers])

    def diagonal(self, numbers: Indices) -> Floats:
        lengths = self.rows.squared_lengths[numbers]
        return self._follow(lengths, lambda: np.zeros_like(lengths))

    @lazy
    def seconds_per_value(self) -> float:
        shares = np.bincount(self.matrix.indices) / len(self.rows)
        return 1e-9 * (6 + float(shares @ shares))

    @property
    def parts(self) -> tuple[Kernel, ...]:
        return (self.base,)

    @property
    def vanishes(self) -> bool:
        return self.base.vanishes

    def __str__(self) -> str:
        return str(self.base)

    @lazy
    def _compressed(self) -> "sparse_loops.Compressed":
        return compressed(self.matrix)

    @lazy
    def _by_column(self) -> "sparse_loops.Compressed":
        return compressed(self.matrix.tocsc())

    def _values(
        self,
        sources: "sparse_loops.Compressed",
        rows: Indices,
        lengths: Floats,
        by_column: "sparse_loops.Compressed",
        other_lengths: Floats,
    ) -> Floats:
        if compiler.is_ready():
            dots = np.zeros((len(rows), len(other_lengths)))
            sparse_loops.add_dots(sources, rows, by_column, dots)
        else:
            others = _sparse(by_column, len(other_lengths))
            dots = (_sparse(sources, others.shape[0])[rows] @ others).toarray()

        def distances() -> Floats:
            # Equal rows must be exactly 0 apart, as a root would magnify their rounding.
            squares = dots * (-2 - 2.0**-48)
            squares += lengths[:, None]
            squares += other_lengths
            return np.maximum(squares, 0.0, out=squares)

        return self._follow(dots, distances)

    def _follow(self, dots: Floats, distances: Callable[[], Floats]) -> Floats:
        def compare(step: program.Step) -> Floats:
            return dots if step.operation == program.DOT else distances()

        with np.errstate(all="ignore"):
            return program.follow(self.base.formula().steps, compare, program.IN_NUMPY)


def compressed(matrix: Any) -> "sparse_loops.Compressed":
    """As the compiled loops take it. Unsigned positions spare them a test for each cell."""
    starts, places = (np.asarray(part, np.int32) for part in (matrix.indptr, matrix.indices))
    return starts.view(np.uint32), places.view(np.uint32), matrix.data


def _sparse(parts: "sparse_loops.Compressed", columns: int) -> Any:
    from scipy.sparse import csr_array

    starts, places, values = parts
    shape = len(starts) - 1, columns
    return csr_array((values, places.view(np.int32), starts.view(np.int32)), shape)
