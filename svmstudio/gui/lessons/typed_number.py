"""Numbers as students and lecturers type them."""

import math


def number_in(text: str) -> float | None:
    """From 0.5, 0,5, 5e-1 or 1/2. None for anything else."""
    above, slash, below = text.replace(",", ".").replace("−", "-").partition("/")
    try:
        number = float(above) / (float(below) if slash else 1)
    except (ValueError, ZeroDivisionError):
        return None
    return number if math.isfinite(number) else None


def number_text(number: float) -> str:
    return f"{number:.15g}"
