"""Paints the map of a search, or the curve of one axis, the same on the screen and in a file."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter, QPen, QPolygonF

from svmstudio.analysis.search import Candidate, SearchResult
from svmstudio.gui.pages.tune.layout import MapLayout
from svmstudio.gui.pages.tune.scales import ColourScale, colour_at, score_range, tick_labels
from svmstudio.gui.widgets.theme import Theme

# Marks lie on the map's colours, which are the same in both themes.
_DARK, _LIGHT, _SLIDERS = QColor("#14171c"), QColor("#ffffff"), QColor("#e8336d")
Mark = Callable[[QPainter, QPointF, float], None]


def plot_area(frame: QRectF, metrics: QFontMetricsF, result: SearchResult) -> QRectF:
    """What is left for the cells inside the legend, the axes and the colour bar."""
    line, label, free = metrics.height(), metrics.horizontalAdvance("0.0032"), result.grids[0].free
    right = label + 2.4 * line if len(free) > 1 else line
    return frame.adjusted(
        _left_labels(metrics, result) + 1.3 * line, 1.6 * line, -right, -2.4 * line
    )


def _left_labels(metrics: QFontMetricsF, result: SearchResult) -> float:
    labels = [label for axis in result.grids[0].free[1:2] for label in tick_labels(axis)]
    return max(map(metrics.horizontalAdvance, ["0.0032", *labels]))


def paint_map(
    painter: QPainter, layout: MapLayout, theme: Theme, sliders: Candidate | None = None
) -> None:
    point_of: Callable[[Candidate], QPointF] = layout.point
    if layout.up is None:
        point_of = _paint_curve(painter, layout, theme)
    else:
        scale = ColourScale.of(layout.result)
        _paint_tiles(painter, layout, theme, scale)
        labels = zip(layout.up.values, tick_labels(layout.up), strict=True)
        ticks = [(layout.along(layout.up, value), label) for value, label in labels]
        _paint_left_axis(painter, layout, theme, ticks, layout.up.title)
        _paint_colour_bar(painter, layout, theme, scale)
    _paint_bottom_axis(painter, layout, theme)
    _paint_marks(painter, layout, theme, sliders, point_of)


def outline(painter: QPainter, box: QRectF, scale: float) -> None:
    """A frame that shows on any colour."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((_DARK, 3.2), (_LIGHT, 1.5)):
        painter.setPen(QPen(colour, width * scale))
        painter.drawRect(box)


def _paint_tiles(painter: QPainter, layout: MapLayout, theme: Theme, scale: ColourScale) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillRect(layout.area, QColor(theme.panel))
    for setting, tile in layout.tiles:
        cell = layout.result.by_setting.get(setting)
        if cell is None:
            painter.setPen(QPen(QColor(theme.rule), 0.8))
            painter.setBrush(Qt.BrushStyle.NoBrush)
        else:
            colour = colour_at(scale.level(cell.score)) if cell.scored else QColor(theme.rule)
            painter.setPen(QPen(colour.darker(112), 0.8))
            painter.setBrush(colour)
        painter.drawRect(tile)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _paint_curve(
    painter: QPainter, layout: MapLayout, theme: Theme
) -> Callable[[Candidate], QPointF]:
    """Returns where any setting lies on the validation curve, or below it if it has no score."""
    area, result = layout.area, layout.result
    low, high = score_range(result.cells)
    cells = sorted((c for c in result.cells if c.scored), key=lambda c: layout.point(c.setting).x())
    xs = [layout.point(cell.setting).x() for cell in cells]

    def height(score: float) -> float:
        return area.bottom() - area.height() * (score - low) / (high - low)

    def points(scores: list[float]) -> list[QPointF]:
        return [QPointF(x, height(score)) for x, score in zip(xs, scores, strict=True)]

    def point_of(setting: Candidate) -> QPointF:
        x, cell = layout.point(setting).x(), result.by_setting.get(setting)
        if cell and cell.dropped:  # Anywhere higher, it would read as a score.
            return QPointF(x, area.bottom())
        if not cells or (cell and not cell.scored):
            return QPointF(x, area.bottom() - 0.12 * area.height())
        return QPointF(x, height(float(np.interp(x, xs, [each.score for each in cells]))))

    step = next(
        s for s in (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1) if high - low < 6 * s or s == 1
    )
    levels = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    painter.setPen(QPen(QColor(theme.rule), 0.8))
    for level in levels:
        painter.drawLine(QPointF(area.left(), height(level)), QPointF(area.right(), height(level)))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    ticks = [(height(level), f"{level:.3g}") for level in levels]
    _paint_left_axis(painter, layout, theme, ticks, result.study.metric.title)
    band = QColor(theme.accent)
    band.setAlphaF(0.22)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(band)
    lower, upper = (points([c.score + side * c.error for c in cells]) for side in (-1, 1))
    painter.drawPolygon(lower + upper[::-1])
    line, x = QFontMetricsF(painter.font()).height(), area.left() + 4
    for title, colour, style, scores in (
        ("training", theme.warning, Qt.PenStyle.DashLine, [c.training_score for c in cells]),
        ("validation", theme.accent, Qt.PenStyle.SolidLine, [c.score for c in cells]),
    ):
        painter.setPen(QPen(QColor(colour), 2 * theme.scale, style))
        painter.drawPolyline(points(scores))
        y = area.bottom() - 0.6 * line
        painter.drawLine(QPointF(x, y), QPointF(x + 1.4 * line, y))
        painter.setPen(QColor(theme.muted))
        _write(painter, QPointF(x + 1.8 * line, y), title, side=1)
        x += 2.8 * line + QFontMetricsF(painter.font()).horizontalAdvance(title)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.accent))
    for point in points([cell.score for cell in cells]):
        painter.drawEllipse(point, 2.5 * theme.scale, 2.5 * theme.scale)
    return point_of


