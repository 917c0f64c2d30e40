"""The Export menu. What it does is in `exports`, which start-up does not wait for."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from svmstudio.gui.widgets.actions import add_action

if TYPE_CHECKING:
    from svmstudio.gui.shell.exports import Exports

PUBLISH = "Publish as a &web page…"
Command = Callable[["Exports"], None]
# Title, shortcut, tooltip and command, in sections.
_SECTIONS: tuple[tuple[tuple[str, str, str, Command], ...], ...] = (
    (
        ("&Figure…", "Ctrl+E", "Any plot as PNG, SVG or PDF.", lambda e: e.figure_dialog.open()),
        ("&Copy the picture", "Ctrl+Shift+C", "The canvas and its key.", lambda e: e.copy_figure()),
        (
            "&Report…",
            "",
            "Plots, scores and notices, as HTML.",
            lambda e: e.save_report(),
        ),
        (
            PUBLISH,
            "",
            "The lesson, or else this scene, as one file that works in any browser.",
            lambda e: e.publish(),
        ),
    ),
    (
        ("P&oints as CSV…", "", "The rows, with your edits.", lambda e: e.save_points()),
        (
            "Resul&ts by row as CSV…",
            "",
            "Which rows are misclassified, and for an SVM each row's α and slack.",
            lambda e: e.save_results(),
        ),
        ("&Leaderboard as CSV…", "", "The table of Compare.", lambda e: e.save_leaderboard()),
    ),
    (
        ("&Save the model…", "", "For svmstudio predict and Python.", lambda e: e.save_model()),
        (
            "&Model for other tools…",
            "Ctrl+Shift+E",
            "As Python, scikit-learn, ONNX or LIBSVM.",
            lambda e: e.model_dialog.open(),
        ),
        (
            "Code and &equation…",
            "",
            "Code that fits this model again, and a linear model's equation.",
            lambda e: e.code_dialog.open(),
        ),
        ("&Predict on a file…", "", "Write a prediction for each row.", lambda e: e.predict()),
    ),
)


def fill_export_menu(menu: QMenu, exports: Callable[[], "Exports"]) -> None:
    def run(command: Command) -> None:
        command(exports())

    menu.setToolTipsVisible(True)
    for section in _SECTIONS:
        menu.addSeparator()
        for title, keys, tip, command in section:
            add_action(menu, title, partial(run, command), keys, tip=tip)
