"""Each spoilt input gives a result or a clear error, under a cap on memory and time.

SVMSTUDIO_FUZZ=50 tries fifty times as many inputs, and SVMSTUDIO_SEED others. To repeat the one
that a fault names: python -m tests.fuzz.test_parsers tables:0:17
"""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from pathlib import Path

import pytest

from svmstudio.core.errors import SVMStudioError

SECONDS, MORE_BYTES = 5, 1 << 30
LONGEST_MESSAGE = 2000


class TooSlow(BaseException):
    pass


def too_slow(*_):
    raise TooSlow


def outcome(parser, name, folder):
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        parser(random.Random(name), folder)
    except SVMStudioError as error:
        message = str(error)
    else:
        return "results"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    assert 10 < len(message) < LONGEST_MESSAGE, message[:100]
    return "errors"


def main(names):
    """Prints a line of JSON for each parser: its counts, and an input for each kind of fault."""
    import resource

    from svmstudio.learners.svm.compiled import compiler
    from tests.fuzz.parsers import PARSERS, models, projects, stored

    compiler.compile_now()
    _ = models(), projects(), stored()  # The libraries take their memory first.
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + MORE_BYTES,) * 2)
    signal.signal(signal.SIGPROF, too_slow)
    warnings.simplefilter("error", RuntimeWarning)
    times, seed = float(os.environ.get("SVMSTUDIO_FUZZ", 1)), os.environ.get("SVMSTUDIO_SEED", 0)
    with tempfile.TemporaryDirectory() as folder:
        for asked in names or PARSERS:
            parser, usual = PARSERS[asked.partition(":")[0]]
            inputs = (f"{asked}:{seed}:{number}" for number in range(int(usual * times)))
            counts, faults = Counter(), {}
            for name in [asked] if ":" in asked else inputs:
                try:
                    counts[outcome(parser, name, Path(folder))] += 1
                except (Exception, TooSlow) as error:
                    counts["faults"] += 1
                    frames = traceback.extract_tb(error.__traceback__)
                    where = [f"{Path(f.filename).name}:{f.lineno}" for f in frames[-5:]]
                    faults.setdefault(where[-1], f"{name}: {repr(error)[:200]} in {where}")
            print(json.dumps([asked, counts, [*faults.values()]]), flush=True)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux")
def test_each_input_gives_a_result_or_a_clear_error():
    command = [sys.executable, "-m", "tests.fuzz.test_parsers"]
    lines = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).splitlines()
    print(*lines, sep="\n")
    assert len(lines) == 9
    for name, counts, faults in map(json.loads, lines):
        assert not faults
        assert min(counts["results"], counts["errors"]) > 0, name


if __name__ == "__main__":
    main(sys.argv[1:])
