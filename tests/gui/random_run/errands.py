"""Runs of actions that reach what single ones seldom do. Each yields after every action."""

from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from svmstudio.gui.dialogs.export_base import ExportDialog
from svmstudio.gui.lessons.exercise_box import ExerciseBox
from svmstudio.gui.panels.columns import ColumnsButton
from svmstudio.gui.widgets.basic import Choice
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.session.pages import comparing
from tests.gui.random_run.hand import in_reach
from tests.gui.random_run.monkey import ACTIONS, Monkey

# How many of each are in a round.
ERRANDS = {
    "compare": 1,
    "set_a_threshold": 1,
    "order_in_time": 1,
    "select_columns": 1,
    "ask_why": 1,
    "ask_another_question": 1,
    "do_an_exercise": 1,
    "write_a_lesson": 1,
    "study_a_page": 3,
    "try_an_aid": 2,
    "unfold_the_settings": 1,
    "use_landmarks": 1,
    "export": 1,
}


class ErrandMonkey(Monkey):
    one_round = ACTIONS | ERRANDS

    def compare(self):
        """With other rivals each time, since all of them together take seconds."""
        rivals = {name: LEARNERS[name] for name in self.rng.permutation([*LEARNERS])[:2]}
        self.patch.setattr(comparing, "LEARNERS", rivals)
        page = self._open("Compare")
        yield
        self.hand.use(page.start)
        if not self.window.comparing.tuned:
            self._await(self.window.comparing.batch)
        yield
        yield from self._work(page, 3)

    def set_a_threshold(self):
        if len(self.workspace.editor.dataset.classes) != 2:
            yield from self._need_a_table("two.csv", "dated.csv")
        page = self._open("Evaluate")
        self.hand.use(page.controls.start)
        self._await(self.window.evaluating.batch)
        yield
        tabs = page.details
        if tabs.isVisible() and tabs.isTabVisible(tabs.indexOf(tabs.threshold)):
            tabs.setCurrentWidget(tabs.threshold)
            view = tabs.threshold.content
            self.user.let_it_follow()
            yield
            self.hand.use_any(tabs.threshold, Choice)
            yield
            yield from self._work(tabs.threshold, 2)
            self.hand.use(view.use)
            yield
        yield from self._work(page, 2)

    def order_in_time(self):
        yield from self._need_a_table("dated.csv", "dated.parquet")
        page = self._open("Evaluate")
        yield
        self.hand.choose(page.controls.time)
        yield
        yield from self._work(page.controls, 1)
        yield from self._work(page, 2)

    def select_columns(self):
        yield from self._need_a_table("mixed.csv", "dated.csv")
        button = self.window.data.findChild(ColumnsButton)
        self.spared = button.popup
        self.hand.use(button)
        yield
        self.hand.choose(button.popup.kept)
        yield
        yield from self._work(button.popup, 2)

    def ask_why(self):
        page = self._open("Why")
        yield
        self.workspace.editor.select(self.rng.permutation(self._row_ids.copy())[:1])
        yield
        yield from self._study(page)

    def ask_another_question(self):
        yield from self._need_a_table("mixed.csv", "dated.csv", "dated.parquet", "two.csv")
        if self.workspace.aids.presenting:
            return
        opening, preview = self.workspace.opening, self.window.preview
        self.spared, where = preview, preview.question.conditions
        self.pick((opening.shape, opening.shape, opening.review))()
        self._await(opening.batch)
        yield
        preview.tabs.setCurrentIndex(1)
        self.hand.choose(preview.question.label)  # A quantity is cut.
        yield
        self.hand.use_any(where, Choice)
        self.hand.type(where.value, self.pick(("0", "1", "north", "2021-01-01", '""')))
        yield
        for _ in range(2):
            self._await(opening.batch)
            yield from self._work(preview, 1)
        if self.rng.random() < 0.3:  # The preview leaves the window free.
            self.pick((self.undo, self.drag_a_point, self.choose_a_classifier))()
            yield
        where.value.clear()
        self._await(opening.batch)
        self.hand.use(preview.open_button)
        self._await(opening.batch)
        yield

    def do_an_exercise(self):
        teaching = self.workspace.teaching
        if teaching.course is None or not teaching.course.shipped:
            self._open_file(self.pick(shipped_lessons()))
            yield
        steps = teaching.course.lesson.steps if teaching.course else ()
        if not (places := [place for place, step in enumerate(steps) if step.exercise]):
            return
        self.window.lessons.go(self.pick(places))
        yield
        box = self.window.findChild(ExerciseBox)
        for _ in range(2):
            self.pick((self.drag_a_point, self.adjust_the_classifier, self.wait))()
            self.hand.use_any(box, (QAbstractButton, QLineEdit))
            yield
            self.hand.use(box.check)
            yield

    def write_a_lesson(self):
        self.pick((self.window.lessons.new, self.window.lessons.edit)).trigger()
        yield
        if (course := self.workspace.teaching.course) and course.editing:
            editor = self.window.arrangement.lesson.editor
            yield from self._work(editor, 2)
            self.hand.use(editor.tabs.tabBar())
            yield
            yield from self._work(editor.tabs, 3)

    def study_a_page(self):
        offered = [each.text() for each in self.window.drawer.menu.actions() if each.isVisible()]
        page = self._open(self.pick((*offered, "Tune", "Rows")))
        yield
        yield from self._study(page)

    def try_an_aid(self):
        self.switch_an_aid()
        yield
        if strips := [strip for strip in self.window.aids.strips.values() if strip.isVisible()]:
            yield from self._work(self.pick(strips), 2)

    def unfold_the_settings(self):
        """Such as the scaling and the class weights."""
        if not (panel := self.window.model).more.isVisible():
            self.hand.use(panel.unfold)
            yield
        yield from self._work(panel.more, 4)

    def use_landmarks(self):
        editor = self.workspace.editor
        editor.choose_learner(LEARNERS["svm"])
        yield
        editor.edit_recipe({"landmarks": self.pick((2, 8, 25, 1000))}, "change the landmarks")
        yield

    def export(self):
        """All but a web page, which takes a process and many seconds."""
        if self.workspace.aids.presenting:
            return
        commands = self.window.export_menu.actions()
        self.pick(each for each in commands if each.text() and "Web" not in each.text()).trigger()
        self.spared = dialog = QApplication.activeModalWidget()
        if isinstance(dialog, ExportDialog):
            yield
            yield from self._work(dialog, 2)
        self.spared = None
        yield

    def _study(self, page):
        if views := getattr(page, "buttons", None):
            self.hand.use(self.pick(views.values()))
            yield
        self.wait()
        yield from self._work(page, 3)

    def _work(self, within, count):
        for _ in range(count):
            if any(in_reach(within)):
                self.pick((self.hand.use_any, self.hand.use_any, self.hand.poke))(within)
                yield

    def _open(self, title):
        self.window.drawer.open(title)
        self.user.let_it_follow()
        return self.window.drawer.page(title)

    def _need_a_table(self, *names):
        if self.workspace.editor.document.source.title not in names:
            self._open_file(self.folder / self.pick(names))
            yield

    def _open_file(self, path):
        self.workspace.opening.open_file(path)
        self._await(self.workspace.opening.batch)
        self.workspace.opening.accept()  # if it is previewed
        self._await(self.workspace.opening.batch)

    def _await(self, batch):
        self.user.wait(lambda: not batch.running)
        self.user.let_it_follow()
        self.dismiss_dialogs()

    @property
    def _row_ids(self):
        return self.workspace.editor.dataset.row_ids
