"""The view of a separating plane, in the Feature space page's three dimensions."""

from functools import partial

import numpy as np

from svmstudio.aids.derivation import plane
from svmstudio.aids.derivation.illustration import Illustration
from svmstudio.aids.derivation.offers import IN_SPACE
from svmstudio.aids.derivation.view.base import FitView
from svmstudio.aids.lift.relief import Box
from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.aids.lift.view.orbit_view import OrbitView
from svmstudio.aids.shared.view.controls import SpanSlider
from svmstudio.core.settings import Span
from svmstudio.data.table.edits import rows_of, shift_rows
from svmstudio.gui.widgets.basic import push_button
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.workspace import Workspace

_WITHIN_BOX = Span(-1, 1, 50)


class PlaneView(FitView):
    tall = 0.9

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance, "The plane's equation")
        self.orbit = OrbitView(workspace, appearance, rises=False)
        self.add_picture(self.orbit, 3)
        self.edge_on = push_button(
            "Edge on",
            "Look along the plane, so that it is a line. Drag the picture to turn it again.",
            partial(workspace.aids.adjust, LiftChoices, edge_on=True),
        )
        tip = "Move the selected points along the upright axis. Click a point to select it."
        self.height_of = SpanSlider("Height", tip, _WITHIN_BOX, self._raise)
        self.height_of.sliderPressed.connect(workspace.editor.begin_drag)
        self.height_of.sliderReleased.connect(workspace.editor.end_drag)
        self._box: Box | None = None
        self.add_control(self.edge_on)
        self._titled_height = self.add_slider(self.height_of)
        self.follow_fit(plane.illustrate, IN_SPACE)

    def show_illustration(self, shown: Illustration | None, caveat: str = "") -> None:
        super().show_illustration(shown, caveat)
        relief = shown.relief if isinstance(shown, plane.Space) else None
        self.orbit.show_relief(relief, "f = 0")
        if relief and not self.height_of.isSliderDown():
            self._box = relief.box  # The slider's scale holds still while it is dragged.
            heights = relief.places[np.isin(relief.marked.ids, self.workspace.editor.selection), 2]
            self._titled_height.setEnabled(len(heights) > 0)
            self.height_of.show_value(heights[0] if len(heights) else 0)

    def _raise(self, height: float) -> None:
        editor, box = self.workspace.editor, self._box
        if isinstance(self.shown, plane.Space) and box and len(editor.selection):
            name, dataset = self.shown.relief.axes[2].title, editor.dataset
            now = dataset.column(name).values[rows_of(dataset, editor.selection)][0]
            rise = np.nan_to_num(box.middle[2] + height * box.half[2] - now)
            editor.edit_data(shift_rows(dataset, editor.selection, {name: rise}), "move points")
