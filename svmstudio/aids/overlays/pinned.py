"""The boundary of an earlier Document, kept for comparison."""

import math
from dataclasses import replace

from svmstudio.aids.overlays.subject import Drawn, Memo
from svmstudio.aids.shared.grids import SHARP
from svmstudio.aids.shared.machines import why_no_model
from svmstudio.aids.shared.wording import figure, setting_text, sliders_of
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.tasks import Task
from svmstudio.learners.fit import fit as fit_model
from svmstudio.learners.learner import Fit, Recipe, Status
from svmstudio.learners.svm.kernels.kernels import KERNELS
from svmstudio.learners.svm.learner import SVM, if_svm
from svmstudio.session.aids.sketch import Lines
from svmstudio.session.document import Document
from svmstudio.session.geometry.scene import build_scene
from svmstudio.session.geometry.view import View
from svmstudio.session.model_list import SCALE_WORDS

_LONGEST_KERNEL = 28


def draw_pinned(
    document: Document, known: Fit | None, apart: frozenset[str], view: View, memo: Memo, task: Task
) -> Drawn:
    """`known` is the Document's settled fit, if there has been one."""
    recipe = replace(document.recipe, probability=False)
    fit = known or memo.get(
        "fit",
        document,
        lambda: fit_model(document.training, recipe, document.validation, task=task),
    )
    if fit.model is None:
        raise SVMStudioError(f"The pinned fit has no boundary. {why_no_model(fit)}")
    words = _describe(recipe, fit, apart)
    lines = build_scene(fit.model, view, SHARP, task).boundaries
    note = f"Pinned: {words}; training error {100 * (fit.training_error or 0):.1f}%."
    if fit.status == Status.stopped_early:
        note += " That fit stopped early."
    if not lines:
        note += " Its boundary is not in sight."
    numbers = {"training_error": fit.training_error or 0.0}
    if solved := if_svm(fit):
        numbers["support_vectors"] = solved.support_count
    detail = "The pinned boundary keeps the points and the settings that it was pinned with."
    shape = Lines(lines, "muted", 4.2, "dashed", f"pinned: {words}")
    return Drawn(note, (shape,), numbers=numbers, detail=detail)


def differences(pinned: Recipe, present: Recipe) -> frozenset[str]:
    """Those of the usual settings that are named only where they tell the two apart."""
    then, now = pinned.values, present.values
    names = {"learner", "loss", "scale", "class_weight", "threshold"} & then.keys() & now.keys()
    return frozenset(name for name in names if then[name] != now[name])


def _describe(recipe: Recipe, fit: Fit, apart: frozenset[str]) -> str:
    learner, many = recipe.learner, fit.model and len(fit.model.pairs) > 1
    if isinstance(learner, SVM):
        words = [learner.title] * ("learner" in apart) + _svm_words(learner, fit, apart)
    else:
        words = [learner.title, *(setting_text(learner, name) for name in sliders_of(learner))]
    if recipe.class_weight is not None:
        words.append("class weights")
    elif "class_weight" in apart:
        words.append("no class weights")
    if "scale" in apart:
        words.append(SCALE_WORDS[recipe.scale])
    if many and isinstance(learner, SVM):
        words.append("one-vs-one" if learner.multiclass == "ovo" else "one-vs-all")
    elif not many and (recipe.threshold or "threshold" in apart):
        words.append(
            recipe.threshold_words
            if recipe.target
            else f"threshold {figure(recipe.fixed_threshold)}"
        )
    return ", ".join(words)


def _svm_words(svm: SVM, fit: Fit, apart: frozenset[str]) -> list[str]:
    named = KERNELS.get(svm.kernel)
    kernel = named.title if named else " ".join(svm.kernel.split())
    words = [kernel if len(kernel) <= _LONGEST_KERNEL else f"{kernel[:_LONGEST_KERNEL]}…"]
    if svm.loss != "hinge" or "loss" in apart:
        words.append(svm.loss.replace("_", " "))
    if svm.budget is not None:
        words.append(f"budget {figure(svm.budget)}")
    elif svm.nu is not None:
        words.append(f"ν = {figure(svm.nu)}")
    else:
        words.append("hard margin" if math.isinf(svm.C) else plain(rf"\cost = {figure(svm.C)}"))
    if svm.landmarks:
        words.append(f"approximate on {svm.landmarks:,} landmarks")
    gamma = fit.derived.get("gamma")
    values = {"gamma": ("γ", gamma), "degree": ("d", svm.degree), "coef0": ("c", svm.coef0)}
    used = (pair for name, pair in values.items() if not svm.why_idle(name))
    return words + [f"{symbol} = {figure(value)}" for symbol, value in used if value is not None]
