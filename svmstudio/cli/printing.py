"""Reports for people and for scripts."""

import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence

from svmstudio.errors import Notice


def print_json(report: Mapping[str, object], notices: Iterable[Notice]) -> None:
    # JSON has no NaN or infinity.
    finite = {
        key: None if isinstance(value, float) and not math.isfinite(value) else value
        for key, value in report.items()
    }
    listed = [{"code": n.code, "level": n.level, "message": n.message} for n in notices]
    print(json.dumps({**finite, "notices": listed}, indent=2, allow_nan=False))


def print_aligned(rows: Sequence[Sequence[str]]) -> None:
    shown = [[_printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def print_notices(notices: Sequence[Notice]) -> None:
    if notices:
        print()
    for notice in notices:
        line = f"{'note' if notice.level == 'info' else notice.level}: {notice.message}"
        if notice.fix and (flags := _as_flags(notice.fix.changes)):
            line += f" Try {flags}."
        print(_printable(line))


def print_error(message: str) -> None:
    print(f"svmstudio: {_printable(message)}", file=sys.stderr)


def _as_flags(changes: Mapping[str, object]) -> str:
    return " ".join(
        f"--{name.replace('_', '-')} {value}"
        for name, value in changes.items()
        if isinstance(value, str | int | float) and not isinstance(value, bool)
    )


def _printable(text: str) -> str:
    """One line, on which a cell's control characters cannot act on the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
