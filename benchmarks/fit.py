"""SVMClassifier beside scikit-learn's SVC and scikit-learn-intelex, in one run.

    python benchmarks/fit.py [cold] [linear] [hard] [predict] [warm] [large] [cancel] [--data DIR]

All three get tol = 1e-3, a 200 MB cache and every core. Times are the best of several runs.
"""

import argparse
import contextlib
import math
import sys
import threading
import time
import timeit
import tracemalloc
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC

from svmstudio import SVMClassifier
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.data.read.files import read_file
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.svm.compiled.compiler import compile_now
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.learners.svm.solver.effort import DEFAULT_CACHE_BYTES

Data = tuple[np.ndarray, np.ndarray]
PUBLISHED = ("banana.csv", "svmguide1", "spambase.csv", "magic.csv.gz", "letter.csv")
# SVC needs hours on some ill-conditioned problems. Stopping it makes the ratio a lower bound.
PEER_STEP_LIMIT = 20_000_000
LEAST_AGREEMENT = 0.998

PEERS: dict[str, Any] = {"SVC": SVC}
try:
    from sklearnex.svm import SVC as IntelSVC

    PEERS["intelex"] = IntelSVC
except ImportError:
    print("scikit-learn-intelex is not installed: ratios are to SVC alone.")


def best_time(work: Callable[..., Any], *arguments: Any) -> float:
    times: list[float] = []
    while sum(times) < 0.3 or (len(times) < 9 and sum(times) < 3):
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)


def load(path: Path) -> Data:
    dataset = read_file(path).dataset()
    return np.column_stack([column.values for column in dataset.columns]), dataset.labels


def one_hot_and_counts(rows: int = 8000) -> Data:
    rng = np.random.default_rng(0)
    categories = [np.eye(8)[rng.integers(0, 8, rows)] for _ in range(10)]
    points = np.hstack([*categories, rng.poisson(2, (rows, 20))])
    return points, (scale(points) @ rng.normal(size=100) + rng.normal(0, 4, rows) > 0).astype(int)


def counts_with_rare_class(rows: int = 6000) -> Data:
    """Like an insurer's customers: 43 coded shares of a district, and 42 counts, mostly 0."""
    rng = np.random.default_rng(0)
    districts = rng.normal(size=(1700, 8)) @ rng.normal(0, 0.5, (8, 43))
    shares = rng.binomial(9, 1 / (1 + np.exp(1 - districts)))[rng.integers(0, 1700, rows)]
    policies = rng.poisson(np.geomspace(0.001, 0.6, 21), (rows, 21))
    points = np.hstack([shares, policies, policies * rng.integers(1, 7, policies.shape)])
    interest = policies[:, -3:].sum(axis=1) + shares[:, 0] / 3 + rng.normal(0, 3, rows)
    return points, (interest > np.quantile(interest, 0.94)).astype(int)


def require(holds: bool, failure: str) -> None:
    if not holds:
        sys.exit(f"The answers disagree: {failure}")


