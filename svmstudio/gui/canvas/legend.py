"""The key to the canvas, in a strip of its own so that it covers no point."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.core.notation import plain
from svmstudio.core.phrases import listing
from svmstudio.data.table.dataset import NO_LABEL
from svmstudio.gui.canvas.grid import Grid
from svmstudio.gui.canvas.layers import Layers
from svmstudio.gui.canvas.markers import Marker
from svmstudio.gui.canvas.scene_items import boundary_pen, margin_pen, preview_pen
from svmstudio.gui.canvas.sketch_painting import brush_of, colour_of, paint_dot, pen_of
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import described, plain_tip
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.session.aids.sketch import Area, Dots, Ink, Label, Shape, Wash
from svmstudio.session.change import Change
from svmstudio.session.lessons.everyday import LAYERS
from svmstudio.session.text.glossary import Term, terms_in
from svmstudio.session.workspace import Workspace


@dataclass(frozen=True)
class Dot:
    ink: Ink
    filled: bool


@dataclass(frozen=True)
class Ramp:
    steps: tuple[tuple[Ink, float], ...]


Symbol = Marker | QPen | QBrush | Dot | Ramp | None
Entry = tuple[Symbol, str]
_RAMP_WIDTH, _EDGE = 64, 4
_SYMBOL_WIDTH, _GAP, _LONGEST_NAME = 24, 14, 150
_FEW_CLASSES = 3
_TIP = "What the marks on the canvas mean. The View menu switches them off."
_MARGIN_TIP = (
    "Only support vectors shape the boundary. A free one lies on the margin. "
    "A bound one's α has reached the cost: it usually lies inside the margin or on the wrong side."
)
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_WRAPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


class Legend(QWidget):
    """Two rows, three for several canvases or a narrow one, or `upright` a column.

    Its size never follows a fit: that would move the axes.
    """

    def __init__(self, workspace: Workspace, appearance: Appearance, grid: Grid) -> None:
        super().__init__()
        self._slot, self._aids = workspace.slot, workspace.aids
        self._appearance = appearance
        self._grid, self._layers = grid, grid.canvas.layers
        self.rows: tuple[list[Entry], list[Entry]] = ([], [])
        self._narrow = False
        self.set_upright(False)
        described(self, "Legend", _TIP)
        edits = Change.DATA | Change.RECIPE | Change.OUTCOME | Change.BESIDE
        grid.changed.connect(self.updateGeometry)
        grid.changed.connect(self.refresh)
        workspace.events.watch_throttled(
            edits | Change.PREVIEW | Change.LOOK | Change.SKETCH | Change.NOTATION, self.refresh
        )
        appearance.watch(lambda theme: self.refresh())
        appearance.watch(lambda theme: self.updateGeometry())

    def set_upright(self, upright: bool) -> None:
        self.upright = upright
        free, fixed = QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed
        self.setSizePolicy(*((fixed, free) if upright else (free, fixed)))
        self.update()

    def set_narrow(self, narrow: bool) -> None:
        self._narrow = narrow
        self.updateGeometry()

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
        classes = list(self._classes())
        others = [*self._tests(), *self._sketched(theme), *self._marks(theme)]
        return [*classes, *others] if len(classes) <= _FEW_CLASSES else [*others, *classes]

    def sizeHint(self) -> QSize:
        least = round(21 * self._appearance.theme.scale**0.5)
        width = round(self._width((QPen(), "free support vector"))) + 2 * _EDGE
        return QSize(width, self._row_count * max(self.fontMetrics().height() + 3, least) + 4)

    def arranged(self) -> tuple[list[Entry], ...]:
        """The rows as painted. A sketch's entries run over at the cost of the standard marks'."""
        first, second = self.rows
        if self.upright:
            return [entry for entry, _ in self._stacked()], []
        if self._row_count == 3:
            first, rest = self._cut([*first, *second], self.width())
            second, third = self._cut(rest, self.width())
            return first, second, self._fitted(third)
        if self._aids.sketches or self._layers.structure.shapes:
            first, spilt = self._cut(first, self.width())
            second = [*spilt, *second]
        # The first row may have room for marks that the second has not.
        if self._cut(second, self.width())[1] and not self._cut(first, self.width())[1]:
            first, second = self._cut([*first, *second], self.width())
        return self._fitted(first), self._fitted(second)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            shown = {text for row in self.arranged() for _, text in row}
            lost = [text for row in self.rows for _, text in row if text not in shown]
            also = f" No room for: {listing(lost)}." if lost else ""
            tip = _MARGIN_TIP if self._layers.shows("margins") and not self._grid.everyday else _TIP
            self.setToolTip(plain_tip(tip + also))
        return super().event(event)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        flags = _WRAPPED if self.upright else _ONE_LINE
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for entry, place in self.placed():
                paint_entry(painter, entry, place, self._appearance.theme, flags)

    def terms_at(self, point: QPoint) -> list[Term]:
        return terms_in(next((text for (_, text), at in self.placed() if at.contains(point)), ""))

    def placed(self) -> Iterator[tuple[Entry, QRectF]]:
        if self.upright:
            yield from self._stacked()
            return
        height, gap = (self.height() - 4) / self._row_count, _GAP * self._appearance.theme.scale
        for index, entries in enumerate(self.arranged()):
            widths = [self._width(entry) for entry in entries]
            left = max(_EDGE, (self.width() - sum(widths) + gap) / 2)
            for entry, width in zip(entries, widths, strict=True):
                yield entry, QRectF(left, index * height, width, height)
                left += width

    @property
    def _is_shared(self) -> bool:
        """Then it says nothing of f, which means something else on each canvas."""
        return len(self._grid.shown) > 1

    @property
    def _row_count(self) -> int:
        return 3 if self._is_shared or self._narrow else 2

    def _stacked(self) -> list[tuple[Entry, QRectF]]:
        scale, metrics = self._appearance.theme.scale, QFontMetricsF(self.font())
        entries, top = [*self.rows[0], *self.rows[1]], 2.0
        placed: list[tuple[Entry, QRectF]] = []
        room, gap = QRectF(2 * _EDGE, 0, self.width() - 3 * _EDGE, 0), 5 * scale
        for index, (symbol, text) in enumerate(entries):
            beside = room.adjusted(_symbol_width(symbol) * scale, 0, 0, 1000)
            height = metrics.boundingRect(beside, _WRAPPED, text).height() + gap
            spare = 0 if index == len(entries) - 1 else metrics.height()
            if top + height + spare > self.height():
                more = and_more(len(entries) - index)
                return [*placed, (more, room.adjusted(0, top, 0, top + metrics.height()))]
            placed.append(((symbol, text), room.adjusted(0, top, 0, top + height)))
            top += height
        return placed

    def _classes(self) -> Iterator[Entry]:
        dataset, fit = self._slot.editor.document.visible.dataset, self._slot.fit
        signs = {}
        has_sides = not self._is_shared and (self._layers.shows("boundary") or self._aids.sketches)
        if (
            has_sides
            and not self._grid.everyday
            and fit
            and (model := fit.model)
            and len(model.classes) == 2
        ):
            sides = (f" (f {side} {model.threshold:.3g})" for side in "<>")
            signs = dict(zip(model.classes, sides, strict=True))
        for label, name in enumerate(dataset.classes):
            room = round(_LONGEST_NAME * self._appearance.theme.scale)
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
            yield Marker("point", 5, label), short + signs.get(name, "")
        if (dataset.labels == NO_LABEL).any():
            yield Marker("point", 5, NO_LABEL), "no label"
        if signs and fit and fit.model and not fit.model.has_margin:
            yield None, f"f: {fit.model.f_means}"

    def _tests(self) -> Iterator[Entry]:
        if self._slot.editor.document.test is not None:
            yield Marker("hollow", 5, NO_LABEL), "test row"

    def _preview(self) -> Iterator[Entry]:
        if (preview_boundary := self._slot.preview_boundary.answer) is not None:
            title = "preview" if preview_boundary.boundaries else "preview: no boundary in sight"
            yield preview_pen(self._appearance.theme), title

    def _sketched(self, theme: Theme) -> Iterator[Entry]:
        """The order must not depend on what arrived first."""
        sketches = self._aids.sketches
        return _entries((shape for n in sorted(sketches) for shape in sketches[n].shapes), theme)

    def _marks(self, theme: Theme) -> Iterable[Entry]:
        """Those of every canvas, each once."""
        every = (self._marks_of(canvas.layers, theme) for canvas in self._grid.shown)
        return {text: (symbol, text) for marks in every for symbol, text in marks}.values()

    def _marks_of(self, layers: Layers, theme: Theme) -> Iterator[Entry]:
        fit = layers.slot.fit
        if fit is None or fit.model is None:
            return
        if self._grid.everyday:
            symbols: tuple[Symbol, ...] = (
                boundary_pen(theme),
                margin_pen(theme),
                Marker("free", 4),
                Marker("wrong", 5),
            )
            named = zip(symbols, LAYERS.items(), strict=True)
            yield from ((symbol, text) for symbol, (layer, text) in named if layers.shows(layer))
            return
        threshold = 0.0 if self._is_shared else fit.model.threshold
        if layers.shows("boundary"):
            title = f"threshold, f = {threshold:.3g}" if threshold else "boundary"
            yield boundary_pen(theme), title
        if layers.shows("margins"):
            yield margin_pen(theme), "margin, f = ±1" if len(fit.model.classes) == 2 else "margin"
        if fit.margin and layers.shows("support"):
            has_bound = fit.margin.is_capped
            yield Marker("free", 4), "free support vector" if has_bound else "support vector"
            if has_bound:
                yield Marker("bound", 4), plain(r"bound (α = \cost)")
        yield from _entries(layers.structure.shapes, theme)
        if layers.shows("errors"):
            yield Marker("wrong", 5), "misclassified"

    def _width(self, entry: Entry) -> float:
        return entry_width(entry, self.fontMetrics(), self._appearance.theme.scale)

    def _cut(self, entries: list[Entry], room: float) -> tuple[list[Entry], list[Entry]]:
        ends = list(accumulate(map(self._width, entries)))
        count = bisect_right(ends, room + _GAP * self._appearance.theme.scale - _EDGE)
        return entries[:count], entries[count:]

    def _fitted(self, entries: list[Entry]) -> list[Entry]:
        if not self._cut(entries, self.width())[1]:
            return entries
        kept, lost = self._cut(entries, self.width() - self._width(and_more(len(entries))))
        return [*kept, and_more(len(lost))]


def _entries(shapes: Iterable[Shape], theme: Theme) -> Iterator[Entry]:
    """Shapes of one title share an entry."""
    seen = {""}
    for shape in shapes:
        if isinstance(shape, Label) or shape.title in seen:
            continue
        seen.add(shape.title)
        match shape:
            case Wash():
                yield Ramp(shape.ramp) if shape.ramp else None, shape.title
            case Area():
                yield brush_of(shape, theme), shape.title
            case Dots():
                yield Dot(shape.ink, shape.filled), shape.title
            case _:
                yield pen_of(shape, theme), shape.title


def and_more(count: int) -> Entry:
    return None, f"and {count} more"


def _symbol_width(symbol: Symbol) -> float:
    if symbol is None:
        return 0
    return _RAMP_WIDTH if isinstance(symbol, Ramp) else _SYMBOL_WIDTH


def entry_width(entry: Entry, metrics: QFontMetrics | QFontMetricsF, scale: float = 1.0) -> float:
    return (_symbol_width(entry[0]) + _GAP) * scale + metrics.horizontalAdvance(entry[1])


def paint_entry(
    painter: QPainter, entry: Entry, place: QRectF, theme: Theme, flags: int = _ONE_LINE
) -> None:
    """Pens come magnified by the theme already, and the other symbols at their normal size."""
    (symbol, text), scale = entry, theme.scale
    painter.save()
    painter.setPen(QColor(theme.ink))
    painter.drawText(place.adjusted(_symbol_width(symbol) * scale, 0, 0, 0), flags, text)
    painter.translate(place.left() + 10 * scale, round(place.center().y()) + 0.5)
    match symbol:
        case Marker():
            replace(symbol, radius=symbol.radius * scale).paint(painter, QPointF(), theme)
        case Dot():
            paint_dot(painter, QPointF(), 6 * scale, symbol.ink, symbol.filled, theme)
        case QBrush():
            painter.fillRect(QRectF(-9 * scale, -6 * scale, 18 * scale, 12 * scale), symbol)
        case QPen():
            painter.setPen(symbol)
            painter.drawLine(QPointF(-12 * scale, 0), QPointF(10 * scale, 0))
        case Ramp():
            painter.scale(scale, scale)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            step = (_RAMP_WIDTH - 4) / len(symbol.steps)
            for index, (ink, opacity) in enumerate(symbol.steps):
                painter.setOpacity(opacity)
                painter.fillRect(QRectF(index * step - 10, -6, step, 12), colour_of(ink, theme))
    painter.restore()
