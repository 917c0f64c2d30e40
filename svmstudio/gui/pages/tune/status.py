"""One line on the search: its progress, or what to do next."""

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from svmstudio.core.errors import Fix
from svmstudio.gui.panels.notices import show_fix
from svmstudio.gui.panels.progress import progress_bar, show_fraction
from svmstudio.gui.widgets.basic import ElidedLabel, plain_tip, push_button, set_tone
from svmstudio.session.editor import Editor
from svmstudio.session.pages.tuning import Tuning

_SEARCH_AGAIN = Fix("Search again", action="search")


class Status(QWidget):
    def __init__(self, editor: Editor, tuning: Tuning) -> None:
        super().__init__()
        self._editor, self._tuning = editor, tuning
        self._offered: Fix | None = None
        self.line = ElidedLabel("muted")
        self.bar = progress_bar()
        self.bar.setFixedWidth(110)
        self.cancel = push_button("Stop", "Stop, and keep what is found.", tuning.cancel)
        self.fix = QPushButton()
        self.fix.clicked.connect(lambda: self._offered and tuning.remedy(self._offered))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.line, 1)
        for widget in (self.bar, self.cancel, self.fix):
            layout.addWidget(widget)

    def refresh(self) -> None:
        running = self._tuning.running
        if running:
            show_fraction(self.bar, running[0].batch.fraction)
        self.bar.setVisible(bool(running))
        self.cancel.setVisible(bool(running))
        text, tone, fix = self._news()
        if text != self.line.text():
            self.line.setText(text)
            self.line.setToolTip(plain_tip(text))
            set_tone(self.line, tone)
        self._offered = fix
        show_fix(self.fix, fix)

    def _news(self) -> tuple[str, str, Fix | None]:
        tuning, result = self._tuning, self._tuning.result
        if running := tuning.running:
            return f"{running[0].batch.title}… {_time_left(running[0].seconds_left)}", "muted", None
        if result is None:
            return "", "muted", None
        if tuning.other_owner is not None:
            text = f"This map is of another model: {self._editor.models.names[tuning.other_owner]}."
            return text, "warning", Fix("Search for this one", action="search")
        if tuning.stale:
            return f"The {tuning.stale} has changed since this search.", "warning", _SEARCH_AGAIN
        # With the drawer open, the side column may have no room left for these.
        for notice in tuning.remarks:
            if notice.level != "info" and notice.fix is not None:
                return notice.message, "warning", notice.fix
        dropped = f" ({len(result.dropped)} dropped)" if result.dropped else ""
        size = f"{len(result.cells)} cells{dropped}, {len(result.study.splits)} folds."
        hint = "Hover, click, or drag a box." if result.finished else "Stopped before the end."
        return f"{size} {hint}", "muted", None


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    amount = f"{max(seconds, 1):.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
    return f"about {amount} left"
