"""What the views of the teaching pages share."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLayout, QStackedLayout, QWidget

from svmstudio.aids.shared.aid_worker import AidWorker, Plan
from svmstudio.aids.shared.fitted import SVMFitted, fitted_svm
from svmstudio.aids.shared.view.controls import MachineChoice, SpanSlider
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import Span
from svmstudio.core.tasks import Task
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import plain_label
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.aids.settings import Kind
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

Result = TypeVar("Result")
# What a view follows if it also draws on the canvas.
FIT_AND_CANVAS = Change.OUTCOME | Change.AIDS | Change.SELECTION | Change.VIEW | Change.VIEWPORT


class View(QWidget):
    """One view of a page. Its workers work only while it is on screen.

    A subclass fills `content`. While the first worker has a problem, that is shown instead.
    """

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self.workspace = workspace
        self.appearance = appearance
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.content = QWidget()
        self.excuse = plain_label(tone="muted", wrap=True)
        self.excuse.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.excuse.setMargin(20)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.content)
        self._stack.addWidget(self.excuse)
        self._workers: list[AidWorker[Any]] = []
        self._listeners: list[Callable[[], None]] = []

    def arrange(self, *parts: QWidget | tuple[QWidget | QLayout, int]) -> QHBoxLayout:
        return in_a_row(*parts, spacing=0, parent=self.content)

    def watch(self, changes: Change, listener: Callable[[], None]) -> None:
        """Call `listener` when the view comes on screen, and after these changes while it is."""
        self._listeners.append(listener)
        self.workspace.events.watch(
            changes | Change.NOTATION, lambda: listener() if self.isVisible() else None
        )

    def machine_choice(self, kind: Any) -> MachineChoice:
        """Of the fit's machines, kept in these settings."""
        choice, slot = MachineChoice(self.workspace.aids, kind), self.workspace.slot
        self.watch(
            Change.OUTCOME | Change.AIDS,
            lambda: choice.show_model(slot.fit.model if slot.fit else None),
        )
        return choice

    def follow(
        self, changes: Change, plan: Plan[Result], show: Callable[[Result | None], None]
    ) -> AidWorker[Result]:
        """`show` gets None when there is nothing to show, as when the view is hidden."""

        def on_change() -> None:
            problem = self._workers[0].problem
            self.excuse.setText(problem or "")
            self.show_excuse(bool(problem))
            show(worker.result)

        worker = AidWorker(self.workspace.events, type(self).__name__, changes, plan, on_change)
        self._workers.append(worker)
        return worker

    def follow_machine(
        self,
        kind: Any,
        work: Callable[[SVMFitted, int, Task], Result],
        show: Callable[[Result | None], None],
    ) -> AidWorker[Result]:
        """For work on the machine that these settings choose."""
        slot, aids = self.workspace.slot, self.workspace.aids
        changes = Change.OUTCOME | Change.AIDS
        return self.follow(
            changes, lambda: partial(work, fitted_svm(slot), aids.chosen[kind].machine), show
        )

    def show_excuse(self, shown: bool) -> None:
        self._stack.setCurrentWidget(self.excuse if shown else self.content)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        for worker in self._workers:
            worker.set_active(True)
        for listener in self._listeners:
            listener()

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # as when the window is minimised
            for worker in self._workers:
                worker.set_active(False)


class SettingsView(View, Generic[Kind]):
    """One whose controls are kept in the settings of this `kind`."""

    kind: type[Kind]

    @property
    def chosen(self) -> Kind:
        return self.workspace.aids.chosen[self.kind]

    def adjust(self, **changes: Any) -> None:
        try:
            self.workspace.aids.adjust(self.kind, **changes)
        except SVMStudioError as error:
            self.workspace.events.report(error)

    def slider_for(self, name: str, title: str, tip: str, span: Span) -> SpanSlider:
        slider = SpanSlider(title, tip, span, lambda value: self.adjust(**{name: value}))
        self.watch(Change.AIDS, lambda: slider.show_value(getattr(self.chosen, name)))
        return slider


def in_a_row(
    *parts: QWidget | QLayout | tuple[QWidget | QLayout, int],
    spacing: int = 6,
    parent: QWidget | None = None,
) -> QHBoxLayout:
    """A part may come with its share of the spare width."""
    layout = QHBoxLayout(parent) if parent else QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part, share in (each if isinstance(each, tuple) else (each, 0) for each in parts):
        if isinstance(part, QLayout):
            layout.addLayout(part, share)
        else:
            layout.addWidget(part, share)
    return layout
