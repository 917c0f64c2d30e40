"""The commands' fixed costs."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys
from svmstudio.cli import main

def refuse(event, given):  # Libraries may run the system's own tools, as `ver` or `ldconfig`.
    assert event != "subprocess.Popen" or "svmstudio" not in str(given[1])

sys.addaudithook(refuse)
assert main(sys.argv[1:]) == 0
sys.exit(", ".join({"numba", "sklearn", "rich", "PySide6"} & set(sys.modules)) or None)
"""


@pytest.mark.parametrize("command", [["fit"], ["evaluate"], ["tune", "--hold-out", "0.25"]])
def test_an_svm_on_a_small_table_needs_no_slow_library_and_no_child(shared_data, command):
    arguments = [sys.executable, "-c", SCRIPT, *command, shared_data / "untidy" / "Heart.csv"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
