"""The controls and the scores of the user's own line."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QPushButton

from svmstudio.aids.own_line import words as attempt_words
from svmstudio.aids.own_line.scoring import OwnLineScoring
from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.aids.own_line.sketch import is_in_sight
from svmstudio.aids.own_line.view.gestures import grab, nudge
from svmstudio.aids.shared.view.base import in_a_row
from svmstudio.aids.shared.view.controls import setting_box
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.canvas.tools import Gesture, Press
from svmstudio.gui.widgets.basic import (
    ElidedLabel,
    column_layout,
    described,
    emphasised,
    plain_tip,
    tool_button,
)
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

# Sign: name, degrees and pixels.
_NUDGES = {
    "↺": ("Turn the line anticlockwise", -1.0, 0.0),
    "↻": ("Turn the line clockwise", 1.0, 0.0),
    "−": ("Shift the line against its arrow", 0.0, -2.0),
    "+": ("Shift the line along its arrow", 0.0, 2.0),
}
_OUT_OF_SIGHT = "Your line is out of sight. “Start again” brings it back."


class OwnLineStrip(QFrame):
    def __init__(self, workspace: Workspace, appearance: Appearance, stage: Stage) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workspace, self._appearance, self._canvas = workspace, appearance, stage.canvas
        self.scoring = scoring = OwnLineScoring(workspace, self._show)
        self.equation, self.note = ElidedLabel(), ElidedLabel("muted")
        self.own, self.best = emphasised(ElidedLabel()), emphasised(ElidedLabel("good"))
        self.nudges = {
            sign: tool_button(sign, name, f"{name}.", partial(nudge, scoring, stage.canvas, *move))
            for sign, (name, *move) in _NUDGES.items()
        }
        for button in self.nudges.values():
            button.setAutoRepeat(True)
        tip = "Give each class the other side of the line."
        self.swap = tool_button("Swap sides", "Swap sides", tip, scoring.swap_sides)
        tip = "Put the line back among the points, and hide the answer."
        self.again = tool_button("Start again", "Start again", tip, scoring.start_again)
        tip = "Show the best line, and its score beside yours."
        self.reveal = described(QPushButton("Reveal"), "Reveal", tip)
        self.reveal.setCheckable(True)
        self.reveal.clicked.connect(lambda on: workspace.aids.adjust(OwnLine, revealed=on))
        tip = "Give the line a margin and a loss, or else show it as a plain rule with two sides."
        self.scored = setting_box(workspace.aids, OwnLine, "scored", "Score", tip)
        put_away = partial(workspace.aids.choose, own_line=None)
        self.dismiss = tool_button("✕", "Close", "Put your line away.", put_away)

        buttons = *self.nudges.values(), self.swap, self.again, self.reveal, self.dismiss
        layout = column_layout(self, spacing=1)
        layout.setContentsMargins(8, 3, 4, 3)
        layout.addLayout(in_a_row((self.equation, 1), *buttons, spacing=1))
        layout.addLayout(in_a_row((self.own, 1), (self.best, 1), self.scored))
        layout.addWidget(self.note)
        stage.add_strip(self)
        stage.canvas.handles.append(self._grab)
        stage.canvas.viewport().installEventFilter(self)
        scoring.start()
        workspace.events.watch(Change.AIDS | Change.LESSON | Change.OUTCOME, self._show)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.scoring.point_at(None)
        elif isinstance(event, QMouseEvent) and self.scoring.attempt:
            at = event.position()
            hovers = event.buttons() == Qt.MouseButton.NoButton and self._canvas.area.contains(at)
            self.scoring.point_at(self._canvas.to_plane(at) if hovers else None)
        return False

    def _grab(self, press: Press) -> Gesture | None:
        scale = self._appearance.theme.scale
        return grab(self.scoring, press, scale, has_brush=self._canvas.tool.has_brush)

    def _show(self) -> None:
        chosen, scoring = self._workspace.aids.chosen.get(OwnLine), self.scoring
        attempt, answer, slot = scoring.attempt, scoring.answer, self._workspace.slot
        self.setVisible(chosen is not None)
        for part in (self.best, self.reveal):
            part.setVisible(bool(chosen and chosen.scored))
        self.scored.setVisible(not self._workspace.teaching.lecturing)
        self.reveal.setChecked(bool(chosen and chosen.revealed))
        for button in (*self.nudges.values(), self.swap, self.reveal):
            button.setEnabled(attempt is not None or not scoring.problem)
        equation, own, best, note = "Your own line", "", "", ""
        if attempt is not None:
            equation, own = attempt_words.equation(attempt), attempt_words.own_score(attempt)
            best = attempt_words.best_score(attempt, answer, slot.fit if slot.up_to_date else None)
            seen = is_in_sight(attempt, slot.live.viewport)
            note = attempt_words.remark(attempt, answer) if seen else _OUT_OF_SIGHT
        labels = self.equation, self.own, self.best, self.note
        for label, text in zip(labels, (equation, own, best, scoring.problem or note), strict=True):
            label.setText(text)
            label.setToolTip(plain_tip(text))
