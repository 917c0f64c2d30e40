"""ARFF as Weka reads it, LIBSVM's kernel files, and encodings."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from svmstudio.data.read import source
from svmstudio.data.read.files import read_file, read_text
from tests.data.read.trees import NAMES, as_csv, class_counts, trees, warnings


def arff(*rows, kind="{oak,elm}", first="numeric"):
    header = f"@relation r\n@attribute a {first}\n@attribute class {kind}\n@data\n"
    return read_text(header + "\n".join(rows))


def labels(table):
    return [table.classes[label] if label >= 0 else None for label in table.labels]


@pytest.mark.parametrize(
    "kind",
    ["{oak elm}", "{ oak\telm, }", "{'oak' \"elm\"}", "{oak,elm} {0.5}", "{oak, % one\n elm}% two"],
)
@pytest.mark.parametrize(
    "rows",
    [
        ("1.5,oak% it's checked, twice", "2,elm %"),
        ("1.5 oak", "2\telm"),
        ("1.5 , 'oak',", "'2',,\"elm\""),
        ("{0 1.5}", "{0 2 1 elm}"),
        ("{ 0 1.5 , 1 'oak' } % x", "{0,2,1,elm}"),
    ],
)
def test_words_are_parted_by_commas_or_space(kind, rows):
    table = arff(*rows, kind=kind)
    assert (table.columns[0].values.tolist(), labels(table)) == ([1.5, 2], ["oak", "elm"])
    assert not table.doubtful


def test_weights_follow_dense_and_sparse_rows():
    table = arff("1,oak,{2}", "2 elm {3}", "{0 5, 1 elm} {4}", "{0 7},{ 0.5 }", "{}", "{} {6}")
    assert table.weights.tolist() == [2, 3, 4, 0.5, 1, 6]
    assert table.columns[0].values.tolist() == [1, 2, 5, 7, 0, 0]


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("'50% off'", "50% off"),
        (r"'50\% off'", "50% off"),
        (r"'a\tb\nc'", "a\tb\nc"),
        (r"'a\\n'", "a\\n"),
        (r'"it\'s \"x\""', 'it\'s "x"'),
        (r"'\101'", "A"),
        ("'{1}'", "{1}"),
        ("'}'", "}"),
        ("'?'", "?"),
        ("it's", "it's"),
    ],
)
@pytest.mark.parametrize("declared", [True, False])
def test_quotes_and_escapes(word, text, declared):
    kind = f"{{oak,{word}}}" if declared else "string"
    table = arff(f"1,{word}", f"{{1 {word}}}", "2,?", "?,oak", "4,oak", kind=kind)
    assert labels(table) == [text, text, None, "oak", "oak"]
    assert table.missing_cells == 2


def test_a_quoted_question_mark_that_is_not_declared_is_missing():
    table = arff("'?',oak", "2,'?'", "3,elm")
    assert (table.missing_cells, table.doubtful) == (2, False)


def test_an_undeclared_value_is_named_and_makes_no_class():
    table = arff("1,oak", "2,ash", "3,Elm", "4,elm")
    assert labels(table) == ["oak", None, "elm", "elm"]
    assert "does not declare, on line 6: 'ash'" in warnings(table)


def test_declared_values_that_differ_in_case_stay_apart():
    assert arff("1,Co", "2,CO", "3,Co", kind="{Co,CO}").classes == ("CO", "Co")


def test_what_hands_type_and_weka_refuses():
    table = arff("1,red oak", ",elm", "3,", kind="{red oak, elm}")
    assert labels(table) == ["red oak", "elm", None]
    assert_array_equal(table.columns[0].values, [1, np.nan, 3])


@pytest.mark.parametrize(
    ("pattern", "cell", "days"),
    [
        ("", "1970-02-03T12:00:00", 33.5),
        ("MM/dd/yyyy", "02/03/1970", 33),
        ("dd/MM/yyyy", "03/02/1970", 33),
        ("yy-MM-dd", "70-02-03", 33),
        ("yyyyMMddHH", "1970020306", 33.25),
        ("yyyy-MM", "1970-02", 31),
        ("yyyy", "1971", 365),
        ("yyyy.DDD", "1970.034", 33),
        ("HH:mm", "18:00", 0.75),
        ('"EEE, d MMMM yyyy h:mm a"', "'Tue, 3 February 1970 6:00 PM'", 33.75),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "1970-02-03T12:00:00.000+0600", 33.25),
    ],
)
def test_dates_follow_their_declared_pattern(pattern, cell, days):
    table = arff(f"{cell},oak", "?,elm", "{1 elm}", first=f"date {pattern}")
    assert table.is_date(0)
    assert_allclose(table.columns[0].values, [days, np.nan, 0])
    assert not table.doubtful


def libsvm(first_cells, matrix):
    return "\n".join(
        f"{row % 2} 0:{cell} " + " ".join(f"{i}:{value:g}" for i, value in enumerate(values, 1))
        for row, (cell, values) in enumerate(zip(first_cells, matrix, strict=True))
    )


POINTS = np.random.default_rng(0).normal(size=(12, 3))
KERNEL = POINTS @ POINTS.T


@pytest.mark.parametrize(
    "text",
    [
        libsvm(range(1, 13), KERNEL),
        libsvm(range(12, 0, -1), KERNEL[::-1]),
        libsvm(range(1, 4), KERNEL[:3, :3]),
        libsvm([9, 2, 5, 11], KERNEL[[8, 1, 4, 10]]),
    ],
    ids=["whole", "reordered", "tiny", "a fold"],
)
def test_a_precomputed_kernel_is_read_as_one(text):
    table = read_text(text)
    rows = table.dataset().stored_column.stored
    assert np.allclose(rows.values, KERNEL[rows.own, : rows.shape[1]], atol=1e-4)
    assert [notice.code for notice in table.notices] == ["precomputed_kernel"]


@pytest.mark.parametrize("text", [libsvm(range(1, 7), KERNEL[6:]), libsvm("???", KERNEL[:3])])
def test_a_kernels_test_file_cannot_be_learnt_from(text):
    (notice,) = read_text(text).notices
    assert (notice.code, notice.level) == ("kernel_not_for_training", "error")


@pytest.mark.parametrize(
    "text", [libsvm(range(1, 13), POINTS), libsvm([9, 2, 5], KERNEL[:3]), libsvm([1] * 12, KERNEL)]
)
def test_a_zero_based_file_is_read(text):
    assert read_text(text).dataset().columns[0].name == "x0"


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("mac-roman", "chêne hêtre"),
        ("mac-roman", "größer müde"),
        ("mac-roman", "élevé modéré"),
        ("cp1252", "niño adulto"),
        ("cp1252", "gefährdet gesund"),
        ("cp850", "größer müde"),
        ("cp1250", "żółty średni"),
        ("cp1253", "υγιής ασθενής"),
        ("cp1255", "בריא חולה"),
        ("cp1256", "سليم مريض"),
        ("koi8-r", "здоров болен"),
        ("cp874", "ปกติ ผิดปกติ"),
        ("cp932", "陽性 陰性"),
        ("cp949", "정상 불량"),
        ("big5", "良性 惡性"),
    ],
)
@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_older_encodings_are_read_and_a_word_is_shown(tmp_path, encoding, words, ending):
    first, second = words.split()
    text = as_csv([NAMES, *trees()]).replace("oak", first).replace("elm", second)
    (path := tmp_path / "trees.csv").write_bytes(text.replace("\n", ending).encode(encoding))
    table = read_file(path)
    assert class_counts(table) == {first: 15, second: 15}
    assert repr(first) in warnings(table)


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_accents_in_the_header_alone(tmp_path, encoding):
    names = ["Größe", "Länge", "Art"]
    (path := tmp_path / "trees.csv").write_bytes(as_csv([names, *trees()]).encode(encoding))
    assert [column.name for column in read_file(path).columns] == names


def test_a_character_cut_by_the_end_of_a_block_is_still_utf_8(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 7)
    (path := tmp_path / "trees.csv").write_bytes(
        as_csv([NAMES, *trees()]).replace("oak", "橡树").encode()
    )
    assert read_file(path).classes == ("elm", "橡树")


def test_indices_that_no_libsvm_line_lists_are_zeros_which_are_stored_once():
    columns = read_text("1 2:0.5 900:3\n-1 2:1.5 4:7\n").dataset().columns
    values = np.column_stack([column.values for column in columns])
    expected = np.zeros((2, 900))
    expected[:, [1, 3, 899]] = [0.5, 0, 3], [1.5, 7, 0]
    assert_array_equal(values, expected)
    assert np.shares_memory(columns[0].values, columns[500].values)
