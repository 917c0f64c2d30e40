"""The canvases of the shown models in equal cells, each under its title."""

import math
from functools import partial

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from svmstudio.core.phrases import count_of
from svmstudio.gui.canvas.canvas import Canvas
from svmstudio.gui.canvas.linked import MainCanvas, SideCanvas
from svmstudio.gui.canvas.title import Title
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import ElidedLabel
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

# The width of a cell, over its height, that suits most pictures.
_SHAPE = 1.1
_SMALLEST_CELL = 10  # in heights of a line


def equal_cells(count: int, room: QRect) -> list[QRect]:
    """In reading order, of the grid that holds the largest pictures."""
    grids = ((columns, math.ceil(count / columns)) for columns in range(1, count + 1))
    sizes = ((room.width() // columns, room.height() // rows, columns) for columns, rows in grids)
    width, height, columns = max(sizes, key=lambda size: min(size[0] / _SHAPE, size[1]))
    first = QRect(room.left(), room.top(), width, height)
    return [first.translated(n % columns * width, n // columns * height) for n in range(count)]


class Grid(QWidget):
    """There is a canvas for each slot, built soon after it is first needed and kept.

    Choosing another model makes canvases change cells as their slots change models, so that
    each model stays where it is, and `canvas` is always the chosen one's. Where a table's page
    leaves too little room for all, it alone is shown.
    """

    changed = Signal()  # in the canvases that are shown

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self._workspace, self._appearance = workspace, appearance
        self.setMinimumSize(240, 140)
        self.everyday = False
        self.canvases: list[Canvas] = []
        self.titles: list[Title] = []
        self.left_out = ElidedLabel("muted")
        self.left_out.setParent(self)
        self.left_out.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.canvas = MainCanvas(workspace, appearance)
        self._add(self.canvas)
        workspace.events.watch(Change.SLOTS | Change.PLANE, self._follow_models)
        appearance.watch(lambda theme: self._place())

    @property
    def shown(self) -> list[Canvas]:
        """In the order of the list of models."""
        by_id = {canvas.slot.model_id: canvas for canvas in self.canvases if canvas.slot.in_use}
        return [by_id[entry.id] for entry in self._workspace.editor.models if entry.id in by_id]

    def use_everyday_words(self, everyday: bool) -> None:
        """Then neither the axes nor the points name their symbols."""
        if everyday != self.everyday:
            self.everyday = everyday
            self._workspace.events.when_whole(self._place)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._workspace.events.when_whole(self._place)  # A lesson's step resizes it many times.

    def _add(self, canvas: Canvas) -> None:
        canvas.setParent(self)
        canvas.row_card.setParent(self)  # A small canvas has no room for it beside the cursor.
        canvas.row_card.hide()
        canvas.pointed.connect(partial(self._echo, canvas))
        self.canvases.append(canvas)

    def _echo(self, source: Canvas, pixel: QPointF | None) -> None:
        for canvas in self.canvases:
            if canvas is not source and canvas.slot.in_use:
                canvas.echo(pixel)

    def _follow_models(self) -> None:
        for _ in range(len(self.canvases), len(self._workspace.slots)):
            self._workspace.events.soon(self._add_next)  # Several are too slow for one turn.
        self._show_if_built()

    def _add_next(self) -> None:
        workspace, appearance, slots = self._workspace, self._appearance, [*self._workspace.slots]
        if missing := slots[len(self.canvases) :]:
            self._add(SideCanvas(workspace, appearance, missing[0], self.canvas))
            untitled = slots[len(self.titles) : len(self.canvases)]
            self.titles += [Title(workspace, appearance, slot, self) for slot in untitled]
            self._show_if_built()

    def _show_if_built(self) -> None:
        if len(self.canvases) >= len(self._workspace.slots):
            self._workspace.events.when_whole(self._place)
            self.changed.emit()

    def _place(self) -> None:
        shown, line, work = self.shown, self.fontMetrics().height(), self._workspace
        cells = equal_cells(len(shown), self.rect())
        is_small = min(cells[0].width(), cells[0].height()) < _SMALLEST_CELL * line
        is_beside_a_page = work.aids.chosen.page is not None and not work.editor.document.is_drawing
        if crowded := is_small and is_beside_a_page and len(shown) > 1:
            cells = [self.rect().adjusted(0, 0, 0, -line)] * len(shown)
            others = count_of(len(shown) - 1, "more model")
            self.left_out.setText(f"Close the page to see {others} beside this one.")
            self.left_out.setGeometry(0, self.height() - line, self.width(), line)
        self.left_out.setVisible(crowded)
        top = self.titles[0].height_for(cells[0].width() - 12) if len(shown) > 1 else 0
        for canvas, cell in zip(shown, cells, strict=True):
            canvas.allow_titles(len(shown) == 1 and not self.everyday)
            canvas.row_card.is_wanted = not self.everyday
            canvas.setGeometry(cell.adjusted(0, top, 0, 0))
            if top:
                title = self.titles[self.canvases.index(canvas)]
                title.setGeometry(cell.left() + 4, cell.top(), cell.width() - 12, top - 2)
        in_sight = [self.canvas] if crowded else shown
        for canvas in self.canvases:
            canvas.setVisible(canvas in in_sight)
        for title, canvas in zip(self.titles, self.canvases, strict=False):
            title.setVisible(len(shown) > 1 and canvas in in_sight)
