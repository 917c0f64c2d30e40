"""The views of the dual problem: its matrix, and its feasible region."""

import numpy as np

from svmstudio.aids.derivation import matrix, region
from svmstudio.aids.derivation.offers import SEPARABLE, THREE_POINTS
from svmstudio.aids.derivation.view.base import FitView
from svmstudio.aids.shared.view.drag_chart import DragChart
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.workspace import Workspace

_STEPS_ALONG_AN_AXIS = 100


class MatrixView(FitView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance, "An entry of H, and the dual")
        tip = "Click or drag, or use the arrow keys, to select an entry's two points."
        chart = DragChart(workspace.editor, appearance, "Matrix H", tip, self._select, self._step)
        self.add_picture(chart, 2)
        self.follow_fit(matrix.illustrate, SEPARABLE)

    def _select(self, x: float, y: float) -> None:
        if isinstance(shown := self.shown, matrix.Matrix):
            cell = np.rint([-y, x]).clip(0, len(shown.ids) - 1).astype(np.intp)
            self.workspace.editor.select(shown.ids[cell])

    def _step(self, right: float, up: float) -> None:
        if isinstance(self.shown, matrix.Matrix):
            row, column = self.shown.cell
            self._select(column + right, up - row)


class RegionView(FitView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance, "The dual problem of three points")
        tip = "Drag, or use the arrow keys, to try other multipliers."
        moves = self._try, self._step
        self.add_picture(DragChart(workspace.editor, appearance, "Feasible region", tip, *moves), 2)
        self.follow_fit(region.illustrate, THREE_POINTS)

    def _try(self, x: float, y: float) -> None:
        if isinstance(self.shown, region.RegionPicture):
            step = self.shown.region.reach / _STEPS_ALONG_AN_AXIS
            place = np.rint(np.array([x, y]) / step).clip(0, _STEPS_ALONG_AN_AXIS) * step
            self.adjust(trial=tuple(self.shown.region.within(place).tolist()))

    def _step(self, right: float, up: float) -> None:
        if isinstance(self.shown, region.RegionPicture):
            found = self.shown.region
            place = found.within(np.minimum(self.chosen.trial, found.reach))
            self._try(*place + np.array([right, up]) * found.reach / _STEPS_ALONG_AN_AXIS)
