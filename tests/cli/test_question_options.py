"""Shaping the question on the command line, against pandas and scikit-learn."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.cli import main
from svmstudio.cli.arguments import parse_arguments
from svmstudio.cli.tables import read_labelled
from svmstudio.data.table.question import Condition
from svmstudio.storage.exports.command_text import fit_command
from svmstudio.storage.exports.script_text import sklearn_script
from svmstudio.storage.model.file import open_model

FEATURES = ["weight", "power"]
ONLY = ("--ignore", "origin", "--ignore", "year")


def cars(seed, heavier=0.0):
    dice = np.random.default_rng(seed)
    weight, power = dice.normal(heavier, 1, 121).round(3), dice.normal(size=121).round(3)
    return pd.DataFrame(
        {
            "id": [f"car{seed}-{i}" for i in range(121)],
            "mileage": (25 - 3 * weight - 2 * power + dice.normal(0, 3, 121)).round(1),
            "weight": weight,
            "power": power,
            "year": np.where(dice.random(121) < 0.1, np.nan, dice.integers(70, 76, 121)),
            "sold": pd.Timestamp("2020-01-01") + pd.to_timedelta(dice.integers(0, 240, 121), "h"),
            "origin": dice.choice(["EU", "US", "Asia", "a, b"], 121),
        }
    )


TRAIN, TEST = cars(0), cars(1, heavier=1.0)


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, frame in (("train", TRAIN), ("test", TEST)):
        frame.to_csv(f"{name}.csv", index=False)
        frame[["id", *FEATURES]].to_csv(f"x{name}.csv", index=False)
        frame[["origin"]].to_csv(f"y{name}.csv", index=False)
    both = pd.concat([TRAIN, TEST]).sample(frac=1, random_state=0)
    both[["id", "mileage", "origin"]].to_csv("keyed.csv", index=False)


@pytest.fixture
def report(capsys):
    def report(*arguments):
        assert main([*arguments, "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return report


@pytest.fixture
def refusal(capsys):
    def refusal(*arguments):
        assert main(list(arguments)) in (1, 2)
        return capsys.readouterr().err

    return refusal


@pytest.mark.parametrize(("model", "peer"), [("svm", SVC()), ("lda", LinearDiscriminantAnalysis())])
def test_later_files_are_cut_at_the_training_median(report, model, peer):
    median = TRAIN.mileage.median()
    assert (TRAIN.mileage == median).any()
    assert TEST.mileage.median() < median - 1
    pipeline = make_pipeline(StandardScaler(), peer).fit(TRAIN[FEATURES], TRAIN.mileage > median)
    right = pytest.approx(pipeline.score(TEST[FEATURES], TEST.mileage > median))
    flags = ("--target", "mileage", "--cut", "median", *ONLY, "--model", model)
    fitted = report("fit", "train.csv", *flags, "--test", "test.csv", "-o", "model.json")
    assert fitted["classes"] == [f"up to {median:g}", f"over {median:g}"]
    assert (fitted["features"], fitted["test_accuracy"]) == (FEATURES, right)
    assert report("predict", "model.json", "test.csv")["accuracy"] == right
    assert report("predict", "model.json", "test.csv", "--cut", "median")["accuracy"] == right
    assert json.loads(Path("model.json").read_text())["version"] == 2


def test_a_value_on_a_cut_goes_to_the_lower_class_and_the_median_is_of_the_kept_rows(report):
    low, high = np.sort(TRAIN.mileage)[[30, 90]]
    found = report("inspect", "train.csv", "--target", "mileage", "--cut", f"{high},{low}")
    counts = pd.cut(TRAIN.mileage, [-np.inf, low, high, np.inf]).value_counts(sort=False)
    assert list(found["classes"].values()) == counts.tolist()
    flags = ("--target", "mileage", "--cut", "median", "--where", "weight > 0")
    assert report("inspect", "train.csv", *flags)["cuts"] == [
        TRAIN.mileage[TRAIN.weight > 0].median()
    ]


CONDITIONS = [
    (["year>=73"], TRAIN.year >= 73),
    (["YEAR != 73"], (TRAIN.year != 73) & TRAIN.year.notna()),
    (['year = ""'], TRAIN.year.isna()),
    (["origin = eu"], TRAIN.origin == "EU"),
    (["origin != 'a, b'", "power > -0.5"], (TRAIN.origin != "a, b") & (TRAIN.power > -0.5)),
    (["sold <= 2020-01-05"], TRAIN.sold < "2020-01-06"),
    (["sold > 2020-01-05 12:00"], TRAIN.sold > "2020-01-05 12:00"),
    (["id != car0-3"], TRAIN.id != "car0-3"),
]
CUT = ["--target", "mileage", "--cut", "25"]


@pytest.mark.parametrize(("conditions", "rows"), CONDITIONS)
def test_conditions_keep_the_rows_that_pandas_keeps(report, conditions, rows):
    found = report("inspect", "train.csv", *CUT, *(f"--where={text}" for text in conditions))
    assert found["rows"] == rows.sum()
    assert found["classes"]["over 25"] == (TRAIN.mileage[rows] > 25).sum()


@pytest.mark.parametrize("parts", [("a<b", "<", "3"), ("pay", "=", "<=50K"), ("x", "!=", "")])
def test_a_condition_reads_back(parts):
    assert Condition.parse(str(Condition(*parts))) == Condition(*parts)


def test_later_files_are_merged_dropped_and_filtered_alike(report):
    flags = ("--target", "origin", "--merge", "eu,US=West", "--drop-class", "a, b")
    flags += ("--where", "power < 1", "--test", "test.csv")
    fitted = report("fit", "train.csv", *flags, "-o", "model.json")
    rows = TEST[(TEST.origin != "a, b") & (TEST.power < 1)]
    assert (fitted["classes"], fitted["test_rows"]) == (["Asia", "West"], len(rows))
    said = report("predict", "model.json", "test.csv", "--where", "power < 1")
    assert (said["rows"], said["labelled_rows"]) == ((TEST.power < 1).sum(), len(rows))
    names = np.array(said["predictions"])[(TEST.origin != "a, b")[TEST.power < 1]]
    right = (names == rows.origin.replace({"EU": "West", "US": "West"})).mean()
    assert said["accuracy"] == fitted["test_accuracy"] == pytest.approx(right)
    every = report("fit", "train.csv", *flags, "--test-where", "all")
    assert every["test_rows"] == (TEST.origin != "a, b").sum()


def test_labels_by_position_and_by_key_give_the_model_of_one_file(report):
    flags = ("--target", "origin", "--ignore", "year", "--ignore", "mileage", "--test", "test.csv")
    whole = report("fit", "train.csv", *flags)
    for labels in (
        ("--labels", "ytrain.csv", "--test-labels", "ytest.csv"),
        ("--labels", "keyed.csv", "--key", "id", "--target", "origin"),
    ):
        joined = report("fit", "xtrain.csv", *labels, "--test", "xtest.csv", "-o", "model.json")
        for key in ("target", "features", "objective", "test_accuracy"):
            assert joined[key] == whole[key]
    said = report("predict", "model.json", "xtest.csv", "--labels", "ytest.csv")
    assert said["accuracy"] == whole["test_accuracy"]


def test_a_row_skipped_in_the_file_of_labels_is_named_and_shifts_no_label(refusal):
    header, *rows = TRAIN[["mileage", "origin"]].to_csv(index=False).splitlines()
    rows[50] += ",one too many"
    Path("y.csv").write_text("\n".join([header, *rows]))
    message = refusal("fit", "xtrain.csv", "--labels", "y.csv", "--target", "origin")
    assert "y.csv has 120" in message
    assert "line 52" in message


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("train.csv --target mileage", "--target mileage --cut median"),
        ("train.csv --target origin --cut median", "only numbers can be cut"),
        ("train.csv --target mileage --cut 1000", "only the class 'up to 1000'"),
        ("train.csv --target mileage --cut nan", "finite"),
        ("train.csv --target mileage --cut half", "must be 'median', or numbers"),
        ("train.csv --where year", "is not a condition"),
        ("train.csv --where 'year > 1+1'", "must be compared with a number"),
        ("train.csv --where 'year > 99'", "No row has year > 99"),
        ("train.csv --where 'yaer > 9'", "no column 'yaer'"),
        ("train.csv --where 'origin != Mars'", "no value 'Mars'"),
        ("train.csv --where 'origin < US'", "use = or !="),
        ("train.csv --where 'sold < 2020'", "a date such as"),
        ("train.csv --target origin --merge EU,Mars", "no class 'Mars'"),
        ("xtrain.csv --labels keyed.csv --target origin", "121 rows and keyed.csv has 242"),
        ("xtrain.csv --labels keyed.csv --key id", "Choose the column of keyed.csv"),
        ("xtrain.csv --labels test.csv --key id --target origin", "no row for 121 values of 'id'"),
        ("train.csv --labels keyed.csv --key origin --target mileage", "'origin' repeats"),
        ("xtrain.csv --labels shuffled.csv --target origin", "'id' in different orders"),
        ("xtrain.csv --labels absent.csv", "The file of labels: Cannot read"),
    ],
)
def test_bad_input_is_refused_with_its_cause(refusal, flags, cause):
    TRAIN[::-1].to_csv("shuffled.csv", index=False)
    assert cause in refusal("fit", *shlex.split(flags))


@pytest.mark.parametrize(
    "flags",
    [
        *(["train.csv", *CUT, *(f"--where={text}" for text in texts)] for texts, _ in CONDITIONS),
        shlex.split("train.csv --target mileage --cut median --where 'year < 74'"),
        shlex.split("train.csv --target mileage --cut 22,27 --drop-class '22 to 27'"),
        shlex.split("""train.csv --target origin --merge '"a, b",EU' --drop-class US"""),
        shlex.split("xtrain.csv --labels ytrain.csv --merge EU,US=West --where 'power < 1'"),
        shlex.split("xtrain.csv --labels keyed.csv --key id --target mileage --cut median"),
    ],
)
def test_the_command_and_the_script_repeat_the_steps(report, flags):
    fitted = report("fit", *flags, "--model", "logistic", "-o", "model.json")
    saved, table = open_model("model.json"), read_labelled(parse_arguments(["fit", *flags]))
    again = report(*shlex.split(fit_command(saved, flags[0], table))[1:])
    assert again | {"notices": 0} == fitted | {"notices": 0}
    made = {}
    exec(sklearn_script(saved, flags[0], table), made)
    assert made["y"].index.tolist() == table.dataset().row_ids.tolist()
    assert (made["predicted"] == made["y"]).mean() == pytest.approx(fitted["train_accuracy"])


def test_a_giveaway_is_named_by_every_command_and_easy_data_is_not(report):
    TRAIN.assign(kind=np.where(TRAIN.power > 0, "strong", "weak")).to_csv("leak.csv", index=False)
    iris = load_iris(as_frame=True).frame
    iris.to_csv("iris.csv", index=False)
    iris.assign(code=iris.target * 10).to_csv("coded.csv", index=False)

    def leaks(*arguments):
        return [n["message"] for n in report(*arguments)["notices"] if n["code"] == "label_leak"]

    for command in (["inspect"], ["fit"], ["compare", "--models", "lda"], ["tune", "--model=lda"]):
        assert "'power'" in leaks(*command, "leak.csv", "--target", "kind")[0]
    for flags in ((), ("--drop-class", "2"), ("--drop-class", "1"), ("--merge", "1,2")):
        assert not leaks("inspect", "iris.csv", *flags)
    assert "'code'" in leaks("inspect", "coded.csv")[0]
    cancer = load_breast_cancer(as_frame=True).frame
    bill = 10 * cancer.target + np.random.default_rng(0).random(len(cancer))
    cancer.assign(bill=bill).to_csv("billed.csv", index=False)
    assert "'bill'" in leaks("inspect", "billed.csv")[0]
