"""What goes into a project's web page, and what to say of it beforehand."""

from svmstudio.core.errors import Notice
from svmstudio.core.phrases import count_of, quote
from svmstudio.core.settings import settings_of
from svmstudio.gui.lessons.controls import RESULTS
from svmstudio.session.lessons.authoring import as_step, control_names
from svmstudio.session.project.snapshot import Lesson, Snapshot, Step


def lesson_of(project: Snapshot) -> Lesson:
    """A scene is a lesson of one step, with the chosen model's sliders and all its results."""
    if project.lesson is not None:
        return project.lesson
    kind = type(project.document.recipe.learner)
    sliders = {name for key, name in control_names(kind).items() if settings_of(kind)[key].span}
    controls = frozenset({*sliders, *RESULTS})
    title = project.document.source.title
    return Lesson(title, (Step("", "", "", controls, as_step(project), demo="none"),))


def rows_notices(lesson: Lesson) -> list[Notice]:
    """One for each table that the page gives away."""
    tables: dict[str, tuple[int, dict[str, None]]] = {}
    groups: dict[str, str] = {}
    for step in lesson.steps:
        for document in filter(None, (step.state.document, step.state.pinned)):
            if document.is_drawing:
                continue
            rows, columns = tables.get(document.source.title, (0, {}))
            tests = document.test.table if document.test else None
            count = len(document.dataset) + (0 if tests is None else len(tests))
            for entry in document.models:
                columns |= dict.fromkeys(document.for_model(entry.id).features)
            if group := document.validation.group:  # A score names it, and shows none of its cells.
                groups[document.source.title] = f", except the name of {quote(group.name)}"
            tables[document.source.title] = max(rows, count), columns
    return [
        Notice(
            "rows_published",
            f"The page will hold {count_of(rows, 'row')} of {quote(title)}, which anyone who has "
            f"it can read: their classes, and what the pictures show of "
            f"{count_of(len(columns), 'column')} ({_some_of([*columns])}). "
            f"Nothing of the other columns goes in{groups.get(title, '')}.",
        )
        for title, (rows, columns) in tables.items()
    ]


def _some_of(names: list[str], most: int = 30) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quote, names[:most])) + more
