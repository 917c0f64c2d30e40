"""The search as the window holds it: its plan, its map, and what follows from them."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from svmstudio.analysis.scorers import METRICS
from svmstudio.analysis.search import Candidate, Cell, Plan, SearchResult, refine_within, widen
from svmstudio.analysis.search.followups import with_logistic
from svmstudio.analysis.search.grid import Box
from svmstudio.analysis.search.kernel_ranking import (
    Entry,
    compare_kernels,
    with_kernel_of,
)
from svmstudio.analysis.search.remarks import describe, remarks
from svmstudio.analysis.search.rounds import search_study
from svmstudio.analysis.search.study import Study
from svmstudio.core.errors import Fix, Notice
from svmstudio.core.settings import settings_of
from svmstudio.core.tasks import Task
from svmstudio.learners.learner import Learner, Recipe
from svmstudio.session.change import Change
from svmstudio.session.document import Document, Source
from svmstudio.session.fitting.scores import Scores
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.pages.analysis import Analysis

_APPLY_ANYWAY = "Apply it anyway"


class Tuning:
    def __init__(self, slot: ModelSlot, scores: Scores) -> None:
        self.scores = scores
        self._slot, self._editor, self._events = slot, slot.editor, slot.events
        self.plan = Plan()
        self._plans: WeakKeyDictionary[Source, Plan] = WeakKeyDictionary()
        self._analyses: list[Analysis[Any]] = []
        self.map: Analysis[SearchResult] = self.new_analysis("search")
        self.comparison: Analysis[tuple[Entry, ...]] = self.new_analysis("comparison")
        self.batch = self.map.batch
        self.searched = self.compared = self._editor.document
        self._source = self._editor.document.source
        self._events.add_notices(self._notices)
        self._events.watch(Change.PLANE, self._forget_other_data, at_once=True)
        self._events.watch(Change.TUNING | Change.RECIPE | Change.OUTCOME, self._note_tuned)

    def new_analysis(self, name: str) -> Analysis[Any]:
        """One that counts among `running`."""
        self._analyses.append(Analysis(self._editor, name))
        return self._analyses[-1]

    # State

    @property
    def result(self) -> SearchResult | None:
        return self.map.result

    @property
    def stale(self) -> str | None:
        """What has changed since the map was made, if anything that it depends on has."""
        return _difference(self.searched, self._editor.document) if self.result else None

    @property
    def other_owner(self) -> int | None:
        """The id of the listed model that the map is of, if it is not of the chosen one."""
        models, searched = self._editor.models, self.searched
        fitting = [m.id for m in models if not m.earlier and _are_alike(m.recipe, searched.recipe)]
        if self.result is None or not fitting or models.chosen in fitting:
            return None
        return searched.models.chosen if searched.models.chosen in fitting else fitting[0]

    @property
    def remarks(self) -> tuple[Notice, ...]:
        """What the map says, while it is complete and up to date."""
        result = self.result
        if result is None or not result.finished or self.batch.running or self.stale:
            return ()
        return remarks(result)

    @property
    def running(self) -> list[Analysis[Any]]:
        return [analysis for analysis in self._analyses if analysis.batch.running]

    @property
    def comparison_stale(self) -> bool:
        now = self._editor.document
        recipe = with_kernel_of(now.recipe, self.compared.recipe)
        return _difference(replace(self.compared, recipe=recipe), now) is not None

    @property
    def current(self) -> Candidate | None:
        """Where the sliders stand on the map. A hard margin or another model is nowhere on it."""
        recipe, fit = self._editor.recipe, self._slot.fit
        if self.result is None or _kept(recipe.learner) != _kept(self.result.study.recipe.learner):
            return None
        axes, values = self.result.grids[0].axes, []
        for axis in axes:
            value = recipe.values[axis.name]
            if isinstance(value, str) or recipe.learner.why_idle(axis.name):
                value = fit.derived.get(axis.name, value) if fit else value
            if math.isnan(axis.place(value)):
                return None
            values.append(value)
        return Candidate.on(axes, values)

    @property
    def focus(self) -> Cell | None:
        """The cell that the sliders are on, or else the best."""
        if self.result is None:
            return None
        applied = self.current and self.result.by_setting.get(self.current)
        return applied if applied and applied.scored else self.result.best

    # Actions

    def start(self) -> None:
        """Search by the plan, and apply the best cell unless the work has changed meanwhile."""
        document, plan = self._editor.document, self.plan
        self.show_map(None, document)
        self._run(lambda task: search_study(_study(document, plan), task), apply=True)

    def widen(self) -> None:
        if result := self.result:
            self._run(lambda task: widen(result, task), apply=True)

    def refine(self, box: Box) -> None:
        if result := self.result:
            self._run(lambda task: refine_within(result, box, task), apply=False)

    def compare(self) -> None:
        document, plan = self._editor.document, self.plan
        self.show_ranking(None, document)
        self.comparison.start(
            "Comparing kernels", lambda task: compare_kernels(_study(document, plan), task)
        )

    def cancel(self) -> None:
        for analysis in self.running:
            analysis.batch.cancel()

    def adopt(self, entry: Entry) -> None:
        """Apply a compared kernel at its best, and show its map."""
        if entry.result is not None:
            before = self.compared.recipe
            recipe = before.changed(**_changes(entry.result, entry.result.winner, before))
            self.show_map(entry.result, replace(self.compared, recipe=recipe))
            self.apply(entry.result.winner)

    def apply(self, cell: Cell) -> None:
        if self.result is not None:
            id = self._editor.models.chosen if (other := self.other_owner) is None else other
            before = self._editor.models[id].recipe
            self._editor.apply_search(_changes(self.result, cell, before), id)

    def preview(self, cell: Cell | None) -> None:
        recipe = None
        if (
            self.result is not None
            and cell is not None
            and cell.scored
            and self.other_owner is None
        ):
            before = self._editor.recipe
            recipe = before.changed(**_changes(self.result, cell, before))
        self._slot.preview(recipe)

    def remedy(self, fix: Fix) -> None:
        """Carry out a notice's fix."""
        if self.result and fix.label == _APPLY_ANYWAY:
            self.apply(self.result.winner)
            return
        self._editor.apply_fix(fix)
        if fix.action == "search":
            self.start()
        elif fix.action == "widen":
            self.widen()

    def _run(self, work: Callable[[Task], SearchResult], *, apply: bool) -> None:
        document = self._editor.document

        def finish(result: SearchResult) -> None:
            unchanged = self._editor.document == document and not self.stale
            if apply and unchanged and result.beats_guessing and not result.winner.one_class:
                self.apply(result.winner)
            if apply and result.beats_guessing:
                self._events.remark(_announcement(result, document.recipe, unchanged=unchanged))
            self._events.emit(Change.MESSAGES)

        self.map.start("Searching", lambda task: with_logistic(work(task), task), finish)
        self._events.emit(Change.MESSAGES)

    def show_map(self, result: SearchResult | None, document: Document) -> None:
        self.searched = document
        self.map.show(result)

    def show_ranking(self, entries: tuple[Entry, ...] | None, document: Document) -> None:
        self.compared = document
        self.comparison.show(entries)

    @property
    def _is_near_best(self) -> bool:
        result = None if self.stale else self.result
        return bool(result and result.finished and self.current in result.near_best)

    def _note_tuned(self) -> None:
        if self._is_near_best:
            self.scores.note_tuned(self._editor.recipe.learner)

    def _notices(self) -> list[Notice]:
        found = self.remarks
        settled = {notice.code for notice in found}
        if self._is_near_best:  # The search has tried what these would suggest.
            settled |= {"no_better_than_guessing", "baseline_better", "overfit"}
        # A poor score needs no notice of its own where its cause has one.
        diagnosed = self._slot.diagnosis.notices or self.scores.notices
        return [*found, *(n for n in diagnosed if n.code not in settled)]

    def _forget_other_data(self) -> None:
        before, source = self._source, self._editor.document.source
        if source is before:
            return
        self._plans[before], self._source = self.plan, source
        # Ranges suit the data that they were typed for. Undo brings them back with it.
        same_shape = source.sample and before.sample and source.sample.name == before.sample.name
        same_data = same_shape or source.has_cells_of(before)
        self.plan = self._plans.get(source, self.plan if same_data else Plan())
        self.map.show(None)
        self.comparison.show(None)


