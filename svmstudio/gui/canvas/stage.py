"""The middle of the window: a caption, the canvases and the legend."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from svmstudio.gui.canvas.caption import Caption
from svmstudio.gui.canvas.grid import Grid
from svmstudio.gui.canvas.legend import Legend
from svmstudio.gui.canvas.tools import TOOLS, Tool
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import ElidedLabel, column_layout
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.geometry.slices import Slice
from svmstudio.session.geometry.view import Layer
from svmstudio.session.workspace import Workspace

# Below this, as above an open drawer, the points need the room more.
_HEIGHT_FOR_A_HINT = 420
_LOW_SHAPE = 1.9
_FOR_A_NEWCOMER = "  New to this? Try Lessons ▸ Start here."
_NARROW = 36  # in heights of a line
# For the tools that work otherwise when the model has more columns than the picture.
_HINTS_IN_A_SLICE = {
    "Add": "Click a point to slice through it, or drag it. Click elsewhere to add a row.",
    "Select": "Click a point to slice through it, or drag it. Drag a box to select points.",
}
_HINTS_IN_A_PROJECTION = {
    "Select": "Drag a box around points to select them, Shift to add more.",
}


class Stage(QWidget):
    """`canvas` is the chosen model's, whichever that is."""

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self._workspace = workspace
        self._hint_allowed, self._first = True, workspace.editor.document.source.sample
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.appearance = appearance
        self.grid = Grid(workspace, appearance)
        self.canvas = canvas = self.grid.canvas
        self.legend = Legend(workspace, appearance, self.grid)
        self.hint = ElidedLabel("muted")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption = Caption(workspace.slot, workspace.viewing, canvas.layers)
        self._layout = layout = column_layout(self, spacing=2)
        layout.setContentsMargins(4, 6, 0, 2)
        self._picture = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._picture.addWidget(self.grid, 1)
        self._picture.addWidget(self.legend)
        layout.addWidget(self.hint)
        layout.addWidget(self.caption)
        layout.addLayout(self._picture, 1)
        self.use_tool(self.canvas.tool)
        workspace.events.watch(Change.VIEW, self._show_hint)

    def add_strip(self, strip: QWidget) -> None:
        """Put an aid's controls under the canvas."""
        self._layout.addWidget(strip)

    def allow_hint(self, allowed: bool) -> None:
        self._hint_allowed = allowed
        self.hint.setVisible(allowed and self.height() >= _HEIGHT_FOR_A_HINT)

    def use_everyday_words(self, everyday: bool) -> None:
        self.grid.use_everyday_words(everyday)
        self.legend.refresh()

    def use_tool(self, tool: Tool) -> None:
        for canvas in self.grid.canvases:
            canvas.use_tool(tool)
        self._show_hint()

    def toggle_layer(self, layer: Layer) -> None:
        self.canvas.layers.toggle(layer)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.allow_hint(self._hint_allowed)
        # A low stage has width to spare and no height, so the legend stands beside the canvas.
        low, ways = self.width() > _LOW_SHAPE * self.height(), QBoxLayout.Direction
        self.legend.set_upright(low)
        self.legend.set_narrow(self.width() < _NARROW * self.fontMetrics().height())
        self._picture.setDirection(ways.LeftToRight if low else ways.TopToBottom)

    def _show_hint(self) -> None:
        plane, tool = self._workspace.viewing.plane, self.canvas.tool
        hints = _HINTS_IN_A_SLICE if type(plane) is Slice else _HINTS_IN_A_PROJECTION
        hint = tool.hint if plane.is_whole else hints.get(tool.name, tool.hint)
        sample = self._workspace.editor.document.source.sample
        is_first_screen = sample is not None and sample is self._first and tool is TOOLS[0]
        self.hint.setText(hint + _FOR_A_NEWCOMER * is_first_screen)
