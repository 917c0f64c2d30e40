"""What a step can show beside its words. Lessons store these names, so they are for good."""

from svmstudio.core.settings import settings_of
from svmstudio.gui.panels.result import FIGURE_NAMES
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
