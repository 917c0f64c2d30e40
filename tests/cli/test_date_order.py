"""Whether 01/02/2023 is in January or February is never settled in silence."""

import warnings
from datetime import date, timedelta

import pytest

from svmstudio import load_model
from svmstudio.cli import main
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read.files import read_file
from svmstudio.data.read.options import ReadOptions

DAYS = [date(2023, 1, 1) + timedelta(n) for n in range(0, 360, 3)]
ISO, US, EUROPEAN = "%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y"


@pytest.fixture
def sales(tmp_path):
    def write(**patterns):
        rows = [[*patterns, "x", "class"]]
        for n, day in enumerate(DAYS):
            cells = map(day.strftime, patterns.values())
            rows.append([*cells, str(n * 7 % 11), "early" if day.month < 7 else "late"])
        path = tmp_path / "sales.csv"
        path.write_text("\n".join(map(",".join, rows)))
        return path

    return write


def fitted(report, path):
    report("fit", path, "--use", "sold", "-o", saved := path.with_suffix(".json"))
    return load_model(saved)


def predicted(model, *dates):
    with warnings.catch_warnings(action="error"):
        return model.predict({"sold": dates, "x": [5] * len(dates)}).tolist()


@pytest.mark.parametrize(("sold", "month"), [(US, "%m/01/%Y"), (EUROPEAN, "01/%m/%Y")])
def test_a_column_that_fits_both_orders_follows_one_that_proves_its_own(sales, report, sold, month):
    expected = read_file(sales(month="%Y-%m-01")).columns[0].values
    path = sales(month=month, sold=sold)
    assert read_file(path).columns[0].values.tolist() == expected.tolist()
    notices = report("fit", path, "--use", "month")["notices"]
    assert notices & {"date_order", "ambiguous_dates"} == {"date_order"}
    assert predicted(fitted(report, path), date(2023, 11, 2).strftime(sold)) == ["late"]


def test_columns_that_disagree_settle_nothing(sales, report):
    path = sales(month="%m/01/%Y", sold=US, sent=EUROPEAN)
    assert "ambiguous_dates" in report("fit", path, "--use", "month")["notices"]


def test_a_guess_binds_only_where_its_column_is_used(sales, report, capsys):
    path = sales(month="%m/01/%Y", sold=ISO)
    (test := path.with_name("test.csv")).write_text("sold,x,class\n11/02/2023,5,late\n")
    assert "ambiguous_dates" in report("fit", path, "--use", "sold", "--test", test)["notices"]
    with pytest.warns(UserWarning, match="could have the day or the month first"):
        fitted(report, path).predict([["11/02/2023", 5]])
    assert main(["fit", str(path), "--where", "sold > 02/03/2023"]) != 0
    assert "could have the day or the month first" in capsys.readouterr().err
    assert read_file(path, ReadOptions(roles={"month": "feature"})).day_first is True


def test_rows_from_python_prove_their_order_or_get_a_warning(sales, report):
    model = fitted(report, sales(sold=ISO))
    assert predicted(model, "11/02/2023", "01/31/2023") == ["late", "early"]
    assert predicted(model, "11/02/2023", "31/10/2023") == ["early", "late"]
    assert predicted(model, "11/11/2023", "2023-02-11") == ["late", "early"]
    with pytest.warns(UserWarning, match="'11/02/2023', could have the day or the month first"):
        assert model.predict([["11/02/2023", 5]]).tolist() == ["early"]
    with pytest.raises(SVMStudioError, match="row 1, is not a date"):
        predicted(model, "soon")


@pytest.mark.parametrize(
    ("sold", "typed", "flags"),
    [
        (ISO, "02/13/2023", []),
        (ISO, "13/02/2023", []),
        (ISO, "02/12/2023", ["--no-day-first"]),
        (US, "02/12/2023", []),
        (EUROPEAN, "12/02/2023", []),
    ],
)
def test_a_condition_has_its_own_order_or_the_files(sales, report, sold, typed, flags):
    kept = report("fit", sales(sold=sold), "--where", f"sold > {typed}", *flags)["rows"]
    assert kept == sum(day > date(2023, 2, 13) for day in DAYS)


def test_a_condition_with_neither_is_refused(sales, capsys):
    assert main(["fit", str(sales(sold=ISO)), "--where", "sold > 02/03/2023"]) != 0
    assert "could have the day or the month first" in capsys.readouterr().err
