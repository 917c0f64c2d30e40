"""Splitting lines into cells, so that a stray quote spoils one row and not the rest."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from svmstudio.data.decode import Line
from svmstudio.data.grid import Record
from svmstudio.data.options import WHITESPACE
from svmstudio.errors import SVMStudioError

_MOST_LINES_IN_A_CELL = 200


@dataclass(frozen=True)
class Dialect:
    """`wrapped`: each line is quoted whole, as a spreadsheet saves a CSV read into one column."""

    separator: str
    quote: str = '"'
    wrapped: bool = False


def is_wrapped(line: str) -> bool:
    return len(line) > 1 and line[0] == line[-1] == '"' and '"' not in line[1:-1].replace('""', "")


def unwrap(line: str) -> str:
    return line[1:-1].replace('""', '"') if is_wrapped(line) else line


class Splitter:
    """Notes the lines on which a quote is never closed, and those on which a cell runs on."""

    def __init__(self, dialect: Dialect) -> None:
        self._separator, self._quote = dialect.separator, dialect.quote
        self._wrapped = dialect.wrapped
        # Checked once here, not again for every line.
        self._rules = csv.reader(
            (), delimiter=self._separator, quotechar=self._quote, skipinitialspace=True, strict=True
        ).dialect
        self.unclosed: list[int] = []
        self.multiline: list[int] = []

    def records(self, lines: Iterable[Line]) -> Iterator[Record]:
        source = ((n, unwrap(text)) for n, text in lines) if self._wrapped else iter(lines)
        ahead: deque[Line] = deque()
        while line := (ahead.popleft() if ahead else next(source, None)):
            number, text = line
            cells = self._split(text) if self._quote not in text else self._parse(text, number)
            if cells is None:
                cells = self._run_on(line, ahead, source)
            yield number, list(map(str.strip, cells))

    def _split(self, text: str) -> list[str]:
        return text.split(None if self._separator == WHITESPACE else self._separator)

    def _parse(self, text: str, number: int) -> list[str] | None:
        """The cells, or None if the text ends inside quotes."""
        if self._separator == WHITESPACE:
            text = text.replace("\t", " ").strip()
        try:
            return next(csv.reader((text,), self._rules))
        except csv.Error:
            pass
        # Backslashes escape only where doubled quotes make no sense: they also end Windows paths.
        escape = "\\" if "\\" + self._quote in text else None
        try:
            cells = next(csv.reader((text + "\n",), self._rules, strict=False, escapechar=escape))
        except csv.Error as error:
            raise SVMStudioError(f"Line {number} cannot be split into cells: {error}.") from None
        return None if cells and cells[-1].endswith("\n") else cells

    def _run_on(self, line: Line, ahead: deque[Line], source: Iterator[Line]) -> list[str]:
        number, text = line
        joined = text
        for taken in range(_MOST_LINES_IN_A_CELL):
            if taken == len(ahead):
                if (following := next(source, None)) is None:
                    break
                ahead.append(following)
            joined += "\n" + ahead[taken][1]
            if self._quote not in ahead[taken][1]:
                continue
            try:
                cells = next(csv.reader((joined,), self._rules))
            except csv.Error as error:
                if "end of data" in str(error):
                    continue
                break
            for _ in range(taken + 1):
                ahead.popleft()
            self.multiline.append(number)
            return cells
        self.unclosed.append(number)
        return [cell.strip().strip(self._quote) for cell in self._split(text)]
