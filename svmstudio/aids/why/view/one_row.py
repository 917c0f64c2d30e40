"""One row's reasons as a waterfall, with a what-if."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSpinBox

from svmstudio.aids.shared.wording import figure, short
from svmstudio.aids.why.settings import RowKey
from svmstudio.aids.why.subject import rows_in, score_title, selected_row, with_value
from svmstudio.aids.why.view.base import WhyView, titled
from svmstudio.aids.why.view.painting import GAP, Finder, Plot, Scale
from svmstudio.aids.why.view.what_if import WhatIf
from svmstudio.aids.why.waterfall import Step, Waterfall, waterfall
from svmstudio.gui.widgets.basic import ElidedLabel, described
from svmstudio.gui.widgets.charts import translucent
from svmstudio.gui.widgets.sheet import RIGHT
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.editor import NO_ROWS
from svmstudio.session.workspace import Workspace

_MOST_DECIMALS = 8


class RowView(WhyView):
    title = "Contributions for a row"

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self._key: RowKey = (0, False)
        self._column = ""
        tip = "The row to explain. Selecting one on the canvas or in Rows does the same."
        self.number = described(QSpinBox(), "Row", tip)
        self.number.setKeyboardTracking(False)
        self.number.valueChanged.connect(self._select)
        self.whereabouts = ElidedLabel("muted")
        self.column = self.choice(
            "column", "Column to change", "Where to try another value. Or click its bar."
        )
        self.what_if = WhatIf(workspace.events, self.column, self._try, self._reset)
        self.lay_out(titled("Row", self.number, (self.whereabouts, 2)), self.what_if)
        self.worker = self.keep_up(self._plan, self._show)

    def follow_click(self, column: str | None, row_id: int | None) -> None:
        if column is not None:
            self.adjust(column=column)

    def _plan(self) -> partial[Waterfall]:
        subject, editor = self.subject(), self.workspace.editor
        document = subject.fitted.document
        selected = selected_row(editor, document)
        self._key = row_id, in_test = selected or (int(document.dataset.row_ids[0]), False)
        with QSignalBlocker(self.number):
            if (last := int(rows_in(document, in_test).row_ids[-1]) + 1) != self.number.maximum():
                self.number.setRange(1, last)
            if self.number.value() != row_id + 1:
                self.number.setValue(row_id + 1)
        table, count = document.source.table, len(editor.selection) or len(editor.test_selection)
        places = ["of the test file"] if in_test else []
        if table is not None and not in_test and row_id < len(table.lines):
            places.append(f"line {table.lines[row_id]:,}")
        if count != 1:
            places.append(f"first of {count:,} selected" if count else "or select any row")
        self.whereabouts.setText(", ".join(places))
        self._show_what_if(self.worker.result)
        return partial(waterfall, subject, self._key, self.chosen.edits_of(self._key))

    def _select(self, number: int) -> None:
        """A number that no row has leads on to the next that way."""
        editor, (before, in_test) = self.workspace.editor, self._key
        ids = rows_in(editor.document, in_test).row_ids
        at = ids.searchsorted(number - 1) if number > before else ids.searchsorted(number) - 1
        chosen = ids.take([at], mode="clip")
        editor.test_selection = chosen if in_test else NO_ROWS
        editor.select(NO_ROWS if in_test else chosen)

    def _try(self, value: float | str) -> None:
        edits = dict(self.chosen.edits_of(self._key)) | {self._column: value}
        self.adjust(column=self._column, edited_row=self._key, what_if=tuple(edits.items()))

    def _reset(self) -> None:
        self.adjust(edited_row=None, what_if=())

    def _show(self, shown: Waterfall | None) -> None:
        self.what_if.setEnabled(shown is not None)
        self.notes.show_words(shown.words if shown else None)
        if shown is not None:
            self.show_choices(shown.explainer, "the predicted one")
            self._show_what_if(shown)
        if shown is None or not shown.steps:
            self.picture.show_painting(None)
            return
        painting = partial(paint_waterfall, shown)
        said = "; ".join(f"{_name(step)}: {figure(step.value)}" for step in shown.steps)
        self.picture.show_painting(painting, said)
        if shown.is_final:
            self.offer_chart(shown.subject, painting, f"{shown.words.heading}. {shown.words.aside}")
        else:
            self.notes.show_words(replace(shown.words, aside=f"Refining… {shown.words.aside}"))

    def _show_what_if(self, shown: Waterfall | None) -> None:
        if shown is None:
            return
        names, name = shown.explainer.columns, self.chosen.column
        if name is None or name not in names:
            name = shown.steps[0].column if shown.steps else names[0]
        # The choices may be ahead of the result, as when a key is held on the slider.
        edits, cell = dict(self.chosen.edits_of(self._key)), shown.row.own.column(name)
        self._column, cell = name, with_value(cell, edits[name]) if name in edits else cell
        self.column.offer(zip(names, names, strict=True), name)
        whole = shown.subject.fitted.document.dataset.column(name)
        self.what_if.show_cell(shown.subject.axis(cell), cell, whole, is_edited=bool(edits))


def _name(step: Step) -> str:
    return f"{short(step.column, 30)} = {step.cell}" if step.column else step.cell


def _amounts(shown: Waterfall, steps: Sequence[Step]) -> list[str]:
    """The base, the steps and the score, to the decimal that gives the largest step 3 digits."""
    largest = max(abs(step.value) for step in shown.steps)
    decimals = min(max(2 - math.floor(math.log10(largest or 1.0)), 0), _MOST_DECIMALS)

    def text(value: float, sign: str = "") -> str:
        return f"{value:{sign}z,.{decimals}f}".replace("-", "−")

    errors = ("" if shown.explainer.exact or not s.column else f" ± {text(s.error)}" for s in steps)
    moves = (text(step.value, "+") + error for step, error in zip(steps, errors, strict=True))
    return [text(shown.explainer.base), *moves, text(shown.score)]


def paint_waterfall(shown: Waterfall, plot: Plot) -> Finder:
    explainer, area, theme = shown.explainer, plot.area, plot.theme
    total, threshold = len(explainer.columns), explainer.threshold
    count, height = plot.lines_in(area.top(), min(total, len(shown.steps) + 1) + 2)
    steps = list(shown.steps[: total if count == total + 2 else max(count - 3, 0)])
    if len(steps) < total:
        rest = shown.score - explainer.base - sum(step.value for step in steps)
        steps.append(Step("", f"the other {total - len(steps):,}", rest, 0.0, False))
    ends = np.cumsum([explainer.base, *(step.value for step in steps)]).tolist()
    names = ["Mean of the background", *map(_name, steps), shown.row.title]
    amounts = _amounts(shown, steps)
    left = area.left() + min(plot.width_of(*names), 0.42 * area.width())
    right = area.right() - plot.width_of(*amounts, "−0.0000")
    scale = Scale.holding([*ends, shown.before], left + GAP, right - GAP, threshold)
    middles = [area.top() + (line + 0.5) * height for line in range(len(names))]
    if threshold is not None and scale.low <= threshold <= scale.high:
        x = scale(threshold)
        plot.rule(QLineF(x, area.top(), x, plot.floor), theme.muted, dashed=True)
    plot.axis(scale, score_title(explainer))
    for line, end in enumerate(map(scale, ends)):
        plot.rule(QLineF(end, middles[line], end, middles[line + 1]), theme.muted)
    inks = shown.subject.fitted.inks
    rising = theme.class_colour(inks[explainer.label])
    falling = theme.class_colour(inks[1 - explainer.label] if len(inks) == 2 else -1)
    for line, step in enumerate(steps):
        start, end, y = scale(ends[line]), scale(ends[line + 1]), middles[line + 1]
        half = min(0.38 * height, 0.6 * plot.line)
        neck = end - np.clip(end - start, -half, half)
        corners = ((start, -half), (neck, -half), (end, 0), (neck, half), (start, half))
        plot.painter.setPen(Qt.PenStyle.NoPen)
        plot.painter.setBrush(QColor(rising if step.value > 0 else falling))
        plot.painter.drawPolygon([QPointF(x, y + down) for x, down in corners])
        if step.error:
            reach = scale(step.error) - scale(0.0)
            plot.rule(QLineF(end - reach, y, end + reach, y), theme.ink)
    plot.dots([QPointF(scale(shown.before), middles[-1])], translucent(theme.muted, 0.4), 8)
    marks = (QPointF(scale(ends[at]), middles[at]) for at in (0, -1))
    plot.dots(marks, QColor(theme.ink), 8)
    tones = [theme.muted, *(theme.violet if step.is_edited else "" for step in steps), ""]
    for y, name, amount, ink in zip(middles, names, amounts, tones, strict=True):
        top = y - height / 2
        plot.write(QRectF(area.left(), top, left - area.left(), height), name, RIGHT, ink)
        plot.write(QRectF(right, top, area.right() - right, height), amount, RIGHT, ink)

    def find(place: QPointF) -> tuple[str | None, None]:
        line = int((place.y() - area.top()) // height) - 1
        return (steps[line].column or None) if 0 <= line < len(steps) else None, None

    return find
