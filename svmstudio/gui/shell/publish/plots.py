"""A canvas or a chart as the shapes that it draws, for the page to draw again at any size."""

import html
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen

from svmstudio.gui.canvas.layers import Layers
from svmstudio.gui.canvas.legend import Dot, Entry, Ramp
from svmstudio.gui.canvas.marker_item import MarkerItem
from svmstudio.gui.canvas.markers import Marker
from svmstudio.gui.canvas.scene_items import boundary_pen, margin_pen
from svmstudio.gui.canvas.sketch_item import SketchItem
from svmstudio.gui.canvas.sketch_painting import pen_of
from svmstudio.gui.shell.publish.packing import Json, Pool, packed_grid
from svmstudio.gui.shell.publish.style import colours
from svmstudio.gui.widgets.axes import Axes
from svmstudio.gui.widgets.theme import LIGHT
from svmstudio.session.aids.sketch import Area, Dots, Ink, Label, Lines, Segments, Shape, Wash
from svmstudio.session.geometry.view import Axis, Points, Viewport

UNITS = 4096  # from one side of a plot to the other
_FAR = 1e6  # units, beyond which nothing is drawn
_LAYER_OF_MARK = {"free": "support", "bound": "support", "wrong": "errors"}
_SHADE_STRIDE, _WASH_LEVELS = 3, 100


def has_only_shapes(chart: Axes) -> bool:
    return "drawForeground" not in vars(type(chart)) and not chart.box.addedItems


