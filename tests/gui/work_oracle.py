"""Whatever the user made is on disk, is in a recovery copy, or was discarded by an answer.

It keeps its own account of what was made, from the Documents that pass by, and reads the files.
"""

import hashlib
from weakref import WeakKeyDictionary

from svmstudio.session.change import Change
from svmstudio.session.files import saved_file
from svmstudio.session.files.state_folder import state_folder
from svmstudio.session.project.file import decode_project, read_project

CRASHED = "Crashed"  # the title of work that is restored, and so was never saved


def rows_mark(document):
    rows = document.dataset
    arrays = (rows.labels, rows.weights, *(column.values for column in rows.columns))
    return rows.classes, hashlib.sha256(b"".join(array.tobytes() for array in arrays)).digest()


def model_mark(document):
    """Models that were kept unasked are no work."""
    made = tuple((m.given_name, m.recipe) for m in document.models if not m.earlier)
    return rows_mark(document), document.recipe, made


def lesson_mark(lesson):
    steps = ((s.title, s.text, s.attempt, model_mark(s.state.document)) for s in lesson.steps)
    return lesson.title, *steps


def marks_in(project):
    steps = project.lesson.steps if project.lesson else ()
    states = (project, *project.step_work.values(), *(step.state for step in steps))
    documents = [state.document for state in states]
    marks = {mark(document) for document in documents for mark in (rows_mark, model_mark)}
    return marks | {lesson_mark(project.lesson)} if project.lesson else marks


class WorkOracle:
    """`made` has, for each Source or lesson, its title and the marks of which one must be found."""

    def __init__(self, user, monkeypatch):
        self._user, self._workspace = user, user.workspace
        self.made, self.given_up = {}, set()
        self.others_files = set()  # saved by another window, and nobody has agreed to replace them
        self._saved = set()
        self._opened = WeakKeyDictionary()
        self._last = user.workspace.editor.document
        write = saved_file.write_atomically

        def write_and_note(path, content):
            assert path not in self.others_files, f"{path.name} is overwritten without a question"
            write(path, content)
            self._saved |= marks_in(decode_project(content, path.name))

        monkeypatch.setattr(saved_file, "write_atomically", write_and_note)
        user.workspace.events.watch(
            Change.DATA | Change.RECIPE | Change.MODELS | Change.PLANE | Change.LESSON, self._follow
        )

    def discard(self, owners):
        for owner in owners:
            self.made.pop(owner, None)

    def assert_a_crash_would_lose_nothing(self):
        """Once the autosave that the window has planned is done."""
        self._user.settle()
        if (timer := self._user.window.project.autosave).isActive():
            timer.stop()
            timer.timeout.emit()
        self._user.settle()
        copies = (state_folder() / "recovery").glob("*.svmstudio")
        self._assert_found(set().union(*(marks_in(read_project(path)) for path in copies)), set())

    def assert_closing_would_lose_nothing(self):
        self._assert_found(set(), self.given_up)

    def _assert_found(self, copied, excused):
        found = self._saved | copied
        lost = [
            title
            for owner, (title, marks) in self.made.items()
            if owner not in excused and not marks & found
        ]
        assert not lost, f"lost: {lost}"

    def _follow(self):
        document, course = self._workspace.editor.history.kept, self._workspace.teaching.course
        before, self._last = self._last, document
        if before.source is not document.source:
            self._leave(before, document)
        restored = document.source.title == CRASHED and course is None
        self._opened.setdefault(document.source, None if restored else model_mark(document))
        self._note(document.source, [document])
        if course:
            self._follow_lesson(course)

    def _leave(self, left, now):
        if left.source not in self.made:
            return
        # Edits that were undone on the way out may be kept in place of what was last shown.
        versions = [d for d in self._workspace.editor.history.documents if d.source is left.source]
        self._note(left.source, [left, *versions[-1:]])
        opened = self._opened[left.source]
        if now.source.has_cells_of(left.source) and opened and opened[0] == rows_mark(left):
            self.discard([left.source])  # Another label takes the settings along.

    def _note(self, source, versions):
        """Edited rows are work, and so are the settings for a table outside a lesson."""
        opened = self._opened[source]
        teaching = self._workspace.teaching
        in_lesson = teaching.course is not None or teaching.courses.of(source) is not None
        if source.table is not None and not in_lesson:
            marks, untouched = set(map(model_mark, versions)), opened
        else:
            marks, untouched = set(map(rows_mark, versions)), opened and opened[0]
        if untouched in marks:
            self.discard([source])
        else:
            self.made[source] = source.title, marks

    def _follow_lesson(self, course):
        mark = lesson_mark(course.lesson)
        if mark == self._opened.setdefault(course, course.saved and lesson_mark(course.saved)):
            self.discard([course])
            return
        self.made[course] = f"the lesson {course.lesson.title}", {mark}
        # What became a step is the lesson's from then on.
        taken = {rows_mark(step.state.document) for step in course.lesson.steps}
        self.discard([owner for owner, (_, marks) in self.made.items() if marks & taken])
