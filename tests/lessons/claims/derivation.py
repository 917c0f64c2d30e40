"""Reading and working the Derivation page."""

import re

import numpy as np
from PySide6.QtCore import QPoint

from tests.lessons.claims.linear import page


def numbers_in(line):
    """Those that follow the fit, each with the sign that stands before it."""
    found = re.findall(r"(- )?\\textcolor\{#\w+\}\{([^{}]+)\}", str(line))
    return [-float(value) if minus else float(value) for minus, value in found]


def written(user, place=0):
    """The numbers in each line of one of the page's formulas."""
    formula = page(user).view.formulas[place]
    assert formula.isVisible()
    return [numbers_in(line) for line in formula.lines]


def drag_in(user, start, end, place=0):
    """In the units of one of the page's charts."""
    chart = page(user).view.charts[place]
    assert chart.isVisible()
    pixels = np.rint(chart.to_pixels(np.array([start, end], float))).astype(int).tolist()
    user.drag_on(chart.viewport(), *(QPoint(*pixel) for pixel in pixels))
    user.settle()
