"""One round of cross-validation: the rows held back, and the model that the others give."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from svmstudio.aids.overlays.subject import Drawn, Memo
from svmstudio.aids.shared.fitted import Fitted
from svmstudio.aids.shared.grids import cell_for
from svmstudio.aids.shared.sampling import by_lot
from svmstudio.aids.shared.time_sharing import deadline_for, deliver_and_rest
from svmstudio.aids.shared.wording import figure, short
from svmstudio.analysis.scoring import predict_rows, require_model
from svmstudio.analysis.search import Plan
from svmstudio.analysis.search.study import Study, mean_and_error
from svmstudio.core.tasks import Part
from svmstudio.data.prepare import NumberInput
from svmstudio.data.table.edits import Ids
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Status
from svmstudio.learners.predictor import Predictor
from svmstudio.session.aids.sketch import Dots, Lines, Wash
from svmstudio.session.geometry.scene import build_scene
from svmstudio.session.geometry.view import ALL_LAYERS, View
from svmstudio.session.jobs.lanes import Job

_MOST_RINGS, _SHADE = 2000, 0.14
_DETAIL = (
    "These are the folds and the metric that Tune and Evaluate use. The line is the boundary of a "
    "model fitted, scaling included, on that fold's training rows alone."
)


@dataclass(frozen=True, eq=False)
class _Round:
    """`held` are the ids of the fold's rows, and `right` says which get their own class."""

    model: Predictor
    held: Ids
    right: NDArray[np.bool_]
    score: float
    stopped_early: bool


@dataclass(eq=False)
class Rounds:
    """The rounds of one fit's cross-validation, each worked out once."""

    fitted: Fitted
    study: Study
    known: dict[int, _Round] = field(default_factory=dict)

    def get(self, fold: int, job: Job) -> _Round:
        if fold not in self.known:
            deadline = deadline_for(self.fitted, job)
            kept, held = map(self.study.rows.take, self.study.splits[fold])
            recipe = replace(
                self.fitted.recipe, probability=False, class_weight=self.study.recipe.class_weight
            )
            found = fit(
                kept, recipe, self.study.validation.inner, task=Part(job), deadline=deadline
            )
            model = require_model(found)
            said = predict_rows(model, held, job)
            score, early = self.study.metric.score_rows(said), found.status == Status.stopped_early
            self.known[fold] = _Round(
                model, held.row_ids, said.predicted == said.truth, score, early
            )
        return self.known[fold]


def draw_folds(fitted: Fitted, view: View, fold: int, radius: float, memo: Memo, job: Job) -> Drawn:
    """A `fold` that is not there means the first. `radius` is that of a plain point."""

    def split() -> Rounds:
        return Rounds(
            fitted, Study.of(fitted.dataset, fitted.recipe, Plan(), fitted.document.validation)
        )

    rounds = memo.get("rounds", fitted, split)
    count = len(rounds.study.splits)
    fold = fold if fold < count else 0
    one = rounds.get(fold, job)
    right = int(one.right.sum())
    numbers = {"folds": count, "held": len(one.held), "right": right, "score": one.score}
    scene = build_scene(one.model, view, cell_for(fitted.settled), job)
    seen = one.held[np.isin(one.held, fitted.document.visible.dataset.row_ids)]
    ringed = seen[by_lot(seen, _MOST_RINGS)]
    missed, nowhere = np.intersect1d(ringed, one.held[~one.right]), np.empty((0, 2))
    on_rows = (
        (np.setdiff1d(ringed, missed), Dots(nowhere, 2.2 * radius, "violet", title="held back")),
        (missed, Dots(nowhere, 2.2 * radius, "error", title="held back, wrong")),
        (missed, Dots(nowhere, 3.0 * radius, "error")),  # One ring would pass for the selection.
    )
    note = f"Fold {fold + 1} of {count}: {right:,} of {len(one.held):,} right."
    if rounds.study.validation.time:
        note += f" It learnt from the {len(rounds.study.splits[fold][0]):,} earlier rows."
    note += _scaling(one.model, fitted)
    if fitted.sampled:
        note += " These are folds of a sample of the rows."
    elif len(one.held) > len(ringed):
        note += f" {len(ringed):,} are ringed."
    title = "fit on the earlier rows" if rounds.study.validation.time else "fit on the other folds"
    boundary = Lines(scene.boundaries, "ink", 2.0, "solid", title)
    inks = tuple(map(fitted.document.dataset.classes.index, one.model.classes))
    wash = Wash(view.viewport, inks, scene.winner, np.where(scene.shade > 0, _SHADE, 0.0))
    drawn = Drawn(note, (wash, boundary), on_rows, ALL_LAYERS, numbers, _DETAIL)
    if not fitted.settled:
        return deliver_and_rest(drawn, fitted, job)
    if len(rounds.known) < count:
        job.report(1 / count, drawn)
    every = [rounds.get(each, job) for each in range(count)]
    mean = mean_and_error([each.score for each in every])[0]
    note += f" Mean {rounds.study.metric.title}: {mean:.3f}."
    if any(each.stopped_early for each in every):
        note += " A fit stopped early."
    return replace(drawn, note=note, numbers={**numbers, "mean": mean})


def _scaling(model: Predictor, fitted: Fitted) -> str:
    """One of the things that the fold has learnt for itself."""
    number = next((i for i in model.preparation.inputs if isinstance(i, NumberInput)), None)
    if number is None or fitted.recipe.scale == "none":
        return ""
    sign = "+" if number.offset < 0 else "−"
    shift = f"{short(number.name)} {sign} {figure(abs(number.offset))}"
    return f" It scales by ({shift})/{figure(number.scale)}."
