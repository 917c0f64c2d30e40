"""How people and programs spell a missing cell. Spellings match in any letter case."""

from collections.abc import Iterable

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#NV")
AMONG_TEXT = ("?", "NA", "N/A", "NaN", "null", "<NA>", "\\N", *_SPREADSHEET_ERRORS)
# Ordinary words: a class or a category may well be called this.
WORDS = ("None", "unknown", "missing", "nil")
AMONG_NUMBERS = (*AMONG_TEXT, *WORDS, "n.a.", "n.d.", "NaT", ".", "..", "-", "--", "–", "—", "*")


def folded(spellings: Iterable[str]) -> frozenset[str]:
    """The set in which to look up `cell.casefold()`."""
    return frozenset(("", *(spelling.strip().casefold() for spelling in spellings)))


USUAL = folded(AMONG_NUMBERS)
