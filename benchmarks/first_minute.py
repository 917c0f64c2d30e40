"""Small jobs as whole processes, beside scikit-learn scripts that do the same.

    python benchmarks/first_minute.py [CASE ...] [--data FOLDER] [--runs N]

Each figure is our time over the script's, at the best of a few runs. "First" has an empty cache
and the compiler at work beside it, and should be at most 2. "Later" should be at most 1. Both sides
have their bytecode, as after `pip install`. A search's script gets the cells that ours scored.
The estimator is the exception to "later": it imports scikit-learn too, and then its own code.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from svmstudio.learners.svm.compiled.compiler import compile_now

LIBSVM = """
from sklearn.datasets import load_svmlight_file
X, y = load_svmlight_file(path)
X, steps = X.toarray(), []
"""
CSV = """
import pandas
from sklearn.impute import SimpleImputer
table = pandas.read_csv(path, index_col=0)
y, X, steps = table.pop("AHD"), pandas.get_dummies(table), [SimpleImputer()]
"""
PIPELINE = """
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
model = make_pipeline(*steps, StandardScaler(), SVC())
"""
FIT = "print(model.fit(X, y).score(X, y))"
TUNE = """
from sklearn.model_selection import GridSearchCV, StratifiedKFold
grid = [{{"svc__C": [C], "svc__gamma": [gamma]}} for C, gamma in {cells}]
folds = StratifiedKFold({folds}, shuffle=True, random_state=0)
print(GridSearchCV(model, grid, cv=folds, scoring="{metric}").fit(X, y).best_score_)
"""
ESTIMATOR = "from {} as Model; print((Model().fit(X, y).predict(X) == y).mean())"
TABLES = {"heart_scale": ("published/heart_scale", LIBSVM), "Heart": ("untidy/Heart.csv", CSV)}
CASES = [*(f"{job}-{name}" for job in ("fit", "tune") for name in TABLES), "estimator-heart_scale"]


def run(arguments: list[str], **environment: str) -> tuple[float, str]:
    start = time.perf_counter()
    said = subprocess.check_output([sys.executable, *arguments], env=os.environ | environment)
    return time.perf_counter() - start, said.decode()


def first_run(arguments: list[str]) -> float:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        seconds = run(arguments, NUMBA_CACHE_DIR=cache)[0]
        for process in psutil.process_iter(["cmdline"]):  # Its compiler would slow the next run.
            is_compiler = "cache_filler" in " ".join(process.info["cmdline"] or ())
            with suppress(psutil.Error):
                if is_compiler and process.environ().get("NUMBA_CACHE_DIR") == cache:
                    process.kill()
    return seconds


def commands(case: str, folder: Path) -> tuple[list[str], list[str]]:
    """Ours, and the script."""
    job, _, table = case.partition("-")
    path = str(folder / TABLES[table][0])
    reading = f"path = {path!r}\n{TABLES[table][1]}"
    if job == "estimator":
        ours, peer = "svmstudio import SVMClassifier", "sklearn.svm import SVC"
        return ["-c", reading + ESTIMATOR.format(ours)], ["-c", reading + ESTIMATOR.format(peer)]
    command, work = ["-m", "svmstudio", job, path, "--json"], FIT
    if job == "tune":
        report = json.loads(run(command)[1])
        cells = [(cell["C"], cell["gamma"]) for cell in report["cells"]]
        work = TUNE.format(cells=cells, folds=report["folds"], metric=report["metric"])
    return command, ["-c", reading + PIPELINE + work]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, help=", ".join(CASES))
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument("--runs", type=int, default=2)
    arguments = parser.parse_args()
    compile_now()
    with tempfile.TemporaryDirectory() as bytecode:
        os.environ.setdefault("PYTHONPYCACHEPREFIX", bytecode)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        print(f"{'':24}{'script':>8}{'first':>17}{'later':>17}")
        for case in arguments.cases:
            ours, peer = commands(case, arguments.data)
            runs = [(run(peer)[0], run(ours)[0], first_run(ours)) for _ in range(arguments.runs)]
            script, later, first = map(min, zip(*runs, strict=True))
            figures = (f"{seconds:8.2f} s {seconds / script:5.2f}×" for seconds in (first, later))
            print(f"{case:24}{script:6.2f} s", *figures, sep="", flush=True)


if __name__ == "__main__":
    main()
