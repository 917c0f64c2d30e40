"""The Evaluate page: how the model does on rows that it has not seen."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from svmstudio.analysis.counts import Counts
from svmstudio.core.errors import Fix
from svmstudio.gui.pages.evaluate.board import Board
from svmstudio.gui.pages.evaluate.confusion import ConfusionSheet
from svmstudio.gui.pages.evaluate.controls import Controls
from svmstudio.gui.pages.evaluate.details import Details
from svmstudio.gui.pages.evaluate.figures import MetricSheet
from svmstudio.gui.panels.strips import NoticeStrips, ProgressStrip
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import (
    column_layout,
    control_row,
    emphasised,
    plain_label,
    push_button,
    retitle,
    scrolling,
    set_tone,
)
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.pages.evaluating import Evaluating
from svmstudio.session.pages.report import threshold_rule

# How long the edits must rest before the figures follow them.
_REST_MS = 400


class EvaluatePage(QWidget):
    """`list_selected` shows the selected rows on the Rows page."""

    def __init__(
        self,
        editor: Editor,
        aids: Aiding,
        evaluating: Evaluating,
        appearance: Appearance,
        list_selected: Callable[[], None],
    ) -> None:
        super().__init__()
        self._editor, self._evaluating = editor, evaluating
        self.controls = Controls(editor, aids, evaluating, appearance)
        batches = (
            evaluating.setting_aside,
            evaluating.batch,
            evaluating.shuffling,
            evaluating.tracing,
        )
        self.progress = ProgressStrip(editor.events, batches)
        self.counts = emphasised(plain_label(wrap=True))
        self.caption = plain_label(wrap=True)
        self.notices = NoticeStrips(self._apply_fix)
        self.metrics = MetricSheet(appearance)
        self.confusion = ConfusionSheet(appearance, evaluating.select_cell)
        self.list_selected = push_button("", "Show them on the Rows page.", list_selected)
        self.details = Details(editor, evaluating, appearance)
        self.figures = self._arrange_figures()
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._start_if_due)

        below = QWidget()
        lower = column_layout(below, spacing=3)
        lower.setContentsMargins(10, 0, 10, 8)
        lower.addWidget(self.counts)
        status = control_row(self.controls.start, self.caption, self.progress)
        status.setContentsMargins(0, 0, 0, 0)
        status.setStretchFactor(self.caption, 1)
        # The figures must not jump when a button comes or goes.
        status.addStrut(self.progress.cancel.sizeHint().height())
        lower.addLayout(status)
        lower.addWidget(self.notices)
        lower.addWidget(self.figures, 1)
        lower.addStretch()
        layout = column_layout(self, spacing=0)
        layout.addWidget(self.controls)
        layout.addWidget(scrolling(below), 1)
        appearance.watch(lambda theme: self.figures.arrange())
        editor.events.watch(Change.EVALUATION, self._show)
        editor.events.watch(Change.PROGRESS | Change.NOTATION, self._show_caption)
        editor.events.watch(Change.SELECTION | Change.EVALUATION, self._show_selected)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._start_if_due()
        self._show()

    def _arrange_figures(self) -> Board:
        matrix = QWidget()
        column = column_layout(matrix, spacing=4)
        title = plain_label("True ↓   Predicted →", tone="muted")
        title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for widget in (title, self.confusion, self.list_selected):
            column.addWidget(widget)
        return Board(self.metrics, matrix, self.details)

    def _start_if_due(self) -> None:
        if self.isVisible() and self._evaluating.due:
            self._evaluating.start()

    def _apply_fix(self, fix: Fix) -> None:
        self._editor.apply_fix(fix)
        if self._evaluating.stale:
            self._evaluating.start()

    def _show(self) -> None:
        if not self.isVisible():
            return
        evaluating = self._evaluating
        if evaluating.due:
            self._rest.start()
        self._show_caption()
        shown, report, stale = evaluating.shown, evaluating.report, evaluating.stale
        self.figures.setVisible(report is not None)
        self.counts.setVisible(report is not None)
        self.figures.setEnabled(evaluating.known is not None)
        for part in (self.counts, self.metrics, self.confusion):
            part.setEnabled(not stale)
        # They stay the model's own while the line is dragged, or the chart would jump in mid-drag.
        tried, used = evaluating.threshold, self._editor.recipe.threshold
        judged = tried if isinstance(tried, str) else used
        self.notices.setEnabled(not stale and tried == judged)
        has_notices = report and report.evaluation.can_take(judged)
        self.notices.show_notices(
            report.evaluation.at_threshold(judged).notices if report and has_notices else ()
        )
        if shown and report:
            self.counts.setText(Counts.of(shown.model, report.positive).sentences)
            self.metrics.show_figures(shown, report)
            self.confusion.show_figures(shown.model)
            self.details.show_figures()
            self.figures.suit(len(shown.classes))

    def _show_caption(self) -> None:
        text, tone = self._describe()
        if problem := self._evaluating.problem:
            text, tone = f"{problem} {text}" if self._evaluating.report else problem, "error"
        self.caption.setText(text)
        set_tone(self.caption, tone)

    def _describe(self) -> tuple[str, str]:
        evaluating, report = self._evaluating, self._evaluating.report
        if report is None:
            invitation = "Press Evaluate to test the model on rows that it has not seen."
            return "" if evaluating.batch.running else invitation, "muted"
        learner = report.request.document.recipe.learner
        if learner != self._editor.recipe.learner:
            return (
                f"Out of date: these figures are for another model: {learner.summary}.",
                "warning",
            )
        if evaluating.awaits_threshold:
            return "Out of date: each fold has yet to choose its own threshold.", "warning"
        if evaluating.stale:
            return "Out of date: these figures are for earlier settings or rows.", "warning"
        text, threshold = f"Measured on {report.rows}.", evaluating.threshold
        if (report.evaluation.model.weights != 1).any():
            text += " Rows count by their weights."
        if not report.evaluation.has_threshold:
            positive = report.positive_name
            return f"{text} Precision, recall, F1 and curves: {positive} against the rest.", "muted"
        recipe = self._editor.recipe
        used = recipe.threshold
        if threshold or used:
            # Kept to one line, or the chart would jump in mid-drag.
            text = text.replace(report.rows, report.rows.split(", ")[0])
        if threshold and (shown := evaluating.shown):
            text += f" {threshold_rule(shown)}"
        if threshold != used:
            own = "its earlier target" if recipe.target else f"{used:.3g}"
            text += f" Only tried: the model still uses {own}."
        return text, "muted" if threshold == used else "info"

    def _show_selected(self) -> None:
        count = len(self._editor.selection) or len(self._evaluating.test_selection)
        self.list_selected.setEnabled(count > 0)
        title = f"List {count:,} selected" if count else "Click a cell to select"
        retitle(self.list_selected, title)
