"""Every row's contributions as a beeswarm, a line of dots for each column."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor

from svmstudio.aids.shared.diagram import Words
from svmstudio.aids.shared.wording import figure
from svmstudio.aids.why.beeswarm import Beeswarm, beeswarm
from svmstudio.aids.why.settings import ALL_ROWS
from svmstudio.aids.why.view.base import WhyView, titled
from svmstudio.aids.why.view.painting import GAP, Finder, Plot, Scale
from svmstudio.core.arrays import Floats
from svmstudio.core.phrases import count_of
from svmstudio.gui.widgets.basic import tool_button
from svmstudio.gui.widgets.charts import translucent
from svmstudio.gui.widgets.sheet import LEFT, RIGHT
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_SHADES, _DOT, _REACH, _WIDEST_REST = 5, 4.0, 6.0, 4


class RowsView(WhyView):
    title = "Contributions by column"

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.rows = self.choice("rows", "Rows", "How many rows to explain, drawn at random.")
        self.stop = tool_button("Stop", "Stop", "Make do with the rows done so far.", self._stop)
        self.lay_out(titled("Rows", self.rows, self.stop))
        self.watch(Change.AIDS, self._offer_rows)
        self.stop.hide()
        self.worker = self.keep_up(
            lambda: partial(beeswarm, self.subject(), self.chosen.rows), self._show
        )

    def follow_click(self, column: str | None, row_id: int | None) -> None:
        if row_id is not None:
            self.workspace.editor.select(np.array([row_id]))
            self.adjust(view="row", column=column)
        elif column is not None:
            self.adjust(view="column", column=column)

    def _stop(self) -> None:
        if shown := self.worker.result:
            self.adjust(rows=shown.done)

    def _offer_rows(self) -> None:
        most = self.chosen.rows
        counts = sorted({200, 1000, most} - {ALL_ROWS})
        self.rows.offer([*((each, f"up to {each:,}") for each in counts), (ALL_ROWS, "all")], most)

    def _show(self, shown: Beeswarm | None) -> None:
        self.stop.setVisible(shown is not None and not shown.is_final)
        if shown is None:
            self.notes.show_words(None)
            self.picture.show_painting(None)
            return
        total = len(shown.subject.fitted.document.dataset)
        heading = f"All {count_of(total, 'row')}"
        if not shown.is_final:
            heading = f"Working: {shown.done:,} of {shown.wanted:,} rows"
        elif shown.done < total:
            heading = f"{shown.done:,} of {total:,} rows, at random"
        aside = shown.subject.footnote(shown.explainer.method_words)
        if not shown.explainer.exact:
            aside += f" The largest standard error is {figure(shown.worst_error, 2)}."
        if len(shown.row_ids) < shown.done:
            aside += f" {len(shown.row_ids):,} rows are drawn."
        body = "Each dot is a row. Click one to see that row, or a column's name for its curve."
        self.notes.show_words(Words(heading=heading, body=body, aside=aside))
        self.show_choices(shown.explainer)
        painting = partial(paint_beeswarm, shown)
        said = "; ".join(f"{line.column}: {figure(line.size)}" for line in shown.lines)
        self.picture.show_painting(painting, f"Mean sizes. {said}")
        self.offer_chart(shown.subject, painting, f"{heading}. {aside}")


def _shades(theme: Theme) -> list[QColor]:
    """From low values to high ones, and last for those with no order."""
    low, high = (np.array(QColor(ink).getRgbF()) for ink in (theme.accent, theme.error))
    mixed = (QColor.fromRgbF(*shade) for shade in np.linspace(low, high, _SHADES).tolist())
    return [translucent(ink, 0.75) for ink in (*(each.name() for each in mixed), theme.muted)]


def _spread(xs: Floats, reach: float) -> Floats:
    """Offsets that pile the dots of each narrow band alternately above and below their line."""
    bands = (xs // _DOT).astype(np.intp)
    order = bands.argsort(kind="stable")
    turns = np.empty(len(xs))
    turns[order] = np.arange(len(xs)) - bands[order].searchsorted(bands[order])
    steps = np.sqrt((turns + 1) // 2)  # so that one tall pile does not flatten the rest
    return np.asarray(steps * (-1) ** turns * min(_DOT / 2, reach / max(steps.max(), 1)))


def paint_beeswarm(shown: Beeswarm, plot: Plot) -> Finder:
    area, theme, total = plot.area, plot.theme, len(shown.explainer.columns)
    top = area.top() + plot.line
    count, height = plot.lines_in(top, min(len(shown.lines), int(area.height() / plot.line / 1.5)))
    lines = list(shown.lines[: max(count, 1)])
    if len(lines) < total:
        last, title = lines.pop(), f"the other {total - len(lines):,}"
        folded = replace(last, values=last.rest, size=last.rest_size, heights=last.rest * np.nan)
        lines.append(replace(folded, column="", title=title))
    left = area.left() + min(plot.width_of(*(line.title for line in lines)), 0.35 * area.width())
    sizes = [figure(line.size) for line in lines]
    right = area.right() - plot.width_of("Mean size", *sizes)
    # The sum of thousands of columns would leave the single ones no room.
    held = [line for line in lines if line.size <= _WIDEST_REST * shown.lines[0].size]
    ends = [0.0, *(end for line in held for end in (line.values.min(), line.values.max()))]
    scale, shades = Scale.holding(ends, left + GAP, right - GAP), _shades(theme)
    plot.axis(scale, f"Contribution to the {shown.explainer.score_words}")
    plot.rule(QLineF(scale(0.0), top, scale(0.0), top + len(held) * height), theme.rule)
    _paint_key(plot, scale.start, shades)
    heading = QRectF(right, area.top(), area.right() - right, plot.line)
    plot.write(heading, "Mean size", RIGHT, theme.muted)
    places = []
    for at, (line, size) in enumerate(zip(lines, sizes, strict=True)):
        y, xs = top + at * height, scale.of(line.values)
        plot.write(QRectF(area.left(), y, left - area.left(), height), line.title, RIGHT)
        plot.write(QRectF(right, y, area.right() - right, height), size, RIGHT)
        if line not in held:
            span = f"off the scale: {figure(line.values.min())} to {figure(line.values.max())}"
            plot.write(QRectF(left + GAP, y, right - left, height), span, LEFT, theme.muted)
            continue
        places.append(np.c_[xs, y + height / 2 + _spread(xs, height / 2 - _DOT / 2 - 1)])
        tints = np.nan_to_num(np.rint(line.heights * (_SHADES - 1)), nan=_SHADES).astype(int)
        # Of dots that cover each other, one is painted. Their order is random, and so fair.
        seen = np.sort(np.unique(places[-1] // 2, axis=0, return_index=True)[1])
        for place, tint in zip(places[-1][seen].tolist(), tints[seen].tolist(), strict=True):
            plot.dots([QPointF(*place)], shades[tint], _DOT)

    def find(place: QPointF) -> tuple[str | None, int | None]:
        if not 0 <= (at := int((place.y() - top) // height)) < len(held):
            return None, None
        column, distances = lines[at].column or None, np.hypot(*(places[at] - place.toTuple()).T)
        if distances.min() < _REACH:
            return column, int(shown.row_ids[distances.argmin()])
        return column if place.x() < left else None, None

    return find


def _paint_key(plot: Plot, left: float, shades: list[QColor]) -> None:
    top, muted, words = plot.area.top(), plot.theme.muted, "The column's value: low"
    plot.write(QRectF(left, top, plot.width_of(words), plot.line), words, LEFT, muted)
    left += plot.width_of(words) + GAP
    for at, shade in enumerate(shades[:_SHADES]):
        plot.dots([QPointF(left + at * plot.line / 2, top + plot.line / 2)], shade, 7)
    box = QRectF(left + _SHADES * plot.line / 2, top, plot.width_of("high"), plot.line)
    plot.write(box, "high", LEFT, muted)
