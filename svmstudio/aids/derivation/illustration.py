"""What every view of the Derivation page works from, and what it gives. None of it needs Qt."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from svmstudio.aids.derivation.offers import HINGE, LINEAR, Offer, Unsuited
from svmstudio.aids.derivation.settings import DerivationChoices
from svmstudio.aids.shared.diagram import Diagram
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.tex import Line, live
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.session.aids.sketch import Ink, Label, Sketch
from svmstudio.session.geometry.view import View


@dataclass(frozen=True, eq=False)
class Illustration:
    """`formulas` stand side by side, after the `diagrams`. `sketch` is for the canvas."""

    formulas: tuple[tuple[Line, ...], ...]
    diagrams: tuple[Diagram, ...] = ()
    remark: str = ""
    sketch: Sketch | None = None


@dataclass(frozen=True)
class Subject:
    """`selection` has the ids of the first few selected rows."""

    fitted: SVMFitted
    chosen: DerivationChoices
    selection: tuple[int, ...]
    view: View

    @property
    def terms(self) -> Terms:
        return self.fitted.terms(self.chosen.machine)

    @property
    def hinge_terms(self) -> Terms:
        """Of a fit that solves the problem of the derivation."""
        terms = self.terms
        if terms.loss != "hinge":
            raise Unsuited("This step is written for the hinge loss.", HINGE)
        if not terms.convex:
            raise Unsuited("This step needs a kernel that is positive semi-definite.", LINEAR)
        if terms.cost == 0:
            raise Unsuited("The budget is so large that no point constrains the fit.", HINGE)
        return terms

    @property
    def selected(self) -> Indices:
        """Positions in the terms."""
        return np.flatnonzero(np.isin(self.terms.ids, self.selection))

    def numbered(self, positions: Indices, ink: Ink = "ink") -> tuple[Label, ...]:
        """These rows' numbers, beside their points on the canvas."""
        rows = self.fitted.dataset.take(self.terms.rows[positions])
        places = self.view.plane.locate(rows).tolist()
        return tuple(
            Label((x, y), str(id + 1), ink, (19, -16))
            for (x, y), id in zip(places, rows.row_ids.tolist(), strict=True)
        )


Illustrate = Callable[[Subject], Illustration]


def attempt(
    illustrate: Illustrate, example: Offer, subject: Subject, task: Task
) -> tuple[Illustration, str] | Unsuited:
    """The illustration with the fit's caveat, or why there is none. `example` always has one."""
    try:
        return illustrate(subject), subject.fitted.caveat(subject.terms)
    except Unsuited as refusal:
        return refusal
    except SVMStudioError as error:
        return Unsuited(str(error), example)


def rounded(values: Iterable[float], size: float | None = None) -> Floats:
    """To the fourth digit of `size`, or else of the largest, so that rounding error reads as 0."""
    numbers = np.array(list(values), float)
    size = float(np.abs(numbers).max()) if size is None else size
    places = 3 - math.floor(math.log10(size or 1))
    # Twice, or the error would send equal numbers such as 0.78125 different ways.
    return np.round(np.round(numbers, places + 2), places)


def vector(values: Iterable[float]) -> str:
    return "(" + ", ".join(f"{{{live(value)}}}" for value in values) + ")"
