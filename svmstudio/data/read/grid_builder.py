"""Turning rows of cells into a Grid's columns."""

from array import array
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import BLOCK_VALUES, Indices, blocks
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read import limits
from svmstudio.data.read.grid import JOINER, PIECE_ROWS, Cells, Record

_BLOCK_CELLS, _MIN_BLOCK_ROWS = 60_000, 16
# Bytes of each cell: enough for any number.
_COPIED_AT_ONCE = 32


@dataclass(frozen=True)
class Run:
    """Rows of one width on consecutive lines. `cells` is UTF-8, with a JOINER after each cell."""

    lines: range
    cells: bytes

    def without_last(self, count: int, width: int) -> tuple["Run", list[Record]]:
        """A shorter run, and the rows that were taken off its end."""
        kept, *last, _ = self.cells.rsplit(b"\0", count * width + 1)
        cells = [cell.decode(errors="surrogatepass") for cell in last]
        rows = (cells[part] for part in blocks(len(cells), width))
        return Run(self.lines[:-count], kept + b"\0"), [
            *zip(self.lines[-count:], rows, strict=True)
        ]


class GridBuilder:
    """Takes rows of one width and keeps them by column.

    A second thread turns one block of rows while the next is read: NumPy lets both run at once.
    """

    def __init__(self, width: int) -> None:
        limits.check_shape(0, width)
        self._pieces: list[list[str]] = [[] for _ in range(width)]
        self._block_rows = min(max(_BLOCK_CELLS // width, _MIN_BLOCK_ROWS), PIECE_ROWS)
        self._lines = array("q")
        # The rows that are not yet in pieces, written as in a Run.
        self._waiting: list[bytes] = []
        self._left_over = b""
        self._rows_done = 0
        self._thread = ThreadPoolExecutor(1)
        self._turning: Future[None] | None = None
        # Until it has freed one large array, glibc fetches fresh pages for each block's small ones.
        np.empty(BLOCK_VALUES)

    def add(self, line: int, cells: list[str]) -> None:
        self._waiting.append((JOINER.join(cells) + JOINER).encode(errors="surrogatepass"))
        self._lines.append(line)
        if len(self._lines) - self._rows_done == self._block_rows:
            self._flush(self._block_rows)

    def add_run(self, run: Run) -> None:
        self._waiting.append(run.cells)
        self._lines.frombytes(np.arange(run.lines.start, run.lines.stop, dtype=np.int64).tobytes())
        if whole_blocks := (len(self._lines) - self._rows_done) // self._block_rows:
            self._flush(whole_blocks * self._block_rows)

    def finish(self) -> tuple[tuple[Cells, ...], Indices]:
        if not self._lines:
            raise SVMStudioError("The table has no rows of data.")
        self._flush(len(self._lines) - self._rows_done).result()
        self._thread.shutdown()
        columns = tuple(Cells(tuple(pieces)) for pieces in self._pieces)
        return columns, np.array(self._lines, dtype=np.intp)

    def _flush(self, rows: int) -> Future[None]:
        self._rows_done += rows
        limits.check_shape(self._rows_done, len(self._pieces))
        if self._turning:
            self._turning.result()
        self._turning = self._thread.submit(self._turn, self._waiting, rows)
        self._waiting = []
        return self._turning

    def _turn(self, waiting: list[bytes], rows: int) -> None:
        width = len(self._pieces)
        cells = b"".join([self._left_over, *waiting, b" " * _COPIED_AT_ONCE])
        bounds = np.concatenate([[0], np.flatnonzero(np.frombuffer(cells, np.uint8) == 0) + 1])
        for part in blocks(rows, self._block_rows):
            own = bounds[part.start * width : part.stop * width + 1]
            for pieces, piece in zip(self._pieces, _by_column(cells, own, width), strict=True):
                pieces.append(piece)
        self._left_over = cells[bounds[rows * width] : -_COPIED_AT_ONCE]


def _by_column(cells: bytes, bounds: Indices, width: int) -> Iterator[str]:
    """A piece for each column, of the cells that lie between `bounds` row by row."""
    starts, lengths = (each.reshape(-1, width).T.ravel() for each in (bounds[:-1], np.diff(bounds)))
    stops = lengths.cumsum()
    places = stops - lengths
    copy = bytearray(int(stops[-1]) + _COPIED_AT_ONCE)

    def at_every_byte(content: bytes | bytearray) -> NDArray[np.void]:
        count = len(content) - _COPIED_AT_ONCE + 1
        return np.ndarray(count, f"V{_COPIED_AT_ONCE}", content, strides=(1,))

    # NumPy assigns in order, so what is copied beyond a cell's end gives way to the next cell.
    at_every_byte(copy)[places] = at_every_byte(cells)[starts]
    long = np.flatnonzero(lengths > _COPIED_AT_ONCE)
    for start, place, length in np.c_[starts[long], places[long], lengths[long]].tolist():
        copy[place : place + length] = cells[start : start + length]
    for start, stop in pairwise([0, *stops.reshape(width, -1)[:, -1].tolist()]):
        yield copy[start : stop - 1].decode(errors="surrogatepass")
