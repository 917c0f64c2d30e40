"""The confusion matrix and the importances, which the window shows as tables, as figures."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmstudio.analysis.importance import NONE_STANDS_OUT, Importance, bar_length
from svmstudio.analysis.predictions import Predictions
from svmstudio.gui.figures.formats import Encoding, Page, encode
from svmstudio.gui.widgets.charts import translucent
from svmstudio.gui.widgets.theme import LIGHT

_MARGIN, _LINE = 12, 24
_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def confusion_figure(said: Predictions, page: Page) -> Encoding:
    def paint(painter: QPainter) -> None:
        counts, count = said.confusion(), len(said.classes)
        left = _MARGIN + _room_for(painter, said.classes, page)
        area = QRectF(QPointF(left, _MARGIN + 2 * _LINE), _corner(page))
        width, height = area.width() / count, area.height() / count
        _write(painter, _heading(page), "True class down, predicted class across")
        font = painter.font()
        font.setPixelSize(max(min(font.pixelSize(), int(0.8 * height), int(width / 2.5)), 1))
        painter.setFont(font)
        for row, name in enumerate(said.classes):
            top = area.top() + row * height
            _write(painter, QRectF(_MARGIN, top, left - _MARGIN - 8, height), name, _RIGHT)
            _write(painter, QRectF(left + row * width, area.top() - _LINE, width, _LINE), name)
            for column, value in enumerate(counts[row].tolist()):
                cell = QRectF(left + column * width, top, width, height).adjusted(0, 0, -1, -1)
                colour = LIGHT.accent if row == column else LIGHT.error
                tint = value and translucent(colour, 0.1 + 0.45 * value / counts[row].sum())
                painter.fillRect(cell, tint or QColor(LIGHT.panel))
                _write(painter, cell, f"{value:,.1f}".removesuffix(".0"))

    return lambda task: encode(page, paint)


def importance_figure(found: Sequence[Importance], metric: str, page: Page) -> Encoding:
    def paint(painter: QPainter) -> None:
        room = page.height - 2 * _MARGIN - _LINE
        if not any(each.stands_out for each in found):
            room -= _LINE
            _write(painter, _heading(page).translated(0, room + 1.5 * _LINE), NONE_STANDS_OUT)
        shown = found[: room // _LINE]
        title = f"{metric} lost by shuffling, %"
        if len(shown) < len(found):
            title += f" (first {len(shown)} of {len(found):,})"
        _write(painter, _heading(page), title)
        left = _MARGIN + _room_for(painter, [each.column for each in shown], page)
        right, height = page.width - _MARGIN - 100, min(room / len(shown), 2 * _LINE)
        for row, each in enumerate(shown):
            top = _MARGIN + _LINE + row * height
            _write(painter, QRectF(_MARGIN, top, left - _MARGIN - 8, height), each.column, _RIGHT)
            bar = QRectF(left, top + 3, (right - left) * bar_length(each, found), height - 6)
            painter.fillRect(bar, QColor(LIGHT.accent if each.stands_out else LIGHT.muted))
            _write(painter, QRectF(right, top, 100, height), each.in_percent, _RIGHT)

    return lambda task: encode(page, paint)


def _corner(page: Page) -> QPointF:
    return QPointF(page.width - _MARGIN, page.height - _MARGIN)


def _heading(page: Page) -> QRectF:
    return QRectF(0, _MARGIN / 2, page.width, _LINE)


def _room_for(painter: QPainter, names: Sequence[str], page: Page) -> float:
    widest = max(map(QFontMetricsF(painter.font()).horizontalAdvance, names))
    return min(widest + 10, page.width / 3)


def _write(painter: QPainter, box: QRectF, text: str, side: Qt.AlignmentFlag = _CENTRE) -> None:
    metrics, line = QFontMetricsF(painter.font()), " ".join(text.split())
    painter.setPen(QColor(LIGHT.ink))
    painter.drawText(box, side, metrics.elidedText(line, Qt.TextElideMode.ElideRight, box.width()))
