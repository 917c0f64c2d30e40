"""Turns the work into the items of the plot, from the shading up to the selection."""

from dataclasses import replace
from functools import lru_cache
from operator import is_

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGraphicsItem

from svmstudio.data.table.dataset import NO_LABEL
from svmstudio.data.table.edits import look_up, rows_of
from svmstudio.gui.canvas.marker_item import MarkerItem
from svmstudio.gui.canvas.markers import Kind, Marker, point_radius
from svmstudio.gui.canvas.scene_items import ContourItem, ShadingItem, preview_pen
from svmstudio.gui.canvas.sketch_item import SketchItem
from svmstudio.gui.canvas.sketch_painting import ABOVE, BENEATH
from svmstudio.gui.widgets.axes import Axes
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.session.aids.sketch import Lines, Segments, Sketch
from svmstudio.session.change import Change
from svmstudio.session.fitting.live import Outcome
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.fitting.verdicts import second_table
from svmstudio.session.geometry.view import Layer, Points
from svmstudio.session.workspace import Workspace

# The look of a row whose weight is 0, below 1, 1 or above 1, and of a test row.
_STYLES: tuple[tuple[Kind, float], ...] = (
    ("ignored", 1.0),
    ("point", 0.7),
    ("point", 1.0),
    ("point", 1.45),
    ("hollow", 1.0),
)
_NO_SKETCH = Sketch()
_TEST_STYLE = len(_STYLES) - 1
_STROKES = Lines, Segments
_MANY_POINTS, _VERY_MANY_POINTS = 800, 2500
_GOLDEN_RATIO = 0.6180339887
_MARKS: tuple[Kind, ...] = ("bound", "free", "wrong", "selected")
# The least opacity of a point far from a slice, and of each of its marks.
_FAINTEST = 0.28
_FAINTEST_MARKS = np.array([0.15, 0.15, 0.55, 1.0])
# A point that has moved waits this long for its boundary, so that one painting shows both.
_WAIT_FOR_FIT_MS = 36
# On a canvas that only echoes the hand it waits longer, since all canvases share one thread.
_WAIT_IN_ECHO_MS = 90


@lru_cache(maxsize=4)
def _point_markers(classes: int, radius: float) -> tuple[Marker, ...]:
    return tuple(
        Marker(kind, radius * scale, label)
        for label in range(-1, classes)
        for kind, scale in _STYLES
    )


@lru_cache(maxsize=4)
def _mark_markers(radius: float) -> tuple[Marker, ...]:
    return tuple(Marker(kind, radius * scale) for kind in _MARKS for _, scale in _STYLES)


