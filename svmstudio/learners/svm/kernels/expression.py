"""Parse kernel expressions, by name or as books write them. Nothing typed is ever run as code."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, TypeVar

from svmstudio.core.phrases import quote
from svmstudio.learners.svm.kernels import arithmetic, composed
from svmstudio.learners.svm.kernels.arithmetic import Meaningless, Value, Vector
from svmstudio.learners.svm.kernels.kernels import KERNELS, MAX_DEGREE, MAX_PARTS, Kernel, Linear
from svmstudio.learners.svm.kernels.simplify import simplified
from svmstudio.learners.svm.kernels.term_parser import VARIABLE, parse_features
from svmstudio.learners.svm.kernels.tokens import MAX_NESTING, TOO_LONG, Token, Tokens

Result = TypeVar("Result")

_FIRST_POINT, _SECOND_POINT = {"x", "u", "xi", "x_i"}, {"z", "y", "v", "xj", "x_j"}
_SETTINGS = {"gamma": "gamma", "d": "degree", "degree": "degree", "c": "coef0", "coef0": "coef0"}
_CONSTANTS = {"e": math.e, "pi": math.pi}
# Stand-ins for the settings, at which a formula is unlikely to divide by 0.
_ANY_SETTINGS = {"gamma": 1.37, "degree": 7, "coef0": 0.61}
# In place of a kernel, for rows that come with their kernel values.
PRECOMPUTED = "precomputed"


def parse_kernel(
    text: str, gamma: float | Callable[[str], float] = 1.0, degree: int = 3, coef0: float = 0.0
) -> Kernel:
    """The kernel that `text` describes. Parameters that it leaves open take the values given.

    A callable `gamma` is asked, with the kernel's name, only where one is needed. For a γ that
    stands in a formula the name is "linear", whose γ stands for no length.
    """

    def fill(name: str, parameter: str) -> float:
        if parameter == "gamma":
            return float(gamma(name) if callable(gamma) else gamma)
        return int(degree) if parameter == "degree" else float(coef0)

    return _KernelParser(Tokens(text), fill).parse()


@dataclass(frozen=True)
class Outline:
    """What a text says whatever the settings. A version 1 file can hold one that `is_basic`.

    `formula` is the text without its "K(x, z) =" and the `definitions` that follow it.
    """

    open_parameters: frozenset[str]
    is_basic: bool
    formula: str
    definitions: str


@lru_cache
def outline(text: str) -> Outline:
    """It raises ExpressionError for a text that no settings would make sense of."""
    if text == PRECOMPUTED:
        return Outline(frozenset(), False, text, "")
    asked, tokens = set(), Tokens(text)

    def fill(name: str, parameter: str) -> float:
        asked.add(parameter)
        return _ANY_SETTINGS[parameter]

    parser = _KernelParser(tokens, fill)
    parser.parse()
    start, stop = parser.start.position, tokens.next.position
    return Outline(frozenset(asked), tokens.is_basic, text[start:stop].strip(), text[stop:])


def open_parameters(text: str) -> frozenset[str]:
    """Which of gamma, degree and coef0 the text leaves open."""
    return outline(text).open_parameters


class _KernelParser:
    """Recursive descent, which works out each Value as it goes."""

    def __init__(self, tokens: Tokens, fill: Callable[[str, str], float]) -> None:
        self._tokens, self._fill = tokens, fill
        self._kinds: dict[str, type[Kernel]] = {**KERNELS, "powers": composed.Powers}
        self._words = {token.text for token in tokens.all}
        self._defined: dict[str, Value] = {}
        self._unused: dict[str, Token] = {}
        self._closers: list[str] = []
        self._depth = 0
        self.start = tokens.next

    def parse(self) -> Kernel:
        tokens, words = self._tokens, self._words
        if not words & {*self._kinds, "features", "<", "|"} and any(map(VARIABLE.fullmatch, words)):
            kernel: Value = parse_features(tokens)
            stop = tokens.all[-1]
        else:
            self._skip_heading()
            stop = self._read_definitions()
            kernel = self._sum()
        if tokens.next is not stop:
            tokens.fail(f"Did not expect {quote(tokens.next.text)}.")
        if not isinstance(kernel, Kernel):
            what = "A point" if isinstance(kernel, Vector) else "A number"
            tokens.fail(f"{what} alone is not a kernel.", self.start)
        for name, token in self._unused.items():
            tokens.fail(f"{name} is given a value, but the formula has no {name}.", token)
        if kernel.size > MAX_PARTS:
            tokens.fail(TOO_LONG, self.start)
        return kernel if tokens.is_basic else self._apply(self.start, simplified, kernel)

    def _skip_heading(self) -> None:
        """Pass over "K(x, z) =" or "K =", which one may copy with the formula."""
        tokens = self._tokens
        texts = [token.text for token in tokens.all[:9]]
        if texts[0] == "k" and "=" in texts and texts[texts.index("=") - 1] in ("k", ")"):
            tokens.index, tokens.is_basic = texts.index("=") + 1, False
            self.start = tokens.next

    def _read_definitions(self) -> Token:
        """Take in ", sigma = 2" and the like from the end. The formula stops at the result."""
        tokens, first, nesting = self._tokens, self._tokens.index, 0
        while tokens.next.kind != "end" and (nesting or tokens.next.text != ","):
            text = tokens.take().text
            nesting += (text in ("(", "<")) - (text in (")", ">"))
        stop = tokens.next
        while tokens.skip(","):
            tokens.skip(",")  # As in ", where".
            name, tokens.is_basic = tokens.take(), False
            if name.kind != "name" or name.text in self._defined or not tokens.skip("="):
                tokens.fail("After a comma, give a new name its number, as in sigma=2.", name)
            self._defined[name.text], self._unused[name.text] = self._sum(), name
        if tokens.next.kind != "end":
            tokens.fail(f"Did not expect {quote(tokens.next.text)}.")
        tokens.index = first
        return stop

    def _sum(self) -> Value:
        left = self._product()
        while self._tokens.next.text in ("+", "-"):
            sign, right = self._tokens.take(), self._product()
            if sign.text == "-":
                right = self._negative(right)
            left = self._apply(sign, arithmetic.add, left, right)
        return left

    def _product(self) -> Value:
        tokens = self._tokens
        factors, divided = [(tokens.next, self._factor())], False
        while (sign := tokens.next).text in ("*", "/") or self._starts_factor():
            adjoins = not (tokens.skip("*") or tokens.skip("/"))
            tokens.is_basic &= sign.text == "*"
            factor = self._factor()
            # Books write /2σ² for /(2σ²), and 1/2‖x − z‖ for half the distance.
            divided = sign.text == "/" or (divided and adjoins and isinstance(factor, float))
            if divided and adjoins and tokens.text[sign.position - 1].isspace():
                tokens.fail("Use brackets or * to show whether this divides or multiplies.", sign)
            if divided and factor == 0:
                hint = " If that is c, give it another value." * ("c" in self._words)
                tokens.fail(f"This divides by 0.{hint}", sign)
            if divided:
                factor = self._apply(sign, arithmetic.power, factor, -1.0)
            factors.append((sign, factor))
        # The points go first, so that in rbf * x·z they meet each other.
        factors.sort(key=lambda each: not isinstance(each[1], Vector))
        product = factors[0][1]
        for sign, factor in factors[1:]:
            product = self._apply(sign, arithmetic.multiply, product, factor)
        return product

    def _starts_factor(self) -> bool:
        token = self._tokens.next
        opens_bars = token.text == "|" and self._closers[-1:] != ["|"]
        return token.kind == "name" or token.text in ("(", "<") or opens_bars

    def _factor(self) -> Value:
        self._depth += 1
        if self._depth > 2 * MAX_NESTING:
            self._tokens.fail(TOO_LONG)
        value = self._negative(self._factor()) if self._tokens.skip("-") else self._power()
        self._depth -= 1
        return value

    def _power(self) -> Value:
        tokens = self._tokens
        start, base = tokens.next, self._atom()
        if isinstance(base, Vector):
            tokens.skip("'")
        sign, after = tokens.next, tokens.index + 1
        if not tokens.skip("^") or (isinstance(base, Vector) and tokens.skip("t")):
            return base
        first, exponent = tokens.next, self._factor()
        goes_on = tokens.next.text == "/" or self._starts_factor()
        if start.text == "e" and first.text != "(" and goes_on:
            tokens.fail("Put the whole power of e in brackets.", first)
        power = self._apply(sign, arithmetic.power, base, exponent)
        is_literal = first.kind == "number" and tokens.index == after + 1
        tokens.is_basic &= is_literal and exponent != 0 and isinstance(power, composed.Power)
        return power

    def _atom(self) -> Value:
        tokens = self._tokens
        if tokens.next.kind == "number":
            number = tokens.take_number()
            tokens.is_basic &= number > 0
            return number
        token = tokens.take()
        if token.text in self._kinds:
            return self._named(token.text)
        if token.text == "(":
            return self._inside(")")
        if token.text == "features":
            tokens.expect("(")
            features = parse_features(tokens)
            tokens.expect(")")
            return features
        if token.text in arithmetic.FUNCTIONS:
            tokens.expect("(")
            value = self._apply(token, arithmetic.FUNCTIONS[token.text], self._inside(")"))
            tokens.is_basic &= isinstance(value, composed.Exponential)
            return value
        tokens.is_basic = False
        if token.text == "|":
            return self._apply(token, arithmetic.size, self._inside("|"))
        if token.text == "<" or (token.text == "dot" and tokens.skip("(")):
            pair = self._inside(","), self._inside(">" if token.text == "<" else ")")
            return self._apply(token, arithmetic.inner_product, *pair)
        return self._symbol(token)

    def _inside(self, closer: str) -> Value:
        self._closers.append(closer)
        value = self._sum()
        self._tokens.expect(self._closers.pop())
        return value

    def _symbol(self, token: Token) -> Value:
        tokens, name = self._tokens, token.text
        if name in _FIRST_POINT:
            # x' is the second point, unless that has another name: then x'z is a transpose.
            is_second = not self._words & _SECOND_POINT and tokens.skip("'")
            return Vector(0.0, 1.0) if is_second else Vector(1.0, 0.0)
        if name in _SECOND_POINT:
            return Vector(0.0, 1.0)
        if name in self._defined:
            self._unused.pop(name, None)
            if isinstance(value := self._defined[name], float):
                return value
            tokens.fail(f"{name} must be given a number.", token)
        if name in _SETTINGS:
            return float(self._fill(Linear.name, _SETTINGS[name]))
        if name not in _CONSTANTS:
            tokens.fail(self._why_unknown(token), token)
        return _CONSTANTS[name]

    def _why_unknown(self, token: Token) -> str:
        name = token.text
        if VARIABLE.fullmatch(name):
            return "The two points are x and z. Put terms of columns inside features(…)."
        if name in ("_1", "_inf"):
            return "Only the Euclidean distance can be used."
        if token.kind == "name" and (len(name) == 1 or name == "sigma"):
            return f"{name} needs a number. Write one in its place, or end with “, {name}=1”."
        problem = f"{quote(name)} is not a kernel" if name else "A kernel is missing"
        known = ", ".join(self._kinds)
        return f"{problem}. Choose from {known}, features, or use <x,z> and |x-z|."

    def _negative(self, value: Value) -> Value:
        self._tokens.is_basic = False
        return arithmetic.multiply(value, -1.0)

    def _apply(self, at: Token, operation: Callable[..., Result], *values: Value) -> Result:
        try:
            return operation(*values)
        except Meaningless as error:
            self._tokens.fail(str(error), at)
        except OverflowError:
            self._tokens.fail("This makes a number that is too large.", at)
        except ValueError:
            self._tokens.fail("This has no value for the number that it is given.", at)

    def _named(self, name: str) -> Kernel:
        tokens = self._tokens
        parameters = [field.name for field in fields(self._kinds[name])]
        given: dict[str, float] = {}
        if tokens.skip("("):
            while not tokens.skip(")"):
                if given and not tokens.skip(","):
                    tokens.fail("Expected ',' or ')'.")
                key = tokens.take()
                if key.text not in parameters:
                    known = ", ".join(f"{each}=…" for each in parameters) or "no parameters"
                    tokens.fail(f"{name} takes {known}.", key)
                if key.text in given:
                    tokens.fail(f"{key.text} is given twice.", key)
                tokens.expect("=")
                given[key.text] = self._value(key.text)
        left_open = [p for p in parameters if p in ("gamma", "degree", "coef0") and p not in given]
        return self._kinds[name](**given, **{p: self._fill(name, p) for p in left_open})

    def _value(self, role: str) -> Any:
        """A signed number, held to the range that its role allows."""
        tokens = self._tokens
        start = tokens.next
        sign = -1 if tokens.skip("-") else 1
        if tokens.next.kind != "number":
            tokens.fail(f"{role} must be a number above 0." if sign < 0 else "Expected a number.")
        value = sign * tokens.take_number()
        if role == "degree":
            if not (value.is_integer() and 1 <= value <= MAX_DEGREE):
                tokens.fail(f"{role} must be a whole number from 1 to {MAX_DEGREE}.", start)
            return int(value)
        if role != "coef0" and value <= 0:
            tokens.fail(f"{role} must be above 0.", start)
        return value
