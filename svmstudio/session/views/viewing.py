"""Which plane the canvas shows. None of this is in the Document, so none of it refits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.data.table.edits import look_up
from svmstudio.learners.predictor import Predictor
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.editor import Editor
from svmstudio.session.fitting.slots import Slots
from svmstudio.session.geometry.slices import Slice
from svmstudio.session.geometry.stored_plane import NoSlice
from svmstudio.session.geometry.view import Axis, Look, Plane, PlaneKind, Points, Viewport
from svmstudio.session.jobs.lanes import Job
from svmstudio.session.views.stored_survey import StoredSurvey
from svmstudio.session.views.survey import Agreement, Bearing, Survey, bearing_of

# How long a slider of the slice must rest before the agreement is measured.
_REST_SECONDS = 0.1


@dataclass(frozen=True)
class Lens:
    """What the user has asked for. With no `kind`, the clearest view is still to be chosen.

    `axes` and `held` may name columns that the model has since lost. `through` is the row that
    the held values came from. `bearing` is that of the projection last shown.
    """

    kind: PlaneKind | None = None
    axes: tuple[str, ...] = ()
    held: Mapping[str, float] = field(default_factory=dict)
    through: int | None = None
    bearing: Bearing = field(default_factory=dict, compare=False)

    def slice_of(self, document: Document, unread: frozenset[str] = frozenset()) -> Slice:
        """The columns that the fit has left `unread` are the last to be put on an axis."""
        if document.dataset.stored_column:
            return NoSlice((Axis(), Axis()))
        profiles, features = document.source.profiles, document.features
        ranked = sorted(features, key=lambda name: (name in unread, -profiles[name].telling))
        names = [name for name in self.axes if name in features]
        wanted = [name for name in ranked if name not in names][: 2 - len(names)]
        names += [name for name in features if name in wanted]
        across, up, *_ = *(profiles[name].axis for name in names), Axis()
        held = {
            profiles[name].axis: self.held.get(name, profiles[name].typical)
            for name in ranked
            if name not in names
        }
        return Slice((across, up), held, equal_axes=document.is_drawing, unread=unread)


@dataclass(frozen=True)
class Appraisal:
    """`better` is another kind of view with its agreement, if this one misleads and one helps."""

    agreement: Agreement | None
    better: tuple[PlaneKind, Agreement] | None = None


class Viewing:
    """Until a projection is ready (`pending`), the points wait on the slice, with no shading.

    Every slot is drawn on the plane, which is measured by the chosen model. That aims it too,
    but while models stand side by side, choosing another leaves it `aimed_by` the one before.
    """

    def __init__(self, editor: Editor, slots: Slots) -> None:
        self._editor, self._events = editor, editor.events
        self._slots, self._slot = slots, slots.chosen
        self._lane = self._events.new_lane("survey")
        self.lens, self.look = Lens(), Look()
        self.slice = self.lens.slice_of(self._editor.document)
        self.plane: Plane = self.slice
        self.pending = not self.slice.is_whole
        self.appraisal: Appraisal | None = None
        self.appraisal_is_stale = False
        self._survey: Survey | None = None
        self._nearness: tuple[NDArray[np.intp], Points] | None = None
        self._wider: tuple[str, ...] | None = None  # the features before "just these two"
        self.aimed_by = self._slot.name
        self._keeps_aim = False
        self._viewport = Viewport()
        self.share_plane()
        self._events.watch(Change.OUTCOME | Change.MODELS | Change.DRAG_END, self.review)

    @property
    def is_narrowed(self) -> bool:
        """Whether the model has only the columns on the axes, though the table has more."""
        profiles = self._editor.document.source.profiles
        return self.slice.is_whole and len(profiles) > len(self.slice.columns)

    def nearness(self, ids: NDArray[np.intp]) -> Points | None:
        """How close these rows are to the slice, if one is shown."""
        if self._nearness is None or self.plane is not self.slice or self.slice.is_whole:
            return None
        return look_up(*self._nearness, ids, 1.0)

    # What the user asks for

    def choose(self, kind: PlaneKind) -> None:
        """From a model on just two columns, this first brings the others back."""
        self.lens = replace(self.lens, kind=kind, bearing={})
        self._events.withdraw_remark("not_editable")
        if self._keeps_aim:
            self.outdate()
            self.review()
        document = self._editor.document
        usable, barred = tuple(document.source.profiles), document.splitting_columns
        wider = tuple(name for name in self._wider or usable if name not in barred)
        if self.slice.is_whole and len(wider) > len(document.features):
            features = None if wider == usable else wider
            self._editor.edit_recipe({"features": features}, "use the other columns again")
        else:
            self._look()

    def narrow(self) -> None:
        self._wider = self._editor.recipe.features
        self._use_only(self.slice.columns)

    def choose_axis(self, axis: int, name: str) -> None:
        names = list(self.slice.columns)
        # Choosing the other axis's column swaps the two.
        names = [names[axis] if other == name else other for other in names]
        names[axis] = name
        if name in self._editor.document.features:
            self._adjust(axes=tuple(names))
        else:
            self._use_only(tuple(names))

    def editable_slice(self) -> Slice | None:
        """The slice, if it is shown. Otherwise the user is told why no point can be placed."""
        if reason := self._editor.dataset.why_no_columns("Adding or moving a point"):
            message = f"{reason} Erasing and relabelling work here."
            self._events.remark(Notice("not_editable", message, "info"))
            return None
        if self.plane is self.slice:
            return self.slice
        message = (
            "Points cannot be added or moved in a projection, where one place stands for many "
            "different rows. Choose the view “Slice” for that. Erasing and relabelling work here."
        )
        self._events.remark(Notice("not_editable", message, "info"))
        return None

    def hold(self, name: str, value: float) -> None:
        self._adjust(held={**self.lens.held, name: value}, through=None)

    def pass_through(self, row_id: int | None) -> None:
        """Hold the other columns at this row's values, or with None at typical ones."""
        dataset, held = self._editor.dataset, {}
        if row_id is not None:
            row = dataset.row_ids.searchsorted(row_id)
            held = {column.name: float(column.values[row]) for column in dataset.columns}
        self._adjust(held=held, through=row_id)

    def restore(self, lens: Lens, look: Look) -> None:
        """Take up a project's view, just after its Document was opened."""
        self.lens = lens
        self.start_over(same_source=True)
        self._events.emit(Change.PLANE | Change.VIEW)
        self.look = look
        self._events.emit(Change.LOOK)

    # Following the Document

    def start_over(self, *, same_source: bool) -> None:
        """The model has other columns, so no plane so far applies."""
        if not same_source:
            self.lens, self._wider = Lens(), None
        self._lane.cancel()
        self._survey = self._nearness = self.appraisal = None
        self._keeps_aim = False
        self.plane = self.slice = self.lens.slice_of(self._editor.document)
        if isinstance(self.slice, NoSlice) and self.lens.kind != "pca":
            self.lens = Lens("direction")
        self.pending = not self.slice.is_whole and self.lens.kind != "slice"
        self.share_plane()

    def share_plane(self) -> None:
        for slot in self._slots:
            slot.live.turn_to(None if self.pending else self.plane)

    def look_at(self, viewport: Viewport) -> None:
        self._viewport = viewport
        for slot in self._slots:
            slot.live.look_at(viewport)

    def follow(self, before: Document) -> None:
        """After an edit, which may have put other models on the canvases."""
        now, plane = self._editor.document, None if self.pending else self.plane
        for live in (slot.live for slot in self._slots if slot.outcome is None):
            live.turn_to(plane)
            live.look_at(self._viewport)
        if now.models.chosen != before.models.chosen:
            before, self.appraisal = replace(before, recipe=now.recipe), None
        is_aimed = self._keeps_aim or not (self.pending or self.appraisal_is_stale)
        self.outdate(keep_aim=is_aimed and len(self._slots) > 1 and now == before)

    def outdate(self, *, keep_aim: bool = False) -> None:
        """The plane stays where it is until the new fit has settled."""
        self._keeps_aim = keep_aim
        if not self.slice.is_whole:
            self._lane.cancel()
            self._survey, self.appraisal_is_stale = None, True

    def review(self) -> None:
        """Aim and measure the view for the newest fit, once it is settled and no drag goes on."""
        outcome = self._slot.outcome
        if self.slice.is_whole or outcome is None or self._editor.dragging:
            return
        if outcome.settled and outcome.document == self._editor.document:
            model = outcome.fit.model if outcome.fit else None
            if self._survey is None or self._survey.model is not model:
                self._follow_chosen_columns(outcome.document, model)
                self._survey = self._new_survey(outcome.document, model)
                self.appraisal_is_stale = True
                self._submit()

    def _follow_chosen_columns(self, document: Document, model: Predictor | None) -> None:
        read = model.preparation.feature_names if model and document.recipe.select else None
        unread = frozenset(document.features).difference(read) if read else frozenset[str]()
        if unread != self.slice.unread:
            was_shown, self.slice = self.plane is self.slice, self.lens.slice_of(document, unread)
            if was_shown and self.pending:
                self.plane = self.slice
            elif was_shown:
                self._turn(self.slice)
            self._events.emit(Change.VIEW)

    def _new_survey(self, document: Document, model: Predictor | None) -> Survey:
        kind = self.lens.kind
        surveying = StoredSurvey if document.dataset.stored_column else Survey
        survey = surveying(document, model, self.plane, {kind: self.lens.bearing} if kind else {})
        if self._keeps_aim:
            survey.keep_earlier()
        return survey

    def _use_only(self, names: tuple[str, ...]) -> None:
        self.lens = replace(self.lens, axes=names)
        self._editor.edit_recipe({"features": names}, "change the columns")

    def _adjust(self, **changes: Any) -> None:
        if isinstance(self.slice, NoSlice):
            return
        self.lens = replace(self.lens, **changes)
        self.slice = self.lens.slice_of(self._editor.document, self.slice.unread)
        if not self.slice.is_whole:
            self.lens = replace(self.lens, kind="slice")
        self._look()

    def _look(self) -> None:
        self._lane.cancel()
        self.appraisal_is_stale = True
        if self.lens.kind == "slice" or self.slice.is_whole:
            self._turn(self.slice)
        self._submit()
        self._events.emit(Change.VIEW)

    def _submit(self) -> None:
        if self.slice.is_whole:
            return
        # While a fit is under way the last one serves, so that a change of view need not wait.
        survey = self._survey
        if survey is None and self._slot.outcome and self._slot.fit:
            survey = self._new_survey(self._editor.document, self._slot.fit.model)
        if survey is not None:
            self._lane.cancel()
            self._lane.submit(partial(self._find, survey, self.lens.kind, self.slice), self._fail)

    # On the worker

    def _find(self, survey: Survey, kind: PlaneKind | None, section: Slice, job: Job) -> None:
        from svmstudio.core.parallel import single_threaded_blas

        with single_threaded_blas():
            plane: Plane = section
            if kind is None:
                plane = survey.clearest(section, job)
            elif kind != "slice":
                plane = survey.projection(kind, job)
            if plane is section:
                rows = survey.document.visible.dataset
                nearness = section.nearness(rows, survey.document.source.profiles)
                job.deliver(self._show_nearness, (rows.row_ids, nearness))
            job.deliver(self._show_plane, plane)
            if kind == "slice":
                job.superseded.wait(_REST_SECONDS)
            job.check()
            agreement, better = survey.agreement(plane, job), None
            if agreement and agreement.misleads:
                other = survey.clearest(section, job)
                if other is not plane and (theirs := survey.agreement(other, job)):
                    better = (other.kind, theirs) if theirs.merit > agreement.merit + 0.05 else None
            job.deliver(self._show_appraisal, Appraisal(agreement, better), survey)

    # On the owner's thread

    def _turn(self, plane: Plane) -> None:
        if not plane.continues(self.plane):
            self.appraisal = None
        self.plane, self.pending = plane, False
        for slot in self._slots:
            slot.preview_boundary.clear()
        self.share_plane()

    def _show_nearness(self, nearness: tuple[NDArray[np.intp], Points]) -> None:
        self._nearness = nearness

    def _show_plane(self, plane: Plane) -> None:
        self.lens = replace(self.lens, kind=self.lens.kind or plane.kind, bearing=bearing_of(plane))
        if plane is not self.plane or self.pending:
            self.aimed_by = self._slot.name
            self._turn(plane)
        self._events.emit(Change.VIEW)

    def _show_appraisal(self, appraisal: Appraisal, survey: Survey) -> None:
        self.appraisal, self.appraisal_is_stale = appraisal, survey is not self._survey
        self._events.emit(Change.VIEW)

    def _fail(self, error: Exception) -> None:
        self.appraisal, self.appraisal_is_stale = None, False
        if isinstance(self.slice, NoSlice):
            self.pending = False
        elif self.pending or self.plane is self.slice:
            self.lens = replace(self.lens, kind="slice")
            self._turn(self.slice)
        self._events.emit(Change.VIEW)
        if not isinstance(error, SVMStudioError):  # the fit has met it too, and says so
            self._events.report(error)
