"""The date patterns that an ARFF file declares, which are those of Java's SimpleDateFormat."""

import re
from datetime import datetime, timedelta

from svmstudio.data.read.cells.dates import MONTHS, full_year

_PIECE = re.compile(r"'((?:[^']|'')+)'|(([A-Za-z])\3*)|('')|.", re.DOTALL)
_NUMBER_LETTERS = "yYMLdDHkhKmsS"
_LONGEST = 200
_WORDS = {
    "a": "(?P<half>[ap]m)",
    "E": r"(?P<weekday>[^\W\d]+)",
    **dict.fromkeys("ML", f"(?P<name>{'|'.join(MONTHS)})[a-z]*"),
    **dict.fromkeys("XZz", r"(?:Z|GMT|UTC|(?:GMT)?(?P<zone>[-+]\d\d(?::?\d\d)?))"),
}


class DatePattern:
    """Rewrites the dates of one attribute in ISO form, which cannot be misread."""

    def __init__(self, pattern: str) -> None:
        pieces = list(_PIECE.finditer(pattern))
        following = [piece[3] for piece in pieces[1:]] + [None]
        try:
            self._form = re.compile("".join(map(_expression, pieces, following)), re.IGNORECASE)
        except re.error:  # A field given twice.
            self._form = re.compile("(?!)")

    def iso(self, cell: str) -> str:
        """A cell that does not follow the pattern stays as it is."""
        if len(cell) > _LONGEST or (match := self._form.fullmatch(cell)) is None:
            return cell
        parts = {key: text for key, text in match.groupdict().items() if text}
        try:
            return _moment(parts).isoformat().removesuffix("T00:00:00")
        except (ValueError, OverflowError):
            return cell


def _expression(piece: re.Match[str], next_letter: str | None) -> str:
    """Fields keep what they match: trying every split among many would never end."""
    quoted, run, letter, apostrophe = piece.groups()
    if run is None:
        return re.escape((quoted or apostrophe or piece[0]).replace("''", "'"))
    if letter not in _NUMBER_LETTERS or (letter in "ML" and len(run) > 2):
        return _WORDS.get(letter, r"\w++")
    # The count of letters matters only between fields that touch, as in yyyyMMdd.
    touches = next_letter is not None and next_letter in _NUMBER_LETTERS
    field = {"Y": "y", "L": "M", "k": "H", "K": "h"}.get(letter, letter)
    return rf"(?P<{field}>\d{{{len(run) if touches else '1,9'}}}+)"


def _moment(parts: dict[str, str]) -> datetime:
    def number(key: str, default: int = 0) -> int:
        return int(parts.get(key, default))

    month = MONTHS.index(parts["name"].lower()) + 1 if "name" in parts else number("M", 1)
    afternoon = parts.get("half", "").lower() == "pm"
    hour = number("H") % 24 if "H" in parts else number("h") % 12 + 12 * afternoon
    year = full_year(parts.get("y", "1970"))
    moment = datetime(year, month, number("d", 1), hour, number("m"), number("s"))
    moment += timedelta(days=number("D", 1) - 1, milliseconds=number("S"))
    return datetime.fromisoformat(moment.isoformat() + parts.get("zone", ""))
