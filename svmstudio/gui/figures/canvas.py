"""The canvases as a figure, with their key and what a reader must know so as not to be misled."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from svmstudio.core.phrases import count_of
from svmstudio.core.tasks import Task
from svmstudio.gui.canvas.grid import equal_cells
from svmstudio.gui.canvas.layers import Layers
from svmstudio.gui.canvas.marker_item import MarkerItem
from svmstudio.gui.canvas.markers import point_radius
from svmstudio.gui.canvas.scene_items import boundary_pen, margin_pen, polygon_of
from svmstudio.gui.canvas.sketch_painting import ABOVE, BENEATH, paint_shapes
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.figures.clipping import clipped
from svmstudio.gui.figures.formats import Encoding, Page, encode
from svmstudio.gui.figures.frame import Frame, heading_height
from svmstudio.gui.figures.shading import paint_shading
from svmstudio.gui.figures.surround import Surround
from svmstudio.gui.widgets.theme import LIGHT
from svmstudio.session.fitting.structure import draw_fit
from svmstudio.session.geometry.scene import SHARP_CELL, Scene
from svmstudio.session.geometry.view import View
from svmstudio.session.views.captions import (
    describe_failing,
    describe_figure,
    describe_plot,
    said_of,
)
from svmstudio.session.workspace import Workspace


def canvas_figure(workspace: Workspace, stage: Stage, page: Page) -> Encoding:
    """The selection and a preview are left out. The fields are found anew for the page's shape.

    Sketches are known only for what is on the screen, so with them the figure shows no more.
    """
    main, viewing = stage.canvas, workspace.viewing
    shown, places = [canvas.layers for canvas in stage.grid.shown], main.layers.all_places
    undrawable = int(np.isnan(main.layers.places).any(axis=1).sum())
    remarks = [describe_failing(each.slot) for each in shown]
    remarks += [describe_figure(workspace.slot, viewing, undrawable)]
    remarks += [each.structure.caption for each in shown]
    for each in shown:
        remarks += [said_of(each.slot, each.sketches[n].caption) for n in sorted(each.sketches)]
    headings = [describe_plot(each.slot, workspace.agreements.of(each.slot)) for each in shown]
    key, within = stage.legend.key(LIGHT), main.visible if workspace.aids.shapes else None

    def lay_out(*more: str) -> tuple[Surround, list[Frame]]:
        caption = " ".join(dict.fromkeys(filter(None, [*remarks, *more])))
        surround = Surround(page, caption, key, viewing.plane.axes)
        cells = equal_cells(len(shown), surround.room.toRect())
        height = max(heading_height(heading, cells[0].width()) for heading in headings)
        ranges = main.wanted_ranges
        return surround, [Frame(QRectF(c), viewing.plane, ranges, height, within) for c in cells]

    surround, frames = lay_out()
    # A longer caption makes a lower plot, which with equal axes may show other points.
    for _ in range(2):
        low, high = np.transpose([frames[0].viewport.x, frames[0].viewport.y])
        if outside := int(((places < low) | (places > high)).any(axis=1).sum()):
            surround, frames = lay_out(f"Outside these axes: {count_of(outside, 'point')}.")
    # The chosen one comes first, since it covers the page outside its axes.
    pairs = sorted(zip(shown, frames, strict=True), key=lambda pair: not pair[0].slot.is_chosen)
    plots = [_plot(workspace, layers, frame, page) for layers, frame in pairs]

    def finish(task: Task) -> bytes:
        def paint(painter: QPainter) -> None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for plot in plots:
                plot(painter, task)
            for frame, heading in zip(frames, headings, strict=True):
                frame.paint(painter, heading)
            surround.paint(painter, frames)

        return encode(page, paint)

    return finish


def _plot(
    workspace: Workspace, layers: Layers, frame: Frame, page: Page
) -> Callable[[QPainter, Task], None]:
    """Takes what one canvas shows, and gives the call that paints it on a worker."""
    slot, view = layers.slot, View(workspace.viewing.plane, frame.viewport)
    fit, document, is_chosen = slot.fit, slot.document, slot.is_chosen
    shows_shading, shows_structure = layers.shows("shading"), bool(layers.structure.shapes)
    shows_margins, shows_boundary = layers.shows("margins"), layers.shows("boundary")
    shapes = [shape for sketch in layers.sketches.values() for shape in sketch.shapes]
    items = [item for item in layers.stack if isinstance(item, MarkerItem)]
    magnified = layers.radius / point_radius(len(layers.all_places), len(workspace.slots))
    normal = ([replace(m, radius=m.radius / magnified) for m in i.markers] for i in items)
    marks = [
        (i.zValue(), i.points, markers, i.choice, i.opacities)
        for i, markers in zip(items, normal, strict=True)
    ]
    at_cursor = slot.reading.neighbours if slot.reading else None
    lines_height, small = layers.contours.zValue(), layers.shrunk(LIGHT)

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
        boundaries = scene.boundaries if shows_boundary else ()
        for lines, pen in ((margins, margin_pen(LIGHT)), (boundaries, boundary_pen(LIGHT))):
            painter.setPen(pen)
            for line in lines:
                painter.drawPolyline(polygon_of(frame.to_pixels(line)))

    def paint(painter: QPainter, task: Task) -> None:
        scene = fit and draw_fit(fit, document, view, SHARP_CELL, task)
        structure = at_cursor or (scene and scene.structure)
        every = [*(structure.shapes if structure and shows_structure else ()), *shapes]
        if not is_chosen:
            every = [clipped(shape, view.viewport) for shape in every]
        if scene and shows_shading:
            paint_shading(painter, scene, document.dataset.classes, frame.to_pixels, task)
        paint_shapes(painter, every, BENEATH, frame.to_pixels, frame.area, small)
        if every and is_chosen:
            frame.cover_margins(painter, page)
        paint_marks(painter, task, above_lines=False)
        if scene:
            paint_lines(painter, scene)
        paint_marks(painter, task, above_lines=True)
        paint_shapes(painter, every, ABOVE, frame.to_pixels, frame.area, small)

    return paint
