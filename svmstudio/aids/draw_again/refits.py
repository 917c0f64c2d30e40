"""The same recipe on many other samples: each boundary, and that of their vote."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from svmstudio.aids.shared.grids import leads_of, level_lines
from svmstudio.analysis.unseen import Tester
from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Part, Task
from svmstudio.data.folds import Splitting, SplittingOfCopies
from svmstudio.data.samples.densities import truth_of
from svmstudio.data.samples.shapes import SHAPES
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.predictor import Predictor
from svmstudio.session.aids.sketch import Lines, Sketch
from svmstudio.session.geometry.scene import Scene, build_scene
from svmstudio.session.geometry.view import Points, View
from svmstudio.session.jobs.lanes import Job

DRAWS = 25
NO_MODEL = "No other sample of these rows gives a model."
# Averaging and showing the boundaries costs more than a small fit.
_REPORT_SECONDS = 0.25
_CELL, _FAINT, _ROWS_ASKED = 5.0, 0.25, 4000


@dataclass(frozen=True, eq=False)
class Refit:
    """`said` is its class for each of the rows that all refits are asked about."""

    model: Predictor
    said: Indices


@dataclass(frozen=True, eq=False)
class Errors:
    """The share of mistakes of `each` fit (NaN with no model), of their vote, and of the `best`.

    Unless it `is_true`, that is on the rows that a bootstrap sample left out.
    """

    each: Floats
    average: float
    best: float | None
    is_true: bool

    @property
    def typical(self) -> float:
        return float(np.nanmean(self.each))


@dataclass(frozen=True, eq=False)
class Redrawn(Sketch):
    """`errors` goes by the ids of the models that have had all their samples."""

    errors: Mapping[int, Errors] = field(default_factory=dict)


class Refits:
    """Each is made once, so that a pan or a zoom only redraws them."""

    def __init__(self, tester: Tester, recipe: Recipe, seed: int) -> None:
        self.tester, self.recipe, self.seed = tester, recipe, seed
        self.made: list[Refit | None] = []

    def sample(self, number: int) -> tuple[Dataset, Splitting]:
        """Fresh points where their source is known, and else a bootstrap sample of whole groups.

        The Splitting is for the folds in which a fit chooses its threshold or number of columns.
        """
        tester, inner = self.tester, self.tester.validation.inner
        if source := tester.generator:
            points, labels = SHAPES[source.name].draw(source, self._generator(number))
            fresh = Dataset.from_points(points, labels, tester.dataset.classes)
            return tester.validation.training_rows(fresh), inner
        # Repeated and not weighted, since not every classifier heeds weights.
        drawn = tester.rows.take(np.arange(len(tester.rows)).repeat(self._times_drawn(number)))
        copies = replace(drawn, row_ids=np.arange(len(drawn)))
        return copies, SplittingOfCopies.of(inner, drawn.row_ids)

    def _generator(self, number: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, number, 3])

    def _times_drawn(self, number: int) -> Indices:
        ids = self.tester.rows.row_ids
        groups = self.tester.validation.groups(ids)
        units = np.unique(ids if groups is None else groups, return_inverse=True)[1]
        count = int(units.max()) + 1
        drawn = self._generator(number).integers(count, size=count)
        return np.asarray(np.bincount(drawn, minlength=count)[units])

    def make_next(self, task: Task) -> None:
        (rows, splitting), refit = self.sample(len(self.made)), None
        recipe = replace(self.recipe.among(rows.classes), probability=False)
        try:
            if model := fit(rows, recipe, splitting, task=task).model:
                said = model.predict(model.preparation.apply(self._asked(task).columns), task)
                refit = Refit(model, self.labels_of(model.classes)[said])
        except SVMStudioError:
            pass  # The words count the samples that have no model.
        self.made.append(refit)

    def make_all(self, task: Task) -> Errors | None:
        """Their errors, unless none has a model."""
        while len(self.made) < DRAWS:
            self.make_next(Part(task))
        return self.errors(task) if any(self.made) else None

    def labels_of(self, classes: tuple[str, ...]) -> Indices:
        """A sample may lack a class, so its model numbers them in its own way."""
        return np.array(list(map(self.tester.dataset.classes.index, classes)))

    def words(self, task: Task) -> str:
        said = np.array([refit.said for refit in self.made if refit])
        source = self.tester.generator
        text = f"{len(said)} fits on {'fresh' if source else 'bootstrap'} samples"
        if failed := len(self.made) - len(said):
            text += f" ({failed} more gave no model)"
        average = _votes(said, len(self.tester.dataset.classes)).argmax(axis=0)
        text += f". A fit differs from their average on {np.mean(said != average):.1%} of points."
        if source and (errors := self.errors(task)).best is not None:
            text += (
                f" True error: {errors.typical:.1%} for a typical fit, {errors.average:.1%} for "
                f"their average, and {errors.best:.1%} at best."
            )
        return text

    def errors(self, task: Task) -> Errors:
        numbers = [number for number, refit in enumerate(self.made) if refit]
        said = np.array([refit.said for refit in self.made if refit])
        each, classes = np.full(len(self.made), np.nan), len(self.tester.dataset.classes)
        if source := self.tester.generator:
            # Only the excess over the best is taken from the few points, as it varies far less.
            truth = truth_of(source, task)
            masses, least = truth.masses[:_ROWS_ASKED], max(1 - truth.masses.max(axis=1).sum(), 0)
            lost = (masses.max(axis=1, keepdims=True) - masses) / masses.sum()
            every = np.arange(_ROWS_ASKED)
            each[numbers] = least + lost[every, said].sum(axis=1)
            average = least + lost[every, _votes(said, classes).argmax(axis=0)].sum()
            return Errors(each, average, least if truth.is_exact else None, is_true=True)
        asked = self._asked(task)
        labels = self.labels_of(asked.classes)[asked.labels]
        unseen = np.array([self._times_drawn(number)[:: self._stride] == 0 for number in numbers])
        with np.errstate(invalid="ignore"):  # A sample may leave no row out.
            each[numbers] = ((said != labels) & unseen).sum(axis=1) / unseen.sum(axis=1)
            wrong = _votes(np.where(unseen, said, -1), classes).argmax(axis=0) != labels
            average = wrong @ unseen.any(axis=0).astype(float) / unseen.any(axis=0).sum()
        return Errors(each, average, None, is_true=False)

    @property
    def _stride(self) -> int:
        return 1 + len(self.tester.rows) // _ROWS_ASKED

    def _asked(self, task: Task) -> Dataset:
        if source := self.tester.generator:
            return truth_of(source, task).rows.take(np.arange(_ROWS_ASKED))
        return self.tester.rows.take(np.arange(0, len(self.tester.rows), self._stride))


def draw_refits(models: Mapping[int, Refits], chosen: int, view: View, job: Job) -> Redrawn:
    """New boundaries are reported as they come. Each Sketch's caption has its figures."""
    parallel.step_back()
    job.begin_refining()
    sketches: dict[int, Sketch] = {}
    errors: dict[int, Errors] = {}

    def so_far() -> Redrawn:
        own, beside = sketches[chosen], {id: sketches[id] for id in sketches if id != chosen}
        return Redrawn(own.shapes, own.conceals, own.caption, beside, dict(errors))

    for id in sorted(models, key=lambda id: id != chosen):
        for sketch in _sketches(models[id], view, job):
            sketches[id] = sketch
            job.report(len(errors) / len(models), so_far())
        if id not in sketches:
            if id == chosen:
                raise SVMStudioError(NO_MODEL)
        elif np.isfinite((found := models[id].errors(job)).each).any():
            errors[id] = found
    return so_far()


