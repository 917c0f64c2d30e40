"""The name and settings of a model, over its canvas."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QWidget

from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import plain_tip, tool_button
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.learners.learner import Status
from svmstudio.session.change import Change
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.views.captions import describe_agreement, describe_model
from svmstudio.session.workspace import Workspace

_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Title(QAbstractButton):
    """A click chooses the model. `lines` has its name, its settings and any word on its shading."""

    def __init__(
        self, workspace: Workspace, appearance: Appearance, slot: ModelSlot, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.slot, self._workspace, self._appearance = slot, workspace, appearance
        self.lines = "", "", ""
        self._described = "", ""
        self._misleads = False
        self.setObjectName("buttons")  # so that the style shows when `differ` is on
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: workspace.editor.choose_model(slot.model_id))
        tip = "Show where this model and the chosen one disagree."
        self.differ = tool_button(
            "≠", "Disagreement", tip, lambda: workspace.disagreement.toggle(slot.model_id)
        )
        self.differ.setCheckable(True)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.differ, alignment=Qt.AlignmentFlag.AlignRight)
        self.differ.setVisible(not slot.is_chosen)
        named = Change.MODELS | Change.NOTATION
        slot.watch(named, self._describe)
        slot.watch(slot.outcomes | named | Change.LOOK | Change.COMPARISON, self._show)
        appearance.watch(lambda theme: self.update())

    @property
    def wanted_height(self) -> int:
        count = 1 if self._workspace.viewing.slice.is_whole else 2
        return count * QFontMetrics(self._appearance.theme.font()).height() + 10

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, chosen = self._appearance.theme, self.slot.is_chosen
        plain, bold = theme.font(), theme.font()
        bold.setWeight(QFont.Weight.DemiBold)
        name, settings, shading = self.lines
        right = self.width() if chosen else self.differ.x()
        line = QRect(10, 4, right - 12, QFontMetrics(plain).height())
        after_name = line.adjusted(QFontMetrics(bold).horizontalAdvance(name) + 8, 0, 0, 0)
        below = line.translated(0, line.height())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.wash if chosen else QColor(theme.panel))
            if chosen:
                painter.fillRect(0, 0, 4, self.height(), QColor(theme.accent))
            if self.hasFocus():
                painter.setPen(QPen(QColor(theme.accent), 2))
                painter.drawRect(self.rect())
            for text, place, font, ink in (
                (name, line, bold, theme.ink),
                (settings, after_name, plain, theme.muted),
                (shading, below, plain, theme.warning if self._misleads else theme.muted),
            ):
                painter.setFont(font)
                painter.setPen(QColor(ink))
                cut = QFontMetrics(font).elidedText(
                    text, Qt.TextElideMode.ElideRight, place.width()
                )
                painter.drawText(place, _ONE_LINE, cut)

    def _describe(self) -> None:
        self._described = describe_model(self.slot)

    def _show(self) -> None:
        workspace, slot = self._workspace, self.slot
        self.differ.setChecked(workspace.disagreement.other is slot)
        agreement = workspace.agreements.of(slot)
        self._misleads = agreement is not None and agreement.misleads
        (name, settings), outcome = self._described, slot.outcome
        fit = outcome.fit if outcome and not outcome.unfinished else None
        if fit and fit.status == Status.stopped_early:
            settings = f"(stopped early) {settings}"
        lines = name, settings, describe_agreement(agreement)
        if lines != self.lines:
            self.lines, whole = lines, ". ".join(filter(None, lines))
            self.setAccessibleName(whole)
            hint = "The panels show this model." if slot.is_chosen else "Click to choose it."
            self.setToolTip(plain_tip(f"{whole}. {hint}"))
            self.update()
