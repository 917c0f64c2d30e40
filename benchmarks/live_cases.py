"""What `live.py` drags and sweeps, and how it judges the pictures that result."""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from hand import MOUSE_HERTZ, Recording, drag, settle
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget
from true_boundary import boundary_pixels, pixel_distance
from usual_way import SVC_KERNELS, fit_svc, frames_per_second, points_of

from svmstudio.aids.loss.cost_path import COSTS, CostPath
from svmstudio.aids.loss.settings import LossChoices
from svmstudio.data.samples.shapes import Sample
from svmstudio.gui.shell.window import MainWindow
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Status
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.document import Document, from_sample
from svmstudio.session.fitting.live import Outcome
from svmstudio.session.geometry.view import Viewport

MOST_PIXELS = 2.0
_TIGHT = 1e-6
_DRAG_STOPS, _LONGEST_DRAG = 25, 300
_LEAST_AGREEMENT = 0.99


@dataclass(frozen=True)
class Case:
    """A drag of a support vector, or with `slider` a sweep of that control over `span`.

    The classifiers named in `beside` have canvases of their own, and follow the drag too.
    `page` is the view of the Loss page that is open below the canvas.
    """

    name: str
    sample: Sample
    settings: dict[str, Any] = field(default_factory=dict)
    slider: str | None = None
    span: tuple[float, float] = (0.1, 10.0)
    beside: tuple[str, ...] = ()
    page: str | None = None


_MOONS = Sample("moons", 2000)
QUICK = tuple(Case("rbf", Sample("moons", size)) for size in (200, 2000, 10_000))
CASES = (
    *QUICK,
    Case("linear", _MOONS, {"kernel": "linear"}),
    Case("poly", _MOONS, {"kernel": "poly", "coef0": 1.0}),
    Case("laplace", _MOONS, {"kernel": "laplace"}),
    Case("thin_plate", _MOONS, {"kernel": "thin_plate", "gamma": "scale"}),
    Case("sigmoid", _MOONS, {"kernel": "sigmoid", "gamma": 0.1}),
    Case("five_classes", Sample("blobs", 2000, classes=5)),
    Case("side_by_side", _MOONS, beside=("knn", "tree", "forest")),
    Case("cost_path", _MOONS, page="path"),
    Case("sweep_C", _MOONS, {"C": 0.1}, "C", (0.1, 100.0)),
    Case("sweep_gamma", _MOONS, {"gamma": 0.1}, "gamma", (0.1, 10.0)),
)


def perform(window: MainWindow, case: Case, seconds: float) -> tuple[Recording, dict[str, float]]:
    document = from_sample(case.sample)
    document = replace(document, recipe=document.recipe.changed(**case.settings))
    others = (document.recipe_for(LEARNERS[name]) for name in case.beside)
    window.workspace.editor.open(document.side_by_side([document.recipe, *others]))
    window.workspace.aids.choose(page=None)
    settle(window)
    look, opening = lambda: None, time.perf_counter()
    if case.page:
        window.workspace.aids.adjust(LossChoices, view=case.page)
        window.workspace.aids.choose(page="Loss")
        look = partial(getattr, window.drawer.page("Loss").view.path, "result")
        settle(window)
    opening = time.perf_counter() - opening
    widget, path = _along_slider(window, case) if case.slider else _across_margin(window)
    QApplication.sendEvent(window.stage.canvas, QEvent(QEvent.Type.Leave))
    recording = drag(window, widget, path, seconds, look)
    settle(window)
    return recording, _path_figures(recording, look(), opening) if case.page else {}


def _path_figures(recording: Recording, last: CostPath, opening: float) -> dict[str, float]:
    """A path counts if it is new and whole. The last one's objectives are checked by cold fits."""
    document = recording.final.document
    for step in range(0, len(COSTS), 14):
        cold = fit(document.training, document.recipe.changed(C=COSTS[step])).objective
        if abs(last.penalties[step] + COSTS[step] * last.losses[step] - cold) > 2e-4 * cold:
            sys.exit(f"The path is not the optimum at C = {COSTS[step]:.3g}.")
    whole = {path for path in recording.looks if path.complete} - {recording.looks[0]}
    rate = round(len(whole) / recording.seconds, 1)
    return {"paths_per_second": rate, "first_path_ms": round(1000 * opening)}


def measure(window: MainWindow, case: Case, seconds: float) -> dict[str, Any]:
    recording, of_the_path = perform(window, case, seconds)
    final, viewport = recording.final, recording.final.scene.view.viewport
    fresh = list(
        _fresh(recording.painted, None if case.slider else window.workspace.editor.selection)
    )
    judge = _Judge(viewport)
    distances = np.array([judge.distance(outcome) for outcome in fresh])
    counted = int((distances <= MOST_PIXELS).sum())
    baseline = None
    if final.document.recipe.learner.kernel in SVC_KERNELS:
        judge.check_against_svc(final.document)
        documents = [outcome.document for outcome in (*fresh, final)]
        baseline = round(frames_per_second(documents, viewport, seconds / 2), 3)
    return {
        "work": case.name,
        "points": case.sample.size,
        "boundaries_per_second": round(counted / recording.seconds, 1),
        "baseline_per_second": baseline,
        "inexact_per_second": round((len(fresh) - counted) / recording.seconds, 1),
        "worst_pixels": round(min(distances.max(initial=0.0), 1e4), 2),
        "sharp_ms": round(1000 * recording.sharp_seconds),
        "sharp_pixels": round(min(judge.distance(final), 1e4), 2),
        "moves_per_second": round(recording.moves / recording.seconds),
        "mouse_hertz": MOUSE_HERTZ,
        "gui_cpu_ms": round(1000 * recording.gui_seconds / max(len(fresh), 1), 1),
        "worker_cpu_ms": round(1000 * recording.worker_seconds / max(len(fresh), 1), 1),
        "canvas": [viewport.width, viewport.height],
        "beside_per_second": {
            name: round(count / recording.seconds, 1) for name, count in recording.beside.items()
        },
        **of_the_path,
    }


