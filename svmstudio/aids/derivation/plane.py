"""A linear fit on three columns, as a plane among its points."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.aids.derivation.illustration import Illustration, Subject, rounded, vector
from svmstudio.aids.derivation.offers import IN_SPACE, LINEAR, Unsuited
from svmstudio.aids.lift import shown_rows
from svmstudio.aids.lift.relief import NODES, Box, Relief
from svmstudio.aids.lift.shown_machine import ShownMachine
from svmstudio.aids.lift.shown_rows import ShownRows
from svmstudio.aids.shared.machines import normal_of
from svmstudio.aids.shared.polygons import closed
from svmstudio.aids.shared.tex import Line, live
from svmstudio.core.arrays import Floats
from svmstudio.data.prepare import NumberInput
from svmstudio.session.geometry.view import Axis


@dataclass(frozen=True, eq=False, kw_only=True)
class Space(Illustration):
    """`normal` and `intercept` give f from the columns in their own units."""

    relief: Relief
    normal: Floats
    intercept: float


def illustrate(subject: Subject) -> Space:
    fitted, terms = subject.fitted, subject.terms
    model, document = fitted.model, fitted.document
    columns = [each for each in model.preparation.inputs if isinstance(each, NumberInput)]
    if len(columns) != 3 or terms.points.shape[1] != 3:
        raise Unsuited("A plane needs a model of exactly three columns of numbers.", IN_SPACE)
    if (prepared_normal := normal_of(model, terms.position)) is None:
        raise Unsuited("Only the linear kernel's boundary is a plane.", LINEAR)
    offset, scale = np.transpose([(column.offset, column.scale) for column in columns])
    normal = prepared_normal / scale
    intercept = terms.b - float(normal @ offset)

    rows = shown_rows.thinned(document.visible.training, np.array(subject.selection, np.intp))
    prepared, shown = model.preparation.apply(rows.columns), ShownMachine(model, terms.position)
    points, f = prepared * scale + offset, prepared @ prepared_normal + terms.b
    marked = ShownRows.fitted(document, rows, fitted.fit, shown, prepared, f)
    first, second, third = (Axis(column.name) for column in columns)
    no_surface = np.full(len(NODES) ** 2, np.nan)
    relief = Relief.of(
        Box.around(points), (first, second, third), marked, points, no_surface,
        (normal, intercept), labels=shown.labels(rows),
    )  # fmt: skip
    assert relief.cut is not None
    rims = [relief.cut.outline(level).clip(-1, 1) for level in (-1, 1) if terms.loss != "logistic"]
    relief = replace(relief, margins=tuple(map(closed, rims)))

    entries = rounded(normal * np.ptp(points, axis=0)) != 0
    lines = [
        Line((r"f(\mathbf{x}) = \langle \w, \mathbf{x} \rangle + \b",)),
        Line(((r"\w", "=", vector(normal * entries)),)),
        Line(((r"\b", "=", live(round(intercept, 9))),)),
    ]
    for position in subject.selected[:1]:
        own = rf"f(\mathbf{{x}}_{{{terms.ids[position] + 1}}})"
        lines.append(Line(((own, "=", live(rounded([terms.f[position]], 1.0)[0])),)))
    wrong = int(np.count_nonzero(terms.margins <= 0))
    verdict = f"The plane gets {wrong:,} wrong." if wrong else "The plane separates the classes."
    remarks = verdict, "Each axis has its own scale.", *marked.remarks(fitted.fit, settled=False)
    remark = " ".join(filter(None, remarks))
    return Space((tuple(lines),), remark=remark, relief=relief, normal=normal, intercept=intercept)