def _paint_bottom_axis(painter: QPainter, layout: MapLayout, theme: Theme) -> None:
    area, axis, metrics = layout.area, layout.across, QFontMetricsF(painter.font())
    line = metrics.height()
    painter.setPen(QColor(theme.muted))
    free_from = -math.inf
    for value, label in zip(axis.values, tick_labels(axis), strict=True):
        x, half = layout.along(axis, value), metrics.horizontalAdvance(label) / 2
        if x - half >= free_from:
            _write(painter, QPointF(x, area.bottom() + 0.7 * line), label)
            free_from = x + half + 5
    painter.setPen(QColor(theme.ink))
    _write(painter, QPointF(area.center().x(), area.bottom() + 1.7 * line), axis.title)


def _paint_left_axis(
    painter: QPainter, layout: MapLayout, theme: Theme, ticks: list[tuple[float, str]], title: str
) -> None:
    area, metrics = layout.area, QFontMetricsF(painter.font())
    painter.setPen(QColor(theme.muted))
    free_from = math.inf
    for y, label in ticks:
        if y <= free_from:
            _write(painter, QPointF(area.left() - 5, y), label, side=-1)
            free_from = y - metrics.height()
    left = area.left() - _left_labels(metrics, layout.result) - 0.7 * metrics.height()
    _write_upright(painter, QPointF(left, area.center().y()), title, theme)


def _paint_colour_bar(
    painter: QPainter, layout: MapLayout, theme: Theme, scale: ColourScale
) -> None:
    area, metrics = layout.area, QFontMetricsF(painter.font())
    line = metrics.height()
    bar = QRectF(area.right() + 0.6 * line, area.top(), 0.65 * line, area.height())
    ramp = QLinearGradient(bar.bottomLeft(), bar.topLeft())
    for step in range(9):
        ramp.setColorAt(step / 8, colour_at(step / 8))
    painter.fillRect(bar, ramp)
    painter.setPen(QColor(theme.muted))
    steps = 4 if area.height() > 7 * line else 2
    for step in range(steps + 1):
        place = QPointF(bar.right() + 4, bar.bottom() - bar.height() * step / steps)
        _write(painter, place, f"{scale.score_at(step / steps):.3f}", side=1)
    right = bar.right() + metrics.horizontalAdvance("0.000") + line
    _write_upright(
        painter, QPointF(right, bar.center().y()), layout.result.study.metric.title, theme
    )


