"""One canvas frames the points and holds the pan and zoom, and the others take its axes."""

from dataclasses import replace

from PySide6.QtCore import QPointF

from svmstudio.gui.canvas.canvas import Canvas
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.geometry.view import Range
from svmstudio.session.workspace import Workspace


class MainCanvas(Canvas):
    """The chosen model's."""

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        self._frames_strays = True
        self._awaited_ranges: tuple[Range, Range] | None = None
        super().__init__(workspace, appearance, workspace.slot)
        self.box.sigRangeChanged.connect(self._report_viewport)
        self.box.sigResized.connect(self._report_viewport)
        workspace.events.watch(Change.LOOK, self._await_look, at_once=True)
        workspace.events.watch(Change.PLANE, self._forget_look, at_once=True)
        workspace.events.watch(Change.PLANE, self._follow_plane)
        workspace.events.watch(Change.VIEW, self._follow_view)
        workspace.events.watch(Change.VIEW | Change.LOOK, self._apply_look)
        workspace.events.watch(Change.VIEW, self._probe)  # again, on the new axes

    def frame_all(self) -> None:
        self._frames_strays = True
        self._reframe()

    def reveal_selection(self) -> None:
        """Bring the selected points into sight if any is out of it."""
        if self.count_outside(self.layers.selected.points):
            self.frame_all()

    def _follow_view(self) -> None:
        plane, before = self._workspace.viewing.plane, self._plane
        if before is None or not plane.continues(before):
            self._follow_plane()
        elif plane is not before and plane.kind != "slice":
            # The projection has been aimed anew. A zoom that the user chose stays.
            self.show_plane(plane)
            if self._framed is not None:
                self._reframe()

    def _await_look(self) -> None:
        self._awaited_ranges = self._workspace.viewing.look.ranges

    def _forget_look(self) -> None:
        self._awaited_ranges = None

    def _apply_look(self) -> None:
        """A project's zoom belongs to its projection, which is ready only after the fit."""
        if self._awaited_ranges is not None and not self._workspace.viewing.pending:
            ranges, self._awaited_ranges = self._awaited_ranges, None
            self.show_ranges(ranges)
            self._report_viewport()

    def _reframe(self) -> None:
        self.frame(self.layers.all_places, strays=self._frames_strays)
        self._report_viewport()

    def _follow_plane(self) -> None:
        self._abandon_gesture()
        self.show_plane(self._workspace.viewing.plane)
        self._frames_strays = self._workspace.editor.document.is_drawing
        self._reframe()

    def _report_viewport(self) -> None:
        visible, viewing = self.visible, self._workspace.viewing
        # Not the visible ranges, which would grow with each change of the canvas's shape.
        across, up = ((float(low), float(high)) for low, high in self.box.targetRange())
        ranges = (across, up) if self._framed is None else self._awaited_ranges
        viewing.look = replace(viewing.look, ranges=ranges)
        viewing.look_at(visible)
        self._workspace.events.emit(Change.VIEWPORT)


class SideCanvas(Canvas):
    """It has the size and the axes of the main one, so a pixel means the same place on both."""

    def __init__(
        self, workspace: Workspace, appearance: Appearance, slot: ModelSlot, main: MainCanvas
    ) -> None:
        super().__init__(workspace, appearance, slot)
        self._main = main
        self.use_tool(main.tool)
        workspace.events.watch(Change.PLANE, self._abandon_gesture)
        slot.watch(Change.VIEW | Change.VIEWPORT | Change.SLOTS, self._follow)

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        self._main.zoom(factor, around)

    def pan(self, pixels: QPointF) -> None:
        self._main.pan(pixels)

    def _follow(self) -> None:
        if (plane := self._workspace.viewing.plane) is not self._plane:
            if self._plane and not plane.continues(self._plane):
                self._abandon_gesture()
            self.show_plane(plane)
            self.box.setAspectLocked(False)
        self.axis("left").setWidth(self._main.axis("left").width())
        visible = self._main.visible
        self.show_ranges((visible.x, visible.y))