class Layers:
    """`places` has those of the Document's visible rows, and `test_places` a second table's."""

    def __init__(
        self, axes: Axes, workspace: Workspace, appearance: Appearance, slot: ModelSlot
    ) -> None:
        self.slot = slot
        self.is_echo = False
        self._outcome: Outcome | None = None
        self._workspace = workspace
        self._appearance = appearance
        self.places: Points = np.empty((0, 2))
        self.test_places: Points = np.empty((0, 2))
        self.radius = point_radius(0)
        self._styles: NDArray[np.intp] = np.empty(0, np.intp)
        self._nearness: Points | None = None
        # All but their places that decides how the points look, and the rows of each MarkerItem.
        self._arranged: tuple[object, ...] = ()
        self._rows: dict[MarkerItem, NDArray[np.intp]] = {}

        self.shading, self.contours = ShadingItem(), ContourItem()
        self.preview_boundary = ContourItem(preview_pen)
        # A drag moves selected points only, so Qt can keep the picture of all the others.
        self.resting, self.tests, self.test_marks = MarkerItem(), MarkerItem(), MarkerItem()
        self._repaint = QTimer(axes, singleShot=True)
        self._repaint.setTimerType(Qt.TimerType.PreciseTimer)
        self._repaint.timeout.connect(axes.viewport().update)
        self.selected, self.marks, self._rings_beneath = (
            MarkerItem(self.repaint_soon) for _ in range(3)
        )
        self.resting.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        points = (self.tests, self.test_marks, self.resting, self.selected, self.marks)
        self.stack = (
            self.shading,
            self._rings_beneath,
            *points,
            self.contours,
            self.preview_boundary,
        )
        for height, item in enumerate(self.stack):
            item.setZValue(height)
        self._strokes = SketchItem(axes, _STROKES)
        fills = SketchItem(axes, tuple(kind for kind in BENEATH if kind not in _STROKES))
        self._sketches = fills, self._strokes, SketchItem(axes, ABOVE)
        for sketch, level in zip(self._sketches, (0.2, 0.3, len(self.stack)), strict=True):
            sketch.setZValue(level)
        axes.add_covering(*self.stack, *self._sketches)
        self._concealed: set[Layer] = set()
        self._sketches_drawn: list[tuple[str, Sketch]] = []
        self._structure_drawn = _NO_SKETCH  # or the same at the cursor

        slot.watch(Change.DATA | Change.VIEW | Change.SELECTION, self._show_points)
        slot.watch(Change.VIEW | Change.LOOK, self._show_fit)
        slot.watch(slot.outcomes, self._follow_outcome)
        slot.watch(Change.SLOTS, self._show_all)
        slot.watch(Change.READING, self._show_structure)
        if slot.is_chosen:
            slot.watch(Change.PREVIEW, self._show_preview)
        slot.watch(Change.SKETCH, self._follow_sketches)
        appearance.watch(lambda theme: self._show_all())

    @property
    def all_places(self) -> Points:
        return np.concatenate([self.places, self.test_places])

    @property
    def structure(self) -> Sketch:
        """What the model is made of, unless that is support vectors."""
        scene = self.slot.outcome.scene if self.slot.outcome else None
        shown = scene and scene.structure.shapes and self.shows("support")
        return scene.structure if scene and shown else _NO_SKETCH

    @property
    def sketches(self) -> dict[str, Sketch]:
        """What the aids draw on this canvas."""
        every, id = self._workspace.aids.sketches, self.slot.model_id
        if self.slot.is_chosen:
            return every
        return {name: sketch.beside[id] for name, sketch in every.items() if id in sketch.beside}

    def shrunk(self, theme: Theme) -> Theme:
        """For sketches, which get smaller with the points when there are several canvases."""
        count = len(self.places) + len(self.test_places)
        share = point_radius(count, len(self._workspace.slots)) / point_radius(count)
        return replace(theme, scale=theme.scale * share)

    def shows(self, layer: Layer) -> bool:
        """Whether the layer is switched on and means something for the fit."""
        fit = self.slot.fit
        if margin := fit and fit.margin:
            if layer in ("margins", "support") and not margin.is_sparse:
                return False
        elif layer == "margins":
            return False
        return layer not in self._workspace.viewing.look.hidden and layer not in self._concealed

    def toggle(self, layer: Layer) -> None:
        viewing = self._workspace.viewing
        viewing.look = replace(viewing.look, hidden=viewing.look.hidden ^ {layer})
        self._workspace.events.emit(Change.LOOK)

    def repaint_soon(self) -> None:
        if not self._repaint.isActive():
            self._repaint.start(_WAIT_IN_ECHO_MS if self.is_echo else _WAIT_FOR_FIT_MS)

    def _show_all(self) -> None:
        self._show_points()
        self._show_fit()
        self._show_preview()
        self._show_sketches()

    def _follow_sketches(self) -> None:
        if list(self.sketches.items()) != self._sketches_drawn:
            self._show_sketches()

    def _show_sketches(self) -> None:
        self._sketches_drawn = list(self.sketches.items())
        self._show_shapes()
        concealed = {layer for sketch in self.sketches.values() for layer in sketch.conceals}
        if concealed != self._concealed:
            self._concealed = concealed
            self._show_fit()

    def _show_shapes(self) -> None:
        sketches = self._structure_drawn, *self.sketches.values()
        shapes = [shape for sketch in sketches for shape in sketch.shapes]
        theme = self.shrunk(self._appearance.theme)
        for item in self._sketches:
            item.show_shapes(shapes, theme)

    def _show_structure(self) -> None:
        drawn, reading = self.structure, self.slot.reading
        if drawn.shapes and reading and reading.neighbours:
            drawn = reading.neighbours
        if drawn is not self._structure_drawn:
            self._structure_drawn = drawn
            self._show_shapes()

    def _show_preview(self) -> None:
        self.preview_boundary.show_scene(
            self.slot.preview_boundary.answer, self._appearance.theme, margins=False
        )

    def _show_points(self) -> None:
        workspace, theme = self._workspace, self._appearance.theme
        document = workspace.editor.document.visible
        dataset = document.dataset
        self.places = workspace.viewing.plane.locate(dataset)
        self._nearness = workspace.viewing.nearness(dataset.row_ids)
        arranged = (
            *(dataset.labels, dataset.weights, dataset.row_ids, dataset.classes),
            *(document.test, document.source, workspace.editor.selection, workspace.viewing.plane),
            *(self._nearness, theme, len(workspace.slots)),
        )
        if self._arranged and all(map(is_, arranged, self._arranged)):
            for item, rows in self._rows.items():
                item.move_markers(self.places.take(rows, axis=0))
        else:
            self._arranged = arranged
            self._arrange_points()

    def _show_rows(
        self,
        item: MarkerItem,
        rows: NDArray[np.intp],
        markers: tuple[Marker, ...],
        choice: NDArray[np.intp],
        opacity: Points | None = None,
    ) -> None:
        self._rows[item] = rows
        places = self.places.take(rows, axis=0)
        item.show_markers(places, markers, choice, self._appearance.theme, opacity)

    def _arrange_points(self) -> None:
        workspace, theme = self._workspace, self._appearance.theme
        document = workspace.editor.document.visible
        dataset, tests = document.dataset, second_table(document)
        count = len(dataset) + (0 if tests is None else len(tests))
        self.radius = point_radius(count, len(workspace.slots)) * theme.scale
        # Lines pass under a few points, but many would bury them.
        self.contours.setZValue(0.5 if count <= _MANY_POINTS else self.marks.zValue() + 1)
        self._strokes.setZValue(self.contours.zValue() - 0.2)
        weights = dataset.weights
        self._styles = (weights > 0).astype(np.intp) + (weights >= 1) + (weights > 1)
        self._styles[document.held_out] = _TEST_STYLE
        markers = _point_markers(len(dataset.classes), self.radius)
        choice = (dataset.labels + 1) * len(_STYLES) + self._styles
        chosen = rows_of(dataset, workspace.editor.selection)
        resting, opacity = np.flatnonzero(~chosen), None
        if count > _MANY_POINTS and not document.is_drawing:
            # In a file sorted by class, the last class would bury the others.
            resting = resting[np.argsort(dataset.row_ids[resting] * _GOLDEN_RATIO % 1.0)]
        if self._nearness is not None:
            resting = resting[np.argsort(self._nearness[resting], kind="stable")]
            opacity = _FAINTEST + (1 - _FAINTEST) * self._nearness[resting]
        self._show_rows(self.resting, resting, markers, choice[resting], opacity)
        self._show_rows(self.selected, np.flatnonzero(chosen), markers, choice[chosen])

        self.test_places, labels = np.empty((0, 2)), np.empty(0, np.intp)
        if tests is not None:
            self.test_places = workspace.viewing.plane.locate_tests(tests)
            labels = np.where(tests.labels < len(dataset.classes), tests.labels, NO_LABEL)
        choice = (labels + 1) * len(_STYLES) + _TEST_STYLE
        self.tests.show_markers(self.test_places, markers, choice, theme)
        self._show_marks()

    def _follow_outcome(self) -> None:
        if self.slot.outcome is not self._outcome:
            self._show_fit()

    def _show_fit(self) -> None:
        outcome, theme = self.slot.outcome, self._appearance.theme
        self._outcome = outcome
        scene = outcome.scene if outcome else None
        self.shading.show_scene(
            scene if self.shows("shading") else None, self._workspace.editor.dataset.classes, theme
        )
        margins, boundary = self.shows("margins"), self.shows("boundary")
        self.contours.show_scene(scene, theme, margins=margins, boundary=boundary)
        self._show_marks()
        self._show_structure()
        self._repaint.stop()

    def _show_marks(self) -> None:
        """Marks go by row id, so they stay on a point that has moved on since the fit."""
        workspace, theme = self._workspace, self._appearance.theme
        document, outcome, fit = (
            workspace.editor.document.visible,
            self.slot.outcome,
            self.slot.fit,
        )
        dataset, tests = document.dataset, second_table(document)
        marked = np.zeros((len(_MARKS), len(dataset)), bool)
        bound, free, wrong, selected = marked
        selected |= rows_of(dataset, workspace.editor.selection)
        wrong_tests = np.zeros(len(self.test_places), bool)
        if outcome is not None and fit is not None and fit.model is not None:
            wrong |= look_up(fit.row_ids, fit.misclassified, dataset.row_ids, False)
            if margin := fit.margin:
                bound |= look_up(fit.row_ids, margin.bound, dataset.row_ids, False)
                free |= look_up(fit.row_ids, margin.free, dataset.row_ids, False)
            verdicts, judged, test = outcome.verdicts, outcome.document.test, document.test
            if verdicts and judged and test and judged.table is test.table:
                if tests is None:
                    wrong |= rows_of(dataset, verdicts.wrong) & document.held_out
                else:
                    wrong_tests = rows_of(tests, verdicts.wrong)
        if not self.shows("support"):
            bound[:] = free[:] = False
        if not self.shows("errors"):
            wrong[:] = wrong_tests[:] = False
        kinds, rows = np.divmod(np.flatnonzero(marked), max(len(dataset), 1))
        markers, opacity = _mark_markers(self.radius), np.ones(len(rows))
        if self._nearness is not None:
            opacity = np.maximum(_FAINTEST_MARKS[kinds], self._nearness[rows])
        choice = kinds * len(_STYLES) + self._styles[rows]
        # Over a throng of points, their rings would merge into a blot that hides the classes.
        rings = (
            int(kinds.searchsorted(_MARKS.index("wrong")))
            if len(dataset) > _VERY_MANY_POINTS
            else 0
        )
        for item, part in ((self._rings_beneath, slice(rings)), (self.marks, slice(rings, None))):
            self._show_rows(item, rows[part], markers, choice[part], opacity[part])
        crosses = self.test_places[wrong_tests]
        choice = np.full(len(crosses), _MARKS.index("wrong") * len(_STYLES) + _TEST_STYLE)
        self.test_marks.show_markers(crosses, markers, choice, theme)
