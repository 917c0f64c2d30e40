"""The parts of a model file that are about sparse rows or a precomputed kernel."""

from dataclasses import replace
from typing import Annotated, Any

import msgspec
import numpy as np

from svmstudio.core.errors import require
from svmstudio.data.prepare_stored import KernelPreparation, SparsePreparation, StoredPreparation
from svmstudio.data.table.stored_rows import KernelRows, SparseRows
from svmstudio.learners.svm.kernels.saved_form import kernel_from_json, kernel_to_json
from svmstudio.learners.svm.machine import Machine
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.solver.space import Space
from svmstudio.learners.svm.solver.stored_kernels import OnSparse, Precomputed, Stored, row_numbers
from svmstudio.learners.svm.stored_model import StoredModel
from svmstudio.storage.model.schema import Index, lines

_PRECOMPUTED = {"kind": "precomputed"}


class _SparseVector(msgspec.Struct):
    indices: list[Index]
    values: list[float]


class _SparsePart(msgspec.Struct):
    vectors: list[_SparseVector]


class _KernelPart(msgspec.Struct):
    vectors: list[Annotated[int, msgspec.Meta(ge=1, lt=2**31)]]


class _Ties(msgspec.Struct):
    resolutions: list[Annotated[float, msgspec.Meta(ge=0, le=1e-6)]]


def supports(model: StoredModel) -> list[Any]:
    return [row_numbers(machine.vectors) for machine in model.machines]


def encode(model: StoredModel) -> dict[str, Any]:
    """All but the machines."""
    kernel: Any = model.kernel
    shared = {"resolutions": np.ravel(model.resolutions).tolist()}
    if not isinstance(model.preparation, SparsePreparation):
        return shared | {"kernel": _PRECOMPUTED, "vectors": (kernel.rows.own + 1).tolist()}
    matrix = kernel.rows.matrix
    indices, ends = model.preparation.indices[matrix.indices], matrix.indptr[1:]
    rows = zip(np.split(indices, ends)[:-1], np.split(matrix.data, ends)[:-1], strict=True)
    vectors = (msgspec.json.encode(_SparseVector(at.tolist(), own.tolist())) for at, own in rows)
    return shared | {"kernel": kernel_to_json(kernel.base), "vectors": lines(vectors)}


def stored_kernel(
    content: bytes, kernel: dict[str, Any], preparation: StoredPreparation
) -> tuple[Stored, int]:
    """It holds the support vectors, whose number comes with it."""
    if isinstance(preparation, KernelPreparation):
        require(kernel == _PRECOMPUTED, "its kernel is not precomputed")
        own = np.array(msgspec.json.decode(content, type=_KernelPart).vectors, np.intp) - 1
        require((own < preparation.references).all(), "a vector is none of the training rows")
        return Precomputed(KernelRows(np.empty((len(own), 0)), own)), len(own)
    assert isinstance(preparation, SparsePreparation)
    rows = _sparse_rows(msgspec.json.decode(content, type=_SparsePart).vectors, preparation)
    return OnSparse(kernel_from_json(kernel), rows), len(rows)


def _sparse_rows(vectors: list[_SparseVector], preparation: SparsePreparation) -> SparseRows:
    from scipy.sparse import csr_array

    require(all(len(v.indices) == len(v.values) for v in vectors), "a vector lacks a value")
    starts = np.cumsum([0, *(len(vector.values) for vector in vectors)])
    indices = np.fromiter((i for vector in vectors for i in vector.indices), np.intp)
    values = np.fromiter((x for vector in vectors for x in vector.values), np.float64)
    places = np.searchsorted(preparation.indices, indices)
    listed = np.append(preparation.indices, -1)[places] == indices
    require(listed.all(), "a vector has an index that its column lacks")
    matrix = csr_array((values, places, starts), (len(vectors), len(preparation.indices) + 1))
    require(matrix.has_canonical_format, "a vector's indices do not ascend")
    return SparseRows.of(matrix)


def with_kernel(numbered: SVMModel, kernel: Stored, content: bytes) -> StoredModel:
    """`numbered` has each vector's position in place of the vector."""
    resolutions = msgspec.json.decode(content, type=_Ties).resolutions
    require(len(resolutions) == len(numbered.machines), "a machine lacks its resolution")
    machines: tuple[Machine, ...] = numbered.machines
    plain = all(each.normal is None and each.space.origin is None for each in machines)
    require(plain, "its machines cannot have a normal or an origin")
    space = Space(kernel, False, None)
    return StoredModel(
        numbered.classes,
        numbered.preparation,
        numbered.pairs,
        tuple(replace(machine, space=space) for machine in machines),
        numbered.sigmoids,
        np.array(resolutions)[:, None],
        threshold=numbered.threshold,
    )
