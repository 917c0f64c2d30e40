"""The vectors of a model of sparse rows or of a precomputed kernel, in LIBSVM's model text."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.data.prepare_stored import SparsePreparation
from svmstudio.data.table.stored_rows import NO_REFERENCE, KernelRows, SparseRows, StoredRows
from svmstudio.learners.svm.kernels.kernels import Kernel, Linear
from svmstudio.learners.svm.solver.space import Space
from svmstudio.learners.svm.solver.stored_kernels import OnSparse
from svmstudio.learners.svm.stored_model import StoredModel
from svmstudio.storage.exports.svm.expansion import SVC_NAMES, Expansion

_CHECKED_ROWS = 100


class StoredVectors:
    """`kernel` is None if it is precomputed."""

    def __init__(self, model: StoredModel) -> None:
        stored: Any = model.kernel
        self._model, self._rows = model, stored.rows
        self._preparation: Any = model.preparation
        self.kernel: Kernel | None = stored.base if isinstance(stored, OnSparse) else None

    @property
    def obstacle(self) -> str | None:
        if self.kernel and type(self.kernel) not in SVC_NAMES:
            return f"LIBSVM has the kernels linear, poly, rbf and sigmoid, but not {self.kernel}."
        if (
            isinstance(self._preparation, SparsePreparation)
            and self._preparation.scales is not None
        ):
            return "Only a model of unscaled sparse rows can be written for LIBSVM."
        return None if len(self._rows) else "LIBSVM takes no model without support vectors."

    def expansion(self) -> Expansion:
        """Its vectors are positions among the model's."""
        model, space = self._model, Space(Linear(), False, None)
        machines = [
            replace(m, space=space, coefficients=m.net_coefficients) for m in model.machines
        ]
        return Expansion.of(machines, len(model.classes), np.zeros(1), model.threshold)

    def pairs(self, vector: list[float]) -> list[str]:
        if self.kernel is None:
            return [f"0:{self._rows.own[int(vector[0])] + 1}"]
        matrix = self._rows.matrix
        cells = slice(*matrix.indptr[int(vector[0]) :][:2])
        indices, values = self._preparation.indices[matrix.indices[cells]], matrix.data[cells]
        return [f"{i}:{x!r}" for i, x in zip(indices.tolist(), values.tolist(), strict=True)]

    def rows_to_check(self) -> StoredRows:
        """Made-up kernel values, or means of two support vectors."""
        random = np.random.default_rng(0)
        if self.kernel is None:
            values = random.random((_CHECKED_ROWS, self._preparation.references))
            return KernelRows(values, np.full(_CHECKED_ROWS, NO_REFERENCE))
        one, other = random.integers(len(self._rows), size=(2, _CHECKED_ROWS))
        return SparseRows.of((self._rows.matrix[one] + self._rows.matrix[other]) / 2)

    def similarities(self, rows: Any, kernel: Kernel | None, written: list[list[str]]) -> Floats:
        """Of these rows with the vectors as they were written, as (rows, vectors)."""
        from scipy.sparse import csr_array

        cells = np.concatenate(
            [
                np.array([pair.split(":") for pair in pairs], float).reshape(-1, 2)
                for pairs in written
            ]
        )
        if kernel is None:
            return np.asarray(rows.values[:, cells[:, 1].astype(np.intp) - 1])
        parts = cells[:, 1], cells[:, 0].astype(np.intp), np.cumsum([0, *map(len, written)])
        raw = SparseRows(csr_array(parts, (len(written), 2**31)))
        return OnSparse(kernel, self._preparation.prepare(raw)).with_new_rows(rows)
