"""The real application in awkward places: read-only folders, other locales, paths in any script."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio import load_model

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it sets Linux's variables")

ROOT = Path(__file__).resolve().parents[2]
LABELS = np.array(["größer", "小"] * 20)
POINTS = (np.random.default_rng(0).normal(size=(40, 2)) + (LABELS == "小")[:, None]).round(3)


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "Mes programmes (é 程序)"
    for part in ("svmstudio", "resources", "docs"):
        shutil.copytree(ROOT / part, folder / part)
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    yield folder
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)


def bound_by_permissions():
    """The start of a command. Root may write anywhere, unless it gives that up."""
    if os.geteuid() != 0:
        return []
    command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if not shutil.which("setpriv") or subprocess.run([*command, "true"]).returncode:
        pytest.skip("root cannot give up its right to write everywhere")
    return command


def german(folder):
    """Qt goes by the name alone. The C library needs the locale, which few machines have."""
    if shutil.which("localedef"):
        make = ["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"]
        subprocess.run(make, capture_output=True)
    return {"LC_ALL": "de_DE.UTF-8", "LOCPATH": str(folder)}


@pytest.mark.parametrize("place", ["decimal comma, scale 1.5", "C locale, read-only home, scale 2"])
def test_a_table_becomes_the_same_files_anywhere(install, tmp_path, place):
    read_only = "read-only" in place
    home, out = tmp_path / "Jürgen 山田", tmp_path / "mes résultats"
    home.mkdir(0o555 if read_only else 0o755)
    out.mkdir()
    table = out / "Maße 表.csv"
    rows = (f"{x};{y};{c}\n".replace(".", ",") for (x, y), c in zip(POINTS, LABELS, strict=True))
    table.write_text("Höhe;Maß;Klasse\n" + "".join(rows), encoding="utf-8")
    environment = {
        **{k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "NUMBA_", "LC_"))},
        **({"LC_ALL": "C"} if read_only else german(tmp_path)),
        "HOME": str(home),
        "PYTHONPATH": str(install),
        "QT_SCALE_FACTOR": place.split()[-1],
    }
    script = Path(__file__).with_name("awkward_session.py")
    command = [*bound_by_permissions(), sys.executable, script, table, out]
    ended = subprocess.run(command, env=environment, cwd=home, capture_output=True, timeout=300)
    assert ended.returncode == 0, ended.stderr.decode()
    assert b"Traceback" not in ended.stderr
    assert json.loads(ended.stdout) == {
        "package": str(install / "svmstudio" / "__init__.py"),
        "title": "Maße 表.csv – SVM Studio",
        "costs": [[0.25, "0.25"], [2.5, "2.5"]],
        "boxes": ["1200", "600"],
        "thresholds": [[0.25, "0.25"], [-1.5, "-1.5"]],
        "list": [[1, 5], "1, 5"],
        "reopened": 2.5,
        "recent": 2,
        "errors": [],
        "icon": True,
    }
    assert [path.name for path in home.rglob("theme.json")] == ["theme.json"] * (not read_only)

    peer = make_pipeline(StandardScaler(), SVC(C=2.5, tol=1e-8)).fit(POINTS, LABELS)
    decisions = load_model(out / "modèle ä.json").decision_function(POINTS)
    np.testing.assert_allclose(decisions, peer.decision_function(POINTS), atol=1e-2)
    for name in ("точки ä.csv", "α ä.csv"):
        with (out / name).open(encoding="utf-8", newline="") as file:
            written = [(float(r["Höhe"]), float(r["Maß"])) for r in csv.DictReader(file)]
        np.testing.assert_array_equal(written, POINTS)
    drawing = ElementTree.parse(out / "图 ä.svg").getroot()
    assert drawing.get("viewBox") == "0 0 1200 600"
    assert re.fullmatch(r"[\d.]+mm", drawing.get("width"))
    assert not re.search(r"\d,\d", " ".join(drawing.itertext()))
    assert re.search(rb"/MediaBox \[0 0 [\d.]+ [\d.]+\]", (out / "图 ä.pdf").read_bytes())
