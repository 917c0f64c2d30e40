"""What a speaker has beside the keys that turn the step. The actions work in a presentation."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from svmstudio.gui.widgets.actions import add_action
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace


class SpeakerCommands:
    """Those who carry them out listen to the actions."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self.window, self._workspace = window, workspace
        self.menu = QMenu("In a presentation", window, toolTipsVisible=True)
        tip = "Show the notes: on another screen if there is one, or else to the audience too."
        self.notes = self._add("Speaker's &notes", tip, "N")
        self.menu.addSeparator()
        self.pen = self._add("&Pen", "Draw on the screen. Each step keeps its ink.", "Ctrl+P")
        self.wipe = self._add("&Wipe the ink", "Remove what was drawn on this step.", "W")
        self.pointer = self._add("Poin&ter", "Make the mouse pointer a large dot.", "Ctrl+L")
        self.menu.addSeparator()
        self.larger = self._add("&Larger text", "Magnify type, lines and points.", "+", "=")
        self.smaller = self._add("&Smaller text", "Make more room for the picture.", "-")
        self.menu.addSeparator()
        tip = "Go back to the window. Esc first puts down the pen or the pointer."
        self.end = self._add("&End the presentation", tip, run=self._end)
        self.end.setIconText("End")
        self._escape = add_action(
            window, "Put the pen down, or end the presentation", self._put_down, "Esc"
        )
        self._in_hand = QActionGroup(window)
        self._in_hand.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for action in (self.notes, *map(self._in_hand.addAction, (self.pen, self.pointer))):
            action.setCheckable(True)
        workspace.events.watch(Change.LESSON | Change.AIDS, self._show)

    def _add(
        self, title: str, tip: str, *keys: str, run: Callable[[], None] = lambda: None
    ) -> QAction:
        action = add_action(self.menu, title, run, *keys, tip=tip)
        self.window.addAction(action)
        return action

    def _end(self) -> None:
        self._workspace.aids.present(False)

    def _put_down(self) -> None:
        if held := self._in_hand.checkedAction():
            held.trigger()
        else:
            self._end()

    def _show(self) -> None:
        presenting, lecturing = self._workspace.aids.presenting, self._workspace.teaching.lecturing
        for action in (*self.menu.actions(), self._escape):
            applies = lecturing if action is self.notes else presenting
            if action.isChecked() and not applies:
                action.trigger()
            action.setEnabled(applies)
