"""Any panel as a tree of rows, columns, texts, tables, plots and pictures.

Hidden widgets keep their places as None, so that the page can update a tree part by part.
"""

import base64
import io
import re
from collections.abc import Mapping
from typing import Any

from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLayout,
    QLayoutItem,
    QLineEdit,
    QProgressBar,
    QScrollArea,
    QSplitter,
    QStackedLayout,
    QTabBar,
    QTableView,
    QWidget,
)

from svmstudio.aids.shared.tex import Line
from svmstudio.gui.pages.tune.map_view import MapView
from svmstudio.gui.shell.publish.packing import Json, Pool
from svmstudio.gui.shell.publish.plots import PlotWriter, colour_name, has_only_shapes
from svmstudio.gui.shell.publish.words import formula_node, markdown_html, rich_html
from svmstudio.gui.widgets.axes import Axes
from svmstudio.gui.widgets.markdown_label import MarkdownLabel
from svmstudio.gui.widgets.sliders import NumberSlider
from svmstudio.gui.widgets.theme import LIGHT

_MOST_ROWS, _MOST_COLUMNS = 60, 20
_BROAD_COLUMN = 200  # pixels
_LONGEST_NAME = 12  # letters
_Role = Qt.ItemDataRole
_ACROSS = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.RightToLeft


class TreeWriter:
    """`controls` numbers the widgets that work in the page. Others show only their value."""

    def __init__(self, pool: Pool, controls: Mapping[QWidget, int]) -> None:
        self._pool, self._controls = pool, controls
        self.picture_bytes = 0
        self.pointer: tuple[QWidget, QPointF] | None = None

    def write(self, widget: QWidget | None) -> Json | None:
        if widget is None or not widget.isVisible() or not (node := self._node(widget)):
            return None
        if self.pointer and self.pointer[0] is widget:
            node["pointer"] = pointer_share(*self.pointer)
        return node

    def _node(self, widget: QWidget) -> Json | None:
        if widget in self._controls:
            return {"kind": "control", "number": self._controls[widget]}
        lines = getattr(widget, "lines", None)
        if isinstance(lines, tuple) and all(isinstance(line, Line) for line in lines):
            return formula_node(lines, self._pool) if lines else None
        match widget:
            case QLabel():
                return self._label(widget)
            case NumberSlider():
                return _box("row", [_text(widget.title.text()), _field(widget.field.text())])
            case QComboBox():
                return _field(widget.currentText())
            case QLineEdit() | QAbstractSpinBox():
                return _field(widget.text())
            case QTabBar():
                return _text(widget.tabText(widget.currentIndex()), bold=True)
            case QAbstractButton() | QAbstractSlider() | QProgressBar():
                return None
            case QScrollArea():
                return self.write(widget.widget())
            case QTableView():
                return {"kind": "table", "cells": self._pool.add(_table(widget))}
            case Axes() if has_only_shapes(widget):
                return PlotWriter(widget, self._pool).write()
        if isinstance(widget, QAbstractScrollArea) or hasattr(widget.paintEvent, "__func__"):
            return self._picture(widget)
        if layout := widget.layout():
            return self._layout(layout)
        children = [each for each in widget.children() if isinstance(each, QWidget)]
        children.sort(key=lambda child: (child.y(), child.x()))
        is_row = isinstance(widget, QSplitter) and widget.orientation() == Qt.Orientation.Horizontal
        return _box("row" if is_row else "column", [*map(self.write, children)])

    def _layout(self, layout: QLayout) -> Json | None:
        items = [item for place in range(layout.count()) if (item := layout.itemAt(place))]
        if isinstance(layout, QGridLayout):
            return self._grid(layout, items)
        if isinstance(layout, QFormLayout):
            rows: dict[int, list[QLayoutItem]] = {}
            for place, item in enumerate(items):
                rows.setdefault(layout.getItemPosition(place)[0], []).append(item)  # type: ignore[index]
            return _box("column", [self._row(rows[row]) for row in sorted(rows)])
        if isinstance(layout, QBoxLayout) and layout.direction() in _ACROSS:
            return self._row(items)
        return _box("column", [*map(self._item, items)])

    def _grid(self, layout: QGridLayout, items: list[QLayoutItem]) -> Json | None:
        """Broad columns are each a list, and on a phone one follows the other."""
        cells: list[Any] = [layout.getItemPosition(place) for place in range(len(items))]
        children = [*map(self._item, items)]
        shown = sorted((cell, place) for place, cell in enumerate(cells) if children[place])
        columns = sorted({cell[1] for cell, _ in shown})
        widths = [layout.cellRect(0, column).width() for column in columns]
        if min(widths, default=0) < _BROAD_COLUMN:
            box = _box("grid", children)
            return box and box | {"cells": cells}
        lists = ([children[place] for cell, place in shown if cell[1] == at] for at in columns)
        return {
            "kind": "row",
            "children": [_box("column", each) for each in lists],
            "widths": widths,
        }

    def _row(self, items: list[QLayoutItem]) -> Json | None:
        children = [*map(self._item, items)]
        shown = [child for child in children if child]
        is_name = len(shown) == 1 and 0 < len(shown[0].get("text", "")) <= _LONGEST_NAME
        if is_name and any(isinstance(item.widget(), QAbstractButton) for item in items):
            return None  # It names buttons, which the page does not have.
        box = _box("row", children)
        return box and box | {"widths": [*map(_width, items)]}

    def _item(self, item: QLayoutItem) -> Json | None:
        layout = item.layout()
        return self._layout(layout) if layout else self.write(item.widget())

    def _label(self, label: QLabel) -> Json | None:
        parent = label.parentWidget() or label
        look = {
            "tone": label.property("tone") or "",
            "bold": label.font().weight() > 400,
            "large": label.font().pointSizeF() > 1.25 * parent.font().pointSizeF(),
            "right": bool(label.alignment() & Qt.AlignmentFlag.AlignRight),
        }
        if isinstance(label, MarkdownLabel):
            markup = markdown_html(label.source)
        elif label.textFormat() == Qt.TextFormat.RichText:
            document = QTextDocument()
            document.setHtml(label.text())
            markup = rich_html(document)
        else:
            is_name = label.buddy() in self._controls  # The control says it itself.
            return None if is_name else _text(label.text(), **look)
        return {"kind": "text", "html": self._pool.add(markup), **look} if markup else None

    def _picture(self, widget: QWidget) -> Json | None:
        ratio = widget.devicePixelRatioF()
        image = QImage(widget.size() * ratio, QImage.Format.Format_RGBA8888)
        if image.isNull():
            return None
        image.setDevicePixelRatio(ratio)
        image.fill(LIGHT.canvas)
        # A chart's own `render` takes other arguments.
        QWidget.render(widget, image, renderFlags=QWidget.RenderFlag.DrawChildren)
        file = io.BytesIO()
        pixels = Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits()))
        pixels.convert("RGB").save(file, "webp", quality=65, method=3)
        self.picture_bytes += file.tell()
        return {
            "kind": "picture",
            "name": f"{widget.accessibleName()}. {widget.accessibleDescription()}".strip(". "),
            "size": [widget.width(), widget.height()],
            "keepsColours": isinstance(widget, MapView),  # in the dark too, brighter is better
            "webp": self._pool.add(base64.b64encode(file.getvalue()).decode()),
        }


