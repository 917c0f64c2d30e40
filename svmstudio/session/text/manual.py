"""The pages of docs/, as HTML for the window. Parsing them is slow, so it belongs on a worker."""

import re
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from svmstudio.core.resources import DOCS

if TYPE_CHECKING:
    from markdown_it.token import Token

# The other pages follow these, by name.
_FIRST = (
    *("guide", "keys", "glossary", "lessons", "teaching", "data", "classifiers", "evaluating"),
    *("tuning", "explaining", "projects", "models", "command-line", "python", "mathematics"),
)


class Parsed(NamedTuple):
    html: str
    words: str  # to search in


class ManualPage:
    """`pages` names those that a link can lead to."""

    def __init__(self, text: str, pages: Collection[str]) -> None:
        self.title = text.partition("\n")[0].removeprefix("# ")
        self._text, self._pages = text, pages
        self._parsed: Parsed | None = None

    def parse(self) -> Parsed:
        self._parsed = self._parsed or _parse(self._text, self._pages)
        return self._parsed


def read_manual(more: Mapping[str, str]) -> dict[str, ManualPage]:
    """By file name. `more` has the Markdown of pages that are no files."""
    texts = {path.name: path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md"))}
    texts |= more
    names = dict.fromkeys([*(f"{name}.md" for name in _FIRST), *texts])
    return {name: ManualPage(texts[name], texts) for name in names if name in texts}


def _parse(text: str, pages: Collection[str]) -> Parsed:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(text)
    for before, token in pairwise(tokens):
        if before.type == "heading_open":  # as GitHub names it
            before.attrSet("id", re.sub(r"[^\w -]", "", token.content.lower()).replace(" ", "-"))
        for link in (child for child in token.children or () if child.type == "link_open"):
            page = str(link.attrs["href"]).partition("#")[0]
            if page and page not in pages and not page.startswith("https://"):
                link.attrs.clear()  # The source code is not at hand.
    page = parser.renderer.render(tokens, parser.options, {}).replace(
        "\n</code></pre>", "</code></pre>"
    )
    return Parsed(page, "\n".join(map(_words, tokens)))


def _words(token: "Token") -> str:
    if token.type == "image":
        return ""
    if token.children:
        return "".join(map(_words, token.children))
    return " " if token.type == "softbreak" else token.content
