import csv
import io
import os
import signal
import subprocess
import sys

import pytest

from svmstudio.core.errors import SVMStudioError
from svmstudio.storage.atomic import write_atomically, write_together
from svmstudio.storage.csv_text import csv_text
from tests.storage.interruptions import contents

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals, limits or links")


@posix_only
def test_a_kill_leaves_the_old_file_and_a_draft_that_the_next_attempt_removes(tmp_path):
    (tmp_path / "m").write_bytes(b"old")
    script = """
import os, signal, sys
from svmstudio.storage.atomic import write_atomically
def pieces():
    yield b"new" * 100_000
    os.kill(os.getpid(), signal.SIGKILL)
write_atomically(sys.argv[1], pieces())
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "m"], check=False)
    assert done.returncode == -signal.SIGKILL
    assert (tmp_path / "m").read_bytes() == b"old"
    write_atomically(tmp_path / "other", b"other")
    assert len(contents(tmp_path)) == 3, "for all that this can tell, it is still being written"
    write_atomically(tmp_path / "m", b"new")
    assert contents(tmp_path) == {"m": b"new", "other": b"other"}


def test_files_that_belong_together_are_never_a_mixture(tmp_path, monkeypatch):
    old = {"model": b"old model", "range": b"old range"}
    new = {"model": b"new model", "range": b"new range", "labels": b"new labels"}
    files, moments, replace = {tmp_path / name: new[name] for name in new}, [], os.replace

    def look_and_rename(*paths):
        moments.append(contents(tmp_path))
        if len(moments) == failing:
            raise PermissionError(13, "Held open")
        replace(*paths)

    for name in old:
        (tmp_path / name).write_bytes(old[name])
    monkeypatch.setattr(os, "replace", look_and_rename)
    monkeypatch.setattr(os, "rename", look_and_rename)
    for failing in range(1, 7):
        moments.clear()
        if failing == 6:  # There are five renames.
            write_together(files, as_one=True)
        else:
            with pytest.raises(SVMStudioError, match="Held open"):
                write_together(files, as_one=True)
        assert contents(tmp_path) == (new if failing == 6 else old)
        for found in moments:  # what a kill would leave
            assert set(old.values()) <= set(found.values())
            assert "model" not in found or {n: found[n] for n in new if n in found} == old


def test_old_drafts_of_other_files_are_removed_and_nothing_else(tmp_path):
    for name in (".svmstudio-0123456789abcdef", ".svmstudio-notes"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (1e9, 1e9))
    write_atomically(tmp_path / "m", b"new")
    assert contents(tmp_path) == {"m": b"new", ".svmstudio-notes": b""}


@posix_only
def test_a_write_that_the_system_cuts_short_replaces_no_file(tmp_path):
    (tmp_path / "small").write_bytes(b"old")
    (tmp_path / "large").write_bytes(b"older")
    script = """
import pathlib, resource
from svmstudio.storage.atomic import write_together
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
write_together({pathlib.Path("small"): b"new", pathlib.Path("large"): bytes(5000)})
"""
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "SVMStudioError: Cannot write large: File too large." in done.stderr
    assert contents(tmp_path) == {"small": b"old", "large": b"older"}


@posix_only
def test_links_and_permissions_are_kept(tmp_path):
    (tmp_path / "real").write_bytes(b"old")
    (tmp_path / "real").chmod(0o600)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_a_bad_destination_is_explained(tmp_path):
    for path, message in ((tmp_path, "it is a folder"), (tmp_path / "no" / "m", "no folder")):
        with pytest.raises(SVMStudioError, match=message):
            write_together({tmp_path / "first": b"new", path: b"new"})
    assert contents(tmp_path) == {}


def test_csv_holds_no_formula_and_numbers_stay_numbers():
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-1+cmd|' /C calc'!A0"]
    kept = ["-5", "+1", "-1.5e-3", "-1.234,5", "-5%", "-", "a=b", 'say "x"', "a\nb", "a\rb", "007"]
    text = csv_text([formulas, kept, [-0.1, -3, None, float("nan")]])
    assert list(csv.reader(io.StringIO(text, newline=""))) == [
        [f"'{cell}" for cell in formulas],
        kept,
        ["-0.1", "-3", "", ""],
    ]
