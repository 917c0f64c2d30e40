"""The boundary that the fit would have without the selected points."""

from dataclasses import replace

import numpy as np

from svmstudio.aids.overlays.subject import Drawn, Memo
from svmstudio.aids.shared.fitted import Fitted, SVMFitted
from svmstudio.aids.shared.grids import cell_for
from svmstudio.aids.shared.machines import why_no_model
from svmstudio.aids.shared.time_sharing import deadline_for, deliver_and_rest
from svmstudio.aids.shared.wording import figure
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.table.edits import Ids, rows_of
from svmstudio.learners.fit import train
from svmstudio.learners.learner import Fit, FitContext, Status
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.training import Training
from svmstudio.session.aids.sketch import Lines
from svmstudio.session.geometry.scene import build_scene
from svmstudio.session.geometry.view import View
from svmstudio.session.jobs.lanes import Job

_ROUNDING = 1e-8
_DETAIL = (
    "The model is fitted again without the selection, holding the scaling, the class weights "
    "and an SVM's γ. "
    "The change in f is the largest at any training point, the selected ones included. A model "
    "that makes random choices also changes by chance."
)


def draw_without(fitted: Fitted, view: View, ids: Ids, memo: Memo, job: Job) -> Drawn:
    refit, change = memo.get("fit", (fitted, ids.tobytes()), lambda: _refit(fitted, ids, job))
    one = len(ids) == 1
    them = "this point" if one else f"these {len(ids):,} points"
    if refit.model is None:
        raise SVMStudioError(f"Without {them} there is no boundary. {why_no_model(refit)}")
    svm = fitted if isinstance(fitted, SVMFitted) else None
    if change is None:
        verdict = "a whole class is gone."
    elif svm and change <= svm.svm.tol and not svm.fit.alpha[np.isin(svm.fit.row_ids, ids)].any():
        verdict = f"f is unchanged: {'its α is' if one else 'their α are all'} 0."
    elif change < _ROUNDING:
        why = ": other support vectors take over its α" if svm else " at the training points"
        verdict = f"f is unchanged{why}."
    else:
        verdict = f"f changes by at most {figure(change)} at the training points."
    note = f"Without {them} {verdict}"
    if refit.status == Status.stopped_early:
        note += " That fit stopped early."
    scene = build_scene(refit.model, view, cell_for(fitted.settled), job)
    # It is broad, because where nothing changes it lies right under the fit's own boundary.
    lines = Lines(scene.boundaries, "error", 6.0, "dotted", "without the selection")
    numbers = {} if change is None else {"change": change}
    return deliver_and_rest(Drawn(note, (lines,), numbers=numbers, detail=_DETAIL), fitted, job)


def _refit(fitted: Fitted, ids: Ids, job: Job) -> tuple[Fit, float | None]:
    """What was learnt from the rows before the classifier saw them is held."""
    context = FitContext(job, previous=fitted.fit, deadline=deadline_for(fitted, job))
    recipe, dataset, before = (
        replace(fitted.recipe, probability=False, threshold=fitted.model.threshold),
        fitted.dataset,
        fitted.training,
    )
    if isinstance(fitted.model, SVMModel):
        recipe = recipe.changed(kernel=str(fitted.model.kernel))
    fewer = replace(dataset, weights=np.where(rows_of(dataset, ids), 0.0, dataset.weights))
    now = Training.of_dataset(fewer, recipe, before.preparation)
    kept = [before.classes.index(name) for name in now.classes]
    refit = train(replace(now, class_weights=before.class_weights[kept]), recipe, context)
    if refit.model is None or refit.model.classes != fitted.model.classes:
        return refit, None
    points = before.points
    blocks = fitted.model.decide_in_blocks(points, job)
    return refit, max(
        float(np.abs(refit.model.decide(points[part], job) - f).max()) for part, f in blocks
    )
