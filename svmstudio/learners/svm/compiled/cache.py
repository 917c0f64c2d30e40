"""The file that keeps the loops' machine code, and the child process that writes it."""

import hashlib
import importlib.util
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from svmstudio.core.processes import python_module

# The app's executables take this in place of `-m`: see packaging/launch.py.
APP_ARGUMENT = "--fill-solver-cache"
# The loops read constants from these files too.
OTHER_SOURCES = ("../kernels/program.py",)
# Several computers or installations may share a folder.
_MOST_FILES = 8
_HERE = Path(__file__).parent
_DIGEST_BYTES = 32


@cache
def _name() -> str:
    """It differs with all that the machine code depends on."""
    settings = sorted(pair for pair in os.environ.items() if pair[0].startswith("NUMBA_"))
    facts: list[object] = [sys.version, llvm.get_process_triple(), llvm.get_host_cpu_name()]
    facts += [llvm.llvm_version_info, [pair for pair in settings if pair[0] != "NUMBA_CACHE_DIR"]]
    with suppress(RuntimeError):  # Numba then does without them too.
        facts.append(llvm.get_host_cpu_features().flatten())
    if getattr(sys, "frozen", False):  # The executable holds all the code.
        status = Path(sys.executable).stat()
        facts += [status.st_size, status.st_mtime_ns]
    else:
        sources = [*sorted(_HERE.glob("[!.]*.py")), *(_HERE / name for name in OTHER_SOURCES)]
        sources.append(numba_folder() / "_version.py")
        facts += [hashlib.sha256(source.read_bytes()).digest() for source in sources]
    return f"solver-{hashlib.sha256(repr(facts).encode()).hexdigest()[:32]}.code"


def numba_folder() -> Path:
    package: Any = importlib.util.find_spec("numba")
    return Path(package.submodule_search_locations[0])


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen).absolute()
        return
    if not getattr(sys, "frozen", False):
        yield _HERE / "__pycache__"
    import platformdirs

    yield platformdirs.user_cache_path("svmstudio", appauthor=False)


def sealed(code: bytes) -> bytes:
    """With a digest before it: damaged or foreign machine code would crash the process."""
    return hashlib.sha256(_name().encode() + code).digest() + code


def _unsealed(content: bytes) -> bytes | None:
    code = content[_DIGEST_BYTES:]
    return code if sealed(code) == content else None


def read() -> bytes | None:
    for folder in _folders():
        with suppress(OSError):
            if code := _unsealed((folder / _name()).read_bytes()):
                return code
    return None


def writable_file() -> Path | None:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            trial = folder / f"solver-{os.getpid()}.trial"
            trial.touch()
            trial.unlink()
            return folder / _name()
    return None


def write(file: Path, code: bytes) -> None:
    """If it fails, as on a full disk, the next process compiles again. Only the newest are kept."""
    if _name.__wrapped__() != file.name:  # A source was edited meanwhile.
        return
    with suppress(OSError):
        file.write_bytes(sealed(code))
        for old in sorted(file.parent.glob("solver-*.code"), key=os.path.getmtime)[:-_MOST_FILES]:
            old.unlink()


def start_child() -> subprocess.Popen[bytes] | None:
    """It fills the cache, even if this process ends first."""
    command, environment = python_module(f"{__package__}.cache_filler", APP_ARGUMENT)
    if "NUMBA_CACHE_DIR" in environment:
        environment["NUMBA_CACHE_DIR"] = environment["NUMBA_CACHE_DIR"] and str(next(_folders()))
    flags = ("CREATE_NO_WINDOW", "BELOW_NORMAL_PRIORITY_CLASS")
    with suppress(OSError):
        # It holds none of the user's streams or folders, and Ctrl-C does not reach it.
        return subprocess.Popen(
            command,
            env=environment,
            cwd=_HERE.anchor,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in flags),
            process_group=0,
        )
    return None


def code_from(child: subprocess.Popen[bytes] | None) -> bytes | None:
    """The machine code, once the child has ended, unless it failed."""
    return _unsealed(child.communicate()[0].partition(b"\0")[2]) if child else None
