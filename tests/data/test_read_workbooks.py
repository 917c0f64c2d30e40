"""The older Excel format and OpenDocument."""

import io
import struct
import zipfile

import pytest
import xlwt

from svmstudio.data.read import read_file
from svmstudio.errors import SVMStudioError

ROWS = [("size", "town", "class"), *((i + 0.25, "Köln", "ab"[i % 2]) for i in range(300))]


def xls(far_cell=False):
    book = xlwt.Workbook()
    book.add_sheet("notes").write(0, 0, "Read me")
    sheet = book.add_sheet("data")
    for row, cells in enumerate(ROWS):
        for column, value in enumerate(cells):
            sheet.write(row, column, value)
    if far_cell:
        sheet.write(65_000, 255, 0.123456789)
    saved = io.BytesIO()
    book.save(saved)
    # Excel stops at 256 columns, but the record has room for more.
    return saved.getvalue().replace(*(struct.pack("<3H", 14, 65_000, c) for c in (255, 60_000)))


def ods(far_cell=False):
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{value}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    def row(cells, repeats=1):
        return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'

    # LibreOffice pads a formatted sheet to its full size like this.
    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    rows = "".join(row("".join(map(cell, cells)) + padding) for cells in ROWS)
    rows += row(padding, 1_000_000) + (row(padding + cell(1)) if far_cell else "")
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return saved.getvalue()


@pytest.fixture(params=[xls, ods])
def write(request):
    return request.param


def test_cells_are_read_as_saved(write, tmp_path):
    (path := tmp_path / "book").write_bytes(write())
    table = read_file(path)
    assert (table.options.sheet, table.classes, table.cell(299, 1)) == ("data", ("a", "b"), "Köln")
    assert table.columns[0].values.tolist() == [row[0] for row in ROWS[1:]]


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded(write, tmp_path):
    (path := tmp_path / "book").write_bytes(write(far_cell=True))
    with pytest.raises(SVMStudioError, match="more than 50,000,000 cells"):
        read_file(path)


@pytest.mark.parametrize("length", [20, 600, 5000])
def test_a_workbook_cut_short_is_a_clear_error(write, tmp_path, length):
    (path := tmp_path / "book").write_bytes(write()[:length])
    with pytest.raises(SVMStudioError, match=r"workbook|damaged"):
        read_file(path)
