"""A graph of float64 ONNX operators, built a node at a time."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from svmstudio.core.arrays import Floats, Indices

DOUBLE = TensorProto.DOUBLE


class Graph:
    """Collects nodes. A value is known by its name, and anything else becomes a constant."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        reserved = set(taken)
        self._names = (name for i in count() if (name := f"v{i}") not in reserved)

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), name := next(self._names)))
        return name

    def add(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = output or next(self._names)
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def times(self, rows: str, matrix: Floats) -> str:
        # onnxruntime folds a factor into a MatMul as a float32, but leaves Gemm alone.
        return self.add("Gemm", rows, np.ascontiguousarray(matrix))

    def affine(self, value: str, factor: float, offset: float = 0.0) -> str:
        scaled = self.add("Mul", value, np.float64(factor))
        return self.add("Add", scaled, np.float64(offset)) if offset else scaled

    def sigmoid(self, value: str) -> str:
        """Through Exp, which keeps the digits of a value near 0."""
        against = self.add("Exp", self.add("Neg", value))
        return self.add("Reciprocal", self.add("Add", against, np.float64(1)))

    def clip(self, value: str, least: float, most: float) -> str:
        return self.add("Min", self.add("Max", value, np.float64(least)), np.float64(most))

    def shares(self, rows: str) -> str:
        """Each row over its sum."""
        return self.add("Div", rows, self.add("ReduceSum", rows, np.array([1], np.int64)))

    def take(self, rows: str, columns: Iterable[int] | Indices) -> str:
        return self.add("Gather", rows, np.array(list(columns), np.int64), axis=1)

    def join(self, *parts: str) -> str:
        return self.add("Concat", *parts, axis=1)

    def filled(self, rows: str, value: float, kind: type = np.float64) -> str:
        """A column of one value, as long as `rows`."""
        shape = self.add("Shape", self.take(rows, [0]))
        return self.add("Expand", kind(value), shape)

    def smallest(self, rows: str, count: int) -> tuple[str, str]:
        """Each row's smallest values in order, and their columns. Of equal ones, the earlier."""
        outputs = next(self._names), next(self._names)
        inputs = rows, self.constant(np.array([count], np.int64))
        self.nodes.append(helper.make_node("TopK", inputs, outputs, largest=0))
        return outputs

    def scan(self, step: Callable[..., str], scanned: list[Any], start: str = "") -> str:
        """The results of `step` on the rows of `scanned` in turn, stacked.

        With a `start`, each step first gets the result of the last, and only the final is kept.
        """
        inputs = [start, *scanned] if start else scanned
        names = [next(self._names) for _ in inputs]
        outer, self.nodes = self.nodes, []
        names.append(step(*names))
        *given, result = (helper.make_tensor_value_info(name, DOUBLE, None) for name in names)
        body, self.nodes = helper.make_graph(self.nodes, f"scan_{names[0]}", given, [result]), outer
        return self.add("Scan", *inputs, body=body, num_scan_inputs=len(scanned))

    def squared_distances(self, rows: str, vectors: Floats) -> str:
        """Row by row, from differences: |x|² − 2x·z + |z|² would cancel on large values."""

        def of_row(row: str) -> str:
            return self.add("ReduceSumSquare", self.add("Sub", vectors, row), axes=[1], keepdims=0)

        return self.scan(of_row, [rows])
