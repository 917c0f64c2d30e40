"""The middle of the window: the canvas, the results and the open page, sharing their room."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.shell.drawer import Drawer
from svmstudio.session.aids.declaration import PageAid, declared_aids
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
# What an open page takes at first: of the height, or beside the canvas of the width.
_PAGE_SHARE, _TALL_PAGE_SHARE = 0.44, 0.58
_RESULTS_SHARE = 0.39  # of the height, where the canvas and the results lie one above the other
# A table's page takes more of the height, and the results above it grow wide enough for notices.
_TABLE_PAGE_SHARE, _WIDE_RESULTS = 0.6, 1.9


class Middle(QSplitter):
    """A page lies below the canvas. A tall one stands beside it, and the results go below.

    Where `results_lead`, they come before the canvas, and stay beside an enlarged page.
    """

    turned = Signal()

    def __init__(
        self, workspace: Workspace, stage: Stage, results: QWidget, drawer: Drawer
    ) -> None:
        super().__init__(_DOWN)
        self._aids, self._stage = workspace.aids, stage
        self._results, self._drawer = results, drawer
        self.results_lead = False
        self._scene = fill(QSplitter(_ACROSS), stage, results, stretching=0)
        fill(self, self._scene, drawer, stretching=0)
        self.setCollapsible(1, False)
        self._slot, self._arranged = workspace.slot, (False,) * 4
        drawer.toggled.connect(self.share_room)
        drawer.turned.connect(self._turn)
        drawer.enlarge.toggled.connect(self._turn)
        workspace.events.watch(Change.AIDS | Change.SLOTS, self._turn)

    @property
    def is_tall(self) -> bool:
        return self.orientation() == _ACROSS

    def lead_with_results(self, leading: bool) -> None:
        self.results_lead = leading
        self._turn()

    @contextmanager
    def laid_out_once(self) -> Iterator[None]:
        """A splitter resizes its parts at each change, and canvases and charts are slow at that."""
        every = (part.layout() for part in (self._stage, self._drawer))
        layouts = [layout for layout in every if layout and layout.isEnabled()]
        for layout in layouts:
            layout.setEnabled(False)
        try:
            yield
        finally:
            for layout in layouts:
                layout.setEnabled(True)
                layout.invalidate()
                layout.activate()

    def share_room(self) -> None:
        width, height, narrow = self.width(), self.height(), self._results.minimumWidth()
        if self.is_tall:
            page = width - narrow if self._stage.isHidden() else _TALL_PAGE_SHARE * width
            _give(self, self._drawer, page, width)
            _give(self._scene, self._results, _RESULTS_SHARE * height, height)
            return
        is_open = self._drawer.current is not None
        share = _TABLE_PAGE_SHARE if self.results_lead else _PAGE_SHARE
        _give(self, self._drawer, share * height * is_open, height)
        is_wide = is_open and self.results_lead and not self._slot.has_company
        wide = min(_WIDE_RESULTS * narrow, width / 2)
        _give(self._scene, self._results, wide if is_wide else narrow, width)

    def _turn(self) -> None:
        pages = (aid for aid in declared_aids() if isinstance(aid, PageAid))
        tall = any(aid.title == self._drawer.current and aid.is_tall(self._aids) for aid in pages)
        enlarged, leading = self._drawer.enlarge.isChecked(), self.results_lead
        tall = tall or (enlarged and leading)
        wanted = tall, enlarged, leading, leading and self._slot.has_company
        if wanted == self._arranged:
            return
        self._arranged = wanted
        self._pass_focus(enlarged)
        with self.laid_out_once():
            self._scene.insertWidget(0, self._results if leading else self._stage)
            self._stage.setHidden(enlarged and leading)
            self._scene.setHidden(enlarged and not leading)
            self.setOrientation(_ACROSS if tall else _DOWN)
            self._scene.setOrientation(_DOWN if tall else _ACROSS)
            self.setStretchFactor(1, int(tall))  # Side by side, both give way to a wider column.
            self.share_room()
        self.turned.emit()

    def _pass_focus(self, enlarged: bool) -> None:
        """Between the canvas and a page that covers it. Qt would leave it on a tab."""
        focus, drawer = self.window().focusWidget(), self._drawer
        if enlarged and drawer.current and focus and self._scene.isAncestorOf(focus):
            drawer.page(drawer.current).setFocus()
        elif not enlarged and drawer.is_page(focus):
            self._stage.canvas.setFocus()


def _give(splitter: QSplitter, part: QWidget, size: float, room: int) -> None:
    """The splitter's other part gets what is left."""
    own = round(size)
    splitter.setSizes([own, room - own] if splitter.widget(0) is part else [room - own, own])


def fill(splitter: QSplitter, *parts: QWidget, stretching: int) -> QSplitter:
    splitter.setHandleWidth(1)
    for part in parts:
        splitter.addWidget(part)
    splitter.setStretchFactor(stretching, 1)
    splitter.setCollapsible(stretching, False)
    return splitter
