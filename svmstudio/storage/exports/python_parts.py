"""The text that every exported Python file has, and how arrays are written in it."""

from typing import Any

from numpy.typing import NDArray

HEAD = '''"""A classifier from SVM Studio. It needs only NumPy.

    predict(rows)              the class of each row
    decision_function(rows)    of two classes, above 0 for the second; else a score for each
    predict_proba(rows)        the probability of each of CLASSES, if the model gives them
    python model.py data.csv   prints the table with those probabilities and a "prediction"

Rows are lists in the order of FEATURE_NAMES, a 2-D array, or columns by name (a dict or a
DataFrame). They are raw: gaps, categories and scaling are dealt with here. The numbers that
were learnt are at the end.
"""

import bz2
import codecs
import csv
import functools
import gzip
import itertools
import lzma
import math
import operator
import os
import re
import sys
import unicodedata
from datetime import datetime, timezone
from decimal import Decimal

import numpy as np
'''

PREDICTING = '''
def predict(rows):
    return np.array(CLASSES)[in_blocks(winners, rows)]


def decision_function(rows):
    return in_blocks(scores, rows)


def in_blocks(answer, rows):
    """`answer` of the decision values, a few rows at a time, so that little memory is needed."""
    count, columns = columns_of(rows)
    columns = list(map(restored, COLUMNS, columns))
    answers = None
    for start in range(0, max(count, 1), ROWS_AT_ONCE):
        cells = [list(itertools.islice(column, ROWS_AT_ONCE)) for column in columns]
        part = answer(decisions(cells, start + 1))
        if answers is None:
            answers = np.empty((count, *part.shape[1:]), part.dtype)
        answers[start : start + ROWS_AT_ONCE] = part
    return answers


def restored(column, cells):
    """The cells with the category that pandas reads as NaN, unless they show that it was kept."""
    if "nan" not in column or any(isinstance(c, str) and c in GAPS_TO_PANDAS for c in cells()):
        return cells()
    return (column["nan"] if c is not None and is_gap(c, ()) else c for c in cells())


def winners(f):
    values = scores(f)
    return (values > 0).astype(int) if values.ndim == 1 else values.argmax(axis=1)


def scores(f):
    f = f - THRESHOLD
    if len(CLASSES) == 2:
        return f[:, 0]
    if ONE_AGAINST_ALL:
        return f
    # One against one: votes, with ties broken by the summed values.
    votes, sums = np.zeros((2, len(f), len(CLASSES)))
    ends = np.cumsum(range(len(CLASSES) - 1, 1, -1))
    for first, duels in enumerate(np.split(f, ends, axis=1)):  # against each later class
        votes[:, first + 1 :] += duels > 0
        votes[:, first] += (duels <= 0).sum(axis=1)
        sums[:, first + 1 :] += duels
        sums[:, first] -= duels.sum(axis=1)
    return votes + sums / (3 * (np.abs(sums) + 1))


def decisions(cells, first_row):
    f = decide(prepare(cells)) if cells[0] else np.empty((0, DECISION_VALUES))
    if not np.isfinite(f).all():
        row = np.isfinite(f).all(axis=1).argmin() + first_row
        raise ValueError(f"The model overflows or is undefined on row {row}.")
    return f


def columns_of(rows):
    """The number of rows, and for each of FEATURE_NAMES a function that iterates its cells."""
    if isinstance(rows, (list, tuple)) and rows and hasattr(rows[0], "keys"):
        keys = keys_among(list(rows[0]))
    elif hasattr(rows, "keys"):
        columns = [rows[key] for key in keys_among(list(rows))]
        if any(getattr(c, "ndim", 1) != 1 or len(c) != len(columns[0]) for c in columns):
            raise ValueError("Give each column once, with one value for each row.")
        return len(columns[0]), [functools.partial(iter, column) for column in columns]
    elif any(np.ndim(row) != 1 or len(row) != len(FEATURE_NAMES) for row in rows):
        raise ValueError(f"Each row must hold {FEATURE_NAMES}")
    else:
        keys = range(len(FEATURE_NAMES))
    return len(rows), [functools.partial(map, operator.itemgetter(key), rows) for key in keys]


def keys_among(given):
    if set(PANDAS_NAMES) <= set(given):
        return PANDAS_NAMES
    keys = {tidy(str(key)): key for key in given} | {key: key for key in given}
    absent = [name for name in FEATURE_NAMES if name not in keys]
    if absent:
        raise ValueError(f"The rows lack columns that the model needs: {absent}")
    return [keys[name] for name in FEATURE_NAMES]


def tidy(name):
    return unicodedata.normalize("NFC", " ".join(name.split()))


def prepare(columns):
    """Raw cells as the matrix that the model sees."""
    outputs = []
    for column, cells in zip(COLUMNS, columns):
        if "levels" in column:
            slots = np.array([slot(cell, column) for cell in cells])
            outputs += [slots == i for i in range(len(column["levels"]) + column["pooled"])]
        else:
            values = np.array([number(cell, column) for cell in cells])
            values = np.where(np.isnan(values), column["fill"], values)
            outputs.append((values - column["offset"]) / column["scale"])
    return np.column_stack(outputs).astype(float)


def is_gap(cell, spellings):
    if isinstance(cell, str):
        return cell.strip().casefold() in spellings
    return str(cell) in ("None", "nan", "<NA>", "NaT")


def number(cell, column):
    if is_gap(cell, MISSING_NUMBERS) or is_gap(cell, column.get("gaps", ())):
        return math.nan
    try:
        value = float(cell)
    except (TypeError, ValueError):
        if "date" not in column:
            raise ValueError(f"{cell!r} in {column['name']!r} is not a number.") from None
        moment = datetime.fromisoformat(str(cell).strip())
        return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp() / 86400
    return math.nan if value in PLACEHOLDERS else value - column.get("date", 0)


def slot(cell, column):
    """The category's position in the levels, or one past the last."""
    levels, text = column["levels"], unicodedata.normalize("NFC", str(cell).strip())
    if is_gap(cell, MISSING_TEXT) and not (isinstance(cell, str) and text in levels):
        text = None
    elif text not in levels:
        if column["any_spelling"]:
            text = respelt(text, tuple(levels))
        if text not in levels and not isinstance(cell, str):  # pandas makes True of "TRUE".
            text = next((level for level in levels if same_value(level, cell)), text)
    return levels.index(text) if text in levels else len(levels)


@functools.lru_cache(maxsize=10_000)
def respelt(text, levels):
    """The one level that differs only in letter case, spacing, a final stop or a number's form."""
    for key in (plain, meaning):
        alike = [level for level in levels if level is not None and key(level) == key(text)]
        if alike:
            return alike[0] if len(alike) == 1 else text
    return text


def plain(text):
    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return folded.rstrip(". ") or folded


def meaning(text):
    folded = plain(text)
    return Decimal(folded.replace(",", ".")) if re.fullmatch(NUMBER, folded, re.ASCII) else folded


def same_value(level, cell):
    try:
        return float({"true": 1, "false": 0}.get(str(level).lower(), level)) == cell
    except (TypeError, ValueError):
        return False
'''

