"""What the views of Feature space share: a picture, and controls with words at its side."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QStackedLayout, QWidget

from svmstudio.aids.lift.settings import HEIGHT, LiftChoices
from svmstudio.aids.lift.shown_machine import Finding
from svmstudio.aids.shared.aid_worker import AidWorker, Plan
from svmstudio.aids.shared.view.base import FIT_AND_CANVAS, SettingsView, in_a_row
from svmstudio.aids.shared.view.controls import MachineChoice, SpanSlider
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import column_layout, plain_label, push_button, say, scrolling
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.learners.svm.learner import if_svm
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_TALL_SHAPE = 1.45
Found = TypeVar("Found", bound=Finding)


class LiftView(SettingsView[LiftChoices]):
    """A subclass fills `picture` and `controls`.

    An excuse replaces the picture alone, as the remedy may be among the controls.
    """

    kind = LiftChoices
    side_width = 300
    side_lines = 0  # of text, that the controls need below the picture. With 0 they never go there.
    # A chart at the side takes its spare height, and lies on paper.
    chart_at_side = False

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.picture, self._excuse_page = QWidget(), QWidget()
        self._stack.removeWidget(self.excuse)
        self.remedies = column_layout(self._excuse_page)
        self.remedies.addStretch()
        self.remedies.addWidget(self.excuse)
        self.remedies.addStretch()
        self.excuse.show()
        self._main = QStackedLayout()

        self.machine = MachineChoice(workspace.aids, LiftChoices)
        self.remarks = plain_label(tone="muted", wrap=True)
        side = QWidget()
        column = column_layout(side, spacing=5)
        column.setContentsMargins(10, 8, 10, 4)
        column.addWidget(self.machine)
        self.controls = column_layout(controls := QWidget(), spacing=5)
        column.addWidget(controls, self.chart_at_side)
        column.addWidget(self.remarks)
        column.addStretch()
        self.side = scrolling(side)
        if not self.chart_at_side:
            side.setBackgroundRole(QPalette.ColorRole.Window)
        self.side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._row = self.arrange((self._main, 1), self.side)
        # Any sooner, and the picture would flash up as a window and take the keyboard.
        self._main.addWidget(self.picture)
        self._main.addWidget(self._excuse_page)
        self.first_row = in_a_row()  # At the side, its parts lie one below the other.
        self.controls.addLayout(self.first_row)
        appearance.watch(lambda theme: self._fit_side())

    def add_lifting(self, layout: QBoxLayout, tip: str, steps: int) -> SpanSlider:
        """The slider that raises the points."""
        tip, span = f"{tip} The fit stays the same.", replace(HEIGHT, steps=steps)
        slider = self.slider_for("height", "Lifting", tip, span)
        slider.setSingleStep(steps // 20)
        layout.addLayout(in_a_row(plain_label("Flat"), slider, plain_label("Lifted")))
        return slider

    def show_excuse(self, shown: bool) -> None:
        self._main.setCurrentWidget(self._excuse_page if shown else self.picture)

    def follow_finding(
        self, plan: Plan[Found], show: Callable[[Found | None], None]
    ) -> AidWorker[Found]:
        def show_all(found: Found | None) -> None:
            self.workspace.aids.draw(type(self).__name__, found.sketch if found else None)
            self.machine.show_model(found.machine.model if found and found.machine else None)
            say(self.remarks, " ".join(found.remarks) if found else "")
            show(found)

        return self.follow(FIT_AND_CANVAS, plan, show_all)

    def offer_kernel(
        self,
        title: str,
        tip: str,
        changes: Callable[[], dict[str, Any]],
        why_not: Callable[[SVMModel], object],
    ) -> QWidget:
        """A button under the excuse, shown when the kernel is the trouble."""

        def show() -> None:
            fit = if_svm(self.workspace.slot.fit)
            button.setVisible(bool(fit and fit.model and why_not(fit.model)))

        edit = self.workspace.editor.edit_recipe
        button = push_button(title, tip, lambda: edit(changes(), "change the kernel"))
        self.remedies.insertWidget(2, button, alignment=Qt.AlignmentFlag.AlignHCenter)
        self.watch(Change.OUTCOME, show)
        return button

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_side()

    def _fit_side(self) -> None:
        """In a tall view the controls go below the picture."""
        ways, scale = QBoxLayout.Direction, self.appearance.theme.scale
        below = bool(self.side_lines) and self.width() < _TALL_SHAPE * self.height()
        self._row.setDirection(ways.TopToBottom if below else ways.LeftToRight)
        self.side.setMinimumSize(0, 0)
        self.side.setMaximumSize(self.maximumSize())
        if below:
            self.side.setFixedHeight(round(self.side_lines * self.fontMetrics().height()))
        else:
            self.side.setFixedWidth(round(self.side_width * scale**0.85))
        self.first_row.setDirection(ways.LeftToRight if below else ways.TopToBottom)
