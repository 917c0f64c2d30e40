"""Each support vector as large as its weight α."""

import numpy as np

from svmstudio.aids.overlays.subject import Drawn, Subject
from svmstudio.aids.shared.sampling import by_lot
from svmstudio.aids.shared.wording import figure
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.edits import look_up
from svmstudio.session.aids.sketch import Halos

_GROWTH, _GROWTH_AMONG_MANY, _MANY = 3.2, 2.2, 80  # of the radius, at the largest α
_MOST_DOTS = 2000


def draw_alpha(subject: Subject, radius: float, task: Task) -> Drawn:
    """`radius` is that of a plain point."""
    fitted, machine = subject.fitted, subject.machine
    fit, visible = fitted.fit, fitted.document.visible.dataset
    alpha, many = fit.alpha, len(fitted.model.pairs) > 1
    if many and machine is not None:
        terms, alpha = fitted.terms(machine), np.zeros_like(alpha)
        alpha[terms.rows] = terms.alpha
    if not (largest := float(alpha.max())):
        raise SVMStudioError("Every α is 0, so no point is drawn larger.")
    shares = look_up(fit.row_ids, alpha, visible.row_ids, 0.0) / largest
    note = f"The area added to a point is in proportion to its α, which reaches {figure(largest)}."
    if many and machine is None:
        note += " Each shows its largest α."
    shown = np.flatnonzero(shares)
    if len(shown) > _MOST_DOTS:
        shown = shown[by_lot(visible.row_ids[shown], _MOST_DOTS)]
        note += f" A sample of {_MOST_DOTS:,} is drawn so."
    on_rows, growth = [], _GROWTH if len(shown) <= _MANY else _GROWTH_AMONG_MANY
    for label in np.unique(visible.labels[shown]).tolist():
        own = shown[visible.labels[shown] == label]
        radii = radius * np.sqrt(1 + (growth**2 - 1) * shares[own])
        dots = Halos(np.empty((0, 2)), radii, label, True, "size: α", opacity=0.5)
        on_rows.append((visible.row_ids[own], dots))
    return Drawn(note, (), tuple(on_rows), frozenset({"support"}), {"largest": largest})
