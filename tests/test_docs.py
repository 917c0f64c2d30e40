"""Runs the manual's examples, page by page and in order, in a folder of the files that they name.

A `text` block straight after an example is its output, with … for anything.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import make_moons

from svmstudio.cli import main
from svmstudio.cli.arguments import parse_arguments
from svmstudio.learners.svm.kernels.expression import parse_kernel

ROOT = Path(__file__).resolve().parents[1]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```\n(?:\n```text\n(.*?)^```\n)?", re.S | re.M)
SHARED = {"Heart.csv": "untidy", "svmguide1": "published", "svmguide1.t": "published"}
# The only shell lines of other programs that are not run.
CANNOT_RUN = {
    "it installs": r"pip install |python3 packaging/(start|wine)\.py (run|test|app|readme)\b",
    "it needs a cluster": r"dask (scheduler|worker) ",
    "it sets up another environment and runs these tests": r"uv (venv|pip) |build/lowest/",
}
LIBSVM_TOOLS = ("svm-scale", "svm-predict")


@dataclass
class Example:
    language: str
    code: str
    output: str


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples(page):
    return [Example(*found) for found in FENCED.findall(text_of(page))]


def write_table(path, seed):
    """Older people say yes, and so do more of those in the EU."""
    dice = np.random.default_rng(seed)
    ages, regions = dice.integers(20, 70, 80), dice.choice(["EU", "NA"], 80)
    says = np.where(ages + 10 * (regions == "EU") + dice.normal(0, 3, 80) > 55, "yes", "no")
    rows = (
        f"{age},{region},{said}\n" for age, region, said in zip(ages, regions, says, strict=True)
    )
    path.write_text("age,region,class\n" + "".join(rows))


@pytest.fixture
def folder(tmp_path, monkeypatch, qapp, capfd):
    monkeypatch.chdir(tmp_path)
    # It would wait for someone to close the window.
    monkeypatch.setattr("svmstudio.gui.shell.guest.open_window", lambda document, is_hosted: None)
    write_table(tmp_path / "table.csv", 0)
    write_table(tmp_path / "new.csv", 1)
    shutil.copy(ROOT / "tests/session/projects/version-1.svmstudio", "work.svmstudio")
    assert main(["fit", "table.csv", "-o", "model.json"]) == 0
    capfd.readouterr()
    return tmp_path


def run_line(line):
    program, *arguments = shlex.split(line, comments=True)
    if program == "svmstudio":
        parsed = parse_arguments(arguments)
        needs_display, needs_cluster = parsed.command is None, getattr(parsed, "dask", None)
        assert needs_display or needs_cluster or main(arguments) == 0, line
    elif program in LIBSVM_TOOLS:
        if shutil.which(program):  # They are not Python packages, so they may be absent.
            subprocess.run(line, shell=True, check=True, timeout=300)
    elif not any(re.match(pattern, line) for pattern in CANNOT_RUN.values()):
        assert program == "python", f"Run this example, or give a rule for why it cannot: {line}"
        subprocess.run([sys.executable, *arguments], check=True, timeout=300)


def is_shown_by(shown, printed):
    pattern = ".*".join(map(re.escape, shown.strip().split("…")))
    return re.fullmatch(pattern, printed.strip(), re.S) is not None


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])
def test_the_examples_run_and_print_what_is_shown(page, folder, request, capfd):
    found = examples(page)
    named = {word for example in found for word in example.code.split()}
    for name in named & SHARED.keys():
        shutil.copy(request.getfixturevalue("shared_data") / SHARED[name] / name, name)
    if "heart.json" in named:
        Path("new.csv").write_text("".join(Path("Heart.csv").read_text().splitlines(True)[:100]))
    for example in found:
        lines = re.findall(r"^ *([^#\s].*)", example.code.replace("\\\n", " "), re.M)
        if example.language == "python":
            given = make_moons(100, noise=0.25, random_state=0) if page == "README.md" else ()
            exec(compile(example.code, page, "exec"), dict(zip("Xy", given, strict=False)))
        elif example.language == "sh":
            for line in lines:
                run_line(line)
        else:
            assert (page, example.language) == ("docs/mathematics.md", ""), "an unchecked block"
            assert all(parse_kernel(line).psd for line in lines)
        printed = capfd.readouterr().out
        assert not example.output or is_shown_by(example.output, printed), printed


def test_shown_output_must_match():
    assert is_shown_by("a (…)\n…\nd", "a (1)\nb\nc\nd\n")
    assert not is_shown_by("a (…)\n…\nd", "a (1)\nb\nc\ne\n")


@pytest.mark.parametrize(
    "line",
    [
        "inspect table.csv",
        "fit table.csv",
        "evaluate table.csv --folds 2",
        "tune table.csv --C 1 --gamma 1 --no-refine",
        "compare table.csv --models knn",
        "predict model.json new.csv",
        "explain model.json new.csv",
        "export model.json --format python -o model.py",
        "plot table.csv -o table.svg",
    ],
)
def test_every_flag_and_json_key_is_in_the_manual(line, folder, capfd):
    command, manual = line.split()[0], text_of("docs/command-line.md")
    assert main([command, "--help"]) == 0
    flags = set(re.findall(r"(?<=[ \[])--[\w-]+", capfd.readouterr().out)) - {"--help"}
    assert flags <= set(re.findall(r"--[\w-]+", manual))
    assert main([*line.split(), "--json"]) == 0
    section = manual.split(f"\n## {command}\n")[1].split("\n## ")[0]
    keys = json.loads(capfd.readouterr().out).keys() - {"notices"}
    assert keys <= set(re.findall(r"`(\w+)`", section))


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
            target = (ROOT / page).parent / path if path else ROOT / page
            assert target.exists(), f"{page} links to {path}"
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
                anchors = [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
                assert anchor in anchors, f"{page} links to {path}#{anchor}"
