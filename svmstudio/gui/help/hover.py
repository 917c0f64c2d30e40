"""Adds the glossary's meanings to the tooltip of whatever names a term."""

import html

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QWindow
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QTabBar,
    QToolTip,
    QWidget,
)

from svmstudio.session.text.glossary import Term, terms_in

_MOST_TERMS = 3


def explanation(widget: QWidget, place: QPoint) -> str:
    """The tooltip for this place, or nothing if no term is there."""
    terms, own = _terms_and_tip(widget, place)
    parts = [
        f"<p><b>{html.escape(term.names)}</b><br>{html.escape(term.meaning)}</p>"
        for term in terms[:_MOST_TERMS]
    ]
    own = own[4:].removesuffix("</qt>") if own.startswith("<qt>") else html.escape(own)
    if parts and own not in parts[0]:
        parts.insert(0, f"<p>{own}</p>")
    return "".join(parts)


def _terms_and_tip(widget: QWidget, place: QPoint) -> tuple[list[Term], str]:
    """A widget that paints its own words finds their terms by a method `terms_at`."""
    view, roles = widget.parentWidget(), (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)
    if terms_at := getattr(widget, "terms_at", None):
        return terms_at(place), ""
    if isinstance(view, QHeaderView):
        section = view.logicalIndexAt(place)
        if section < 0:
            return [], ""
        text, tip = (view.model().headerData(section, view.orientation(), role) for role in roles)
    elif isinstance(view, QAbstractItemView):
        text, tip = (view.indexAt(place).data(role) for role in roles)
    elif isinstance(widget, QTabBar):
        text, tip = widget.tabText(widget.tabAt(place)), widget.tabToolTip(widget.tabAt(place))
    elif isinstance(widget, QLabel | QAbstractButton):
        text, tip = widget.text(), _inherited_tip(widget)
    elif isinstance(widget, QComboBox):
        text, tip = widget.currentText(), _inherited_tip(widget)
    else:
        return [], ""
    return terms_in(str(text or "").replace("&", "")), tip or ""


def _inherited_tip(widget: QWidget | None) -> str:
    return "" if widget is None else widget.toolTip() or _inherited_tip(widget.parentWidget())


class GlossaryTips(QObject):
    """Serves `window` and its dialogs.

    It filters the events of only the widget under the mouse: a filter on them all is slow.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusWindowChanged.connect(self._follow)

    def _follow(self, surface: QWindow | None) -> None:
        active = QApplication.activeWindow()
        while active is not None and active is not self._window:
            active = active.parentWidget()
        if surface is not None and active is not None:
            surface.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Leave and isinstance(watched, QWidget):
            watched.removeEventFilter(self)
        elif kind == QEvent.Type.MouseMove and isinstance(watched, QWindow):
            assert isinstance(event, QMouseEvent)
            active = QApplication.activeWindow()
            if active and not event.buttons() and (under := active.childAt(event.position())):
                under.installEventFilter(self)
        elif kind == QEvent.Type.ToolTip and isinstance(watched, QWidget):
            assert isinstance(event, QHelpEvent)
            if said := explanation(watched, event.pos()):
                QToolTip.showText(event.globalPos(), said, watched)
                return True
        return False
