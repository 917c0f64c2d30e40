"""The Teach menu, of the commands that the aids declare. They only change the settings."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from svmstudio.gui.widgets.actions import add_action
from svmstudio.gui.widgets.basic import plain_tip
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.aids.declaration import Command, declared_aids, declared_commands, why_not
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor


class TeachMenu:
    """`actions` has each command by its name."""

    def __init__(self, menu: QMenu, editor: Editor, aids: Aiding) -> None:
        self.menu = menu
        self._editor, self._aids = editor, aids
        self.actions: dict[str, QAction] = {}
        menu.setToolTipsVisible(True)
        for aid in declared_aids():
            if aid.commands and self.actions:
                menu.addSeparator()
            for command in aid.commands:
                self._add(command)
        editor.events.watch_throttled(Change.AIDS | Change.RECIPE | Change.PLANE, self._show)

    def _add(self, command: Command) -> None:
        toggle = partial(command.toggle, self._aids)
        action = add_action(self.menu, command.title, toggle, command.keys)
        action.setCheckable(True)
        action.setToolTip(plain_tip(command.tip))
        self.actions[command.name] = action

    def _show(self) -> None:
        """One that does not apply stays only while it is on, so that it can be switched off."""
        for name, command in declared_commands().items():
            is_on = bool(command.is_on(self._aids))
            self.actions[name].setChecked(is_on)
            self.actions[name].setVisible(is_on or not why_not(command, self._editor.document))
