"""The Compare page: every classifier on the same folds, and which differences are real."""

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from svmstudio.analysis.compare import wording
from svmstudio.analysis.compare.leaderboard import Row
from svmstudio.analysis.scorers import metric_choices
from svmstudio.core.errors import Fix
from svmstudio.gui.pages.compare.curves import PRECISION_RECALL, ROC, CurvesChart
from svmstudio.gui.pages.compare.table import BoardSheet
from svmstudio.gui.panels.strips import NoticeStrips, ProgressStrip
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import (
    Choice,
    column_layout,
    control_row,
    described,
    plain_label,
    plain_tip,
    push_button,
    retitle,
    set_tone,
)
from svmstudio.gui.widgets.lazy_widget import LazyWidget
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.pages.comparing import Comparing

_INVITATION = (
    "Press Compare to rank your models and every classifier on rows that they have not seen."
)
_STALE = "Out of date: this ranking is for earlier rows or settings. Press Compare."


class ComparePage(QWidget):
    def __init__(self, editor: Editor, comparing: Comparing, appearance: Appearance) -> None:
        super().__init__()
        self._editor, self._comparing, self._appearance = editor, comparing, appearance
        self._kind = ROC
        self._shown: object = None
        self.start = push_button("Compare", "Score every model on the same folds.", comparing.start)
        tip = "Give each classifier a small search inside each fold. It takes far longer."
        self.tuned = described(QCheckBox("Tune each"), "Tune each classifier", tip)
        self.tuned.toggled.connect(lambda on: setattr(comparing, "tuned", on))
        tip = "What the models are ranked by, here and in Tune."
        self.scorer = described(Choice(self._choose_metric), "Metric", tip)
        self.scorer.setMinimumContentsLength(14)
        tip = "Make the selected row, or else the best, the current model. This can be undone."
        self.use = push_button("Use", tip, self._use)
        self.kind = described(Choice(self._choose_kind), "Curves", "Which curves the plot shows.")
        self.kind.setMinimumContentsLength(14)
        self.progress = ProgressStrip(editor.events, [comparing.batch])
        self.verdict = plain_label(wrap=True)
        self.notices = NoticeStrips(self._apply_fix)
        self.table = BoardSheet(comparing, appearance, self._show)
        self.table.doubleClicked.connect(self._use_row)
        self.chart = LazyWidget(lambda: CurvesChart(appearance), lambda: None)
        self.results = QWidget()
        beside = QHBoxLayout(self.results)
        beside.setContentsMargins(0, 0, 0, 0)
        beside.addWidget(self.table, 2)
        # An enlarged page would draw the curves twice as tall as wide.
        self.chart.setMaximumHeight(24 * self.fontMetrics().height())
        plot = QVBoxLayout()
        plot.addWidget(self.chart, 1)
        plot.addStretch()
        beside.addLayout(plot, 1)

        row = control_row(self.start, self.scorer, self.tuned, self.use)
        row.addWidget(self.progress, 1)
        row.addWidget(self.kind)
        below = QWidget()
        lower = column_layout(below, spacing=4)
        lower.setContentsMargins(10, 0, 10, 4)
        lower.addWidget(self.verdict)
        lower.addWidget(self.notices)
        lower.addWidget(self.results, 1)
        lower.addStretch()
        layout = column_layout(self, spacing=0)
        layout.addLayout(row)
        layout.addWidget(below, 1)
        appearance.watch(lambda theme: self._show())
        editor.events.watch_throttled(Change.PROGRESS | Change.DATA | Change.MODELS, self._show)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    @property
    def _wanted(self) -> Row | None:
        """The one row that is selected, or else the best."""
        board, picked = self._comparing.board, self._comparing.picked
        rows = [row for row in board.rows if row.name in picked] or board.rows[:1] if board else []
        return rows[0] if len(rows) == 1 and (rows[0].fix or not rows[0].problem) else None

    def _use(self) -> None:
        if row := self._wanted:
            self._comparing.use(row)

    def _use_row(self, index: QModelIndex) -> None:
        if index.row() < len(self.table.rows):
            self._use()

    def _choose_metric(self, metric: str) -> None:
        self._apply_fix(Fix("", validation={"metric": metric}))

    def _choose_kind(self, kind: str) -> None:
        self._kind = kind
        self._show()

    def _apply_fix(self, fix: Fix) -> None:
        self._editor.apply_fix(fix)
        if self._comparing.board or self._comparing.batch.running:
            self._comparing.start()

    def _show(self) -> None:
        if not self.isVisible():
            return
        comparing, metric, wanted = self._comparing, self._editor.validation.metric, self._wanted
        board, stale, traced, kind = comparing.board, comparing.stale, comparing.traced, self._kind
        self.scorer.offer(metric_choices(len(self._editor.dataset.classes), metric), metric)
        self.kind.offer([(ROC, "ROC"), (PRECISION_RECALL, "Precision–recall")], kind)
        use = "Use the best" if board and wanted in board.rows[:1] else "Use this model"
        retitle(self.use, "Use with its remedy" if wanted and wanted.fix else use)
        self.use.setEnabled(bool(wanted and (wanted.fix or not comparing.is_current(wanted))))
        for widget in (self.use, self.kind, self.results):
            widget.setVisible(board is not None)
        text, tone = "" if comparing.batch.running else _INVITATION, "muted"
        if comparing.problem:
            text, tone = comparing.problem, "error"
        elif board:
            guess = f" Guessing scores {board.guess[1]:.3f}."
            text, tone = (_STALE, "warning") if stale else (wording.verdict(board) + guess, "")
        self.verdict.setText(text)
        self.verdict.setToolTip(plain_tip(wording.method(board)) if board else "")
        set_tone(self.verdict, tone)
        self.table.repaint_cells()
        if self._shown != (shown := (board, stale, traced, kind, self._appearance.theme)):
            self._shown = shown
            remarks = wording.remarks(board) if board and not stale else ()
            self.notices.show_notices(list(remarks))
            if board:
                self.table.show_board(board)
                self.chart.change(lambda chart: chart.show_curves(board, traced, kind))
