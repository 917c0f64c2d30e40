"""The Lessons menu, and the keys that lead through a lesson."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from svmstudio.gui.lessons.speaker_commands import SpeakerCommands
from svmstudio.gui.widgets.actions import add_action, literal
from svmstudio.session.change import Change
from svmstudio.session.files.catalogue import number_of, part_of, shipped_lessons, title_of
from svmstudio.session.lessons.authoring import Authoring
from svmstudio.session.workspace import Workspace

if TYPE_CHECKING:
    from svmstudio.gui.lessons.marking import MarkingDialog


class LessonCommands:
    """The actions belong to the window, so that their keys work while the menus are hidden."""

    def __init__(self, menu: QMenu, window: QWidget, workspace: Workspace) -> None:
        self.menu = menu
        self._window, self._workspace = window, workspace
        self._teaching = teaching = workspace.teaching
        self.authoring = Authoring(workspace.editor, workspace.saving, workspace.teaching)
        self._listed: list[QAction] = []
        self._lists_shipped = False
        self._end_of_list = menu.addSeparator()
        self.forward = self._add("&Next step", "Next", "Go on.", partial(self._turn, 1), "PgDown")
        self.back = self._add("&Previous step", "Back", "Go back.", partial(self._turn, -1), "PgUp")
        tip = "Put the points and settings back as this step had them."
        self.reset = self._add("&Reset the step", "Reset", tip, teaching.reset, "Home")
        self.jump = self._add("&Go to a step", "Steps", "List the steps.", lambda: None, "G")
        tip = "Show every control, not only this step's."
        announce = partial(workspace.events.emit, Change.LESSON)
        self.all_controls = self._add("Show &all controls", "All controls", tip, announce)
        tip = "Close the lesson, and go back to the work from before it."
        self.leave = self._add("&Leave the lesson", "Leave", tip, self._leave)
        menu.addSeparator()
        tip = "Start a lesson of your own, with what is on screen as its first step."
        self.new = self._add("New less&on", "New", tip, self.authoring.begin)
        tip = "Add, reword and reorder steps."
        self.edit = self._add("&Edit the lesson", "Edit", tip, self._switch_editing)
        tip = "Check a folder of students' files against the open lesson, into one CSV."
        self.mark = self._add("&Mark handed-in files…", "Mark", tip, self._mark)
        menu.addSeparator()
        tip = "Fill the screen, with large type and thick lines. Esc ends it."
        self.present = self._add(
            "Pre&sent", "Present", tip, self._switch_presenting, "F5", "Shift+F5"
        )
        self.speaker = SpeakerCommands(window, workspace)
        # Past a lesson's end, a clicker's key would otherwise move the control that has the focus.
        self._spares = {action: QAction(window) for action in (self.back, self.forward)}
        for action, spare in self._spares.items():
            spare.setShortcuts(action.shortcuts())
            window.addAction(spare)
        self.all_controls.setCheckable(True)
        self.edit.setCheckable(True)
        menu.setToolTipsVisible(True)
        menu.aboutToShow.connect(self._list_lessons)
        workspace.events.watch(Change.LESSON | Change.AIDS, self._show)

    @cached_property
    def marking(self) -> "MarkingDialog":
        from svmstudio.gui.lessons.marking import MarkingDialog

        return MarkingDialog(self._window, self._workspace.events)

    def shipped(self) -> list[tuple[str, Callable[[], None]]]:
        """Each shipped lesson's numbered title, and what opens it."""
        return [
            (
                f"{number_of(path)}.  {title_of(path)}",
                partial(self._workspace.opening.open_file, path),
            )
            for path in shipped_lessons()
        ]

    def go(self, position: int) -> None:
        self.authoring.finish_step()
        self._teaching.go(position)

    def _add(
        self, title: str, short: str, tip: str, run: Callable[[], None], *keys: str
    ) -> QAction:
        action = add_action(self.menu, title, run, *keys, tip=tip)
        action.setIconText(short)
        self._window.addAction(action)
        return action

    def _list_shipped(self) -> None:
        """Each part of the chapter is a submenu, so that the menu fits a small screen."""
        self._lists_shipped, parts = True, {"": self.menu}
        for path, (title, run) in zip(shipped_lessons(), self.shipped(), strict=True):
            if (part := part_of(path)) not in parts:
                parts[part] = QMenu(part, self.menu)
                self.menu.insertMenu(self._end_of_list, parts[part])
            action = add_action(parts[part], literal(title), run)
            if not part:
                self.menu.insertAction(self._end_of_list, action)

    def _list_lessons(self) -> None:
        for action in self._listed:
            self.menu.removeAction(action)
            action.deleteLater()
        if not self._lists_shipped:
            self._list_shipped()
        resume = self._teaching.resume
        self._listed = [
            add_action(self.menu, literal(f"Unsaved: {each.lesson.title}"), partial(resume, each))
            for each in self._teaching.courses.unsaved
        ]
        self.menu.insertActions(self._end_of_list, self._listed)

    def _turn(self, by: int) -> None:
        self.authoring.finish_step()
        self._teaching.turn(by)

    def _leave(self) -> None:
        self.authoring.finish_step()
        self._teaching.leave()

    def _mark(self) -> None:
        if course := self._teaching.course:
            self.marking.ask(course)

    def _switch_editing(self) -> None:
        self.authoring.set_editing(self.edit.isChecked())

    def _switch_presenting(self) -> None:
        self.authoring.finish_step()
        self._workspace.aids.present(not self._workspace.aids.presenting)

    def _show(self) -> None:
        teaching, course = self._teaching, self._teaching.course
        presenting = self._workspace.aids.presenting
        for action in (self.reset, self.jump, self.leave):
            action.setEnabled(course is not None)
        self.new.setEnabled(not presenting)
        self.edit.setEnabled(course is not None and not presenting)
        steps = course.lesson.steps if course and not presenting else ()
        self.mark.setEnabled(any(step.exercise for step in steps))
        editing = course is not None and course.editing
        at_end = course is None or course.position == len(course.lesson.steps) - 1
        self.back.setEnabled(bool(course and (course.position or teaching.neighbour(-1))))
        self.forward.setEnabled(not at_end or teaching.neighbour(1) is not None)
        self.forward.setIconText("Next lesson" if at_end and teaching.neighbour(1) else "Next")
        self.all_controls.setEnabled(course is not None and not editing)
        for action, spare in self._spares.items():
            spare.setEnabled((course is not None or presenting) and not action.isEnabled())
        self.edit.setChecked(editing)
