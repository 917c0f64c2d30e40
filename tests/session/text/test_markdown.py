"""Markdown with mathematics becomes HTML that is safe to show."""

import re

import pytest

from svmstudio.core import notation
from svmstudio.session.text.markdown import escaped, render
from svmstudio.session.text.typesetting import typeset


def test_markdown_and_mathematics_are_set():
    page = render("A **wide** $\\frac{2}{\\|\\mathbf{w}\\|}$, so\n\n$$\\sum_i x_i^2$$\n\n- one")
    assert "<strong>wide</strong>" in page.html
    assert "<li>one</li>" in page.html
    assert page.html.count("<svg ") == 2
    assert '"black"' not in page.html
    assert 'aria-label="2/(‖w‖)"' in page.html
    assert page.words == "A wide 2/(‖w‖), so\n∑_i x_i^2\none"
    assert page.problems == ()


def test_a_formula_knows_its_baseline():
    assert typeset("x").depth < 4 < 15 < typeset("y").depth
    assert typeset(r"\sum_i", display=True).depth > typeset(r"\sum_i").depth


@pytest.mark.parametrize("text", ["$5 and $6", "5$ or 6$", "$5-$6", "a $ b $ c"])
def test_prices_stay_text(text):
    assert render(text).html == f"<p>{text}</p>\n"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x>",
        "![a cat](https://example.org/cat.png)",
        "[a](javascript:alert(1)) [b](file:///notes.txt) [c](notes.txt)",
        r"$\color{url(https://example.org/a)} x$",
        r"$\href{https://example.org}{x}$",
        r'$\text{"><img src=x>}$',
    ],
)
def test_nothing_runs_and_nothing_is_fetched(text):
    tags = re.findall(r"<(\w+)([^>]*)>", render(text).html)
    assert {name for name, _ in tags} <= {"p", "code", "span", "svg", "path"}
    assert not any("example" in attributes for _, attributes in tags)


@pytest.mark.parametrize(
    ("tex", "reason"),
    [
        (r"\alhpa", r"\alhpa is not a known command"),
        ("x^", "Nothing follows"),
        ("{x", "braces"),
        (r"\frac{1}", "lacks"),
        (r"\left( x", r"\right"),
        (r"\def\a{\a\a}\a", r"\def is not supported"),
        (r"\left(\rule{1em}{99999em}\right)", "too long"),
        ("x" * 5000, "4,000 characters"),
        ("{" * 1500 + "x" + "}" * 1500, "nested"),
        (r"\rule{1em}{50em}", "too tall"),
        (r"\sqrt{" * 40 + "x" + "}" * 40, "nested"),
        (r"\sqrt" * 40 + " x", "nested"),
    ],
    ids=range(12),
)
def test_bad_tex_shows_as_typed_with_its_reason(tex, reason):
    page = render(f"See ${tex}$.")
    assert page.words == f"See ${tex}$."
    assert len(page.problems) == 1
    assert reason in page.problems[0]


def test_formulas_past_the_limit_show_as_typed():
    page = render("$x$ " * 201)
    assert page.html.count("<svg") == 200
    assert page.problems == ("$x$: A text may have 200 formulas.",)


def test_escaped_text_shows_as_typed():
    text = "# a *b* _c_ $x$ <b> &amp; [d](https://example.org) `e` \\w\n- f\n1. g\n==="
    assert render(escaped("2020.")).words == "2020."
    page = render(escaped(text))
    assert set(re.findall(r"<(\w+)", page.html)) == {"p", "br"}
    assert page.words == text.replace("\n", " ")


def test_macros_follow_the_notation():
    text = r"The \costC and $\w + \b$\either{.}{, *not* $C$.}"
    assert render(text).words == "The cost C and w + b."
    notation.use("isl")
    assert render(text).words == "The cost and β + β_0, not C."


def test_aligned_rows_do_not_touch():
    one, two = typeset("H"), typeset(r"\begin{aligned} H \\ H \end{aligned}", display=True)
    assert two.ascent + two.depth > 2 * (one.ascent + one.depth) + 30


@pytest.mark.parametrize("before", ["(", "1,", "a =", r"a \ge", "["])
def test_a_sign_keeps_close_to_its_number(before):
    assert typeset(f"{before} -2").width == pytest.approx(typeset(f"{before} {{-2}}").width, abs=8)
    assert typeset(f"{before} 3 - 2").width > typeset(f"{before} 3 {{-2}}").width + 30