def _paint_marks(
    painter: QPainter,
    layout: MapLayout,
    theme: Theme,
    sliders: Candidate | None,
    point_of: Callable[[Candidate], QPointF],
) -> None:
    result, area, metrics = layout.result, layout.area, QFontMetricsF(painter.font())
    size = metrics.height() / 2
    shown = [cell for cell in result.cells if cell.setting in layout.finest]
    kinds: list[tuple[Mark, str, list[Candidate]]] = [
        (_star, "best", [cell.setting for cell in shown if cell is result.best]),
        (_dot, "within 1 SE", [c.setting for c in shown if c.setting in result.near_best]),
        (
            _cross,
            "not converged",
            [c.setting for c in shown if c.scored and not result.is_sound(c)],
        ),
        (_cross, "not fitted", [cell.setting for cell in shown if cell.problem]),
        (_dash, "dropped", [cell.setting for cell in shown if cell.dropped]),
        (_ring, "in use", [sliders] if sliders and layout.holds(sliders) else []),
    ]
    for mark, _, settings in reversed(kinds):
        for setting in settings:
            point = point_of(setting)
            # Sliders beyond the grid show on its border.
            x = min(max(point.x(), area.left()), area.right())
            mark(painter, QPointF(x, min(max(point.y(), area.top()), area.bottom())), size)
    entries = [(mark, title) for mark, title, settings in kinds if settings]
    widths = [metrics.horizontalAdvance(title) + 3.7 * size for _, title in entries]
    x = max(min(area.left(), area.right() + 6 * size - sum(widths)), 0) + size
    y = area.top() - 1.7 * size
    for (mark, title), width in zip(entries, widths, strict=True):
        mark(painter, QPointF(x, y), 0.8 * size)
        painter.setPen(QColor(theme.muted))
        _write(painter, QPointF(x + 1.4 * size, y), title, side=1)
        x += width


def _write(painter: QPainter, point: QPointF, text: str, side: int = 0) -> None:
    """Centred on the point, or to its left (-1) or right (1)."""
    metrics = QFontMetricsF(painter.font())
    start = point.x() + (side - 1) * metrics.horizontalAdvance(text) / 2
    painter.drawText(QPointF(start, point.y() + metrics.capHeight() / 2), text)


def _write_upright(painter: QPainter, centre: QPointF, text: str, theme: Theme) -> None:
    """Turned to run upwards, unless it is a symbol."""
    painter.save()
    painter.translate(centre)
    painter.rotate(-90 if len(text) > 1 else 0)
    painter.setPen(QColor(theme.ink))
    _write(painter, QPointF(), text)
    painter.restore()


def _star(painter: QPainter, centre: QPointF, size: float) -> None:
    corners = [
        centre
        + QPointF(math.sin(step * math.pi / 5), -math.cos(step * math.pi / 5))
        * (size * (0.42 if step % 2 else 0.95))
        for step in range(10)
    ]
    painter.setPen(QPen(_DARK, size / 7))
    painter.setBrush(_LIGHT)
    painter.drawPolygon(QPolygonF(corners))


def _dot(painter: QPainter, centre: QPointF, size: float) -> None:
    painter.setPen(QPen(_LIGHT, size / 10))
    painter.setBrush(_DARK)
    painter.drawEllipse(centre, size / 2.9, size / 2.9)


def _cross(painter: QPainter, centre: QPointF, size: float) -> None:
    for colour, width in ((_DARK, size / 2.6), (_LIGHT, size / 6)):
        painter.setPen(QPen(colour, width))
        for arm in (QPointF(size, size) * 0.42, QPointF(size, -size) * 0.42):
            painter.drawLine(centre - arm, centre + arm)


def _dash(painter: QPainter, centre: QPointF, size: float) -> None:
    painter.setPen(QPen(_LIGHT, size / 10))
    painter.setBrush(_DARK)
    painter.drawRect(QRectF(centre.x() - size / 2, centre.y() - size / 7, size, size / 3.5))


def _ring(painter: QPainter, centre: QPointF, size: float) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((_LIGHT, size / 2.1), (_SLIDERS, size / 3.6)):
        painter.setPen(QPen(colour, width))
        painter.drawEllipse(centre, size * 1.05, size * 1.05)
