"""Fit text-like sparse rows beside SVC and LinearSVC: 20,000 rows and a million columns.

python benchmarks/sparse.py [ROWS] [--without-svc]
"""

import sys
import time
import tracemalloc

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC

from svmstudio import SVMClassifier

COLUMNS, WORDS, HELD = 1_000_000, 150, 2000


def documents(count):
    """Words by Zipf's law, a few of which go with the class. One label in twenty is wrong."""
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, count)
    ranks = (COLUMNS ** random.random((count, WORDS))).astype(np.int32) - 1
    telling = (random.random(ranks.shape) < 0.1) & (ranks > 20) & (ranks < 5000)
    ranks = np.where(telling, ranks // 2 * 2 + labels[:, None], ranks).astype(np.int32)
    starts = np.arange(count + 1, dtype=np.int32) * WORDS
    counts = sparse.csr_array((np.ones(ranks.size), ranks.ravel(), starts), (count, COLUMNS))
    counts.sum_duplicates()
    counts.data *= np.log(count / np.bincount(counts.indices)[counts.indices]) + 1
    return normalize(counts), labels ^ (random.random(count) < 0.05)


def timed(model, rows, labels):
    started = time.perf_counter()
    model.fit(rows[HELD:], labels[HELD:])
    return time.perf_counter() - started, model.predict(rows[:HELD])


def main(count=20_000, with_svc=True):
    rows, labels = documents(count + HELD)
    print(f"{count:,} rows, {rows[HELD:].nnz:,} non-zero cells")
    cases = [
        ({"kernel": "linear", "loss": "squared_hinge"}, LinearSVC()),
        ({"kernel": "linear"}, LinearSVC(loss="hinge", max_iter=100_000)),
        ({"kernel": "linear"}, SVC(kernel="linear")),
        ({"gamma": 1.0}, SVC(gamma=1.0)),
    ]
    for settings, peer in cases:
        model = SVMClassifier(**settings)
        model.fit(rows[:300], labels[:300])  # Loads the compiled loops.
        tracemalloc.start()
        seconds, ours = timed(model, rows, labels)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        line = f"{settings}: {seconds:.2f} s, {megabytes:.0f} MB, {model.status_}"
        if with_svc or not isinstance(peer, SVC):
            theirs, answers = timed(peer, rows, labels)
            line += f"; {peer}: {theirs:.2f} s, {theirs / seconds:.2g}x"
            line += f", the same class for {np.mean(ours == answers):.1%}"
        print(line, flush=True)


if __name__ == "__main__":
    sizes = [int(word) for word in sys.argv[1:] if word.isdigit()]
    main(*sizes, with_svc="--without-svc" not in sys.argv)
