"""Sets test rows aside, evaluates in the background, and knows when the figures are stale."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from svmstudio.analysis.evaluation import Evaluation
from svmstudio.analysis.importance import Importance, permutation_importance
from svmstudio.analysis.scoring import align_classes
from svmstudio.analysis.validation import TestRows
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.read.files import read_like
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.read.subjects import already_learnt
from svmstudio.data.table.edits import Ids
from svmstudio.session.change import Change
from svmstudio.session.editor import NO_ROWS, Editor
from svmstudio.session.jobs.batch import Batch
from svmstudio.session.pages.report import Report, Request

# Up to this many cells, evaluating after every edit does not get in the way.
_AUTOMATIC_ROWS, _AUTOMATIC_CELLS = 5000, 500_000
_SetAside = tuple[TestRows, tuple[Notice, ...]]


class Evaluating:
    """`problem` says why there are no figures for the present Document, if that is known."""

    def __init__(self, editor: Editor) -> None:
        self._editor, self._events = editor, editor.events
        self.batch: Batch[Report] = self._events.new_batch("evaluating")
        self.setting_aside: Batch[_SetAside] = self._events.new_batch("test rows")
        self.shuffling: Batch[tuple[Importance, ...]] = self._events.new_batch("importance")
        self.tracing: Batch[Report] = self._events.new_batch("columns")
        self.report: Report | None = None
        self._traced: Report | None = None
        self.problem: str | None = None
        self.importances: tuple[Importance, ...] | None = None
        self._on_test_rows = True
        self._tried_threshold: float | str | None = None
        self._shown: tuple[Report, float | str, Evaluation] | None = None
        self._attempted: Request | None = None
        self._document = self._editor.document
        self._events.watch(Change.MESSAGES, self._follow)  # sent with every new Document

    @property
    def request(self) -> Request:
        """With the threshold that is being tried."""
        document = self._editor.document
        if self._tried_threshold is not None:
            document = replace(document, recipe=replace(document.recipe, threshold=self.threshold))
        return Request(document, document.test is not None and self._on_test_rows)

    @property
    def stale(self) -> bool:
        return self.report is not None and (self.known is None or self.awaits_threshold)

    @property
    def known(self) -> Evaluation | None:
        """The evaluation of the present rows and settings, at threshold 0."""
        report = self.report
        return report.evaluation if report and report.request.same_as(self.request) else None

    @property
    def awaits_threshold(self) -> bool:
        """Whether all that is lacking are the fits on which each fold chooses its threshold."""
        return self.known is not None and not self.known.can_take(self.threshold)

    @property
    def due(self) -> bool:
        """Whether to start unasked: the table is small, and this was not yet tried or cancelled."""
        dataset = self._editor.dataset
        rows, cells = len(dataset), len(dataset) * len(dataset.columns)
        tried = self._attempted is not None and self._attempted.same_as(self.request)
        wanted = self.report is None or self.stale
        return wanted and not tried and rows <= _AUTOMATIC_ROWS and cells <= _AUTOMATIC_CELLS

    @property
    def threshold(self) -> float | str:
        """The one being tried, or else the model's."""
        tried = self._tried_threshold
        return self._editor.recipe.threshold if tried is None else tried

    @property
    def shown(self) -> Evaluation | None:
        report, threshold = self.report, self.threshold
        if report is None or not report.evaluation.can_take(threshold):
            return report.evaluation if report else None
        if self._shown is None or self._shown[:2] != (report, threshold):
            self._shown = report, threshold, report.evaluation.at_threshold(threshold)
        return self._shown[2]

    def start(self) -> None:
        self._attempted = request = self.request
        known = self.known if self.awaits_threshold else None
        self._start("Evaluating", request, lambda task: request.evaluate(task, known))

    def measure_on(self, folds: int | None) -> None:
        """Cross-validate the training rows, or with None use the test rows."""
        self._on_test_rows = folds is None
        if folds is not None:
            self._editor.edit_validation({"folds": folds}, "change the folds")
        self.start()

    def choose_positive(self, name: str) -> None:
        self._editor.edit_validation({"positive": name}, "choose the positive class")

    def try_threshold(self, threshold: float | str) -> None:
        if threshold != self.threshold:
            self._tried_threshold, self.problem = threshold, None
            self._forget_importances()
            self._complete()
            self._events.emit(Change.EVALUATION)

    def use_threshold(self) -> None:
        self._editor.edit_recipe({"threshold": self.threshold}, "set the threshold")

    def select_cell(self, truth: int, predicted: int) -> None:
        """Select the rows in one cell of the confusion matrix."""
        if (shown := self.shown) is not None:
            ids = shown.model.rows_in(truth, predicted)
            self.select(ids, second_file=shown.method == "test_table")

    @property
    def test_selection(self) -> Ids:
        return self._editor.test_selection

    def select(self, ids: Ids, *, second_file: bool) -> None:
        self._editor.test_selection, own = (ids, NO_ROWS) if second_file else (NO_ROWS, ids)
        self._editor.select(own)

    def measure_importances(self) -> None:
        def finish(importances: tuple[Importance, ...]) -> None:
            self.importances = importances
            self._events.emit(Change.EVALUATION)

        if (shown := self.shown) is not None:
            self.shuffling.start(
                "Shuffling columns", lambda task: permutation_importance(shown, task=task), finish
            )

    def trace_columns(self) -> None:
        """Add the curve of score against columns to the report, unless that has been tried."""
        report = self.report
        if report is None or report is self._traced or self.stale:
            return

        def finish(traced: Report) -> None:
            if self.report is report:
                self.report = self._traced = traced
                self._events.emit(Change.EVALUATION)

        self._traced = report
        self.tracing.start("Trying other numbers of columns", report.with_column_curve, finish)

    # Test rows

    def hold_out(self, share: float) -> None:
        dataset, validation = self._editor.dataset, self._editor.validation
        self._set_aside(
            "Choosing test rows", lambda task: (validation.hold_out(dataset, share), ())
        )

    def open_test_file(self, path: Path, options: ReadOptions | None = None) -> None:
        training, classes = self._editor.document.source.table, self._editor.dataset.classes
        group = self._editor.validation.group

        def read(task: Task) -> _SetAside:
            if training is None:
                raise SVMStudioError("A second file can only test a table that came from a file.")
            table = read_like(path, training, options, task)
            # The notices' row ids are the second file's, and must not select rows of the first.
            found = (*table.notices, *already_learnt(group, training, table))
            notices = (replace(n, message=f"{path.name}: {n.message}", rows=()) for n in found)
            rows = align_classes(table.dataset(), classes)[0]
            return TestRows(path.name, table=rows), tuple(notices)

        self._set_aside(f"Reading {path.name}", read)

    def drop_test_rows(self) -> None:
        self.setting_aside.cancel()
        self._editor.edit_validation({"test": None}, "drop the test rows")

    def _set_aside(self, title: str, choose: Callable[[Task], _SetAside]) -> None:
        def finish(result: _SetAside) -> None:
            self._editor.edit_validation({"test": result[0]}, "set test rows aside")
            self._events.remark(*result[1])
            self.measure_on(None)

        def refuse(error: SVMStudioError) -> None:
            self._show_problem(f"No test rows were set aside. {error}")

        self.setting_aside.start(title, choose, finish, refuse)

    def _start(self, title: str, request: Request, evaluate: Callable[[Task], Evaluation]) -> None:
        def finish(report: Report) -> None:
            self._forget_importances()
            self.report = report
            self._recount()
            self._complete()
            self._events.emit(Change.EVALUATION)

        def refuse(error: SVMStudioError) -> None:
            self._show_problem(str(error) if request.same_as(self.request) else None)

        self.problem = None
        self.tracing.cancel()
        self.batch.start(title, lambda t: Report.of(request, evaluate(t), t), finish, refuse)
        self._events.emit(Change.EVALUATION)

    def _complete(self) -> None:
        if self.awaits_threshold and not self.batch.running:
            self.start()

    def _show_problem(self, problem: str | None) -> None:
        self.problem = problem
        self._events.emit(Change.EVALUATION)

    def _recount(self) -> None:
        """Follow another metric or positive class, for which no fit need be made again."""
        report, request = self.report, self.request
        if (
            report
            and not self.stale
            and report.evaluation.validation != request.document.validation
        ):
            self._start("Tracing the curves", request, lambda task: report.evaluation)

    def _forget_importances(self) -> None:
        self.importances = None
        self.shuffling.cancel()

    def _follow(self) -> None:
        before, now = self._document, self._editor.document
        if now is before:
            return
        self._document = now
        if now.source is not before.source:
            self.report = self._attempted = None
            self.setting_aside.cancel()
            self.tracing.cancel()
            self.batch.cancel()
        if now.test is not before.test:
            self._editor.test_selection = NO_ROWS
        if not Request(now, False).same_as(Request(before, False)):
            self.problem = self._tried_threshold = None
            if not self.batch.running:
                self._attempted = None
        if now.recipe.threshold != before.recipe.threshold or now.source is not before.source:
            self._tried_threshold = None
            self._forget_importances()
        if not self.batch.running:
            self._recount()
        self._events.emit(Change.EVALUATION)
