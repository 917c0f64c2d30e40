"""Puts recorded steps, the script and the style into one HTML file, and many into a site."""

import base64
import hashlib
import html
import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from string import Template

from svmstudio.core import notation
from svmstudio.core.parallel import CORES
from svmstudio.core.processes import run_in_process
from svmstudio.core.resources import RESOURCES
from svmstudio.core.tasks import Part, Task
from svmstudio.gui.shell.publish.recording import record
from svmstudio.gui.shell.publish.style import darkening_matrix, theme_css
from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.session.project.file import read_project
from svmstudio.session.project.snapshot import Lesson

_WEB = RESOURCES / "web"
_SCRIPTS = ("data.js", "painting.js", "plot.js", "panels.js", "exercise.js", "lesson.js")
INDEX = "index.html"


def web_page(
    lesson: Lesson, task: Task, links: Mapping[str, str] | None = None, *, draft: bool = False
) -> bytes:
    """`links` may have the site's `index`, and the `next` page with its `nextTitle`."""
    steps = run_in_process(partial(record, lesson, notation.in_force(), draft), task)
    outline = {"titles": [step.shown_title for step in lesson.steps], **(links or {})}
    blocks = (f'<script type="text/plain" class="step">{step}</script>' for step in steps)
    body = Template(_read("lesson.html")).substitute(
        title=html.escape(lesson.title),
        darken=darkening_matrix(),
        outline=html.escape(json.dumps(outline)),
        steps="\n".join(blocks),
    )
    return _document(lesson.title, body, "\n".join(map(_read, _SCRIPTS)))


def site(task: Task, *, draft: bool = False) -> dict[str, bytes]:
    """The files of a site with every shipped lesson, by name."""
    lessons = {f"{path.stem}.html": _lesson_in(path) for path in shipped_lessons()}
    names, done = [*lessons], dict.fromkeys(lessons, 0.0)

    def publish(name: str) -> bytes:
        def hear(fraction: float, _: object) -> None:
            done[name] = fraction
            task.report(sum(done.values()) / len(done))

        links = {"index": INDEX}
        for following in names[names.index(name) + 1 :][:1]:
            links |= {"next": following, "nextTitle": lessons[following].title}
        return web_page(lessons[name], Part(task, hear), links, draft=draft)

    with ThreadPoolExecutor(min(CORES, 4)) as threads:
        try:
            pages = dict(zip(names, threads.map(publish, names), strict=True))
        except BaseException:
            task.cancel()  # or leaving would wait for the other lessons
            raise
    return pages | {INDEX: _index(lessons)}


def _lesson_in(path: Path) -> Lesson:
    lesson = read_project(path).lesson
    assert lesson is not None
    return lesson


def _index(lessons: Mapping[str, Lesson]) -> bytes:
    def card(name: str, lesson: Lesson) -> str:
        titles = " · ".join(step.shown_title for step in lesson.steps if not step.exercise)
        exercises = sum(step.exercise is not None for step in lesson.steps)
        return (
            f'<li><a href="{name}"><h2>{html.escape(lesson.title)}</h2>'
            f"<p>{html.escape(titles)}</p>"
            f"<small>{len(lesson.steps)} steps, {exercises} with an exercise</small></a></li>"
        )

    cards = "\n".join(card(*each) for each in lessons.items())
    body = Template(_read(INDEX)).substitute(cards=cards)
    return _document("Support vector machines, step by step", body, "")


def _document(title: str, body: str, script: str) -> bytes:
    """Its policy lets the browser fetch nothing, and run no script but this one."""
    style = theme_css() + _read("page.css")
    script = f'"use strict";\n{script}'
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "style-src-attr 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    )
    parts = {"title": html.escape(title), "policy": policy, "style": style, "script": script}
    return Template(_read("document.html")).substitute(parts, body=body).encode(errors="replace")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _read(name: str) -> str:
    return (_WEB / name).read_text("utf-8")
