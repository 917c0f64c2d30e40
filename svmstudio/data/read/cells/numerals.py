"""Numbers as people write them: either decimal mark, thousands, currency, brackets, per cent."""

import math
import re
import struct
import unicodedata
from collections.abc import Sequence
from itertools import chain, islice, pairwise
from typing import Literal

import msgspec
import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.data.read.grid import JOINER, Cells

Mark = Literal[".", ","]
OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}

_PLAIN = {mark: "0123456789eE+-" + mark for mark in OTHER_MARK}
_AS_JSON = {
    mark: bytes(
        ord({JOINER: ",", mark: "."}.get(char, char if char in plain else "?"))
        for char in map(chr, range(256))
    )
    for mark, plain in _PLAIN.items()
}
_JSON_NUMBERS = msgspec.json.Decoder(list[float])
_CURRENCY = r"(?:(?:US|R|A|C)?[$€£¥₹₩₽₺]|USD|EUR|GBP|CHF|zł|kr)"
_DECORATED = re.compile(
    rf"(?P<before>[+-]?) ?{_CURRENCY}? ?(?P<open>\(?)(?P<inner>[+-]?){_CURRENCY}?"
    r"(?P<digits>[\d.,](?:[\d.,' ]*[\d.,])?)(?P<exponent>[eE][+-]?\d+)?"
    rf" ?(?P<percent>%?){_CURRENCY}?(?P<close>\)?)(?P<after>-?)",
    re.ASCII,
)
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{2,3}})*[{other}' ]\d{{3}})(?:[{mark}]\d*)?"
    )
    for mark, other in OTHER_MARK.items()
}
_LOOKALIKES = str.maketrans("−–’", "--'")
_UNIT = re.compile(r"(?<=[0-9]) ?°?[^\W\d_][^\s\d]{0,9}$")
_LONGEST = 400


def _whole_cell(pattern: str) -> re.Pattern[str]:
    decoration = r"[^\w\0.,]{0,3}"
    return re.compile(rf"\0{decoration}(?:{pattern}){decoration}(?=\0)")


# 1,234 could be either. 1,23 and 0,234 and 1234,567 and 1.234,567 and 1.234.567 could not.
_AMBIGUOUS = {mark: _whole_cell(rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}") for mark in OTHER_MARK}
_PROOF = {
    mark: _whole_cell(
        rf"(?![1-9]\d{{0,2}}[{mark}]\d{{3}}(?![\deE]))"
        rf"(?:\d+(?:[{other}'’\s]\d{{3}})*)?[{mark}]\d+(?:[eE][+-]?\d+)?"
        rf"|[1-9]\d{{0,2}}(?:[{other}]\d{{3}}){{2,}}"
    )
    for mark, other in OTHER_MARK.items()
}
_ENOUGH_PROOF = 20


def parse_number(cell: str, mark: Mark) -> float:
    """The cell's value, or NaN. The other mark is accepted where it can only be a decimal mark."""
    if not cell.strip(_PLAIN[mark]):
        try:
            return float(cell.replace(",", "."))
        except ValueError:
            pass
    if len(cell) > _LONGEST:
        return math.nan
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(_LOOKALIKES)
    match = _DECORATED.fullmatch(cell.removeprefix("'"))
    if match is None or bool(match["open"]) != bool(match["close"]):
        return math.nan
    signs = match["before"] + match["open"] + match["inner"] + match["after"]
    digits = match["digits"]
    if not _DIGITS[mark].fullmatch(digits):
        mark = OTHER_MARK[mark]
    if len(signs) > 1 or not digits.strip(".,") or not _DIGITS[mark].fullmatch(digits):
        return math.nan
    value = float(re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + (match["exponent"] or ""))
    return (value if signs in ("", "+") else -value) / (100 if match["percent"] else 1)


def is_number(cell: str) -> bool:
    return not math.isnan(parse_number(cell, "."))


def shared_unit(cells: Sequence[str]) -> str:
    """The ending, such as " kg", that makes every one of these cells a number, or ""."""
    match = _UNIT.search(cells[0][-20:]) if cells else None
    if match and all(c.endswith(match[0]) and is_number(c.removesuffix(match[0])) for c in cells):
        return match[0]
    return ""


def parse_plain(piece: str, mark: Mark) -> tuple[Floats, list[str]]:
    """The bare numbers in a piece of `Cells`, with NaN for each other cell, and those cells."""
    if (values := _parse_bare(piece, mark)) is not None:
        return values, []
    codes = np.frombuffer(f"\0{piece}\0\0".encode("ascii", "replace"), np.uint8)
    starts = np.flatnonzero(codes[:-1] == 0)  # In the piece, and with one beyond its end.
    leading = codes[starts[:-1] + 1 + (codes[starts[:-1] + 1] == ord("-"))]
    rows = np.flatnonzero((leading < ord("0")) | (leading > ord("9")))
    cuts = np.stack([starts[rows], starts[rows + 1] - 1], axis=1).ravel().tolist()
    parts = [piece[start:stop] for start, stop in pairwise([0, *cuts, len(piece)])]
    if cuts and (values := _parse_bare("0".join(parts[::2]), mark)) is not None:
        values[rows] = math.nan
        return values, parts[1::2]
    return unparsed(piece)


def unparsed(piece: str) -> tuple[Floats, list[str]]:
    cells = piece.split(JOINER)
    return np.full(len(cells), math.nan), cells


def _parse_bare(piece: str, mark: Mark) -> Floats | None:
    """A JSON parser rounds as `float` does, and is several times as fast as it and as NumPy's."""
    listed = b"[%b]" % piece.encode("ascii", "replace").translate(_AS_JSON[mark])
    try:
        numbers = _JSON_NUMBERS.decode(listed)
    except msgspec.MsgspecError:
        return None
    values = np.empty(len(numbers))
    struct.pack_into(f"{len(numbers)}d", values.data, 0, *numbers)
    if not values.all() and "-" in piece and "-0\0" in piece + JOINER:  # JSON's -0 has no sign.
        values[[cell == "-0" for cell in piece.split(JOINER)]] = -0.0
    return values if numbers else None


def proven_mark(cells: Cells) -> Mark | None:
    """The decimal mark for which this column has more proof, if there is one."""
    proof = {}
    for mark, pattern in _PROOF.items():
        # Searching is slow, so look only where the mark, or two thousands marks, can be.
        marked = (p for p in cells.pieces if mark in p or _has_groups(p, OTHER_MARK[mark]))
        found = chain.from_iterable(pattern.finditer(f"\0{piece}\0") for piece in marked)
        proof[mark] = len(list(islice(found, _ENOUGH_PROOF)))
    if proof["."] == proof[","]:
        return None
    return "." if proof["."] > proof[","] else ","


def _has_groups(piece: str, mark: Mark) -> bool:
    """Whether a cell has the mark twice, with three characters between."""
    if mark not in piece:
        return False
    codes = np.frombuffer(piece.encode("ascii", "replace"), np.uint8)
    marks = codes == ord(mark)
    if not (twice := marks[:-4] & marks[4:]).any():
        return False
    inside = codes != 0
    return bool((twice & inside[1:-3] & inside[2:-2] & inside[3:-1]).any())


def first_ambiguous(cells: Cells, mark: Mark) -> int | None:
    """The first row in which `mark` could as well separate thousands as decimals."""
    row = 0
    for piece in cells.pieces:
        if mark in piece and (match := _AMBIGUOUS[mark].search(f"\0{piece}\0")):
            return row + piece.count(JOINER, 0, match.start())
        row += piece.count(JOINER) + 1
    return None
