"""The data member of a project: arrays and texts, bit for bit, each stored once."""

import hashlib
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError, require
from svmstudio.session.project.schema import Span

_WIDTH = 8
T = TypeVar("T")


class ArrayWriter:
    def __init__(self) -> None:
        self.pieces: list[bytes] = []
        self._size = 0
        self._known: dict[bytes, Span] = {}

    def floats(self, values: Floats) -> Span:
        return self._add(values.astype("<f8", copy=False).tobytes())

    def integers(self, values: Indices) -> Span:
        return self._add(values.astype("<i8", copy=False).tobytes())

    def text(self, text: str) -> Span:
        return self._add(text.encode("utf-8", "surrogatepass"))

    def _add(self, content: bytes) -> Span:
        key = hashlib.sha256(content).digest()
        if key not in self._known:
            self._known[key] = self._size, len(content)
            padding = bytes(-len(content) % _WIDTH)
            self.pieces += content, padding
            self._size += len(content) + len(padding)
        return self._known[key]


class ArrayReader:
    """With `count`, an array of any other length is refused."""

    def __init__(self, content: bytes) -> None:
        self._content = memoryview(content)
        self._floats: dict[Span, Floats] = {}
        self._made: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """For what several parts of a project share."""
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def floats(self, span: Span, count: int) -> Floats:
        content = self._numbers(span, count)
        if span not in self._floats:  # so that the table and the rows share their columns again
            self._floats[span] = np.frombuffer(content, "<f8").astype(np.float64)
        return self._floats[span]

    def integers(self, span: Span, count: int | None = None) -> Indices:
        return np.frombuffer(self._numbers(span, count), "<i8").astype(np.intp)

    def ids(self, span: Span) -> Indices:
        ids = self.integers(span)
        require(((ids >= 0) & (ids < 2**53)).all(), "a row id is out of range")
        require((np.diff(ids) > 0).all(), "row ids do not ascend")
        return ids

    def text(self, span: Span) -> str:
        try:
            return str(self._bytes(span), "utf-8", "surrogatepass")
        except UnicodeDecodeError:
            raise SVMStudioError("a column's cells are not UTF-8") from None

    def _numbers(self, span: Span, count: int | None) -> memoryview:
        wanted = span[1] // _WIDTH if count is None else count
        require(span[1] == wanted * _WIDTH, "an array has the wrong length")
        return self._bytes(span)

    def _bytes(self, span: Span) -> memoryview:
        start, length = span
        require(start + length <= len(self._content), "an array lies outside the data")
        return self._content[start : start + length]
