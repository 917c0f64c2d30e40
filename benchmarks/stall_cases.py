"""One session in the real application, for `responsive.py`: a line of JSON for each work."""

import os
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from first_paint import after_first_line
from hand import drag, settle, watch_painting
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from stall_watch import idle, stalls, wait

from svmstudio.aids.play.settings import Play
from svmstudio.cli import main
from svmstudio.gui.canvas.scene_items import ContourItem
from svmstudio.gui.shell.warm_up import WarmUp
from svmstudio.gui.shell.window import MainWindow
from svmstudio.gui.widgets.theme import DARK, LIGHT
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.kernels.kernels import KERNELS
from svmstudio.session.files.catalogue import shipped_lessons

_ROWS, _COLUMNS = 100_000, 10
_PATIENCE_SECONDS = 300


def rest(window: MainWindow) -> None:
    """Until the application has no thread at work, twice running."""
    limit, idle = time.perf_counter() + _PATIENCE_SECONDS, 0
    while idle < 2:
        wait(60)
        is_importing = window.findChild(WarmUp).findChild(QTimer).isActive()
        is_importing |= any(thread.name == "scipy" for thread in threading.enumerate())
        has_started = compiler.is_ready() and not is_importing
        idle = idle + 1 if has_started and not window.workspace.busy else 0
        if time.perf_counter() > limit:
            sys.exit("The window did not come to rest.")


def drag_support_vector(window: MainWindow, seconds: float) -> None:
    canvas, fit = window.stage.canvas, window.workspace.slot.fit
    editor = window.workspace.editor
    shown = np.isin(
        editor.dataset.row_ids,
        editor.document.visible.dataset.row_ids,
    )
    places = canvas.layers.places[fit.alpha[shown] > 0]
    start = canvas.to_pixels(places[np.square(places - places.mean(axis=0)).sum(axis=1).argmin()])
    before = editor.dataset
    recording = drag(window, canvas.viewport(), np.linspace(start, start + 40, 25), seconds)
    if editor.dataset is before or len({each.fit for each in recording.painted}) < 3:
        sys.exit("The boundary did not follow the drag.")


def first(window: MainWindow) -> None:
    with stalls("first launch: dragging at once"):
        settle(window)
        drag_support_vector(window, 2.0)
    with stalls("first launch: the rest of the compiling"):
        rest(window)


def search(window: MainWindow) -> None:
    with stalls("start-up, after the first boundary"):
        rest(window)
    for work in ("first search", "later search"):
        with stalls(work):
            window.workspace.tuning.start()
            rest(window)
        if window.workspace.tuning.result is None:
            sys.exit("The search gave no result.")


def write_table(folder: Path, rows: int) -> Path:
    random = np.random.default_rng(0)
    points = random.normal(size=(rows, _COLUMNS))
    labels = random.integers(2, size=rows)
    points[:, :4] += 2.0 * labels[:, None]
    header = ",".join([*(f"x{column}" for column in range(_COLUMNS)), "class"])
    path, formats = folder / "table.csv", ["%.5f"] * _COLUMNS + ["%d"]
    np.savetxt(path, np.c_[points, labels], formats, ",", header=header, comments="")
    return path


def table(window: MainWindow) -> None:
    rest(window)
    with tempfile.TemporaryDirectory() as folder:
        path = write_table(Path(folder), _ROWS)
        with stalls("100,000 rows: opening and fitting"):
            window.workspace.opening.open_file(path)
            rest(window)
    if len(window.workspace.editor.dataset) != _ROWS or not window.workspace.slot.up_to_date:
        sys.exit("The table was not fitted.")
    window.workspace.viewing.choose("slice")
    rest(window)
    with stalls("100,000 rows: dragging a point"):
        drag_support_vector(window, 2.0)
        rest(window)


def aids(window: MainWindow) -> None:
    rest(window)
    for title, command in window.drawer.commands.items():
        with stalls(f"page {title}"):
            command.trigger()
            rest(window)
        for name, button in list(getattr(window.drawer.page(title), "buttons", {}).items())[1:]:
            with stalls(f"page {title}, view {name}"):
                button.click()
                rest(window)
    window.drawer.open(None)
    for name, action in window.teach.actions.items():
        rest(window)
        with stalls(f"aid {name}"):
            action.trigger()
            wait(600) if name.startswith("play") else rest(window)
        action.trigger()


def lessons(window: MainWindow) -> None:
    rest(window)
    teaching = window.workspace.teaching
    for path in shipped_lessons():
        with stalls(f"lesson {path.stem}"):
            window.workspace.opening.open_file(path)
            rest(window)
            for _ in teaching.course.lesson.steps[1:]:
                teaching.turn(1)
                wait(400) if window.workspace.aids.chosen.get(Play) else rest(window)


def commands(window: MainWindow) -> None:
    work = window.workspace

    def perform(name: str, *calls: Callable[[], object]) -> None:
        rest(window)
        with stalls(name):
            for call in calls:
                call()
                rest(window)

    perform("each sample", *(action.trigger for action in window.commands.samples.actions()))
    kernels = [{"kernel": name} for name in KERNELS]
    perform("each kernel", *(partial(work.editor.edit_recipe, each, "change") for each in kernels))
    perform("undo and redo", *[work.editor.undo] * 8, *[work.editor.redo] * 5)
    perform("more settings", window.model.unfold.click, window.model.unfold.click)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "work.svmstudio")
        perform("saving", partial(work.saving.save, path))
        perform("opening a project", partial(work.opening.open_file, path))
        path = write_table(Path(folder), 1000)
        perform("opening a table", partial(work.opening.open_file, path))
        perform("import preview", work.opening.review, lambda: window.preview.reject())
    for name in ("figure", "model", "code"):
        dialog = partial(getattr, window.exports, f"{name}_dialog")
        perform(f"{name} dialog", lambda dialog=dialog: dialog().open())
        dialog().reject()
    perform("changing the theme", *(partial(window.appearance.choose, t) for t in (DARK, LIGHT)))
    perform("presenting", *[window.lessons.present.trigger] * 2)


def at_rest(window: MainWindow) -> None:
    rest(window)
    idle("the first screen")
    for command in window.drawer.commands.values():
        command.trigger()
        rest(window)
    for name, action in window.teach.actions.items():
        if not name.startswith("play"):
            action.trigger()
    rest(window)
    idle("every page opened, and the aids on")


def after_first_boundary(session: Callable[[MainWindow], None]) -> None:
    def perform() -> None:
        (window,) = (w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow))
        try:
            session(window)
            if window.workspace.events.failure:
                sys.exit(window.workspace.events.failure)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)

    watch_painting()
    after_first_line(ContourItem, lambda item: item.shown, perform)
    main([])


SESSIONS = {each.__name__: each for each in (first, search, table, aids, lessons, commands)}

if __name__ == "__main__":
    after_first_boundary((SESSIONS | {"idle": at_rest})[sys.argv[1]])
