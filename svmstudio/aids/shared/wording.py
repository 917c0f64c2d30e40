"""Numbers and names as the teaching aids write them."""

from collections.abc import Iterable
from decimal import Decimal

from svmstudio.core.settings import Setting, settings_of
from svmstudio.learners.learner import Learner

DIGITS, BELOW, ABOVE = "0123456789", "₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LONGEST_NAME = 14


def figure(value: float, digits: int = 3, *, signed: bool = False) -> str:
    """So many significant digits, or all before the point, with a proper minus sign."""
    sign = "+" if signed else ""
    whole = 10**digits - 0.5 <= abs(value) < 1e7
    text = f"{value:{sign},.0f}" if whole else f"{value + 0.0:{sign}.{digits}g}"
    return text.replace("inf", "∞").replace("-", "−")


def figures(values: Iterable[float]) -> str:
    """A vector's entries. Only they are parted by commas, and not their thousands."""
    return ", ".join(figure(value).replace(",", "") for value in values)


def many(count: int) -> str:
    return f"{count:,}" if count < 10**9 else scientific(count)


def scientific(value: float) -> str:
    """Two digits, with a power of ten where the number would be long."""
    digits, _, power = f"{Decimal(value):.1e}".partition("e")
    if not power or value == 0 or -3 <= int(power) <= 1:
        return figure(value, 2)
    return f"{digits} × 10{superscript(int(power))}"


def power_of_ten(exponent: int) -> str:
    return f"{10.0**exponent:g}" if -2 <= exponent <= 2 else f"10{superscript(exponent)}"


def subscript(number: int | str) -> str:
    return str(number).translate(str.maketrans(DIGITS, BELOW))


def superscript(number: int | str) -> str:
    return str(number).translate(str.maketrans(DIGITS + "-", ABOVE + "⁻"))


def short(name: str, longest: int = _LONGEST_NAME) -> str:
    """On one line. The middle goes, since names that begin alike differ at the end."""
    name, half = " ".join(name.split()), longest // 2
    return name if len(name) <= longest else f"{name[:half]}…{name[half + 1 - longest :]}"


def sliders_of(learner: Learner) -> dict[str, Setting]:
    """The settings that have a slider, can be varied, and matter beside the others as they are."""
    return {
        name: each
        for name, each in settings_of(learner).items()
        if each.span and each.in_search != "unused" and not learner.why_idle(name)
    }


def setting_text(learner: Learner, name: str) -> str:
    setting, value = settings_of(learner)[name], getattr(learner, name)
    word = next((word for word, meant in setting.words.items() if meant == value), value)
    return f"{setting.shown_label or name} = {figure(word, 4) if isinstance(word, float) else word}"
