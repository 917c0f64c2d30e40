"""A label for Markdown with typeset mathematics, which it prepares on a worker."""

import html
import math
import re
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QUrl, Signal
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QDesktopServices,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QTextDocument,
)
from PySide6.QtWidgets import QLabel, QMenu

from svmstudio.core.notation import in_force
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.actions import add_action, literal
from svmstudio.gui.widgets.basic import set_tone
from svmstudio.gui.widgets.markdown_page import Look, Page, make_page
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.jobs.lanes import Job
from svmstudio.session.text.glossary import Term, terms_in
from svmstudio.session.text.markdown import Rendered

_KEPT = 24  # texts
_WIDTH_STEP = 12  # pixels, so that resizing does not redraw a shrunken formula at each one
_LOOK_CHANGES = (
    *(QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.FontChange),
    *(QEvent.Type.PaletteChange, QEvent.Type.EnabledChange, QEvent.Type.DevicePixelRatioChange),
)
_NOTHING = Page(Rendered("", "", ()), Look("", 1, 1.0, "", "", 0))


class MarkdownLabel(QLabel):
    """Wraps like any label, and takes its size of type and its colour as one does.

    It is blank until a new text is ready, since the old one may be false by then. While hidden
    it does no work.
    """

    rendered = Signal()

    def __init__(self, events: Events, *, tone: str = "") -> None:
        super().__init__()
        self.source = ""
        self._events, self._lane = events, events.new_lane("typesetting")
        self._ahead: tuple[str, ...] = ()
        self._asked: object = None
        self._pages: dict[str, Page] = {}
        self._page = _NOTHING
        self._document = QTextDocument(self)
        self._document.setDocumentMargin(0)
        self._document.setUndoRedoEnabled(False)
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        set_tone(self, tone)
        events.watch(Change.NOTATION, self._request)

    def set_source(self, text: str, ahead: Iterable[str] = (), *, typing: bool = False) -> None:
        """Show this Markdown, and prepare the texts `ahead` so that they will show at once.

        While `typing`, the text before stays meanwhile, so that it does not blink at each key.
        """
        if text != self.source and not (typing and text and self.isVisible()):
            self._show(_NOTHING)
        self.source, self._ahead = text, tuple(ahead)[: _KEPT // 2]
        self._request()

    @property
    def words(self) -> str:
        """What is shown, as plain text."""
        return self._page.rendered.words

    @property
    def problems(self) -> tuple[str, ...]:
        """Why some formulas show as typed."""
        return self._page.rendered.problems

    def terms_at(self, point: QPoint) -> list[Term]:
        """For the glossary's tooltip."""
        self._lay_out(self.width())
        at = self._document.documentLayout().hitTest(point, Qt.HitTestAccuracy.ExactHit)
        return terms_in(self._document.toPlainText(), at)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        self._lay_out(width)
        return math.ceil(self._document.size().height())

    def sizeHint(self) -> QSize:
        width = 40 * self.fontMetrics().averageCharWidth()
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:
            self._document.setDefaultFont(self.font())
        if event.type() in _LOOK_CHANGES:
            self._request()
        return super().event(event)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        self._lay_out(self.width())
        context = QAbstractTextDocumentLayout.PaintContext()
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.Text, palette.color(self.foregroundRole()))
        context.palette = palette
        with QPainter(self) as painter:
            self._document.documentLayout().draw(painter, context)
            self._page.paint_formulas(painter, self._document)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._lay_out(self.width())
        if link := self._document.documentLayout().anchorAt(event.position()):
            QDesktopServices.openUrl(QUrl(link))
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A text with links takes the focus, and Enter lists them."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for link in self._links():
            add_action(menu, literal(link), partial(QDesktopServices.openUrl, QUrl(link)))
        menu.popup(self.mapToGlobal(self.rect().center()))

    def _links(self) -> list[str]:
        return [*map(html.unescape, re.findall('<a href="([^"]+)"', self._page.rendered.html))]

    def _lay_out(self, width: int) -> None:
        if self._document.textWidth() != width:
            self._document.setTextWidth(width)

    def _request(self) -> None:
        if not self.isVisible():
            return
        font, ink = self.fontInfo(), self.palette().color(self.foregroundRole()).name()
        room = max(1, self.width() // _WIDTH_STEP) * _WIDTH_STEP
        ratio = self.devicePixelRatioF()
        look = Look(font.family(), font.pixelSize(), ratio, ink, in_force(), room)
        ready = {text: page for text, page in self._pages.items() if page.suits(look)}
        if self.source in ready:
            self._show(ready[self.source])
        texts = (self.source, *self._ahead)
        missing = [text for text in texts if text and text not in ready]
        if missing and (missing[0], look) != self._asked:
            self._asked = missing[0], look
            self._lane.submit(partial(self._prepare, missing[0], look), self._events.report)

    def _prepare(self, text: str, look: Look, job: Job) -> None:
        job.deliver(self._receive, text, make_page(text, look))

    def _receive(self, text: str, page: Page) -> None:
        if self._asked == (text, page.look):
            self._asked = None
        if len(self._pages) > _KEPT:
            wanted = (self.source, *self._ahead)
            self._pages = {each: kept for each, kept in self._pages.items() if each in wanted}
        self._pages[text] = page
        self._request()

    def _show(self, page: Page) -> None:
        if page is not self._page:
            self._page = page
            self._document.setDefaultFont(self.font())
            page.fill(self._document)
            self.setAccessibleName(self.words)
            policy = Qt.FocusPolicy
            self.setFocusPolicy(policy.TabFocus if self._links() else policy.NoFocus)
            self.updateGeometry()
            self.update()
            self.rendered.emit()
