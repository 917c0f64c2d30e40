"""What the window's first seconds rest on: fits with NumPy alone, and compiling in a child."""

import os
import subprocess
import sys

import numpy as np
import pytest
import scipy.linalg

from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.solver.cholesky import Cholesky

# Has one small entry point in place of the engine's, in this process and in its child.
SMALL_ENGINE = """
import sys, types
from svmstudio.learners.svm.compiled.compiler import compiled

@compiled("(f8,)")
def double(x):
    return 2 * x

for name in ("smo_loop", "shapley_loop"):
    sys.modules[f"svmstudio.learners.svm.compiled.{name}"] = types.ModuleType(name)
"""
START = """
import sitecustomize
from svmstudio.learners.svm.compiled import compiler
from svmstudio.core.tasks import Task

compiler.compile_in_background(held=True)
compiler.require(Task())
double = sitecustomize.double
print(double(1.5), "loaded" if double.stats.cache_hits else "compiled")
"""


@pytest.fixture
def python(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SMALL_ENGINE)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    environment = os.environ | {"PYTHONPATH": path, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run(*arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE):
        options = {"env": environment, "text": True, "check": True, "timeout": 300}
        command = [sys.executable, *arguments]
        return subprocess.run(command, stdin=stdin, stdout=stdout, **options).stdout

    return run


def test_a_child_compiles_and_a_damaged_cache_is_made_again(python, tmp_path):
    assert python("-c", START) == "3.0 loaded\n"
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert python("-c", START) == "3.0 loaded\n"


def test_without_a_child_the_process_compiles_for_itself(python):
    assert python("-c", f"import sys; sys.executable = 'absent'{START}") == "3.0 compiled\n"


def test_a_child_whose_parent_has_gone_stops_and_leaves_no_file(python, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    python("-m", "svmstudio.learners.svm.compiled.cache_filler", stdout=writer)
    os.close(writer)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_the_child_leaves_its_standard_input_alone(python, tmp_path):
    """On Windows, SciPy's libraries cannot load while a thread waits on it."""
    reader, writer = os.pipe()
    os.write(writer, b"unread")
    python("-m", "svmstudio.learners.svm.compiled.cache_filler", stdin=reader)
    os.close(writer)
    assert os.read(reader, 10) == b"unread"
    os.close(reader)
    assert list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize("size", [1, 47, 48, 130])
@pytest.mark.parametrize("busy", [False, True])
def test_cholesky_solves_as_scipy_does(monkeypatch, size, busy):
    monkeypatch.setattr(compiler, "is_busy", lambda: busy)
    random = np.random.default_rng(size)
    half, right = random.normal(size=(size, size + 3)), random.normal(size=size)
    matrix = half @ half.T
    cholesky = Cholesky(matrix)
    assert not cholesky.failed
    np.testing.assert_allclose(cholesky.solve(right), scipy.linalg.solve(matrix, right), rtol=1e-7)
    assert Cholesky(-matrix).failed
