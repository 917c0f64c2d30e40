"""An SVM on sparse rows or on a precomputed kernel."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, blocks, rows_in_a_block
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.data.prepare_stored import KernelPreparation
from svmstudio.data.table.stored_rows import KernelRows, SparseRows
from svmstudio.learners.predictor import OnPlane
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.machine import resolved
from svmstudio.learners.svm.machine_set import coefficient_matrix
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.plane_machines import curved_machines, flat_machines
from svmstudio.learners.svm.solver.stored_kernels import OnSparse, Stored, as_points, row_numbers
from svmstudio.learners.training import Training


def numbered(training: Training, kernel: Kernel) -> tuple[Training, Kernel]:
    """What the solver takes. Rows that are not dense move into the kernel, and leave numbers."""
    rows = training.rows
    if isinstance(rows, SparseRows):
        # Equal rows share a number, by which the solver knows a conflict of labels.
        return replace(training, rows=as_points(rows.first_twins())), OnSparse(kernel, rows)
    if isinstance(rows, KernelRows):
        return replace(training, rows=as_points(np.arange(len(rows)))), kernel
    return training, kernel


def on_rows(model: SVMModel) -> SVMModel:
    """A model of `numbered` rows, made to take rows of the kind that it was trained on."""
    return StoredModel.of(model) if isinstance(model.kernel, Stored) else model


@dataclass(frozen=True, eq=False)
class StoredModel(SVMModel):
    """Its kernel holds just the support vectors, which the machines' `vectors` number.

    `resolutions` are those of the machines, whose kernel no longer gives its own diagonal.
    """

    resolutions: Floats | float = 0.0

    @classmethod
    def of(cls, model: SVMModel) -> Self:
        assert isinstance(model.kernel, Stored)
        numbers = [row_numbers(machine.vectors) for machine in model.machines]
        support = np.unique(np.concatenate(numbers))
        space = replace(model.machines[0].space, kernel=model.kernel.keeping(support))
        machines = tuple(
            replace(machine, space=space, vectors=as_points(np.searchsorted(support, own)))
            for machine, own in zip(model.machines, numbers, strict=True)
        )
        given: dict[str, Any] = {field.name: getattr(model, field.name) for field in fields(model)}
        resolutions = np.array([[machine.resolution] for machine in model.machines])
        return replace(cls(**given), machines=machines, resolutions=resolutions)

    def decide_block(self, points: Any, task: Task) -> Floats:
        kernel: Any = self.kernel
        if isinstance(kernel, OnSparse) and kernel.is_linear:
            sums = (kernel.narrowed(points) @ self._normals).toarray().T
        else:
            sums = np.empty((len(self.machines), len(points)))

            def add(part: slice) -> None:
                task.check()
                sums[:, part] = self.coefficients @ kernel.with_new_rows(points[part]).T

            size = rows_in_a_block(4 * max(self.coefficients.shape))
            parallel.share(add, list(blocks(len(points), size)))
        biases = np.array([[machine.bias] for machine in self.machines])
        return resolved(sums + biases, self.resolutions)

    @property
    def row_cost(self) -> int:
        kernel: Any = self.kernel
        return len(self.machines) if getattr(kernel, "is_linear", False) else super().row_cost

    def class_normals(self) -> Any:
        """Σβx, which is w for the linear kernel, and for a precomputed one in its own space."""
        from scipy.sparse import csr_array

        signs = np.zeros((len(self.classes), len(self.pairs)))
        for machine, (negative, positive) in enumerate(self.pairs):
            signs[positive, machine] = 1
            if negative is not None:
                signs[negative, machine] = -1
        kernel: Any = self.kernel
        if isinstance(kernel, OnSparse):
            vectors = kernel.rows.matrix
        else:
            assert isinstance(self.preparation, KernelPreparation)
            count = len(own := kernel.rows.own)
            parts = np.ones(count), own, np.arange(count + 1)
            vectors = csr_array(parts, (count, self.preparation.references))
        return csr_array(signs) @ self.coefficients @ vectors

    def on_plane(self, spanning: Floats, height: float) -> SVMModel:
        kernel: Any = self.kernel
        if isinstance(kernel, OnSparse) and not kernel.is_linear:
            spanning, machines = curved_machines(self.machines, kernel, spanning, height)
        else:
            spanning, machines = flat_machines(self.machines, kernel, spanning, self.coefficients)
        on_plane = OnPlane((), spanning=spanning)
        return SVMModel(
            self.classes, on_plane, self.pairs, machines, self.sigmoids, threshold=self.threshold
        )

    @lazy
    def coefficients(self) -> Any:
        """A sparse row for each machine, with a column for each of the kernel's rows."""
        kernel: Any = self.kernel
        supports = [row_numbers(machine.vectors) for machine in self.machines]
        return coefficient_matrix(self.machines, supports, len(kernel.rows))

    def sparse_normals(self) -> Any:
        """A row for each machine, with its w under the linear kernel on sparse rows."""
        kernel: Any = self.kernel
        narrow = self._normals.T.tocsr()
        columns = narrow.indices if kernel.columns is None else kernel.columns[narrow.indices]
        shape = len(self.machines), kernel.rows.shape[1]
        return type(narrow)((narrow.data, columns, narrow.indptr), shape)

    @lazy
    def _normals(self) -> Any:
        """On the columns in use, as SciPy's product takes memory for every column."""
        kernel: Any = self.kernel
        return (self.coefficients @ kernel.matrix).T.tocsr()
