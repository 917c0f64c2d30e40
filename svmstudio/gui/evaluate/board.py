"""Shares the page's room among the metrics, the confusion matrix and the charts."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

# Heights, in lines of text.
_LEAST, _METRICS, _TALL = 10, 13, 24
_FEW_CLASSES = 5


class Board(QWidget):
    """Side by side in a low drawer. In a tall one, the part that needs it most gets a column."""

    def __init__(self, metrics: QWidget, matrix: QWidget, charts: QWidget) -> None:
        super().__init__()
        self._parts = (metrics, matrix, charts)
        self._many_classes = False
        self._arranged: tuple[bool, bool] | None = None
        self._line = self.fontMetrics().height()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(10)
        for part in (self, metrics):
            part.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        for part, lines in ((matrix, 12), (charts, 20)):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            part.setMinimumWidth(lines * self._line)
        self.setMinimumHeight(_LEAST * self._line)
        self._arrange()

    def suit(self, classes: int) -> None:
        self._many_classes = classes > _FEW_CLASSES
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        tall, many = self.height() >= _TALL * self._line, self._many_classes
        if (tall, many) == self._arranged:
            return
        self._arranged = (tall, many)
        grid, (metrics, matrix, charts) = self._grid, self._parts
        for part in self._parts:
            grid.removeWidget(part)
        grid.addWidget(metrics, 0, 0)
        if tall:
            small, large = (charts, matrix) if many else (matrix, charts)
            grid.addWidget(small, 1, 0)
            grid.addWidget(large, 0, 1, 2, 1)
        else:
            grid.addWidget(matrix, 0, 1)
            grid.addWidget(charts, 0, 2)
        grid.setRowMinimumHeight(0, _METRICS * self._line if tall else 0)
        for row, share in enumerate((0, 1) if tall else (1, 0)):
            grid.setRowStretch(row, share)
        for column, share in enumerate((0, 1, 0) if tall else (0, 2 if many else 1, 2)):
            grid.setColumnStretch(column, share)