def _across_margin(window: MainWindow) -> tuple[QWidget, np.ndarray]:
    """From a free support vector over the boundary to the far margin: α stays above 0 all the way.

    Of the free support vectors, it takes the one that is nearest to the middle of the data.
    """
    canvas, found = window.stage.canvas, window.workspace.slot.fit
    places = canvas.layers.places
    candidates = np.flatnonzero(found.free if found.free.any() else found.bound)
    row = candidates[np.square(places[candidates] - places.mean(axis=0)).sum(axis=1).argmin()]
    label, model = window.workspace.editor.dataset.labels[row], found.model
    sides = np.array([(second == label) - int(first == label) for first, second in model.pairs])

    def margins(offsets: np.ndarray) -> np.ndarray:
        decisions = model.decide(places[row] + offsets * canvas.pixel_size)
        return (sides[:, None] * decisions)[sides != 0].min(axis=0)

    slope = margins(np.eye(2)) - margins(-np.eye(2))
    ray = np.arange(_LONGEST_DRAG)[:, None] * -slope / np.hypot(*slope)
    end = ray[np.maximum(margins(ray), -1).argmin()]
    start = canvas.to_pixels(places[row])
    return canvas.viewport(), np.linspace(start, start + end, _DRAG_STOPS)


def _along_slider(window: MainWindow, case: Case) -> tuple[QWidget, np.ndarray]:
    """Every pixel between the handle's places for the two ends of the span."""
    control = window.model.controls[case.slider]
    slider, ends = control.slider, []
    for value in case.span[::-1]:
        control.show_value(value)
        ends.append(round(8 + (slider.width() - 16) * slider.value() / slider.maximum()))
    xs = np.arange(ends[1], ends[0] + 1, dtype=float)
    return slider, np.column_stack([xs, np.full(len(xs), slider.height() / 2)])


def _key(document: Document) -> tuple[object, ...]:
    """Equal for a place that the mouse has come back to, whatever rounding has gathered."""
    return document.recipe, points_of(document).round(9).tobytes()


def _fresh(painted: list[Outcome], dragged: np.ndarray | None) -> Iterator[Outcome]:
    """New fits of a changed problem, in which the dragged point, if any, is a support vector."""
    for before, outcome in pairwise(painted):
        is_new = outcome.fit is not before.fit and _key(outcome.document) != _key(before.document)
        if is_new and (dragged is None or outcome.fit.alpha[dragged].all()):
            yield outcome


class _Judge:
    """Compares pictures with cold fits of their own Documents, at a tolerance of 1e-6."""

    def __init__(self, viewport: Viewport) -> None:
        self._size = viewport.width, viewport.height
        self._corner = np.array([viewport.x[0], viewport.y[0]])
        self._pixel = np.ptp([viewport.x, viewport.y], axis=1) / self._size
        self._truths: dict[tuple[object, ...], np.ndarray] = {}

    def distance(self, outcome: Outcome) -> float:
        lines = [(line - self._corner) / self._pixel for line in outcome.scene.boundaries]
        return pixel_distance(lines, self._truth(outcome.document))

    def check_against_svc(self, document: Document) -> None:
        """SVC's class must change within a pixel of the true boundary. Far out, f may be flat."""
        if self._converged(document)[1] is Status.stationary:
            return  # an indefinite kernel has many solutions
        truth, peer = self._truth(document), fit_svc(document, _TIGHT)
        ring = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
        around = truth[:: max(len(truth) // 200, 1), None] + ring
        classes = peer.predict(self._places(around.reshape(-1, 2))).reshape(-1, len(ring))
        if (agreement := np.mean(np.ptp(classes, axis=1) > 0)) < _LEAST_AGREEMENT:
            sys.exit(f"The answers disagree: {agreement:.1%} of the boundary is on SVC's.")

    def _truth(self, document: Document) -> np.ndarray:
        if (key := _key(document)) not in self._truths:
            model, _ = self._converged(document)
            self._truths[key] = boundary_pixels(
                lambda pixels: model.predict(self._places(pixels)), *self._size
            )
        return self._truths[key]

    def _places(self, pixels: np.ndarray) -> np.ndarray:
        return self._corner + pixels * self._pixel

    @staticmethod
    def _converged(document: Document) -> tuple[SVMModel, Status]:
        found = fit(document.training, document.recipe.changed(tol=_TIGHT))
        if found.status is Status.stopped_early:
            sys.exit("The fit to compare with did not converge.")
        return found.model, found.status
