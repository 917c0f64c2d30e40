"""Markdown with `$…$` and `$$…$$` to HTML that is safe to show and fetches nothing."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from svmstudio.core import notation
from svmstudio.session.text.typesetting import EM, TexError, Typeset, typeset

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# The mathematical type has smaller letters than a sans-serif of the same size.
MATH_SCALE = 1.12
_MOST_FORMULAS = 200
_MATH = ("math_inline", "math_inline_double", "math_block")
_PUNCTUATION = re.compile(r"[,.;:!?)]*")
_SPACE_IN_A_FORMULA = re.compile(
    r" (?=[=≤≥<>+−×] |%)|(?<= [=≤≥<>+−×]) |(?<=\d,) (?=[\d.−]+\))|(?<=,) (?=\w+⟩)"
)
_SPECIAL = re.compile(r"[\\`*_\[\]<>&$#|~]|^[-+=]|(?<=\d)[.)](?!\S)", re.MULTILINE)


@dataclass(frozen=True)
class Math:
    formula: Typeset
    display: bool  # on a line of its own
    punctuation: str  # follows it, and must stay on its line


@dataclass(frozen=True)
class Rendered:
    html: str
    words: str  # the same as plain text
    problems: tuple[str, ...]  # why each formula that shows as typed could not be set


def svg_element(math: Math) -> str:
    """A formula for a browser: in the colour and size of the text around it, on its baseline."""
    formula, em = math.formula, EM / MATH_SCALE
    size = f"width:{formula.width / em:.3f}em;max-width:100%;height:auto"
    style = f"{size};vertical-align:{-formula.depth / em:.3f}em"
    opening = f'<svg role="img" aria-label="{html.escape(formula.words)}" style="{style}"'
    svg = opening + formula.svg[formula.svg.index(" viewBox=") :]
    svg = svg.replace('"black"', '"currentColor"')
    place = "display:block;text-align:center;margin:.6em 0" if math.display else ""
    return f'<span class="math" style="white-space:nowrap;{place}">{svg}{math.punctuation}</span>'


def render(text: str, draw: Callable[[Math], str] = svg_element) -> Rendered:
    """HTML stays text, a picture becomes its description, and only web links are links.

    The notation's macros are expanded, in formulas and between them.
    """
    parser, problems = _parser(), []
    tokens = parser.parse(notation.chosen(text))
    leaves = list(_leaves(tokens))
    words, count = [], 0
    for token, following in zip(leaves, [*leaves[1:], None], strict=False):
        if token.type == "image":
            token.type = "text"
        elif token.type == "text":
            token.content = _tied(notation.plain(token.content))
        elif token.type in _MATH:
            tex, display = token.content.strip(), token.markup == "$$"
            try:
                if (count := count + 1) > _MOST_FORMULAS:
                    raise TexError(f"A text may have {_MOST_FORMULAS} formulas.")
                formula = typeset(notation.tex(tex), display=display)
            except TexError as error:
                token.content = f"{token.markup}{tex}{token.markup}"
                token.type = "code_block" if token.block else "code_inline"
                problems.append(f"{token.content[:80]}: {error}")
            else:
                math = Math(formula, display, _take_punctuation(following))
                token.type, token.content = "html_inline", draw(math)
                words.append(formula.words + math.punctuation + "\n" * token.block)
                continue
        is_end = token.block and token.nesting < 0
        words.append("\n" if is_end else " " if token.type.endswith("break") else token.content)
    page = parser.renderer.render(tokens, parser.options, {})
    spoken = "".join(words).replace("\N{WORD JOINER}", "").replace("\N{NO-BREAK SPACE}", " ")
    return Rendered(page, re.sub(r"\n+", "\n", spoken).strip(), tuple(problems))


def _tied(text: str) -> str:
    """So that a plain formula or a percentage stays on one line."""
    text = re.sub(r"(?<=\S)/(?=\S)", "/\N{WORD JOINER}", text)
    return _SPACE_IN_A_FORMULA.sub("\N{NO-BREAK SPACE}", text)


def escaped(text: str) -> str:
    """Markdown that shows `text` as typed, such as a column's name."""
    text = re.sub(r"(?m)^[ \t]+", lambda found: "\N{NO-BREAK SPACE}" * len(found[0]), text)
    text = re.sub(r"\\(?=\w)", "\\\\\N{WORD JOINER}", text)  # so that it is no macro
    return re.sub(r"(?<=\S) *\n(?=[^\n])", "  \n", _SPECIAL.sub(r"\\\g<0>", text))


def _leaves(tokens: list["Token"]) -> Iterator["Token"]:
    for token in tokens:
        yield from (token.children or ()) if token.type == "inline" else (token,)


def _take_punctuation(token: "Token | None") -> str:
    if token is None or token.type != "text" or not (found := _PUNCTUATION.match(token.content)):
        return ""
    token.content = token.content[found.end() :]
    return found[0]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return url.lower().startswith(("https://", "http://", "mailto:"))

    # As in Pandoc, a space or a digit on the wrong side of a $ makes it a currency sign.
    return (
        Parser("commonmark", {"html": False})
        .enable("table")
        .use(
            dollarmath_plugin,
            allow_labels=False,
            allow_space=False,
            allow_digits=False,
            allow_blank_lines=False,
            double_inline=True,
        )
    )
