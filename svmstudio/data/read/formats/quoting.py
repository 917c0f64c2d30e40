"""Splitting lines into cells by the rules of CSV. Where they fail, one row is spoilt, not all."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read import limits
from svmstudio.data.read.decode import Line
from svmstudio.data.read.grid import Record
from svmstudio.data.read.options import WHITESPACE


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
    """Notes the lines on which a quote is never closed, and those on which a row runs on.

    `multiline` gives the count of lines that such a row takes. In `swallowing` rows each of
    those lines would make a whole row, so their quotes may be stray ones that happen to pair up.
    """

    def __init__(self, dialect: Dialect) -> None:
        self._separator, self._quote = dialect.separator, dialect.quote
        self._wrapped = dialect.wrapped
        # The library's limit on a cell holds for the whole process, so it is only ever raised.
        csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_LINE_LENGTH))
        # Checked once here, not again for every line.
        self._rules = csv.reader(
            (), delimiter=self._separator, quotechar=self._quote, skipinitialspace=True, strict=True
        ).dialect
        self._hopeless_before = 0
        self._ahead: deque[Line] = deque()
        self.unclosed: list[int] = []
        self.multiline: dict[int, int] = {}
        self.swallowing: list[int] = []

    @property
    def has_read_ahead(self) -> bool:
        """Whether it holds lines that it has taken, but not yet given as records."""
        return bool(self._ahead)

    def records(self, lines: Iterable[Line]) -> Iterator[Record]:
        source = ((n, unwrap(text)) for n, text in lines) if self._wrapped else iter(lines)
        ahead = self._ahead
        while line := (ahead.popleft() if ahead else next(source, None)):
            number, text = line
            if self._quote not in text:
                cells = self._split(text)
            else:
                try:
                    cells = next(csv.reader((self._tidy(text),), self._rules))
                except csv.Error:
                    cells = self._run_on(line, source) or self._rescue(number, text)
            yield number, list(map(str.strip, cells))

    def _split(self, text: str) -> list[str]:
        return text.split(None if self._separator == WHITESPACE else self._separator)

    def _tidy(self, text: str) -> str:
        return text.replace("\t", " ").strip() if self._separator == WHITESPACE else text

    def _run_on(self, line: Line, source: Iterator[Line]) -> list[str] | None:
        """The row's cells, if it is valid with the lines that follow. If not, they are put back."""
        number, ahead, taken = line[0], self._ahead, [line]

        def texts() -> Iterator[str]:
            length = 0
            while True:
                length += len(taken[-1][1]) + 1
                yield self._tidy(taken[-1][1]) + "\n"
                if length > limits.MAX_LINE_LENGTH or number < self._hopeless_before:
                    return
                if (following := ahead.popleft() if ahead else next(source, None)) is None:
                    return
                taken.append(following)

        try:
            cells = next(csv.reader(texts(), self._rules))
        except csv.Error:
            # A quote left open on any of these lines would come to the same end.
            self._hopeless_before = max(self._hopeless_before, taken[-1][0])
            ahead.extendleft(reversed(taken[1:]))
            return None
        self.multiline[number] = len(taken)
        if all(len(self._split(text)) == len(cells) > 1 for _, text in taken):
            self.swallowing.append(number)
        return cells

    def _rescue(self, number: int, text: str) -> list[str]:
        # Backslashes escape only where doubled quotes make no sense: they also end Windows paths.
        escape = "\\" if "\\" + self._quote in text else None
        line = self._tidy(text) + "\n"
        try:
            cells = next(csv.reader((line,), self._rules, strict=False, escapechar=escape))
        except csv.Error as error:
            raise SVMStudioError(f"Line {number} cannot be split into cells: {error}.") from None
        if not (cells and cells[-1].endswith("\n")):
            return cells
        self.unclosed.append(number)
        return [cell.strip().strip(self._quote) for cell in self._split(text)]
