"""A call in a child process can be ended, and the child does not outlive its parent."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from svmstudio.core import processes
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.processes import call_in_process
from svmstudio.core.tasks import Cancelled, Task

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened.")


def cancelled_in(work, note):
    """Runs `work` in a child, cancels it once it has begun, and gives the child's id."""

    class UntilBegun(Task):
        def check(self):
            if note.exists() and note.read_text():
                raise Cancelled

    with pytest.raises(Cancelled):
        call_in_process(lambda: (note.write_text(str(os.getpid())), work()), UntilBegun())
    return int(note.read_text())


def test_results_and_errors_come_back_whatever_is_printed():
    assert call_in_process(lambda: print("noise", flush=True) or os.getpid(), Task()) != os.getpid()
    with pytest.raises(ZeroDivisionError):
        call_in_process(lambda: 1 / 0, Task())


def test_a_call_that_runs_python_is_dropped_and_its_process_kept(tmp_path, monkeypatch):
    def spin():
        while True:
            pass

    monkeypatch.setattr(processes, "_GRACE_SECONDS", 60)
    assert cancelled_in(spin, tmp_path / "pid") == call_in_process(os.getpid, Task())


@linux_only
def test_a_call_that_cannot_be_dropped_is_killed_and_another_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(processes.parallel, "CORES", 1)  # It must not wait for the other's child.

    def other():
        (tmp_path / "begun").touch()
        while not (tmp_path / "end").exists():
            time.sleep(0.01)
        return "whole"

    with ThreadPoolExecutor() as threads:
        going_on = threads.submit(call_in_process, other, Task())
        wait_until((tmp_path / "begun").exists)
        killed = cancelled_in(lambda: sum(range(10**15)), tmp_path / "pid")
        (tmp_path / "end").touch()
        assert not is_running(killed)
        assert going_on.result() == "whole"


@linux_only
def test_a_child_that_dies_is_an_error_only_in_mid_call():
    idle = call_in_process(os.getpid, Task())
    os.kill(idle, signal.SIGKILL)
    assert call_in_process(lambda: "its own answer", Task()) == "its own answer"
    with pytest.raises(SVMStudioError, match="ended"):
        call_in_process(lambda: os._exit(1), Task())


def test_an_answer_never_reaches_the_next_caller(monkeypatch):
    monkeypatch.setattr(processes, "_GRACE_SECONDS", 60)
    monkeypatch.setattr(processes, "_CHECK_SECONDS", 0.0002)
    for number in range(30):
        threading.Timer(number / 10_000, (task := Task()).cancel).start()
        try:
            answer = call_in_process(lambda n=number: sum(range(30_000)) and n, task)
        except Cancelled:
            answer = call_in_process(lambda n=number: n, Task())
        assert answer == number


PARENT = """
import os, pathlib, signal, sys, time
from svmstudio.core.processes import call_in_process
from svmstudio.core.tasks import Task

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it ignored.
note = pathlib.Path(sys.argv[1])
call_in_process(lambda: (note.write_text(str(os.getpid())), time.sleep(600)), Task())
"""


@linux_only
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_the_child_ends_with_its_parent(tmp_path, ending):
    note = tmp_path / "pid"
    with subprocess.Popen(
        [sys.executable, "-c", PARENT, note], stderr=subprocess.DEVNULL
    ) as parent:
        wait_until(lambda: note.exists() and note.read_text())
        parent.send_signal(getattr(signal, ending))
        assert parent.wait(60) != 0
    wait_until(lambda: not is_running(int(note.read_text())))


def test_a_child_that_cannot_start_is_a_plain_error(monkeypatch):
    monkeypatch.setattr(processes, "_pool", lambda *_: processes._Pool(0))
    monkeypatch.setattr(processes, "__package__", "absent")
    with pytest.raises(SVMStudioError, match="as it was starting"):
        call_in_process(os.getpid, Task())


def test_progress_comes_back_from_the_child(tmp_path):
    def work(task):
        task.report(0.25)
        while not (tmp_path / "heard").exists():
            time.sleep(0.01)
        return (tmp_path / "heard").read_text()

    def hear(fraction, partial):
        (tmp_path / "draft").write_text(str(fraction))
        (tmp_path / "draft").rename(tmp_path / "heard")

    assert processes.run_in_process(work, Task(hear)) == "0.25"


def test_quick_calls_share_as_many_children_as_there_are_cores(monkeypatch):
    pool = processes._Pool(1)
    monkeypatch.setattr(processes, "_pool", lambda *_: pool)
    monkeypatch.setattr(processes.parallel, "CORES", 1)
    monkeypatch.setattr(processes, "_PATIENCE_SECONDS", 60)
    with ThreadPoolExecutor(5) as threads:
        calls = [threads.submit(call_in_process, os.getpid, Task()) for _ in range(5)]
    assert len({call.result() for call in calls}) == len(pool._children) == 1
