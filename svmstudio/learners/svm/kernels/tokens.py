"""The words of a kernel expression, however they are spelt, and errors that point at one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NoReturn

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import shortened

# Short enough that no expression nests deeper than Python's recursion limit allows.
MAX_TOKENS = 400
MAX_NESTING = 30
TOO_LONG = "The expression is too long or too deeply nested."
# Characters on either side of an error's place.
_SHOWN = 100

_NUMBER = r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_BASIC = re.compile(rf"{_NUMBER}|{_NAME}|\*\*|[-+*/^(),=−×·γ]")
_TOKEN = re.compile(
    r"(?P<transposed>[.^]\s*(T(?![A-Za-z]{3})|\\top|⊤|\{(T|\\top)\})|[ᵀ⊤])"
    r"|(?P<bar>(\|\||\\?\||[‖∥∣])(_2|₂)?)"
    r"|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+|ᵈ)"
    r"|(?P<spacing>\\left|\\right|\\[, ]|\$)"
    rf"|{_NUMBER}|\\?{_NAME}|\*\*|\S"
)
_WORD = re.compile(rf"(?P<number>{_NUMBER})|(?P<name>{_NAME}|[α-ω])|(?P<sign>[-+*/^(),=<>|'])")
# Italic and bold letters, as a PDF gives them.
_STYLED = re.compile("[\U0001d400-\U0001d7ffᵢⱼ]")
_MEANINGS = {
    "^": "**",
    "-": "− –",
    "*": "× · ⋅ ∙ • ∗ . @ cdot times",
    "(": "[ {",
    ")": "] }",
    "<": "⟨ \u2329 \u3008 langle",
    ">": "⟩ \u232a \u3009 rangle",
    "'": "′ ’",
    ",": "; with where",
    "gamma": "γ",
    "sigma": "σ",
    "pi": "π",
    "sqrt": "√",
    "x * z": "xz xy",
}
_SPELLINGS = {each: meant for meant, ways in _MEANINGS.items() for each in ways.split()}
TokenKind = Literal["number", "name", "sign", "end"]


class ExpressionError(SVMStudioError):
    """`reason` says what is wrong, and `position` at which character, counted from 0."""

    def __init__(self, reason: str, text: str, position: int) -> None:
        super().__init__(reason, text, position)
        self.reason, self.text, self.position = shortened(reason), text, position

    def __str__(self) -> str:
        before, after = self.text[: self.position], self.text[self.position :]
        before = f"…{before[-_SHOWN:]}" if len(before) > _SHOWN else before
        marked = f"{before}▸{shortened(after, _SHOWN)}"
        return f"{self.reason} (at character {self.position + 1} of the kernel {marked!r})"


@dataclass(frozen=True)
class Token:
    kind: TokenKind
    text: str
    position: int


class Tokens:
    """A cursor over the tokens of `text`, at `index`.

    `is_basic` stays true while all that was read is in the syntax of version 1 files.
    """

    def __init__(self, text: str) -> None:
        self.text, self.index, self.is_basic = text, 0, True
        self.all: list[Token] = []
        nesting = 0
        for token in self._scan():
            nesting += (token.text == "(") - (token.text == ")")
            if len(self.all) > MAX_TOKENS or nesting > MAX_NESTING:
                self.fail(TOO_LONG, token)
            self.all.append(token)

    def _scan(self) -> Iterator[Token]:
        plain = _STYLED.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), self.text)
        for found in _TOKEN.finditer(plain):
            typed = self.text[found.start() : found.end()]
            self.is_basic &= bool(_BASIC.fullmatch(typed))
            for word in _meaning(found).split():
                if not (known := _WORD.fullmatch(word)):
                    reason = f"The character {typed!r} has no meaning here."
                    raise ExpressionError(reason, self.text, found.start())
                kind: TokenKind = "number" if known["number"] else "name"
                self.is_basic &= not (known["sign"] and typed.isalpha())
                yield Token("sign" if known["sign"] else kind, word, found.start())
        yield Token("end", "", len(self.text))

    @property
    def next(self) -> Token:
        return self.all[self.index]

    def take(self) -> Token:
        token = self.next
        self.index += token.kind != "end"
        return token

    def take_number(self) -> float:
        token = self.take()
        if float(token.text) == float("inf"):
            self.fail("This number is too large.", token)
        return float(token.text)

    def skip(self, sign: str) -> bool:
        """Pass over the next token if it is this one."""
        found = self.next.text == sign
        self.index += found
        return found

    def expect(self, sign: str) -> None:
        if not self.skip(sign):
            self.fail(f"Expected {sign!r}.")

    def fail(self, reason: str, at: Token | None = None) -> NoReturn:
        raise ExpressionError(reason, self.text, (at or self.next).position)


def _meaning(found: re.Match[str]) -> str:
    """The tokens that it stands for, parted by spaces."""
    if found["raised"]:
        return "^ " + unicodedata.normalize("NFKC", found[0]).replace("−", "- ")
    for group, meant in (("transposed", "^ t"), ("bar", "|"), ("spacing", "")):
        if found[group]:
            return meant
    word = found[0].lower().removeprefix("\\") or "\\"
    return _SPELLINGS.get(word, word)
