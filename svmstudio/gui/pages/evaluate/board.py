"""Shares the page's room among the metrics, the confusion matrix and the charts."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QTabWidget, QWidget

from svmstudio.gui.runtime.error_guard import guarded

# Heights, in lines of text.
_LEAST, _METRICS, _TALL = 10, 13, 24
# Widths, in the same lines.
_MATRIX, _SMALL_MATRIX, _CHARTS = 12, 11, 20
_FEW_CLASSES = 5


class Board(QWidget):
    """Side by side in a low drawer. In a tall one, the part that needs it most gets a column,
    or a row if that column would be narrow.

    Where it is too narrow for all three, as in a presentation, the metrics join the charts' tabs.
    """

    def __init__(self, metrics: QWidget, matrix: QWidget, charts: QTabWidget) -> None:
        super().__init__()
        self._parts = (metrics, matrix, charts)
        self._many_classes = False
        self._arranged: object = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(10)
        metrics.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        for part in (self, matrix, charts):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.arrange()

    def suit(self, classes: int) -> None:
        self._many_classes = classes > _FEW_CLASSES
        self.arrange()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self.arrange()

    @guarded
    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.arrange()

    def arrange(self) -> None:
        grid, (metrics, matrix, charts) = self._grid, self._parts
        line, many = self.fontMetrics().height(), self._many_classes
        tall = self.height() >= _TALL * line
        needed = metrics.minimumWidth() + (_MATRIX + _CHARTS) * line
        narrow = self.isVisible() and not tall and self.width() < needed
        stacked = tall and self.width() < needed + _MATRIX * line
        # The matrix gives way, so that no tab has to be scrolled to.
        room = self.width() - metrics.minimumWidth() - 2 * grid.spacing()
        tabs = charts.tabBar().sizeHint().width()
        gives_way = not (tall or narrow) and tabs > room - _MATRIX * line
        matrix.setMinimumWidth((_SMALL_MATRIX if gives_way else _MATRIX) * line)
        spare = max(room - matrix.minimumWidth(), 0)
        charts.setMinimumWidth(0 if tall or narrow else min(tabs, spare))
        if (tall, stacked, many, narrow, line) == self._arranged:
            return
        self._arranged = (tall, stacked, many, narrow, line)
        self.setMinimumHeight(_LEAST * line)
        for part in self._parts:
            grid.removeWidget(part)
        tabbed = charts.indexOf(metrics) >= 0
        if narrow and not tabbed:
            charts.setCurrentIndex(charts.insertTab(0, metrics, "Metrics"))
        elif not narrow:
            charts.removeTab(charts.indexOf(metrics))
            grid.addWidget(metrics, 0, 0)
            metrics.show()
        if tall:
            small, large = (charts, matrix) if many else (matrix, charts)
            grid.addWidget(small, *((0, 1) if stacked else (1, 0)))
            grid.addWidget(large, *((1, 0, 1, 2) if stacked else (0, 1, 2, 1)))
        else:
            grid.addWidget(matrix, 0, 1)
            grid.addWidget(charts, 0, 2)
        grid.setRowMinimumHeight(0, _METRICS * line if tall else 0)
        for row, share in enumerate((0, 1) if tall else (1, 0)):
            grid.setRowStretch(row, share)
        for column, share in enumerate((0, 1, 0) if tall else (0, 2 if many else 1, 2)):
            grid.setColumnStretch(column, share)
