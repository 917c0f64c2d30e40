"""Numbers as people type them."""

import math


def as_float(text: str) -> float:
    """From 0.5, 0,5, 5e-1, 1/2 or inf. NaN for anything else."""
    above, slash, below = text.replace(",", ".").replace("−", "-").partition("/")
    try:
        return float(above) / (float(below) if slash else 1)
    except (ValueError, ZeroDivisionError):
        return math.nan


def number_in(text: str) -> float | None:
    """None unless it is finite."""
    return number if math.isfinite(number := as_float(text)) else None


def number_text(number: float) -> str:
    return f"{number:.15g}"
