"""Drags in the real window with mouse events, and notes each picture that gets painted."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from svmstudio.gui.canvas.scene_items import ContourItem
from svmstudio.gui.shell.window import MainWindow
from svmstudio.session.fitting.live import Outcome

MOUSE_HERTZ = 250
_PATIENCE_SECONDS = 30
_after_painting: list[Callable[[ContourItem], None]] = []


@dataclass(frozen=True)
class Recording:
    """`painted` has the outcomes painted while the button was down, and `final` the sharp one.

    `beside` counts the new pictures that each other canvas painted meanwhile, by classifier.
    `looks` has what `look` gave at each of those paintings.
    """

    seconds: float
    moves: int
    painted: list[Outcome]
    final: Outcome
    sharp_seconds: float
    gui_seconds: float
    worker_seconds: float
    beside: dict[str, int]
    looks: list[object]


def watch_painting() -> None:
    """Call this before making the window: Qt remembers the first `paint` that it finds."""
    paint = ContourItem.paint

    def paint_and_tell(item: ContourItem, *arguments: object) -> None:
        paint(item, *arguments)
        for listener in _after_painting:
            listener(item)

    ContourItem.paint = paint_and_tell


def run_until(done: Callable[[], bool], interval_ms: int = 5) -> None:
    """Run the event loop, and ask `done` at this interval."""
    loop, timer = QEventLoop(), QTimer(interval=interval_ms, timerType=Qt.TimerType.PreciseTimer)
    limit = time.perf_counter() + _PATIENCE_SECONDS
    timer.timeout.connect(lambda: (done() or time.perf_counter() > limit) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    if time.perf_counter() > limit:
        raise TimeoutError("The window did not settle.")


def settle(window: MainWindow) -> None:
    run_until(lambda: window.workspace.slot.up_to_date and not window.workspace.busy)
    QApplication.processEvents()


def drag(
    window: MainWindow,
    widget: QWidget,
    path: np.ndarray,
    seconds: float,
    look: Callable[[], object] = lambda: None,
) -> Recording:
    """Press at the path's start and go to and fro along it, one place for each report of the mouse.

    The hand does not wait for the window: reports that it is too busy for are merged, as Qt does.
    """
    workspace, contours = window.workspace, window.stage.canvas.layers.contours
    stops = [widget.mapTo(window, QPointF(*place)) for place in (*path, *path[-2:0:-1])]
    paints: list[tuple[float, Outcome]] = []
    moves, looks = [stops[0]], []
    others = {c.layers.contours: c.slot for c in window.stage.grid.shown if not c.slot.is_chosen}
    seen = {item: {item.shown} for item in others}

    def note(item: ContourItem) -> None:
        if item in seen:
            seen[item].add(item.shown)
        outcome = workspace.slot.outcome
        if item is contours and outcome and outcome.scene and outcome.scene is item.shown:
            paints.append((time.perf_counter(), outcome))
            looks.append(look())

    def move() -> bool:
        elapsed = time.perf_counter() - start
        moves.append(stops[round(elapsed * MOUSE_HERTZ) % len(stops)])
        _send(window, QEvent.Type.MouseMove, moves[-1])
        return elapsed > seconds

    def is_sharp(outcome: Outcome) -> bool:
        final = outcome.settled and outcome.document == workspace.editor.document
        return final and outcome.scene.is_sharp

    _after_painting.append(note)
    try:
        _send(window, QEvent.Type.MouseButtonPress, stops[0])
        start, gui, process = time.perf_counter(), time.thread_time(), time.process_time()
        run_until(move, 1000 // MOUSE_HERTZ)
        gui, process = time.thread_time() - gui, time.process_time() - process
        painted, released = [outcome for _, outcome in paints], time.perf_counter()
        beside = {others[i].document.recipe.learner.name: len(seen[i]) - 1 for i in others}
        _send(window, QEvent.Type.MouseButtonRelease, moves[-1])
        run_until(lambda: bool(paints) and is_sharp(paints[-1][1]))
    finally:
        _after_painting.remove(note)
    sharp_at, final = next(each for each in paints if is_sharp(each[1]))
    wait = max(sharp_at - released, 0.0)
    lasted, looks = released - start, looks[: len(painted)]
    return Recording(
        lasted, len(moves) - 1, painted, final, wait, gui, process - gui, beside, looks
    )


def _send(window: MainWindow, kind: QEvent.Type, place: QPointF) -> None:
    """To the native window, which finds the widget as it does for the system's own events."""
    left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
    button = none if kind == QEvent.Type.MouseMove else left
    held = none if kind == QEvent.Type.MouseButtonRelease else left
    on_screen, keys = window.mapToGlobal(place), Qt.KeyboardModifier.NoModifier
    event = QMouseEvent(kind, place, on_screen, button, held, keys)
    QApplication.sendEvent(window.windowHandle(), event)
