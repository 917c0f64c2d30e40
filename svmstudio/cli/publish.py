"""svmstudio publish"""

from argparse import Namespace
from pathlib import Path

from svmstudio.cli.figures import require_qt
from svmstudio.cli.printing import print_aligned, print_error, print_json, written
from svmstudio.cli.progress import progress
from svmstudio.core.errors import SVMStudioError
from svmstudio.session.project.file import read_project
from svmstudio.session.project.snapshot import is_project
from svmstudio.storage.atomic import require_writable, write_atomically, write_together


def run_publish(arguments: Namespace) -> None:
    require_qt()
    if arguments.site:
        _publish_site(arguments.site, draft=arguments.draft, as_json=arguments.json)
        return
    from svmstudio.gui.shell.publish.contents import lesson_of, rows_notices
    from svmstudio.gui.shell.publish.pages import web_page

    if arguments.project.is_file() and not is_project(arguments.project):
        raise SVMStudioError(
            f"{str(arguments.project)!r} is not a project. Open it in the window, and save one."
        )
    lesson = lesson_of(read_project(arguments.project))
    notices = rows_notices(lesson)
    for notice in notices:
        print_error(notice.message)
    with progress("Publishing") as task:
        page = web_page(lesson, task, draft=arguments.draft)
    write_atomically(arguments.output, page)
    if arguments.json:
        report = {"output": str(arguments.output), "steps": len(lesson.steps), "bytes": len(page)}
        print_json(report, notices)
    else:
        print_aligned(written(arguments.output))


def _publish_site(folder: Path, *, draft: bool, as_json: bool) -> None:
    from svmstudio.gui.shell.publish.pages import INDEX, site

    require_writable(folder / INDEX if folder.exists() else folder)
    with progress("Publishing the lessons") as task:
        files = site(task, draft=draft)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise SVMStudioError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    write_together({folder / name: page for name, page in files.items()})
    if as_json:
        print_json({"output": str(folder / INDEX), "pages": len(files)}, ())
    else:
        print_aligned(written(*(folder / name for name in files)))
