"""The search beside GridSearchCV(n_jobs=-1) and LIBSVM's svm-grid, on the same grid.

    python benchmarks/search.py [CASE ...] [--data FOLDER] [--alone] [--no-svm-grid]
    python benchmarks/search.py --commands [CASE ...]
    python benchmarks/search.py --large

GridSearchCV gets the same pipeline, folds, metric and rule for tied votes, and its workers are
started beforehand.
svm-grid draws folds of its own and takes data scaled once, so only its time compares.

With --commands, `svmstudio tune` and a script that reads the same CSV file, searches and refits
each run as a process. "Own" is the time that each reports for its search alone, which for the
script includes starting its workers. `--commands sales` takes under a minute.
With --large, the command alone gets ten times as many rows of sales, and its peak memory is given.
"""

import argparse
import json
import math
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from read import run
from sklearn import datasets
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

from svmstudio.analysis.search import Plan, search
from svmstudio.analysis.validation import Validation
from svmstudio.core.parallel import CORES
from svmstudio.data.read.files import read_file
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.svm.compiled.compiler import compile_now
from svmstudio.learners.svm.learner import svm_recipe

Data = tuple[np.ndarray, np.ndarray]
# Powers of two, which is all that svm-grid takes: (first, last, step) of the exponent.
LOG_COSTS, LOG_GAMMAS = (-5, 10, 3), (-10, 2, 3)
COSTS, GAMMAS = (
    tuple(2.0**power for power in range(first, last + 1, step))
    for first, last, step in (LOG_COSTS, LOG_GAMMAS)
)
FOLDS = 10
GREATEST_DIFFERENCE = 0.004
SCRIPT = f"""
import json, sys, time
import pandas
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

table = pandas.read_csv(sys.argv[1])
labels, start = table.pop("class"), time.perf_counter()
peer = GridSearchCV(
    make_pipeline(StandardScaler(), SVC(break_ties=True)),
    dict(svc__C={COSTS}, svc__gamma={GAMMAS}),
    cv=StratifiedKFold({FOLDS}, shuffle=True, random_state=0),
    n_jobs=-1,
).fit(table.to_numpy(), labels.to_numpy())
seconds, found = time.perf_counter() - start - peer.refit_time_, peer.cv_results_
pairs = zip(found["params"], found["mean_test_score"])
cells = [dict(C=p["svc__C"], gamma=p["svc__gamma"], score=score) for p, score in pairs]
print(json.dumps(dict(seconds=seconds, cells=cells)))
"""


