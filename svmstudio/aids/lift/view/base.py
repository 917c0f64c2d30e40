"""What the views of Feature space share: a picture, and controls with words at its side."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QStackedLayout, QWidget

from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.aids.lift.shown_machine import Finding
from svmstudio.aids.shared.aid_worker import AidWorker, Plan
from svmstudio.aids.shared.view.base import View, in_a_row
from svmstudio.aids.shared.view.controls import MachineChoice
from svmstudio.core.errors import SVMStudioError
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import (
    column_layout,
    plain_label,
    push_button,
    say,
    scrolling,
)
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.learners.svm.learner import if_svm
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_CHANGES = Change.OUTCOME | Change.VIEW | Change.VIEWPORT | Change.AIDS | Change.SELECTION
_TALL_SHAPE = 1.45
Found = TypeVar("Found", bound=Finding)


class LiftView(View):
    """A subclass fills `picture` and `controls`.

    An excuse replaces the picture alone, as the remedy may be among the controls.
    """

    side_width = 300
    side_lines = 0  # of text, that the controls need below the picture. With 0 they never go there.
    # A chart at the side takes its spare height, and lies on paper.
    chart_at_side = False

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.picture, self._apology = QWidget(), QWidget()
        self._stack.removeWidget(self.excuse)
        self.remedies = column_layout(self._apology)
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
        self._main.addWidget(self._apology)
        self.first_row = in_a_row()  # At the side, its parts lie one below the other.
        self.controls.addLayout(self.first_row)
        appearance.watch(lambda theme: self._fit_side())

    @property
    def chosen(self) -> LiftChoices:
        return self.workspace.aids.chosen[LiftChoices]

    def adjust(self, **changes: Any) -> None:
        try:
            self.workspace.aids.adjust(LiftChoices, **changes)
        except SVMStudioError as error:
            self.workspace.events.report(error)

    def show_excuse(self, shown: bool) -> None:
        self._main.setCurrentWidget(self._apology if shown else self.picture)

    def follow_finding(
        self, plan: Plan[Found], show: Callable[[Found | None], None]
    ) -> AidWorker[Found]:
        def show_all(found: Found | None) -> None:
            self.workspace.aids.draw(type(self).__name__, found.sketch if found else None)
            self.machine.show_model(found.machine.model if found and found.machine else None)
            say(self.remarks, " ".join(found.remarks) if found else "")
            show(found)

        return self.follow(_CHANGES, plan, show_all)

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
