"""--model and --set."""

import json
import shlex

import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.cli import main
from svmstudio.cli.arguments import parse_arguments
from svmstudio.core.settings import settings_of
from svmstudio.learners.registry import LEARNERS
from svmstudio.storage.exports.command_text import fit_command
from svmstudio.storage.model.file import open_model


@pytest.fixture
def wine(tmp_path):
    frame = load_wine(as_frame=True).frame.iloc[:, [0, 1, 2, -1]]
    paths = tmp_path / "train.csv", tmp_path / "test.csv"
    for start, path in enumerate(paths):
        frame[start::2].to_csv(path, index=False)
    return [str(path) for path in paths]


def fitted(capsys, *arguments, status=0):
    assert main(["fit", *arguments, "--json"]) == status
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("flags", "peer"),
    [
        ("--model knn --set n_neighbors=15", KNeighborsClassifier(15)),
        ("--model logistic --C 0.01", LogisticRegression(C=0.01)),
        ("--set C=0.1 --set kernel=linear", SVC(C=0.1, kernel="linear", break_ties=True)),
        (
            "--model forest --set n_estimators=3 --set bootstrap=False --set max_depth=None",
            RandomForestClassifier(3, bootstrap=False, random_state=0),
        ),
    ],
)
def test_it_scores_as_scikit_learn_does(flags, peer, wine, capsys):
    report = fitted(capsys, wine[0], "--test", wine[1], *flags.split())
    train, test = ((f.iloc[:, :-1], f.target) for f in map(pd.read_csv, wine))
    pipeline = make_pipeline(StandardScaler(), peer).fit(*train)
    assert report["test_accuracy"] == pytest.approx(pipeline.score(*test))
    assert (report["support_vectors"] is None) == (report["model"] != "svm")


@pytest.mark.parametrize("name", LEARNERS)
def test_every_setting_is_read_back_from_its_text(name):
    learner = LEARNERS[name]()
    for key, setting in settings_of(learner).items():
        for value in (getattr(learner, key), *setting.tried):
            flags = "--model", name, "--set", f"{key}={setting.text_of(value)}"
            assert parse_arguments(["fit", "t.csv", *flags]).recipe.values[key] == value


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--model knn --kernel rbf", "no setting named 'kernel'. It has n_neighbors, "),
        ("--model knn --set n_neighbours=3", "no setting named 'n_neighbours'"),
        ("--model knn --set n_neighbors=many", "--set n_neighbors: give a whole number"),
        ("--model knn --set n_neighbors=0", "n_neighbors must be a whole number from 1"),
        ("--model knn --set 5", "give KEY=VALUE"),
        ("--model forest --set bootstrap=maybe", "give true or false"),
        ("--model svn", "invalid choice"),
    ],
)
def test_wrong_usage_names_its_cause(flags, words, capsys):
    assert main(["fit", "t.csv", *flags.split()]) == 2
    assert words in capsys.readouterr().err


def test_what_a_model_cannot_do_is_one_line(wine, capsys):
    assert main(["fit", wine[0], "--model", "knn", "--set", "n_neighbors=500"]) == 1
    error = capsys.readouterr().err
    assert error.startswith("svmstudio: There are only 89 rows")
    assert error.endswith(" Try --set n_neighbors=9.\n")


@pytest.mark.parametrize("command", ["tune", "evaluate"])
def test_other_commands_give_the_remedy_too(wine, capsys, command):
    assert main([command, wine[0], "--model", "knn", "--set", "n_neighbors=500"]) == 1
    assert " Try --set n_neighbors=" in capsys.readouterr().err


def test_options_that_change_nothing_are_named(wine, capsys):
    flags = "--model knn --set metric=manhattan --set p=3"
    notices = fitted(capsys, wine[0], *flags.split())["notices"]
    assert [n["message"][:13] for n in notices if n["code"] == "option_ignored"] == [
        "p is ignored:"
    ]


def test_the_command_text_makes_the_model_again(wine, tmp_path, capsys):
    flags = "--model mlp --set hidden_layer_sizes=4x3 --set shuffle=false --tol 0.5"
    fitted(capsys, wine[0], *flags.split(), "-o", str(tmp_path / "m.json"))
    saved = open_model(tmp_path / "m.json")
    assert parse_arguments(shlex.split(fit_command(saved, wine[0]))[1:]).recipe == saved.recipe
