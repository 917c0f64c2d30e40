"""What differs inside the app, where sys.frozen is set and sources have relative paths."""

import sys

import pytest

from svmstudio.analysis.search import cluster
from svmstudio.cli import main
from svmstudio.core.errors import SVMStudioError


def test_the_app_does_not_advise_pip(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with (
        pytest.raises(SVMStudioError, match="app does not include") as refusal,
        cluster.connect("unused"),
    ):
        pass
    assert "pip" not in str(refusal.value)


def test_a_program_without_a_console_runs(monkeypatch, tmp_path):
    (table := tmp_path / "table.csv").write_text("x,y\n1.5,a\n2.5,b\n3.5,a\n4.5,b\n")
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["inspect", str(table)]) == 0
    assert main(["inspect", str(tmp_path / "absent.csv")]) == 1
