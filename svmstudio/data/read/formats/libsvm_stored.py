"""LIBSVM files whose values are held as one matrix: sparse rows, and a precomputed kernel."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from svmstudio.core.arrays import Floats, blocks, rows_in_a_block
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, quote
from svmstudio.data.read import limits
from svmstudio.data.read.formats.libsvm_lines import LABEL, Row, checked, repeated_index
from svmstudio.data.read.grid import Cells, Grid
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.table.stored_rows import NO_REFERENCE, KernelRows, SparseRows

# The file's rows. Going through them takes the progress from a start through a share.
Reader = Callable[[float, float], Iterator[Row]]

_SERIAL = re.compile("[0-9]{1,9}")
_SHOWN_PAIRS = 4
# As a share of the largest value. A file's digits may be few.
_ASYMMETRY = 1e-4


def read_sparse(rows: Reader, options: ReadOptions, *, for_training: bool) -> Grid:
    from scipy.sparse import csr_array

    count, cells = _size(rows(0.5, 0.05))
    starts, places = np.zeros(count + 1, np.int32), np.empty(cells, np.int32)
    values, said = np.empty(cells), []
    for at, (line, label, pairs) in enumerate(checked(rows(0.55, 0.45))):
        indices, numbers = _parse(line, pairs)
        starts[at + 1] = starts[at] + len(indices)
        places[starts[at] : starts[at + 1]], values[starts[at] : starts[at + 1]] = indices, numbers
        said.append((line, label, _beginning(pairs, len(indices))))
    # A column's position is its index. Listed zeros stay, as they too show an index 0.
    matrix = csr_array((values, places, starts), (count, int(places.max(initial=0)) + 1))
    message = (
        f"The file is too wide for a table, so its rows stay sparse: {count_of(cells, 'cell')} "
        f"listed, with indices up to {matrix.shape[1] - 1:,}. The column 'features' stands for all."
    )
    notices = (Notice("sparse_rows", message, "info"),) * for_training
    return replace(_grid("features", said, options), notices=notices, stored=SparseRows(matrix))


def read_kernel(rows: Reader, options: ReadOptions, *, for_training: bool) -> Grid:
    count, _ = _size(rows(0, 0.05))
    width = 0
    for line, _, pairs in checked(rows(0.05, 0.25)):
        if not pairs.startswith("0:"):
            raise SVMStudioError(
                f"Line {line} lacks the 0:serial or 0:? that starts a precomputed kernel's row."
            )
        width = max(width, _last_index(pairs))
    limits.check_shape(count, width)
    values, own, said = np.zeros((count, width)), np.full(count, NO_REFERENCE), []
    for at, (line, label, pairs) in enumerate(rows(0.3, 0.7)):
        serial, rest = _split_serial(pairs)
        indices, numbers = _parse(line, rest)
        if len(indices) and not 1 <= indices[0] <= indices[-1] <= width:
            raise SVMStudioError(f"Line {line}: a kernel's indices must ascend from 1.")
        values[at, indices.astype(np.intp) - 1] = numbers
        if for_training and serial and serial != "?":
            own[at] = int(serial) - 1
        said.append((line, label, _beginning(pairs, len(indices) + 1)))
    stored = KernelRows(values, own)
    notices = (_on_kernel(stored),) if for_training else ()
    return replace(_grid("kernel", said, options), notices=notices, stored=stored)


def is_kernel(rows: Iterable[Row]) -> bool:
    """Index 0 then gives each row's own column in the matrix, or ? in a test file."""
    serials: dict[int, dict[str, str]] = {}
    unnumbered, width = False, 0
    for _, _, pairs in rows:
        serial, rest = _split_serial(pairs)
        width = max(width, _last_index(pairs))
        if serial == "?" and not serials:
            unnumbered = True
            continue
        if unnumbered or not (serial and _SERIAL.fullmatch(serial)) or int(serial) in serials:
            return False
        first_few = rest.split() if len(serials) < 4 else ()
        serials[int(serial)] = dict(pair.split(":") for pair in first_few)
    if not serials or not 1 <= min(serials) <= max(serials) <= width:
        return unnumbered
    if len(serials) == width > 1 or (len(serials) > 4 and max(serials) == len(serials)):
        return True
    # Some of a matrix's rows, as for one fold: its symmetry shows.
    first = list(serials)[:4]
    shown = [tuple(serials[row].get(str(column), "0") for column in first) for row in first]
    symmetric = shown == list(zip(*shown, strict=True))
    return len(shown) > 2 and symmetric and len({cell for row in shown for cell in row}) > 2


