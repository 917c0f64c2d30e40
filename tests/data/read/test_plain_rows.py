"""Reading many cells at once gives exactly what reading them one by one gives."""

import math
import random
import struct
import sys

import pytest

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read import grid_builder, source
from svmstudio.data.read.cells import numerals
from svmstudio.data.read.files import read_file, read_text
from svmstudio.data.read.formats import plain_rows
from svmstudio.data.read.formats.quoting import Splitter
from svmstudio.data.read.grid import JOINER
from svmstudio.data.read.grid_builder import GridBuilder

ODD_CELLS = [
    *("", " ", "NA", "?", "-", "-0", "+1", ".5", "5.", "007", "1e999", "inf", "1,5", "1.234.567"),
    *("12%", "3 kg", "#", "# note", "% x", "//", "c0", "C0", "Total", "größe", "橡树", "ſ", "'"),
    *('"', '""', '"a"', '" a "', '"a,b;c"', '"a, b"', '"a""b"', 'a"b', '"a"b', ' "a"', '"a" '),
    *('"a\nb"', '"\ta"', "'a'", "a b", " a", "a\t", "\xa0a", "a\u3000", "\x0ba", "a\x1f", "x" * 70),
]


def untidy_text(seed):
    rng = random.Random(seed)
    separator = rng.choice([",", ",", ";", "\t", "|", " ", "  ", ", ", " ; ", "\x1f", "§"])
    quote, mark = rng.choice(['"', '"', "'"]), rng.choice("..,")
    makers = [
        lambda: f"{rng.gauss(0, 9):.3f}".replace(".", mark),
        lambda: repr(rng.gauss(0, 1) * 10.0 ** rng.randint(-9, 9)).replace(".", mark),
        lambda: str(rng.randint(-3, 3)),
        lambda: rng.choice(["oak", "cedar", "élm"]),
        lambda: quote + rng.choice(["red oak", f"a{separator}b", " c", ""]) + quote,
    ]
    columns, odd = rng.choices(makers, k=rng.randint(1, 6)), rng.choice([0, 0.003, 0.02, 0.1])
    names = [f"c{i}" for i in range(len(columns))]
    rows = [names] * rng.randint(0, 1)
    for _ in range(rng.randint(10, 250)):
        row = [rng.choice(ODD_CELLS) if rng.random() < odd else make() for make in columns]
        others = [names, row[1:], [*row, "1"], [], [""] * len(row), ["", *row[1:]]]
        rows.append(rng.choice(others) if rng.random() < odd else row)
    rows += [["Total", *["9"] * len(names[1:])]] * rng.choice([0, 0, 1, 4])
    ending = rng.choice(["\n", "\n", "\r\n", f"{separator}\n"])
    return ending.join(map(separator.join, rows)) + rng.choice(["", ending])


def everything(read, what):
    try:
        table = read(what)
    except SVMStudioError as error:
        return str(error)
    return (
        [(c.name, c.kind, c.levels, c.values.tobytes()) for c in table.columns],
        [cells.pieces for cells in table.reading.grid.columns],
        [(t.notices, t.unreadable, sorted(t.spellings)) for t in table.reading.typed],
        (table.lines.tolist(), table.labels.tolist(), table.classes, table.roles),
        (table.options, table.notices),
    )


def one_by_one(read, what):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plain_rows, "_runs", lambda *_: {})
        patch.setattr(numerals, "_parse_bare", lambda *_: None)
        return everything(read, what)


def test_the_reference_files(shared_data):
    paths = [p for p in shared_data.glob("*/*") if p.suffix != ".json"]
    assert len(paths) > 50
    for path in paths:
        assert everything(read_file, path) == one_by_one(read_file, path), path.name


def test_untidy_tables(monkeypatch):
    monkeypatch.setattr("svmstudio.data.read.layout.table_start._HEAD_ROWS", 12)
    monkeypatch.setattr(source, "BLOCK_BYTES", 1500)
    monkeypatch.setattr(grid_builder, "PIECE_ROWS", 20)
    for seed in range(120):
        text = untidy_text(seed)
        assert everything(read_text, text) == one_by_one(read_text, text), seed


@pytest.mark.parametrize("line", ["{},oak,1.5", '{};"red; oak";', "{}, größe , NA", " {}  oak\t2"])
def test_usual_lines_are_not_split_one_by_one(monkeypatch, line):
    split, seen = Splitter.records, []

    def records(self, lines):
        for record in split(self, lines):
            seen.append(record[0])
            yield record

    monkeypatch.setattr(Splitter, "records", records)
    assert len(read_text("\n".join(line.format(row / 7) for row in range(1000)))) == 1000
    assert len(set(seen)) < 400


def test_every_space_that_python_strips_is_known():
    spaces = {char for char in map(chr, range(128, sys.maxunicode + 1)) if char.isspace()}
    assert spaces == set(plain_rows._OTHER_SPACES)


def test_columns_keep_cells_of_any_length():
    rng = random.Random(0)
    rows = [
        ["".join(rng.choices("aé橡 ", k=rng.randrange(40))) for _ in "abc"] for _ in range(5000)
    ]
    builder = GridBuilder(3)
    for line, row in enumerate(rows):
        builder.add(line, row)
    assert list(map(list, zip(*builder.finish()[0], strict=True))) == rows


def test_bare_numbers_are_rounded_as_float_rounds_them():
    rng = random.Random(0)
    doubles = struct.unpack("3000d", rng.randbytes(24_000))
    cells = [f"{x:.{rng.randrange(30)}e}" for x in doubles if abs(x) < 1e308]
    cells += [str(rng.getrandbits(rng.randrange(1, 200))) for _ in range(3000)]
    # Halfway between two floats, and just beside that.
    cells += [f"{2**53 + n}{end}" for n in range(9) for end in ("", ".0", f".{'0' * 900}1")]
    cells += [str(sign * (2**63 + 2**10 + n)) for n in (-1, 0, 1) for sign in (1, -1)]
    cells += ["-0", "0", "-0.0", "1e-0", "1e-999", "2.4703282292062328e-324", "1E+5"]
    values, others = numerals.parse_plain(JOINER.join([*cells, "NA", ""]), ".")
    assert others == ["NA", ""]
    assert [x.hex() for x in values.tolist()] == [
        x.hex() for x in (*map(float, cells), *[math.nan] * 2)
    ]
