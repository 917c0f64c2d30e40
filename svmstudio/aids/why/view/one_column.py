"""Partial dependence on one column, over single rows' curves."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from svmstudio.aids.shared.diagram import Words
from svmstudio.aids.shared.wording import figure, short
from svmstudio.aids.why.dependence import Dependence, dependence
from svmstudio.aids.why.subject import score_title, selected_row
from svmstudio.aids.why.view.base import WhyView, titled
from svmstudio.aids.why.view.painting import GAP, Plot, Scale
from svmstudio.core.arrays import Floats
from svmstudio.gui.widgets.charts import translucent
from svmstudio.gui.widgets.sheet import LEFT, RIGHT
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.geometry.profile import cell_text
from svmstudio.session.workspace import Workspace

_MOST_CURVES = 100


class ColumnView(WhyView):
    title = "Partial dependence"

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.column = self.choice("column", "Column", "The one that varies.")
        self.lay_out(titled("Column", self.column))
        self.worker = self.keep_up(self._plan, self._show)

    def _plan(self) -> partial[Dependence]:
        subject = self.subject()
        row = selected_row(self.workspace.editor, subject.fitted.document)
        edits = self.chosen.edits_of(row) if row else ()
        return partial(dependence, subject, self.chosen.column, row, edits)

    def _show(self, shown: Dependence | None) -> None:
        if shown is None:
            self.notes.show_words(None)
            self.picture.show_painting(None)
            return
        explainer, name = shown.explainer, shown.tried.name
        body = (
            "Each thin line is a background row in which only this column changes. "
            "The thick one is their mean."
        )
        aside = shown.subject.footnote(f"Background: {explainer.background.words}.")
        heading = f"Partial dependence on {short(name, 30)}"
        self.notes.show_words(Words(heading=heading, body=body, aside=aside))
        self.column.offer(zip(explainer.columns, explainer.columns, strict=True), name)
        self.show_choices(explainer)
        painting, mean = partial(paint_dependence, shown), shown.curves.mean(axis=0)
        said = f"The mean score goes from {figure(mean[0])} to {figure(mean[-1])}."
        self.picture.show_painting(painting, said)
        self.offer_chart(shown.subject, painting, f"{body} {aside}")


def paint_dependence(shown: Dependence, plot: Plot) -> None:
    area, theme, row, places = plot.area, plot.theme, shown.row, shown.places
    threshold, axis = shown.explainer.threshold, shown.subject.axis(shown.tried)
    thin, mean = shown.curves[:: -(-len(shown.curves) // _MOST_CURVES)], shown.curves.mean(axis=0)
    heights = [thin.min(), thin.max(), *mean, *([*row.scores, row.score] if row else [])]
    up = Scale.holding(heights, plot.floor - 6, area.top() + plot.line + 2, threshold)
    ticks = up.ticks(2 * plot.line)
    left = area.left() + plot.width_of(*ticks.values()) + GAP
    widths = [places[0] - 0.3, places[-1] + 0.3] if axis.levels else [places[0], places[-1]]
    widths += [row.place] if row and not np.isnan(row.place) else []
    across = Scale.holding(widths, left, area.right() - GAP)
    texts: dict[float, str] | None = None
    if axis.levels:
        texts = {at: cell_text(axis, code) for at, code in enumerate(shown.tried.values.tolist())}
    elif axis.is_date:
        texts = {day: cell_text(axis, day) for day in across.ticks(8 * plot.line)}
    plot.axis(across, shown.tried.name, texts)
    for value, text in ticks.items():
        box = QRectF(area.left(), up(value) - plot.line / 2, left - area.left() - GAP, plot.line)
        plot.write(box, text, RIGHT, theme.muted)
        plot.rule(QLineF(left - 3, up(value), left, up(value)), theme.muted)
    plot.rule(QLineF(left, up.end, left, plot.floor), theme.rule)
    for x in across.of(shown.seen[~np.isnan(shown.seen)]).tolist():
        plot.rule(QLineF(x, plot.floor - 4, x, plot.floor), theme.muted)
    title = score_title(shown.explainer)
    if threshold is not None and up.low <= threshold <= up.high:
        plot.rule(QLineF(left, up(threshold), across.end, up(threshold)), theme.muted, dashed=True)

    def trace(scores: Floats, ink: QColor, width: float) -> None:
        points = list(map(QPointF, across.of(places).tolist(), up.of(scores).tolist()))
        plot.painter.setPen(QPen(ink, width * theme.scale, c=Qt.PenCapStyle.RoundCap))
        plot.painter.drawPolyline(points)
        if axis.levels and width > 1:
            plot.dots(points, ink, 2.5 * width)

    for scores in thin:
        trace(scores, translucent(theme.muted, 0.22), 1)
    trace(mean, QColor(theme.ink), 3)
    key = plot.width_of(row.title) + GAP if row else 0.0
    plot.write(
        QRectF(left, area.top(), across.end - left - key, plot.line), title, LEFT, theme.muted
    )
    if row:
        trace(row.scores, QColor(theme.violet), 2)
        box = QRectF(across.end - key, area.top(), key, plot.line)
        plot.write(box, row.title, RIGHT, theme.violet)
        if not np.isnan(row.place):
            plot.dots([QPointF(across(row.place), up(row.score))], QColor(theme.violet), 10)
