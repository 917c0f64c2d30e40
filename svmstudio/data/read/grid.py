"""A rectangle of cells as typed: what every format is read into."""

import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal, Self, TypeVar

from svmstudio.core.arrays import Indices
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import listing, quote
from svmstudio.data.read.options import ReadOptions, Role
from svmstudio.data.table.dataset import Kind
from svmstudio.data.table.stored_rows import StoredRows

# The line on which a row starts, and its cells without padding.
Record = tuple[int, list[str]]

T = TypeVar("T")

JOINER = "\0"
PIECE_ROWS = 4096


@dataclass(frozen=True)
class Cells:
    """One column's text, in pieces of many cells joined by JOINER.

    A string for each cell would take ten times the memory. A piece is also the unit of work:
    it is parsed at C speed, and is small enough not to hold up other threads.
    """

    pieces: tuple[str, ...]

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self:
        starts = range(0, len(cells), PIECE_ROWS)
        return cls(tuple(JOINER.join(cells[start : start + PIECE_ROWS]) for start in starts))

    def __iter__(self) -> Iterator[str]:
        for piece in self.pieces:
            yield from piece.split(JOINER)

    def at(self, row: int) -> str:
        piece = bisect_right(self._starts, row) - 1
        place, text = row - self._starts[piece], self.pieces[piece]
        if piece not in self._edges:  # A sheet asks for hundreds of cells in each painting.
            self._edges[piece] = array("q", accumulate(map(len, text.split(JOINER)), initial=0))
        edges = self._edges[piece]
        return text[edges[place] + place : edges[place + 1] + place]

    @cached_property
    def _edges(self) -> dict[int, Sequence[int]]:
        """The running total of the cells' lengths, for each piece that has been asked for one."""
        return {}

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(piece.count(JOINER) + 1 for piece in self.pieces)]

    @property
    def is_empty(self) -> bool:
        return not any(piece.strip(JOINER) for piece in self.pieces)


@dataclass(frozen=True, eq=False)
class Grid:
    """`header` has "" for a column with no name. `options` holds the guesses made so far.

    `kinds` and `roles` are those that the file itself declares, by column name. `usual_mark` is
    the decimal mark to assume if the cells prove neither.
    """

    header: tuple[str, ...]
    columns: tuple[Cells, ...]
    lines: Indices
    options: ReadOptions
    notices: tuple[Notice, ...] = ()
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    usual_mark: Literal[".", ","] | None = None
    roles: Mapping[str, Role] = field(default_factory=dict)
    # The header before it was tidied, which is how other programs name the columns.
    typed_header: tuple[str, ...] = ()
    # The header's rows, unless it is one row with just the names.
    header_rows: tuple[tuple[str, ...], ...] = ()
    # A name for each cell of a row, if some cells are an empty margin and make no column.
    cell_names: tuple[str, ...] = ()
    # What the last column stands for, whose cells then only show how each row begins.
    stored: StoredRows | None = None
    # The cells that all the columns share which a LIBSVM file never lists.
    zeros: Cells | None = None


def tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def unique_names(header: Sequence[str]) -> tuple[tuple[str, ...], tuple[Notice, ...]]:
    """Name the unnamed columns by position, and number the repeats of a name."""
    taken = set(header)
    last_copy: dict[str, int] = {}
    names, renamed = [], []
    for position, typed in enumerate(header, 1):
        name = stem = typed or f"column {position}"
        if stem in last_copy or (not typed and stem in taken):
            while name in taken:
                last_copy[stem] = last_copy.get(stem, 1) + 1
                name = f"{stem} ({last_copy[stem]})"
            renamed.append(name)
        last_copy.setdefault(stem, 1)
        taken.add(name)
        names.append(name)
    notice = Notice("repeated_names", f"Repeated column names became {listing(renamed)}.", "info")
    return tuple(names), (notice,) if renamed else ()


class ColumnFinder:
    """Finds a column by its name, else its position from 1, else its name in any letter case."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    @cached_property
    def _exact(self) -> dict[str, int]:
        numbered = {str(position + 1): position for position in range(len(self._names))}
        return numbered | {name: position for position, name in enumerate(self._names)}

    @cached_property
    def _folded(self) -> dict[str, int]:
        return {name.casefold(): self._exact[name] for name in reversed(self._names)}

    def get(self, key: str) -> int | None:
        return self._exact.get(key, self._folded.get(key.strip().casefold()))

    def require(self, key: str) -> int:
        position = self.get(key)
        if position is None:
            raise SVMStudioError(
                f"There is no column {quote(key)}. The columns are {listing(self._names)}."
            )
        return position

    def by_position(self, by_key: Mapping[str, T]) -> dict[int, T]:
        found = ((self.get(key), value) for key, value in by_key.items())
        return {position: value for position, value in found if position is not None}