def sales(rows: int = 1000) -> Data:
    """Purchases of one brand or another. Rows share a shop's prices, and columns repeat others."""
    dice = np.random.default_rng(0)
    week, shop = dice.integers(0, 52, rows), dice.choice(5, rows, p=[0.15, 0.2, 0.2, 0.12, 0.33])
    prices = (1.7 + 0.004 * week + dice.choice([0, 0.1, 0.2], (2, 5, 7))[:, shop, week // 8]).round(
        1
    )
    cuts = dice.choice([0, 0.1, 0.4], (2, 52), p=[0.72, 0.14, 0.14])[:, week]
    specials = dice.random((2, 2, 52))[:, shop // 4, week] < 0.08 + cuts
    loyalty, paid = dice.beta(0.9, 0.7, rows), prices - cuts
    columns = [week, shop, *prices, *cuts, *specials, loyalty, *paid, paid[1] - paid[0]]
    columns += [shop == 4, shop == 0, *(cuts / prices), prices[1] - prices[0], (shop + 1) % 5]
    odds = 6 * (loyalty - 0.5) + 3 * (paid[1] - paid[0]) + 0.6 * (shop == 4)
    return np.column_stack(columns).round(6), (odds < dice.logistic(size=rows)).astype(int)


def cases(folder: Path) -> dict[str, Callable[[], Data]]:
    def published(name: str, rows: int) -> Data:
        dataset = read_file(folder / name).dataset()
        dataset = dataset.take(np.sort(np.random.default_rng(0).permutation(len(dataset))[:rows]))
        return np.column_stack([column.values for column in dataset.columns]), dataset.labels

    return {
        "sales": sales,
        "moons": lambda: datasets.make_moons(1000, noise=0.3, random_state=0),
        "synthetic": lambda: datasets.make_classification(
            1500, 20, n_informative=10, flip_y=0.05, random_state=0
        ),
        "digits": lambda: datasets.load_digits(return_X_y=True),
        "spambase": lambda: published("spambase.csv", 2000),
        "svmguide1": lambda: published("svmguide1", 3089),
        "banana": lambda: published("banana.csv", 5000),
    }


def ours(points: np.ndarray, labels: np.ndarray) -> tuple[float, dict[tuple, float]]:
    dataset = Dataset.from_points(points, labels, [str(c) for c in range(labels.max() + 1)])
    plan, validation = (
        Plan({"C": COSTS, "gamma": GAMMAS}, refine=False),
        Validation(FOLDS, metric="accuracy"),
    )
    start = time.perf_counter()
    result = search(dataset, svm_recipe(scale="standard"), plan=plan, validation=validation)
    return time.perf_counter() - start, {cell.setting[:2]: cell.score for cell in result.cells}


def grid_search(points: np.ndarray, labels: np.ndarray) -> tuple[float, dict[tuple, float]]:
    peer = GridSearchCV(
        make_pipeline(StandardScaler(), SVC(break_ties=True)),
        {"svc__C": COSTS, "svc__gamma": GAMMAS},
        cv=StratifiedKFold(FOLDS, shuffle=True, random_state=0),
        n_jobs=-1,
        refit=False,
    )
    start = time.perf_counter()
    found = peer.fit(points, labels).cv_results_
    cells = [(each["svc__C"], each["svc__gamma"]) for each in found["params"]]
    return time.perf_counter() - start, dict(zip(cells, found["mean_test_score"], strict=True))


def quickest(contender: Callable[..., tuple[float, dict]], *data: object) -> tuple[float, dict]:
    """The best of three runs, or of as many as start within twelve seconds."""
    runs = [contender(*data)]
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 12:
        runs.append(contender(*data))
    return min(runs, key=lambda run: run[0])


def svm_grid(points: np.ndarray, labels: np.ndarray) -> float:
    """It runs one svm-train at a time."""
    script, trainer = shutil.which("svm-grid"), shutil.which("svm-train")
    if script is None or trainer is None:
        return math.nan
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "rows")
        datasets.dump_svmlight_file(scale(points), labels, path, zero_based=False)
        command = [sys.executable, script, "-svmtrain", trainer, "-gnuplot", "null", "-out", "null"]
        for flag, powers in (("-log2c", LOG_COSTS), ("-log2g", LOG_GAMMAS)):
            command += [flag, ",".join(map(str, powers))]
        start = time.perf_counter()
        done = subprocess.run(
            [*command, "-v", str(FOLDS), path], capture_output=True, text=True, check=True
        )
        seconds = time.perf_counter() - start
    if done.stdout.count("[local]") != len(COSTS) * len(GAMMAS):
        sys.exit(f"svm-grid did not finish its grid:\n{done.stdout}{done.stderr}")
    return seconds


def process(*arguments: str) -> tuple[float, dict]:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    return time.perf_counter() - start, json.loads(done.stdout)


def tune_command(path: str, points: np.ndarray, labels: np.ndarray) -> list[str]:
    """Writes the table there."""
    header = ",".join([*(f"x{n}" for n in range(points.shape[1])), "class"])
    np.savetxt(path, np.c_[points, labels], "%.10g", ",", header=header, comments="")
    tune = ["-m", "svmstudio", "tune", path, "--json", "--no-refine", "--scale", "standard"]
    tune += ["--metric", "accuracy", "--folds", str(FOLDS)]
    return [*tune, "--C", ",".join(map(str, COSTS)), "--gamma", ",".join(map(str, GAMMAS))]


def large() -> None:
    with tempfile.TemporaryDirectory() as folder:
        seconds, megabytes = run(*tune_command(str(Path(folder) / "rows.csv"), *sales(10_000)))
    print(f"10,000 rows of sales: {seconds:.1f} s, {megabytes:.0f} MB")


def commands(name: str, points: np.ndarray, labels: np.ndarray) -> float:
    """Prints a line, and returns the greatest difference between the scores."""
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "rows.csv")
        whole, own = quickest(process, *tune_command(path, points, labels))
        peer_whole, peer = quickest(process, "-c", SCRIPT, path)
    scores = {(cell["C"], cell["gamma"]): cell["score"] for cell in own["cells"]}
    difference = max(abs(scores[c["C"], c["gamma"]] - c["score"]) for c in peer["cells"])
    line = [name, "{:,} × {}".format(*points.shape)]
    for seconds, peer_seconds in ((own["seconds"], peer["seconds"]), (whole, peer_whole)):
        line += [f"{seconds:.2f} s", f"{peer_seconds:.1f} s", f"{peer_seconds / seconds:.1f}×"]
    print(f"| {' | '.join(line)} | {difference:.4f} |", flush=True)
    return difference