class PlotWriter:
    """Shapes name the `layer` by which the reader switches them off."""

    def __init__(self, plot: Axes, pool: Pool) -> None:
        self._plot, self._pool = plot, pool
        self._box = plot.box
        self._ranges = np.array(self._box.viewRange(), float)

    def write(self, layers: Layers | None = None) -> Json:
        shapes: list[Json] = []
        for item in sorted(self._box.childGroup.childItems(), key=lambda item: item.zValue()):
            if isinstance(item, SketchItem):
                shapes += self._sketch(item, layers)
            elif isinstance(item, MarkerItem):
                shapes += self._markers(item)
            elif layers and item is layers.shading:
                shapes += self._shading(layers)
            elif layers and item is layers.contours:
                shapes += self._contours(layers)
        return {
            "kind": "plot",
            "name": self._plot.accessibleName(),
            "size": [round(self._box.width()), round(self._box.height())],
            "keepsShape": bool(layers or self._box.state["aspectLocked"]),
            "axes": self._pool.add([self._axis("bottom", 0), self._axis("left", 1)]),
            "shapes": [self._pool.add(shape) for shape in shapes],
        }

    def units(self, places: Points) -> Points:
        """From the bottom left. NaN where a place cannot be drawn."""
        low, high = self._ranges.T
        with np.errstate(all="ignore"):
            units = np.rint((np.reshape(places, (-1, 2)) - low) / (high - low) * UNITS)
        return np.where((np.abs(units) < _FAR).all(axis=1)[:, None], units, np.nan)

    def path(self, places: Points) -> list[int]:
        """Each place as the step from the one before."""
        units = self.units(places)
        steps = np.diff(units[np.isfinite(units[:, 0])], axis=0, prepend=0)
        return [*steps.astype(int).ravel().tolist()]

    def _drawable(self, places: Points) -> Any:
        return np.isfinite(self.units(places)[:, 0])

    def _axis(self, side: str, way: int) -> Json:
        """Ticks are given only where they are not plain numbers."""
        item, (low, high) = self._plot.axis(side), self._ranges[way].tolist()
        shown: Axis = getattr(item, "shown", Axis())
        ticks = item._tickLevels and [*item._tickLevels[0]]
        if shown.levels or shown.is_date:
            spacing, values = item.tickValues(low, high, (600, 400)[way])[0]
            ticks = [*zip(values, item.tickStrings(values, 1, spacing), strict=True)]
        return {
            "range": [low, high],
            "title": shown.title or html.unescape(item.labelText or ""),
            "ticks": ticks and [(float(place), text) for place, text in ticks],
            "hidden": not item.isVisible(),
        }

    def _corners(self, viewport: Viewport) -> list[int]:
        return self.path(np.transpose([viewport.x, viewport.y]))

    def _shading(self, layers: Layers) -> Iterator[Json]:
        fit = layers.slot.fit
        if (scene := layers.shading.shown) and fit and fit.model:
            labels = {name: n for n, name in enumerate(layers.slot.document.dataset.classes)}
            stride = 1 if fit.model.may_jump else _SHADE_STRIDE
            rows, columns = (
                np.linspace(0, side - 1, side // stride).round().astype(int)
                for side in scene.shade.shape
            )
            yield {
                "kind": "shading",
                "layer": "shading",
                "corners": self._corners(scene.view.viewport),
                "inks": [ink_name(labels.get(name, -1)) for name in scene.classes],
                "choice": packed_grid(scene.winner),
                "strength": packed_grid(scene.shade[np.ix_(rows, columns)]),
            }

    def _contours(self, layers: Layers) -> Iterator[Json]:
        if (scene := layers.contours.shown) is None:
            return
        if layers.shows("margins"):
            yield self._lines(scene.margins, margin_pen(LIGHT)) | {"layer": "margins"}
        if layers.shows("boundary"):
            yield self._lines(scene.boundaries, boundary_pen(LIGHT)) | {"layer": "boundary"}

    def _lines(self, lines: tuple[Points, ...], pen: QPen) -> Json:
        paths = [self.path(line) for line in lines]
        return {"kind": "lines", "paths": paths, **_pen(pen)}

    def _markers(self, item: MarkerItem) -> Iterator[Json]:
        layers = np.array([_LAYER_OF_MARK.get(marker.kind, "") for marker in item.markers])
        for layer in dict.fromkeys(layers.tolist()):
            rows = (layers[item.choice] == layer) & self._drawable(item.points)
            if rows.any():
                used, choice = np.unique(item.choice[rows], return_inverse=True)
                yield {
                    "kind": "markers",
                    "layer": layer,
                    "places": self._pool.add(self.path(item.points[rows])),
                    "markers": [_marker(item.markers[each]) for each in used],
                    "choice": choice.tolist(),
                    "opacities": item.opacities[rows].round(2).tolist(),
                }

    def _sketch(self, item: SketchItem, layers: Layers | None) -> Iterator[Json]:
        wanted = (shape for shape in item.shapes if type(shape) in item.kinds)
        for shape in sorted(wanted, key=lambda shape: item.kinds.index(type(shape))):
            layer = "support" if layers and shape in layers.structure.shapes else "aids"
            yield self._shape(shape) | {"layer": layer if layers else "", "fade": item.opacity()}

    def _shape(self, shape: Shape) -> Json:
        match shape:
            case Lines():
                return self._lines(shape.lines, pen_of(shape, LIGHT))
            case Segments():
                kept = self._drawable(shape.starts) & self._drawable(shape.ends)
                ends = self.path(np.hstack([shape.starts, shape.ends])[kept])
                pen = _pen(pen_of(shape, LIGHT))
                return {"kind": "segments", "ends": ends, "arrows": shape.arrows, **pen}
            case Area():
                return {
                    "kind": "region",
                    "paths": [self.path(outline) for outline in shape.outlines],
                    "ink": ink_name(shape.ink),
                    "opacity": float(shape.opacity),
                    "hatched": shape.hatched,
                }
            case Dots():
                radii = np.broadcast_to(shape.radii, len(shape.points))
                return {
                    **_dot(shape.ink, shape.filled),
                    "places": self.path(shape.points),
                    "radii": radii[self._drawable(shape.points)].round(1).tolist(),
                    "opacity": float(shape.opacity),
                }
            case Label():
                return {
                    "kind": "label",
                    "places": self.path(np.array(shape.place)),
                    "text": shape.text,
                    "ink": ink_name(shape.ink),
                    "offset": [*map(float, shape.offset)],
                }
            case Wash():
                opacity = np.nan_to_num(shape.opacity).clip(0, 1)
                return {
                    "kind": "wash",
                    "corners": self._corners(shape.viewport),
                    "inks": [*map(ink_name, shape.inks)],
                    "choice": packed_grid(shape.choice),
                    "strength": packed_grid(np.rint(_WASH_LEVELS * opacity)),
                }


def key_entry(entry: Entry, structure_titles: set[str]) -> Json:
    symbol, text = entry
    layer = "support" if text in structure_titles else "aids"
    sample: Json | None = None
    match symbol:
        case Marker():
            layer = _LAYER_OF_MARK.get(symbol.kind, "")
            sample = {"kind": "markers", "markers": [_marker(symbol)]}
        case QPen():
            own = {"boundary": boundary_pen(LIGHT), "margins": margin_pen(LIGHT)}
            layer = next((name for name, pen in own.items() if pen == symbol), layer)
            sample = {"kind": "lines", **_pen(symbol)}
        case QBrush():
            hatched = symbol.style() != Qt.BrushStyle.SolidPattern
            sample = {"kind": "region", "hatched": hatched, **_colour(symbol.color())}
        case Dot():
            sample = _dot(symbol.ink, symbol.filled)
        case Ramp():
            steps = [(ink_name(ink), float(opacity)) for ink, opacity in symbol.steps]
            sample = {"kind": "ramp", "steps": steps}
    return {"text": text, "layer": layer if sample else "", "sample": sample}


def ink_name(ink: Ink) -> str:
    if isinstance(ink, str):
        return ink
    return "muted" if ink < 0 else f"class{ink % len(LIGHT.classes)}"


def colour_name(colour: QColor) -> str:
    """The theme's name for it, so that it has a dark counterpart."""
    return _names().get(colour.name(), "ink")


@cache
def _names() -> dict[str, str]:
    return {value: name for name, value in colours(LIGHT).items()}


def _colour(colour: QColor) -> Json:
    return {"ink": colour_name(colour), "opacity": round(colour.alphaF(), 2)}


def _pen(pen: QPen) -> Json:
    return {"width": pen.widthF(), "dashes": pen.dashPattern(), **_colour(pen.color())}


def _dot(ink: Ink, filled: bool) -> Json:
    label = int(ink) if filled and not isinstance(ink, str) else None
    return {"kind": "dots", "ink": ink_name(ink), "filled": filled, "label": label}


def _marker(marker: Marker) -> Json:
    label = int(marker.label)
    return {"kind": marker.kind, "radius": marker.radius, "label": label, "ink": ink_name(label)}
