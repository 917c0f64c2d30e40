"""The same fit as the widest margin, and as the shortest normal vector."""

import numpy as np

from svmstudio.aids.derivation.illustration import Illustration, Subject, rounded, vector
from svmstudio.aids.derivation.offers import LINEAR, SEPARABLE, Unsuited
from svmstudio.aids.derivation.on_canvas import OnCanvas
from svmstudio.aids.shared.machines import normal_of
from svmstudio.aids.shared.terms import ON_MARGIN, Terms
from svmstudio.aids.shared.tex import Line, Piece, Plain, live
from svmstudio.aids.shared.wording import figure
from svmstudio.core.arrays import Floats
from svmstudio.core.notation import plain
from svmstudio.learners.predictor import FLAT
from svmstudio.session.aids.sketch import Label, Segments, Sketch

_MOST_ENTRIES = 3


def illustrate(subject: Subject) -> Illustration:
    terms = subject.hinge_terms
    if (normal := normal_of(subject.fitted.model, terms.position)) is None:
        raise Unsuited("The two forms are written for the linear kernel.", LINEAR)
    if np.ptp(terms.f) < FLAT:
        raise Unsuited("f is the same everywhere, so there is no margin to measure.", SEPARABLE)
    length = float(np.linalg.norm(normal))
    is_soft = not terms.hard and float(terms.slack.max()) > ON_MARGIN
    remark = r"Divide the first form's constraint by \margin, and it is the second: \w = u/\margin."
    if is_soft:
        remark += " The budget is the slack that this fit uses."
    canvas = OnCanvas.of(subject)
    return Illustration(
        _forms(terms, normal, length, is_soft),
        remark=plain(remark),
        sketch=_sketch(terms, normal, length, canvas) if canvas else None,
    )


def _forms(
    terms: Terms, normal: Floats, length: float, is_soft: bool
) -> tuple[tuple[Line, ...], ...]:
    def found(name: str, offset: str, factor: float) -> list[Line]:
        entries, intercept = rounded(factor * normal), factor * round(terms.b, 9)
        parts: list[tuple[Piece, ...]] = [(offset, "=", live(intercept))]
        if len(entries) <= _MOST_ENTRIES:
            parts.insert(0, (name, "=", vector(entries) + ","))
        return [Line(tuple(parts))]

    total = r"\sum_i \, s_i \slack_i" if terms.is_weighted else r"\sum_i \, \slack_i"
    slack = [Line((r"\slack_i \geq 0,", (rf"{total} \leq", live(terms.total_slack))))] * is_soft
    widest = (
        Line((r"\margin", Plain(" with "), r"\| \mathbf{u} \| = 1"), "maximise"),
        Line(
            (
                r"y_i (\langle \mathbf{u}, \mathbf{x}_i \rangle + u_0)",
                r"\geq \margin (1 - \slack_i)" if is_soft else r"\geq \margin",
            ),
            "subject to",
        ),
        *slack,
        Line(((r"\margin", "=", live(1 / length)),), "at this fit"),
        *found(r"\mathbf{u}", "u_0", 1 / length),
    )
    shortest = (
        Line((r"\frac{1}{2} \| \w \|^2",), "minimise"),
        Line(
            (
                r"y_i (\langle \w, \mathbf{x}_i \rangle + \b)",
                r"\geq 1 - \slack_i" if is_soft else r"\geq 1",
            ),
            "subject to",
        ),
        *slack,
        Line(((r"\| \w \| = 1 / \margin", "=", live(length)),), "at this fit"),
        *found(r"\w", r"\b", 1),
    )
    return widest, shortest


def _sketch(terms: Terms, normal: Floats, length: float, canvas: OnCanvas) -> Sketch:
    """The margin's reach, from the boundary near the support vectors' centre to f = 1."""
    centre = terms.alpha @ terms.points / terms.alpha.sum()
    foot = centre - (centre @ normal + terms.b) * normal / length**2
    foot += 1.5 * normal[::-1] * (1, -1) / length**2
    start, end = canvas.places(np.array([foot, foot + normal / length**2]))
    x, y = end.tolist()
    text, side = plain(r"\margin = ") + figure(1 / length), np.copysign(40, x - start[0])
    arrow = Segments(start[None], end[None], "violet", 2.5, "both")
    return Sketch((arrow, Label((x, y), text, "violet", (float(side), 0))))
