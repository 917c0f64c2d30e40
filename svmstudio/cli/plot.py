"""svmstudio plot"""

from argparse import Namespace
from dataclasses import fields, replace

from svmstudio.cli.printing import print_json, print_notices
from svmstudio.cli.tables import read_labelled
from svmstudio.data.options import ReadOptions
from svmstudio.errors import SVMStudioError
from svmstudio.export.atomic import require_writable, write_atomically
from svmstudio.gui.system import why_qt_cannot_start
from svmstudio.learn.recipe import Recipe
from svmstudio.workspace.document import from_table
from svmstudio.workspace.project.file import read_project
from svmstudio.workspace.project.snapshot import Snapshot, is_project


def run_plot(arguments: Namespace) -> None:
    require_writable(arguments.output, [arguments.data])
    if problem := why_qt_cannot_start({"QT_QPA_PLATFORM": "offscreen"}):
        raise SVMStudioError(" ".join(problem.split()))
    from svmstudio.gui.figures.formats import Page
    from svmstudio.gui.figures.headless import plot

    page, snapshot = Page(arguments.output.suffix.lower()), _open(arguments)
    document = replace(snapshot.document, recipe=_changed(snapshot.document.recipe, arguments))
    content, notices = plot(replace(snapshot, document=document), page)
    write_atomically(arguments.output, content)
    if arguments.json:
        print_json({"output": str(arguments.output)}, notices)
    else:
        print_notices(notices)


def _open(arguments: Namespace) -> Snapshot:
    if not is_project(arguments.data):
        return Snapshot(from_table(read_labelled(arguments), arguments.data.name))
    if arguments.read_options != ReadOptions():
        raise SVMStudioError(
            "A project keeps its table as it was read, so --target and the other reading "
            "options do not apply to it."
        )
    return read_project(arguments.data)


def _changed(recipe: Recipe, arguments: Namespace) -> Recipe:
    """Only the options that were given replace a project's settings."""
    options = {field.name: getattr(arguments, field.name, None) for field in fields(Recipe)}
    given = {name: v for name, v in options.items() if v is not None and v is not False}
    if "C" in given:
        given["budget"] = None
    return replace(recipe, **given)