def searches(name: str, points: np.ndarray, labels: np.ndarray, asked: argparse.Namespace) -> float:
    """The same for searches in this process."""
    seconds, scores = quickest(ours, points, labels)
    line, difference = [name, "{:,} × {}".format(*points.shape), f"{seconds:.2f} s"], 0.0
    if not asked.alone:
        peer_seconds, peer_scores = quickest(grid_search, points, labels)
        difference = max(abs(scores[cell] - score) for cell, score in peer_scores.items())
        line += [f"{peer_seconds:.1f} s", f"{peer_seconds / seconds:.1f}×", f"{difference:.4f}"]
        if not asked.no_svm_grid:
            taken = svm_grid(points, labels)
            line.append("not installed" if math.isnan(taken) else f"{taken:.1f} s")
    print(f"| {' | '.join(line)} |", flush=True)
    return difference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(cases(Path())))
    usual = Path(__file__).resolve().parents[2] / "shared" / "data" / "published"
    parser.add_argument("--data", type=Path, default=usual, help="the published data sets")
    parser.add_argument("--alone", action="store_true", help="time no peer")
    parser.add_argument("--no-svm-grid", action="store_true", help="leave out the slowest peer")
    parser.add_argument("--commands", action="store_true", help="time whole processes")
    parser.add_argument("--large", action="store_true", help="time and memory at ten times")
    arguments = parser.parse_args()
    known = cases(arguments.data)
    if unknown := set(arguments.cases) - set(known):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")

    compile_now()
    if arguments.large:
        large()
        return
    names = arguments.cases or known
    print(f"{len(COSTS)} × {len(GAMMAS)} cells, {FOLDS} folds, {CORES} cores\n")
    if arguments.commands:
        print("| Data | Rows × columns | Own | Peer's own | Ratio ", end="")
        print(f"| Command | Script | Ratio | Scores differ by |\n{'|---' * 9}|")
        worst = max(commands(name, *known[name]()) for name in names)
    else:
        warm_up = datasets.make_moons(300, noise=0.3, random_state=1)
        ours(*warm_up)
        if not arguments.alone:
            grid_search(*warm_up)
        print("| Data | Rows × columns | Search | GridSearchCV | Ratio ", end="")
        print(f"| Scores differ by | svm-grid |\n{'|---' * 7}|")
        worst = max(searches(name, *known[name](), arguments) for name in names)
    if worst > GREATEST_DIFFERENCE:
        sys.exit(f"A cell's score differs from GridSearchCV's by {worst:.4f}.")


if __name__ == "__main__":
    main()
