import pytest

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read.files import read_file
from svmstudio.data.read.options import LabelFile, ReadOptions

LABELS = ["cat", "dog", "dog", "cat", "cat", "dog"] * 2


@pytest.fixture
def labels_from(tmp_path):
    def read(lines, first="id"):
        table, labels = tmp_path / "table.csv", tmp_path / "labels.csv"
        rows = (f"{row + 1},{row * 1.5},{row * 7 % 5}.1" for row in range(len(LABELS)))
        table.write_text("\n".join([f"{first},a,b", *rows]))
        labels.write_text("\n".join(lines) + "\n")
        found = read_file(table, ReadOptions(labels=LabelFile(str(labels))))
        return [found.classes[label] if label >= 0 else None for label in found.labels]

    return read


def beside(header, ids):
    return [header, *(f"{id},{label}" for id, label in zip(ids, LABELS, strict=True))]


@pytest.mark.parametrize(
    ("header", "ids", "cause"),
    [
        ("ID,y", range(12, 0, -1), "'id' in different orders"),
        ("id,y", [f"{id}.0" for id in range(12, 0, -1)], "'id' in different orders"),
        ("id,y", range(3, 15), "different values of 'id'"),
    ],
)
def test_labels_of_other_rows_are_not_matched_by_position(labels_from, header, ids, cause):
    with pytest.raises(SVMStudioError, match=cause):
        labels_from(beside(header, ids))


def test_ids_in_another_spelling_are_the_same_rows(labels_from):
    assert labels_from(beside("ID,y", [f"{id}.0" for id in range(1, 13)])) == LABELS


@pytest.mark.parametrize("gap", ["", '""'])
@pytest.mark.parametrize("header", [[], ["species"], ["0"]])
def test_an_empty_line_is_a_missing_label(labels_from, header, gap):
    found = labels_from([*header, *LABELS[:7], gap, *LABELS[8:]])
    assert found == [*LABELS[:7], None, *LABELS[8:]]


@pytest.mark.parametrize("header", [",y", ",0", '"","x"'])
def test_the_row_numbers_of_pandas_and_r_are_no_label_but_tell_the_order(labels_from, header):
    assert labels_from(beside(header, range(1, 13)), first="") == LABELS
    with pytest.raises(SVMStudioError, match="different orders"):
        labels_from(beside(header, range(12, 0, -1)), first="")
