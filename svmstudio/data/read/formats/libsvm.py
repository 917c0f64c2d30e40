"""A LIBSVM file as a column for each index, unless it is too wide for that or holds a kernel."""

import re
from collections.abc import Callable, Iterable, Iterator

from svmstudio.data.read import limits
from svmstudio.data.read.decode import Text
from svmstudio.data.read.formats import libsvm_stored
from svmstudio.data.read.formats.libsvm_lines import LABEL, Row, checked, repeated_index, rows_of
from svmstudio.data.read.grid import Grid
from svmstudio.data.read.grid_builder import GridBuilder
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.table.dataset import Kind
from svmstudio.data.table.stored_rows import Holding

_INDEX = re.compile(r"(?<!\S)([0-9]+):")


def read_libsvm(
    text: Text, options: ReadOptions, progress: Callable[[float], None], like: Holding | None
) -> Grid:
    """A file to test on or to predict is held `like` the training file, whatever its own size."""

    def rows(start: float = 0.0, share: float = 0.0) -> Iterator[Row]:
        lines = text.lines(lambda done: progress(start + share * done))
        return rows_of(lines, options.skip_lines or 0)

    if like == "kernel" or (like is None and libsvm_stored.is_kernel(checked(rows()))):
        return libsvm_stored.read_kernel(rows, options, for_training=like is None)
    listed = None if like == "sparse" else _indices(rows(0, 0.5), must_fit=like == "columns")
    if listed is None:
        return libsvm_stored.read_sparse(rows, options, for_training=like is None)
    # One last column of zeros stands for all the indices that no line lists.
    places = {index: place for place, index in enumerate(sorted(listed), 1)}
    span = range(0 if 0 in listed else 1, max(listed, default=0) + 1)
    width = len(places) + 1 + (len(span) > len(places))
    builder = GridBuilder(width)
    for line, label, pairs in rows(0.5, 0.5):
        cells = [label] + ["0"] * (width - 1)
        parts = pairs.replace(":", " ").split()
        for index, value in zip(parts[::2], parts[1::2], strict=True):
            cells[places[int(index)]] = value
        text.source.task.check()  # A short line may stand for very many cells.
        builder.add(line, cells)
    built, lines = builder.finish()
    header = (LABEL, *(f"x{index}" for index in span))
    columns = (built[0], *(built[places.get(index, -1)] for index in span))
    zeros = built[-1] if len(span) > len(places) else None
    kinds: dict[str, Kind] = dict.fromkeys(header[1:], "number")
    return Grid(header, columns, lines, options, kinds=kinds, zeros=zeros)


def _indices(rows: Iterable[Row], *, must_fit: bool) -> set[int] | None:
    """Those that some line lists. Every line is checked before anything is stored.

    None if a column for each index, from 1 or from a listed 0, would be too large a table.
    """
    first, last, listed = 1, 0, set()
    for count, (line, _, pairs) in enumerate(checked(rows), 1):
        if indices := list(map(int, _INDEX.findall(pairs))):
            if len(set(indices)) < len(indices):
                raise repeated_index(line)
            first, last = min(first, *indices), max(last, *indices)
            listed.update(indices)
        width = last - first + 2
        if not must_fit and (width > limits.MAX_COLUMNS or count * width > limits.MAX_CELLS):
            return None
        limits.check_shape(count, width)
    return listed
