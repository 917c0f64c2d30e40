"""A teaching aid's page of the drawer: its chosen view, or why it does not apply."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QSizePolicy,
    QStackedLayout,
    QToolButton,
    QWidget,
)

from svmstudio.gui.runtime.bridge import soon
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import column_layout, described
from svmstudio.gui.widgets.step_aside import page_with_offer
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.aids.declaration import PageAid, why_not
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace


class AidPage(QWidget):
    """The views are chosen in a column at the side, or in a row above a tall one."""

    def __init__(self, aid: PageAid, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self._workspace, self._appearance = workspace, appearance
        self._aid = aid
        self._kind: Any = aid.settings
        self._views: dict[str, QWidget] = {}
        self._asides: dict[str, QWidget] = {}
        self.buttons: dict[str, QToolButton] = {}
        self._chooser = QWidget()
        self._chooser.setObjectName("views")
        self._buttons = column = column_layout(self._chooser, spacing=2)
        column.setContentsMargins(6, 6, 6, 6)
        for name, (title, tip, _) in aid.views.items():
            self.buttons[name] = button = described(QToolButton(), title, tip)
            button.setText(title)
            button.setCheckable(True)
            button.setAutoExclusive(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            button.clicked.connect(partial(self._choose, name))
            column.addWidget(button)
        column.addStretch()
        self._stack = QStackedLayout()
        self._layout = layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._chooser)
        layout.addLayout(self._stack, 1)
        changes = Change.AIDS | Change.LESSON | Change.RECIPE | Change.PLANE
        workspace.events.watch_throttled(changes, self._show)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    @property
    def view(self) -> QWidget:
        self._build_view()
        self._show()
        return self._views[self._chosen]

    @property
    def _chosen(self) -> str:
        return str(self._workspace.aids.chosen[self._kind].view) if self._aid.views else ""

    def _build_view(self) -> None:
        if (name := self._chosen) not in self._views:
            build = self._aid.load(self._aid.views[name][2] if name else self._aid.view)
            self._views[name] = build(self._workspace, self._appearance)
            self._stack.addWidget(self._views[name])
            soon(self, self._show)  # Laying it out takes half as long again.

    def _choose(self, name: str, checked: bool = True) -> None:
        self._workspace.aids.adjust(self._kind, view=name)

    def _show(self) -> None:
        editor, view = self._workspace.editor, self._views.get(self._chosen)
        if reason := why_not(self._aid, editor.document):
            if reason not in self._asides:
                kind = None if editor.dataset.stored_column else self._aid.needs
                self._asides[reason] = page_with_offer(reason, kind, editor)
            view = self._asides[reason]
        self._chooser.setHidden(
            bool(reason) or not self.buttons or self._workspace.teaching.lecturing
        )
        ways = QBoxLayout.Direction.TopToBottom, QBoxLayout.Direction.LeftToRight
        tall = self._aid.is_tall(self._workspace.aids)
        self._buttons.setDirection(ways[tall])
        self._layout.setDirection(ways[not tall])
        if view:
            if self._stack.indexOf(view) < 0:
                self._stack.addWidget(view)
            self._stack.setCurrentWidget(view)
        elif self.isVisible():
            soon(self, self._build_view)
        if self.buttons:
            self.buttons[self._chosen].setChecked(True)
