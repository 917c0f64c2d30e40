"""The child process that compiles the loops, keeps them in the cache and sends them to its parent.

Its output is a dot now and then, a zero byte, and the machine code.
"""

import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from svmstudio.learners.svm.compiled import cache, compiler, machine_code


def fill() -> None:
    if sys.platform != "win32":
        os.nice(5)  # The user's work comes first, but some of it may be waiting for this.
    with ExitStack() as held:
        if file := cache.writable_file():
            _take_turn(file, held)
        if (code := cache.read()) is None:
            # With nowhere to keep the result, only the parent has a use for it.
            loops = compiler.compile_here((lambda: None) if file else _stop_if_orphaned)
            code = machine_code.dump(loops)
            if file:
                cache.write(file, code)
    with suppress(OSError), open(1, "wb", closefd=False) as parent:
        parent.write(b"\0" + cache.sealed(code))


def _take_turn(file: Path, held: ExitStack) -> None:
    """Of many commands that are started at once, one compiles for all."""
    from filelock import FileLock, Timeout

    lock = FileLock(file.with_name("solver.lock"))
    while True:
        try:
            held.enter_context(lock.acquire(timeout=0.2))
        except Timeout:
            _stop_if_orphaned()
            continue
        except (OSError, NotImplementedError):
            pass  # Some network disks have no locks.
        return


def _stop_if_orphaned() -> None:
    # Writing fails when the reader has gone. Waiting on a read would tell as much, but on
    # Windows no library that looks at the standard streams can load while one is pending.
    try:
        os.write(1, b".")
    except OSError:
        os._exit(0)


if __name__ == "__main__":
    fill()
