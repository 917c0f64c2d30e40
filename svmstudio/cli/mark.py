"""svmstudio mark"""

from argparse import Namespace

from svmstudio.cli.printing import print_aligned, print_json, written
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.session.exercises.marking import exercises_of, mark_folder, marks_csv, summary_of
from svmstudio.session.project.file import read_project
from svmstudio.session.project.snapshot import is_project
from svmstudio.storage.atomic import write_atomically


def run_mark(arguments: Namespace) -> None:
    if (lesson := read_project(arguments.lesson).lesson) is None:
        raise SVMStudioError(f"{arguments.lesson.name} is a project with no lesson in it.")
    if is_project(arguments.output):
        raise SVMStudioError(f"Will not write the marks over the project {arguments.output.name}.")
    marks = mark_folder(lesson, arguments.folder, [arguments.lesson, arguments.output], Task())
    write_atomically(arguments.output, marks_csv(lesson, marks))
    if arguments.json:
        files = [{"file": each.file, "solved": each.score, "note": each.note} for each in marks]
        report = {"output": str(arguments.output), "out_of": len(exercises_of(lesson))}
        print_json(report | {"files": files}, [])
    else:
        print_aligned([("Result", summary_of(marks)), *written(arguments.output)])
