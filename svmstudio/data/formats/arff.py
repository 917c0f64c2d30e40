"""Weka's ARFF, dense or sparse, with or without row weights."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from svmstudio.data.dataset import Kind
from svmstudio.data.decode import Line, Text
from svmstudio.data.grid import Grid, GridBuilder
from svmstudio.data.options import ReadOptions
from svmstudio.data.phrases import places, quote
from svmstudio.errors import Notice, SVMStudioError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*+((?:[0-9]++\s++)?(?:{_QUOTED})(?=\s*+(?:,|$))|[^,]*+)\s*+,?")
_SPACED_VALUE = re.compile(rf"{_QUOTED}|\S+")
_COMMENT = re.compile(rf"({_QUOTED})|(?:^|\s)%.*")
_WEIGHT = re.compile(r",\s*\{([^{},]*)\}$")
_KINDS: dict[str, Kind | None] = {"string": None, "date": None}
_KINDS |= dict.fromkeys(("numeric", "real", "integer"), "number")
_WEIGHT_NAME = "instance weight"


@dataclass(frozen=True)
class _Attribute:
    """`default` is the value that a sparse row leaves out."""

    name: str
    kind: Kind | None
    default: str


def read_arff(text: Text, options: ReadOptions, progress: Callable[[float], None]) -> Grid:
    lines = _content(text.lines(progress))
    attributes = _read_header(lines)
    builder = GridBuilder(len(attributes) + 1)
    malformed = []
    weighted = False
    for number, line in lines:
        weight = _WEIGHT.search(line) if line.endswith("}") else None
        weighted |= weight is not None
        cells = _cells(line[: weight.start()] if weight else line, attributes)
        if cells is None:
            malformed.append(number)
        else:
            text.source.task.check()
            builder.add(number, [*cells, weight[1].strip() if weight else "1"])
    problem = f"{places(malformed)}: the values do not match the {len(attributes)} attributes."
    try:
        columns, row_lines = builder.finish()
    except SVMStudioError as error:
        raise SVMStudioError(f"{error} See {problem}" if malformed else str(error)) from None
    header = tuple(attribute.name for attribute in attributes) + (_WEIGHT_NAME,) * weighted
    if options.text_missing is None:
        options = replace(options, text_missing=("?",))  # The format has no other spelling.
    return Grid(
        header,
        columns[: len(header)],
        row_lines,
        options,
        (Notice("malformed_rows", f"Left out {problem}"),) if malformed else (),
        {attribute.name: attribute.kind for attribute in attributes if attribute.kind},
    )


def _content(lines: Iterator[Line]) -> Iterator[Line]:
    for number, line in lines:
        if "%" in line:
            line = _COMMENT.sub(lambda match: match[1] or "", line)
        if line := line.strip():
            yield number, line


def _read_header(lines: Iterator[Line]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if match := _ATTRIBUTE.fullmatch(line):
            name, declared = unicodedata.normalize("NFC", _unquote(match[1])), match[2]
            while declared.startswith("{") and "}" not in declared:
                declared += next(lines, (0, "}"))[1]
            attributes.append(_attribute(number, name, declared))
        elif line.lower().startswith("@attribute") or not line.startswith("@"):
            raise SVMStudioError(f"Line {number} is not an ARFF declaration: {quote(line)}.")
    raise SVMStudioError("The ARFF file needs @attribute lines, then a @data line.")


def _attribute(line: int, name: str, declared: str) -> _Attribute:
    if declared.startswith("{"):
        return _Attribute(name, "category", _unquote(_split(declared[1:].rstrip("}"))[0]))
    type_name = re.split(r"[\s\[]", declared.lower())[0]
    if type_name not in _KINDS:
        raise SVMStudioError(f"Line {line}: attributes of type {quote(type_name)} cannot be read.")
    return _Attribute(name, _KINDS[type_name], "0" if _KINDS[type_name] else "")


def _cells(line: str, attributes: list[_Attribute]) -> list[str] | None:
    if line.startswith("{") and line.endswith("}"):
        cells = [attribute.default for attribute in attributes]
        for entry in filter(str.strip, _split(line[1:-1])):
            parts = entry.split(None, 1)
            if len(parts) < 2 or not re.fullmatch("[0-9]{1,9}", parts[0]):
                return None
            if int(parts[0]) >= len(cells):
                return None
            cells[int(parts[0])] = _unquote(parts[1])
        return cells
    values = _split(line)
    if len(values) == 1 < len(attributes):
        values = _SPACED_VALUE.findall(line)
    if len(values) < len(attributes) or any(map(str.strip, values[len(attributes) :])):
        return None
    return [_unquote(value) for value in values[: len(attributes)]]


def _split(line: str) -> list[str]:
    if "'" not in line and '"' not in line:
        return line.split(",")
    values: list[str] = _VALUE.findall(line)  # The last match is the empty one at the end.
    return values if line.endswith(",") else values[:-1]


def _unquote(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        value = value[1:-1].strip()
        return re.sub(r"\\(['\"\\%])", r"\1", value) if "\\" in value else value
    return value
