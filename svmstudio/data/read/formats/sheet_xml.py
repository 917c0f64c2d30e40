"""What the workbook library does not tell of a sheet: formulas never calculated, ODS merges."""

import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

from svmstudio.data.read.formats.extent import part_blocks
from svmstudio.data.read.source import ZIP_MAGIC, Source

# The first and the last cell, each as a row and a column from 0.
Range = tuple[tuple[int, int], tuple[int, int]]

_FORMULA_CELL = re.compile(
    rb'<(?:\w+:)?c r="([A-Z]+[0-9]+)"([^<>]*)><(?:\w+:)?f\b[^<>]*+'
    rb"(?:(?<=/)>|>[^<]*+</(?:\w+:)?f>)(?:<(?:\w+:)?v>([^<]*))?"
)
_CELL_END = re.compile(rb"(?s).*</(?:\w+:)?c>")


@dataclass
class SheetFacts:
    """`uncalculated` are the addresses of formulas that have no result stored."""

    merged: list[Range] = field(default_factory=list)
    uncalculated: list[str] = field(default_factory=list)


def is_ods(source: Source) -> bool:
    return "content.xml" in _part_names(source)


def sheet_facts(source: Source, sheet: str) -> SheetFacts:
    if not (parts := _part_names(source)):
        return SheetFacts()
    with source.open() as stream, zipfile.ZipFile(stream) as archive:

        def blocks(name: str) -> Iterator[bytes]:
            with archive.open(name) as part:
                yield from part_blocks(part, source.task)

        if "content.xml" in parts:
            return _of_ods(blocks("content.xml"), sheet)
        if "xl/workbook.xml" in parts and (part := _xlsx_part(archive.read, sheet)) in parts:
            recalculates = b"fullCalcOnLoad" in archive.read("xl/workbook.xml")
            return SheetFacts(uncalculated=_uncalculated(blocks(part), recalculates=recalculates))
    return SheetFacts()


def _part_names(source: Source) -> list[str]:
    """An old .xls is no archive, and has none."""
    if source.head(4) != ZIP_MAGIC:
        return []
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        return archive.namelist()


def _xlsx_part(read: Callable[[str], bytes], sheet: str) -> str:
    listed = ElementTree.fromstring(read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = next((each.attrib for each in listed if each.get("name") == sheet), {})
    ids = [value for key, value in attributes.items() if key.endswith("}id")]
    links = ElementTree.fromstring(read("xl/_rels/workbook.xml.rels"))
    target = next((link.get("Target", "") for link in links if link.get("Id") in ids), "")
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _uncalculated(blocks: Iterator[bytes], *, recalculates: bool) -> list[str]:
    """Some programs store no result. Others store 0 for all, and ask to have them recalculated."""
    empty, zero = [], []
    any_result = False
    rest = b""
    for fresh in blocks:
        whole = _CELL_END.match(fresh)
        block, rest = (rest + whole[0], fresh[whole.end() :]) if whole else (b"", fresh)
        if b"f>" not in block and b"f " not in block:
            continue
        for address, attributes, result in _FORMULA_CELL.findall(block):
            if result == b"0":
                zero.append(address.decode())
            elif result or b't="str"' in attributes:
                any_result = True
            else:
                empty.append(address.decode())
    return empty + zero if recalculates and not any_result else empty


def _of_ods(blocks: Iterator[bytes], sheet: str) -> SheetFacts:
    facts = SheetFacts()
    inside = False
    row = rows_read = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal inside, row, rows_read, column
        if tag == "table:table":
            inside, rows_read = attributes.get("table:name") == sheet, 0
        elif inside and tag == "table:table-row":
            row, column = rows_read, 0
            rows_read += int(attributes.get("table:number-rows-repeated", 1))
        elif inside and tag in ("table:table-cell", "table:covered-table-cell"):
            if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                facts.merged.append(((row, column), (row + height - 1, column)))
            if "table:formula" in attributes and "office:value-type" not in attributes:
                facts.uncalculated.append(f"{_letters(column)}{row + 1}")
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for block in blocks:
        parser.Parse(block)
    return facts


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
