"""Moves one setting along its range. Each frame is an edit, fitted like any other."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from svmstudio.aids.play.settings import Play
from svmstudio.aids.shared.aid_worker import AidWorker, ready
from svmstudio.aids.shared.wording import figure, setting_text, sliders_of
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.settings import Span
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.kernels.kernels import KERNELS, Bump
from svmstudio.learners.svm.learner import SVM, if_svm, svm_of
from svmstudio.learners.training import Training
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.geometry.view import Range
from svmstudio.session.views.captions import describe_shortfall

# It divides any range of up to six decades so that each power of ten is a frame.
_INTERVALS = 60
_SYMBOLS = {"C": r"\cost", "gamma": "γ"}


class Sweeping:
    """`made` is the Document of the last frame, to tell it from the user's edits."""

    seconds = 0.11

    def __init__(self, slot: ModelSlot, aids: Aiding, on_change: Callable[[], None]) -> None:
        self._slot, self._aids = slot, aids
        self.made: Document | None = None
        changes = Change.DATA | Change.RECIPE | Change.AIDS
        self._suited = AidWorker(slot.events, "sweep's range", changes, self._plan, on_change)

    def set_active(self, active: bool) -> None:
        self._suited.set_active(active)

    @property
    def subjects(self) -> dict[str, str]:
        """The settings that can be swept, with their titles."""
        learner = self._slot.editor.recipe.learner
        titles = {name: each.shown_label or name for name, each in sliders_of(learner).items()}
        if isinstance(learner, SVM):
            symbols = {name: plain(symbol) for name, symbol in _SYMBOLS.items()}
            return symbols | titles | symbols
        return titles

    @property
    def subject(self) -> str:
        chosen = self._aids.chosen[Play].subject
        return chosen if chosen in self.subjects else next(iter(self.subjects), "")

    @property
    def typed_ends(self) -> tuple[float | None, float | None]:
        play = self._aids.chosen[Play]
        return (play.start, play.stop) if play.subject == self.subject else (None, None)

    @property
    def ends(self) -> Range | None:
        (start, stop), span = self.typed_ends, self._span
        if span is None:
            return None
        return span.low if start is None else start, span.high if stop is None else stop

    @property
    def _span(self) -> Span | None:
        return (self._suited.result or {}).get(self.subject)

    @property
    def values(self) -> list[float]:
        if (ends := self.ends) is None or (span := self._span) is None:
            return []
        spaced = np.geomspace if span.logarithmic and min(ends) > 0 else np.linspace
        between = (float(f"{value:.3g}") for value in spaced(*ends, _INTERVALS + 1))
        inside = (value for value in between if min(ends) < value < max(ends))
        values = [ends[0], *inside, ends[1]]
        return list(dict.fromkeys(map(round, values) if span.whole else values))

    @property
    def value(self) -> float | None:
        """The one in force, which for a budget or an automatic γ is what the fit came to."""
        values, fit = self._slot.editor.recipe.values, if_svm(self._slot.fit)
        value = values.get(self.subject)
        if self.subject == "C" and (values.get("budget") is not None or values.get("nu")):
            value = fit and fit.cost
        elif value == "scale":
            value = fit and fit.gamma
        return value if isinstance(value, int | float) else None

    @property
    def last(self) -> int:
        return max(len(self.values) - 1, 0)

    @property
    def position(self) -> int:
        values, value = self.values, self.value
        if not values or value is None:
            return 0
        value = min(max(value, min(values)), max(values))
        scale = np.log if min(values) > 0 else np.asarray
        return int(np.abs(scale(values) - scale(value)).argmin())

    @property
    def ready(self) -> bool:
        slot = self._slot
        return slot.up_to_date and not any(lane.busy for lane in slot.live.lanes)

    @property
    def problem(self) -> str | None:
        return self._suited.problem

    @property
    def caption(self) -> str:
        learner, subject, value = self._slot.editor.recipe.learner, self.subject, self.value
        if not (isinstance(learner, SVM) and subject in _SYMBOLS):
            return setting_text(learner, subject) if subject else "Sweep"
        return f"{plain(_SYMBOLS[subject])} = {'?' if value is None else figure(value, 4)}"

    @property
    def note(self) -> str:
        outcome, fit = self._slot.outcome, self._slot.fit
        if outcome is None or fit is None:
            return outcome.problem or "" if outcome else ""
        if outcome.unfinished or outcome.sampled:
            return "Solving…"
        if (shortfall := describe_shortfall(fit)) or fit.model is None:
            return shortfall
        errors = f"{fit.misclassified.sum():,} misclassified"
        if (solved := if_svm(fit)) and outcome.document.recipe.values["loss"] != "logistic":
            return f"{errors}, {solved.support_count:,} support vectors"
        return errors

    def go(self, position: int) -> None:
        """All the frames in a row are one step of undo, whatever else the mouse does meanwhile."""
        if not (values := self.values):
            return
        editor, value = self._slot.editor, values[min(max(position, 0), len(values) - 1)]
        recipe = editor.recipe.changed(**{self.subject: value})
        self.made = frame = replace(editor.document, recipe=recipe)
        label = f"sweep {self.subjects[self.subject]}"
        if frame != editor.document and editor.history.undo_label == label:
            editor.history.undo()
            if editor.document == frame:
                editor.history.redo()
                editor.undo()
        editor.edit(frame, label)

    def after(self, position: int) -> int:
        return position + 1

    def _plan(self) -> partial[dict[str, Span]]:
        document, subject = self._slot.editor.document, self.subject
        learner = document.recipe.learner
        if not subject:
            raise SVMStudioError(f"{learner.title} has no slider to sweep.")
        if not (isinstance(learner, SVM) and subject in _SYMBOLS):
            span = ready(sliders_of(learner)[subject].span)
            for end in (end for end in self.typed_ends if end is not None):
                document.recipe.changed(
                    **{subject: round(end) if span.whole else end}
                )  # may refuse
            return partial(_as_declared, subject, span)
        if learner.why_idle(subject) and subject == "gamma":
            raise SVMStudioError("This kernel has no γ to sweep. RBF has one.")
        # The range must not depend on what the sweep itself changes.
        recipe = document.recipe.changed(C=1.0, gamma=1.0, budget=None)
        return partial(_suited_ranges, replace(document, recipe=recipe))


def _as_declared(subject: str, span: Span, task: Task) -> dict[str, Span]:
    return {subject: span}


def _suited_ranges(document: Document, task: Task) -> dict[str, Span]:
    """Those with which a search begins."""
    training = Training.of_dataset(document.visible.training, document.recipe)
    if len(training.classes) < 2 or not training.points.shape[1]:
        raise SVMStudioError("A sweep needs points of two classes, and a column that varies.")
    ranges = document.recipe.learner.search_ranges(training, "auto", task)
    costs, searched = ranges["C"].values, ranges["gamma"].values if "gamma" in ranges else (1.0,)
    # A search stops short of the γ at which each point has an island of its own.
    further = 10 if issubclass(KERNELS.get(svm_of(document.recipe).kernel, object), Bump) else 1
    gammas = [float(f"{further * gamma:.3g}") for gamma in searched]
    both = {"C": costs, "gamma": gammas}
    return {name: Span(each[0], each[-1], _INTERVALS, True) for name, each in both.items()}