def _sketches(refits: Refits, view: View, job: Job) -> Iterator[Sketch]:
    """One now and then while fits are made, and one of them all."""
    scenes: list[Scene] = []
    due = time.perf_counter() + _REPORT_SECONDS
    for number in range(DRAWS):
        if is_new := number == len(refits.made):
            refits.make_next(Part(job))
        if refit := refits.made[number]:
            scenes.append(build_scene(refit.model, view, _CELL, job))
            if is_new and time.perf_counter() > due:
                yield _sketch(refits, scenes, job)
                due = time.perf_counter() + _REPORT_SECONDS
    if scenes:
        yield _sketch(refits, scenes, job)


def _sketch(refits: Refits, scenes: list[Scene], task: Task) -> Sketch:
    every = tuple(line for scene in scenes for line in scene.boundaries)
    shapes = (
        Lines(every, "violet", 1.2, title="fits on other samples", opacity=_FAINT),
        Lines(_average(refits, scenes), "violet", 3.5, title="their average"),
    )
    return Sketch(shapes, frozenset(("margins", "support")), refits.words(task))


def _average(refits: Refits, scenes: list[Scene]) -> tuple[Points, ...]:
    """Where the class that most of the fits give changes."""
    from scipy.ndimage import gaussian_filter

    winners = np.array([refits.labels_of(scene.classes)[scene.winner] for scene in scenes])
    votes, viewport = _votes(winners, len(refits.tester.dataset.classes)), scenes[0].view.viewport
    votes = gaussian_filter(votes, (0, 1, 1), mode="nearest")  # Whole counts would give a stair.
    xs, ys = np.linspace(*viewport.x, votes.shape[2]), np.linspace(*viewport.y, votes.shape[1])
    return tuple(line for lead in leads_of(votes)[1:] for line in level_lines(xs, ys, lead, 0.0))


def _votes(said: Indices, classes: int) -> Floats:
    """For each class, how many of the fits give it. Of equal counts, the earlier class leads."""
    return np.array([(said == k).sum(axis=0) - k / (2 * classes) for k in range(classes)])
