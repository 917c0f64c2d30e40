"""The figures of one cell, and the ways to an honest score for the winner."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QWidget

from svmstudio.analysis.search import Cell, SearchResult
from svmstudio.analysis.search.dropping import PART
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import (
    column_layout,
    described,
    emphasised,
    form_layout,
    plain_label,
    push_button,
)
from svmstudio.session.pages.followups import HELD_OUT_SHARE, Followups
from svmstudio.session.pages.tuning import Tuning

_HOLD_OUT = (
    "Hold out",
    f"Set {HELD_OUT_SHARE:.0%} of the rows aside, search again without them, and score the "
    "winner on them. This can be undone.",
)
_FIGURES = {
    "Validation": "The mean score on the held-out folds, with its standard error.",
    "Training": "The mean score on the rows that each fold's model learnt from.",
    "Support vectors": "Their mean number, of the rows that each fold's model learnt from.",
    "Logistic": "The validation score of plain logistic regression on the same folds.",
    "Guessing": "The validation score of always predicting one class.",
}
_TEST = "Test rows", "Score the best cell on the test rows, which the search never saw."


class Details(QWidget):
    def __init__(self, tuning: Tuning, followups: Followups) -> None:
        super().__init__()
        self._tuning, self._followups = tuning, followups
        self.setting = emphasised(plain_label(wrap=True))
        self.setting.setToolTip("A cell is one combination of settings, with its score.")
        self.standing = plain_label(tone="muted", wrap=True)
        self.figures = {name: plain_label() for name in _FIGURES}
        self.honesty = plain_label(wrap=True)
        self.test = push_button(*_HOLD_OUT, followups.test)
        self.nest = described(
            QPushButton("Nested CV"),
            "Nested cross-validation",
            "Repeat the whole search inside outer folds, and score each winner on rows that its "
            "search never saw. It takes about four times as long as the search.",
        )
        self.nest.clicked.connect(lambda: followups.nest())
        form, buttons = form_layout(), QHBoxLayout()
        self._form = form
        self._brief = False
        form.setVerticalSpacing(1)
        for name, figure in self.figures.items():
            form.addRow(plain_label(name, tone="muted"), described(figure, name, _FIGURES[name]))
        for button in (self.test, self.nest):
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            buttons.addWidget(button)
        layout = column_layout(self, spacing=3)
        layout.addWidget(self.setting)
        layout.addWidget(self.standing)
        layout.addLayout(form)
        layout.addStretch()
        layout.addWidget(self.honesty)
        layout.addLayout(buttons)
        self._fit_width()

    @guarded
    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_width()

    def _fit_width(self) -> None:
        widest = "Support vectors   00,000 of 00,000"
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(widest))

    def set_brief(self, brief: bool) -> None:
        self._brief = brief
        self._show_rows()

    def _show_rows(self) -> None:
        cells = self._tuning.result.cells if self._tuning.result else ()
        has_support = any(cell.support_count is not None for cell in cells)
        self._form.setRowVisible(self.figures["Support vectors"], has_support and not self._brief)
        self._form.setRowVisible(self.figures["Logistic"], not self._brief)

    def show_cell(self, cell: Cell | None) -> None:
        tuning, result = self._tuning, self._tuning.result
        self.setting.setText("No cell yet" if cell is None else str(cell.setting))
        self.standing.setText(_standing(cell, result) if cell and result else "")
        figures = ["–"] * 3
        if cell is not None and result is not None and cell.scored:
            trained = sum(len(kept) for kept, _ in result.study.splits) / len(result.study.splits)
            figures = [
                f"{cell.score:.3f} ± {cell.error:.3f}",
                f"{cell.training_score:.3f}",
                f"{cell.support_count or 0:,.0f} of {trained:,.0f}",
            ]
        figures.append(f"{result.logistic[0]:.3f}" if result and result.logistic else "–")
        figures.append(f"{result.guess[1]:.3f}" if result else "–")
        for label, text in zip(self.figures.values(), figures, strict=True):
            label.setText(text)
        self._show_rows()
        self.honesty.setText(self._honesty() if result and result.best else "")
        name, tip = _HOLD_OUT if tuning.searched.test is None else _TEST
        described(self.test, name, tip).setText(name)
        idle = not (tuning.batch.running or self._followups.honest.batch.running)
        for button in (self.test, self.nest):
            button.setEnabled(bool(result and result.best and idle and not tuning.stale))

    def _honesty(self) -> str:
        honest = self._followups.honest.result
        if honest is None:
            return "The best score is optimistic, as these folds chose it. Check it:"
        result = self._tuning.result
        metric = result.study.metric.title if result else "score"
        error = "" if honest.error is None else f" ± {honest.error:.3f}"
        return f"Honest {metric}: {honest.score:.3f}{error} {honest.source}."


def _standing(cell: Cell, result: SearchResult) -> str:
    if cell.problem:
        return cell.problem
    if cell.dropped:
        return f"Dropped: {cell.part_score:.3f} on {PART:.0%} of the rows. R scores it in full."
    if not result.is_sound(cell):
        return "Did not converge"
    if cell.one_class:
        return "Predicts one class"
    if cell is result.best:
        return "The best cell" if result.finished else "The best so far"
    if cell.setting in result.near_best:
        return "Within 1 SE of the best"
    return f"{result.winner.score - cell.score:.3f} below the best" if cell.scored else ""
