"""Keeps each overlay that is switched on in step with the work."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from svmstudio.aids.overlays.alpha import draw_alpha
from svmstudio.aids.overlays.bayes import draw_bayes
from svmstudio.aids.overlays.contributions import draw_contributions
from svmstudio.aids.overlays.folds import draw_folds
from svmstudio.aids.overlays.hulls import draw_hulls
from svmstudio.aids.overlays.machines import draw_machines
from svmstudio.aids.overlays.normal import draw_normal
from svmstudio.aids.overlays.pinned import differences, draw_pinned
from svmstudio.aids.overlays.probability import Calibration, calibration_of, draw_probability
from svmstudio.aids.overlays.settings import Overlays
from svmstudio.aids.overlays.slack import draw_slack
from svmstudio.aids.overlays.subject import Drawn, Memo, Subject
from svmstudio.aids.overlays.without import draw_without
from svmstudio.aids.shared.aid_worker import AidWorker, NotYet, Plan, ready
from svmstudio.aids.shared.fitted import Fitted, SVMFitted, latest_fit
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.data.samples.densities import why_no_bayes_boundary
from svmstudio.learners.learner import Fit
from svmstudio.session.aids.declaration import declared_commands, why_not
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.fitting.reading import Row
from svmstudio.session.geometry.view import View
from svmstudio.session.workspace import Workspace

_CHANGES = Change.DATA | Change.RECIPE | Change.OUTCOME | Change.SELECTION | Change.AIDS
_CHANGES |= Change.VIEW | Change.VIEWPORT
_NO_FIT = "There is no fitted boundary to explain yet."
_WAITING = "Working it out…"


class Overlaying:
    """Overlays go by their names in the settings, and the pinned boundary by "pinned".

    Change.SKETCH is emitted when a note changes. `radius` gives the size in pixels of a plain
    point among so many.
    """

    def __init__(self, workspace: Workspace, radius: Callable[[int], float]) -> None:
        self._workspace, self._radius_among = workspace, radius
        self._slot, self._editor, self._aids = workspace.slot, workspace.editor, workspace.aids
        self._plane, self._selection = workspace.viewing.plane, workspace.editor.selection
        self._pinned: Document | None = None
        self._pinned_fit: Fit | None = None
        self._settled: SVMFitted | None = None
        self._memos: dict[str, Memo] = defaultdict(Memo)
        self._workers: dict[str, AidWorker[Drawn]] = {}
        events = workspace.events
        self._calibration = AidWorker(
            events, "calibration", Change.OUTCOME, self._plan_calibration, self._calibrated
        )
        # This comes first, so that no worker starts work on what it is about to clear.
        events.watch(_CHANGES, self._follow)
        plans: dict[str, Plan[Drawn]] = {
            "contributions": self._plan_contributions,
            "without": self._plan_without,
            "pinned": self._plan_pinned,
            "machines": self._plan_machines,
            "folds": self._plan_folds,
            "probability": self._plan_probability,
            "bayes": self._plan_bayes,
            "normal": lambda: partial(draw_normal, self._subject),
            "slack": lambda: partial(draw_slack, self._subject, self._radius),
            "alpha": lambda: partial(draw_alpha, self._subject, self._radius),
            "hulls": self._plan_hulls,
        }
        for name, plan in plans.items():
            changes = _CHANGES | Change.READING if name == "contributions" else _CHANGES
            checked, show = partial(self._plan, name, plan), partial(self._show, name)
            self._workers[name] = AidWorker(events, name, changes, checked, show)
        events.watch(Change.DATA | Change.VIEW, self._follow_rows)
        self._follow()

    @property
    def active(self) -> list[str]:
        return [name for name, worker in self._workers.items() if worker.active]

    def drawn(self, name: str) -> Drawn | None:
        return self._workers[name].result

    def note(self, name: str) -> str:
        """What an active overlay shows, or why it shows nothing."""
        worker = self._workers[name]
        return worker.result.note if worker.result else worker.problem or _WAITING

    def refuses(self, name: str) -> bool:
        return self._workers[name].problem is not None

    def why_aside(self, name: str) -> str:
        """Empty if the overlay applies to the model."""
        command = declared_commands().get(name)
        return why_not(command, self._editor.document) if command else ""

    @property
    def machine(self) -> int | None:
        """The machine that the overlays are about, unless that is all of many."""
        fit, chosen = self._slot.fit, self._aids.chosen[Overlays]
        count = len(fit.model.pairs) if fit and fit.model else 0
        if count == 1:
            return 0
        known = chosen.machine is not None and chosen.machine < count
        return chosen.machine if known and "machines" in chosen.shown else None

    # Following

    def _follow(self) -> None:
        plane, pinned = self._workspace.viewing.plane, self._aids.pinned
        # A picture of another plane, selection or pin must not stand in while work goes on.
        outdated = set() if plane.continues(self._plane) else set(self._workers)
        if not np.array_equal(self._editor.selection, self._selection):
            outdated.add("without")
        if pinned != self._pinned:
            outdated.add("pinned")
            self._pinned_fit = None
        self._plane, self._selection, self._pinned = plane, self._editor.selection, pinned
        if self._pinned_fit is None and self._slot.up_to_date and self._editor.document == pinned:
            self._pinned_fit = self._slot.fit
        wanted = {*self._aids.chosen[Overlays].shown, *(["pinned"] if pinned else [])}
        for name in self._memos.keys() - wanted:
            del self._memos[name]
        if "probability" not in wanted:
            self._settled = None
        self._calibration.set_active("probability" in wanted)
        for name, worker in self._workers.items():
            if name in outdated:
                worker.set_active(False)
            worker.set_active(name in wanted)

    def _show(self, name: str) -> None:
        drawn, rows = self.drawn(name), self._editor.document.visible.dataset
        if drawn is None and name not in self._aids.sketches:
            self._editor.events.emit(Change.SKETCH)
            return
        plane = self._workspace.viewing.plane
        places = plane.locate(rows) if drawn and drawn.on_rows else np.empty((0, 2))
        self._aids.draw(name, drawn.sketch(rows.row_ids, places) if drawn else None)

    def _follow_rows(self) -> None:
        for name, worker in self._workers.items():
            if worker.result and worker.result.on_rows:
                self._show(name)

    def _calibrated(self) -> None:
        if worker := self._workers.get("probability"):
            worker.refresh()

    # What there is to work on

    @property
    def _fitted(self) -> Fitted:
        if self._slot.outcome and not (self._slot.fit and self._slot.fit.model):
            raise SVMStudioError(_NO_FIT)
        return latest_fit(self._slot)

    @property
    def _svm(self) -> SVMFitted:
        return ready(fitted if isinstance(fitted := self._fitted, SVMFitted) else None)

    @property
    def _view(self) -> View:
        return ready(self._slot.live.view)

    @property
    def _subject(self) -> Subject:
        return Subject(self._svm, self._view, self.machine)

    @property
    def _radius(self) -> float:
        return self._radius_among(len(self._editor.document.visible.dataset))

    def _plan(self, name: str, plan: Plan[Drawn]) -> partial[Drawn]:
        if reason := self.why_aside(name):
            raise SVMStudioError(reason)
        return plan()

    def _plan_hulls(self) -> partial[Drawn]:
        if self._workspace.viewing.pending:
            raise NotYet
        return partial(draw_hulls, self._editor.document, self._workspace.viewing.plane)

    def _plan_machines(self) -> partial[Drawn]:
        selection, by_distance = self._editor.selection[:2], self._aids.chosen[Overlays].by_distance
        return partial(draw_machines, self._subject, self._radius, selection, by_distance)

    def _plan_folds(self) -> partial[Drawn]:
        fold, memo = self._aids.chosen[Overlays].fold, self._memos["folds"]
        return partial(draw_folds, self._fitted, self._view, fold, self._radius, memo)

    def _plan_calibration(self) -> partial[Calibration]:
        before, self._settled = self._settled, None
        fitted = self._svm
        self._settled = fitted if fitted.settled else before
        return partial(calibration_of, ready(self._settled))

    def _plan_probability(self) -> partial[Drawn]:
        fitted, calibration = self._fitted, self._calibration.result
        if not isinstance(fitted, SVMFitted):
            if fitted.recipe.learner.needs_calibration and not fitted.model.has_probabilities:
                if fitted.recipe.probability and not fitted.settled:
                    raise NotYet
                raise SVMStudioError("This needs “Calibrate probabilities”, which is under More.")
            calibration = None
        elif fitted.model.sigmoids is not None and (fitted.settled or fitted.is_log_odds):
            calibration = Calibration(fitted, fitted.model.sigmoids)
        elif self._calibration.problem:
            raise SVMStudioError(self._calibration.problem)
        elif calibration is None or not calibration.suits(fitted):
            raise NotYet
        return partial(draw_probability, fitted, self._view, calibration)

    def _plan_bayes(self) -> partial[Drawn]:
        if (sample := self._editor.document.source.sample) is None:
            raise SVMStudioError("The Bayes boundary is known only for generated samples.")
        if reason := why_no_bayes_boundary(sample):
            raise SVMStudioError(reason)
        if not all(axis.title for axis in self._view.plane.axes):
            raise SVMStudioError("The Bayes boundary needs both columns on the axes.")
        fitted, chances = None, "probability" in self._aids.chosen[Overlays].shown
        with suppress(NotYet, SVMStudioError):  # The boundary itself needs no fit.
            fitted = self._fitted
        return partial(draw_bayes, sample, fitted, self._view, chances, self._memos["bayes"])

    def _plan_pinned(self) -> partial[Drawn]:
        pinned, view, now = ready(self._aids.pinned), self._view, self._editor.document
        if not set(pinned.features) <= set(now.features):
            raise SVMStudioError("The pinned model uses columns that this picture does not have.")
        failed = self._slot.outcome and self._slot.outcome.problem
        if self._pinned_fit is None and pinned == now and not failed:
            raise NotYet  # The live fit is about to supply it.
        apart = differences(pinned.recipe, now.recipe)
        return partial(draw_pinned, pinned, self._pinned_fit, apart, view, self._memos["pinned"])

    def _plan_without(self) -> partial[Drawn]:
        fitted, ids = self._fitted, self._editor.selection
        if not len(ids):
            raise SVMStudioError("Select a point to see the boundary without it.")
        return partial(draw_without, fitted, self._view, ids, self._memos["without"])

    def _plan_contributions(self) -> partial[Drawn]:
        subject, dataset, ids = self._subject, self._editor.dataset, self._editor.selection
        if reading := self._slot.reading:
            return partial(draw_contributions, subject, reading.row or reading.place)
        if len(ids) != 1:
            raise SVMStudioError("Point at the canvas, or select one point, to see the terms of f.")
        row = Row(dataset, int(dataset.row_ids.searchsorted(ids[0])))
        return partial(draw_contributions, subject, row)


def draw_in_figure(workspace: Workspace, radius: Callable[[int], float]) -> None:
    """With no strip, a notice says why an overlay is left out."""
    overlaying = Overlaying(workspace, radius)
    workspace.events.add_notices(
        lambda: (
            Notice("overlay_not_drawn", f"An overlay is left out. {overlaying.note(name)}", "info")
            for name in filter(overlaying.refuses, overlaying.active)
        )
    )
