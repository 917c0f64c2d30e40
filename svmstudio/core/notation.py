"""The symbols of two books, and which of them are shown.

Text is written once, with macros such as \\w. Like a locale, the notation in force is one for the
whole process, so that workers and figures need not be handed it.
"""

import re
from typing import Literal

Notation = Literal["libsvm", "isl"]
TITLES: dict[Notation, str] = {
    "libsvm": "LIBSVM: w, b, ξ, a cost C",
    "isl": "ISL: β, β₀, M, ε, a budget C",
}

# For each macro: LIBSVM's plain text and TeX, then ISL's.
MACROS: dict[str, tuple[tuple[str, str], tuple[str, str]]] = {
    "w": (("w", r"\mathbf{w}"), ("β", r"\beta")),
    "coef": (("w", "w"), ("β", r"\beta")),
    "b": (("b", "b"), ("β₀", r"\beta_0")),
    "slack": (("ξ", r"\xi"), ("ε", r"\varepsilon")),
    "margin": (("m", "m"), ("M", "M")),
    "cost": (("C", "C"), ("cost", r"\mathrm{cost}")),
    "budget": (("budget", r"\mathrm{budget}"), ("C", "C")),
    "costC": (("cost C", r"\text{cost }C"), ("cost", r"\text{cost}")),
    "CostC": (("Cost C", r"\text{Cost }C"), ("Cost", r"\text{Cost}")),
    "budgetC": (("budget", r"\text{budget}"), ("budget C", r"\text{budget }C")),
}
_MACRO = re.compile(rf"\\({'|'.join(MACROS)})(?![A-Za-z])")
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_EITHER = re.compile(rf"\\either{_GROUP}{_GROUP}")
_in_force: Notation = "libsvm"


def in_force() -> Notation:
    return _in_force


def use(notation: Notation) -> None:
    """This tells nobody. A window calls `Workspace.choose_notation`."""
    global _in_force
    _in_force = notation


def plain(text: str) -> str:
    """`text` with its macros as plain symbols. Join names from the user's data on afterwards."""
    return _MACRO.sub(lambda macro: MACROS[macro[1]][_in_force == "isl"][0], chosen(text))


def tex(formula: str) -> str:
    """`formula` with its macros as TeX."""

    def written(macro: re.Match[str]) -> str:
        return f"{{{MACROS[macro[1]][_in_force == 'isl'][1]}}}"

    return _MACRO.sub(written, chosen(formula))


def chosen(text: str) -> str:
    """`text` with only the wording in force of each \\either."""
    return _EITHER.sub(r"\2" if _in_force == "isl" else r"\1", text)
