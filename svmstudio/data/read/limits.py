"""The largest table that is read."""

from svmstudio.core.errors import SVMStudioError

MAX_BYTES = 1_000_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 50_000_000
MAX_INDEX = 2_000_000_000
MAX_CLASSES = 200
MAX_LINE_LENGTH = 10_000_000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise SVMStudioError(f"The file is too large: over {MAX_BYTES / 1e9:g} GB unpacked.")


def check_listed(rows: int, cells: int) -> None:
    """For sparse rows, which have any number of columns."""
    check_shape(rows, 0)
    if cells > MAX_CELLS:
        raise SVMStudioError(
            f"The file is too large: it has more than {MAX_CELLS:,} non-zero cells."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise SVMStudioError(f"The table is too large: it has more than {limit:,} {what}.")
