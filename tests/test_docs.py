import re
from pathlib import Path

from svmstudio.engine.expression import parse_kernel

ROOT = Path(__file__).resolve().parents[1]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return [code for kind, code in found if kind == language]


def test_the_python_example_does_what_it_says(capsys):
    exec(blocks("docs/python.md", "python")[0], {})
    fitted, refused = capsys.readouterr().out.splitlines()
    assert fitted.startswith("optimal")
    assert "lies in both their convex hulls" in refused


def test_the_example_kernels_parse():
    examples = blocks("docs/mathematics.md", "")[0].splitlines()
    assert [parse_kernel(text).psd for text in examples] == [True] * 3


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