def _on_kernel(rows: KernelRows) -> Notice:
    if (rows.own != NO_REFERENCE).all() and _is_symmetric(rows):
        message = (
            f"The file holds a precomputed kernel: each row's values with {rows.shape[1]:,} "
            "training rows. It is used as it is, so no other kernel and no scaling applies."
        )
        return Notice("precomputed_kernel", message, "info")
    message = (
        "The file has the form of a precomputed kernel, but cannot be learnt from: its rows "
        "lack serial numbers, or their values with each other are not symmetric. If it is a "
        "test file, open the training file first."
    )
    return Notice("kernel_not_for_training", message, "error")


def _is_symmetric(rows: KernelRows) -> bool:
    values, own = rows.values, rows.own
    allowed = _ASYMMETRY * max(values.max(), -values.min())
    return all(
        np.abs(values[part, own] / 2 - values[:, own[part]].T / 2).max() <= allowed / 2
        for part in blocks(len(own), rows_in_a_block(len(own)))
    )


def _size(rows: Iterable[Row]) -> tuple[int, int]:
    """The rows and the listed cells, which are counted far sooner than they are read."""
    count = cells = 0
    for count, (_, _, pairs) in enumerate(rows, 1):
        cells += pairs.count(":")
        limits.check_listed(count, cells)
    if not count:
        raise SVMStudioError("The table has no rows of data.")
    return count, cells


def _parse(line: int, pairs: str) -> tuple[Floats, Floats]:
    """A line's indices, ascending, and their values."""
    words = pairs.replace(":", " ").split()
    try:
        numbers = np.array(words, np.float64)
    except ValueError:
        numbers = np.array([_number(word) for word in words])
    if not (finite := np.isfinite(numbers)).all():
        raise SVMStudioError(
            f"Line {line}: {quote(words[finite.argmin()])} is not a finite number, which every "
            "value of sparse rows or of a kernel must be."
        )
    indices, values = numbers[::2], numbers[1::2]
    if not (indices[1:] > indices[:-1]).all():
        indices, order = np.unique(indices, return_index=True)
        if len(indices) < len(values):
            raise repeated_index(line)
        values = values[order]
    if len(indices) and indices[-1] > limits.MAX_INDEX:
        raise SVMStudioError(f"Line {line} has an index above {limits.MAX_INDEX:,}.")
    return indices, values


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan


def _split_serial(pairs: str) -> tuple[str | None, str]:
    if not pairs.startswith("0:"):
        return None, pairs
    first, *rest = pairs.split(None, 1)
    return first[2:].removesuffix(".0"), "".join(rest)


def _last_index(pairs: str) -> int:
    return int(pairs.rsplit(None, 1)[-1].partition(":")[0]) if pairs else 0


def _beginning(pairs: str, count: int) -> str:
    """What stands for the row wherever cells are shown."""
    shown = " ".join(pairs.split(None, _SHOWN_PAIRS)[:_SHOWN_PAIRS])
    return shown if count <= _SHOWN_PAIRS else f"{shown} and {count - _SHOWN_PAIRS:,} more"


def _grid(name: str, rows: list[Row], options: ReadOptions) -> Grid:
    lines, labels, beginnings = zip(*rows, strict=True)
    columns = Cells.of(labels), Cells.of(beginnings)
    return Grid((LABEL, name), columns, np.array(lines, np.intp), options)
