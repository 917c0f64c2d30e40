"""The Feature space page: three dimensions, and kernels as explicit features."""

from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.aids.declaration import PageAid

AID = PageAid(
    title="Feature space",
    place=5,
    tip="The points and f in three dimensions, and explicit features.",
    views={
        "line": ("Line", "Points on a line, lifted onto a parabola.", "view.line:LineView"),
        "points": (
            "Points",
            "Lift the points by a third coordinate, and cut them apart.",
            "view.reliefs:PointsView",
        ),
        "surface": ("Surface", "The fitted function f as a landscape.", "view.reliefs:SurfaceView"),
        "features": (
            "Features",
            "A kernel beside the features that it stands for.",
            "view.features:FeaturesView",
        ),
        "series": (
            "Series",
            "The RBF kernel's endless features, cut off at k terms.",
            "view.series:SeriesView",
        ),
    },
    settings=LiftChoices,
    tall=("points", "surface"),
    needs=SVM,
)
