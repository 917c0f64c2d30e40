"""Splitting many lines at once with NumPy, where the rules of CSV leave no doubt.

A plain line has as many cells as the table, and quotes only around whole cells. Every other line
is left to the Splitter, which would give a plain line the same cells.
"""

import re
from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Indices, Mask
from svmstudio.data.read.decode import Line
from svmstudio.data.read.formats.quoting import Dialect
from svmstudio.data.read.grid_builder import Run
from svmstudio.data.read.layout.body import RowSorter
from svmstudio.data.read.options import WHITESPACE

Bytes = NDArray[np.uint8]

_TAB, _NEWLINE, _SPACE = b"\t\n "
_DROPPED = b"\xff"  # UTF-8 has no such byte.
_OTHER_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_OTHER_SPACE = re.compile(b"|".join(space.encode() for space in _OTHER_SPACES))
_SHORTEST_RUN = 8


class LineFeed:
    """Gives a text's lines one by one, or on request a whole run of plain ones."""

    def __init__(self, blocks: Iterator[str], dialect: Dialect) -> None:
        self._blocks, self._dialect = blocks, dialect
        self._block, self._place, self._number = b"", 0, 1
        self._runs: dict[int, tuple[Run, int]] | None = None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Line:
        if not self._has_more():
            raise StopIteration
        start, self._place = self._place, self._block.index(_NEWLINE, self._place) + 1
        self._number += 1
        return self._number - 1, self._block[start : self._place - 1].decode(errors="surrogatepass")

    def take_run(self, sorter: RowSorter) -> Run | None:
        """The plain rows of data that come next, if there are several."""
        if self._dialect.wrapped or not self._dialect.separator.isascii() or not self._has_more():
            return None
        if self._runs is None:
            self._block, self._place = self._block[self._place :], 0
            self._runs = _runs(self._block, self._number, self._dialect, sorter)
        if self._number not in self._runs:
            return None
        run, self._place = self._runs[self._number]
        self._number = run.lines.stop
        return run

    def _has_more(self) -> bool:
        if self._place == len(self._block) and (following := next(self._blocks, None)):
            self._block = following.encode(errors="surrogatepass")
            self._place, self._runs = 0, None
        return self._place < len(self._block)


def _runs(
    block: bytes, number: int, dialect: Dialect, sorter: RowSorter
) -> dict[int, tuple[Run, int]]:
    """By its first line, each run and where it ends in the block, which starts on line `number`."""
    codes = np.frombuffer(block, np.uint8)
    breaks = np.flatnonzero(codes == _NEWLINE)
    is_end, dropped, doubtful = _marks(codes, breaks, dialect)
    cleared = codes * ~is_end
    cleared[dropped] = ord(_DROPPED)
    cells = cleared.tobytes().translate(None, _DROPPED) if len(dropped) else cleared.tobytes()
    # Where each line starts among `cells`, and how many of them come before it.
    starts = np.concatenate([[0], breaks + 1 - np.searchsorted(dropped, breaks)])
    ends = np.flatnonzero(np.frombuffer(cells, np.uint8) == 0)
    before = np.searchsorted(ends, starts)
    plain = np.diff(before) == sorter.width
    plain[np.searchsorted(breaks, doubtful)] = False
    if not block.isascii():
        plain[np.searchsorted(breaks, [m.start() for m in _OTHER_SPACE.finditer(block)])] = False
    rows = np.flatnonzero(plain)
    first_ends = ends[before[rows, None] + np.arange(min(sorter.width, 3))]
    plain[rows] = sorter.are_ordinary(cells, starts[rows], first_ends)
    edges = np.flatnonzero(np.diff(plain, prepend=False, append=False)).reshape(-1, 2)
    return {
        number + first: (
            Run(range(number + first, number + stop), cells[starts[first] : starts[stop]]),
            int(breaks[stop - 1]) + 1,
        )
        for first, stop in edges.tolist()
        if stop - first >= _SHORTEST_RUN
    }


def _marks(codes: Bytes, breaks: Indices, dialect: Dialect) -> tuple[Mask, Indices, Indices]:
    """Which bytes end a cell, which are quotes or padding, and which make their line not plain."""
    is_end = codes == _NEWLINE
    quotes = np.flatnonzero(codes == ord(dialect.quote))
    if dialect.separator == WHITESPACE:
        stray, quotes = quotes, quotes[:0]
    else:
        is_end |= codes == ord(dialect.separator)
        quotes, stray = _pair_quotes(quotes, breaks, is_end)
    low = np.flatnonzero((codes <= _SPACE) & ~is_end)
    is_blank = (codes[low] == _SPACE) | (codes[low] == _TAB)
    blanks = low[is_blank]
    # The first and the last of each stretch of blanks.
    firsts = blanks[np.diff(blanks, prepend=-2) > 1]
    lasts = blanks[np.diff(blanks, append=len(codes) + 1) > 1]
    is_edge = is_end.copy()
    is_edge[quotes] = True
    pads = is_edge[firsts - 1] | is_edge[lasts + 1]
    if dialect.separator == WHITESPACE:
        is_end[firsts[~pads]] = True
        padding = blanks[~is_end[blanks]]
    else:
        padding = blanks[pads.repeat(lasts - firsts + 1)]
    dropped = np.sort(np.concatenate([quotes, padding]), kind="stable")
    return is_end, dropped, np.concatenate([stray, low[~is_blank]])


def _pair_quotes(quotes: Indices, breaks: Indices, is_end: Mask) -> tuple[Indices, Indices]:
    """The quotes that pair up on their line, and the stray ones. No cell ends within a pair."""
    if not len(quotes):
        return quotes, quotes
    lines = np.searchsorted(breaks, quotes)
    is_odd = np.bincount(lines)[lines] % 2 == 1
    paired = quotes[~is_odd]
    opening, closing = paired[::2], paired[1::2]
    within_a_cell = opening[~(is_end[opening - 1] & is_end[closing + 1])]
    lengths = np.diff(paired, prepend=0, append=len(is_end))
    is_end &= (np.arange(len(lengths)) % 2 == 0).repeat(lengths)
    return paired, np.concatenate([quotes[is_odd], within_a_cell])
