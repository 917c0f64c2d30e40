import numpy as np
import pytest

from svmstudio.cli import main

QUICK = ("--C", "1,10", "--gamma", "0.1,1", "--no-refine")


@pytest.fixture
def visits(shared_data):
    return shared_data / "cases" / "visits.csv"


@pytest.fixture
def rare(tmp_path):
    rng = np.random.default_rng(0)
    lines = [
        f"{rng.normal(2 * (i < 30)):.3f},{rng.normal():.3f},{'bad' if i < 30 else 'good'}"
        for i in range(150)
    ]
    (tmp_path / "rare.csv").write_text("\n".join(["a,b,class", *lines]))
    return tmp_path / "rare.csv"


def test_every_command_groups_repeated_subjects_unless_told_not_to(report, visits, tmp_path):
    for flags, group in (((), "patient"), (("--group", "none"), None)):
        inspected, fitted = report("inspect", visits, *flags), report("fit", visits, *flags)
        drawn = report("plot", visits, *flags, "-o", tmp_path / "plot.png")
        assert inspected["group"] == fitted["group"] == group
        assert inspected["columns"][0]["used"] == ("patient" in fitted["features"]) == (not group)
        for found in (inspected, fitted, drawn):
            assert ("group_guessed" in found["notices"]) == bool(group)


def test_random_labels_by_patient_score_near_a_half(report, visits):
    found = report("tune", visits, *QUICK, "--hold-out", "0.5", "--nested")
    scores = found["best"]["score"], found["logistic_score"], found["test_score"]
    assert [*scores, found["nested_score"]] == pytest.approx([0.5] * 4, abs=0.2)
    assert report("tune", visits, *QUICK, "--group", "none")["best"]["score"] > 0.99


def test_a_test_file_needs_no_group_column_and_is_told_if_it_shares_groups(
    report, visits, tmp_path
):
    assert "groups_in_both" in report("fit", visits, "--test", visits)["notices"]
    lines = [line.split(",", 1)[1] for line in visits.read_text().splitlines()]
    (tmp_path / "test.csv").write_text("\n".join(lines))
    assert report("fit", visits, "--test", tmp_path / "test.csv")["test_rows"] == 600


def test_the_positive_class_is_the_second_unless_chosen(report, rare, capsys):
    usual = report("tune", rare, *QUICK, "--metric", "f1")
    chosen = report("tune", rare, *QUICK, "--metric", "f1", "--positive", "BAD")
    assert (usual["positive"], chosen["positive"]) == ("good", "bad")
    assert chosen["best"]["score"] < 0.8 < usual["best"]["score"]
    assert ["positive_is_common" in each["notices"] for each in (usual, chosen)] == [True, False]
    main(["tune", str(rare), *QUICK, "--metric", "f1"])
    printed = capsys.readouterr().out
    assert "F1 of 'good'" in printed
    assert "--positive=bad" in printed


def test_a_saved_model_keeps_its_positive_class_for_predict(report, rare, tmp_path):
    recalls = {}
    for flags in ((), ("--positive", "bad")):
        report("fit", rare, *flags, "-o", tmp_path / "model.json")
        found = report("predict", tmp_path / "model.json", rare)
        recalls[found["positive"]] = found["recall"]
    said = np.array(found["predictions"])
    assert recalls == {"bad": np.mean(said[:30] == "bad"), "good": np.mean(said[30:] == "good")}


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        (("--positive", "ugly"), 1, "the classes are 'bad' and 'good'"),
        (("--group", "class"), 1, "cannot also be the group"),
        (("--hold-out", "25"), 2, "between 0 and 1"),
        (("--hold-out", "25%", "--test", "other.csv"), 2, "not both"),
        (("--metric", "luck"), 2, "must be one of"),
    ],
)
def test_a_wrong_option_is_named(rare, capsys, flags, status, cause):
    assert main(["tune", str(rare), *flags]) == status
    assert cause in capsys.readouterr().err
