"""Draws buttons, sliders, tabs, bars and cards flat, in the theme's colours.

A style sheet could say the same, but Qt takes over 100 ms to give a window another one. Each kind
of widget has a style of its own, so that Qt calls Python only for what differs from Fusion.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtCore import QMargins, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPalette, QPen
from PySide6.QtWidgets import QApplication, QProxyStyle, QStyle, QTableView, QToolTip, QWidget

from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.theme import LIGHT, TONES, Theme

_State = QStyle.StateFlag
_Metric = QStyle.PixelMetric
_Part = QStyle.ControlElement
_NONE = QColor(Qt.GlobalColor.transparent)
_SCROLL_BAR = 8


def dress(window: QWidget, theme: Theme) -> None:
    """Give the window this theme's style and size of type."""
    _Fusion.theme = theme
    if QApplication.style() is not _shared(_Application):
        QApplication.setStyle(_shared(_Application))
    font = QFont()
    font.setPointSizeF(theme.font().pointSizeF())
    window.setFont(font)
    QToolTip.setFont(font)


class _Fusion(QProxyStyle):
    """The one style that obeys a palette everywhere. Like that, `theme` is the whole process's."""

    theme = LIGHT

    def __init__(self) -> None:
        super().__init__("fusion")


class _Application(_Fusion):
    """Hands each widget to the style for its class, or for its object name."""

    def polish(self, target: Any) -> Any:
        if isinstance(target, QWidget):
            target.setAttribute(Qt.WidgetAttribute.WA_WindowPropagation)  # for the font of menus
            if (margins := _MARGINS.get(target.objectName())) is not None:
                stripe = QMargins(2 if target.property("tone") else 0, 0, 0, 0)
                target.setContentsMargins(margins + stripe)
                target.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
                target.setStyle(_shared(_Surface))
            elif kind := next(filter(target.inherits, _STYLES), None):
                target.setStyle(_shared(_STYLES[kind]))
        return super().polish(target)


@cache
def _shared(style: Callable[[], _Fusion]) -> _Fusion:
    return style()


class _ToolButton(_Fusion):
    """Its look depends on its row: the toolbar, or a widget named "tabs", "views" or "buttons"."""

    def sizeFromContents(self, kind: Any, option: Any, size: QSize, button: Any = None) -> QSize:
        return size + (QSize(21, 13) if _row_of(button) == "tabs" else QSize(15, 11))

    @guarded
    def drawComplexControl(
        self, kind: Any, option: Any, painter: QPainter, button: Any = None
    ) -> None:
        theme, state, row, label = self.theme, option.state, _row_of(button), type(option)(option)
        if row == "tabs":
            ink = _tab(painter, option, theme, _State.State_On)
            label.rect = option.rect.adjusted(9, 5, -9, -5)
        else:
            enabled, has_face = state & _State.State_Enabled, row == "buttons"
            ink = theme.ink if enabled else theme.muted
            face = theme.control if has_face and enabled else _NONE
            edge = theme.rule if has_face else _NONE
            if state & _State.State_On and enabled and row:
                face = theme.wash
            if state & _State.State_MouseOver and enabled:
                edge = theme.accent if has_face else theme.rule
            _box(
                painter,
                option.rect,
                5,
                face,
                theme.accent if state & _State.State_HasFocus else edge,
            )
            label.rect = option.rect.adjusted(6, 4, -6, -4)
        label.palette.setColor(QPalette.ColorRole.ButtonText, QColor(ink))
        self.drawControl(_Part.CE_ToolButtonLabel, label, painter, button)


class _TabBar(_Fusion):
    def sizeFromContents(self, kind: Any, option: Any, size: QSize, bar: Any = None) -> QSize:
        title: QSize = option.fontMetrics.size(Qt.TextFlag.TextShowMnemonic, option.text)
        return title + QSize(12, 7)

    @guarded
    def drawControl(self, part: Any, option: Any, painter: QPainter, bar: Any = None) -> None:
        painter.setPen(_tab(painter, option, self.theme, _State.State_Selected))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextShowMnemonic
        painter.drawText(option.rect.adjusted(0, 0, 0, -3), flags, option.text)


