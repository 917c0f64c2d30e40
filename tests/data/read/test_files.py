"""Encodings, packing, the other formats, limits and second files."""

import bz2
import gzip
import io
import lzma
import random
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.data.read import limits
from svmstudio.data.read.files import read_file, read_like, read_text
from svmstudio.data.read.options import ReadOptions
from tests.data.read.trees import typed_rows

CSV = b"x,colour,class\n" + b"1.5,red,a\n2.5,blue,b\n" * 10
LIBSVM = b"# made by hand\n+1 1:0.5 3:2 # first\n-1\n-1 qid:4 2:-1e2\n"
ARFF = rb"""% comment
@RELATION test
@attribute 'the size' NUMERIC
@attribute code {1, 2}
@attribute class{NA,
  'it\'s, ok'}
@DATA
1.5, 2, 'it\'s, ok' % comment
?,1,NA,{3}
{0 4, 2 "it's, ok"}
1,2
"""


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def workbook(**sheets):
    """A minimal .xlsx from {cell reference: value} for each sheet."""

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationship Id="{0}" Type="{1}/{2}" Target="{3}"/>'.format
    links = "".join(link(name, kind, "worksheet", f"worksheets/{name}.xml") for name in sheets)
    root = link("book", kind, "officeDocument", "xl/workbook.xml")
    members = {
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for name, cells in sheets.items():
        row = "".join(cell(place, value) for place, value in cells.items())
        members[f"xl/worksheets/{name}.xml"] = (
            f"<worksheet><sheetData><row>{row}</row></sheetData></worksheet>"
        )
    return zipped(members)


SHEET = {"B2": "Title", "B4": "x", "C4": "class", "B5": 1.234, "C5": 0, "B6": 2.0, "C6": 1}
SHEET |= {"B7": "oops", "C7": 1, "B8": 4.567, "C8": 0, "B9": 5.678, "C9": 0}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table"
        path.write_bytes(content)
        return path

    return save


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        *(
            (name, ("groß", "小"))
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")
        ),
        ("cp1252", ("café", "thé")),
        ("cp1252", ("Çerçevelik", "Ürgüp Sivrisi")),
        ("cp1252", ("groß", "klein")),
        ("cp1251", ("больной", "здоровый")),
        ("cp932", ("はい、そうです", "陰性の結果")),
        ("gb18030", ("合格产品", "有质量问题")),
    ],
)
def test_encodings(saved, encoding, labels):
    text = "x,class\n" + "".join(f"{i}.5,{labels[i % 2]}\n" for i in range(300))
    table = read_file(saved(text.encode(encoding)))
    assert table.classes == labels
    assert table.doubtful != encoding.startswith("utf")


def test_a_late_accent_decides_the_encoding(saved):
    assert "é" in read_file(saved(CSV + b"1,red,a\n" * 40_000 + b"1,red,\xe9\n")).classes


def test_undecodable_bytes_are_named(saved):
    table = read_file(saved(CSV + b"1,r\xe9d,a\n"), ReadOptions(encoding="utf-8"))
    assert "line 22" in table.notices[0].message


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"t.csv": data})]
)
def test_packed_files(saved, pack):
    assert typed_rows(read_file(saved(pack(CSV)))) == typed_rows(read_text(CSV.decode()))
    with pytest.raises(SVMStudioError, match="damaged"):
        read_file(saved(pack(CSV)[:-12]))


def test_libsvm(saved):
    table = read_file(saved(LIBSVM))
    assert typed_rows(table) == (
        ("+1", "0.5", "0", "2"),
        ("-1", "0", "0", "0"),
        ("-1", "0", "-1e2", "0"),
    )
    assert read_text("1 0:1 1:2\n0 1:3\n").dataset().column("x0").values.tolist() == [1, 0]


def test_arff(saved):
    table = read_file(saved(ARFF))
    dataset = table.dataset()
    assert_array_equal(dataset.column("the size").values, [1.5, np.nan, 4])
    assert dataset.column("code").levels == ("1", "2")
    assert [dataset.classes[label] for label in dataset.labels] == ["it's, ok", "NA", "it's, ok"]
    assert dataset.weights.tolist() == [1, 3, 1]
    assert "line 11" in table.notices[0].message


