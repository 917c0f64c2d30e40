"""The import preview: every guess about a file, open to correction before it is used."""

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from svmstudio.core.errors import Fix, Notice
from svmstudio.core.phrases import count_of, listing, quote
from svmstudio.data.read.table import Table
from svmstudio.gui.dialogs.columns import Columns
from svmstudio.gui.dialogs.preview_base import PreviewDialog
from svmstudio.gui.dialogs.question import QuestionPage
from svmstudio.gui.panels.strips import NoticeStrips
from svmstudio.gui.runtime.bridge import soon
from svmstudio.gui.widgets.basic import column_layout, described, show_title
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_COLUMNS, _QUESTION = range(2)
_WAITING = Notice(
    "preview_waits", "The table's preview opens once you end the presentation.", "info"
)


class ImportPreview(PreviewDialog):
    """It shows itself while `opening.preview` is set: for the open table, as its question alone.

    During a presentation it waits.
    """

    def __init__(self, workspace: Workspace, appearance: Appearance, parent: QWidget) -> None:
        events, opening = workspace.events, workspace.opening
        super().__init__(events, opening, parent)
        self._events, self._opening, self._aids = events, opening, workspace.aids
        self._waits = False
        self.tabs = described(QTabBar(), "Pages", "The table's columns, or what is asked of it.")
        self.tabs.setExpanding(False)
        self.columns, self.question = (
            Columns(opening, appearance),
            QuestionPage(opening, appearance),
        )
        self.conditions, self.notices = self.question.conditions, NoticeStrips(self._cut)
        pages, body = QStackedWidget(), QWidget()
        for title, page in (("Col&umns", self.columns), ("Classes and &rows", self.question)):
            self.tabs.addTab(title)
            pages.addWidget(page)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        layout = column_layout(body, spacing=8)
        layout.addWidget(self.tabs)
        layout.addWidget(pages, 1)
        self.arrange(body)
        soon(self, lambda: events.watch(Change.IMPORT | Change.PROGRESS, self._show))
        events.watch(Change.AIDS, self._follow_presentation)

    def _cut(self, fix: Fix) -> None:
        if fix.column is not None:
            self._opening.cut(fix.column)
            self.tabs.setCurrentIndex(_QUESTION)

    def _show(self) -> None:
        preview, reading = self._opening.preview, self._opening.batch.running
        if preview is None:
            self.columns.show_table(None)
            self.question.clear()
            self.hide()
            return
        self.open_button.setEnabled(not reading and not preview.problem)
        if reading and self.isVisible():
            return  # The controls keep what the user chose until it has been read.
        table, shaping = preview.table, preview.shaping
        show_title(self, f"{'Classes and rows of' if shaping else 'Import'} {preview.title}")
        self.name_the_button("Apply" if shaping else "Open")
        self.options.setVisible(not shaping)
        self.tabs.setVisible(not shaping)
        if shaping or not self.isVisible():
            self.tabs.setCurrentIndex(_QUESTION if shaping else _COLUMNS)
        self.summary.setText(
            _summary(table)
            if table and not preview.problem
            else "It cannot be opened with these options."
        )
        self.columns.show_table(table)
        self.question.show_preview(preview)
        self.show_preview(preview, self._opening.complaint)
        if not self.isVisible():
            soon(self, self._appear)

    def _follow_presentation(self) -> None:
        if self._aids.presenting and self.isVisible():
            self.hide()
            self._appear()
        elif self._waits and not self._aids.presenting:
            self._waits = False
            self._events.withdraw_remark(_WAITING.code)
            self._show()

    def _appear(self) -> None:
        if (preview := self._opening.preview) is None or self.isVisible():
            return
        if self._aids.presenting:
            self._waits = True
            self._events.remark(_WAITING)
        else:
            self.show()
            self.raise_()
            self.open_button.setDefault(True)
            (self.question.label if preview.shaping else self.columns.sheet).setFocus()


def _summary(table: Table) -> str:
    some = "" if table.kept.all() else f"{table.kept.sum():,} of "
    features = count_of(table.roles.count("feature"), "feature")
    size = f"{some}{count_of(len(table), 'row')}, {features}"
    if table.options.target is None:
        return f"{size}. No label yet: choose its column or its file under Classes and rows."
    return f"{size}. The label is {quote(table.options.target)}: {listing(table.classes)}."
