"""Finds the planes that show a fit, and measures how truthfully each does. Runs on a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import NumberInput, Preparation
from svmstudio.learners.predictor import Predictor
from svmstudio.session.document import Document
from svmstudio.session.fitting.verdicts import second_table
from svmstudio.session.geometry.directions import Spread, model_pairs
from svmstudio.session.geometry.projection import Basis, Projection
from svmstudio.session.geometry.slices import Slice
from svmstudio.session.geometry.view import Axis, Plane, PlaneKind, Points

# The kernel values that one measurement may take, unless that leaves too few rows.
_BUDGET = 5e7
_FEWEST_ROWS = 1000
_MISLEADING_BELOW = 0.8
# How much better a view must be to displace one that is easier to read.
_WORTH_CHANGING = 0.02
_NAMED_COLUMNS = 3

# Which way a projection points: each prepared column's weight across and up.
Bearing = Mapping[str, tuple[float, float]]


def bearing_of(plane: Plane) -> Bearing:
    if not (isinstance(plane, Projection) and plane.basis.preparation.inputs):
        return {}
    weights = zip(*plane.basis.directions.tolist(), strict=True)
    return dict(zip(plane.basis.preparation.output_names, weights, strict=True))


@dataclass(frozen=True)
class Agreement:
    """How often the shading under a point has the class that the model gives that row.

    `by_class` is the mean of that share over the predicted classes, so that a view which hides
    a small class scores badly; `weakest` names the class with the lowest. `estimated` says that
    only some of the points were asked about.
    """

    share: float
    by_class: float
    weakest: tuple[str, float]
    estimated: bool

    @property
    def merit(self) -> float:
        return min(self.share, self.by_class)

    @property
    def misleads(self) -> bool:
        return self.merit < _MISLEADING_BELOW


class Survey:
    """For one Document and its model, if it has one. It remembers what it has worked out.

    A projection points as the `earlier` plane does if that is of its kind, or else as in `saved`.
    """

    def __init__(
        self,
        document: Document,
        model: Predictor | None,
        earlier: Plane,
        saved: Mapping[PlaneKind, Bearing],
    ) -> None:
        self.document = document
        self.model = model
        self._dataset = document.visible.dataset
        self._earlier = earlier if isinstance(earlier, Projection) else None
        self._saved = saved
        self._projections: dict[PlaneKind, Projection] = {}
        self._agreements: WeakKeyDictionary[Plane, Agreement | None] = WeakKeyDictionary()
        self._scores: Points | None = None

    def keep_earlier(self) -> None:
        """Take the earlier projection, which must be of the same rows, and do not aim anew."""
        if self._earlier:
            self._projections[self._earlier.kind] = self._earlier

    def clearest(self, section: Slice, task: Task) -> Plane:
        """The plane that agrees best with the model. A slice wins a near tie: it has real units."""
        if self.model is None:
            return section
        planes = [section, self.projection("direction", task), self.projection("pca", task)]
        return self._best(planes, task)

    def projection(self, kind: PlaneKind, task: Task) -> Projection:
        if kind not in self._projections:
            self._projections[kind] = self._project(kind, task)
        return self._projections[kind]

    def agreement(self, plane: Plane, task: Task) -> Agreement | None:
        if plane not in self._agreements:
            model = self.model
            self._agreements[plane] = self._measure(model, plane, task) if model else None
        return self._agreements[plane]

    def _best(self, planes: list[Plane], task: Task) -> Plane:
        found = [self.agreement(plane, task) for plane in planes]
        merits = np.array([each.merit if each else 0.0 for each in found])
        return planes[int(np.argmax(merits >= merits.max() - _WORTH_CHANGING))]

    def _measure(self, model: Predictor, plane: Plane, task: Task) -> Agreement | None:
        places = plane.locate(self._dataset)[self._asked]
        drawn = np.isfinite(places).all(axis=1)
        if not drawn.any():
            return None
        predicted = _winners(model, self._own_scores(model, task)[drawn])
        seen = plane.seen(model)
        shaded = _winners(model, seen.scores(plane.embed(seen.preparation, places[drawn]), task))
        agrees = shaded == predicted
        groups, members = np.unique(predicted, return_inverse=True)
        shares = np.bincount(members, agrees) / np.bincount(members)
        weakest = model.classes[max(groups[shares.argmin()], 0)], float(shares.min())
        estimated = len(self._asked) < len(self._dataset)
        return Agreement(float(agrees.mean()), float(shares.mean()), weakest, estimated)

    def _project(self, kind: PlaneKind, task: Task) -> Projection:
        model, earlier = self.model, self._earlier
        if earlier and earlier.kind == kind and model is None:
            return self._place(kind, earlier.axes, earlier.basis)
        if not self._rows.size:
            raise SVMStudioError("There is nothing to project.")
        spread = self._spread
        if kind == "pca" or model is None:
            shares = np.append(spread.variances / spread.variances.sum(), [0.0, 0.0])
            across, up = (
                Axis(f"Principal component {k + 1} ({100 * shares[k]:.0f}% of the variance)")
                for k in range(2)
            )
            return self._place("pca", (across, up), self._basis("pca", spread.widest_pair()))
        candidates: list[Plane] = []
        scores = self._own_scores(model, task)
        if model.has_probabilities and not model.has_margin:
            # Log-odds have no limit, and the few rows with the largest would decide the trend.
            chances = model.couple(np.atleast_2d(scores.T))
            scores = chances if scores.ndim == 2 else chances[:, 1] - chances[:, 0]
        for pair in model_pairs(model, spread, self._rows[self._asked], scores, task):
            basis = self._basis(kind, pair)
            across, up = (Axis(self._name(direction)) for direction in basis.directions)
            candidates.append(self._place(kind, (across, up), basis))
        best = self._best(candidates, task)
        assert isinstance(best, Projection)
        return best

    def _basis(self, kind: PlaneKind, pair: Points) -> Basis:
        """A direction and its opposite are equally good, so keep to the way it pointed before."""
        basis = Basis(self._preparation, self._spread.centre, pair)
        centred = self._rows - basis.origin
        if self._earlier is not None and self._earlier.kind == kind:
            before = np.nan_to_num(self._earlier.locate(self._dataset))
        elif bearing := self._saved.get(kind):
            names = self._preparation.output_names
            before = centred @ np.array([bearing.get(name, (0.0, 0.0)) for name in names])
        else:
            return basis
        now = centred @ pair.T
        sizes = np.linalg.norm(before, axis=0) * np.linalg.norm(now, axis=0)
        reversed_ = (before * now).sum(axis=0) < -0.5 * sizes
        return replace(basis, directions=np.where(reversed_[:, None], -pair, pair))

    def _place(self, kind: PlaneKind, axes: tuple[Axis, Axis], basis: Basis) -> Projection:
        tests, dataset = second_table(self.document), self._dataset
        test_places = None if tests is None else basis.project(tests)
        return Projection(
            kind, axes, basis, dataset.row_ids, basis.project(dataset), tests, test_places
        )

    def _name(self, direction: Points) -> str:
        """The columns that weigh most in a direction, as the start of its formula."""
        names = _titles(self._preparation)
        heaviest = np.argsort(-np.abs(direction))[: _NAMED_COLUMNS + 1]
        terms = [
            f"{'−' if direction[k] < 0 else '+'} {abs(direction[k]):.2f} {names[k]}"
            for k in heaviest
            if abs(direction[k]) >= 0.005
        ]
        terms[_NAMED_COLUMNS:] = ["…"] * (len(terms) > _NAMED_COLUMNS)
        return "  ".join(terms).removeprefix("+ ")

    def _own_scores(self, model: Predictor, task: Task) -> Points:
        if self._scores is None:
            self._scores = model.scores(self._rows[self._asked], task)
        return self._scores

    @cached_property
    def _preparation(self) -> Preparation:
        if self.model is not None:
            return self.model.preparation
        return Preparation.learn(self._dataset, self.document.features, self.document.recipe.scale)

    @cached_property
    def _rows(self) -> Points:
        return self._preparation.apply(self._dataset.columns)

    @cached_property
    def _spread(self) -> Spread:
        return Spread.of(self._rows)

    @cached_property
    def _asked(self) -> NDArray[np.intp]:
        """The positions of the rows on which agreement is measured."""
        count = len(self._dataset)
        cost = self.model.row_cost if self.model else 1
        affordable = max(int(_BUDGET / cost), _FEWEST_ROWS)
        if count <= affordable:
            return np.arange(count)
        return np.sort(np.random.default_rng(0).choice(count, affordable, replace=False))


def _winners(model: Predictor, scores: Points) -> NDArray[np.intp]:
    """Positions in the model's classes, or −1 where f favours none."""
    if scores.ndim == 2:
        return np.asarray(scores.argmax(axis=1))
    lead = scores - model.threshold
    # Where votes are counted, a tie goes to the first class and is shaded so.
    return np.where((np.abs(lead) <= model.noise_floor) & (not model.may_jump), -1, lead > 0)


def _titles(preparation: Preparation) -> list[str]:
    """A category's output is called "column=level", which among signs would read as a formula."""
    return [
        name if isinstance(used, NumberInput) else f"[{used.name}: {name[len(used.name) + 1 :]}]"
        for used in preparation.inputs
        for name in used.output_names
    ]
