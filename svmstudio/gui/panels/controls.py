"""The controls that a classifier's declared settings call for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from svmstudio.core.settings import Setting, settings_of
from svmstudio.gui.widgets.basic import Choice, described
from svmstudio.gui.widgets.sliders import NumberField, NumberSlider
from svmstudio.learners.learner import Learner
from svmstudio.session.editor import Editor
from svmstudio.session.lessons.authoring import control_names


@dataclass(frozen=True, eq=False)
class Control:
    """`show` is given the learner, puts its value in `widget`, and tells whether it applies.

    `name` is what a lesson calls it. One that is `folded` is under More, beside its `label`.
    """

    name: str
    widget: QWidget
    show: Callable[[Any], bool]
    folded: bool = False
    label: str = ""


def declared_controls(
    editor: Editor, kind: type[Learner], *, words: bool = True
) -> dict[str, Control]:
    """One for each setting with a label. Sliders are on the first screen, and the rest folded.

    Without `words` a slider has only numbers, and the caller offers what else may be chosen.
    """
    return {
        name: _control(editor, kind, name, setting, words)
        for name, setting in settings_of(kind).items()
        if setting.label
    }


def _control(
    editor: Editor, kind: type[Learner], name: str, setting: Setting, words: bool
) -> Control:
    label, tip = setting.label, f"{setting.help[0].upper()}{setting.help[1:]}."

    def edit(value: object) -> None:
        # A field that was being typed in hands over its text when another learner hides it.
        if type(editor.recipe.learner) is kind:
            editor.edit_recipe({name: value}, f"change “{setting.shown_label}”")

    def control(widget: QWidget, show_value: Callable[[Any], None], beside: str = "") -> Control:
        def show(learner: Learner) -> bool:
            show_value(getattr(learner, name))
            return learner.why_idle(name) is None

        return Control(control_names(kind)[name], widget, show, setting.span is None, beside)

    if setting.span:
        slider = NumberSlider(editor, label, tip, setting.span, edit, setting if words else None)
        return control(slider, slider.show_value)
    if setting.choices:
        titles = setting.titles or [each.replace("_", " ").capitalize() for each in setting.choices]
        choice = described(Choice(edit), label, tip)
        options = list(zip(setting.choices, titles, strict=True))
        return control(choice, partial(choice.offer, options), label)
    if setting.read is None:
        box = described(QCheckBox(label), label, tip)
        box.clicked.connect(edit)
        return control(box, box.setChecked)
    field = described(NumberField(editor.events, edit, setting), label, tip)
    return control(field, field.show_value, label)
