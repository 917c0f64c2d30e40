"""The user's own line: where it lies, how it scores, and the best line to hold against it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from svmstudio.aids.own_line.lines import Answer, Attempt, Line, best_line, linear_fit, score_line
from svmstudio.aids.own_line.settings import OwnLine, Through
from svmstudio.aids.own_line.sketch import sketch_attempt
from svmstudio.aids.shared.aid_worker import AidWorker, NotYet, ready
from svmstudio.aids.shared.flat import Flat, flatten
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.edits import rows_of
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.aids.sketch import Sketch
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.geometry.view import ALL_LAYERS, Plane, Points
from svmstudio.session.workspace import Workspace

# A new line starts this far from square to the class means, so that there is something to find.
_ASKEW = np.radians(40)


class OwnLineScoring:
    """`attempt` is the line with its score, and `answer` is there once it is revealed."""

    def __init__(self, workspace: Workspace, on_change: Callable[[], None]) -> None:
        self._workspace = workspace
        self._on_change = on_change
        self._cursor: Points | None = None
        self._unmoved: tuple[Plane, Through] | None = None
        edits = Change.DATA | Change.RECIPE | Change.VIEW
        events = workspace.events
        self._flat = AidWorker(events, "own line's rows", edits, self._plan_flat, self._refresh)
        self._attempt = AidWorker(events, "own line", Change.AIDS, self._plan_attempt, self._show)
        self._answer = AidWorker(events, "best line", Change.AIDS, self._plan_answer, self._show)

    def start(self) -> None:
        self._workspace.events.watch(Change.AIDS, self._switch)
        self._workspace.events.watch(Change.SELECTION | Change.VIEWPORT, self._redraw)

    @property
    def attempt(self) -> Attempt | None:
        return self._attempt.result

    @property
    def answer(self) -> Answer | None:
        return self._answer.result

    @property
    def problem(self) -> str | None:
        return self._flat.problem or self._attempt.problem or self._answer.problem

    @property
    def through(self) -> Through | None:
        chosen, flat = self._workspace.aids.chosen.get(OwnLine), self._flat.result
        if chosen is None or flat is None:
            return None
        if chosen.through is not None:
            return chosen.through
        if self._unmoved is None or not flat.plane.continues(self._unmoved[0]):
            self._unmoved = flat.plane, _first_line(flat)
        return self._unmoved[1]

    @property
    def probed(self) -> Points | None:
        """The place whose distance is shown: the one selected point, or else the cursor."""
        work = self._workspace
        if len(work.editor.selection) == 1:
            rows = work.editor.document.visible.dataset
            places = work.viewing.plane.locate(rows.take(rows_of(rows, work.editor.selection)))
            if len(places) and np.isfinite(places).all():
                return np.asarray(places[0])
        return self._cursor

    def point_at(self, place: Points | None) -> None:
        if place is not self._cursor:
            self._cursor = place
            self._redraw()

    def place(self, handles: Points) -> None:
        if np.isfinite(handles).all() and (handles[0] != handles[1]).any():
            self._workspace.aids.adjust(OwnLine, through=_as_through(handles))

    def swap_sides(self) -> None:
        if self.through:
            self.place(np.array(self.through[::-1]))

    def start_again(self) -> None:
        self._unmoved = None
        self._workspace.aids.adjust(OwnLine, through=None, revealed=False)
        self._attempt.refresh()

    def _switch(self) -> None:
        active = self._workspace.aids.chosen.get(OwnLine) is not None
        if active != self._flat.active:
            self._unmoved = self._cursor = None
            for worker in (self._flat, self._attempt, self._answer):
                worker.set_active(active)
            self._show()

    def _plan_flat(self) -> partial[Flat]:
        if self._workspace.viewing.pending:
            raise NotYet
        return partial(two_classes, self._workspace.editor.document, self._workspace.viewing.plane)

    def _plan_attempt(self) -> partial[Attempt]:
        scored = self._workspace.aids.chosen[OwnLine].scored
        return partial(attempt_on, ready(self._flat.result), ready(self.through), scored)

    def _plan_answer(self) -> partial[Answer]:
        chosen = self._workspace.aids.chosen[OwnLine]
        if not (chosen.scored and chosen.revealed):
            raise NotYet
        return partial(_answer, ready(self._flat.result))

    def _refresh(self) -> None:
        if self._flat.result is None:
            self._unmoved = None
        self._attempt.refresh()
        self._answer.refresh()
        if self._flat.result is None:
            self._show()

    def _redraw(self) -> None:
        if self.attempt:
            self._show()

    def _show(self) -> None:
        work, attempt, answer = self._workspace, self.attempt, self.answer
        sketch = None
        if attempt:
            sketch = sketch_attempt(attempt, answer, work.slot.live.viewport, self.probed)
        elif self._flat.active and not self.problem:
            sketch = Sketch(conceals=ALL_LAYERS)
        work.aids.draw("own_line", sketch)
        self._on_change()


def draw_in_figure(workspace: Workspace, radius: Callable[[int], float]) -> None:
    OwnLineScoring(workspace, lambda: None).start()


def two_classes(document: Document, plane: Plane, task: Task) -> Flat:
    flat = flatten(document, plane, task)
    if len(flat.classes) != 2:
        count = len(flat.classes)
        raise SVMStudioError(f"A line parts two classes, and the training points have {count}.")
    if (svm := _svm(flat)) is None or svm.nu is None:
        return flat
    # Lines are compared at one cost: that at which the best of them has this ν.
    if (cost := linear_fit(flat.points, flat.signs, flat.weights, svm, task).cost) is None:
        raise SVMStudioError(f"No straight line has ν = {svm.nu:g} on these points.")
    return replace(flat, document=replace(document, recipe=document.recipe.changed(C=cost)))


def attempt_on(flat: Flat, through: Through, scored: bool, task: Task) -> Attempt:
    handles = np.array(through, float)
    line = Line.through(*flat.from_plane(handles))
    if not np.isfinite(line.normal).all():
        raise SVMStudioError("The line lies too far from these points. Start again.")
    score = score_line(line, flat.points, flat.signs, flat.weights, _svm(flat))
    return Attempt(flat, handles, score, scored, _svm(flat))


def _answer(flat: Flat, task: Task) -> Answer:
    svm = _svm(flat)
    return Answer(best_line(flat.points, flat.signs, flat.weights, svm, task) if svm else None)


def _svm(flat: Flat) -> SVM | None:
    learner = flat.document.recipe.learner
    return learner if isinstance(learner, SVM) else None


def _first_line(flat: Flat) -> Through:
    low, high = np.quantile(flat.points, (0.02, 0.98), axis=0)
    spans = np.where(high > low, high - low, (high - low).max() or 1.0)
    negative, positive = (flat.points[flat.labels == label].mean(axis=0) for label in (0, 1))
    angle = np.angle(complex(*(positive - negative) / spans)) + _ASKEW
    arm = 0.36 * spans * (-np.sin(angle), np.cos(angle))
    return _as_through(flat.to_plane((low + high) / 2 + np.array([-arm, arm])))


def _as_through(handles: Points) -> Through:
    (x1, y1), (x2, y2) = handles.tolist()
    return (x1, y1), (x2, y2)
