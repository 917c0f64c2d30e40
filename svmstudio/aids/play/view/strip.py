"""The player's controls."""

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QVBoxLayout

from svmstudio.aids.play.playing import Playing
from svmstudio.aids.play.settings import Play
from svmstudio.aids.play.view.chart import GapChart
from svmstudio.aids.shared.view.base import in_a_row
from svmstudio.aids.shared.view.controls import MachineChoice
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.dialogs.files import ask_where_to_save, suggested_path
from svmstudio.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    column_layout,
    described,
    emphasised,
    labelled,
    plain_tip,
    tool_button,
)
from svmstudio.gui.widgets.icons import icon
from svmstudio.gui.widgets.sliders import NumberField, Slider
from svmstudio.gui.widgets.step_aside import offer_of
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

if TYPE_CHECKING:
    from svmstudio.aids.play.view.recorder import Recorder

# How soon to look again at a frame that is still being fitted.
_RETRY_MS = 15


class PlayStrip(QFrame):
    def __init__(self, workspace: Workspace, appearance: Appearance, stage: Stage) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workspace, self._appearance, self._stage = workspace, appearance, stage
        self._subject: str | None = None
        self._document = workspace.editor.document
        self._seen = False  # whether the frame has been on show, finished, for its time
        self.playing = Playing(workspace, self._show)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)

        self.play = tool_button(
            "", "Play or pause", "Play the animation, or pause it.", self._toggle
        )
        self.back = tool_button("", "Step back", "Go one step back.", partial(self._step, -1))
        self.forth = tool_button("", "Step on", "Go one step on.", partial(self._step, 1))
        self.back.setAutoRepeat(True)
        self.forth.setAutoRepeat(True)
        tip = "Drag to any place in the animation."
        self.scrubber = described(Slider(Qt.Orientation.Horizontal), "Position", tip)
        self.scrubber.valueChanged.connect(self._go)
        self.start = self._end_field("start", "Sweep from", "The value that the sweep begins at.")
        self.stop = self._end_field("stop", "Sweep to", "The value that the sweep ends at.")
        self._range = (*labelled("from", self.start), *labelled("to", self.stop))
        self.machine = MachineChoice(workspace.aids, Play, step=0)
        choice = Choice(lambda subject: workspace.aids.choose(play=Play(subject)))
        self.subject = described(choice, "Setting", "Which of the model's settings to sweep.")
        self.subject.setMinimumContentsLength(12)
        self.offer = offer_of(SVM, workspace.editor)
        tip = "Save the whole animation as a GIF file. Nothing is changed."
        self.save = tool_button("GIF…", "Save as GIF", tip, self._ask_for_file)
        put_away = partial(workspace.aids.choose, play=None)
        self.dismiss = tool_button("✕", "Close", "Put the player away.", put_away)
        self.caption, self.note = emphasised(ElidedLabel(), heading=True), ElidedLabel("muted")
        self.chart = GapChart(workspace.editor, appearance)
        self._arrange()

        stage.add_strip(self)
        self.playing.start()
        workspace.events.watch(Change.AIDS | Change.DATA | Change.RECIPE, self._pause_for_others)
        workspace.events.watch(
            Change.AIDS | Change.RECIPE | Change.OUTCOME | Change.NOTATION, self._show
        )
        appearance.watch(lambda theme: self._show_icons())

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @cached_property
    def recorder(self) -> "Recorder":
        from svmstudio.aids.play.view.recorder import Recorder

        return Recorder(self._workspace, self._appearance, self._stage, self.playing)

    def pause(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self._show_icons()

    def _end_field(self, end: str, name: str, tip: str) -> NumberField:
        def take(value: float) -> None:
            sweeping = self.playing.sweeping
            play = Play(sweeping.subject, *sweeping.typed_ends)
            self._workspace.aids.choose(play=replace(play, **{end: value}))  # type: ignore[arg-type]

        return described(NumberField(self._workspace.events, take), name, tip)

    def _arrange(self) -> None:
        trailing = self.offer, self.subject, *self._range, self.save, self.dismiss
        rows = QVBoxLayout()
        rows.setSpacing(1)
        rows.addStretch()
        rows.addLayout(in_a_row((self.caption, 1), *trailing))
        rows.addLayout(in_a_row(self.back, self.play, self.forth, (self.scrubber, 1), spacing=1))
        rows.addWidget(self.machine)
        rows.addStretch()
        layout = column_layout(self, spacing=1)
        layout.setContentsMargins(8, 3, 4, 3)
        layout.addLayout(in_a_row((rows, 1), (self.chart, 2), spacing=12))
        layout.addWidget(self.note)

    def _toggle(self) -> None:
        if self.is_playing:
            self.pause()
            return
        playback = self.playing.playback
        # A sweep begins at its start, unless it was paused on the way.
        fresh = (
            playback is self.playing.sweeping
            and self._workspace.editor.document != self.playing.sweeping.made
        )
        if fresh or playback.position == playback.last:
            playback.go(0)
        self._seen = False
        self._timer.start(0)
        self._show_icons()

    def _advance(self) -> None:
        playback = self.playing.playback
        if playback.problem or (playback.ready and playback.position == playback.last):
            self._show_icons()
        elif not playback.ready:
            self._timer.start(_RETRY_MS)
        elif not self._seen:
            self._seen = True
            self._timer.start(round(1000 * playback.seconds))
        else:
            self._seen = False
            self._timer.start(_RETRY_MS)
            playback.go(playback.after(playback.position))

    def _step(self, steps: int) -> None:
        self._go(self.playing.playback.position + steps)

    def _go(self, position: int) -> None:
        self.pause()
        self.playing.playback.go(position)

    def _pause_for_others(self) -> None:
        """An edit, an undo or another step of a lesson must not be played over."""
        work = self._workspace
        play, before = work.aids.chosen.get(Play), (self._subject, self._document)
        self._subject, self._document = play.subject if play else None, work.editor.document
        edited = work.editor.document not in (before[1], self.playing.sweeping.made)
        if edited or self._subject != before[0]:
            self.pause()

    def _ask_for_file(self) -> None:
        self.pause()
        stem = suggested_path(self._workspace, f" {self._subject}")
        ask_where_to_save(self, "Save as GIF", stem, {".gif": "GIF"}, self.recorder.record)

    def _show_icons(self) -> None:
        theme = self._appearance.theme
        names = "step-back", "pause" if self.is_playing else "play", "step-on"
        for button, name in zip((self.back, self.play, self.forth), names, strict=True):
            button.setIcon(icon(name, theme))
            button.setIconSize(QSize(18, 18) * theme.scale)

    def _show(self) -> None:
        aids, playing = self._workspace.aids, self.playing
        self.setVisible(aids.chosen.get(Play) is not None)
        if aids.chosen.get(Play) is None:
            return
        playback, run = playing.playback, playing.stepping.run
        last, position, is_sweep = playback.last, playback.position, playback is playing.sweeping
        self.caption.setText(playback.caption)
        self.note.setText(playback.problem or playback.note)
        self.note.setToolTip(plain_tip(self.note.text()))
        for control in (self.play, self.back, self.forth, self.scrubber, self.save):
            control.setEnabled(not playback.problem)
        self.save.setEnabled(last > 0)
        self.save.setVisible(not aids.presenting)
        with QSignalBlocker(self.scrubber):
            self.scrubber.setRange(0, last)
            self.scrubber.setValue(position)
        for widget in self._range:
            widget.setVisible(is_sweep)
        sweeping, subjects = playing.sweeping, playing.sweeping.subjects
        for field, end in zip(
            (self.start, self.stop), sweeping.ends or sweeping.typed_ends, strict=True
        ):
            field.show_value(end)
        self.subject.offer(subjects.items(), sweeping.subject)
        self.subject.setVisible(is_sweep and len(subjects) > 1 and not aids.presenting)
        learner = aids.editor.recipe.learner
        is_svm = isinstance(learner, SVM) and not learner.approximation
        self.offer.setVisible(not (is_sweep or is_svm))
        self.chart.setVisible(is_svm and not is_sweep)
        self.chart.show_step(run.trace if run else None, position)
        if run or is_sweep or not is_svm:  # Between two records it stays as it is.
            self.machine.show_model(run.fitted.model if run else None)
