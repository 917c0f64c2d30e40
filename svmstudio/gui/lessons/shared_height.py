"""Two scrolling columns, one above the other, so that neither pushes the other out of sight."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

_LOWER_SHARE = 0.56  # The whole Result panel fits in this much of a presentation's height.


class SharedHeight(QWidget):
    """The lower starts where the upper ends. When both do not fit, it keeps its share."""

    def __init__(self, upper: QScrollArea, lower: QScrollArea) -> None:
        super().__init__()
        self._upper, self._lower = upper, lower
        for area in (upper, lower):
            area.setParent(self)
            _content(area).installEventFilter(self)
        self._rule = QFrame(self, frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._share()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._share()
        return False

    def _share(self) -> None:
        width, height = self.width(), self.height()
        above, below = (_need(area, width) for area in (self._upper, self._lower))
        cut = min(above, height - min(below, round(_LOWER_SHARE * height)))
        self._rule.setGeometry(0, cut - 1, width, 2)
        self._rule.setVisible(cut < above and below > 0)
        for area, top, room, need in (
            (self._upper, 0, cut, above),
            (self._lower, cut, height - cut, below),
        ):
            # Left to Qt, a bar that narrows the text could keep itself needed.
            policy = Qt.ScrollBarPolicy
            bar = policy.ScrollBarAlwaysOff if need <= room else policy.ScrollBarAlwaysOn
            area.setVerticalScrollBarPolicy(bar)
            area.setGeometry(0, top, width, room)


def _content(area: QScrollArea) -> QWidget:
    content = area.widget()
    assert content is not None
    return content


def _need(area: QScrollArea, width: int) -> int:
    content = _content(area)
    if area.isHidden():
        return 0
    return (
        content.heightForWidth(width)
        if content.hasHeightForWidth()
        else content.sizeHint().height()
    )
