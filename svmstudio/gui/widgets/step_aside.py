"""What stands in for a teaching aid that does not apply to the model."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from svmstudio.gui.widgets.basic import column_layout, plain_label, push_button, retitle
from svmstudio.learners.learner import EXACT, Learner
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor


def offer_of(kind: type[Learner], editor: Editor) -> QPushButton:
    def accept() -> None:
        if isinstance(editor.recipe.learner, kind):
            editor.edit_recipe(EXACT.changes, "fit exactly")
        else:
            editor.choose_learner(kind)

    def name() -> None:
        retitle(button, EXACT.label if editor.recipe.learner.approximation else usual)

    usual = f"Use the {kind.title}"
    tip = f"Make the {kind.title} the model. Undo brings this one back."
    button = push_button(usual, tip, accept)
    editor.events.watch(Change.RECIPE, name)
    return button


def page_with_offer(reason: str, kind: type[Learner] | None, editor: Editor) -> QWidget:
    layout = column_layout(page := QWidget(), spacing=10)
    layout.addStretch()
    for part in (plain_label(reason, tone="muted"), *([offer_of(kind, editor)] if kind else ())):
        layout.addWidget(part, alignment=Qt.AlignmentFlag.AlignHCenter)
    layout.addStretch()
    return page
