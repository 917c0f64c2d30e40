"""The SVM's sliders in everyday words, for a lesson's step that asks for them."""

from svmstudio.gui.panels.controls import Control
from svmstudio.gui.widgets.basic import plain_label
from svmstudio.gui.widgets.sliders import NumberSlider
from svmstudio.learners.learner import Learner
from svmstudio.session.editor import Editor
from svmstudio.session.lessons.everyday import EVERYDAY, SLIDERS


def everyday_controls(editor: Editor) -> dict[str, Control]:
    return {f"{EVERYDAY}.{name}": _slider(editor, name) for name in SLIDERS}


def in_everyday_words(names: frozenset[str]) -> frozenset[str]:
    """The names of a step's controls, with these sliders in place of the usual ones if it asks."""
    if EVERYDAY not in names:
        return names
    return frozenset(f"{EVERYDAY}.{name}" if name in SLIDERS else name for name in names)


def _slider(editor: Editor, name: str) -> Control:
    low, high, tip, span = SLIDERS[name]
    title = f"{low} or {high.lower()}"

    def edit(value: float) -> None:
        editor.edit_recipe({name: value}, f"change “{title}”")

    def show(learner: Learner) -> bool:
        slider.show_value(getattr(learner, name))
        return learner.why_idle(name) is None

    slider = NumberSlider(editor, title, tip, span, edit)
    slider.title.setText(low)
    slider.add_option(plain_label(high))
    slider.field.hide()
    return Control(f"{EVERYDAY}.{name}", slider, show)
