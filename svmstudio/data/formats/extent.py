"""Refuses a workbook whose filled cells span too much, before the library loads it.

The library holds a sheet as a full rectangle, so one far-off cell could use up all memory.
"""

import re
import struct
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

import numpy as np

from svmstudio.data import limits
from svmstudio.data.source import BLOCK_BYTES, OLD_OFFICE_MAGIC, ZIP_MAGIC, Source
from svmstudio.tasks import Task

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]*>')
# Formula, MulRk, RString, LabelSst, Number, Label, BoolErr and Rk all begin with row and column.
_XLS_CELLS = {0x0006, 0x00BD, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E}
_XLS_SHEET_START, _XLS_PASSWORD = 0x0809, 0x002F
_LAST_SECTOR = 0xFFFFFFFA


def check_extent(source: Source) -> None:
    if source.head(4) == OLD_OFFICE_MAGIC:
        _check_xls(_workbook_stream(b"".join(source.blocks())), source.task)
    elif source.head(4) == ZIP_MAGIC:
        _check_archive(source)


def _check_archive(source: Source) -> None:
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        for name in archive.namelist():
            is_sheet = name.startswith("xl/worksheets/") and name.endswith(".xml")
            if is_sheet or name == "content.xml":
                with archive.open(name) as part:
                    (_check_xlsx if is_sheet else _check_ods)(_blocks(part, source.task))


def _blocks(part: IO[bytes], task: Task) -> Iterator[bytes]:
    while block := part.read(BLOCK_BYTES):
        task.check()
        yield block


def _check_xlsx(blocks: Iterator[bytes]) -> None:
    rows = columns = 0
    block = b""
    for fresh in blocks:
        block = block[-200:] + fresh
        if found := _FILLED_CELL.findall(block):
            letters, numbers = zip(*found, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            columns = max(columns, *map(_column_number, set(letters)))
            limits.check_shape(rows - 1, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _check_ods(blocks: Iterator[bytes]) -> None:
    """Cells have no address here: runs of equal rows and cells are written once, with a count."""
    row = column = widest = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, widest
        if tag in ("table:table-cell", "table:covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes or "table:formula" in attributes:
                widest = max(widest, column)
                limits.check_shape(row - 1, widest)
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag == "table:table":
            row = widest = 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for block in blocks:
        parser.Parse(block)


def _check_xls(stream: bytes, task: Task) -> None:
    place = rows = columns = 0
    while place + 8 <= len(stream):
        kind, length, row, column = struct.unpack_from("<4H", stream, place)
        place += 4 + length
        if kind == _XLS_PASSWORD:
            return  # What follows is encrypted, and the library says so.
        if kind == _XLS_SHEET_START:
            rows = columns = 0
        elif kind in _XLS_CELLS and (row > rows or column >= columns):
            rows, columns = max(rows, row), max(columns, column + 1)
            limits.check_shape(rows, columns)
            task.check()


def _workbook_stream(content: bytes) -> bytes:
    """The records of an .xls, which lie in a chain of sectors of a Compound File."""
    size = 1 << struct.unpack_from("<H", content, 30)[0]
    directory, _, small, small_table, _, more, _ = struct.unpack_from("<7I", content, 48)

    def sector(number: int) -> bytes:
        return content[(number + 1) * size : (number + 2) * size]

    def numbers(packed: bytes) -> list[int]:
        return list(np.frombuffer(packed, "<u4").tolist())

    def chain(first: int, links: list[int]) -> Iterator[int]:
        for _ in links:  # A damaged chain may be a loop.
            if first >= len(links):
                return
            yield first
            first = links[first]

    table_sectors = numbers(content[76:512])
    while more < _LAST_SECTOR and len(table_sectors) * size < 2 * len(content) + 109 * size:
        *listed, more = numbers(sector(more))
        table_sectors += listed
    links = numbers(b"".join(sector(n) for n in table_sectors if n < _LAST_SECTOR))

    def stream(first: int) -> bytes:
        return b"".join(map(sector, chain(first, links)))

    entries = stream(directory)
    for place in range(0, len(entries) - 127, 128):
        name = entries[place : place + 64].decode("utf-16-le", "replace").partition("\0")[0]
        first, length = struct.unpack_from("<2I", entries, place + 116)
        if name in ("Workbook", "Book"):
            if length >= small:
                return stream(first)[:length]
            # Short streams share the first entry's, in pieces of 64 bytes.
            shared = stream(struct.unpack_from("<I", entries, 116)[0])
            pieces = chain(first, numbers(stream(small_table)))
            return b"".join(shared[64 * n : 64 * n + 64] for n in pieces)[:length]
    return b""
