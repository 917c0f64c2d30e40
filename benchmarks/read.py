"""Time and memory of reading tables: python benchmarks/read.py [ROWS ...] [--styles NAME ...]

Whole processes, the best of three: `svmstudio inspect FILE`, which also guesses the label and
checks the columns, against a script that calls `pandas.read_csv` and is told the dialect. Memory
is the peak resident size. "Longest wait" is the longest that a main thread, waking every
millisecond, is kept from running while a worker thread reads the file, as in the window.

The tables have 21 columns and 300,000 rows. `2000000 --runs 1` measures the most that are read.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

NUMBERS, DISTINCT_ROWS = 20, 10_000
NAMES = [*(f"x{i}" for i in range(NUMBERS)), "class"]
WAITING = """
import sys, time
from concurrent.futures import ThreadPoolExecutor
from svmstudio.data.read.files import read_file
last, longest = time.perf_counter(), 0.0
reading = ThreadPoolExecutor(1).submit(read_file, sys.argv[1])
while not reading.done():
    time.sleep(0.001)
    now = time.perf_counter()
    longest, last = max(longest, now - last), now
print(len(reading.result()), longest)
"""


def numbers_line(row, numbers):
    return ",".join(f"{n:.6f}" for n in numbers) + f",{row % 2}"


def full_line(row, numbers):
    return ",".join(map(repr, numbers)) + f",{row % 2}"


def mixed_line(row, numbers):
    cells = ["" if (row + i) % 50 == 0 else f"{n:.4f}" for i, n in enumerate(numbers[3:])]
    words = f"site {row * 7 % 11},{'NSEW'[row % 4]},{'yes' if row % 16 else 'no'}"
    return f"{row % 90},{','.join(cells)},{words}"


def untidy_line(row, numbers):
    cells = ["NA" if (row + i) % 50 == 0 else f"{n:.4f}" for i, n in enumerate(numbers[1:])]
    words = f'"site {row * 7 % 11}";"{"yes" if row % 16 else "no"}"'
    return f"{';'.join(cells).replace('.', ',')};{words}"


def libsvm_line(row, numbers):
    return f"{row % 2} " + " ".join(f"{i}:{n:.4f}" for i, n in enumerate(numbers, 1))


PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1]{})"
SCIKIT = "import sys; from sklearn.datasets import load_svmlight_file as load; load(sys.argv[1])"
# Each style's description, header, line and peer.
STYLES = {
    "numbers": ("numbers, 6 decimals", ",".join(NAMES), numbers_line, PANDAS.format("")),
    "full": ("numbers, 17 digits", ",".join(NAMES), full_line, PANDAS.format("")),
    "mixed": ("3 text columns, 2% gaps", ",".join(NAMES), mixed_line, PANDAS.format("")),
    "untidy": (
        "decimal commas, quotes, NA",
        ";".join(NAMES),
        untidy_line,
        PANDAS.format(", sep=';', decimal=','"),
    ),
    "libsvm": ("LIBSVM, against scikit-learn", "", libsvm_line, SCIKIT),
}


def write(path, header, line, rows):
    numbers = np.random.default_rng(0).normal(size=(DISTINCT_ROWS, NUMBERS)).tolist()
    lines = [f"{line(row, each)}\n" for row, each in enumerate(numbers)]
    with path.open("w") as file:
        print(header, file=file)
        for start in range(0, rows, DISTINCT_ROWS):
            file.writelines(lines[: rows - start])


def run(*arguments):
    """Seconds and peak megabytes of a fresh Python."""
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * unit / 1e6


def measure(path, rows, peer, runs):
    pairs = [(run("-m", "svmstudio", "inspect", path), run("-c", peer, path)) for _ in range(runs)]
    (ours, our_memory), (theirs, their_memory) = map(min, zip(*pairs, strict=True))
    read, wait = subprocess.check_output([sys.executable, "-c", WAITING, path]).split()
    assert int(read) == rows
    return (
        f"{ours:.2f} s, {our_memory:.0f} MB | {theirs:.2f} s, {their_memory:.0f} MB "
        f"| {theirs / ours:.2f}× | {float(wait) * 1000:.0f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[300_000])
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=list(STYLES)[:-1])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    print("| Table | Rows | Size | Ours | Peer | Speed | Longest wait |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        # Installed programs have their bytecode, which a checkout may be set not to keep.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", folder)
        path = Path(folder) / "table"
        for style in arguments.styles:
            title, header, line, peer = STYLES[style]
            write(path, header, line, 100)
            measure(path, 100, peer, 1)
            for rows in arguments.rows:
                write(path, header, line, rows)
                size, figures = path.stat().st_size, measure(path, rows, peer, arguments.runs)
                print(f"| {title} | {rows:,} | {size / 1e6:.0f} MB | {figures} |", flush=True)


if __name__ == "__main__":
    main()
