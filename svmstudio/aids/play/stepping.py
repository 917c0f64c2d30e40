"""Steps through SMO on the fit's own problem, and draws each iterate in the fit's place."""

from collections.abc import Callable
from functools import partial

from svmstudio.aids.play.settings import Play
from svmstudio.aids.play.stepping_frames import NO_FIT, Frame, Run, draw_frame, record_run
from svmstudio.aids.shared.aid_worker import AidWorker, NotYet, ready
from svmstudio.aids.shared.fitted import fitted_svm
from svmstudio.aids.shared.wording import figure
from svmstudio.core.errors import SVMStudioError
from svmstudio.session.aids.declaration import declared_commands, why_not
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

# The first steps change most, and are played slowly. Later ones are skipped more and more.
_SLOW_STEPS, _GROWTH = 10, 1.1


class Stepping:
    """`run` has the whole trace, and `frame` the iterate that is drawn."""

    def __init__(self, workspace: Workspace, on_change: Callable[[], None]) -> None:
        self._workspace = workspace
        self._on_change = on_change
        self._document = workspace.editor.document
        edits = Change.DATA | Change.RECIPE
        events = workspace.events
        events.watch(edits, self._start_over, at_once=True)
        solved = edits | Change.OUTCOME | Change.AIDS
        self._run = AidWorker(events, "SMO's steps", solved, self._plan_run, self._follow_run)
        seen = Change.AIDS | Change.VIEW | Change.VIEWPORT
        self._frame = AidWorker(events, "SMO's iterate", seen, self._plan_frame, self._show)

    def set_active(self, active: bool) -> None:
        if active != self._run.active:
            self._run.set_active(active)
            self._frame.set_active(active)
            self._show()

    @property
    def run(self) -> Run | None:
        return self._run.result

    @property
    def frame(self) -> Frame | None:
        return self._frame.result

    @property
    def last(self) -> int:
        return self.run.trace.steps if self.run else 0

    @property
    def position(self) -> int:
        return min(self._workspace.aids.chosen[Play].step, self.last)

    @property
    def ready(self) -> bool:
        frame = self.frame
        return frame is not None and frame.run is self.run and frame.step == self.position

    @property
    def seconds(self) -> float:
        return 0.6 if self.position < _SLOW_STEPS else 0.2

    @property
    def problem(self) -> str | None:
        return self._run.problem or self._frame.problem

    @property
    def caption(self) -> str:
        return f"Step {self.position:,} of {self.last:,}" if self.run else "SMO"

    @property
    def figures(self) -> str:
        if self.run is None:
            return ""
        trace, step = self.run.trace, self.position
        return f"primal {figure(trace.primal[step], 5)}, dual {figure(trace.dual[step], 5)}"

    @property
    def note(self) -> str:
        if (run := self.run) is None:
            return "Waiting for the fit…"
        trace, step, svm = run.trace, self.position, run.fitted.svm
        if step == 0 and svm.loss == "logistic":
            text = "The logistic loss allows no α of 0, so all start small."
        elif step == 0:
            text = "Every α is 0, so there is no boundary yet."
        elif step < trace.steps:
            text = "Only the two lit α move, and Σαy stays 0."
        elif not trace.converged:
            text = "SMO is not done: the record stops here."
        elif run.convex:
            text = f"Done: the KKT conditions hold to within {svm.tol:g}."
        else:
            text = "Done, at a stationary point that may not be the fit's."
        if not trace.converged and step < trace.steps:
            text += f" Only the first {trace.steps:,} steps are kept."
        if svm.budget or svm.nu:
            text += (
                f" {'ν' if svm.nu else 'The budget'} comes to a cost of {trace.problem.cost:.4g}."
            )
        if run.fitted.recipe.threshold:
            text += " The line is f = 0, not the threshold."
        return f"On a sample of {len(trace.start):,} rows. " * run.fitted.sampled + text

    def go(self, position: int) -> None:
        if self.run:
            self._workspace.aids.adjust(Play, step=min(max(position, 0), self.last))

    def after(self, position: int) -> int:
        return min(max(position + 1, round(position * _GROWTH)), self.last)

    def _start_over(self) -> None:
        work = self._workspace
        before, self._document, play = (
            self._document,
            work.editor.document,
            work.aids.chosen.get(Play),
        )
        # A lesson's step brings its own number along with its points.
        taught = before.source is not work.editor.document.source and work.teaching.on_step
        if play and play.step and before != work.editor.document and not taught:
            work.aids.adjust(Play, step=0)

    def _plan_run(self) -> partial[Run]:
        work = self._workspace
        if reason := why_not(declared_commands()["play_smo"], work.editor.document):
            raise SVMStudioError(reason)
        outcome = ready(work.slot.outcome)
        if not (outcome.settled and outcome.document == work.editor.document):
            raise NotYet
        return partial(record_run, fitted_svm(work.slot), work.aids.chosen[Play].machine)

    def _plan_frame(self) -> partial[Frame]:
        view = ready(self._workspace.slot.live.view)
        return partial(draw_frame, ready(self.run), self.position, view)

    def _follow_run(self) -> None:
        self._frame.refresh()
        self._show()

    def _show(self) -> None:
        # Between two records, as in a drag, the finished fit must not flash up.
        waiting = NO_FIT if self._run.active and not self.problem else None
        self._workspace.aids.draw("smo", self.frame.sketch if self.frame else waiting)
        self._on_change()
