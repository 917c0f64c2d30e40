"""Weka's ARFF, dense or sparse, with or without row weights."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from svmstudio.core.arrays import Indices
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import listing, places, quote
from svmstudio.core.tasks import Task
from svmstudio.data.read.decode import Line, Text
from svmstudio.data.read.formats.arff_dates import DatePattern
from svmstudio.data.read.formats.arff_words import unquote, words, words_between_commas
from svmstudio.data.read.grid import JOINER, Cells, Grid
from svmstudio.data.read.grid_builder import GridBuilder
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.table.dataset import Kind
from svmstudio.data.table.spelling import Known

_KINDS: dict[str, Kind | None] = {"string": None, "date": None}
_KINDS |= dict.fromkeys(("numeric", "real", "integer"), "number")
_WEIGHT_NAME = "instance weight"
_MISSING = "?"
_QUOTED_MISSING = ("'?'", '"?"')


@dataclass(frozen=True)
class _Attribute:
    """`default` is the word that a sparse row leaves out. Only a nominal one has `values`."""

    name: str
    kind: Kind | None
    default: str
    values: Known | None = None
    dates: DatePattern | None = None
    undeclared: set[str] = field(default_factory=set)

    def cell(self, word: str, gap: str) -> str:
        """The text for a word of this column. A missing cell is written as `gap`."""
        text = unquote(word)
        if not text or word == _MISSING:
            return text and gap
        if self.values is None:
            return self.dates.iso(text) if self.dates else text
        if (declared := self.values.find(text)) is None and text != _MISSING:
            self.undeclared.add(word)
        return gap if declared is None else declared

    def takes_question_marks(self, cells: Cells) -> bool:
        """Whether a quoted '?' stands in this column as a value."""
        if self.kind == "number" or (self.values and self.values.find(_MISSING) is None):
            return False
        return any(word in _QUOTED_MISSING for word in cells)


def read_arff(text: Text, options: ReadOptions, progress: Callable[[float], None]) -> Grid:
    lines = text.lines(progress)
    attributes = _read_header(lines)
    builder = GridBuilder(len(attributes) + 1)
    malformed = []
    weighted = False
    for number, line in lines:
        if not (found := words(line)):
            continue
        weight = "1"
        if len(found) > 3 and found[-1] == "}" and found[-3] == "{":
            found, weight, weighted = found[:-3], unquote(found[-2]), True
            line = line[: line.rindex("{")]
        row = _sparse(found, attributes) if found[0] == "{" else _dense(found, line, attributes)
        if row is None:
            malformed.append(number)
        else:
            text.source.task.check()
            builder.add(number, [*row, weight])
    problem = f"{places(malformed)}: the values do not match the {len(attributes)} attributes."
    try:
        (*columns, weights), row_lines = builder.finish()
    except SVMStudioError as error:
        raise SVMStudioError(f"{error} See {problem}" if malformed else str(error)) from None
    pairs = list(zip(attributes, columns, strict=True))
    # Where '?' is a value, only an empty cell is left to stand for a missing one.
    gap = "" if any(each.takes_question_marks(cells) for each, cells in pairs) else _MISSING
    if options.text_missing is None:
        options = replace(options, text_missing=(gap,) if gap else ())
    read = [_read_column(each, cells, gap, text.source.task) for each, cells in pairs]
    notices = [Notice("malformed_rows", f"Left out {problem}")] if malformed else []
    notices += [_undeclared(each, cells, row_lines) for each, cells in pairs if each.undeclared][:5]
    return Grid(
        tuple(attribute.name for attribute in attributes) + (_WEIGHT_NAME,) * weighted,
        tuple(read) + (weights,) * weighted,
        row_lines,
        options,
        tuple(notices),
        {attribute.name: attribute.kind for attribute in attributes if attribute.kind},
    )


def _read_header(lines: Iterator[Line]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if not (found := words(line)):
            continue
        keyword = found[0].lower()
        if keyword.startswith("@data") and attributes:
            return attributes
        if keyword == "@attribute" and len(found) > 2:
            parts = [line]
            while found[2] == "{" and "}" not in words(parts[-1]):
                parts.append(next(lines, (0, "}"))[1])
            attributes.append(_attribute(number, parts))
        elif keyword == "@attribute" or not keyword.startswith("@"):
            raise SVMStudioError(f"Line {number} is not an ARFF declaration: {quote(line)}.")
    raise SVMStudioError("The ARFF file needs @attribute lines, then a @data line.")


def _attribute(number: int, lines: list[str]) -> _Attribute:
    _, name, type_word, *rest = (word for line in lines for word in words(line))
    name = unicodedata.normalize("NFC", unquote(name))
    if type_word == "{":
        listed = rest[: rest.index("}")]
        by_commas = [word for line in lines for word in words_between_commas(line)]
        spaced = [word.rpartition("{")[2].partition("}")[0].strip() for word in by_commas]
        values = Known(unquote(word) for word in (*listed, *spaced))
        return _Attribute(name, "category", listed[0] if listed else "", values)
    type_name = type_word.lower().partition("[")[0]  # KEEL writes real[0, 1].
    if type_name not in _KINDS:
        raise SVMStudioError(
            f"Line {number}: attributes of type {quote(type_name)} cannot be read."
        )
    if type_name == "date":
        pattern = DatePattern(unquote(rest[0])) if rest and rest[0] != "{" else None
        return _Attribute(name, None, "1970-01-01", dates=pattern)
    return _Attribute(name, _KINDS[type_name], "0" if _KINDS[type_name] else "")


def _dense(found: list[str], line: str, attributes: list[_Attribute]) -> list[str] | None:
    width = len(attributes)
    if len(found) == width:
        return found
    found = words_between_commas(line)
    return found[:width] if len(found) >= width and not any(found[width:]) else None


def _sparse(found: list[str], attributes: list[_Attribute]) -> list[str] | None:
    indices, values = found[1:-1:2], found[2:-1:2]
    if found[-1] != "}" or len(indices) != len(values):
        return None
    row = [attribute.default for attribute in attributes]
    for index, value in zip(indices, values, strict=True):
        if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(row):
            return None
        row[int(index)] = value
    return row


def _read_column(attribute: _Attribute, column: Cells, gap: str, task: Task) -> Cells:
    pieces = []
    for piece in column.pieces:
        task.check()
        if attribute.kind != "number" or "'" in piece or '"' in piece:
            found = piece.split(JOINER)
            cells = {word: attribute.cell(word, gap) for word in set(found)}
            piece = JOINER.join(map(cells.__getitem__, found))
        pieces.append(piece)
    return Cells(tuple(pieces))


def _undeclared(attribute: _Attribute, column: Cells, lines: Indices) -> Notice:
    rows = [row for row, word in enumerate(column) if word in attribute.undeclared]
    message = (
        f"{quote(attribute.name)} has values that its @attribute line does not declare, on "
        f"{places(lines[rows].tolist())}: {listing(sorted(map(unquote, attribute.undeclared)))}. "
        "They are treated as missing."
    )
    return Notice("undeclared_values", message, rows=tuple(rows))
