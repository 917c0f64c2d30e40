"""What the Export menu does. Imported when it is first used."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from svmstudio.analysis.compare.wording import records
from svmstudio.core.errors import Notice
from svmstudio.core.tasks import Task
from svmstudio.data.read.options import ReadOptions
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.dialogs.files import ask_for_table, ask_where_to_save, suggested_path
from svmstudio.gui.dialogs.matching import MatchPreview
from svmstudio.gui.dialogs.model import CodeDialog, ModelDialog
from svmstudio.gui.figures.canvas import canvas_figure
from svmstudio.gui.figures.formats import Figure, Page, decode
from svmstudio.gui.shell.figure_catalogue import (
    CANVAS,
    comparison_figures,
    evaluation_figures,
    tuning_figures,
)
from svmstudio.gui.shell.figure_dialog import FigureDialog
from svmstudio.gui.shell.publish.dialog import ask_to_publish
from svmstudio.gui.shell.report_draft import ReportDraft
from svmstudio.session.exports import model_exports
from svmstudio.session.exports.exporting import EXPORTED, Exporting
from svmstudio.session.exports.model_exports import Fitted
from svmstudio.session.exports.row_tables import points_csv, points_remarks, results_csv
from svmstudio.session.files.matching import for_predicting
from svmstudio.session.pages.comparing import Comparing
from svmstudio.session.pages.evaluating import Evaluating
from svmstudio.session.pages.report import Report
from svmstudio.session.workspace import Workspace
from svmstudio.storage.csv_text import csv_pieces
from svmstudio.storage.table_files import PARQUET, is_parquet

_CSV, _PARQUET = {".csv": "CSV table"}, {PARQUET: "Parquet table"}


class Exports:
    def __init__(
        self,
        workspace: Workspace,
        exporting: Exporting,
        evaluating: Evaluating,
        comparing: Comparing,
        stage: Stage,
    ) -> None:
        self._workspace, self._exporting, self._evaluating = workspace, exporting, evaluating
        self._comparing, self._stage = comparing, stage
        self._window: QWidget = stage.window()

    @cached_property
    def figure_dialog(self) -> FigureDialog:
        work, exporting = self._workspace, self._exporting
        return FigureDialog(work, exporting, self.figures, self.copy_figure, self._window)

    @cached_property
    def model_dialog(self) -> ModelDialog:
        return ModelDialog(self._workspace, self._exporting, self._window)

    @cached_property
    def code_dialog(self) -> CodeDialog:
        return CodeDialog(self._workspace, self._exporting, self._window)

    @cached_property
    def match_preview(self) -> MatchPreview:
        return MatchPreview(self._workspace.events, self._stage.appearance, self._window)

    def figures(self) -> dict[str, Figure]:
        evaluating = self._evaluating
        figures: dict[str, Figure] = {CANVAS: partial(canvas_figure, self._workspace, self._stage)}
        figures |= self._workspace.aids.charts
        if board := self._comparing.standing:
            figures |= comparison_figures(board, self._comparing.traced)
        figures |= tuning_figures(self._workspace.tuning, self._workspace.followups)
        if (shown := evaluating.shown) and evaluating.report and not evaluating.stale:
            figures |= evaluation_figures(shown, evaluating.report, evaluating.importances)
        return figures

    def copy_figure(self, title: str = CANVAS, page: Page | None = None) -> None:
        def copy(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            message = f"Copied the picture, {image.width()} × {image.height()} pixels."
            self._exporting.tell(Notice(EXPORTED, message, "info"))

        def start() -> None:
            encoding = self.figure_dialog.encoding(title, page or Page())
            self._exporting.batch.start("Copying", lambda t: decode(encoding(t)), copy)

        self._exporting.when_ready(start)

    def save_points(self) -> None:
        def write(path: Path) -> None:
            document = self._workspace.editor.document
            self._exporting.write(
                path, lambda task: points_csv(document), *points_remarks(document)
            )

        stem = suggested_path(self._workspace, "-edited")
        if self._workspace.editor.document.is_drawing:
            stem = stem.with_name(Path(model_exports.POINTS_FILE).stem)
        self._ask("Export the points", stem, _CSV, write)

    def save_results(self) -> None:
        def write(path: Path) -> None:
            now = self._fitted()
            doubts = (notice for notice in now.fit.notices if notice.code == "stopped_early")
            self._exporting.write(path, lambda task: results_csv(now.document, now.fit), *doubts)

        self._ask("Export the results", suggested_path(self._workspace, "-results"), _CSV, write)

    def save_leaderboard(self) -> None:
        def write(path: Path) -> None:
            self._exporting.write(path, lambda task: csv_pieces(lines))

        if board := self._comparing.standing:
            lines, stem = records(board), suggested_path(self._workspace, "-leaderboard")
            self._ask("Export the leaderboard", stem, _CSV, write)
        else:
            message = "There is no leaderboard of the present work. Open Compare, and run it."
            self._exporting.tell(Notice("refused", message, "error"))

    def save_report(self) -> None:
        stem = suggested_path(self._workspace, "-report")
        self._ask("Write a report", stem, {".html": "Web page"}, self._write_report)

    def publish(self) -> None:
        ask_to_publish(self._workspace, self._exporting, self._window)

    def save_model(self) -> None:
        def write(path: Path) -> None:
            work = partial(model_exports.save, path, self._fitted())
            self._exporting.run(f"Writing {path.name}", work)

        stem = suggested_path(self._workspace, "-model")
        self._ask("Save the model", stem, {".json": "SVM Studio model"}, write)

    def predict(self) -> None:
        def write(source: Path, options: ReadOptions, path: Path) -> None:
            work = partial(model_exports.predict, source, options, path, self._fitted())
            self._exporting.run(f"Predicting {source.name}", work)

        def ask_where(source: Path, options: ReadOptions) -> None:
            stem = source.with_name(f"{source.stem}-predicted")
            kinds = _PARQUET | _CSV if is_parquet(source) else _CSV | _PARQUET
            self._ask("Save the predictions", stem, kinds, partial(write, source, options))

        def preview(source: Path) -> None:
            purpose = for_predicting(self._fitted().saved())
            self.match_preview.matching.start(source, purpose, partial(ask_where, source))

        def enqueue(source: Path) -> None:
            self._exporting.when_ready(partial(preview, source))

        ask_for_table(self._window, "Choose the rows to predict", enqueue)

    def _fitted(self) -> Fitted:
        return Fitted.of(self._workspace, self._exporting)

    def _ask(
        self, title: str, stem: Path, kinds: dict[str, str], write: Callable[[Path], None]
    ) -> None:
        def enqueue(path: Path) -> None:
            self._exporting.when_ready(partial(write, path))

        ask_where_to_save(self._window, title, stem, kinds, enqueue)

    def _write_report(self, path: Path) -> None:
        workspace, evaluating, now = self._workspace, self._evaluating, self._fitted()
        workspace.events.remark()  # Those on the last action are no part of the work.
        request, known = replace(evaluating.request, document=now.document), evaluating.known
        untried = evaluating.threshold == now.document.recipe.threshold
        importances = evaluating.importances if known and untried else None
        notices, board = workspace.events.notices, self._comparing.standing
        draft = ReportDraft(workspace, self._stage, now.fit, notices, importances, board)

        def evaluate(task: Task) -> Report:
            return Report.of(request, request.evaluate(task, known), task).at_its_threshold()

        def compose(task: Task) -> bytes:
            return draft.compose(model_exports.repeating(now, request.on_test_rows, path), task)

        def write() -> None:
            draft.draw()
            self._exporting.write(path, compose)

        self._exporting.batch.start(
            "Scoring for the report",
            partial(draft.work_out, evaluate),
            lambda _: self._exporting.when_ready(write),
        )
