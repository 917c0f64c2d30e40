"""The lines of a LIBSVM file: a label, then index:value pairs. What is not listed is 0."""

import re
from collections.abc import Iterable, Iterator

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.data.read.decode import Line

LABEL = "label"
# A line's number, its label and its pairs.
Row = tuple[int, str, str]

_PAIR = re.compile(r"[0-9]{1,18}:[^\s:]+")
_PAIRS = re.compile(rf"(?:{_PAIR.pattern}(?:\s+|$))*+")
_QUERY = re.compile(r"^qid:\S+\s*")


def rows_of(lines: Iterable[Line], skipped: int) -> Iterator[Row]:
    for number, line in lines:
        parts = line.partition("#")[0].split(None, 1)
        if parts and number > skipped:
            yield number, parts[0], _QUERY.sub("", parts[1]) if len(parts) > 1 else ""


def checked(rows: Iterable[Row]) -> Iterator[Row]:
    for line, label, pairs in rows:
        if ":" in label or "," in label:
            raise SVMStudioError(f"Line {line} must start with one label, not {quote(label)}.")
        if not _PAIRS.fullmatch(pairs):
            odd = next(pair for pair in pairs.split() if not _PAIR.fullmatch(pair))
            raise SVMStudioError(f"Line {line}: {quote(odd)} is not an index:value pair.")
        yield line, label, pairs


def repeated_index(line: int) -> SVMStudioError:
    return SVMStudioError(f"Line {line} gives the same index twice.")
