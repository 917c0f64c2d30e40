"""Whatever the user made is on disk, is in a recovery copy, or was discarded by an answer.

It keeps its own account of what was made, from the Documents that pass by, and reads the files.
"""

import hashlib
from operator import attrgetter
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
    table, v = document.source.table, document.validation
    splitting = v.folds, v.seed, v.group and v.group.name, v.time and v.time.name
    testing = v.metric, v.positive, document.held_out.tobytes(), bool(v.test)
    asked = None if table is None else table.options.question
    return rows_mark(document), document.recipe, made, splitting, testing, asked


def list_mark(document):
    """Empty for a lone model that has no name."""
    made = tuple((m.given_name, m.recipe.learner) for m in document.models if not m.earlier)
    return made if len(made) > 1 or made[0][0] else ()


def lesson_mark(lesson):
    words = attrgetter("title", "text", "attempt", "notes", "demo", "controls", "exercise")
    steps = tuple((words(step), model_mark(step.state.document)) for step in lesson.steps)
    return frozenset([(lesson.title, steps)])  # which is hashed only once


def answers_mark(lesson, responses):
    return frozenset(
        (lesson.steps[at].exercise, r.given, r.solved, r.work and model_mark(r.work.document))
        for at, r in responses.items()
    )


def marks_in(project):
    lesson = project.lesson
    steps = lesson.steps if lesson else ()
    states = (project, *project.step_work.values(), *(step.state for step in steps))
    marks = {mark(s.document) for s in states for mark in (rows_mark, model_mark, list_mark)}
    if lesson:
        marks |= {lesson_mark(lesson), answers_mark(lesson, project.responses)}
    return marks


class WorkOracle:
    """`made` has, for each part of a Source or a lesson, the marks of which one must be found."""

    def __init__(self, user, monkeypatch):
        self._user, self._workspace = user, user.workspace
        self.made, self.given_up = {}, set()
        self.others_files = set()  # saved by another window, and nobody has agreed to replace them
        self._saved, self._marked = set(), (None, None)
        self._opened, self._responses = WeakKeyDictionary(), WeakKeyDictionary()
        self._last, self._was_taught = user.workspace.editor.document, False
        write = saved_file.write_atomically

        def write_and_note(path, content):
            assert path not in self.others_files, f"{path.name} is overwritten without a question"
            write(path, content)
            self._saved |= marks_in(decode_project(content, path.name))

        monkeypatch.setattr(saved_file, "write_atomically", write_and_note)
        work = Change.DATA | Change.RECIPE | Change.MODELS | Change.PLANE
        user.workspace.events.watch(work | Change.LESSON | Change.RESPONSE, self._follow)
        user.workspace.events.watch(Change.MESSAGES, self._hear_of_a_handout)

    def discard(self, owners):
        self.made = {key: marks for key, marks in self.made.items() if key[0] not in owners}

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
            f"the {part} of {getattr(owner, 'lesson', owner).title}"
            for (owner, part), marks in self.made.items()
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
        self._was_taught = self._is_taught(document.source)
        self._note_work(document.source, [document])
        is_own = document.is_drawing and not self._was_taught
        self._keep(document.source, "models", {list_mark(document) if is_own else ()}, unless={()})
        if course:
            self._follow_lesson(course)
        for left in self._workspace.teaching.courses.left:  # A check can end after it is left.
            if left in self._opened and self._responses[left] is not left.responses:
                self._follow_answers(left)

    def _leave(self, left, now):
        # Edits that were undone on the way out may be kept in place of what was last shown.
        history = self._workspace.editor.history.documents
        versions = [left, *[each for each in history if each.source is left.source][-1:]]
        if (left.source, "models") in self.made:
            lists = set(map(list_mark, versions))
            self._keep(left.source, "models", lists, unless={(), list_mark(now)})
        if (left.source, "work") not in self.made:
            return
        self._note_work(left.source, versions)
        opened = self._opened[left.source]
        if not (now.source.has_cells_of(left.source) and opened and opened[0] == rows_mark(left)):
            return
        if now.source not in self._opened:
            # Another label takes the settings along, and they are as unsaved as before.
            was_made = self.made.pop((left.source, "work"), None)
            if was_made and not self._is_taught(left.source):
                self._opened[now.source] = rows_mark(now), left.source
        elif opened[1] is now.source:  # They have come back.
            self.made.pop((left.source, "work"), None)

    def _note_work(self, source, versions):
        """Edited rows are work, and so are the settings for a table outside a lesson."""
        opened = self._opened[source]
        if source.table is not None and not self._was_taught:
            self._keep(source, "work", set(map(model_mark, versions)), unless={opened})
        else:
            self._keep(source, "work", set(map(rows_mark, versions)), unless={opened and opened[0]})

    def _follow_lesson(self, course):
        if self._marked[0] is not course.lesson:
            self._marked = course.lesson, lesson_mark(course.lesson)
        if course not in self._opened:
            self._opened[course] = course.saved and lesson_mark(course.saved), self._answers(course)
        mark, opened = self._marked[1], self._opened[course][0]
        self._follow_answers(course)
        self._keep(course, "steps", {mark}, unless={opened})
        if mark != opened:  # What became a step is the lesson's from then on.
            documents = [step.state.document for step in course.lesson.steps]
            taken = {*map(rows_mark, documents), *map(model_mark, documents)}
            self.made = {key: marks for key, marks in self.made.items() if not marks & taken}

    def _follow_answers(self, course):
        self._responses[course], at_first = course.responses, self._opened[course][1]
        self._keep(course, "answers", {self._answers(course)}, unless={at_first, frozenset()})

    def _hear_of_a_handout(self):
        course, remarks = self._workspace.teaching.course, self._workspace.events.remarks
        if course and any(notice.code == "answers_left_out" for notice in remarks):
            self._saved.add(self._answers(course))

    def _answers(self, course):
        return answers_mark(course.lesson, course.responses_by_position)

    def _is_taught(self, source):
        teaching = self._workspace.teaching
        return teaching.course is not None or teaching.courses.of(source) is not None

    def _keep(self, owner, part, marks, unless):
        if marks & unless:
            self.made.pop((owner, part), None)
        else:
            self.made[owner, part] = marks