def race(name: str, data: Data) -> float:
    points, labels = np.ascontiguousarray(scale(data[0])), data[1]
    settings = {"C": 10.0, "gamma": 1 / points.shape[1], "tol": 1e-3}
    ours = SVMClassifier(**settings)
    seconds = best_time(ours.fit, points, labels)
    require(ours.status_ == "optimal", f"{name} is {ours.status_}")
    times, sample = {}, points[:: max(len(points) // 2000, 1)]
    for peer_name, kind in PEERS.items():
        peer = kind(cache_size=DEFAULT_CACHE_BYTES / 2**20, **settings)
        times[peer_name] = best_time(peer.fit, points, labels)
        theirs, found = peer.decision_function(sample), ours.decision_function(sample)
        agreement = np.mean(np.abs(theirs - found) < 0.02)
        require(agreement >= LEAST_AGREEMENT, f"{agreement:.2%} of {name} match {peer_name}")
    ratio = min(times.values()) / seconds
    shown = "  ".join(f"{peer_name} {value:7.4f} s" for peer_name, value in times.items())
    print(f"  {name:14} {points.shape!s:14} ours {seconds:6.4f} s  {shown}  {ratio:5.2f}×")
    return ratio


def cold(folder: Path) -> None:
    print("Cold RBF fit, against the faster peer (targets: each 2×, geometric mean 6×)")
    ratios = [race(name, load(folder / name)) for name in PUBLISHED]
    ratios.append(race("one-hot", one_hot_and_counts()))
    print(f"  geometric mean {math.exp(np.mean(np.log(ratios))):.1f}×")
    print("Other shapes (target 2×)")
    race("rare class", counts_with_rare_class())
    race("1,000 rows", datasets.make_classification(1000, 20, n_informative=10, random_state=0))
    race("digits", datasets.load_digits(return_X_y=True))
    race("500 columns", datasets.make_classification(5000, 500, n_informative=30, random_state=0))
    race("20 columns", datasets.make_classification(20_000, 20, n_informative=10, random_state=0))
    print("Small tables (targets: 1.05× and 1.4×)")
    for rows in (100, 300):
        race(f"{rows} rows", datasets.make_classification(rows, 10, random_state=0))


def linear(folder: Path) -> None:
    print("Linear, squared hinge, against LinearSVC (target 1×)")
    for columns in (20, 300):
        points, labels = datasets.make_classification(20_000, columns, random_state=0)
        points = scale(points)
        ours, peer = SVMClassifier(kernel="linear", loss="squared_hinge"), LinearSVC()
        seconds, peer_seconds = (best_time(each.fit, points, labels) for each in (ours, peer))
        require(ours.status_ == "optimal", f"{columns} columns are {ours.status_}")
        agreement = np.mean(ours.predict(points) == peer.predict(points))
        require(agreement >= LEAST_AGREEMENT, f"{agreement:.2%} match LinearSVC")
        print(
            f"  {points.shape!s:14} ours {seconds:6.3f} s, gap {ours.duality_gap_:.0e}  "
            f"LinearSVC {peer_seconds:6.3f} s  {peer_seconds / seconds:5.1f}×"
        )


def hinge_objective(model: SVC, data: Data) -> float:
    beta, vectors = model.dual_coef_[0], data[0][model.support_]
    norm_squared = beta @ (model.decision_function(vectors) - model.intercept_)
    slack = np.maximum(1 - (2 * data[1] - 1) * model.decision_function(data[0]), 0)
    return float(norm_squared / 2 + model.C * slack.sum())


def hard(folder: Path) -> None:
    print("Ill-conditioned fits, against SVC (targets: gap below 1e-4; 50×, the last 20×)")
    mixture = load(folder / "esl_mixture.csv")
    moons = datasets.make_moons(2000, noise=0.3, random_state=0)
    for name, data, settings in (
        ("breast cancer", datasets.load_breast_cancer(return_X_y=True), {"C": 100.0}),
        ("mixture", mixture, {"C": 1e4}),
        ("mixture", mixture, {"C": 1e6}),
        ("moons", moons, {"C": 1e5, "kernel": "rbf", "gamma": 1.0}),
    ):
        settings = {"kernel": "linear"} | settings
        ours, peer = SVMClassifier(**settings), SVC(max_iter=PEER_STEP_LIMIT, **settings)
        seconds = best_time(ours.fit, *data)
        with warnings.catch_warnings(action="ignore"):
            peer_seconds = best_time(peer.fit, *data)
        objective, peer_objective = hinge_objective(ours, data), hinge_objective(peer, data)
        require(objective <= peer_objective * (1 + 1e-6), f"SVC does better on {name}")
        print(
            f"  {name:14} C = {settings['C']:<7g} ours {seconds:6.3f} s, "
            f"gap {ours.duality_gap_:.0e}, objective {objective:.6g};  SVC {peer_seconds:6.2f} s"
            f"{' (stopped)' if peer.fit_status_ else ''}, objective {peer_objective:.6g}  "
            f"{peer_seconds / seconds:.0f}×"
        )


def predict(folder: Path) -> None:
    print("Predicting 20,000 rows, against SVC (target 5×)")
    for name in PUBLISHED:
        points, labels = load(folder / name)
        points, settings = scale(points), {"C": 10.0, "gamma": 1 / points.shape[1]}
        rows = np.resize(points, (20_000, points.shape[1]))
        ours, peer = (kind(**settings).fit(points, labels) for kind in (SVMClassifier, SVC))
        seconds, peer_seconds = best_time(ours.predict, rows), best_time(peer.predict, rows)
        agreement = np.mean(ours.predict(rows[:2000]) == peer.predict(rows[:2000]))
        require(agreement >= LEAST_AGREEMENT, f"{agreement:.2%} of {name} match SVC")
        ratio = peer_seconds / seconds
        print(f"  {name:14} ours {seconds:6.3f} s  SVC {peer_seconds:6.3f} s  {ratio:5.1f}×")


def warm(folder: Path) -> None:
    print("Refitting after a free support vector of banana.csv moves, mean of 50 (target 80×)")
    points, labels = load(folder / "banana.csv")
    settings, rng = {"C": 10.0, "gamma": 0.5}, np.random.default_rng(0)
    ours, peer = SVMClassifier(warm_start=True, **settings).fit(points, labels), SVC(**settings)
    tables, seconds = [], 0.0
    for _ in range(50):
        row = rng.choice(ours.support_[np.abs(ours.dual_coef_[0]) < ours.C])
        points[row] += rng.normal(0, 0.05, 2)
        tables.append(points.copy())
        seconds += timeit.timeit(lambda: ours.fit(points, labels), number=1) / 50
    peer_seconds = timeit.timeit(lambda: [peer.fit(each, labels) for each in tables], number=1) / 50
    difference = np.abs(ours.decision_function(points) - peer.decision_function(points)).max()
    require(difference < 0.02, f"f differs from SVC's by {difference:.2g}")
    print(f"  ours {seconds:.4f} s  SVC {peer_seconds:.3f} s  {peer_seconds / seconds:.0f}×")


def large(folder: Path) -> None:
    print(f"RBF on 20 columns: peak memory, with a cache of {DEFAULT_CACHE_BYTES / 1e6:.0f} MB")
    for count in (20_000, 200_000):
        points, labels = datasets.make_classification(count, 20, n_informative=10, random_state=0)
        points = scale(points)
        tracemalloc.start()
        start = time.perf_counter()
        model = SVMClassifier(C=10).fit(points, labels)
        seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"  {count:7,} rows  {seconds:5.1f} s  {peak / 1e6:4.0f} MB  {model.status_}")


def cancel(folder: Path) -> None:
    print("Longest wait for a cancelled fit to end, over 12 moments (target 100 ms)")
    moons = datasets.make_moons(20_000, noise=0.3, random_state=0)
    wide = datasets.make_classification(5000, 500, n_informative=30, random_state=0)
    tall = datasets.make_classification(100_000, 20, n_informative=10, random_state=0)
    for name, (points, labels), recipe in (
        ("100,000 × 20, RBF", tall, svm_recipe()),
        ("5,000 × 500, RBF", wide, svm_recipe()),
        ("5,000 × 500, linear", wide, svm_recipe(kernel="linear", C=100.0)),
        ("moons, C = 1e5", moons, svm_recipe(C=1e5)),
        ("moons, logistic", moons, svm_recipe(kernel="laplace", loss="logistic")),
        ("moons, thin plate", moons, svm_recipe(kernel="thin_plate", budget=4500.0)),
        ("letter", load(folder / "letter.csv"), svm_recipe(scale="standard", probability=True)),
    ):
        dataset = Dataset.from_points(points, labels, [str(k) for k in range(labels.max() + 1)])
        waits = [wait_after_cancel(dataset, recipe, delay) for delay in np.geomspace(0.01, 2, 12)]
        print(f"  {name:22} {max(waits) * 1e3:4.0f} ms")


def wait_after_cancel(dataset: Dataset, recipe: Recipe, delay: float) -> float:
    task = Task()
    timer = threading.Timer(delay, task.cancel)
    due = time.perf_counter() + delay
    timer.start()
    with contextlib.suppress(Cancelled):
        fit(dataset, recipe, task=task)
    timer.cancel()
    return max(time.perf_counter() - due, 0.0)


def main() -> None:
    parts = {part.__name__: part for part in (cold, linear, hard, predict, warm, large, cancel)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), default=list(parts))
    default_folder = Path(__file__).resolve().parents[2] / "shared" / "data" / "published"
    parser.add_argument("--data", type=Path, default=default_folder)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    compile_now()
    for name in arguments.parts:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
