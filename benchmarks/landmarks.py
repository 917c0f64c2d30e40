"""`svmstudio fit --landmarks 300` beside a script with pandas, Nystroem and LinearSVC.

python benchmarks/landmarks.py [ROWS [THE_PEER'S_ROWS]] [--alone]

Each is a whole process, which reads 20 columns, fits, and scores 20,000 other rows. There are
300,000 rows unless told otherwise; `1000000 500000` gives the peer half as many. The script
takes about a minute, and `--alone` leaves it out. Needs Unix.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COLUMNS, LANDMARKS, TESTED = 20, 300, 20_000

# A child inherits its parent's peak memory, so the table is made in another process too.
TABLES = f"""
import sys
import pyarrow as pa, pyarrow.csv
from sklearn.datasets import make_classification
folder, *counts = sys.argv[1:]
X, y = make_classification(
    max(map(int, counts)) + {TESTED}, {COLUMNS}, n_informative=10, flip_y=0.05, random_state=0
)
table = pa.table({{f"x{{i}}": column for i, column in enumerate(X.round(5).T)}} | {{"class": y}})
pa.csv.write_csv(table[:{TESTED}], f"{{folder}}/test.csv")
for count in counts:
    pa.csv.write_csv(table.slice({TESTED}, int(count)), f"{{folder}}/{{count}}.csv")
"""
PEER = f"""
import json, sys
import pandas as pd
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
train, test = map(pd.read_csv, sys.argv[1:])
features = Nystroem(n_components={LANDMARKS}, random_state=0)
model = make_pipeline(StandardScaler(), features, LinearSVC())
model.fit(train.drop(columns="class"), train["class"])
print(json.dumps({{"test_accuracy": model.score(test.drop(columns="class"), test["class"])}}))
"""


def run(title, *arguments):
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as child:
        accuracy = json.load(child.stdout)["test_accuracy"]
        used = os.wait4(child.pid, 0)[2]
    seconds = time.perf_counter() - started
    gigabytes = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(f"{title}: {seconds:.1f} s, {gigabytes:.2f} GB, {accuracy:.2%} right", flush=True)
    return seconds


def main(rows=300_000, peer_rows=None, *, alone=False):
    from svmstudio.learners.svm.compiled import compiler

    compiler.compile_now()
    peer_rows = peer_rows or rows
    with tempfile.TemporaryDirectory() as folder:
        counts = map(str, {rows, peer_rows})
        subprocess.run([sys.executable, "-c", TABLES, folder, *counts], check=True)
        train, theirs, test = (Path(folder, f"{name}.csv") for name in (rows, peer_rows, "test"))
        command = "-m", "svmstudio", "fit", train, "--test", test, f"--landmarks={LANDMARKS}"
        own = run(f"svmstudio, {rows:,} rows", *command, "--json")
        if not alone:
            peer = run(f"the script, {peer_rows:,} rows", "-c", PEER, theirs, test)
            print(f"{peer / own:.1f}x")


if __name__ == "__main__":
    main(*(int(word) for word in sys.argv[1:] if word.isdigit()), alone="--alone" in sys.argv)
