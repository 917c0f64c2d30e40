"""Puts together the parts of one window's work. None of them knows of the Workspace."""

from pathlib import Path

from svmstudio.core import notation
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.editor import Editor
from svmstudio.session.events import Events
from svmstudio.session.files.course import Course
from svmstudio.session.files.notation_choice import remember_notation
from svmstudio.session.files.opening import Opening
from svmstudio.session.files.recent import Recent
from svmstudio.session.files.recovery import Recovery
from svmstudio.session.files.saved_file import SavedFile
from svmstudio.session.files.saving import Saving
from svmstudio.session.files.unsaved import Unsaved
from svmstudio.session.fitting.scores import Scores
from svmstudio.session.fitting.slots import Slots
from svmstudio.session.jobs.lanes import Post
from svmstudio.session.lessons.answering import Answering
from svmstudio.session.lessons.teaching import Teaching
from svmstudio.session.pages.followups import Followups
from svmstudio.session.pages.tuning import Tuning
from svmstudio.session.project.snapshot import Snapshot
from svmstudio.session.views.agreements import Agreements
from svmstudio.session.views.disagreement import Disagreement
from svmstudio.session.views.viewing import Viewing


class Workspace:
    """`slot` is the chosen model's, whichever that is, and the first of `slots`."""

    def __init__(self, document: Document, post: Post) -> None:
        self.events = events = Events(post)
        self._notation_lane = events.new_lane("notation")
        self.editor = editor = Editor(document, events, self._put_aside, self._follow_edit)
        self.slots = Slots(editor)
        self.slot = self.slots.chosen
        events.add_notices(self.slot.notices)
        self.viewing = Viewing(editor, self.slots)
        self.aids = Aiding(editor)
        self.agreements = Agreements(self.slots, self.viewing)
        self.disagreement = Disagreement(self.slots, self.viewing, self.aids)
        self.scores = Scores(self.slot)
        self.tuning = Tuning(self.slot, self.scores)
        self.followups = Followups(editor, self.tuning)
        self.recent = Recent(events)
        self.opening = Opening(editor, self.recent, self.restore)
        self.saving = Saving(editor, self.viewing, self.aids, self.tuning, self.opening)
        self.teaching = Teaching(editor, self.aids, self.opening, self.saving)
        self.answering = Answering(events, self.saving)
        self.recovery = Recovery(editor, self.saving, self.restore)
        # After Teaching has followed the rows, so that the results are shown in the right lesson.
        events.watch(Change.PLANE, self.saving.show_results_as_left, at_once=True)

    @property
    def busy(self) -> bool:
        return self.recovery.busy or self.events.busy

    def start(self) -> None:
        for slot in self.slots:
            slot.refit()

    def choose_notation(self, chosen: notation.Notation) -> None:
        """Show these symbols, now and at the next start. The work stays as it is."""
        notation.use(chosen)
        self.events.emit(Change.NOTATION)
        self._notation_lane.submit(lambda job: remember_notation(chosen), self.events.report)

    def close(self, timeout: float | None = None) -> bool:
        """Cancel all work, wait for each thread, and tell whether all have ended."""
        ended = self.events.close(timeout)
        return self.recovery.join(timeout) and ended

    def restore(self, snapshot: Snapshot, path: Path | None, digest: bytes | None = None) -> None:
        """Open a project. With no `path` it is recovered work, which is still to be saved."""
        teaching, file = self.teaching, SavedFile(path, digest) if path else None
        with self.events.as_one_change():
            if snapshot.lesson is not None:
                teaching.open(snapshot, file)
            else:
                self.saving.take_up(snapshot, file)
                teaching.take_over(None)

    def resume(self, piece: Unsaved) -> None:
        """Put work that was left behind on screen again, in its lesson if it has one."""
        teaching, owner = self.teaching, piece.owner
        with self.events.as_one_change():
            if isinstance(owner, Course):
                teaching.resume(owner)
            elif course := self.saving.courses.of(owner):
                teaching.resume(course, owner)
            elif state := self.saving.state_of(owner):
                self.saving.bring_back(state)
                teaching.take_over(None)

    def _put_aside(self, before: Document) -> None:
        self.saving.put_aside(before)

    def _follow_edit(self, before: Document, elsewhere: bool, jump: bool) -> None:
        """Old work stops before the plane turns, and the plane turns before new work starts."""
        now = self.editor.document
        outdated = self.slots.follow(before, elsewhere=elsewhere, jump=jump)
        is_other_family = now.recipe.learner.family != before.recipe.learner.family
        if elsewhere or (is_other_family and now.models.chosen == before.models.chosen):
            self.tuning.batch.cancel()
        if elsewhere:
            self.viewing.start_over(same_source=now.source is before.source)
        self.viewing.follow(before)
        for slot in outdated:
            slot.refit()
