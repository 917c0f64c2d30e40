"""The two views in three dimensions: the lifted points, and f as a surface."""

from functools import partial

from PySide6.QtWidgets import QComboBox

from svmstudio.aids.lift.points import Lifted, Memory, plan_lift
from svmstudio.aids.lift.settings import HEIGHT, LiftChoices
from svmstudio.aids.lift.surface import Surface, plan_surface
from svmstudio.aids.lift.term import as_typed, lifted_kernel, typeset
from svmstudio.aids.lift.view.base import LiftView
from svmstudio.aids.lift.view.orbit_view import OrbitView
from svmstudio.aids.shared.kernel_tex import term_tex
from svmstudio.aids.shared.tex import Line, signed
from svmstudio.aids.shared.view.base import in_a_row
from svmstudio.aids.shared.view.formula import Formula
from svmstudio.aids.shared.wording import figure
from svmstudio.gui.widgets.basic import (
    TextField,
    column_layout,
    described,
    labelled,
    plain_label,
    push_button,
    say,
)
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_TERMS = ("x1^2 + x2^2", "x1^2", "x2^2", "x1*x2", "x1^2*x2^2", "x1^3", "sin(x1)")
_LEAST_SWAY = 1e-4


class _ReliefView(LiftView):
    side_width, side_lines = 280, 5

    def __init__(self, workspace: Workspace, appearance: Appearance, *, rises: bool) -> None:
        super().__init__(workspace, appearance)
        self.orbit = OrbitView(workspace, appearance, rises=rises)
        self._picture = column_layout(self.picture, spacing=0)
        self._picture.addWidget(self.orbit, 1)
        self.oblique = push_button(
            "Tilted",
            "Look from the starting angle. Drag the picture, or use the arrow keys, to turn it.",
            partial(self.adjust, turn=LiftChoices.turn, tilt=LiftChoices.tilt, edge_on=False),
        )
        self.above = push_button(
            "From above",
            "Look straight down, as the canvas does.",
            partial(self.adjust, turn=0.0, tilt=90.0, edge_on=False),
        )
        self.edge_on = push_button(
            "Edge on",
            "Look along the plane, so that it is a line with a class on each side.",
            partial(self.adjust, edge_on=True),
        )
        for button in (self.oblique, self.above, self.edge_on):
            button.setMinimumWidth(1)
        self.controls.addLayout(in_a_row(self.oblique, self.above, self.edge_on))
        self.words = plain_label(wrap=True)
        self.controls.addWidget(self.words)


class PointsView(_ReliefView):
    side_lines = 8

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance, rises=True)
        self.term = described(
            QComboBox(),
            "Third coordinate",
            "The height of each point. Choose a term, or type one in x1 and x2, with "
            "+ − * / ^, abs, sqrt, exp, log, sin and cos.",
        )
        self._field = described(TextField(), "Third coordinate, typed", "A term in x1 and x2.")
        self.term.setLineEdit(self._field)
        self.term.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.term.setCompleter(None)  # type: ignore[arg-type]
        self.term.addItems([typeset(term) for term in _TERMS])
        self.term.activated.connect(lambda index: self._choose(_TERMS[index]))
        self._field.editingFinished.connect(self._commit)
        self.adopt = push_button(
            "Make this plane the model",
            "Use these three coordinates as the kernel's features. Undo brings the model back.",
            self._adopt,
        )
        self.adopt.hide()
        self.first_row.addLayout(in_a_row(labelled("Height", self.term)[0], (self.term, 1)))
        tip = "Raise the points from the flat canvas to their heights."
        self.rise = self.add_lifting(self.first_row, tip, HEIGHT.steps)
        self.controls.addWidget(self.adopt)
        self.equation = Formula(workspace.events, appearance, "The plane's equation")
        self.equation.setContentsMargins(12, 0, 12, 0)
        self._picture.addWidget(self.equation)
        appearance.watch(lambda theme: self.equation.setFixedHeight(round(28 * theme.scale)))
        self._shown_term = ""
        self.worker = self.follow_finding(partial(plan_lift, workspace, Memory()), self._show)
        workspace.events.watch(Change.AIDS, self._show_term)

    def _commit(self) -> None:
        if self._field.isModified():
            self._choose(as_typed(self._field.text()))

    def _choose(self, term: str) -> None:
        self._field.setModified(False)
        self.workspace.events.withdraw_remark("refused")
        self.adjust(term=term)
        self._shown_term = ""  # A term that was refused gives way to the one that stands.
        self._show_term()

    def _adopt(self) -> None:
        if (lifted := self.worker.result) and lifted.adoption:
            self.workspace.editor.edit_recipe(lifted.adoption, "make the lifted plane the model")

    def _show_term(self) -> None:
        term = self.chosen.term
        if term != self._shown_term:
            self._shown_term = term
            self.term.setCurrentIndex(_TERMS.index(term) if term in _TERMS else -1)
            self._field.setText(typeset(term))

    def _show(self, lifted: Lifted | None) -> None:
        if lifted is None:
            self.orbit.show_relief(None)
        else:
            key = f"the plane f = {figure(lifted.level)}" if lifted.plane else ""
            self.orbit.show_relief(lifted.relief, key, aside=not lifted.is_model)
        self.equation.show_lines(_equation(lifted) if lifted else ())
        self.adopt.setVisible(bool(lifted and lifted.plane and lifted.adoption))
        words = lifted.verdict if lifted else ""
        if lifted and lifted.plane and not lifted.relief.boundaries:
            words += " It is the model." if lifted.is_model else " It is not the model."
        elif lifted and lifted.plane:
            words += (
                " It is the model: its cut, seen from above, is the canvas's boundary."
                if lifted.is_model
                else " It is not the model: its cut is the violet curve on the canvas."
            )
        say(self.words, words)


class SurfaceView(_ReliefView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance, rises=False)
        self.worker = self.follow_finding(partial(plan_surface, workspace, Memory()), self._show)

    def _show(self, surface: Surface | None) -> None:
        if surface is None:
            self.orbit.show_relief(None)
            self.words.hide()
            return
        level = f"f = {figure(surface.level)}"
        self.orbit.show_relief(surface.relief, level + (", the threshold" * bool(surface.level)))
        words = f"The height is f. The boundary is where the surface meets the level {level}"
        say(self.words, words + ", and the margins are at f = ±1" * surface.has_margins + ".")


def _equation(lifted: Lifted) -> list[Line]:
    if lifted.plane is None:
        return []
    (normal, intercept), box = lifted.plane, lifted.relief.box
    names = *((term_tex(term, as_factor=True),) for _, term in lifted_kernel(lifted.term).terms), ()
    # How far each term moves f within the picture. Rounding leaves a little where 0 belongs.
    sways = (*(abs(normal) * (box.high - box.low)), abs(intercept))
    parts = [
        (*signed(factor, 2), *name)
        for factor, name, sway in zip((*normal, intercept), names, sways, strict=True)
        if sway > _LEAST_SWAY
    ] or [("0",)]
    first = parts[0][1:] if parts[0][0] == "+" else parts[0]
    return [Line((("f", "=", *first), *parts[1:]))]
