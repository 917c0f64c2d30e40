"""Inputs that once took minutes, overflowed, or came back whole in their error."""

import pytest

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read.files import read_text
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.table.question import Condition, Question
from svmstudio.learners.svm.kernels.expression import parse_kernel

LONG = 1_000_000
pytestmark = pytest.mark.filterwarnings("error")


def where(text):
    return read_text("a,class\n1,u\n2,v", ReadOptions(question=Question((Condition.parse(text),))))


def test_a_long_cell_that_starts_as_a_formula_does():
    assert read_text(f"a,class\n={'a' * LONG},u\n=b,v\n=b,u").roles == ("feature", "label")


@pytest.mark.parametrize(
    ("pattern", "cell"), [("bc" * 15, "a" * 60), ("y1M1d1H1h1m1s1S1D", "1" * 80)]
)
def test_a_date_pattern_of_many_fields(pattern, cell):
    table = read_text(f"@relation r\n@attribute d date {pattern}\n@data\n{cell}!")
    assert table.cell(0, 0) == f"{cell}!"


def test_the_largest_numbers():
    rows = "".join(f"{(-1) ** row}e308,1.{row}e308\n" for row in range(8))
    table = read_text(f"a,b\n{rows}", ReadOptions(target="b", question=Question(cuts="median")))
    assert table.classes == ("up to 1.35e+308", "over 1.35e+308")


@pytest.mark.parametrize(
    ("parse", "start", "repeated", "cause"),
    [
        (where, "a!", " ", "not a condition"),
        (where, "a = 0.", "3", "No row has"),
        (lambda text: where(f"{text} = 1"), "", "b", "no column"),
        (parse_kernel, "rbf + ", "b", "is not a kernel"),
    ],
)
def test_an_error_stays_short(parse, start, repeated, cause):
    with pytest.raises(SVMStudioError, match=cause) as caught:
        parse(start + repeated * LONG + "1")
    assert len(str(caught.value)) < 600
