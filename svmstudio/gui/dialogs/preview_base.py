"""What the previews of a training table and of a later file share."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QWidget,
)

from svmstudio.core.errors import Notice
from svmstudio.gui.dialogs.centred import CentredDialog
from svmstudio.gui.dialogs.conditions import Conditions
from svmstudio.gui.dialogs.read_options import OptionsForm
from svmstudio.gui.panels.strips import NoticeStrips, ProgressStrip
from svmstudio.gui.widgets.basic import column_layout, described, emphasised, plain_label, scrolling
from svmstudio.session.events import Events
from svmstudio.session.files.opening import Preview, Previewing

_Role = QDialogButtonBox.ButtonRole


class PreviewDialog(CentredDialog):
    """How the file is written on the left, and on the right a body above the notices."""

    conditions: Conditions
    notices: NoticeStrips

    def __init__(self, events: Events, previewing: Previewing, parent: QWidget) -> None:
        super().__init__(parent)
        self._previewing = previewing
        self.summary = emphasised(plain_label(wrap=True), heading=True)
        self.options = OptionsForm(previewing)
        self.options.setFixedWidth(40 * self.fontMetrics().horizontalAdvance("x") + 16)
        self.options.setContentsMargins(0, 0, 16, 0)
        self.progress = ProgressStrip(events, [previewing.batch])
        # Qt's standard buttons are slow to find their icons, and a folder would not suit Apply.
        self._buttons = buttons = QDialogButtonBox()
        buttons.accepted.connect(self._accept)
        buttons.rejected.connect(self.reject)
        self.open_button = buttons.addButton("Open", _Role.AcceptRole)
        cancel = buttons.addButton("Cancel", _Role.RejectRole)
        described(cancel, "Cancel", "Leave the open work as it is.")
        self.resize((self.screen().availableSize() * 0.86).boundedTo(QSize(1150, 680)))

    def reject(self) -> None:
        self._previewing.dismiss()
        super().reject()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter ends the typing of an option; its effect should be seen before it is accepted.
        field = self.focusWidget()
        typing = isinstance(field, QLineEdit | QAbstractSpinBox) or (
            isinstance(field, QComboBox) and field.isEditable()
        )
        if not (typing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)

    def arrange(self, body: QWidget) -> None:
        listed = QWidget()
        column = column_layout(listed)
        column.addWidget(self.notices)
        column.addStretch()
        scrolled = scrolling(listed)
        scrolled.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        scrolled.setAccessibleName("Notices")
        foot = QHBoxLayout()
        foot.setSpacing(6)
        foot.addWidget(self.progress, 1)
        foot.addWidget(self._buttons)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(0)
        grid.setVerticalSpacing(10)
        grid.addWidget(self.summary, 0, 0, 1, 2)
        grid.addWidget(self.options, 1, 0, 2, 1, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(body, 1, 1)
        grid.addWidget(scrolled, 2, 1)
        grid.addLayout(foot, 3, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(1, 7)
        grid.setRowStretch(2, 2)

    def name_the_button(self, verb: str) -> None:
        self.open_button.setText(verb)
        described(self.open_button, verb, "Use the table as shown.")

    def show_preview(self, preview: Preview, complaint: str | None) -> None:
        self.options.show_preview(preview)
        errors = [Notice("refused", complaint, "error")] if complaint else []
        if preview.problem:
            errors.append(Notice("refused", preview.problem, "error", preview.fix))
        found = preview.table.notices if preview.table and not preview.problem else ()
        self.notices.show_notices([*errors, *found])

    def _accept(self) -> None:
        """A condition that was typed and not added must not be lost unseen."""
        if self.conditions.value.text():
            self.conditions.add()
        else:
            self._previewing.accept()
