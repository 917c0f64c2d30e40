"""A model that follows the edits: its fit and picture, and what is worked out from them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from svmstudio.core.errors import Notice
from svmstudio.core.phrases import quote
from svmstudio.data.read.subjects import group_notices
from svmstudio.data.timeline import time_notices
from svmstudio.learners.learner import Fit, Recipe
from svmstudio.learners.target import RESET
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.editor import Editor
from svmstudio.session.fitting.diagnosis import Diagnosis
from svmstudio.session.fitting.inquiry import Inquiry
from svmstudio.session.fitting.live import LiveFit, Outcome
from svmstudio.session.fitting.preview_boundary import PreviewBoundary
from svmstudio.session.fitting.reading import Reading, Row, read_model
from svmstudio.session.geometry.view import Plane


class ModelSlot:
    """The chosen model, whichever that is, or one of those shown beside it: see `Slots`.

    `outcomes` is the change that it emits for a new fit or picture: the panels and the aids follow
    the chosen model, and need not hear of the others.
    """

    def __init__(self, editor: Editor, *, is_chosen: bool) -> None:
        self.editor, self.is_chosen = editor, is_chosen
        self.events = events = editor.events
        self._held = editor.models.chosen if is_chosen else None
        self.outcomes = Change.OUTCOME if is_chosen else Change.BESIDE
        self.live = LiveFit(events.new_lane, self._follow_outcome, events.report)
        self._probe = Inquiry[Reading](events, "probing", Change.READING)
        self.preview_boundary = PreviewBoundary(events)
        self.diagnosis = Diagnosis(events)
        if is_chosen:
            events.watch(Change.DATA | Change.RECIPE | Change.OUTCOME, self._diagnose)
        self.watch(Change.DRAG_END, self._complete)

    @property
    def in_use(self) -> bool:
        return self._held is not None

    @property
    def model_id(self) -> int:
        """Out of use it is the chosen model's: its own may be gone, while Qt's events go on."""
        return self.editor.models.chosen if self._held is None else self._held

    @property
    def document(self) -> Document:
        """The Document that stands, with this slot's recipe."""
        document = self.editor.document
        return document if self.is_chosen else document.for_model(self.model_id)

    @property
    def name(self) -> str:
        return self.editor.models.names[self.model_id]

    @property
    def has_company(self) -> bool:
        return len(self.editor.models.shown) > 1

    @property
    def reading(self) -> Reading | None:
        return self._probe.answer

    @property
    def outcome(self) -> Outcome | None:
        """The newest result. During a drag it may belong to a slightly older Document."""
        return self.live.outcome

    @property
    def fit(self) -> Fit | None:
        return self.outcome.fit if self.outcome else None

    @property
    def up_to_date(self) -> bool:
        """Whether `fit` is final, on all training rows, and for the Document that stands."""
        outcome = self.outcome
        if outcome is None or outcome.sampled:
            return False
        return outcome.settled and outcome.document == self.document

    @property
    def awaits_learner(self) -> bool:
        """Whether the newest result is still that of the classifier chosen before."""
        shown = self.outcome.document.recipe.learner if self.outcome else None
        return shown is not None and shown.name != self.document.recipe.learner.name

    def notices(self) -> Iterator[Notice]:
        """Those that stand for as long as their cause does."""
        document, outcome = self.document, self.outcome
        if self.live.forecast:
            yield self.live.forecast
        if outcome and outcome.problem:
            yield Notice("fit_failed", outcome.problem, "error")
        if outcome and outcome.fit:
            passing = "stopped_early" if outcome.unfinished else None
            yield from (notice for notice in outcome.fit.notices if notice.code != passing)
            if (model := outcome.fit.model) and model.threshold:
                target = outcome.document.recipe.target
                name = quote(model.classes[document.validation.positive_in(model.classes)])
                why = f"chosen for {target.words}, with {name} positive" if target else "moved"
                message = (
                    f"The threshold is {why}: {quote(model.classes[1])} is predicted where "
                    f"f > {model.threshold:.3g}, not where f > 0."
                )
                if outcome.settled or not target:  # Until then it is the last fit's.
                    yield Notice("threshold", message, "info", RESET)
        if (table := document.source.table) is not None:
            group, time = document.validation.group, document.validation.time
            yield from group_notices(document.source.subjects, group, timed=time is not None)
            yield from time_notices(table, time)
            # The fit counts the rows with no label too, and its count follows the user's edits.
            fitted = outcome is not None and outcome.fit is not None
            yield from (n for n in table.notices if not (fitted and n.code == "rows_without_label"))

    def preview(self, recipe: Recipe | None) -> None:
        """Draw this recipe's boundary over the model's, until None or the next edit removes it."""
        if recipe is None or (view := self.live.view) is None:
            self.preview_boundary.clear()
        else:
            self.preview_boundary.request(replace(self.document, recipe=recipe), view)

    def probe(
        self, plane: Plane, place: tuple[float, float] | None, row: Row | None = None
    ) -> None:
        """Ask the model about a place, or the row there. The answer arrives as `reading`."""
        fit, document = self.fit, self.document
        if place is None or fit is None or fit.model is None:
            self._probe.clear()
        else:
            self._probe.ask(lambda job: read_model(fit, document, plane, place, row))

    def watch(self, changes: Change, listener: Callable[[], None]) -> None:
        """As `Events.watch`, but only while the slot is in use."""
        self.events.watch(changes, lambda: listener() if self.in_use else None)

    def hold(self, model_id: int | None, live: LiveFit) -> None:
        """Take over a model with its work, or with None go out of use."""
        self.live, live.on_change = live, self._follow_outcome
        if model_id != self._held:
            self._held = model_id
            self._probe.forget()
            self.preview_boundary.clear()
            self.diagnosis.notices = []

    def clear(self) -> None:
        """Other rows or columns have come, to which nothing so far applies."""
        self._probe.clear()
        self.live.cancel(keep_picture=False)

    def refit(self) -> None:
        self.preview_boundary.clear()
        self.live.request(self.document, dragging=self.editor.dragging)

    def _follow_outcome(self) -> None:
        self._complete()
        self.events.emit(self.outcomes)
        if self.outcome is not None and self.outcome.settled:
            self.events.throttled.catch_up()

    def _complete(self) -> None:
        if not self.editor.dragging:
            self.live.complete(self.document)

    def _diagnose(self) -> None:
        self.diagnosis.follow(self.document, self.fit, up_to_date=self.up_to_date)
