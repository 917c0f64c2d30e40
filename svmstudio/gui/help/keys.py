"""The manual's page of keys, read off the window's own commands."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from svmstudio.session.text.markdown import escaped

_OPENING = """# Keys

These are the keys of the window's commands. The canvas has
[more of its own](guide.md#editing-points), to move and add points without a mouse.
"""


def keys_page(window: QMainWindow) -> str:
    """A table for each menu, then one of the commands that are in no menu."""
    rest = dict.fromkeys(window.findChildren(QAction))
    direct, page = Qt.FindChildOption.FindDirectChildrenOnly, _OPENING
    owners = window.menuBar(), window
    for menu in (each for owner in owners for each in owner.findChildren(QMenu, options=direct)):
        commands = [action for action in _commands(menu) if action in rest]
        page += _table(menu.title(), commands)
        for action in commands:
            del rest[action]
    return page + _table("Others", list(rest))


def _commands(menu: QMenu) -> Iterator[QAction]:
    for action in menu.actions():
        inner = action.menu()
        yield from _commands(inner) if isinstance(inner, QMenu) else (action,)


def _table(title: str, commands: list[QAction]) -> str:
    rows = "".join(
        f"| {_title(action.text())} | {keys} |\n"
        for action in commands
        if action.text() and (keys := " or ".join(islice(_keys(action), 3)))
    )
    return rows and f"\n## {_title(title)}\n\n| Command | Keys |\n|---|---|\n{rows}"


def _keys(action: QAction) -> Iterator[str]:
    """Without the keys such as "Undo", which few keyboards have."""
    for keys in action.shortcuts():
        if keys[0].key() <= Qt.Key.Key_F12:  # type: ignore[index]
            yield f"`{keys.toString(QKeySequence.SequenceFormat.NativeText)}`"


def _title(text: str) -> str:
    return escaped(text.replace("&", "").removesuffix("…").partition(":")[0])
