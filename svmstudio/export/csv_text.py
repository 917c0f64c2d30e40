"""CSV in which no cell can act as a spreadsheet's formula, and numbers stay numbers."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# A sign before digits and their punctuation, or alone, can call nothing: -5, -1.234,5 €, -.
SIGNED_NUMBER = re.compile(r"[+-][$€£¥]?[\d.,' ]*(?:[eE][+-]?\d+)? ?[%$€£¥]?|--")
_ROWS_A_PIECE = 2000


def harmless(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if FORMULA.match(text) and not SIGNED_NUMBER.fullmatch(text) else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """None and NaN are empty cells, and other numbers keep every digit."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\r\n")  # With this ending, a lone CR is quoted too.
    lines = []
    for row in rows:
        writer.writerow(map(_cell, row))
        lines.append(text.getvalue()[:-2] + "\n")
        text.seek(0)
        text.truncate()
    return "".join(lines)


def csv_pieces(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """The same text in UTF-8, a piece at a time, for `write_atomically`."""
    remaining = iter(rows)
    while text := csv_text(islice(remaining, _ROWS_A_PIECE)):
        yield text.encode("utf-8", "replace")


def _cell(value: object) -> object:
    if isinstance(value, str):
        return harmless(value)
    if isinstance(value, float):
        return "" if math.isnan(value) else float(value)
    return value
