"""The Derivation page: the steps from a separating line to the dual problem."""

from svmstudio.aids.derivation.settings import DerivationChoices
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.aids.declaration import PageAid

AID = PageAid(
    title="Derivation",
    place=6,
    tip="The steps from a separating line to the dual problem.",
    views={
        "lines": (
            "Many lines",
            "The lines that separate the classes, and the widest of them.",
            "view.margin:LinesView",
        ),
        "forms": (
            "Two forms",
            "The widest margin beside the shortest normal vector.",
            "view.margin:FormsView",
        ),
        "plane": ("Plane", "A separating plane in three dimensions.", "view.plane:PlaneView"),
        "constraint": (
            "Constraint",
            "The smallest problem with a constraint, and its multiplier.",
            "view.multipliers:ConstraintView",
        ),
        "lagrangian": (
            "Lagrangian",
            "The Lagrangian and its derivatives, with the current numbers.",
            "view.multipliers:LagrangianView",
        ),
        "matrix": ("Matrix H", "The matrix of the dual problem.", "view.dual:MatrixView"),
        "region": (
            "Region",
            "The multipliers that three points allow, and the dual's contours.",
            "view.dual:RegionView",
        ),
    },
    tall=("plane", "matrix", "region"),
    settings=DerivationChoices,
    measures="measures:MEASURES",
    needs=SVM,
)