class _CheckBox(_Fusion):
    """Radio buttons too, and the ticks in a list."""

    def pixelMetric(self, metric: _Metric, option: Any = None, box: Any = None) -> int:
        if metric.name.endswith(("IndicatorWidth", "IndicatorHeight")):
            return round(12 * self.theme.scale) + 2
        return super().pixelMetric(metric, option, box)

    @guarded
    def drawPrimitive(self, piece: Any, option: Any, painter: QPainter, box: Any = None) -> None:
        is_round = piece == QStyle.PrimitiveElement.PE_IndicatorRadioButton
        if not is_round and piece != QStyle.PrimitiveElement.PE_IndicatorCheckBox:
            super().drawPrimitive(piece, option, painter, box)
            return
        theme, state, area = self.theme, option.state, QRectF(option.rect)
        checked = state & _State.State_On
        face, edge = (LIGHT.accent, theme.accent) if checked else (theme.control, theme.muted)
        if not state & _State.State_Enabled:
            face = edge = theme.rule
        radius = area.width() / 2 if is_round else 3
        _box(painter, area, radius, face, theme.ink if state & _State.State_HasFocus else edge)
        if checked and is_round:
            inset = 0.6 * radius
            _box(painter, area.adjusted(inset, inset, -inset, -inset), radius - inset, "white")
        elif checked:
            tick = [QPointF(0.25, 0.54), QPointF(0.43, 0.71), QPointF(0.75, 0.29)]
            painter.setPen(QPen(QColor("white"), area.width() / 7, c=Qt.PenCapStyle.RoundCap))
            painter.drawPolyline([area.topLeft() + point * area.width() for point in tick])


