"""Marking a folder of handed-in files against the lecturer's own lesson."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import count_of, places, quote
from svmstudio.core.tasks import Task
from svmstudio.session.exercises.checking import check, fault_of
from svmstudio.session.project.exercise import TaskExercise
from svmstudio.session.project.file import read_project
from svmstudio.session.project.snapshot import Lesson, Response, Snapshot, Step, is_project
from svmstudio.storage.atomic import is_same_file
from svmstudio.storage.csv_text import csv_pieces


class Marked(NamedTuple):
    """One file. `solved` has None for an exercise that was not tried, and is empty if the file
    could not be marked, which the `note` then explains.
    """

    file: str
    solved: tuple[bool | None, ...] = ()
    note: str = ""

    @property
    def score(self) -> int | None:
        return self.solved.count(True) if self.solved else None


def exercises_of(lesson: Lesson) -> dict[int, Step]:
    """The steps to mark, by position. Raises SVMStudioError if they cannot all be."""
    steps = {position: step for position, step in enumerate(lesson.steps) if step.exercise}
    if not steps:
        raise SVMStudioError(f"The lesson {quote(lesson.title)} has no exercise to mark.")
    for position, step in steps.items():
        if step.exercise and (fault := fault_of(step.exercise)):
            raise SVMStudioError(f"The exercise of step {position + 1} cannot be checked. {fault}")
    return steps


def mark_folder(lesson: Lesson, folder: Path, own: Sequence[Path], task: Task) -> list[Marked]:
    """Every file in it and in its folders, but for hidden ones and the lecturer's `own`."""
    exercises_of(lesson)
    if not folder.is_dir():
        raise SVMStudioError(f"{str(folder)!r} is not a folder.")
    paths = [path for path in _files(folder) if not any(is_same_file(path, o) for o in own)]
    if not paths:
        raise SVMStudioError(f"{str(folder)!r} has no file to mark.")
    marks = []
    for done, path in enumerate(paths):
        task.report(done / len(paths))
        name = path.relative_to(folder).as_posix()
        try:
            marks.append(_mark(lesson, name, _handed_in(path), task))
        except SVMStudioError as error:
            marks.append(Marked(name, note=str(error)))
    return marks


def marks_csv(lesson: Lesson, marks: Sequence[Marked]) -> Iterator[bytes]:
    titles = [f"Step {at + 1}: {step.shown_title}" for at, step in exercises_of(lesson).items()]
    rows: list[list[object]] = [["file", "solved", "out of", *titles, "note"]]
    for each in marks:
        cells = [None if s is None else int(s) for s in each.solved or [None] * len(titles)]
        rows.append([each.file, each.score, len(titles), *cells, each.note])
    return csv_pieces(rows)


def summary_of(marks: Sequence[Marked]) -> str:
    marked = sum(each.score is not None for each in marks)
    rest = f" {len(marks) - marked:,} more could not be: see the notes." * (marked < len(marks))
    return f"Marked {count_of(marked, 'file')}.{rest}"


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.is_file() and not is_hidden:
            yield path


def _handed_in(path: Path) -> Snapshot:
    if not is_project(path):
        raise SVMStudioError("This is not a file of SVM Studio.")
    return read_project(path)


def _mark(lesson: Lesson, name: str, project: Snapshot, task: Task) -> Marked:
    """The file's copy of the lesson serves only to find the work on each step, by its title."""
    if project.lesson is None:
        raise SVMStudioError("This project has no lesson in it.")
    ours, steps = _names(lesson), exercises_of(lesson)
    theirs = {step: position for position, step in enumerate(_names(project.lesson))}
    missing = [position + 1 for position in steps if ours[position] not in theirs]
    if project.lesson.title != lesson.title and not theirs.keys() >= set(ours):
        raise SVMStudioError(f"This is another lesson: {quote(project.lesson.title)}.")
    solved = tuple(
        _solved(step, project, theirs[ours[position]], task) if ours[position] in theirs else None
        for position, step in steps.items()
    )
    note = f"Its copy of the lesson lacks {places(missing, 'step')}." if missing else ""
    return Marked(name, solved, note or ("It has no answers." if set(solved) == {None} else ""))


def _names(lesson: Lesson) -> list[tuple[str, int]]:
    """Each step's title, and how many steps up to it have that title."""
    seen, names = Counter[str](), []
    for step in lesson.steps:
        seen[step.title] += 1
        names.append((step.title, seen[step.title]))
    return names


def _solved(step: Step, project: Snapshot, position: int, task: Task) -> bool | None:
    """A task also counts if the step was left solved, without a press of Check."""
    response = project.responses.get(position)
    if response and check(step, response, task).solved:
        return True
    left = project if position == project.position else project.step_work.get(position)
    is_task = isinstance(step.exercise, TaskExercise)
    if is_task and left and check(step, Response(work=left), task).solved:
        return True
    return False if response else None
