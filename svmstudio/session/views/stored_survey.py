"""The Survey of sparse rows or of a precomputed kernel, which have projections and no slice."""

from dataclasses import replace
from functools import cached_property
from typing import Any, cast

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import Preparation
from svmstudio.data.prepare_stored import learn_stored
from svmstudio.session.fitting.verdicts import second_table
from svmstudio.session.geometry.projection import Projection
from svmstudio.session.geometry.slices import Slice
from svmstudio.session.geometry.stored_directions import StoredSpread
from svmstudio.session.geometry.stored_plane import StoredProjection
from svmstudio.session.geometry.view import Axis, Plane, PlaneKind
from svmstudio.session.views.survey import Survey


class StoredSurvey(Survey):
    def clearest(self, section: Slice, task: Task) -> Plane:
        planes: list[Plane] = [self.projection(kind, task) for kind in ("direction", "pca")]
        return self._best(planes, task)

    def _project(self, kind: PlaneKind, task: Task) -> Projection:
        if not len(self._dataset):
            raise SVMStudioError("There is nothing to project.")
        spread, model = self._stored_spread, self.model
        aimed = spread.separating(model) if model and kind == "direction" else []
        basis = spread.completed(aimed, task)
        places, tests = basis.project(self._dataset), second_table(self.document)
        if aimed:
            second = "Second separating direction" if aimed[1:] else "Widest spread beside it"
            titles = ["Separating direction", second]
        else:
            shares = enumerate(places.var(axis=0) / (spread.variance or 1), 1)
            titles = [f"Principal component {k} ({s:.1%} of the variance)" for k, s in shares]
        lifted = StoredProjection(
            "direction" if aimed else "pca",
            (Axis(titles[0]), Axis(titles[1])),
            basis,
            self._dataset.row_ids,
            places,
            tests,
            None if tests is None else basis.project(tests),
        )
        # A kernel of distances may be truer to the rows on a plane as far out as they are.
        level = replace(lifted, basis=replace(basis, height=0.0))
        return cast(Projection, self._best([level, lifted], task))

    @cached_property
    def _preparation(self) -> Preparation:
        learnt = self.model.preparation if self.model else learn_stored(self._dataset, "none")
        assert learnt is not None
        return learnt

    @cached_property
    def _stored_spread(self) -> StoredSpread:
        return StoredSpread(self._preparation, self._dataset.columns[0])

    @cached_property
    def _rows(self) -> Any:
        return self._stored_spread.rows