PROBABILITIES = """
def predict_proba(rows):
    return in_blocks(probabilities, rows)
"""

COMMAND = r'''
def main(path):
    csv.field_size_limit(2**31 - 1)
    sys.stdout.reconfigure(encoding="utf-8", newline="")
    encoding, out = encoding_of(path), csv.writer(sys.stdout)
    with opened(path, "rt", newline="", encoding=encoding) as file:
        separator, header, rows = table_in(file)
        places = places_in(header)
        decimal_commas = {
            place
            for column, place in zip(COLUMNS, places)
            if DECIMAL == "," and "levels" not in column
        }
        if decimal_commas and separator == ",":  # Such a file shows in which columns it has any.
            decimal_commas &= {i for row in rows for i, cell in enumerate(row) if "," in cell}
            rows = table_in(file)[2]
        added = [*(f"probability_{name}" for name in CLASSES if HAS_PROBABILITIES), "prediction"]
        names = [name + " (input)" if name in added else name for name in header]
        lines, done = [[*names, *added]], 0
        at_once = max(min(ROWS_AT_ONCE, 100_000 // len(header)), 1)
        while (block := list(itertools.islice(rows, at_once))) or lines:
            cells = [
                [with_decimal_point(row[i]) if i in decimal_commas else row[i] for row in block]
                for i in places
            ]
            f = decisions(cells, done + 1)
            chances = probabilities(f) if HAS_PROBABILITIES else f[:, :0]
            for row, own, winner in zip(block, chances.tolist(), winners(f)):
                lines.append([*row, *map(repr, own), CLASSES[winner]])
            out.writerows(map(harmless, line) for line in lines)
            lines, done = [], done + len(block)
    sys.stdout.flush()


def opened(path, mode, **options):
    packer = {".gz": gzip, ".bz2": bz2, ".xz": lzma}.get(os.path.splitext(path)[1].lower())
    return (packer.open if packer else open)(path, mode, **options)


def encoding_of(path):
    """UTF-8, unless the file is not and the training table was not either."""
    if ENCODING:
        with opened(path, "rb") as file:
            try:
                sum(map(len, codecs.iterdecode(file, "utf-8")))
            except UnicodeError:
                return ENCODING
    return "utf-8"


def table_in(file):
    """The separator, the column names, and an iterator over the rows."""

    def records(separator):
        file.seek(0)
        if file.read(1) != "\ufeff":
            file.seek(0)
        lines = (line.replace("\t", " ").strip() for line in file) if separator == " " else file
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=separator in ", ")
        return filter(filled, rows)

    def known_names(row):
        if filled(row) in HEADER_ROWS[:1]:
            return len(FEATURE_NAMES) + 1
        return len(set(FEATURE_NAMES).intersection(numbered(list(map(tidy, row)))))

    # The header has most of the model's names. Titles may stand above it.
    candidates = 1 if HEADERLESS else LINES_ABOVE + 20
    found = [
        (known_names(row), -place, len(row), separator)
        for separator in {*",;\t|", SEPARATOR}
        for place, row in enumerate(itertools.islice(records(separator), candidates))
    ]
    _, place, _, separator = max(found, default=(0, 0, 0, ","))
    rows = itertools.islice(records(separator), -place, None)
    first = next(rows, [])
    header = CELL_NAMES if filled(first) in HEADER_ROWS[:1] else list(map(tidy, first))
    above = [filled(first), *HEADER_ROWS]
    if HEADERLESS and not set(header) & set(FEATURE_NAMES):
        widths = [names for names in HEADERLESS if len(names) == len(header)]
        if not widths:
            raise ValueError(f"With no header, the columns must be {HEADERLESS[0]}")
        header, rows, above = widths[0], itertools.chain([first], rows), []
    data = (row for row in rows if filled(row) not in above and not is_note(row, header))
    return separator, header, (fitted(row, len(header)) for row in data)


def filled(row):
    return list(filter(None, map(str.strip, row)))


def is_note(row, header):
    """A comment, or a title with no data beside it."""
    first, *others = filled(row)
    if is_gap(first, MISSING_NUMBERS):
        return False
    fits = len(row) == len(header)
    comment = row[0].startswith(("#", "%", "//")) and (not fits or not others or "# " in first)
    alone = not others and (len(row) < len(header) or (row[0].strip() and len(header) > 2))
    if note := comment or (alone and not re.fullmatch(r"[-+.,:/\deE ]+", first)):
        print(f"Skipped as a note: {first[:60]!r}", file=sys.stderr)
    return note


def fitted(row, width):
    if any(row[width:]):
        raise ValueError("A row has more cells than the header. The file must be plain CSV.")
    return (row + [""] * width)[:width]


def numbered(header):
    """Unnamed columns are named by position, and the repeats of a name are numbered."""
    names, given, taken = [], set(), set(header)
    for position, typed in enumerate(header, 1):
        name = stem = typed or f"column {position}"
        copies = itertools.count(2)
        while name in given or (name != typed and name in taken):
            name = f"{stem} ({next(copies)})"
        given.add(name)
        names.append(name)
    return names


def places_in(header):
    """The position of each of FEATURE_NAMES."""
    names = numbered(header)
    positions = {name: position for position, name in enumerate(names)}
    places = [positions[key] for key in keys_among(names)]
    needed, known = {header[place] for place in places} - {""}, set(TRAINING_COLUMNS)
    for typed, name in zip(header, names):
        if typed in needed and name != typed and name not in known:
            raise ValueError(f"The file has more than one column named {typed!r}.")
    return places


def with_decimal_point(cell):
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?", cell.strip()):  # 1.234,5
        cell = cell.replace(".", "")
    return cell.replace(",", ".")


def harmless(cell):
    """Text that a spreadsheet would run as a formula goes behind an apostrophe."""
    return "'" + cell if re.match(FORMULA, cell) and not re.fullmatch(SIGNED, cell) else cell


def numbers(text, kind=float):
    return np.fromstring(text.strip(), kind, sep=" ")
'''

FOOT = """
if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(f"usage: python {sys.argv[0]} data.csv")
    try:
        main(sys.argv[1])
    except BrokenPipeError:  # The reader has gone, as `head` does.
        os._exit(1)
    except (OSError, ValueError, EOFError, csv.Error, lzma.LZMAError) as error:
        sys.exit(str(error))
"""


def numbers(values: NDArray[Any], a_line: int = 4, indent: str = "") -> str:
    """A flat array as text, which Python reads far faster than a long list of literals."""
    starts = range(0, len(values), a_line)
    lines = (
        f"{indent}    {' '.join(map(repr, values[i : i + a_line].tolist()))}\n" for i in starts
    )
    return f'numbers("""\n{"".join(lines)}{indent}"""{", int" * (values.dtype.kind == "i")})'
