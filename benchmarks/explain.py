"""Explain single rows of an RBF SVM beside shap.KernelExplainer, with the same background.

python benchmarks/explain.py [COLUMNS ...]

Both explain a row at a time, as on a click. shap has its defaults, but keeps every column,
and asks scikit-learn's SVC with the same settings. Process time counts all threads.
"""

import sys
import time

import numpy as np
import shap
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.svm import SVC

from svmstudio.analysis.explanation.background import Background
from svmstudio.analysis.explanation.explainer import Explainer
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.svm.learner import SVM

# The rows of each table, by its columns. That of 30 is the Wisconsin breast cancer table.
ROWS = {4: 1000, 10: 1000, 30: 569, 85: 1500, 2308: 63}
TIMED = 2


def table(columns):
    if columns == 30:
        return load_breast_cancer(return_X_y=True)
    rows = ROWS.get(columns, 1000)
    return make_classification(rows, columns, n_informative=3, n_redundant=0, random_state=0)


def timed(explain, points):
    """Wall and process seconds a row, and the contributions."""
    started = np.array([time.perf_counter(), time.process_time()])
    values = np.array([explain(point) for point in points])
    return ([time.perf_counter(), time.process_time()] - started) / len(points), values


def compare(columns):
    cells, labels = table(columns)
    rows = Dataset.from_points(cells, labels, "ab")
    model = fit(rows, Recipe(SVM(gamma=1 / columns, tol=1e-6), scale="standard")).model
    points = model.preparation.apply(rows.columns)
    # shap holds every mixed row at once: 8 GB for 63 background rows of the widest table.
    background = Background.of_training(model.preparation, rows, 100 if columns < 1000 else 10)
    explainer = Explainer(model, background, 1, Task())
    peer = SVC(gamma=1 / columns, tol=1e-6).fit(points, labels)
    sampler = shap.KernelExplainer(peer.decision_function, background.points)

    def exactly(point):
        return explainer.explain(point[None], Task()).values[0]

    exactly(points[-1])  # Loads the compiled loops.
    ours, exact = timed(exactly, points[:TIMED])
    theirs, sampled = timed(
        lambda point: sampler.shap_values(point, l1_reg=False, silent=True), points[:TIMED]
    )
    wall, process = theirs / ours
    print(
        f"{columns:,} columns, {len(peer.support_):,} support vectors, "
        f"{len(background.points)} background rows: {1000 * ours[0]:.1f} ms "
        f"({1000 * ours[1]:.1f} of process time); shap {theirs[0]:.3g} s ({theirs[1]:.3g}); "
        f"{wall:.0f}x ({process:.0f}x). shap is off by up to "
        f"{np.abs(sampled - exact).max() / np.abs(exact).max():.1%} of the largest contribution",
        flush=True,
    )


if __name__ == "__main__":
    for count in [*map(int, sys.argv[1:])] or ROWS:
        compare(count)