class _Slider(_Fusion):
    def pixelMetric(self, metric: _Metric, option: Any = None, slider: Any = None) -> int:
        knob = 2 * round(8 * self.theme.scale)
        sizes = {_Metric.PM_SliderLength: knob, _Metric.PM_SliderThickness: knob + 4}
        return sizes.get(metric) or super().pixelMetric(metric, option, slider)

    @guarded
    def drawComplexControl(
        self, kind: Any, option: Any, painter: QPainter, slider: Any = None
    ) -> None:
        theme, thickness = self.theme, 2 * round(2 * self.theme.scale)
        handle = self.subControlRect(kind, option, QStyle.SubControl.SC_SliderHandle, slider)
        size, middle = handle.width(), slider.height() // 2
        for length, colour in ((slider.width(), theme.rule), (handle.center().x(), theme.accent)):
            _box(painter, QRect(0, middle - thickness // 2, length, thickness), 2, colour)
        is_held = option.state & (_State.State_HasFocus | _State.State_Sunken)
        knob = QRect(handle.left(), middle - size // 2, size, size)
        _box(painter, knob, size / 2, theme.accent if is_held else theme.control, theme.accent, 2)


class _ScrollBar(_Fusion):
    def pixelMetric(self, metric: _Metric, option: Any = None, bar: Any = None) -> int:
        sizes = {_Metric.PM_ScrollBarExtent: _SCROLL_BAR, _Metric.PM_ScrollBarSliderMin: 24}
        return sizes.get(metric) or super().pixelMetric(metric, option, bar)

    def subControlRect(self, kind: Any, option: Any, part: Any, bar: Any = None) -> QRect:
        """As in a bar that is longer by its two arrows, which then lie out of sight."""
        across = option.orientation == Qt.Orientation.Horizontal
        x, y = (_SCROLL_BAR, 0) if across else (0, _SCROLL_BAR)
        longer = type(option)(option)
        longer.rect = option.rect.adjusted(0, 0, 2 * x, 2 * y)
        return super().subControlRect(kind, longer, part, bar).translated(-x, -y)

    @guarded
    def drawComplexControl(
        self, kind: Any, option: Any, painter: QPainter, bar: Any = None
    ) -> None:
        painter.fillRect(option.rect, self.theme.panel)
        handle = self.subControlRect(kind, option, QStyle.SubControl.SC_ScrollBarSlider, bar)
        _box(painter, handle, _SCROLL_BAR / 2, self.theme.rule)


class _ProgressBar(_Fusion):
    def polish(self, bar: Any) -> Any:
        bar.setFixedHeight(6)

    @guarded
    def drawControl(self, part: Any, option: Any, painter: QPainter, bar: Any = None) -> None:
        done = max(option.progress, 0) / max(option.maximum, 1)
        for share, colour in ((1, self.theme.rule), (done, self.theme.accent)):
            _box(painter, QRectF(0, 0, share * bar.width(), bar.height()), 3, colour)


class _Table(_Fusion):
    def styleHint(
        self, hint: Any, option: Any = None, table: Any = None, result: Any = None
    ) -> int:
        if hint == QStyle.StyleHint.SH_Table_GridLineColor:
            return QColor(self.theme.panel).rgb() - 2**32  # as a signed number
        return super().styleHint(hint, option, table, result)


class _List(_CheckBox):
    def sizeFromContents(self, kind: Any, option: Any, size: QSize, view: Any = None) -> QSize:
        return super().sizeFromContents(kind, option, size, view) + QSize(10, 6)


class _Surface(_Fusion):
    """Plain backgrounds, with a line along an edge or around them."""

    @guarded
    def drawControl(self, part: Any, option: Any, painter: QPainter, widget: Any = None) -> None:
        if part == _Part.CE_Splitter:
            painter.fillRect(option.rect, self.theme.rule)
        elif part in (_Part.CE_ToolBar, _Part.CE_HeaderSection, _Part.CE_HeaderEmptyArea):
            painter.fillRect(option.rect, self.theme.panel)
            if part != _Part.CE_HeaderEmptyArea and option.state & _State.State_Horizontal:
                _underline(painter, option.rect, self.theme.rule)
                if isinstance(table := widget.parent(), QTableView) and table.showGrid():
                    area = option.rect
                    painter.fillRect(area.right(), area.top(), 1, area.height(), self.theme.rule)
        else:
            super().drawControl(part, option, painter, widget)

    @guarded
    def drawPrimitive(self, piece: Any, option: Any, painter: QPainter, widget: Any = None) -> None:
        area, theme = option.rect, self.theme
        match piece.name, widget.objectName():
            case "PE_IndicatorToolBarSeparator", _:
                painter.fillRect(area.adjusted(6, 5, -6, -5), theme.rule)
            case "PE_PanelStatusBar", _:
                painter.fillRect(0, 0, area.width(), 1, theme.rule)
            case "PE_Widget", "views":
                painter.fillRect(area.right(), 0, 1, area.height(), theme.rule)
            case "PE_Widget", "tabs":
                _underline(painter, area, theme.rule)
            case "PE_Widget", "banner":
                _box(painter, area, 6, theme.control, theme.rule)
            case "PE_Widget", "card":
                _box(painter, area, 4, theme.control, theme.rule)
                if tone := widget.property("tone"):
                    # Not by a clip, with which a card that is cut off paints beyond its column.
                    card, stripe = QPainterPath(), QPainterPath()
                    card.addRoundedRect(area, 4, 4)
                    stripe.addRect(0, 0, 3, area.height())
                    painter.fillPath(card & stripe, widget.palette().color(TONES[tone]))
            case _:
                super().drawPrimitive(piece, option, painter, widget)


class _ToolBar(_Surface):
    def pixelMetric(self, metric: _Metric, option: Any = None, bar: Any = None) -> int:
        sizes = {
            _Metric.PM_ToolBarItemSpacing: 2,
            _Metric.PM_ToolBarItemMargin: 2,
            _Metric.PM_ToolBarSeparatorExtent: 13,
        }
        return sizes.get(metric) or super().pixelMetric(metric, option, bar)


_STYLES: dict[str, Callable[[], _Fusion]] = {
    "QToolButton": _ToolButton,
    "QTabBar": _TabBar,
    **dict.fromkeys(("QCheckBox", "QRadioButton", "QListWidget"), _CheckBox),
    "QSlider": _Slider,
    "QScrollBar": _ScrollBar,
    "QProgressBar": _ProgressBar,
    "QTableView": _Table,
    "QTreeWidget": _List,
    **dict.fromkeys(("QToolBar", "QToolBarSeparator"), _ToolBar),
    **dict.fromkeys(("QHeaderView", "QTableCornerButton", "QSplitter", "QStatusBar"), _Surface),
}
# The object names that make a widget a _Surface.
_MARGINS = {
    "card": QMargins(1, 1, 1, 1),
    "banner": QMargins(15, 8, 15, 8),
    "tabs": QMargins(),
    "views": QMargins(),
}


def _tab(painter: QPainter, option: Any, theme: Theme, chosen: _State) -> str:
    """Draws what is behind its title, and gives the title's colour."""
    if option.state & _State.State_HasFocus:
        painter.fillRect(option.rect, theme.wash)
    if option.state & chosen:
        _underline(painter, option.rect, theme.accent, 2)
    return theme.ink if option.state & (chosen | _State.State_MouseOver) else theme.muted


def _row_of(button: QWidget) -> str:
    row = button.parentWidget()
    return "" if row is None else "toolbar" if row.inherits("QToolBar") else row.objectName()


def _underline(painter: QPainter, area: QRect, colour: str, width: int = 1) -> None:
    painter.fillRect(area.left(), area.bottom() + 1 - width, area.width(), width, colour)


def _box(
    painter: QPainter,
    area: QRect | QRectF,
    radius: float,
    face: str | QColor,
    edge: str | QColor = _NONE,
    width: int = 1,
) -> None:
    inset = 0 if edge is _NONE else width / 2
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(edge), width))
    painter.setBrush(QColor(face))
    inside = QRectF(area).adjusted(inset, inset, -inset, -inset)
    painter.drawRoundedRect(inside, radius - inset, radius - inset)
