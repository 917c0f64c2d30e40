"""Untidy tables on which a careless split would flatter the model. Their labels are noise."""

import csv

import numpy as np
import pytest

from svmstudio.cli import main

NEAREST = ("--model", "knn", "--set", "n_neighbors=1", "--folds", "5")


def write(path, header, rows):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return path


def noise(count, seed=0):
    rng = np.random.default_rng(seed)
    return [[*rng.normal(size=4).round(3), rng.choice(["no", "yes"])] for _ in range(count)]


def held_out(path):
    with path.open() as file:
        return {int(row["line"]) - 2 for row in csv.DictReader(file)}


@pytest.mark.parametrize(
    ("count", "spell"),
    [
        (200, lambda who, visit: f"{1000 + who}{'b' * (who % 10 == 0)}"),
        (200, lambda who, visit: f"{1000 + who}{'bB'[visit % 2] * (who % 10 == 0)}"),
        (1100, lambda who, visit: f"{'Pp'[visit == 0 and who % 3 == 0]}{who}"),
    ],
    ids=["letters among numbers", "in either case", "too many for a category"],
)
def test_a_subject_stays_whole_however_its_name_is_typed(report, tmp_path, count, spell):
    rng = np.random.default_rng(1)
    rows = [
        [spell(who, visit), *(cells + rng.normal(0, 0.01, 4)).round(3), label]
        for who, (*cells, label) in enumerate(noise(count))
        for visit in range(3)
    ]
    path, said = write(tmp_path / "t.csv", "patient_id,a,b,c,d,class", rows), tmp_path / "p.csv"
    for flags in ((), ("--group", "patient_id")):
        found = report("evaluate", path, *NEAREST, *flags, "--hold-out=0.3", "--predictions", said)
        tested = held_out(said)
        assert found["group"] == "patient_id"
        assert len(tested) == 3 * len({row // 3 for row in tested})


def test_a_test_file_with_a_lettered_subject_of_the_training_file(report, tmp_path):
    rows = [[f"{1000 + n // 3}{'b' * (n < 3)}", *row] for n, row in enumerate(noise(150))]
    path = write(tmp_path / "t.csv", "patient_id,a,b,c,d,class", rows)
    for name, shared in (("1000B", True), ("1001", True), ("1000", False), ("1000c", False)):
        rows = [[name if n else 5000, *row] for n, row in enumerate(noise(9, seed=1))]
        test = write(tmp_path / "u.csv", "patient_id,a,b,c,d,class", rows)
        found = report("fit", path, "--group", "patient_id", "--test", test)
        assert ("groups_in_both" in found["notices"]) == shared


def test_copied_rows_stay_together_unless_told_not_to(report, tmp_path):
    path = write(tmp_path / "t.csv", "a,b,c,d,class", noise(150) * 2)
    found, parted = (report("evaluate", path, *NEAREST, *f) for f in ((), ("--group", "none")))
    assert (found["group"], "group_guessed" in found["notices"]) == ("copies", True)
    assert np.trace(found["confusion"]) / 300 == pytest.approx(0.5, abs=0.12)
    assert np.trace(parted["confusion"]) / 300 > 0.85
    assert report("evaluate", path, *NEAREST, "--group=copies")["confusion"] == found["confusion"]
    assert report("fit", path)["features"] == [*"abcd"]


def test_an_oversampled_class_counts_and_a_column_called_copies_stays_a_feature(report, tmp_path):
    rows = [[*row[:4], "no"] for row in noise(400)] + [[*r[:4], "yes"] for r in noise(15, 1)] * 3
    found = report("fit", write(tmp_path / "t.csv", "a,b,c,copies,class", rows))
    assert (found["group"], found["features"]) == ("copies (2)", [*"abc", "copies"])


def test_copies_are_found_among_many_columns_of_yes_and_no(report, tmp_path):
    cells = (np.random.default_rng(0).random((300, 30)) < 0.3).astype(int).tolist()
    rows = [[*flags, row[-1]] for flags, row in zip(cells, noise(300), strict=True)]
    header = ",".join([*(f"symptom{n}" for n in range(30)), "class"])
    found = report("evaluate", write(tmp_path / "t.csv", header, rows * 2), *NEAREST)
    assert found["group"] == "copies"
    assert np.trace(found["confusion"]) / 600 == pytest.approx(0.5, abs=0.1)


def stored_lines(holding, rows):
    """Those rows of a wide LIBSVM file, or of a kernel whose references are `rows` too."""
    rng = np.random.default_rng(0)
    labels, points = rng.integers(2, size=200), rng.normal(size=(200, 12))
    words = np.sort(rng.choice(10**6, (200, 12), replace=False) + 1)
    kernel = np.exp(-np.square(points[:, None] - points[rows]).sum(axis=2) / 4)
    for at, row in enumerate(rows, 1):
        cells = [(0, at), *enumerate(kernel[row], 1)]
        if holding == "sparse":  # A zero that is written out changes nothing.
            cells = [*zip(words[row], points[row], strict=True), (10**6 + at, 0)]
        yield " ".join([str(labels[row]), *(f"{index}:{value:.6g}" for index, value in cells)])


@pytest.mark.parametrize("holding", ["sparse", "kernel"])
def test_copies_stay_together_in_sparse_rows_and_in_a_kernel(report, tmp_path, holding):
    once, twice = tmp_path / "once.svm", tmp_path / "twice.svm"
    once.write_text("\n".join(stored_lines(holding, [*range(200)])))
    twice.write_text("\n".join(stored_lines(holding, [*range(150)] * 2)))
    found, parted = (report("evaluate", twice, "--C=100", *f) for f in ((), ("--group", "none")))
    assert (found["group"], report("fit", once)["group"]) == ("copies", None)
    assert np.trace(found["confusion"]) / 300 == pytest.approx(0.5, abs=0.12)
    assert np.trace(parted["confusion"]) / 300 > 0.85
    assert "rows_in_both" in report("fit", once, "--test", once)["notices"]


def test_sparse_rows_that_coincide_by_chance_are_no_copies(report, tmp_path):
    fields = np.random.default_rng(0).integers(1, 7, (700, 3)) + np.arange(3) * 10**6
    lines = (f"{a % 2} {a}:1 {b}:1 {c}:1" for a, b, c in fields)
    (path := tmp_path / "t.svm").write_text("\n".join(lines))
    assert report("fit", path)["group"] is None


def test_rows_that_coincide_by_chance_are_no_copies(report, tmp_path):
    rng = np.random.default_rng(0)
    rows = [[*rng.integers(4, size=4), rng.choice(["no", "yes"])] for _ in range(900)]
    path, test = (
        write(tmp_path / name, "a,b,c,d,class", part)
        for name, part in (("t.csv", rows[:700]), ("u.csv", rows[700:]))
    )
    found = report("fit", path, "--test", test)
    assert (found["group"], "rows_in_both" in found["notices"]) == (None, False)


def customers():
    """Nearly half are all zeros, and most of those leave."""
    rng = np.random.default_rng(0)
    idle = [[0, 0, 0, 0, "yes" if rng.random() < 0.9 else "no"] for _ in range(270)]
    active = [[*np.abs(row[:4]) + 1, "no" if n % 6 else "yes"] for n, row in enumerate(noise(330))]
    return [(idle + active)[n] for n in rng.permutation(600)]


def test_one_common_row_is_no_copy(report, tmp_path):
    rows, header = customers(), "a,b,c,d,class"
    first, second = (write(tmp_path / f"{n}.csv", header, rows[n::2]) for n in range(2))
    found = report("fit", first, "--test", second)
    assert (found["group"], "rows_in_both" in found["notices"]) == (None, False)
    found = report("evaluate", write(tmp_path / "twice.csv", header, rows * 2), "--folds=5")
    assert found["group"] == "copies"
    assert np.trace(found["confusion"]) / 1200 > 0.8


def test_copies_are_counted_among_the_rows_that_are_kept(tmp_path, capsys):
    rows = noise(150)
    path = write(tmp_path / "t.csv", "a,b,c,d,class", rows * 2)
    assert main(["inspect", str(path), "--where", "a > 0"]) == 0
    assert f" {sum(row[0] > 0 for row in rows)} rows repeat" in "".join(capsys.readouterr())


def test_a_class_of_one_copied_row_is_refused_with_the_way_out(tmp_path, capsys):
    path = write(tmp_path / "t.csv", "a,b,c,d,class", noise(150) * 2 + [[1, 2, 3, 4, "odd"]] * 12)
    assert main(["evaluate", str(path)]) == 1
    assert "Equal rows count as one" in capsys.readouterr().err


@pytest.mark.parametrize(("shared", "told"), [(0, False), (10, True), (100, True)])
def test_a_test_file_with_rows_of_the_training_file(report, tmp_path, shared, told):
    rows = [[["red", "blue"][n % 2], *row] for n, row in enumerate(noise(200))]
    path = write(tmp_path / "t.csv", "colour,a,b,c,d,class", rows[:100])
    again = [[colour.upper(), *rest] for colour, *rest in rows[100 - shared :][:100]]
    test = write(tmp_path / "u.csv", "colour,a,b,c,d,class", again)
    assert ("rows_in_both" in report("fit", path, "--test", test)["notices"]) == told


def test_dates_that_order_or_choose_the_rows_say_that_they_are_ambiguous(report, tmp_path):
    rows = [[f"{n % 12 + 1:02}/{n // 12 % 9 + 1:02}/2023", *r] for n, r in enumerate(noise(120))]
    path = write(tmp_path / "t.csv", "date,a,b,c,d,class", rows)
    assert "ambiguous_dates" not in report("fit", path)["notices"]
    for flags in (("--time", "date"), ("--where", "date < 2023-07-01")):
        assert "ambiguous_dates" in report("fit", path, *flags)["notices"]
        assert "ambiguous_dates" not in report("fit", path, *flags, "--no-day-first")["notices"]


def test_time_order_says_that_it_parts_subjects(report, tmp_path):
    rows = [[f"P{n}", visit, *row] for visit in range(4) for n, row in enumerate(noise(40))]
    path = write(tmp_path / "t.csv", "patient,visit,a,b,c,d,class", rows)
    assert "subjects_not_grouped" in report("fit", path, "--time", "visit")["notices"]
    asked = report("fit", path, "--time", "visit", "--group", "none")
    assert "subjects_not_grouped" not in asked["notices"]


def test_weights_that_are_shares_are_not_called_rows(report, tmp_path, capsys):
    rows = [[0.01, a, b, "yes" if a > 0 else "no"] for a, b, *_ in noise(100)]
    path = write(tmp_path / "t.csv", "sample_weight,a,b,class", rows)
    found = report("evaluate", path, "--C", "100")
    assert "small_weights" in found["notices"]
    assert main(["evaluate", str(path), "--C", "100"]) == 0
    assert f"By weight it picks {100 * found['called']:.0f}% of the rows" in capsys.readouterr().out
