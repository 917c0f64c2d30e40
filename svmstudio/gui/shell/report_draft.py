"""Collects what a report holds, in steps that alternate between the GUI thread and a worker."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from svmstudio.analysis.compare.leaderboard import Leaderboard, compare
from svmstudio.analysis.explanation.explainer import model_reasons
from svmstudio.analysis.importance import Importance
from svmstudio.analysis.scoring import require_model
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.tasks import Part, Task
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.figures.canvas import canvas_figure
from svmstudio.gui.figures.formats import Encoding, Figure, Page
from svmstudio.gui.shell.figure_catalogue import (
    CANVAS,
    comparison_figures,
    evaluation_figures,
    tuning_figures,
)
from svmstudio.gui.shell.html_report import Contents, html_report
from svmstudio.learners.learner import Fit
from svmstudio.session.exports.model_exports import Text
from svmstudio.session.pages.comparing import entrants_of
from svmstudio.session.pages.report import Report
from svmstudio.session.workspace import Workspace

_WIDE, _SMALL = Page(width=930, height=620), Page(width=560, height=400)


class ReportDraft:
    """All is taken when it is made, so that a later edit cannot mix two models.

    Call `work_out` on a worker, `draw` on the GUI thread, and `compose` on a worker. Without a
    `board`, every classifier is compared for the report.
    """

    def __init__(
        self,
        workspace: Workspace,
        stage: Stage,
        fit: Fit,
        notices: Sequence[Notice],
        importances: tuple[Importance, ...] | None,
        board: Leaderboard | None = None,
    ) -> None:
        document, tuning = workspace.editor.document, workspace.tuning
        ranking = () if tuning.comparison_stale else tuning.comparison.result or ()
        scored = workspace.scores.of(document.recipe)
        self._contents = Contents(document, fit, scored, notices, ranking, board or "")
        self._tester, self._importances = workspace.scores.tester, importances
        # Choosing a threshold within each fold would take every model six times as long.
        usual = replace(document, recipe=replace(document.recipe, threshold=0.0))
        self._entrants = entrants_of(usual, workspace.scores, tuned=False)
        self._pictures = {
            "canvas": {CANVAS: canvas_figure(workspace, stage, _WIDE)},
            "search": _small(tuning_figures(tuning, workspace.followups)),
        }

    def work_out(self, evaluate: Callable[[Task], Report], task: Task) -> None:
        found, document = self._contents, self._contents.document
        quiet = Part(task)
        found.scored = replace(found.scored, found=self._tester.score(document.recipe, quiet))
        try:
            found.report = evaluate(task)
        except SVMStudioError as error:
            found.report = str(error)
        try:
            found.board = found.board or compare(
                document.dataset, self._entrants, document.validation, task
            )
        except SVMStudioError as error:
            found.board = str(error)
        try:
            model = require_model(found.fit)
            found.reasons = model_reasons(
                model, document.training, document.validation.positive, task
            )
        except SVMStudioError as error:
            found.reasons = str(error)

    def draw(self) -> None:
        report, board = self._contents.report, self._contents.board
        if isinstance(report, Report):
            figures = evaluation_figures(report.evaluation, report, self._importances)
            self._pictures["scores"] = _small(figures)
        if isinstance(board, Leaderboard) and board.scored:
            own = self._entrants[0].name
            rows = [row for row in board.scored if row is board.scored[0] or row.name == own]
            self._pictures["board"] = _small(comparison_figures(board, rows))

    def compose(self, command: Text, task: Task) -> bytes:
        pictures = {
            part: {title: encoding(task) for title, encoding in figures.items()}
            for part, figures in self._pictures.items()
        }
        return html_report(self._contents, command, pictures)


def _small(figures: Mapping[str, Figure]) -> dict[str, Encoding]:
    return {title: make(_SMALL) for title, make in figures.items()}