def test_workbook(saved):
    path = saved(workbook(notes={"A1": "Read me"}, data=SHEET, other={"A1": 7, "B1": "a"}))
    table = read_file(path)
    assert (table.options.sheet, table.classes) == ("data", ("0", "1"))
    assert_array_equal(table.columns[0].values, [1.234, 2, np.nan, 4.567, 5.678])
    assert table.lines.tolist() == [5, 6, 7, 8, 9]
    assert typed_rows(read_file(path, table.options.revised(sheet="3"))) == (("7", "a"),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n,,\n", "empty"),
        (b"x,y,class\n", "no rows"),
        (random.Random(0).randbytes(5000), "binary"),
        (bytes(5000), "binary"),
        (b"%PDF-1.7\n", "PDF"),
        (b'[{"x": 1}]', "JSON"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "'a.csv' and 'b.csv'"),
        (zipped({"xl/workbook.xml": "?"}), "workbook"),
        (workbook(far={"A1": 1, "XFD1000000": 1}), "50,000,000 cells"),
        (b"1 1:1\n0 99999999999:1\n", "an index above 2,000,000,000"),
        (b"1," * 100_000 + b"1\n", "100,000 columns"),
        (b"1,a\n" * 2_000_001, "2,000,000 rows"),
        (b"1 1:1\n0 1:1\n0 2:1 oops\n", "Line 3: 'oops'"),
        (b"1 1:1\n0 1:1 1:2\n", "Line 2"),
        (b"@relation r\n@attribute a relational\n", "Line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(saved, content, cause):
    with pytest.raises(SVMStudioError, match=cause):
        read_file(saved(content))


def test_the_size_limit_is_on_unpacked_bytes(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(SVMStudioError, match="unpacked"):
        read_file(saved(gzip.compress(CSV * 100)))


def test_the_limit_on_classes():
    def text(classes):
        return "x,class\n" + "".join(f"{i}.5,c{i % classes}\n" for i in range(900))

    assert len(read_text(text(200)).classes) == 200
    for header in ("x,class", "x,town"):
        with pytest.raises(SVMStudioError, match=f"'{header[2:]}' has more than 200"):
            read_text(text(201).replace("x,class", header))
    with_rival = "x,class,sex\n" + "".join(f"{i}.5,c{i % 201},{'fm'[i % 2]}\n" for i in range(900))
    assert "more than 200" in read_text(with_rival).notices[0].message
    unlabelled = read_text("x,z\n" + "".join(f"{i}.5,{i}.25\n" for i in range(900)))
    assert [notice.code for notice in unlabelled.notices] == ["no_label"]
    with pytest.raises(SVMStudioError, match="more than 200"):
        read_text(text(201), ReadOptions(target="class"))


def test_paths_that_are_not_files(tmp_path):
    for path, cause in ((tmp_path, "folder"), (tmp_path / "absent.csv", "absent.csv")):
        with pytest.raises(SVMStudioError, match=cause):
            read_file(path)


def test_progress_and_cancel(saved):
    path = saved(CSV + b"1.5,red,a\n" * 60_000)
    heard = []
    read_file(path, task=Task(lambda done, _: heard.append(done)))
    assert heard == sorted(heard)
    assert (len(heard) > 4, heard[-1]) == (True, 1)
    task = Task(lambda *_: task.cancel())
    with pytest.raises(Cancelled):
        read_file(path, task=task)


def test_a_second_file_takes_the_kinds_of_the_first(saved):
    training = read_text("zip,x,class\n01234,1.5,a\n98765,2.5,b\n")
    test = read_like(saved(b"Class;more;X;zip\nb;1;3,5;98765\n"), training).dataset()
    assert [column.name for column in test.columns] == ["x", "zip"]
    assert (test.column("zip").levels, test.column("x").values[0]) == (("98765",), 3.5)
    assert read_like(saved(b"98765,3.5,b\n"), training).classes == ("b",)
    with pytest.raises(SVMStudioError, match=r"lacks .*'zip'"):
        read_like(saved(b"x,class\n1,a\n"), training)


@pytest.mark.parametrize("line", [b"1 1:7\n", b"1 1:7 9:1\n"])
def test_libsvm_files_may_differ_in_width(saved, line):
    test = read_like(saved(line), read_text(LIBSVM.decode())).dataset()
    assert {c.name: c.values[0] for c in test.columns} == {"x1": 7, "x2": 0, "x3": 0}


def test_reading_imports_nothing_heavy():
    heavy = {"sklearn", "scipy", "numba", "chardet", "clevercsv", "python_calamine", "pyarrow"}
    code = f"import sys, svmstudio.data.read.files; print(sorted({heavy!r} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
