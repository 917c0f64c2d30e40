"""The canvas as a figure, with its key and what a reader must know so as not to be misled."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from svmstudio.data.phrases import count_of
from svmstudio.gui.canvas.marker_item import MarkerItem
from svmstudio.gui.canvas.scene_items import boundary_pen, margin_pen, polygon_of
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.figures.formats import Encoding, Page, encode
from svmstudio.gui.figures.frame import Frame
from svmstudio.gui.figures.shading import paint_shading
from svmstudio.gui.theme import LIGHT
from svmstudio.tasks import Task
from svmstudio.workspace.captions import describe_figure
from svmstudio.workspace.scene import SHARP_CELL, Scene, build_scene
from svmstudio.workspace.view import View
from svmstudio.workspace.workspace import Workspace


def canvas_figure(workspace: Workspace, stage: Stage, page: Page) -> Encoding:
    """The selection and a preview are left out. The field is found anew for the page's shape."""
    layers, plane, ranges = stage.canvas.layers, workspace.plane, stage.canvas.wanted_ranges
    model = workspace.fit.model if workspace.fit else None
    classes, shows_shading = workspace.dataset.classes, layers.shows("shading")
    shows_margins, places = layers.shows("margins"), layers.all_places
    caption = describe_figure(workspace, int(np.isnan(layers.places).any(axis=1).sum()))
    key = stage.legend.key(LIGHT)
    frame = Frame(page, plane, ranges, caption, key)
    # A longer caption makes a lower plot, which with equal axes may show other points.
    for _ in range(2):
        low, high = np.transpose([frame.viewport.x, frame.viewport.y])
        if outside := int(((places < low) | (places > high)).any(axis=1).sum()):
            counted = f"{caption} Outside these axes: {count_of(outside, 'point')}."
            frame = Frame(page, plane, ranges, counted.strip(), key)
    items = [item for item in layers.stack if isinstance(item, MarkerItem)]
    marks = [(i.zValue(), i.points, i.markers, i.choice, i.opacities) for i in items]
    lines_height = layers.contours.zValue()

    def paint_marks(painter: QPainter, task: Task, *, above_lines: bool) -> None:
        for height, points, markers, choice, opacities in marks:
            if (height > lines_height) != above_lines:
                continue
            pixels = frame.to_pixels(points).tolist()
            for (x, y), chosen, opacity in zip(pixels, choice, opacities, strict=True):
                task.check()
                finite = math.isfinite(x + y)
                if finite and frame.area.contains(x, y) and markers[chosen].kind != "selected":
                    painter.setOpacity(opacity)
                    markers[chosen].paint(painter, QPointF(x, y), LIGHT)
        painter.setOpacity(1)

    def paint_lines(painter: QPainter, scene: Scene) -> None:
        margins = scene.margins if shows_margins else ()
        for lines, pen in ((margins, margin_pen(LIGHT)), (scene.boundaries, boundary_pen(LIGHT))):
            painter.setPen(pen)
            for line in lines:
                painter.drawPolyline(polygon_of(frame.to_pixels(line)))

    def finish(task: Task) -> bytes:
        scene = model and build_scene(model, View(plane, frame.viewport), SHARP_CELL, task)

        def paint(painter: QPainter) -> None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if scene and shows_shading:
                paint_shading(painter, scene, classes, frame.to_pixels, task)
            paint_marks(painter, task, above_lines=False)
            if scene:
                paint_lines(painter, scene)
            paint_marks(painter, task, above_lines=True)
            frame.paint(painter)

        return encode(page, paint)

    return finish
