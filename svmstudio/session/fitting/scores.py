"""Keeps the score on unseen rows of each model, working in the background once the hand rests."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from svmstudio.analysis.diagnose import beside_baselines
from svmstudio.analysis.overfitting import learnt_by_heart
from svmstudio.analysis.unseen import Score, Tester
from svmstudio.core import parallel
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.learners.learner import Fit, Learner, Recipe, Status
from svmstudio.session.change import Change
from svmstudio.session.document import Document, Source
from svmstudio.session.fitting.scored import Scored
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.jobs.lanes import Job

# How long a held mouse must rest, and for how many states of the rows Undo finds the scores.
_REST_SECONDS, _STATES_KEPT = 0.3, 8
# What the notices are about, and whether the fit's own diagnosis had found a fault.
_Judged = tuple[Tester, Recipe, bool]


class Scores:
    """The slot's recipe is scored and judged first, and then the others of the list.

    Nothing is worked out until something that shows it says so with `want`.
    """

    def __init__(self, slot: ModelSlot) -> None:
        self.slot, self._editor, self._events = slot, slot.editor, slot.events
        self.notices: list[Notice] = []
        self._lane = self._events.new_lane("score")
        self.wanted = False
        self._document = self._editor.document
        self._testers: deque[Tester] = deque(maxlen=_STATES_KEPT)
        self._tuned: WeakKeyDictionary[Source, frozenset[Learner]] = WeakKeyDictionary()
        # The latest score, and whose it is. It stands in until that model's next is there.
        self._last: tuple[object, Score] | None = None
        self._judged: _Judged | None = None
        self._running: tuple[Any, ...] | None = None
        self._events.watch(Change.DATA | Change.RECIPE, self._follow_edit)
        self._events.watch(Change.OUTCOME | Change.MODELS | Change.MESSAGES, self.follow)

    @property
    def tester(self) -> Tester:
        """That of the rows and the Validation that stand."""
        if self._editor.document is not self._document or not self._testers:
            self._turn_to(self._editor.document)
        return self._testers[-1]

    def of(self, recipe: Recipe) -> Scored:
        """What is known now. It starts no work."""
        found = self.tester.known(recipe)
        if stale := found is None:
            earlier = (tester.known(recipe) for tester in reversed(self._testers))
            found = next((each for each in earlier if isinstance(each, Score)), None)
            if recipe == self.slot.document.recipe:
                found = self._stand_in() or found
        tuned = (
            recipe.learner in self.tuned_on(self._document.source) or recipe.fixed_threshold != 0
        )
        return Scored(found, self._editor.document, stale, tuned)

    def want(self, wanted: bool) -> None:
        if wanted != self.wanted:
            self.wanted = wanted
            self._events.emit(Change.SCORE)
        self.follow()

    def tuned_on(self, source: Source) -> frozenset[Learner]:
        return self._tuned.get(source, frozenset())

    def note_tuned(self, *learners: Learner) -> None:
        """Their settings were chosen for doing well on these rows, which flatters their scores."""
        source = self._editor.document.source
        if not (known := self.tuned_on(source)).issuperset(learners):
            self._tuned[source] = known.union(learners)
            self._events.emit(Change.SCORE)

    def follow(self) -> None:
        """Turn to the first thing that is not known yet."""
        slot, tester, recipe = self.slot, self.tester, self.slot.document.recipe
        if not (self.wanted and slot.up_to_date):
            return self._stop()
        if (fit := slot.fit) and fit.model:
            if tester.known(recipe) is None:
                return self._run(Tester.score, self._show_score, recipe, model=fit.model)
            explained = bool(slot.diagnosis.notices)
            if self._judged != (judged := (tester, recipe, explained)):
                show = partial(self._show_notices, judged)
                return self._run(_judge, show, recipe, fit=None if explained else fit)
        elif self.notices:
            return self._show_notices(None, [])
        for other in (listed.recipe for listed in self._editor.models):
            if other != recipe and tester.known(other) is None:
                return self._run(Tester.score, self._show_score, other)
        return self._stop()

    @property
    def _chosen(self) -> tuple[int, str]:
        return self._editor.models.chosen, self._editor.recipe.learner.name

    def _stand_in(self) -> Score | str | None:
        if self.slot.up_to_date and not (self.slot.fit and self.slot.fit.model):
            return "There is no model to score."
        return self._last[1] if self._last and self._last[0] == self._chosen else None

    def _turn_to(self, document: Document) -> None:
        if document.source is not self._document.source:
            self._last = self._judged = None
            self._testers.clear()
        if document.models.chosen != self._document.models.chosen:
            self._last = None
        self._document = document
        wanted = document.visible.dataset, document.validation
        tester = next((t for t in self._testers if (t.dataset, t.validation) == wanted), None)
        if tester is not None:
            self._testers.remove(tester)
        elif self._testers and self._testers[-1].is_unused:  # such as that of one frame of a drag
            self._testers.pop()
        self._testers.append(tester or Tester(*wanted, document.source.sample))

    def _follow_edit(self) -> None:
        self._show_score()
        if not (self._judged and self._judged[1] == self.slot.document.recipe):
            self._show_notices(None, [])  # Their fixes are for other settings.

    def _run(
        self, work: Callable[..., object], show: Callable[[Any], None], recipe: Recipe, **given: Any
    ) -> None:
        tester, dragging = self.tester, self._editor.dragging

        def run(job: Job) -> None:
            parallel.step_back()
            job.rest(_REST_SECONDS if dragging else 0)
            job.check()
            # One core is left to whatever the user does next.
            with parallel.single_threaded_blas(), parallel.one_of(2):
                self._events.post(partial(finish, job, work(tester, recipe, job, **given)))

        def finish(job: Job, found: object) -> None:
            if not job.cancelled:
                self._running = None
                show(found)
            elif work is Tester.score:  # The tester knows it now, so no other job would show it.
                self._events.soon(self._show_score)

        if self._running != (running := (work, tester, recipe, given)):
            self._lane.cancel()
            self._running = running
            self._lane.submit(run, self._events.report)

    def _stop(self) -> None:
        self._lane.cancel()
        self._running = None

    def _show_score(self, _: object = None) -> None:
        recipe = self.slot.document.recipe
        if (found := self.tester.known(recipe)) is not None:
            self._last = (self._chosen, found) if isinstance(found, Score) else None
        self.follow()
        self._events.emit(Change.SCORE)

    def _show_notices(self, judged: _Judged | None, notices: list[Notice]) -> None:
        self._judged = judged
        if notices != self.notices:
            self.notices = notices
            self._events.emit(Change.MESSAGES)
        self.follow()


def _judge(tester: Tester, recipe: Recipe, task: Task, fit: Fit | None) -> list[Notice]:
    """There is no `fit` if the cause of a poor score has a notice already."""
    if fit is None or isinstance(tester.known(recipe), str):
        return []
    with suppress(SVMStudioError):  # A part of the rows may be unfit where the whole is not.
        if notice := learnt_by_heart(tester, recipe, fit, task):
            return [notice]
    return [] if fit.status is Status.stopped_early else beside_baselines(tester, recipe, task)
