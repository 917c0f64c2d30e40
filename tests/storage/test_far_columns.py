"""`predict` warns of a column whose unit has changed, and not of ordinary new rows."""

import json

import numpy as np
import pytest

from svmstudio.data.read.files import read_file
from svmstudio.data.read.options import ReadOptions
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.storage.model.predict import predict_file
from svmstudio.storage.model.saved import SavedModel

MASSES = list(range(60, 101)) * 3


@pytest.fixture
def warned(run, write, tmp_path):
    def warned(training, later, *flags):
        rows = [[i % 7, cell, "ab"[i % 2]] for i, cell in enumerate(training)]
        path, model = write([["x", "mass", "class"], *rows]), tmp_path / "m.json"
        assert run("fit", path, "--use=mass", *flags, "-o", model)[0] == 0
        new = write([["x", "mass"], *([3, cell] for cell in later)], "new.csv")
        notices = json.loads(run("predict", model, new, "--json")[1])["notices"]
        return [each["message"] for each in notices if each["code"] == "far_from_training"]

    return warned


@pytest.mark.parametrize("scale", ["standard", "range"])
@pytest.mark.parametrize(
    ("unit", "later", "here", "before"),
    [
        ("%", [70, 80, 90], "80", "0.8"),
        (" kg", ["150 lb", "176 lb", "200 lb", "176 lb", ""] * 4, "176", "80"),
        ("", [0.7, 0.8, 0.9] * 1000, "0.8", "80"),
    ],
)
def test_a_changed_unit_is_named(unit, later, here, before, scale, warned):
    (message,) = warned([f"{mass}{unit}" for mass in MASSES], later, f"--scale={scale}")
    assert message.startswith(f"'mass' is typically {here} here, far from its mean of {before} in")


DAYS = np.datetime64("1971-01-01") + np.arange(120)
ORDINARY = {
    "the same": (MASSES, MASSES[:12]),
    "some outliers": (MASSES, [80] * 10 + [1e6] * 9),
    "one row": (MASSES, [8000]),
    "gaps": (MASSES, [""] * 20 + [200]),
    "a rare flag": ([0] * 118 + [1] * 2, [1] * 20),
    "later dates": (DAYS, DAYS + 20_000),
    "later years": ([2010, 2011, 2012] * 40, [2030] * 20),
}


@pytest.mark.parametrize("scale", ["standard", "range"])
@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_rows_pass(name, scale, warned):
    assert warned(*ORDINARY[name], f"--scale={scale}") == []


def test_a_constant_has_no_spread_to_go_by(write):
    path = write([["x", "mass", "class"], *([i % 7, 5, "ab"[i % 2]] for i in range(30))])
    rows = read_file(path, ReadOptions(roles={"mass": "feature"})).dataset()
    saved = SavedModel.of(fit(rows, svm_recipe(scale="standard", features=("x", "mass"))), "class")
    later = write([["x", "mass"], *[[300, 50]] * 20], "new.csv")
    assert [notice.message[:20] for notice in predict_file(saved, later).notices] == [
        "'x' is typically 300"
    ]


def test_an_unscaled_model_has_no_spread_to_go_by(warned):
    assert warned(MASSES, [200] * 20, "--scale=none") == []
