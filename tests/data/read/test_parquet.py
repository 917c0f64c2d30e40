import datetime as dt
import decimal
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read import limits
from svmstudio.data.read.files import read_file, read_like, read_text
from svmstudio.data.read.formats import parquet
from svmstudio.data.read.options import ReadOptions
from tests.data.read.trees import features, warnings

TREES = ["oak", "elm", "oak", "elm"]


@pytest.fixture
def stored(tmp_path):
    def stored(columns, **settings):
        table = columns if isinstance(columns, pa.Table) else pa.table(columns)
        pq.write_table(table, path := tmp_path / "table", **settings)
        return path

    return stored


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.float16])
def test_numbers_keep_every_bit(stored, kind):
    values = np.random.default_rng(0).normal(size=9000).astype(kind)
    values[:4] = -0.0, np.nan, 1.234, np.finfo(kind).tiny
    table = read_file(stored({"x": values, "class": TREES * 2250}, row_group_size=5000))
    assert table.columns[0].values.tobytes() == values.astype(float).tobytes()
    assert (table.missing_cells, table.notices, table.lines[-1]) == (1, (), 9000)


@pytest.mark.parametrize(
    ("array", "kind", "cells"),
    [
        (pa.array([2**63 - 1, None, -5, 0]), "number", [str(2**63 - 1), "", "-5", "0"]),
        (pa.array([decimal.Decimal("1.250"), None] * 2), "number", ["1.250", ""] * 2),
        (pa.array([True, None, False, True]), "category", ["True", "", "False", "True"]),
        (pa.array(["NA", None, " é\0 ", "NA"]), "category", ["NA", "", "é", "NA"]),
        (pa.array(["007", "012"] * 2, pa.large_string()), "category", ["007", "012"] * 2),
        (pa.array(["3", None, "1", "3"]).dictionary_encode(), "category", ["3", "", "1", "3"]),
        (pa.array([b"a", b"\xff"] * 2), "category", ["a", "\\xff"] * 2),
        (pa.array([b"a", None] * 2, pa.binary(1)), "category", ["a", ""] * 2),
        (pa.array([dt.timedelta(minutes=1.51), None] * 2), "number", ["90.6", ""] * 2),
        (pa.array([dt.time(9, 30), None] * 2, "time32[ms]"), "category", ["09:30:00.000", ""] * 2),
        (pa.array([None] * 4, pa.string()), "number", [""] * 4),
        (pa.nulls(4), "number", [""] * 4),
    ],
)
@pytest.mark.parametrize("coded", [True, False])
def test_types(stored, array, kind, cells, coded):
    table = read_file(stored({"x": array, "class": TREES}, use_dictionary=coded))
    assert (table.columns[0].kind, list(table.reading.grid.columns[0])) == (kind, cells)
    assert np.isnan(table.columns[0].values).tolist() == [not cell for cell in cells]


def test_dates_are_days_since_1970_in_utc(stored):
    moments = pd.to_datetime(["1970-01-02 01:00", "1970-01-03 13:00", None, "1970-01-01 01:00"])
    columns = {"day": pa.array([1, 2, None, 0], pa.date32()), "class": TREES}
    table = read_file(stored(columns | {"at": moments.tz_localize("Etc/GMT-1").as_unit("ns")}))
    assert [table.is_date(0), table.is_date(2)] == [True, True]
    np.testing.assert_array_equal(table.columns[0].values, [1, 2, np.nan, 0])
    np.testing.assert_array_equal(table.columns[2].values, [1, 2.5, np.nan, 0])
    assert [table.cell(row, 2) for row in (0, 1)] == ["1970-01-02", "1970-01-03 12:00:00"]


def test_pandas_categories_and_index(stored):
    frame = pd.DataFrame({"zone": pd.Categorical([3, 1, 3, 2]), "class": TREES}, [0.5, 9, 2, 7])
    table = read_file(stored(pa.Table.from_pandas(frame)))
    assert (features(table), table.columns[0].levels) == (["zone"], ("1", "2", "3"))


def test_a_struct_is_its_fields_and_a_list_is_left_out(stored):
    places = [{"at": {"x": 1.5}, "tags": ["a"]}, None] * 2
    table = read_file(stored({"place": places, "sizes": [[1, 2]] * 4, "class": TREES}))
    assert [column.name for column in table.columns] == ["place.at.x", "class"]
    np.testing.assert_array_equal(table.columns[0].values, [1.5, np.nan] * 2)
    assert "'place.tags' and 'sizes'" in warnings(table)
    with pytest.raises(SVMStudioError, match="no column of single values"):
        read_file(stored({"sizes": [[1, 2]]}))


def test_repeated_names_and_text_that_is_stored_by_differences(stored):
    twice = pa.table([[1.5, 2, 3, 4], ["a", "a", "b", "b"], TREES], ["x", "x", "class"])
    encoding = {"class": "DELTA_BYTE_ARRAY"}
    table = read_file(stored(twice, use_dictionary=False, column_encoding=encoding))
    assert [(c.name, c.kind) for c in table.columns[:2]] == [("x", "number"), ("x (2)", "category")]
    assert table.classes == ("elm", "oak")


def test_a_test_file_has_the_training_tables_missing_spellings(stored):
    training = read_text("soil,class\nclay,oak\n?,elm\nsand,oak\nclay,elm\n")
    test = read_like(stored({"class": TREES, "soil": ["?", "clay", None, "sand"]}), training)
    assert np.isnan(test.dataset().columns[0].values).tolist() == [True, False, True, False]


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_a_large_table_is_refused_before_any_row_is_read(stored, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    monkeypatch.delattr(parquet, "_parts")
    with pytest.raises(SVMStudioError, match="too large"):
        read_file(stored({"x": [1, 2, 3, 4], "class": TREES}))


def test_one_long_text_in_every_row_is_refused_before_it_is_spelt_out(stored):
    column = pa.DictionaryArray.from_arrays(np.zeros(4000, np.int32), ["a" * 10_000_000])
    with pytest.raises(SVMStudioError, match="too large"):
        read_file(stored({"x": column}, store_schema=False))


def test_no_spoilt_byte_of_the_footer_aborts_the_process(stored):
    path, refused = stored({"class": TREES}, store_schema=False), 0
    whole = path.read_bytes()
    for at in range(len(whole) - 8 - int.from_bytes(whole[-8:-4], "little"), len(whole)):
        path.write_bytes(whole[:at] + b"\0" + whole[at + 1 :])
        try:
            read_file(path)
        except SVMStudioError:
            refused += 1
    assert refused > 20


def test_clear_errors(stored, monkeypatch):
    with pytest.raises(SVMStudioError, match="no rows"):
        read_file(stored({"x": pa.array([], "int8")}))
    path = stored({"class": TREES})
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(SVMStudioError, match="cannot be read as Parquet"):
        read_file(path)
    with pytest.raises(SVMStudioError, match="cannot be read as Parquet"):
        read_text("a,b\n1,2", ReadOptions(format="parquet"))
    assert features(read_text("PAR1,class\n1.5,a\n2.5,b")) == ["PAR1"]
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SVMStudioError, match=r"-m pip install .\.\[parquet\]"):
        read_file(path)
