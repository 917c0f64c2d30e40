"""The Lift page: three dimensions, and kernels as explicit features."""

from svmstudio.gui.aids.lift.features import FeaturesView
from svmstudio.gui.aids.lift.reliefs import PointsView, SurfaceView
from svmstudio.gui.aids.lift.series import SeriesView
from svmstudio.gui.aids.page import Page, ViewEntry
from svmstudio.gui.theme import Appearance
from svmstudio.workspace.workspace import Workspace

_VIEWS: dict[str, ViewEntry] = {
    "points": ("Points", "Lift the points by a third coordinate, and cut them apart.", PointsView),
    "surface": ("Surface", "The fitted function f as a landscape.", SurfaceView),
    "features": ("Features", "A kernel beside the features that it stands for.", FeaturesView),
    "series": ("Series", "The RBF kernel's endless features, cut off at k terms.", SeriesView),
}


class LiftPage(Page):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance, "lift", _VIEWS)
