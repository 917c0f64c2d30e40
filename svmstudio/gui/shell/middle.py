"""The middle of the window: the canvas, the results and the open page, sharing their room."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from svmstudio.gui.shell.drawer import Drawer
from svmstudio.session.aids.declaration import PageAid, declared_aids
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
# What an open page takes at first: of the height, or beside the canvas of the width.
_PAGE_SHARE, _TALL_PAGE_SHARE = 0.44, 0.58
_RESULTS_SHARE = 0.39  # of the height, below the canvas


class Middle(QSplitter):
    """A page lies below the canvas. A tall one stands beside it, and the results go below."""

    turned = Signal()

    def __init__(
        self, workspace: Workspace, stage: QWidget, results: QWidget, drawer: Drawer
    ) -> None:
        super().__init__(_DOWN)
        self._aids, self._results, self._drawer = workspace.aids, results, drawer
        self._scene = fill(QSplitter(_ACROSS), stage, results, stretching=0)
        fill(self, self._scene, drawer, stretching=0)
        self.setCollapsible(1, False)
        drawer.toggled.connect(self.share_room)
        drawer.turned.connect(self._turn)
        drawer.enlarge.toggled.connect(self._scene.setHidden)
        workspace.events.watch(Change.AIDS, self._turn)

    @property
    def is_tall(self) -> bool:
        return self.orientation() == _ACROSS

    def share_room(self) -> None:
        if self.is_tall:
            _share(self, self.width(), _TALL_PAGE_SHARE)
            _share(self._scene, self.height(), _RESULTS_SHARE)
        else:
            _share(self, self.height(), _PAGE_SHARE if self._drawer.current else 0)

    def _turn(self) -> None:
        pages = (aid for aid in declared_aids() if isinstance(aid, PageAid))
        tall = any(aid.title == self._drawer.current and aid.is_tall(self._aids) for aid in pages)
        if tall != self.is_tall:
            self.setOrientation(_ACROSS if tall else _DOWN)
            self._scene.setOrientation(_DOWN if tall else _ACROSS)
            _share(self._scene, self.width(), self._results.minimumWidth() / self.width())
            self.share_room()
            self.turned.emit()


def _share(splitter: QSplitter, room: int, share: float) -> None:
    second = round(share * room)
    splitter.setSizes([room - second, second])


def fill(splitter: QSplitter, *parts: QWidget, stretching: int) -> QSplitter:
    splitter.setHandleWidth(1)
    for part in parts:
        splitter.addWidget(part)
    splitter.setStretchFactor(stretching, 1)
    splitter.setCollapsible(stretching, False)
    return splitter
