"""Record the README's animation from the real window: python packaging/readme_animation.py"""

from pathlib import Path
from typing import cast

import numpy as np
from fresh_window import fresh_window, settle, wait
from PIL import Image, ImageQt
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPainter, QPen, QPolygon
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.aids.lift.view.orbit_view import OrbitView
from svmstudio.gui.shell.window import MainWindow
from svmstudio.gui.widgets.sliders import NumberSlider
from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.storage.animation import palette_for, with_palette

TARGET = Path(__file__).with_suffix(".gif")
_ARROW = QPolygon([QPoint(*corner) for corner in ((0, 0), (0, 19), (5, 14), (13, 14))])
_FRAME_MS, _PAUSE_MS = 70, 900


class Film:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def drag(
        self, widget: QWidget, start: QPoint, moves: list[tuple[int, int]], steps: int
    ) -> None:
        """Through these offsets from `start`, with so many frames to each."""
        QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
        corners, at = np.array([(0, 0), *moves]), start
        for along in np.linspace(0, len(moves), len(moves) * steps + 1):
            offset = (round(np.interp(along, range(len(corners)), axis)) for axis in corners.T)
            at = start + QPoint(*offset)
            QTest.mouseMove(widget, at)
            self._shoot(widget.mapTo(self._window, at))
        QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=at)
        self.durations[-1] = _PAUSE_MS

    def _shoot(self, pointer: QPoint) -> None:
        settle(self._window)
        picture = self._window.grab()
        with QPainter(picture) as painter:
            painter.setPen(QPen(Qt.GlobalColor.white, 1.5))
            painter.setBrush(Qt.GlobalColor.black)
            painter.drawPolygon(_ARROW.translated(pointer))
        self.frames.append(ImageQt.fromqpixmap(picture).convert("RGB"))
        self.durations.append(_FRAME_MS)

    def save(self) -> None:
        """With one palette, so that the GIF stores only what changes from frame to frame."""
        palette = palette_for(
            Image.fromarray(np.vstack([np.asarray(f) for f in self.frames[::12]]))
        )
        first, *rest = (with_palette(frame, palette) for frame in self.frames)
        first.save(TARGET, save_all=True, append_images=rest, duration=self.durations, loop=0)


def record(window: MainWindow) -> None:
    film, workspace, canvas = Film(window), window.workspace, window.stage.canvas
    settle(window)
    places = canvas.layers.places
    point = canvas.to_pixels(places[np.hypot(*(places - (1.27, 0.15)).T).argmin()])
    film.drag(canvas.viewport(), QPoint(*map(round, point)), [(10, 60), (60, -30), (0, 0)], 7)
    workspace.editor.select(np.empty(0, np.intp))
    slider = cast(NumberSlider, window.model.controls["gamma"]).slider
    film.drag(slider, slider.rect().center(), [(40, 0), (-45, 0)], 12)
    workspace.opening.open_file(next(path for path in shipped_lessons() if "lifting" in path.name))
    settle(window)
    assert workspace.teaching.course
    chosen = (step.state.aids for step in workspace.teaching.course.lesson.steps)
    views = [aids.page and aids[LiftChoices].view for aids in chosen]
    workspace.teaching.go(views.index("points"))
    wait(_PAUSE_MS)  # The view is built in a later turn.
    settle(window)
    picture = next(each for each in window.findChildren(OrbitView) if each.isVisible())
    film.drag(picture, QPoint(picture.width() // 4, picture.height() * 3 // 4), [(130, 10)], 20)
    film.save()


if __name__ == "__main__":
    with fresh_window(1260, 700) as main_window:
        record(main_window)
