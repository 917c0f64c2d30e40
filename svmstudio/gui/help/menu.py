"""The Help menu."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMainWindow

from svmstudio.gui.help.hover import GlossaryTips
from svmstudio.gui.widgets.actions import add_action
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.session.workspace import Workspace

if TYPE_CHECKING:
    from svmstudio.gui.help.manual import Manual


class HelpMenu:
    def __init__(self, window: QMainWindow, workspace: Workspace, appearance: Appearance) -> None:
        self._window, self._workspace, self._appearance = window, workspace, appearance
        self.menu = menu = window.menuBar().addMenu("&Help")
        menu.setToolTipsVisible(True)
        tip = "A first lesson of five minutes, in everyday words."
        self.start = add_action(menu, "&Start here", self._start, tip=tip)
        menu.addSeparator()
        for title, page, tip, *keys in (
            ("&Manual", "guide.md", "All about SVM Studio. It needs no network.", "F1"),
            ("&Keys", "keys.md", "Every command that has a key."),
            ("&Glossary", "glossary.md", "What the terms mean."),
        ):
            add_action(menu, title, partial(self._read, page), *keys, tip=tip)
        self.tips = GlossaryTips(window)

    @cached_property
    def manual(self) -> "Manual":
        from svmstudio.gui.help.manual import Manual

        return Manual(self._window, self._workspace.events, self._appearance)

    def _start(self) -> None:
        self._workspace.opening.open_file(shipped_lessons()[0])

    def _read(self, page: str) -> None:
        self.manual.open(page)
