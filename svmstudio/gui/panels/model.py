"""Chooses the classifier, and shows the controls that apply to it."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from svmstudio.gui.panels.controls import Control, declared_controls
from svmstudio.gui.panels.everyday import in_everyday_words
from svmstudio.gui.panels.models import AddButton, ModelsPanel, needs_list
from svmstudio.gui.panels.svm_controls import svm_controls
from svmstudio.gui.panels.weights import ClassWeights, RowWeight
from svmstudio.gui.widgets.basic import (
    Choice,
    Panel,
    column_layout,
    described,
    form_layout,
    order_tabs,
    plain_label,
)
from svmstudio.gui.widgets.icons import icon
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.learners.learner import Learner
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.fitting.scores import Scores
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.lessons.everyday import EVERYDAY

# By the learner's name, where its declared settings do not tell all.
_OWN_CONTROLS = {"svm": svm_controls}
_SCALES = {"none": "None", "standard": "Standardise", "range": "To [−1, 1]"}


class MoreOptions(QWidget):
    """What a newcomer can do without. `shared` has the controls that serve every classifier."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.scale = described(
            Choice(lambda scale: editor.edit_recipe({"scale": scale}, "change the scaling")),
            "Scaling",
            "How each column is rescaled before fitting. The axes keep the data's own units.",
        )
        self.class_weights, self.row_weight = ClassWeights(editor), RowWeight(editor)
        weights = QWidget()
        layout = column_layout(weights, spacing=5)
        layout.addWidget(self.class_weights)
        layout.addWidget(self.row_weight)
        self.shared = (
            Control("scale", self.scale, self._show_scale, True, "Scaling"),
            Control(
                "weights", self.class_weights.mode, lambda learner: True, True, "Class weights"
            ),
            Control("weights", weights, lambda learner: True, True),
        )
        self.form = form_layout(self)

    def _show_scale(self, learner: Learner) -> bool:
        self.scale.offer(_SCALES.items(), self._editor.recipe.scale)
        return True


class ModelPanel(Panel):
    """A classifier's controls are made when it is first chosen."""

    def __init__(self, slot: ModelSlot, scores: Scores, appearance: Appearance) -> None:
        super().__init__("Model")
        self._slot, self._appearance = slot, appearance
        self._only: frozenset[str] | None = None
        self._made: dict[type[Learner], dict[str, Control]] = {}
        editor = slot.editor
        self.list, self.add = ModelsPanel(editor, scores, appearance), AddButton(editor)
        self.learner = Choice(
            lambda name: editor.choose_learner(editor.document.learner_kinds[name])
        )
        self.more = MoreOptions(editor)
        self.unfold = described(QToolButton(), "More", "Scaling, weights and further settings.")
        self.unfold.setText("More")
        self.unfold.setCheckable(True)
        self.unfold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.unfold.toggled.connect(self._show_fold)
        self.body.removeWidget(self.heading)
        top = QHBoxLayout()
        top.addWidget(self.heading)
        top.addWidget(self.learner, 1)
        top.addWidget(self.add)
        self.body.addWidget(self.list)
        self.body.addLayout(top)
        self.body.addWidget(self.unfold)
        self.body.addWidget(self.more)
        self._place(self.more.shared)
        slot.events.watch(Change.MODELS, self._show_list)
        slot.events.watch_throttled(Change.DATA | Change.RECIPE | Change.NOTATION, self._show)
        appearance.watch(lambda theme: self._show_fold())

    @property
    def controls(self) -> dict[str, QWidget]:
        """Those of the chosen classifier."""
        return {key: control.widget for key, control in self._own().items()}

    def restrict(self, names: frozenset[str] | None) -> None:
        """Show only these controls, as a lesson's step does, or with None all."""
        self._only = names and in_everyday_words(names)
        for part in (self.heading, self.unfold):
            part.setVisible(names is None)
        self.learner.setVisible(self._offers("learner"))
        self._show_list()
        self._show()

    def _offers(self, name: str) -> bool:
        return not name.startswith(EVERYDAY) if self._only is None else name in self._only

    def _own(self) -> dict[str, Control]:
        kind = type(self._slot.editor.recipe.learner)
        if kind not in self._made:
            if kind.name in _OWN_CONTROLS:
                controls = _OWN_CONTROLS[kind.name](self._slot)
            else:
                about = plain_label(kind.about, tone="muted", wrap=True)
                controls = {"about": Control("learner", about, lambda learner: True)}
                controls |= declared_controls(self._slot.editor, kind)
            self._made[kind] = controls
            self._place(controls.values())
        return self._made[kind]

    def _place(self, controls: Iterable[Control]) -> None:
        """Under More, the rows with a label stay together at the top."""
        form, labelled = self.more.form, 0
        for control in controls:
            if control.widget.parent():  # It lies within another control.
                continue
            if not control.folded:
                self.body.insertWidget(self.body.indexOf(self.unfold), control.widget)
            elif control.label:
                form.insertRow(labelled, control.label, control.widget)
                labelled += 1
            else:
                form.addRow(control.widget)
        self._order_tabs()

    def _order_tabs(self) -> None:
        form = self.more.form
        items = [self.body.itemAt(place) for place in range(self.body.indexOf(self.more))]
        for row in range(form.rowCount()):
            items.append(form.itemAt(row, form.ItemRole.FieldRole))
        parts = [self.list, self.learner, self.add]
        parts += [part for item in items[1:] if item and (part := item.widget())]
        every = (each for part in parts for each in (part, *part.findChildren(QWidget)))
        order_tabs(each for each in every if each.window() is self.window())

    def _show_list(self) -> None:
        is_listed = needs_list(self._slot.editor.models)
        self.list.setVisible(is_listed and self._offers("learner"))
        self.add.setVisible(not is_listed and self._only is None)

    def _show(self) -> None:
        document = self._slot.editor.document
        learner, kinds = document.recipe.learner, document.learner_kinds
        self.learner.offer(((name, kind.title) for name, kind in kinds.items()), learner.name)
        described(self.learner, "Classifier", learner.about)
        chosen, form = [*self._own().values(), *self.more.shared], self.more.form
        shown = [each for each in chosen if each.show(learner) and self._offers(each.name)]
        for controls in (*(each.values() for each in self._made.values()), self.more.shared):
            for control in controls:
                if not control.folded:
                    control.widget.setVisible(control in shown)
                elif form.isRowVisible(control.widget) != (control in shown):
                    form.setRowVisible(control.widget, control in shown)
        wanted = any(control.folded for control in shown)
        self.more.setVisible(self.unfold.isChecked() if self._only is None else wanted)

    def _show_fold(self) -> None:
        unfolded = self.unfold.isChecked()
        self.unfold.setIcon(icon("unfolded" if unfolded else "folded", self._appearance.theme))
        self._show()
