"""Each column's contribution to a row's score: its Shapley value against a background."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.explanation.background import USUAL_SIZE, Background
from svmstudio.analysis.explanation.sampling import Sampler
from svmstudio.core.arrays import Floats, Indices, rows_in_a_block
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import PreparedRows
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.predictor import Predictor

_SECONDS_A_PIECE = 0.2
# A summary does about this many kernel values' worth of work, on so many rows.
_SUMMARY_WORK, _FEWEST_ROWS, _MOST_ROWS = 2e9, 20, 1000


@dataclass(frozen=True, eq=False)
class Reasons:
    """`values` is (rows, columns), and each row adds up to its score less the explainer's base.

    `errors` has the standard error of each, which is 0 if it is exact.
    """

    explainer: "Explainer"
    scores: Floats
    values: Floats
    errors: Floats

    @classmethod
    def joined(cls, pieces: Sequence["Reasons"]) -> "Reasons":
        parts = zip(*((each.scores, each.values, each.errors) for each in pieces), strict=True)
        return cls(pieces[0].explainer, *map(np.concatenate, parts))

    def first(self, count: int) -> "Reasons":
        return Reasons(
            self.explainer, self.scores[:count], self.values[:count], self.errors[:count]
        )

    @property
    def sizes(self) -> Floats:
        """Each column's mean absolute contribution."""
        return np.asarray(np.abs(self.values).mean(axis=0))

    @property
    def ranking(self) -> Indices:
        """The columns' positions, the largest size first."""
        return np.argsort(-self.sizes, kind="stable")


class Explainer:
    """Explains the score of the class at `label`. `base` is the background's mean score."""

    def __init__(self, model: Predictor, background: Background, label: int, task: Task) -> None:
        require_columns(model)
        self.model, self.background, self.label = model, background, label
        self.columns = model.preparation.feature_names
        self._score = model.class_score(label)
        self._starts = np.array([used.position for used in model.preparation.inputs])
        scores = self.scores(background.points, task)
        self.base = float(scores.mean())
        self._sampler = Sampler(
            self.scores, background.points, scores, self._starts, model.inputs_read
        )

    @property
    def exact(self) -> bool:
        return self._score.formula is not None

    @property
    def threshold(self) -> float | None:
        """Above this the class is predicted. Of more than two, its rivals decide that."""
        return self.model.threshold * self._score.mix[0] if len(self.model.pairs) == 1 else None

    @property
    def score_words(self) -> str:
        """Which score is explained."""
        return f"{self._score.means} for {quote(self.model.classes[self.label])}"

    @property
    def method_words(self) -> str:
        method = "Exact" if self.exact else "Sampled"
        return f"{method} Shapley values. Background: {self.background.words}."

    @property
    def row_cost(self) -> int:
        """About how many kernel values' worth of work one row takes."""
        if self.exact:
            return self.model.row_cost * self.background.points.size
        return self._sampler.steps * (self.model.row_cost + self.model.preparation.width)

    def scores(self, points: Floats | PreparedRows, task: Task) -> Floats:
        pieces = self.model.decide_in_blocks(points, task)
        return np.concatenate([self._score.mix @ decisions for _, decisions in pieces])

    def refine(self, point: Floats, task: Task) -> Iterator[Reasons]:
        """One prepared row's reasons. If they are sampled, rough ones come first."""
        scores = self.scores(point[None], task)
        if self.exact:
            yield self._explain(point[None], scores, task)
            return
        for values, errors in self._sampler.estimates(point, scores[0], task):
            yield Reasons(self, scores, values[None], errors[None])

    def in_pieces(self, points: Floats | PreparedRows, task: Task) -> Iterator[Reasons]:
        """Runs of rows that take a moment each."""
        scores, start, size = self.scores(points, task), 0, 1
        while start < len(points):
            started, part = time.perf_counter(), slice(start, min(start + size, len(points)))
            yield self._explain(points[part], scores[part], task)
            if time.perf_counter() - started < _SECONDS_A_PIECE:
                size = min(2 * size, rows_in_a_block(self.model.preparation.width))
            start = part.stop

    def explain(self, points: Floats | PreparedRows, task: Task) -> Reasons:
        """Of at least one prepared row."""
        pieces, done = [], 0
        for piece in self.in_pieces(points, task):
            pieces.append(piece)
            done += len(piece.scores)
            task.report(done / len(points))
        return Reasons.joined(pieces)

    def _explain(self, points: Floats, scores: Floats, task: Task) -> Reasons:
        if formula := self._score.formula:
            values = formula(points, self.background.points, self._starts, task)
            return Reasons(self, scores, values, np.zeros(values.shape))
        rows = zip(points, scores, strict=True)
        last = np.array([[*self._sampler.estimates(*row, task)][-1] for row in rows])
        return Reasons(self, scores, last[:, 0], last[:, 1])


def require_columns(model: Predictor) -> None:
    if not model.preparation.inputs:
        raise SVMStudioError(
            "A model of sparse rows or of a precomputed kernel has no named columns to explain."
        )


def usual_label(model: Predictor, positive: str | None) -> int:
    """Whose score to explain: f, of two classes. Of more, the positive one's or the first's."""
    if len(model.classes) == 2:
        return 1
    return model.classes.index(positive) if positive in model.classes else 0


def shuffled(count: int) -> Indices:
    """The order in which rows are explained, so that those done so far are a fair sample."""
    return np.random.default_rng(1).permutation(count)


def model_reasons(model: Predictor, training: Dataset, positive: str | None, task: Task) -> Reasons:
    """For a summary: a repeatable sample of rows, as large as the model's speed allows."""
    require_columns(model)
    for size in (USUAL_SIZE, _FEWEST_ROWS):
        background = Background.of_training(model.preparation, training, size)
        explainer = Explainer(model, background, usual_label(model, positive), task)
        if (affordable := int(_SUMMARY_WORK / (explainer.row_cost + 1))) >= _FEWEST_ROWS:
            break
    count = min(max(affordable, _FEWEST_ROWS), _MOST_ROWS)
    rows = training.take(np.sort(shuffled(len(training))[:count]))
    return explainer.explain(model.preparation.rows_of(rows.columns), task)
