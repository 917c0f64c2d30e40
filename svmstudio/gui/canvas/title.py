"""The name and settings of a model, over its canvas."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QWidget

from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import plain_tip, tool_button
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.learners.learner import Status
from svmstudio.session.change import Change
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.views.captions import describe_agreement, describe_model
from svmstudio.session.workspace import Workspace

_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
# In letters x, the width below which the settings get a line of their own.
_NARROW = 54
# Type shrinks this far before any of it is cut off.
_SMALLEST = 0.72


class Title(QAbstractButton):
    """A click chooses the model. `lines` has its name, its settings and any word on its shading.

    `score` is that on unseen rows, while Result shows such scores.
    """

    def __init__(
        self, workspace: Workspace, appearance: Appearance, slot: ModelSlot, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.slot, self._workspace, self._appearance = slot, workspace, appearance
        self.lines = "", "", ""
        self.score = ""
        self._described = "", ""
        self._misleads = self._stale = False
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
        layout.addWidget(
            self.differ, alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
        )
        self.differ.setVisible(not slot.is_chosen)
        named = Change.MODELS | Change.NOTATION
        slot.watch(named, self._describe)
        slot.watch(slot.outcomes | named | Change.LOOK | Change.COMPARISON, self._show)
        slot.watch(Change.SCORE | Change.MODELS | Change.AIDS, self._show_score)
        appearance.watch(self._follow_theme)

    def height_for(self, width: int) -> int:
        """It follows no fit and no setting, since another size of canvas would move the axes."""
        count = 1 + self._is_narrow(width) + (not self._workspace.viewing.slice.is_whole)
        return count * QFontMetrics(self._appearance.theme.font()).height() + 10

    def pieces(self) -> list[tuple[str, QRectF, QFont, str]]:
        """Each text as it is painted, with its place, font and colour."""
        theme, (name, settings, shading) = self._appearance.theme, self.lines
        plain, bold = theme.font(), theme.font()
        bold.setWeight(QFont.Weight.DemiBold)
        height, advance = QFontMetrics(plain).height(), QFontMetricsF(bold).horizontalAdvance
        right = self.width() if self.slot.is_chosen else self.differ.x()
        whole = QRectF(10, 4, right - 14, height)
        last = QRectF(10, self.height() - 4 - height, self.width() - 14, height)
        score = whole.adjusted(whole.width() - advance(self.score) - 4, 0, 0, 0)
        line = whole.adjusted(0, 0, -score.width(), 0)
        rest = line.adjusted(advance(name) + 8, 0, 0, 0)
        if self._is_narrow(self.width()):
            rest = QRectF(10, 4 + height, last.width(), height)
            if advance(name) * _SMALLEST > line.width() - 4:
                name, _, more = name.partition(", ")
                settings = ", ".join(filter(None, (more, settings)))
        return [
            (*_fitted(name, line, bold), theme.ink),
            (*_fitted(settings, rest, plain), theme.muted),
            (*_fitted(self.score, score, bold), theme.muted if self._stale else theme.accent),
            (*_fitted(shading, last, plain), theme.warning if self._misleads else theme.muted),
        ]

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, chosen = self._appearance.theme, self.slot.is_chosen
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.wash if chosen else QColor(theme.panel))
            if chosen:
                painter.fillRect(0, 0, 4, self.height(), QColor(theme.accent))
            if self.hasFocus():
                painter.setPen(QPen(QColor(theme.accent), 2))
                painter.drawRect(self.rect())
            for text, place, font, ink in self.pieces():
                painter.setFont(font)
                painter.setPen(QColor(ink))
                painter.drawText(place, _ONE_LINE, text)

    def _follow_theme(self, theme: Theme) -> None:
        self.differ.setFixedHeight(QFontMetrics(theme.font()).height() + 5)
        self.update()

    def _is_narrow(self, width: int) -> bool:
        return width < _NARROW * QFontMetrics(self._appearance.theme.font()).horizontalAdvance("x")

    def _show_score(self) -> None:
        scores = self._workspace.scores
        scored = scores.of(self.slot.document.recipe)
        is_shown = scores.wanted and not self._workspace.aids.conceals("results")
        now = scored.brief if is_shown else "", scored.stale
        if now != (self.score, self._stale):
            self.score, self._stale = now
            self.setAccessibleDescription(self.score and f"Score on unseen rows: {self.score}")
            self.update()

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
            self.setToolTip(plain_tip(f"{whole}. {hint} Any score is that on unseen rows."))
            self.update()


def _fitted(text: str, place: QRectF, font: QFont) -> tuple[str, QRectF, QFont]:
    """Widths do not follow the size smoothly, so smaller sizes are tried in turn."""
    font, least = QFont(font), _SMALLEST * font.pointSizeF()
    while QFontMetricsF(font).horizontalAdvance(text) > place.width() and font.pointSizeF() > least:
        font.setPointSizeF(font.pointSizeF() - 0.5)
    cut = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, place.width())
    return cut, place, font
