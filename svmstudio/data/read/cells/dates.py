"""Dates, with or without a time, as days since 1970-01-01."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"(?P<name>{'|'.join(MONTHS)})[a-z]{{0,6}}\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = (
    r"(?:,?[ T](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|GMT)?)?"
)
_FORMS = tuple(
    re.compile(form + _TIME, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        rf"(?P<first>\d\d?)([-/.])(?P<next>\d\d?)\2{_YEAR}",
        rf"(?P<day>\d\d?)\.?[- /]?{_NAME}[- /,]{{0,2}}{_YEAR}",
        rf"{_NAME} (?P<day>\d\d?),? {_YEAR}",
    )
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_SECONDS_A_DAY = 86_400
# 1970-01-01 in a spreadsheet's count of days.
SERIAL_EPOCH = 25_569


def parse_date(cell: str, day_first: bool) -> float:
    """NaN if the cell is no date. A time with no zone is taken as UTC on every machine."""
    if _ISO.match(cell):
        try:
            moment = datetime.fromisoformat(cell)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / _SECONDS_A_DAY
        except ValueError:
            pass
    for form in _FORMS:
        if match := form.fullmatch(cell):
            try:
                return _seconds(match.groupdict(), day_first) / _SECONDS_A_DAY
            except ValueError:
                break
    return math.nan


def typed_date(text: str, day_first: bool | None = None) -> float:
    """A date that the user gives, or NaN. With no order known, one that needs it is refused."""
    if day_first is None and is_ambiguous(text):
        raise SVMStudioError(
            f"{quote(text)} could have the day or the month first. Write it like 2024-12-31."
        )
    return parse_date(text, proven_order([text]) is True if day_first is None else day_first)


def is_iso(cell: str) -> bool:
    return _ISO.match(cell) is not None


def is_date(cell: str) -> bool:
    if cell.lstrip("-").replace(".", "", 1).isdigit():  # It is asked of many cells of every column.
        return False
    return not (math.isnan(parse_date(cell, True)) and math.isnan(parse_date(cell, False)))


def from_serial(values: Floats) -> Floats | None:
    """Spreadsheets count days from 1899-12-30. None unless all of these fall in 1954 to 2064."""
    plausible = np.fmin.reduce(values) >= 20_000 and np.fmax.reduce(values) <= 60_000
    return values - SERIAL_EPOCH if plausible else None


def order_matters(cell: str) -> bool:
    """Whether the cell is written like 01/02/2024."""
    return _FORMS[1].fullmatch(cell) is not None


def is_ambiguous(cell: str) -> bool:
    """Whether the two orders of day and month make two different dates of it."""
    return abs(parse_date(cell, True) - parse_date(cell, False)) > 0


def proven_order(cells: Sequence[str]) -> bool | None:
    """Whether the day comes first, if these cells allow only one answer."""
    fitting = [
        day_first
        for day_first in (True, False)
        if not any(math.isnan(parse_date(cell, day_first)) for cell in cells)
    ]
    return fitting[0] if len(fitting) == 1 else None


def full_year(digits: str) -> int:
    """Two digits stand for 1969 to 2068, as in strptime."""
    year = int(digits)
    return year if len(digits) != 2 else year + (2000 if year < 69 else 1900)


def _seconds(parts: dict[str, str], day_first: bool) -> float:
    if "name" in parts:
        day, month = int(parts["day"]), MONTHS.index(parts["name"].lower()) + 1
    elif "first" in parts:
        first, following = int(parts["first"]), int(parts["next"])
        day, month = (first, following) if day_first else (following, first)
    else:
        day, month = int(parts["day"]), int(parts["month"])
    year = full_year(parts["year"])
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
    moment = datetime(year, month, day, hour, int(parts["minute"] or 0), tzinfo=UTC)
    return moment.timestamp() + float(parts["second"] or 0)
