"""Headers of several rows, short headers, and rows of data that look like headers."""

import pytest

from svmstudio.data.read.files import read_text
from svmstudio.data.read.options import ReadOptions
from tests.data.read.trees import NAMES, as_csv, class_counts, features, trees, typed_rows, warnings

TAGS = [f'{{"ImportId":"QID{n}"}}' for n in (1, 2, 3)]
QUESTIONS = ["What is its height?", "What is its girth?", "Which tree is it?"]
WORDS = [
    [["low", "high"][i % 2], ["thin", "thick", "huge"][i % 3], row[2]]
    for i, row in enumerate(trees())
]


def read(rows, separator=","):
    text = as_csv(rows, separator)
    table = read_text(text)
    again = read_text(text, table.options)
    assert (features(again), typed_rows(again)) == (features(table), typed_rows(table))
    return table


@pytest.mark.parametrize("rows", [trees(), WORDS], ids=["numbers", "words"])
@pytest.mark.parametrize(
    "below",
    [
        [QUESTIONS, TAGS],
        [TAGS],
        [QUESTIONS],
        [["Height", "Girth", "Species"], TAGS],
        [["Höhe", "Umfang", "Baum"]],
        [["float", "float", "string"]],
        [["<dbl>", "<dbl>", "<chr>"]],
        [["m", "cm", ""]],
        [["-", "$", ""]],
        [["metres", "inches", "name"], ["numeric", "numeric", "factor"]],
        [["Response", "Response", "Response"]],
        [QUESTIONS, ["m", "cm", "-"], ["real", "real", "text"]],
    ],
    ids=lambda below: below[-1][0],
)
def test_rows_under_the_names_are_not_data(below, rows):
    table = read([NAMES, *below, *rows])
    assert (features(table), table.options.target) == (["height", "girth"], "tree")
    assert class_counts(table) == {"elm": 15, "oak": 15}


@pytest.mark.parametrize(
    "above",
    [
        QUESTIONS,
        ["float", "float", "string"],
        ["V1", "V2", "V3"],
        ["size", "size", "sort"],
        ["m", "cm", "-"],
    ],
)
def test_rows_above_the_names_are_not_the_names(above):
    table = read([above, NAMES, *trees()])
    assert (features(table), table.options.target, len(table)) == (["height", "girth"], "tree", 30)


@pytest.mark.parametrize(
    ("upper", "lower"),
    [
        (["leaf", "", "stem", "", "tree"], ["length", "width", "length", "width", ""]),
        (["leaf", "leaf", "stem", "stem", "tree"], ["length", "width", "length", "width", ""]),
        (["leaf", "", "stem", "", ""], ["length", "width", "length", "width", "tree"]),
        (["leaf", "", "stem", "", "tree"], ["length", "width", "length", "width", "tree"]),
    ],
)
def test_two_levels_of_names_are_put_together(upper, lower):
    table = read([["Field study"], upper, lower, *([a, b, b, a, kind] for a, b, kind in trees())])
    assert features(table) == ["leaf length", "leaf width", "stem length", "stem width"]
    assert (table.options.target, len(table)) == ("tree", 30)


def test_a_name_missing_from_the_lower_level_is_the_one_above():
    table = read([["size", "", "tree"], ["height", "girth", ""], *trees()])
    assert (features(table), table.options.target, len(table)) == (["height", "girth"], "tree", 30)


ORANGE = [[a, kind, i % 3, b, "uv"[i % 2]] for i, (a, b, kind) in enumerate(trees())]
ORANGE_NAMES = ["height", "tree", "site", "girth", "who"]


@pytest.mark.parametrize(
    "header",
    [
        [
            ORANGE_NAMES,
            ["continuous", "discrete", "discrete", "continuous", "string"],
            ["", "class", "", "", "meta"],
        ],
        [ORANGE_NAMES, ["c", "d", "d", "c", "d"], ["", "c", "", "", "i"]],
        [
            ORANGE_NAMES,
            ["c", "elm oak", "0 1 2", "c", "u v"],
            ["unit=m", "class", "", "", "ignore"],
        ],
        [["C#height", "cD#tree", "D#site", "girth", "m#who"]],
    ],
)
def test_oranges_types_and_roles_are_followed(header):
    table = read([*header, *ORANGE], "\t")
    assert (features(table), table.options.target) == (["height", "site", "girth"], "tree")
    assert (len(table), table.columns[2].kind, table.doubtful) == (30, "category", False)
    chosen = read_text(as_csv([*header, *ORANGE], "\t"), ReadOptions(target="who"))
    assert chosen.classes == ("u", "v")


