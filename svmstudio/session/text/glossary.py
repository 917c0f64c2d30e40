"""Finds the terms of docs/glossary.md in a text."""

import re
from dataclasses import dataclass
from functools import cache

from svmstudio.core.resources import DOCS

# These would be found in nearly every sentence, so they count only as a whole label.
_EVERYDAY = "Everyday words"
_WORD = re.compile(r"[^\W_]+")
_PLURAL = re.compile(r"(?<=ss)es$|(?<!s)s$")
_MOST_WORDS = 3  # in a name


@dataclass(frozen=True)
class Term:
    names: str
    meaning: str
    everyday: bool


def _key(words: list[str]) -> str:
    """Case and a plural's s do not count, except in a single letter."""
    return " ".join(_PLURAL.sub("", word.lower()) if len(word) > 1 else word for word in words)


@cache
def glossary() -> dict[str, Term]:
    terms: dict[str, Term] = {}
    for section in (DOCS / "glossary.md").read_text(encoding="utf-8").split("\n## ")[1:]:
        for names, meaning in re.findall(r"^\| (.+) \| (.+) \|$", section, re.MULTILINE)[1:]:
            term = Term(names, meaning, section.startswith(_EVERYDAY))
            terms |= {_key(_WORD.findall(name)): term for name in names.split(", ")}
    return terms


def terms_in(text: str, at: int | None = None) -> list[Term]:
    """Each once, in their order, or only the one `at` this character. The longest name wins."""
    found = list(_WORD.finditer(text))
    words, terms, start = [word[0] for word in found], [], 0
    while start < len(words):
        for end in range(min(start + _MOST_WORDS, len(words)), start, -1):
            term = glossary().get(_key(words[start:end]))
            if term and (not term.everyday or end - start == len(words)):
                if at is None or found[start].start() <= at < found[end - 1].end():
                    terms.append(term)
                break
        start = end
    return list(dict.fromkeys(terms))
