"""The manual in a window of its own, with its contents and a search through all pages."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QKeySequence, QTextCursor, QTextDocument
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QMainWindow,
    QTextBrowser,
    QTextEdit,
    QWidget,
)

from svmstudio.core.phrases import count_of
from svmstudio.core.resources import DOCS
from svmstudio.gui.help.keys import keys_page
from svmstudio.gui.widgets.actions import add_action
from svmstudio.gui.widgets.basic import (
    TypeSize,
    column_layout,
    control_row,
    described,
    plain_label,
    push_button,
)
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.session.events import Events
from svmstudio.session.jobs.lanes import Job
from svmstudio.session.text.manual import ManualPage, read_manual

_STYLE = """
img {{max-width: 100%}} pre {{background: {0.panel}; white-space: pre-wrap}}
table {{border-collapse: collapse; margin: 6px 0}} th {{background: {0.panel}; text-align: left}}
th, td {{border: 1px solid {0.rule}; padding: 4px 8px}}
"""
_MARGIN, _MOST_MARKED = 18, 300
Keys = QKeySequence.StandardKey


class _Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.pages: dict[str, ManualPage] = {}
        self.setOpenLinks(False)
        self.setAccessibleName("Page of the manual")
        self.document().setDocumentMargin(_MARGIN)
        self.anchorClicked.connect(self._follow)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        path = QUrl(name).path()
        if path in self.pages:
            return self.pages[path].parse().html
        picture, ratio = QImage(DOCS / path), self.devicePixelRatioF()
        room = round(ratio * min(picture.width(), self.viewport().width() - 3 * _MARGIN))
        picture = picture.scaledToWidth(room, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def turn_to(self, address: QUrl | str) -> None:
        self.setSource(address, QTextDocument.ResourceType.HtmlResource)

    def go_to_next(self, sought: str) -> bool:
        """Qt would leave it on the last line."""
        found, bar = self.find(sought), self.verticalScrollBar()
        if found and (below := self.cursorRect().top()) > 0.8 * self.height():
            bar.setValue(bar.value() + below - self.height() // 3)
        return found

    def _follow(self, address: QUrl) -> None:
        if address.scheme():
            QDesktopServices.openUrl(address)
        else:
            self.turn_to(self.source().resolved(address))


class Manual(QWidget):
    def __init__(self, window: QMainWindow, events: Events, appearance: Appearance) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setWindowTitle("SVM Studio's manual")
        self._appearance, self._wanted = appearance, ""
        self.contents = described(QListWidget(), "Contents", "The pages of the manual.")
        self.search = described(QLineEdit(), "Find", "Enter goes to the next place, on any page.")
        self.search.setPlaceholderText("Find in the manual")
        self.search.setClearButtonEnabled(True)
        self.found = plain_label(tone="muted")
        self.reader = _Reader()
        self.back = push_button("Back", "Return to the page before.", self.reader.backward)
        self.back.setEnabled(False)
        self._arrange()
        add_action(self, "Find in the manual", self._begin_search, Keys.Find)
        add_action(self, "Find again", self._find_next, Keys.FindNext)
        add_action(self, "Close the manual", self.close, "Esc", Keys.Close)
        self.reader.backwardAvailable.connect(self.back.setEnabled)
        self.reader.sourceChanged.connect(self._show_page)
        self.contents.currentRowChanged.connect(self._choose)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._find_next)
        appearance.watch(self._dress)
        events.new_lane("manual").submit(partial(self._read, keys_page(window)), events.report)
        self.resize(min(1060, window.width()), window.height() * 9 // 10)

    def open(self, page: str) -> None:
        self._wanted = page
        self.show()
        self.raise_()
        self.activateWindow()
        self.reader.setFocus()
        if self.reader.pages:
            self.search.clear()
            self.reader.turn_to(page)

    def _arrange(self) -> None:
        top, body = control_row(self.back, self.search), QHBoxLayout()
        top.addWidget(self.found, 1)
        self.contents.setFixedWidth(30 * self.fontMetrics().horizontalAdvance("x"))
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.setSpacing(2)
        self.search.setFixedWidth(45 * self.fontMetrics().horizontalAdvance("x"))
        body.addWidget(self.contents)
        body.addWidget(self.reader, 1)
        layout = column_layout(self, spacing=0)
        layout.addLayout(top)
        layout.addLayout(body)
        TypeSize(self.reader, 1.12)

    def _dress(self, theme: Theme) -> None:
        self.reader.document().setDefaultStyleSheet(_STYLE.format(theme))
        if self.reader.pages:
            self.reader.reload()

    def _read(self, keys: str, job: Job) -> None:
        """The first page shows while the others are made ready for a search."""
        pages = read_manual({"keys.md": keys})
        pages["guide.md"].parse()
        job.deliver(self._receive, pages)
        for page in pages.values():
            job.check()
            page.parse()

    def _receive(self, pages: dict[str, ManualPage]) -> None:
        self.reader.pages = pages
        self.contents.addItems([page.title for page in pages.values()])
        self.reader.turn_to(self._wanted)
        self._search(self.search.text())

    def _choose(self, row: int) -> None:
        self.reader.turn_to(list(self.reader.pages)[row])
        self._find_here()

    def _show_page(self, address: QUrl) -> None:
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(list(self.reader.pages).index(address.path()))
        self._mark()

    def _begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _counts(self) -> list[int]:
        sought = self.search.text().lower()
        pages = self.reader.pages.values()
        return [page.parse().words.lower().count(sought) if sought else 0 for page in pages]

    def _search(self, sought: str) -> None:
        """The contents keep the pages that have it."""
        counts = self._counts()
        for row, (page, count) in enumerate(zip(self.reader.pages.values(), counts, strict=True)):
            self.contents.item(row).setText(f"{page.title} ({count})" if count else page.title)
            self.contents.item(row).setHidden(bool(sought) and not count)
        said = f"{count_of(sum(counts), 'place')} on {count_of(sum(map(bool, counts)), 'page')}"
        self.found.setText("" if not sought else said if any(counts) else "Not found")
        self._mark()
        cursor = self.reader.textCursor()
        cursor.setPosition(cursor.selectionStart())
        if cursor.position() != self.reader.textCursor().position():
            self.reader.setTextCursor(cursor)
        self._find_next()

    def _find_here(self) -> None:
        if self.search.text():
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            self.reader.go_to_next(self.search.text())

    def _find_next(self) -> None:
        rows = [row for row, count in enumerate(self._counts()) if count]
        if rows and not self.reader.go_to_next(self.search.text()):
            self._choose(next((row for row in rows if row > self.contents.currentRow()), rows[0]))

    def _mark(self) -> None:
        marks: list[QTextEdit.ExtraSelection] = []
        document, sought = self.reader.document(), self.search.text()
        found = document.find(sought)
        while not found.isNull() and len(marks) < _MOST_MARKED:
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = found
            mark.format.setBackground(self._appearance.theme.wash)
            found = document.find(sought, found)
        self.reader.setExtraSelections(marks)
