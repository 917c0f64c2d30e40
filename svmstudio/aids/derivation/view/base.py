"""What the views of the Derivation page share: pictures, formulas, a remark and controls."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from svmstudio.aids.derivation.illustration import Illustrate, Illustration, Subject, attempt
from svmstudio.aids.derivation.matrix import MOST_ROWS
from svmstudio.aids.derivation.offers import Offer, Unsuited
from svmstudio.aids.derivation.settings import DerivationChoices
from svmstudio.aids.shared.aid_worker import ready
from svmstudio.aids.shared.fitted import latest_svm
from svmstudio.aids.shared.view.base import FIT_AND_CANVAS, SettingsView, in_a_row
from svmstudio.aids.shared.view.controls import SpanSlider
from svmstudio.aids.shared.view.diagram_chart import DiagramChart
from svmstudio.aids.shared.view.formula import Formula
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import (
    column_layout,
    control_row,
    plain_label,
    push_button,
    retitle,
    set_tone,
)
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.workspace import Workspace

Found = tuple[Illustration, str] | Unsuited


class DerivationView(SettingsView[DerivationChoices]):
    """A subclass adds its `charts` and controls. `shown` is the Illustration on screen."""

    kind = DerivationChoices
    # In a page whose height is more than this share of its width, the formulas go underneath.
    tall = 0.55

    def __init__(self, workspace: Workspace, appearance: Appearance, *formulas: str) -> None:
        super().__init__(workspace, appearance)
        self.shown: Illustration | None = None
        self.charts: list[DiagramChart] = []
        self.formulas = [Formula(workspace.events, appearance, name) for name in formulas]
        for formula in self.formulas:
            formula.setContentsMargins(16, 4, 12, 4)
        self.remark = plain_label(tone="muted", wrap=True)
        self.controls = control_row()
        self.controls.addWidget(self.remark, 1)
        self.pictures = in_a_row(spacing=0)
        self.written = in_a_row(*self.formulas)
        self.body = in_a_row(self.pictures, (self.written, 1), spacing=0)
        layout = column_layout(self.content, spacing=0)
        layout.addLayout(self.controls)
        layout.addLayout(self.body, 1)

    def add_picture(self, picture: QWidget, share: int = 1) -> None:
        """The formulas have one share of the room."""
        self.pictures.addWidget(picture, 1)
        self.body.setStretch(0, share)
        if isinstance(picture, DiagramChart):
            self.charts.append(picture)

    def add_control(self, control: QWidget) -> None:
        self.controls.insertWidget(self.controls.indexOf(self.remark), control)

    def add_slider(self, slider: SpanSlider) -> QWidget:
        """After its name. What is returned holds both."""
        slider.setFixedWidth(20 * self.fontMetrics().horizontalAdvance("x"))
        both, title = QWidget(), plain_label(slider.accessibleName())
        in_a_row(title, slider, parent=both).setContentsMargins(0, 0, 10, 0)
        self.add_control(both)
        return both

    def show_illustration(self, shown: Illustration | None, caveat: str = "") -> None:
        self.shown = shown
        for place, formula in enumerate(self.formulas):
            formula.show_lines(shown.formulas[place] if shown else ())
        for place, chart in enumerate(self.charts):
            diagrams = shown.diagrams[place:] if shown else ()
            chart.show_diagram(diagrams[0] if diagrams else None)
            chart.setVisible(bool(diagrams) or not shown)
        self.remark.setText(caveat or (shown.remark if shown else ""))
        set_tone(self.remark, "warning" if caveat else "muted")
        self.workspace.aids.draw(type(self).__name__, shown.sketch if shown else None)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        ways, is_tall = QBoxLayout.Direction, self.height() > self.tall * self.width()
        self.body.setDirection(ways.TopToBottom if is_tall else ways.LeftToRight)
        is_narrow = self.pictures.count() and not is_tall
        self.written.setDirection(ways.TopToBottom if is_narrow else ways.LeftToRight)


class FitView(DerivationView):
    """Of the chosen machine. Where the step does not apply, a button offers a way there."""

    def follow_fit(self, illustrate: Illustrate, example: Offer) -> None:
        self._offer = example
        self.controls.insertWidget(0, self.machine_choice(DerivationChoices))
        self.reason = plain_label(tone="muted", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.offer = push_button(example.title, "Undo brings the present work back.", self._accept)
        self._refusal = QWidget()
        column = column_layout(self._refusal, spacing=10)
        column.addStretch()
        column.addWidget(self.reason)
        column.addWidget(self.offer, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()
        self._stack.addWidget(self._refusal)
        self.follow(FIT_AND_CANVAS, partial(self._plan, illustrate, example), self._show)

    def _plan(self, illustrate: Illustrate, example: Offer) -> partial[Found]:
        slot = self.workspace.slot
        selection = tuple(slot.editor.selection[:MOST_ROWS].tolist())
        subject = Subject(latest_svm(slot), self.chosen, selection, ready(slot.live.view))
        return partial(attempt, illustrate, example, subject)

    def _show(self, found: Found | None) -> None:
        if isinstance(found, Unsuited):
            self._offer = found.offer
            self.reason.setText(str(found))
            retitle(self.offer, found.offer.title)
            self._stack.setCurrentWidget(self._refusal)
        self.show_illustration(*(found if isinstance(found, tuple) else (None, "")))

    def _accept(self) -> None:
        editor, title = self.workspace.editor, self._offer.title
        document = self._offer.make(editor.document)
        if document.source is editor.document.source:
            editor.edit(document, title[0].lower() + title[1:])
        else:
            editor.open(document)
