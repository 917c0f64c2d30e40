"""Puts the parts of the window together."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QScrollArea, QSizePolicy, QSplitter, QWidget

from svmstudio.data.samples import Sample
from svmstudio.gui.bridge import Bridge
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.commands import Commands, open_offered
from svmstudio.gui.drawer import Drawer
from svmstudio.gui.panels.data import DataPanel
from svmstudio.gui.panels.model import ModelPanel
from svmstudio.gui.panels.notices import NoticesPanel
from svmstudio.gui.panels.progress import Progress
from svmstudio.gui.panels.readout import Readout
from svmstudio.gui.panels.result import ResultPanel
from svmstudio.gui.panels.search import SearchPanel
from svmstudio.gui.theme import Appearance, style_sheet
from svmstudio.gui.toolbar import Toolbar
from svmstudio.gui.widgets import column_layout
from svmstudio.workspace.change import Change
from svmstudio.workspace.document import from_sample
from svmstudio.workspace.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(from_sample(Sample()), Bridge().post)
        self.appearance = appearance = Appearance(self)

        self.stage = Stage(workspace, appearance)
        self.data = DataPanel(workspace)
        self.model = ModelPanel(workspace, appearance)
        self.result = ResultPanel(workspace)
        self.search = SearchPanel(workspace)
        self.loading = Progress(workspace, workspace.opening.batch, self)
        self.notices = NoticesPanel(workspace, self.stage.canvas.reveal_selection)
        self.drawer = Drawer()
        self.readout = Readout(workspace)
        self.commands = Commands(self.menuBar(), workspace, appearance, self.stage)
        self.toolbar = Toolbar(workspace, appearance, self.commands)

        self.addToolBar(self.toolbar)
        self.statusBar().addPermanentWidget(self.readout, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.setCentralWidget(self._arrange())
        self.setAcceptDrops(True)
        room = self.screen().availableSize() - QSize(16, 44)  # less the window's frame
        self.resize(room.boundedTo(QSize(1440, 880)))
        self.stage.canvas.setFocus()
        appearance.watch(lambda theme: self.setStyleSheet(style_sheet(theme)))
        workspace.watch(Change.PLANE, self._show_title)
        workspace.start()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        offer = event.mimeData()
        if any(url.isLocalFile() for url in offer.urls()) if offer.hasUrls() else offer.hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        open_offered(self.workspace, event.mimeData())
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.close(timeout=0)

    def _arrange(self) -> QSplitter:
        results = _side_column(self.result, self.search, self.loading, self.notices)
        upper = _splitter(Qt.Orientation.Horizontal, self.stage, results, stretching=0)
        right = _splitter(Qt.Orientation.Vertical, upper, self.drawer, stretching=0)
        right.setCollapsible(1, False)
        self.drawer.toggled.connect(
            lambda is_open: right.setSizes([520, 480] if is_open else [1000, 0])
        )
        settings = _side_column(self.data, self.model)
        return _splitter(Qt.Orientation.Horizontal, settings, right, stretching=1)

    def _show_title(self) -> None:
        # Qt takes "[*]" for the place of its modified mark, unless it is doubled.
        title = self.workspace.document.source.title.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title} – SVM Studio")


def _splitter(direction: Qt.Orientation, *parts: QWidget, stretching: int) -> QSplitter:
    splitter = QSplitter(direction)
    splitter.setHandleWidth(1)
    for part in parts:
        splitter.addWidget(part)
    splitter.setStretchFactor(stretching, 1)
    splitter.setCollapsible(stretching, False)
    return splitter


def _side_column(*panels: QWidget) -> QScrollArea:
    content = QWidget()
    layout = column_layout(content, spacing=14)
    layout.setContentsMargins(12, 10, 12, 10)
    for panel in panels:
        layout.addWidget(panel)
    layout.addStretch()
    column = QScrollArea()
    column.setWidget(content)
    column.setWidgetResizable(True)
    column.setFrameShape(QFrame.Shape.NoFrame)
    column.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    column.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    column.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
    column.setMinimumWidth(38 * column.fontMetrics().horizontalAdvance("x"))
    return column
