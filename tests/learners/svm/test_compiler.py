"""Compiling in a child, and keeping and loading the machine code."""

import ast
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock

import svmstudio
from svmstudio.learners.svm.compiled import cache
from svmstudio.learners.svm.compiled.loops import sparse_loops, tiles

PACKAGE = Path(svmstudio.__file__).parent
COMPILED = "learners/svm/compiled"
MACHINERY = ("__init__", "cache", "cache_filler", "compiler", "machine_code")
HELPER = """
from svmstudio.learners.svm.compiled.compiler import compiled, helper

@helper
def times(x):
    return {} * x

@compiled("(f8, intp)")
def add(x, whole):
    return x + whole
"""
LOOP = """
from svmstudio.learners.svm.compiled.compiler import compiled
from svmstudio.learners.svm.compiled.small_helper import add, times

@compiled("(f8,)")
def scale(x):
    return add(times(x), 0)
"""
IMPORT = "import sys; from svmstudio.learners.svm.compiled import compiler;"
ASK = IMPORT + "print(compiler.is_ready())"
USE = IMPORT + "print(compiler.contents('small')['scale'](1.5), 'numba' in sys.modules)"


class Installation:
    """The package with one small loop in place of the solver's."""

    def __init__(self, folder):
        self.home, package = folder / "home", folder / "svmstudio"
        self.compiled = package / COMPILED
        shutil.copytree(PACKAGE / "core", package / "core")
        for name in (*(f"{name}.py" for name in MACHINERY), *cache.OTHER_SOURCES):
            target = Path(os.path.normpath(self.compiled / name))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PACKAGE / COMPILED / name, target)
        (package / "__init__.py").touch()
        (self.compiled / "small.py").write_text(LOOP)
        (self.compiled / "small_helper.py").write_text(HELPER.format(2))
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
        self.environment |= {"PYTHONPATH": str(folder), "XDG_CACHE_HOME": str(self.home)}

    def run(self, code, **environment):
        command, environment = [sys.executable, "-P", "-c", code], self.environment | environment
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=200)
        assert done.returncode == 0, done.stderr
        self.said = done.stderr
        return done.stdout.strip()

    @property
    def files(self):
        return list(self.home.parent.rglob("*.code"))


@pytest.fixture
def installed(tmp_path):
    return Installation(tmp_path)


def test_a_child_compiles_once_and_again_after_damage_or_an_edit(installed):
    assert installed.run(USE) == "3.0 False"
    assert installed.said.count("Compiling the solver") == 1
    assert (installed.run(USE), installed.said) == ("3.0 False", "")
    # The other entry point calls this one with a constant.
    assert installed.run(IMPORT + "print(compiler.contents('small_helper')['add'](1, 2))") == "3.0"
    (file,) = installed.files
    whole = file.read_bytes()
    file.write_bytes(whole[:-900] + bytes(100) + whole[-800:])
    assert installed.run(USE) == "3.0 False"
    assert "Compiling" in installed.said
    (installed.compiled / "small_helper.py").write_text(HELPER.format(4.0))
    assert installed.run(USE) == "6.0 False"


def test_the_child_outlives_a_short_command_and_holds_none_of_its_pipes(installed):
    (folder := installed.compiled / "__pycache__").mkdir()
    with FileLock(folder / "solver.lock"):
        assert installed.run(ASK) == "False"
        assert not installed.files
    assert installed.run(ASK) == "False"
    deadline = time.perf_counter() + 200
    while not (installed.files and installed.files[0].stat().st_size):
        assert time.perf_counter() < deadline
        time.sleep(0.1)
    assert installed.run(ASK) == "True"


def test_without_a_child_the_process_compiles_for_itself(installed):
    assert installed.run(f"import sys; sys.executable = 'absent'; {USE}") == "3.0 True"


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache only here")
def test_without_the_packages_folder_the_users_serves_and_without_any_none(installed):
    (installed.compiled / "__pycache__").touch()
    assert installed.run(USE) == "3.0 False"
    assert [file.parent for file in installed.files] == [installed.home / "svmstudio"]
    assert installed.run(USE, XDG_CACHE_HOME=os.devnull) == "3.0 False"
    assert len(installed.files) == 1


def test_other_processors_settings_and_apps_have_other_files(monkeypatch, tmp_path):
    name, names = cache._name.__wrapped__, []
    names.append(name())
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert name() == names[0]
    monkeypatch.setattr(cache.llvm, "get_host_cpu_name", lambda: "another")
    names.append(name())
    monkeypatch.setenv("NUMBA_CPU_FEATURES", "")
    names.append(name())
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "app"))
    for version in ("1.0", "1.0.1"):
        (tmp_path / "app").write_text(version)
        names.append(name())
    monkeypatch.chdir(tmp_path)
    assert name() == names[-1]
    assert len(set(names)) == len(names)


def test_every_source_that_the_loops_read_counts():
    """Arrays' types are only annotations."""
    counted = {(PACKAGE / COMPILED / name).resolve() for name in cache.OTHER_SOURCES}
    counted |= {*(PACKAGE / COMPILED).glob("*.py"), PACKAGE / "core" / "arrays.py"}
    for source in (PACKAGE / COMPILED).glob("*.py"):
        for node in ast.walk(ast.parse(source.read_bytes())):
            is_own = isinstance(node, ast.ImportFrom) and node.module.startswith("svmstudio")
            if is_own and source.stem not in (*MACHINERY, "loops"):
                place = PACKAGE.parent.joinpath(*node.module.split("."))
                used = [place / alias.name for alias in node.names] if place.is_dir() else [place]
                assert {path.with_suffix(".py") for path in used} <= counted, source


@pytest.mark.parametrize(
    "spoil",
    [
        lambda out: out.astype(np.int64),
        lambda out: out.astype(">f8"),
        lambda out: out[0],
        lambda out: out.T,
        lambda out: np.broadcast_to(out, out.shape),
    ],
)
def test_an_array_of_the_wrong_kind_is_refused(spoil):
    rows = np.uint32([0, 1, 2]), np.uint32([0, 1]), np.array([2.0, 3.0])
    out = np.zeros((2, 2))
    sparse_loops.add_dots(rows, np.arange(2), rows, out)
    assert out.tolist() == [[4, 0], [0, 9]]
    with pytest.raises(TypeError, match="add_dots"):
        sparse_loops.add_dots(rows, np.arange(2), rows, spoil(out))
    with pytest.raises(TypeError, match="add_dots"):
        sparse_loops.add_dots((*rows[:2], np.arange(2)), np.arange(2), rows, out)


def test_a_stand_in_has_constants_but_no_helpers():
    assert tiles.PANEL % 4 == 0
    assert not hasattr(tiles, "load")
