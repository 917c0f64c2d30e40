"""The kernel matrix's eigenvalues as a chart, and what they mean in words."""

import math
from dataclasses import replace

import numpy as np

from svmstudio.aids.kernel.similarity import KernelMatrix, KernelOnRows, Verdict, kernel_matrix
from svmstudio.aids.shared.diagram import Diagram, Words, level, padded
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.time_sharing import YieldingTask, deliver_and_rest
from svmstudio.aids.shared.wording import figure, power_of_ten
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.session.aids.sketch import Dots, Ink, Label, Segments, Shape
from svmstudio.session.document import Document

_MOST_SELECTED = 20
_VERDICTS: dict[Verdict, Words] = {
    "always": Words(
        "Positive semi-definite (PSD)",
        "No eigenvalue is negative, on any data. K is an inner product of features, "
        "so the problem is convex and its optimum can be certified.",
        tone="good",
    ),
    "here": Words(
        "PSD on these points",
        "No eigenvalue is negative here, so the problem is convex. "
        "Other points or settings may break this kernel.",
        tone="good",
    ),
    "conditional": Words(
        "Only conditionally PSD",
        "K has negative eigenvalues, but the centred matrix has none. "
        "As Σαy = 0, that is enough: the problem is convex.",
        tone="warning",
    ),
    "pairwise": Words(
        "Not PSD on all classes at once",
        "One-vs-one takes two classes at a time, though, "
        "and the solver finds each of those problems convex.",
        tone="warning",
    ),
    "doubtful": Words(
        "Close to breaking",
        "The solver's own sample of rows is convex, but the centred matrix of these has a "
        "negative eigenvalue. Treat the fit's certificate with caution.",
        tone="warning",
    ),
    "unchecked": Words(
        "Not known to be PSD",
        "The centred matrix of these rows has no negative eigenvalue, but there are too many "
        "rows to check them all. The fit gets no certificate.",
        tone="warning",
    ),
    "indefinite": Words(
        "Not PSD, even when centred",
        "No features have K as their inner product. A fit is at best a stationary point, "
        "with no certificate and no margin width.",
        tone="error",
    ),
}


def matrix_of(fitted: SVMFitted, selection: Indices, task: Task) -> KernelMatrix:
    rows = KernelOnRows.of(fitted.dataset, fitted.recipe, fitted.fit, task)
    matrix = kernel_matrix(
        rows, task, including=selection[:_MOST_SELECTED], thorough=fitted.settled
    )
    if fitted.sampled:
        matrix = replace(matrix, total=int(np.count_nonzero(fitted.document.training.weights)))
    return deliver_and_rest(matrix, fitted, task)


def try_kernel(document: Document, text: str, task: Task) -> KernelMatrix | str:
    """The matrix that this text would give, with a fit's verdict, or else why it has none."""
    patient = YieldingTask(task, "It is being worked out…")
    try:
        tried = replace(document, recipe=document.recipe.changed(kernel=text))
        return kernel_matrix(KernelOnRows.unfitted(tried, patient), patient)
    except SVMStudioError as error:
        return str(error)


def verdict_words(matrix: KernelMatrix) -> Words:
    aside = ""
    if matrix.sampled:
        aside = f"A sample of {len(matrix.ids):,} of the {matrix.total:,} rows."
    if matrix.verdict == "indefinite" and matrix.centred_eigenvalues[-1] >= 0:
        aside += " The solver's own check found what these eigenvalues do not show."
    return replace(_VERDICTS[matrix.verdict], aside=aside.strip())


def spectrum_diagram(matrix: KernelMatrix, centred: bool) -> Diagram:
    """The scale is logarithmic to both sides of 0, and reaches down to the least eigenvalue."""
    values = matrix.centred_eigenvalues if centred else matrix.eigenvalues
    top, least = float(np.abs(values).max()) or 1.0, float(values[-1])
    smallest = math.floor(math.log10(min(top / 1e4, -least / 30 if least < 0 else math.inf)))

    def height(sizes: Floats) -> Floats:
        return np.asarray(np.sign(sizes) * np.log10(1 + np.abs(sizes) / 10.0**smallest))

    ranks, heights = np.arange(1.0, len(values) + 1), height(values)
    x = padded(0.5, len(values) + 0.5, 0.02)
    y = padded(min(heights[-1], 0.0), max(heights[0], 1.0), 0.1)
    shapes: list[Shape] = [level(0.0, x)]
    sides: tuple[tuple[Ink, Floats], ...] = (("accent", values), ("error", -values))
    for ink, signed in sides:
        tips = np.column_stack([ranks, heights])[signed > 0]
        shapes.append(Segments(tips * (1, 0), tips, ink, 1.0 if len(values) > 60 else 3.0))
        if ink == "error" or len(tips) < 30:
            shapes.append(Dots(tips, 1.5, ink, filled=True))
    positive, negative = int((values > 0).sum()), int((values < 0).sum())
    zero = len(values) - positive - negative
    summary = f"{positive} positive" + f", {zero} zero" * bool(zero)
    shapes.append(Label((0.99 * x[1], y[1] - 0.06 * (y[1] - y[0])), summary, "accent"))
    if negative:
        text = f"{negative} negative,\nto {figure(least)}"
        shapes.append(Label((0.2 * x[1], heights[-1] / 2), text, "error", (0, 8)))
    stride = math.ceil((y[1] - y[0]) / 5)
    ticks = [(0.0, "0")]
    for exponent in range(smallest + stride, math.ceil(math.log10(top)) + 1, stride):
        place = float(height(np.array(10.0**exponent)))
        ticks += [(place, power_of_ten(exponent)), (-place, f"−{power_of_ten(exponent)}")]
    title = f"eigenvalues of {'the centred K' if centred else 'K'}"
    return Diagram(title, "", x, y, tuple(shapes), y_ticks=tuple(ticks))