@pytest.mark.parametrize("flags", [["class"], ["class", "", ""]])
def test_an_orange_table_of_words_whose_class_is_called_class(flags):
    table = read([["class", "a", "b"], ["d", "d", "d"], flags, *(row[::-1] for row in WORDS)], "\t")
    assert class_counts(table) == {"elm": 15, "oak": 15}


def test_letters_that_orange_uses_may_be_data():
    rows = [["cds"[i % 3], "dt"[i % 2], "cm"[i // 2 % 2]] for i in range(30)]
    assert len(read([["cap", "stalk", "class"], ["c", "d", "c"], ["c", "c", "c"], *rows])) == 32


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("width", [1, 2, 3])
@pytest.mark.parametrize("word", ["other", "absent"])
def test_a_first_row_of_words_that_recurs_is_data(header, width, word):
    rows = [[word if i % 7 == 0 else i % 3] * width + [row[2]] for i, row in enumerate(trees())]
    table = read([[*"abc"[:width], "tree"]] * header + rows)
    assert (class_counts(table), table.options.header) == ({"elm": 15, "oak": 15}, header)


def test_a_first_row_of_words_is_data_when_its_label_recurs():
    table = read([NAMES, ["tall", "wide", "oak"], *trees()[1:]])
    assert (features(table), class_counts(table)) == (["height", "girth"], {"elm": 15, "oak": 15})


def test_a_column_of_words_may_be_named_after_one_of_them():
    table = read([["height", "girth", "oak"], *WORDS])
    assert (len(table), table.options.target) == (30, "oak")


def test_a_header_that_is_repeated_with_its_units_is_still_the_header():
    header = [NAMES, ["m", "cm", "-"]]
    table = read([*header, *trees()[:15], *header, *trees()[15:]])
    assert (features(table), class_counts(table)) == (["height", "girth"], {"elm": 15, "oak": 15})


@pytest.mark.parametrize("separator", [",", " "])
@pytest.mark.parametrize(
    "row_name", [lambda i: f"St.{i}", lambda i: 2 * i + 1, lambda i: i * 37 % 101]
)
def test_a_header_without_a_name_for_the_row_names(row_name, separator):
    table = read([NAMES, *([row_name(i), *row] for i, row in enumerate(trees()))], separator)
    assert (features(table), table.options.target) == (["height", "girth"], "tree")


@pytest.mark.parametrize("order", [(2, 0, 1), (0, 1, 2)])
def test_a_header_without_a_name_for_the_classes(order):
    table = read([NAMES[:2], *([row[i] for i in order] for row in trees())])
    assert table.dataset().column("height").values[0] == float(trees()[0][0])
    assert (features(table), class_counts(table)) == (["height", "girth"], {"elm": 15, "oak": 15})
    assert "2 names" in warnings(table)


@pytest.mark.parametrize(
    "title", ["Tree survey, spring, final", "Trees,north,2024", "Logger,Site,Model,Serial"]
)
def test_a_title_as_wide_as_the_table_is_not_the_header(title):
    table = read_text(f"{title}\n{as_csv([NAMES, *trees()])}")
    assert (features(table), table.options.target, len(table)) == (["height", "girth"], "tree", 30)


def test_a_detail_above_two_columns_is_not_the_header():
    table = read([["Author", "Jane"], NAMES[::2], *(row[::2] for row in trees())])
    assert (features(table), len(table)) == (["height"], 30)


def test_a_row_of_words_is_data_when_it_recurs_only_as_a_whole():
    rows = [[i % 3, row[2]] if i % 5 else ["other", "ash"] for i, row in enumerate(trees())]
    assert class_counts(read([["grade", "tree"], *rows])) == {"ash": 6, "elm": 12, "oak": 12}
    assert len(read(rows)) == 30
    assert "taken for data" in warnings(read(rows))


def test_two_levels_beside_an_index_as_pandas_writes_them_to_a_sheet():
    header = [["", "size", "", "tree"], ["", "height", "girth", ""], []]
    table = read([*header, *([i, *row] for i, row in enumerate(trees()))])
    assert (features(table), table.options.target, len(table)) == (["height", "girth"], "tree", 30)
