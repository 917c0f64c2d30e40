"""What the SVM's controls need beyond their declaration: the kernel, γ and the kind of margin."""

import html
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from svmstudio.core.notation import plain
from svmstudio.gui.panels.controls import Control, declared_controls
from svmstudio.gui.panels.everyday import everyday_controls
from svmstudio.gui.panels.svm_expression import ExpressionEditor
from svmstudio.gui.widgets.basic import Choice, described, plain_label
from svmstudio.gui.widgets.sliders import NumberSlider
from svmstudio.learners.svm.kernels.expression import PRECOMPUTED
from svmstudio.learners.svm.kernels.kernels import KERNELS, Named
from svmstudio.learners.svm.learner import SVM
from svmstudio.learners.svm.settings import MarginKind
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.svm_choices import choose_kernel, choose_margin

_MARGINS = {
    "cost": r"Soft: \costC",
    "budget": r"Soft: slack \budgetC",
    "nu": "Soft: share ν",
    "hard": "Hard",
}


def svm_controls(slot: ModelSlot) -> dict[str, Control]:
    editor = slot.editor
    declared = declared_controls(editor, SVM, words=False)
    hard = plain_label("Hard margin: infinite cost, no slack.", wrap=True)
    auto = described(QCheckBox("auto"), "Automatic γ", "Derive γ from the spread of the data.")
    expression = ExpressionEditor(editor)

    def when(applies: Callable[[SVM], bool], control: Control) -> Control:
        return replace(control, show=lambda svm: applies(svm) and control.show(svm))

    def only_with(margin: MarginKind, control: Control) -> Control:
        return when(lambda svm: svm.margin == margin, control)

    return {
        "kernel": _kernel(editor),
        "formula": _formula(),
        "hard": only_with("hard", Control("C", hard, lambda svm: True)),
        "C": only_with("cost", declared.pop("C")),
        "budget": only_with("budget", replace(declared.pop("budget"), name="C")),
        "nu": only_with("nu", replace(declared.pop("nu"), name="C")),
        "gamma": _gamma(slot, declared.pop("gamma"), auto),
        "auto_gamma": Control("auto_gamma", auto, lambda svm: True),
        **everyday_controls(editor),
        "margin": _margin(slot),
        "loss": only_with("cost", declared.pop("loss")),
        "multiclass": when(lambda svm: len(editor.dataset.classes) > 2, declared.pop("multiclass")),
        "landmarks": only_with("cost", declared.pop("landmarks")),
        **declared,
        "calibration": _calibration(editor),
        "expression": Control("expression", expression, expression.show_kernel, folded=True),
    }


def kernel_label(kernel: type[Named]) -> str:
    return kernel.heading() + (f" ({kernel.also_called})" if kernel.also_called else "")


def _kernel(editor: Editor) -> Control:
    def choose(name: str) -> None:
        editor.edit_recipe(choose_kernel(editor.document, name), "change the kernel")

    def show(svm: SVM) -> bool:
        titles = {name: kernel_label(kind) for name, kind in KERNELS.items()}
        if editor.dataset.holding == "kernel":
            titles = {PRECOMPUTED: "Precomputed"}
        titles.setdefault(svm.kernel, "Your expression")
        choice.offer(titles.items(), svm.kernel)
        return True

    tip = "How the similarity of two points is measured. It sets the shapes a boundary can take."
    choice = described(Choice(choose), "Kernel", tip)
    return Control("kernel", choice, show)


def _formula() -> Control:
    def show(svm: SVM) -> bool:
        named = KERNELS.get(svm.kernel)
        formula.setText(f"K = {named.html if named else html.escape(svm.kernel)}")
        return True

    formula = plain_label(tone="muted", wrap=True)
    formula.setAlignment(Qt.AlignmentFlag.AlignCenter)
    formula.setTextFormat(Qt.TextFormat.RichText)
    return Control("kernel", formula, show)


def _gamma(slot: ModelSlot, declared: Control, auto: QCheckBox) -> Control:
    """The slider shows the value in use, also while the fit derives it."""
    editor, slider = slot.editor, cast(NumberSlider, declared.widget)

    def in_use(svm: SVM) -> float | None:
        if svm.gamma != "scale":
            return svm.gamma
        gamma = slot.fit.derived.get("gamma") if slot.fit else None
        return float(f"{gamma:.4g}") if gamma else None

    def switch(automatic: bool) -> None:
        if isinstance(svm := editor.recipe.learner, SVM):
            editor.edit_recipe({"gamma": "scale" if automatic else in_use(svm) or 1.0}, "change γ")

    def follow_fit() -> None:
        if isinstance(svm := editor.recipe.learner, SVM):
            show(svm)

    def show(svm: SVM) -> bool:
        gamma = in_use(svm)
        slider.show_value(gamma)
        auto.setChecked(svm.gamma == "scale")
        sigma = gamma and svm.kernel in KERNELS and KERNELS[svm.kernel].sigma(gamma)
        slider.note.setText(f"(σ = {sigma:.3g})" if sigma else "")
        return svm.why_idle("gamma") is None

    auto.clicked.connect(switch)
    slider.add_option(auto)
    tip = "σ is the same setting as a length: γ = 1/(2σ²) for RBF, otherwise γ = 1/σ."
    described(slider.note, "σ", tip)
    slot.events.watch(Change.OUTCOME, follow_fit)
    return replace(declared, show=show)


def _margin(slot: ModelSlot) -> Control:
    editor = slot.editor

    def choose(margin: MarginKind) -> None:
        editor.edit_recipe(choose_margin(editor.recipe, margin, slot.fit), "change the margin")

    def show(svm: SVM) -> bool:
        choice.offer(((kind, plain(title)) for kind, title in _MARGINS.items()), svm.margin)
        return True

    choice = described(
        Choice(choose),
        "Margin",
        "A soft margin lets points in, at a cost each, up to a total budget, or up to a share ν. "
        "A hard margin lets none in.",
    )
    return Control("margin", choice, show, folded=True, label="Margin")


def _calibration(editor: Editor) -> Control:
    def show(svm: SVM) -> bool:
        box.setChecked(editor.recipe.probability)
        return True

    box = described(
        QCheckBox("Calibrate probabilities"),
        "Probabilities",
        "Platt scaling, fitted on cross-validated values of f. It does not change the class.",
    )
    box.clicked.connect(lambda on: editor.edit_recipe({"probability": on}, "change probabilities"))
    return Control("calibration", box, show, folded=True)
