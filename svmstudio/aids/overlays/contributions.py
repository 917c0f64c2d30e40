"""The support vectors that add most to f at one place."""

from dataclasses import dataclass

import numpy as np

from svmstudio.aids.overlays.subject import Drawn, Subject
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.machines import alone, deciding_machine, machine_name
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.wording import figure, short
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.notation import plain
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.aids.sketch import Dots, Label, Segments, Shape
from svmstudio.session.fitting.reading import Row, space_of

_MOST_TERMS = 5
_DETAIL = (
    r"f is \b plus a term α·y·K for each support vector. The lines lead to those whose terms are "
    r"largest here, whatever their sign. The signed distance from f = 0 is f/‖\w‖."
)


@dataclass(frozen=True, eq=False)
class Contributions:
    """f = `b` + Σ `values` + `rest`. `values` has the largest αyK, of the dataset's `rows`."""

    f: float
    distance: float | None
    b: float
    rows: Indices
    values: Floats
    rest: float
    others: int


def contributions_at(model: SVMModel, terms: Terms, point: Floats, most: int) -> Contributions:
    support = np.flatnonzero(terms.alpha)
    f = float(alone(model, terms.position).decide(point[None])[0, 0])
    similarities = terms.kernel.between(terms.points[support], point[None])
    values = (terms.alpha * terms.y)[support] * similarities
    largest, others = np.split(np.argsort(-np.abs(values), kind="stable"), [most])
    distance = f * terms.half_width if terms.half_width and terms.norm_squared > 0 else None
    rows, rest = terms.rows[support[largest]], float(values[others].sum())
    return Contributions(f, distance, terms.b, rows, values[largest], rest, len(others))


def draw_contributions(subject: Subject, at: tuple[float, float] | Row, task: Task) -> Drawn:
    """At a row they are the full model's, which the shading of a slice may not show."""
    fitted, plane, viewport = subject.fitted, subject.view.plane, subject.view.viewport
    model = fitted.model
    if isinstance(at, Row):
        row = at.dataset.take(np.array([at.position]))
        point = model.preparation.apply(row.columns)[0]
        tests = fitted.document.test
        second = tests is not None and tests.table is at.dataset
        place = plane.locate_tests(at.dataset)[at.position] if second else plane.locate(row)[0]
    else:
        place = np.array(at)
        point = plane.embed(model.preparation, place[None])[0]
    machine = deciding_machine(model, point) if subject.machine is None else subject.machine
    terms = contributions_at(model, fitted.terms(machine), point, _MOST_TERMS)

    pixel = viewport.pixel * (1, -1)
    shapes: list[Shape] = [Dots(place[None], 4.0, "violet", filled=True)]
    dataset = fitted.dataset
    for position, value in zip(terms.rows.tolist(), terms.values.tolist(), strict=True):
        vector = dataset.take(np.array([position]))
        end, ink = plane.locate(vector)[0], int(vector.labels[0])
        width = 1.5 + 4.5 * abs(value) / (abs(terms.values[0]) or 1)
        across, down = (end - place) / pixel + (0, -1e-6)
        offset = np.array([44 * across, 26 * down]) / np.hypot(across, down)
        shapes += [
            Segments(place[None], end[None], ink, width),
            Dots(end[None], 9.0, "violet", title="largest terms αyK"),
            Label((end[0], end[1]), figure(value, signed=True), "ink", (offset[0], offset[1])),
        ]
    numbers = {"f": terms.f, "b": terms.b, "largest": terms.values.sum(), "rest": terms.rest}
    if terms.distance is not None:
        numbers["distance"] = terms.distance
    return Drawn(
        _sum_in_words(fitted, machine, terms), tuple(shapes), numbers=numbers, detail=plain(_DETAIL)
    )


def _sum_in_words(fitted: SVMFitted, machine: int, terms: Contributions) -> str:
    # The same decimals for all, so that the sum can be checked when large terms cancel.
    decimals = 2 if max(abs(terms.b), abs(terms.values.sum()), abs(terms.rest)) > 0.3 else 4

    def plus(value: float, name: str) -> str:
        return f" {'−' if value < 0 else '+'} {abs(value):,.{decimals}f} ({name})"

    note = plain(rf"f = {terms.b:,.{decimals}f} (\b)") + plus(
        terms.values.sum(), f"these {len(terms.values)}"
    )
    if terms.others:
        note += plus(terms.rest, f"the other {terms.others:,}")
    note = f"{note} = {terms.f:+,.{decimals}f}.".replace("-", "−")
    if terms.distance is not None:
        note += plain(rf" f/‖\w‖ = {figure(terms.distance, signed=True)}{space_of(fitted.fit)}.")
    if len(fitted.model.pairs) > 1:
        note = f"{machine_name(fitted.model, machine, short)}: {note}"
    return note
