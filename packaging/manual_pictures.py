"""Take the manual's pictures from the real window: python packaging/manual_pictures.py"""

from pathlib import Path

from fresh_window import fresh_window, settle, wait
from PIL import ImageQt

from svmstudio.gui.shell.window import MainWindow
from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.session.project.exercise import Condition, TaskExercise
from svmstudio.storage.animation import palette_for, with_palette

FOLDER = Path(__file__).parents[1] / "docs" / "images"
_REST_MS = 700  # Scores and charts follow after a pause.


def take(window: MainWindow, name: str) -> None:
    for _ in range(2):
        wait(_REST_MS)
        settle(window)
    picture = ImageQt.fromqpixmap(window.grab()).convert("RGB")
    with_palette(picture, palette_for(picture)).save(FOLDER / f"{name}.png", optimize=True)


def student(window: MainWindow) -> None:
    window.workspace.opening.open_file(shipped_lessons()[0])
    settle(window)
    window.workspace.teaching.go(1)
    take(window, "student")
    window.workspace.teaching.leave()


def lecturer(window: MainWindow) -> None:
    authoring = window.lessons.authoring
    authoring.begin()
    authoring.rename("Overfitting")
    authoring.revise(title="Two moons")
    authoring.add_step()
    authoring.revise(title="Too wiggly")
    exercise = TaskExercise(
        prompt=r"Raise $\gamma$ until no point is misclassified.",
        conditions=(Condition("training_errors", "==", 0),),
        free=("gamma",),
    )
    authoring.set_exercise(exercise, "kind")
    settle(window)
    window.arrangement.lesson.editor.tabs.setCurrentIndex(1)
    take(window, "lecturer")
    window.workspace.teaching.leave()


def tuning(window: MainWindow) -> None:
    window.workspace.tuning.start()
    take(window, "tuning")


def analyst(window: MainWindow) -> None:
    window.workspace.opening.open_real_sample("Breast cancer")
    settle(window)
    window.drawer.open("Compare")
    window.comparing.start()
    take(window, "analyst")


if __name__ == "__main__":
    with fresh_window(1350, 724) as main_window:
        take(main_window, "window")
        for scene in (student, lecturer, tuning, analyst):
            scene(main_window)
