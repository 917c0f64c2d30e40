"""Turns the Workspace into the items of the plot, from the shading up to the selection."""

from functools import lru_cache
from typing import Literal

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtWidgets import QGraphicsItem

from svmstudio.data.edits import rows_of
from svmstudio.gui.canvas.marker_item import MarkerItem
from svmstudio.gui.canvas.markers import Kind, Marker, point_radius
from svmstudio.gui.canvas.scene_items import ContourItem, ShadingItem, ghost_pen
from svmstudio.gui.theme import Appearance
from svmstudio.workspace.change import Change
from svmstudio.workspace.view import Points
from svmstudio.workspace.workspace import NO_ROWS, Workspace

Layer = Literal["shading", "margins", "support", "errors"]
# Radius by a row's weight: 0, below 1, 1, above 1.
_WEIGHT_SCALES = (1.0, 0.7, 1.0, 1.45)
_CROWD = 800
_MARKS: tuple[Kind, ...] = ("bound", "free", "wrong", "selected")


@lru_cache(maxsize=4)
def _point_markers(classes: int, radius: float) -> tuple[Marker, ...]:
    return tuple(
        Marker("point" if step else "ignored", radius * scale, label)
        for label in range(-1, classes)
        for step, scale in enumerate(_WEIGHT_SCALES)
    )


@lru_cache(maxsize=4)
def _mark_markers(radius: float) -> tuple[Marker, ...]:
    return tuple(Marker(kind, radius * scale) for kind in _MARKS for scale in _WEIGHT_SCALES)


class Layers:
    def __init__(self, box: pg.ViewBox, workspace: Workspace, appearance: Appearance) -> None:
        self._workspace = workspace
        self._appearance = appearance
        self._hidden: set[Layer] = set()
        self.places: Points = np.empty((0, 2))
        self.radius = point_radius(0)
        self._weight_steps: NDArray[np.intp] = np.empty(0, np.intp)

        self.shading, self.contours = ShadingItem(), ContourItem()
        # A drag moves selected points only, so Qt can keep the picture of all the others.
        self.resting, self.selected, self.marks = MarkerItem(), MarkerItem(), MarkerItem()
        self.resting.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.ghost = ContourItem(ghost_pen)
        items = (self.shading, self.resting, self.selected, self.marks, self.contours, self.ghost)
        for height, item in enumerate(items):
            item.setZValue(height)
            box.addItem(item, ignoreBounds=True)

        workspace.watch(Change.DATA | Change.PLANE | Change.SELECTION, self._show_points)
        workspace.watch(Change.OUTCOME, self._show_fit)
        workspace.watch(Change.PREVIEW, self._show_ghost)
        appearance.watch(lambda theme: self._show_all())

    def shows(self, layer: Layer) -> bool:
        """Whether the layer is switched on and means something for this model."""
        marginless = self._workspace.recipe.loss == "logistic" and layer in ("margins", "support")
        return layer not in self._hidden and not marginless

    def toggle(self, layer: Layer) -> None:
        self._hidden ^= {layer}
        self._show_fit()

    def _show_all(self) -> None:
        self._show_points()
        self._show_fit()
        self._show_ghost()

    def _show_ghost(self) -> None:
        self.ghost.show_scene(self._workspace.ghost.scene, self._appearance.theme, margins=False)

    def _show_points(self) -> None:
        dataset, theme = self._workspace.dataset, self._appearance.theme
        self.places = self._workspace.plane.locate(dataset)
        self.radius = point_radius(len(dataset))
        # Lines pass under a few points, but a crowd would bury them.
        self.contours.setZValue(0.5 if len(dataset) <= _CROWD else 5)
        weights = dataset.weights
        self._weight_steps = (weights > 0).astype(np.intp) + (weights >= 1) + (weights > 1)
        markers = _point_markers(len(dataset.classes), self.radius)
        choice = (dataset.labels + 1) * len(_WEIGHT_SCALES) + self._weight_steps
        chosen = rows_of(dataset, self._workspace.selection)
        for item, rows in ((self.resting, ~chosen), (self.selected, chosen)):
            item.show_markers(self.places[rows], markers, choice[rows], theme)
        self._show_marks()

    def _show_fit(self) -> None:
        outcome, theme = self._workspace.outcome, self._appearance.theme
        scene = outcome.scene if outcome else None
        self.shading.show_scene(
            scene if self.shows("shading") else None, self._workspace.dataset.classes, theme
        )
        self.contours.show_scene(scene, theme, margins=self.shows("margins"))
        self._show_marks()

    def _show_marks(self) -> None:
        """Marks go by row id, so they stay on a point that has moved on since the fit."""
        fit, dataset = self._workspace.fit, self._workspace.dataset
        ids = {"selected": self._workspace.selection}
        if fit is not None and fit.model is not None:
            if self.shows("support"):
                ids |= {"bound": fit.row_ids[fit.bound], "free": fit.row_ids[fit.free]}
            if self.shows("errors"):
                ids["wrong"] = fit.row_ids[fit.misclassified]
        kinds, rows = np.nonzero([rows_of(dataset, ids.get(kind, NO_ROWS)) for kind in _MARKS])
        markers = _mark_markers(self.radius)
        choice = kinds * len(_WEIGHT_SCALES) + self._weight_steps[rows]
        self.marks.show_markers(self.places[rows], markers, choice, self._appearance.theme)