def pointer_share(widget: QWidget, pixel: QPointF) -> list[float]:
    """Of the width and the height, from the top left: of the axes where the page draws those."""
    area = widget.rect().toRectF()
    if isinstance(widget, Axes) and (has_only_shapes(widget) or hasattr(widget, "area")):
        box = widget.box
        area = box.mapRectToScene(box.rect())
    offset = pixel - area.topLeft()
    return [round(offset.x() / area.width(), 4), round(offset.y() / area.height(), 4)]


def _width(item: QLayoutItem) -> int:
    stack = item.layout()
    shown = stack.currentWidget() if isinstance(stack, QStackedLayout) else None
    return shown.width() if shown else item.geometry().width()


def _box(kind: str, children: list[Json | None]) -> Json | None:
    return {"kind": kind, "children": children} if any(children) else None


def _text(text: str, **look: object) -> Json | None:
    return {"kind": "text", "text": re.sub(" {2,}", "\N{EM SPACE}", text), **look} if text else None


def _field(text: str) -> Json | None:
    return _text(text, tone="field")


def _table(view: QTableView) -> Json:
    """Of a long one, the rows from the first in sight."""
    model, count = view.model(), view.model().rowCount()
    first = max(view.indexAt(QPoint()).row(), 0) if count > _MOST_ROWS else 0
    rows = range(first, min(first + _MOST_ROWS, count))
    columns = [
        c for c in range(min(model.columnCount(), _MOST_COLUMNS)) if not view.isColumnHidden(c)
    ]

    def cell(row: int, column: int) -> list[object]:
        index = model.index(row, column)
        ink, align = index.data(_Role.ForegroundRole), index.data(_Role.TextAlignmentRole)
        is_left = align is None or bool(int(align) & Qt.AlignmentFlag.AlignLeft)
        return [str(index.data() or ""), colour_name(QColor(ink)) if ink else "", is_left]

    def headings(way: Qt.Orientation, places: range | list[int], shown: bool) -> list[str]:
        return [str(model.headerData(place, way) or "") for place in places if shown]

    selection = view.selectionModel()
    return {
        "name": view.accessibleName(),
        "across": headings(Qt.Orientation.Horizontal, columns, view.horizontalHeader().isVisible()),
        "down": headings(Qt.Orientation.Vertical, rows, view.verticalHeader().isVisible()),
        "rows": [[cell(row, column) for column in columns] for row in rows],
        "chosen": [row - first for row in rows if selection.rowIntersectsSelection(row)],
        "count": count,
    }
