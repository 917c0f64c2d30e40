"""The flat buttons of a strip under the canvas."""

from collections.abc import Callable

from PySide6.QtWidgets import QToolButton

from svmstudio.gui.widgets import described


def tool_button(text: str, name: str, tip: str, run: Callable[[], None]) -> QToolButton:
    button = described(QToolButton(), name, tip)
    button.setText(text)
    button.clicked.connect(lambda: run())
    return button
