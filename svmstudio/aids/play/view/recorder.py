"""Plays an animation once from its start, photographs the canvas, and writes a GIF."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QRegion
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from svmstudio.aids.play.playing import Playing
from svmstudio.aids.play.scratch_history import ScratchHistory
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.exports.exporting import wrote
from svmstudio.session.workspace import Workspace
from svmstudio.storage.atomic import require_writable, write_atomically
from svmstudio.storage.still import Still

_TICK_MS = 15
# How long a frame waits for the other aids. A search in the background must not hold it up.
_GRACE_TICKS = 25
_FILMING_SHARE = 60
_NO_BACKGROUND = QWidget.RenderFlag.DrawChildren


class Recorder(QObject):
    """Its progress dialog is modal, so that no edit gets into the film."""

    def __init__(
        self, workspace: Workspace, appearance: Appearance, stage: Stage, playing: Playing
    ) -> None:
        super().__init__(stage)
        self._workspace, self._appearance = workspace, appearance
        self._stage, self._playing = stage, playing
        self._batch = workspace.events.new_batch("animation")
        self._filming = ExitStack()
        self._scratch: ScratchHistory | None = None
        self._stills: list[Still] = []
        self._path, self._position, self._waited = Path(), 0, 0
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._film)
        self.progress: QProgressDialog | None = None
        workspace.events.watch(Change.PROGRESS, self._follow_encoding)

    def record(self, path: Path) -> None:
        work = self._workspace
        try:
            require_writable(path, [work.opening.path, work.saving.path])
        except SVMStudioError as error:
            work.events.report(error)
            return
        self._path = path
        self.progress = QProgressDialog("Recording the frames…", "Stop", 0, 100, self._stage)
        self.progress.setWindowTitle("Save as GIF")
        self.progress.setWindowModality(Qt.WindowModality.WindowModal)
        self.progress.canceled.connect(self.cancel)
        self.progress.show()
        self._stage.window().installEventFilter(self)
        self._scratch = self._filming.enter_context(self._playing.scratch())
        self._go(0)
        self._timer.start()

    def cancel(self) -> None:
        self._stop_filming()
        self._batch.cancel()
        self._close_progress()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Closing must judge, and keep, the work itself and not a frame.
        if event.type() == QEvent.Type.Close:
            self.cancel()
        return False

    def _go(self, position: int) -> None:
        self._position, self._waited = position, 0
        self._playing.playback.go(position)

    def _film(self) -> None:
        work, playback = self._workspace, self._playing.playback
        if playback.problem or not playback.last or not (self._scratch and self._scratch.running):
            self.cancel()
            work.events.report(
                SVMStudioError("No GIF was written: the work changed while it was made.")
            )
            return
        self._waited += playback.ready
        if not playback.ready or (work.busy and self._waited < _GRACE_TICKS):
            return
        self._stills.append(self._photograph())
        if self._position < playback.last:
            self._go(playback.after(self._position))
            self._show_progress(_FILMING_SHARE * self._position / playback.last)
        else:
            write, done = partial(_write, self._path, self._stills), wrote(self._path)
            self._stop_filming()
            self._batch.start("Writing the GIF…", write, lambda _: work.events.remark(done))

    def _stop_filming(self) -> None:
        self._timer.stop()
        self._stills = []
        self._filming.close()
        self._scratch = None

    def _follow_encoding(self) -> None:
        if self.progress is not None and self._batch.running:
            self.progress.setLabelText(self._batch.title)
            self._show_progress(_FILMING_SHARE + (99 - _FILMING_SHARE) * self._batch.fraction)
        elif not self._timer.isActive():
            self._close_progress()

    def _show_progress(self, percent: float) -> None:
        # The dialog's own setValue runs the event loop, from within which we would be called again.
        if self.progress is not None and (bar := self.progress.findChild(QProgressBar)):
            bar.setTextVisible(False)
            bar.setValue(round(percent))

    def _close_progress(self) -> None:
        if (progress := self.progress) is not None:
            self.progress = None
            self._stage.window().removeEventFilter(self)
            progress.reset()
            progress.hide()
            progress.deleteLater()

    def _photograph(self) -> Still:
        """The frame's value, over the canvas and its legend."""
        theme, playing, playback = self._appearance.theme, self._playing, self._playing.playback
        canvas, legend = self._stage.grid, self._stage.legend
        large = theme.font()
        large.setPointSizeF(1.4 * large.pointSizeF())
        large.setWeight(QFont.Weight.DemiBold)
        top = QFontMetrics(large).height() + 10
        height = top + canvas.height() + legend.height()
        image = QImage(canvas.width(), height, QImage.Format.Format_RGBX8888)
        image.fill(QColor(theme.canvas))
        heading = QRect(14, 0, canvas.width() - 28, top)
        details = playback.note if playback is playing.sweeping else playing.stepping.figures
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(0, top, canvas.grab())
            legend.render(painter, QPoint(0, top + canvas.height()), QRegion(), _NO_BACKGROUND)
            painter.setPen(QColor(theme.ink))
            for font, text, side in (
                (large, playback.caption, Qt.AlignmentFlag.AlignLeft),
                (theme.font(), details, Qt.AlignmentFlag.AlignRight),
            ):
                painter.setFont(font)
                painter.drawText(heading, side | Qt.AlignmentFlag.AlignVCenter, text)
        return Still(bytes(image.constBits()), (image.width(), height), playback.seconds)


def _write(path: Path, stills: list[Still], task: Task) -> None:
    from svmstudio.storage.animation import encode_gif

    content = encode_gif(stills, task)
    task.check()
    write_atomically(path, content)
