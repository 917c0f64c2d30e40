"""How people and programs spell a missing cell. Spellings match in any letter case."""

import re
from collections.abc import Iterable

import numpy as np

from svmstudio.core.arrays import Floats

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#NV")
AMONG_TEXT = ("?", "NA", "N/A", "NaN", "null", "<NA>", "\\N", *_SPREADSHEET_ERRORS)
# Ordinary words: a class or a category may well be called this.
WORDS = ("None", "unknown", "missing", "nil")
AMONG_NUMBERS = (*AMONG_TEXT, *WORDS, "n.a.", "n.d.", "NaT", ".", "..", "-", "--", "–", "—", "*")


def folded(spellings: Iterable[str]) -> frozenset[str]:
    """The set in which to look up `cell.casefold()`."""
    return frozenset(("", *(spelling.strip().casefold() for spelling in spellings)))


USUAL = folded(AMONG_NUMBERS)

# Runs of nines, the 97 and 888 of surveys, the limits of 16 and 32 bits, and a well log's null.
_CODE = re.compile(
    r"-?(9+(\.9+)?|9+[678]|7{2,}|8{2,}|32767|65535|2147483647|1e\+(20|30|99))"
    r"|-(1|7|8|32768|2147483648|999\.25)"
)
_MOST_CODES = 4


def suspected_codes(values: Floats) -> list[float]:
    """Numbers such as 9999 and -99 that lie so far out that they may stand for no value."""

    def is_code(value: float) -> bool:
        return _CODE.fullmatch(f"{value:.15g}") is not None

    if not (is_code(np.fmin.reduce(values)) or is_code(np.fmax.reduce(values))):
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    low, high = 0, len(distinct) - 1
    while low < min(high, _MOST_CODES) and distinct[low] < 0 and is_code(distinct[low]):
        low += 1
    while high > max(low, len(distinct) - 1 - _MOST_CODES) and is_code(distinct[high]):
        if distinct[high] < 10 and high < len(distinct) - 1:
            break  # the top of a scale from 1 to 9
        high -= 1
    least, most = float(distinct[low]), float(distinct[high])

    def is_far(position: int) -> bool:
        code = float(distinct[position])
        if code == -1:  # Also the end of a scaled column, and one of two signs.
            return least > 0 and high - low > 4
        if abs(code) < 10 and (counts[position] < 2 or high == low):
            return False
        if code < 0:
            return least >= 0 or least - code > most - least or (code < -900 and least > code / 2)
        # A long tail may end in such a number by chance, but not in several rows.
        gap = (most - least) * (1 if counts[position] == 1 or code < 10 else 0.5)
        return code - most >= max(gap, code / 10)

    ends = [*range(low), *range(high + 1, len(distinct))]
    return [float(distinct[position]) for position in ends if is_far(position)]
