"""What a figure's plots share: the caption, the titles of the axes and the key."""

from collections.abc import Sequence
from functools import reduce

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmstudio.gui.canvas.legend import Entry, and_more, entry_width, paint_entry
from svmstudio.gui.figures.formats import WRAPPED, Page, small_font
from svmstudio.gui.figures.frame import Frame
from svmstudio.gui.widgets.theme import LIGHT
from svmstudio.session.geometry.view import Axis

_MARGIN = 12
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine


class Surround:
    """`room` is what it leaves for the plots."""

    def __init__(
        self, page: Page, caption: str, key: Sequence[Entry], axes: tuple[Axis, Axis]
    ) -> None:
        self._axes = axes
        self._page, self._caption, self._font = page, caption, small_font()
        metrics = QFontMetricsF(self._font)
        self._line = line = metrics.height() + 3
        self._inner = inner = QRectF(0, 0, page.width, page.height).adjusted(
            _MARGIN, _MARGIN, -_MARGIN, -_MARGIN / 2
        )
        self._key = _wrap_evenly(
            key, metrics, inner.width(), most_rows=max(3, int(page.height / 5 / line))
        )
        above = metrics.boundingRect(inner, WRAPPED, caption).height() + 6 if caption else 0
        self.room = inner.adjusted(line, above, 0, -(1.3 + len(self._key)) * line)

    def paint(self, painter: QPainter, frames: Sequence[Frame]) -> None:
        metrics = QFontMetricsF(self._font)
        painter.setFont(self._font)
        painter.setPen(QColor(LIGHT.ink))
        painter.drawText(self._inner, WRAPPED, self._caption)
        area = reduce(QRectF.united, (frame.area for frame in frames))
        below = QPointF(area.center().x(), area.bottom() + 1.7 * self._line)
        _title(painter, self._axes[0], below, area.width(), 0)
        beside = QPointF(self._inner.left() + frames[0].inset + self._line / 3, area.center().y())
        _title(painter, self._axes[1], beside, area.height(), -90)
        for row, entries in enumerate(self._key):
            widths = [entry_width(entry, metrics) for entry in entries]
            top = area.bottom() + 4 + (2.3 + row) * self._line
            left = max((self._page.width - sum(widths)) / 2 + 7, _MARGIN)
            for entry, width in zip(entries, widths, strict=True):
                paint_entry(painter, entry, QRectF(left, top, width, self._line), LIGHT)
                left += width


def _title(painter: QPainter, axis: Axis, centre: QPointF, room: float, angle: float) -> None:
    metrics = QFontMetricsF(painter.font())
    text = metrics.elidedText(" ".join(axis.title.split()), Qt.TextElideMode.ElideRight, room)
    painter.save()
    painter.translate(centre)
    painter.rotate(angle)
    painter.drawText(QRectF(-room / 2, -20, room, 40), _CENTRED, text)
    painter.restore()


def _wrap_evenly(
    key: Sequence[Entry], metrics: QFontMetricsF, room: float, most_rows: int
) -> list[list[Entry]]:
    """As narrow as it can be without another row, so that no entry is left alone on the last."""
    rows = _wrap(key, metrics, room, most_rows)
    for share in (0.6, 0.7, 0.8, 0.9):
        if len(narrower := _wrap(key, metrics, share * room, len(key))) == len(rows):
            return narrower
    return rows


def _wrap(
    key: Sequence[Entry], metrics: QFontMetricsF, room: float, most_rows: int
) -> list[list[Entry]]:
    rows: list[list[Entry]] = []
    left = 0.0
    for place, entry in enumerate(key):
        width = entry_width(entry, metrics)
        if width > left:
            if len(rows) == most_rows:
                rows[-1][-1] = and_more(len(key) - place + 1)
                break
            rows.append([])
            left = room
        rows[-1].append(entry)
        left -= width
    return rows