def _study(document: Document, plan: Plan) -> Study:
    plan = plan.for_learner(document.recipe.learner)
    return Study.of(document.dataset, document.recipe, plan, document.validation)


def _changes(result: SearchResult, cell: Cell, before: Recipe) -> dict[str, Any]:
    """A threshold's number suits only the model that it was set for. A target suits any."""
    recipe = result.study.recipe.changed(**cell.setting.values)
    return {"learner": recipe.learner} | ({} if before.target else {"threshold": recipe.threshold})


def _difference(then: Document, now: Document) -> str | None:
    if then.dataset is not now.dataset or then.test is not now.test:
        return "data"
    old, new = then.validation, now.validation
    if not METRICS[new.metric].needs_positive:
        old = replace(old, positive=new.positive)
    if old != new:
        return "validation"
    return None if _are_alike(then.recipe, now.recipe) else "model"


def _are_alike(one: Recipe, other: Recipe) -> bool:
    """Whether a search of either would give the same map."""
    return _kept(one) == _kept(other) and _kept(one.learner) == _kept(other.learner)


def _kept(part: Recipe | Learner) -> tuple[type, dict[str, Any]]:
    """All but the settings that a search tries out, and those that cannot change its scores."""
    free = {name for name, setting in settings_of(part).items() if setting.in_search != "kept"}
    return type(part), {k: value for k, value in vars(part).items() if k not in {*free, "learner"}}


def _announcement(result: SearchResult, before: Recipe, *, unchanged: bool) -> Notice:
    found = (
        f"Best of {len(result.cells)} settings in {len(result.study.splits)}-fold "
        f"cross-validation: {describe(result.winner, result)}. The winner's score is optimistic."
    )
    rivals = {"hard": "the hard margin", "budget": "the slack budget", "nu": "ν"}
    if replaced := rivals.get(getattr(before.learner, "margin", "")):
        found += f" Its cost takes the place of {replaced}."
    if before.target:
        found += f" It was scored at threshold 0, and keeps your {before.threshold_words}."
    elif before.threshold:
        found += " It was scored at threshold 0, which takes the place of yours."
    if unchanged and not result.winner.one_class:
        return Notice("search_applied", found, "info")
    cause = "it predicts one class" if unchanged else "you made changes during the search"
    return Notice(
        "search_stale",
        f"{found} It was not applied, because {cause}.",
        "info",
        Fix(_APPLY_ANYWAY, _changes(result, result.winner, before)),
    )
