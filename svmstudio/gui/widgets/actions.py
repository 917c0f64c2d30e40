"""Commands for menus, buttons and keys."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from svmstudio.gui.widgets.basic import plain_tip

Key = QKeySequence.StandardKey | str


def add_action(
    owner: QWidget, title: str, run: Callable[[], object], *keys: Key, tip: str = ""
) -> QAction:
    """Its keys work while `owner` is in the window. The tooltip names the first of them."""
    action = QAction(title, owner)
    owner.addAction(action)
    action.triggered.connect(lambda: run())
    # A sequence that is bound twice would be ambiguous, and do nothing.
    sequences = {
        sequence.toString(): sequence
        for key in keys
        if key != ""
        for sequence in (
            [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        )
    }
    action.setShortcuts(list(sequences.values()))
    if tip:
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(plain_tip(f"{tip} ({shortcut})" if shortcut else tip))
    return action


def add_switches(
    owner: QWidget, titles: Mapping[str, str], switch: Callable[[str], object]
) -> dict[str, QAction]:
    """A command with a tick for each name in `titles`. `switch` gets the name that was chosen."""
    actions = {name: add_action(owner, titles[name], partial(switch, name)) for name in titles}
    for action in actions.values():
        action.setCheckable(True)
    return actions


def literal(text: str) -> str:
    """As a title that shows on one line, with its & as typed."""
    return " ".join(text.split()).replace("&", "&&")
