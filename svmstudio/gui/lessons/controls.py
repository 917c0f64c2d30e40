"""What a step can show beside its words. Lessons store these names, so they are for good."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QWidget

from svmstudio.core.settings import settings_of
from svmstudio.gui.panels.result import FIGURE_NAMES
from svmstudio.gui.widgets.basic import column_layout
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.lessons.authoring import OWN_FIGURES, control_names
from svmstudio.session.lessons.everyday import EVERYDAY

SETTINGS = {
    "learner": "Classifier",
    "kernel": "Kernel",
    "C": "Cost, budget or ν",
    "gamma": "γ",
    "degree": "Degree d",
    "coef0": "Constant c",
    "margin": "Soft or hard margin",
    "loss": "Loss",
    "multiclass": "One-vs-one or one-vs-all",
    "scale": "Scaling",
    "weights": "Weights",
    "calibration": "Calibrate probabilities",
    "expression": "Kernel expression",
    "data": "The sample's or the table's settings",
    "tools": "Drawing tools, in a presentation",
    "search": "Search button",
    EVERYDAY: "Everyday words in place of symbols",
}
SETTINGS |= {
    name: f"{kind.title}: {settings_of(kind)[setting].shown_label.removesuffix(' C')}"
    for kind in LEARNERS.values()
    for setting, name in control_names(kind).items()
    if name != setting
}
RESULTS = {name: title.capitalize() for title, name in FIGURE_NAMES.items()} | {
    OWN_FIGURES: "Figures of a classifier other than the SVM",
    "status": "Status of the fit",
    "notices": "Notices",
    "readout": "f at the cursor, in a presentation",
}


class Switches(QWidget):
    """A check box for each command of the Teach menu that the step offers."""

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        layout = column_layout(self, spacing=4)
        for name, action in actions.items():
            box = self.boxes[name] = QCheckBox(action.text(), self)
            box.setAccessibleName(action.text())
            box.setToolTip(action.toolTip())
            box.setChecked(action.isChecked())
            box.clicked.connect(action.trigger)
            action.toggled.connect(box.setChecked)
            layout.addWidget(box)

    def restrict(self, names: frozenset[str]) -> None:
        for name, box in self.boxes.items():
            box.setVisible(name in names)
        self.setVisible(not names.isdisjoint(self.boxes))
