"""Kills the process in the middle of a write, and then lets that write meet a full disk."""

import os
import signal
import sys
import warnings
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest

from svmstudio.storage import atomic

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /dev/full")
NO_SPACE = "No space left on device."


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@contextmanager
def interrupted(path):
    """Writing this file must be tried. Its folder stays as it is, but for a kill's drafts."""
    write, own, before = atomic._write, atomic._draft_for(path), contents(path.parent)
    after_kills = []

    def write_or_fail(draft, mode, content):
        if str(draft)[:-8] != str(own)[:-8]:
            write(draft, mode, content)
            return
        whole = content if isinstance(content, bytes) else b"".join(content)
        _kill_halfway(write, draft, mode, whole)
        after_kills.append(contents(path.parent))
        write(Path("/dev/full"), "wb", whole)

    assert path.name in before
    with mock.patch.object(atomic, "_write", write_or_fail):
        yield
    assert after_kills, f"{path.name} was not written, or not by way of a draft"
    for found in after_kills:
        assert {n: each for n, each in found.items() if not n.startswith(".svmstudio-")} == before
    assert contents(path.parent) == before


def _kill_halfway(write, draft, mode, whole):
    """A copy of this process, as it stands, is killed once half is on the disk."""
    import resource

    with warnings.catch_warnings(action="ignore"):  # The copy needs none of the other threads.
        child = os.fork()
    if child == 0:
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(whole) // 2,) * 2)
            write(draft, mode, whole)
        finally:
            os.kill(os.getpid(), signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    assert draft.stat().st_size == len(whole) // 2
