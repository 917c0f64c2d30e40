"""A large table's search with its hopeless cells dropped, beside the same search in full.

    python benchmarks/dropping.py [TABLE:MODEL ...] [--rows N] [--folds N] [--refine]

It fails if the winner lies more than a standard error below that of the full search. The default
cases take under a minute. `detail` is made to mislead: a weak trend that a few rows show, under a
fine pattern that only many rows show.
"""

import argparse
import sys
import time
from collections.abc import Callable

import numpy as np
from sklearn import datasets

from svmstudio.analysis.search import Plan, SearchResult, search
from svmstudio.analysis.search.dropping import LARGE_ROWS
from svmstudio.analysis.validation import Validation
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS

Data = tuple[np.ndarray, np.ndarray]
USUAL = ("clusters:svm", "detail:knn", "detail:tree", "rare:qda")


def clusters(rows: int, **changes: object) -> Data:
    return datasets.make_classification(
        rows, 20, n_informative=10, flip_y=0.03, random_state=0, **changes
    )


def detail(rows: int) -> Data:
    dice = np.random.default_rng(0)
    points = dice.uniform(-1, 1, (rows, 4))
    odds = 1.2 * points[:, 0] + 8 * np.prod(np.sin(5 * points[:, 1:]), axis=1)
    return points, (odds > dice.logistic(size=rows)).astype(int)


TABLES: dict[str, Callable[[int], Data]] = {
    "clusters": clusters,
    "rare": lambda rows: clusters(rows, weights=[0.95]),
    "five": lambda rows: clusters(rows, n_classes=5),
    "moons": lambda rows: datasets.make_moons(rows, noise=0.25, random_state=0),
    "detail": detail,
}


def timed(data: Data, model: str, plan: Plan, folds: int) -> tuple[float, SearchResult]:
    dataset = Dataset.from_points(*data, [str(label) for label in range(data[1].max() + 1)])
    recipe, start = Recipe(LEARNERS[model](), scale="standard"), time.perf_counter()
    result = search(dataset, recipe, plan=plan, validation=Validation(folds))
    return time.perf_counter() - start, result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="TABLE:MODEL", help=", ".join(TABLES))
    parser.add_argument("--rows", type=int, default=LARGE_ROWS)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--refine", action="store_true", help="also widen and refine")
    arguments = parser.parse_args()
    print("| Table | Model | Dropped | Search | In full | Ratio | Winner |")
    print("|---|---|---|---|---|---|---|")
    is_worse = False
    for table, model in (case.split(":") for case in arguments.cases or USUAL):
        timed(clusters(600), model, Plan(refine=False), 2)  # loads the solver, or starts workers
        data = TABLES[table](arguments.rows)
        (seconds, found), (full_seconds, full) = (
            timed(data, model, Plan(refine=arguments.refine, drop=drop), arguments.folds)
            for drop in (True, False)
        )
        loss = (full.winner.score - found.winner.score) / full.winner.error
        is_worse |= loss > 1
        winner = "the same" if found.winner.setting == full.winner.setting else f"{-loss:+.1f} SE"
        print(
            f"| {table} | {model} | {len(found.dropped)} of {len(found.cells)} | {seconds:.1f} s "
            f"| {full_seconds:.1f} s | {full_seconds / seconds:.1f}× | {winner} |",
            flush=True,
        )
    if is_worse:
        sys.exit("Dropping cells lost a better winner.")


if __name__ == "__main__":
    main()
