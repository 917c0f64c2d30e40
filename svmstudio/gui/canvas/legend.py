"""The key to the canvas, in a strip of its own so that it covers no point."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.data.dataset import NO_LABEL
from svmstudio.gui.canvas.layers import Layers
from svmstudio.gui.canvas.markers import Marker
from svmstudio.gui.canvas.scene_items import boundary_pen, ghost_pen, margin_pen
from svmstudio.gui.canvas.sketch_painting import brush_of, pen_of
from svmstudio.gui.theme import Appearance, Theme
from svmstudio.gui.widgets import described
from svmstudio.workspace.aids.sketch import Area, Label, Wash
from svmstudio.workspace.change import Change
from svmstudio.workspace.workspace import Workspace

Entry = tuple[Marker | QPen | QBrush, str]
_SYMBOL_WIDTH, _GAP, _LONGEST_NAME = 24, 14, 150
_FEW_CLASSES = 3
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Legend(QWidget):
    """Always two rows high: a change of height would move the axes in mid-drag."""

    def __init__(self, workspace: Workspace, appearance: Appearance, layers: Layers) -> None:
        super().__init__()
        self._workspace = workspace
        self._appearance = appearance
        self._layers = layers
        self.rows: tuple[list[Entry], list[Entry]] = ([], [])
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        described(
            self,
            "Legend",
            "Only support vectors shape the boundary. A free one lies on the margin (0 < α < C). "
            "A bound one has α = C, and usually lies inside the margin or on the wrong side.",
        )
        edits = Change.DATA | Change.RECIPE | Change.OUTCOME
        workspace.watch(edits | Change.PREVIEW | Change.LOOK | Change.SKETCH, self.refresh)
        appearance.watch(lambda theme: self.refresh())

    def refresh(self) -> None:
        classes, marks = list(self._classes()), list(self._marks(self._appearance.theme))
        extras = [*self._tests(), *self._preview(), *self._sketched(self._appearance.theme)]
        # The end of a long row of classes is cut off.
        rows = [*classes, *extras] if len(classes) <= _FEW_CLASSES else [*extras, *classes], marks
        if rows != self.rows:
            self.rows = rows
            self.update()

    def key(self, theme: Theme) -> list[Entry]:
        """For a figure, which shows no preview. The end of a long key is cut off."""
        classes, others = list(self._classes()), [*self._tests(), *self._marks(theme)]
        return [*classes, *others] if len(classes) <= _FEW_CLASSES else [*others, *classes]

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * max(self.fontMetrics().height() + 3, 21) + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        height = (self.height() - 4) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, entries in enumerate(self.rows):
                self._paint_row(painter, entries, QRectF(0, index * height, self.width(), height))

    def _classes(self) -> Iterator[Entry]:
        dataset, fit = self._workspace.document.visible.dataset, self._workspace.fit
        signs = {}
        if fit and (model := fit.model) and len(model.classes) == 2:
            sides = (f" (f {side} {model.threshold:.3g})" for side in "<>")
            signs = dict(zip(model.classes, sides, strict=True))
        for label, name in enumerate(dataset.classes):
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _LONGEST_NAME)
            yield Marker("point", 5, label), short + signs.get(name, "")
        if (dataset.labels == NO_LABEL).any():
            yield Marker("point", 5, NO_LABEL), "no label"

    def _tests(self) -> Iterator[Entry]:
        if self._workspace.document.test is not None:
            yield Marker("hollow", 5, NO_LABEL), "test row"

    def _preview(self) -> Iterator[Entry]:
        if (ghost := self._workspace.ghost.scene) is not None:
            title = "preview" if ghost.boundaries else "preview: no boundary in sight"
            yield ghost_pen(self._appearance.theme), title

    def _sketched(self, theme: Theme) -> Iterator[Entry]:
        for shape in self._workspace.aids.shapes:
            if not isinstance(shape, Label | Wash) and shape.title:
                symbol = brush_of(shape, theme) if isinstance(shape, Area) else pen_of(shape, theme)
                yield symbol, shape.title

    def _marks(self, theme: Theme) -> Iterator[Entry]:
        fit = self._workspace.fit
        if fit is None or fit.model is None:
            return
        threshold = fit.model.threshold
        if self._layers.shows("boundary"):
            title = f"threshold, f = {threshold:.3g}" if threshold else "boundary"
            yield boundary_pen(theme), title
        if self._layers.shows("margins"):
            yield margin_pen(theme), "margin, f = ±1" if len(fit.model.classes) == 2 else "margin"
        if self._layers.shows("support"):
            recipe = self._workspace.recipe
            has_bound = recipe.loss == "hinge" and float("inf") > recipe.C
            yield Marker("free", 4), "free support vector" if has_bound else "support vector"
            if has_bound:
                yield Marker("bound", 4), "bound (α = C)"
        if self._layers.shows("errors"):
            yield Marker("wrong", 5), "misclassified"

    def _paint_row(self, painter: QPainter, entries: list[Entry], row: QRectF) -> None:
        theme, metrics = self._appearance.theme, self.fontMetrics()
        widths = [entry_width(entry, metrics) for entry in entries]
        left = max(4.0, (row.width() - sum(widths) + _GAP) / 2)
        crowded = sum(widths) - _GAP > row.width() - 4
        room = row.width() - metrics.horizontalAdvance("and 000 more")
        for index, (entry, width) in enumerate(zip(entries, widths, strict=True)):
            painter.setPen(QColor(theme.ink))
            if crowded and left + width > room:
                more = f"and {len(entries) - index} more"
                painter.drawText(row.adjusted(left, 0, 0, 0), _ONE_LINE, more)
                return
            paint_entry(painter, entry, row.adjusted(left, 0, 0, 0), theme)
            left += width


def entry_width(entry: Entry, metrics: QFontMetrics | QFontMetricsF) -> float:
    return _SYMBOL_WIDTH + metrics.horizontalAdvance(entry[1]) + _GAP


def paint_entry(painter: QPainter, entry: Entry, place: QRectF, theme: Theme) -> None:
    symbol, text = entry
    painter.setPen(QColor(theme.ink))
    painter.drawText(place.adjusted(_SYMBOL_WIDTH, 0, 0, 0), _ONE_LINE, text)
    centre = QPointF(place.left() + 10, round(place.center().y()) + 0.5)
    if isinstance(symbol, Marker):
        symbol.paint(painter, centre, theme)
    elif isinstance(symbol, QBrush):
        painter.fillRect(QRectF(centre - QPointF(9, 6), centre + QPointF(9, 6)), symbol)
    else:
        painter.setPen(symbol)
        painter.drawLine(centre - QPointF(12, 0), centre + QPointF(10, 0))
