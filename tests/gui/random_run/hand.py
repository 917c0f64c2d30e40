"""Uses a control at random, knowing only what kind of widget it is."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QToolButton,
    QWidget,
)

from svmstudio.gui.widgets.basic import Choice

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CONTROLS = (Choice, QSlider, QAbstractButton, QLineEdit, QPlainTextEdit, QTabBar, QAbstractItemView)
TYPED = ("0", "-1", "0,5", "3", "20", "1e-4", "abc", "", "inf", "nan", "rbf + linear", "x1, x1^2")


def in_reach(widget):
    """It and what is in it, but for what is hidden, disabled or a window of its own."""
    if widget.isVisible() and widget.isEnabled():
        yield widget
        for child in widget.children():
            if isinstance(child, QWidget) and not child.isWindow():
                yield from in_reach(child)


def opens_a_menu(button):
    action = button.defaultAction() if isinstance(button, QToolButton) else None
    return hasattr(button, "menu") and bool(button.menu() or (action and action.menu()))


class Hand:
    def __init__(self, rng):
        self.rng = rng

    def pick(self, options):
        options = list(options)
        return options[self.rng.integers(len(options))]

    def spot(self, widget):
        return QPoint(*(int(self.rng.integers(max(side, 1))) for side in widget.size().toTuple()))

    def use_any(self, within, kind=CONTROLS):
        if found := [widget for widget in in_reach(within) if isinstance(widget, kind)]:
            self.use(self.pick(found))

    def use(self, widget):
        if not (widget.isVisible() and widget.isEnabled()):
            return
        if isinstance(widget, Choice):
            self.choose(widget)
        elif isinstance(widget, QAbstractButton):
            if not opens_a_menu(widget):  # That would wait for a real user.
                widget.click()
        elif isinstance(widget, QLineEdit | QPlainTextEdit):
            self.type(widget, self.pick(TYPED))
        elif isinstance(widget, QTabBar):
            tabs = [tab for tab in range(widget.count()) if widget.isTabVisible(tab)]
            widget.setCurrentIndex(self.pick(tabs or [0]))
        elif isinstance(widget, QAbstractItemView):
            self.click_an_item(widget)
        else:
            self.drag(widget, self.spot(widget))

    def choose(self, choice, title=None):
        if choice.isVisible() and choice.isEnabled() and choice.count():
            index = choice.findText(title) if title else int(self.rng.integers(choice.count()))
            choice.setCurrentIndex(max(index, 0))
            choice.activated.emit(max(index, 0))

    def type(self, field, text):
        if field.isVisible() and field.isEnabled():
            field.selectAll()
            QTest.keyClicks(field, text)
            QTest.keyClick(field, Qt.Key.Key_Return)

    def click_an_item(self, view):
        """On a tick, or anywhere."""
        spot, rows = self.spot(view.viewport()), view.model().rowCount() if view.model() else 0
        spot.setX(self.pick((10, spot.x())))
        if rows and not view.indexAt(spot).isValid() and self.rng.random() < 0.8:
            index = view.model().index(int(self.rng.integers(rows)), 0)
            spot.setY(view.visualRect(index).center().y())
        QTest.mouseClick(view.viewport(), LEFT, PLAIN, spot)

    def poke(self, within):
        """At whatever is there: a chart, a picture or a cell."""
        spot = self.spot(within)
        if (target := within.childAt(spot)) and not isinstance(target, QAbstractButton | Choice):
            self.drag(target, target.mapFrom(within, spot))

    def drag(self, widget, start, button=LEFT):
        way, moves = QPoint(*self.rng.integers(-90, 90, 2).tolist()), self.pick((1, 1, 2, 2, 6))
        if widget.isVisible():
            QTest.mousePress(widget, button, PLAIN, start)
            for move in range(1, moves + 1):
                QTest.mouseMove(widget, start + way * (move / moves))
                QApplication.processEvents()
            QTest.mouseRelease(widget, button, PLAIN, start + way)
