"""A lesson's step, a project and a theme are one change each, so no control is ever outdated."""

from collections import Counter
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit

from svmstudio.gui.widgets.basic import Choice
from svmstudio.gui.widgets.theme import DARK
from svmstudio.session.aids.declaration import declared_commands
from svmstudio.session.change import Change
from svmstudio.session.project.file import read_project
from tests.gui.random_run.hand import opens_a_menu
from tests.lessons.shipped import lesson_file

TABLE = "a,b,c,leak,y\n" + "".join(
    f"{i % 7},{i * i % 11},{i % 5 + i % 3},{i % 3},{'pqr'[i % 3]}\n" for i in range(60)
)


def count_hearings(events):
    """How often a listener to each kind of change is called. A resized canvas is a further one."""
    heard = Counter()
    for change in ~Change.VIEWPORT:
        events.watch(change, partial(heard.update, [change]))
    heard.clear()
    return heard


def test_a_listener_hears_once_of_each_step(user):
    work, path = user.workspace, lesson_file("soft-margin")
    heard = count_hearings(work.events)
    project = read_project(path)
    turns = [partial(work.teaching.turn, 1)] * (len(project.lesson.steps) - 1)
    for change in (partial(work.restore, project, path), *turns, work.teaching.leave):
        heard.clear()
        change()
        assert set(heard.values()) == {1}
        assert heard.keys() >= {Change.DATA, Change.PLANE, Change.LOOK, Change.LESSON}
        user.settle()


def test_a_step_gives_the_canvas_its_size_once(user):
    work, sizes = user.workspace, []
    work.opening.open_file(lesson_file("soft-margin"))
    user.settle()
    user.canvas.sigDeviceRangeChanged.connect(lambda *_: sizes.append(user.canvas.size()))
    counts = []
    for _ in work.teaching.course.lesson.steps[1:]:
        sizes.clear()
        work.teaching.turn(1)
        counts.append(len({size.toTuple() for size in sizes}))
        user.settle()
    assert max(counts) == 1


def test_a_listener_hears_once_of_a_project_and_the_panels_show_it_at_once(user, tmp_path):
    work, path = user.workspace, tmp_path / "work.svmstudio"
    title = user.window.data.heading.text()
    work.saving.save(path)
    user.paste(TABLE)
    assert user.window.data.heading.text() != title
    heard = count_hearings(work.events)
    work.restore(read_project(path), path)
    assert set(heard.values()) == {1}
    assert user.window.data.heading.text() == title


def test_a_listener_hears_once_of_a_theme_and_no_widget_has_a_style_sheet(user):
    window, heard = user.window, []
    for title in window.drawer.commands:
        window.drawer.open(title)
        user.settle()
    window.appearance.watch(heard.append)
    window.appearance.choose(DARK)
    user.settle()
    assert heard[1:] == [DARK]
    assert not any(widget.styleSheet() for widget in QApplication.allWidgets())
    assert window.data.heading.palette().windowText().color().name() == DARK.ink


def test_type_is_as_before_once_a_presentation_has_ended(user):
    labels = user.window.findChildren(QLabel)
    before = [label.font().pointSizeF() for label in labels]
    for is_larger in (True, False):
        user.window.lessons.present.trigger()
        user.settle()
        for label, size in zip(labels, before, strict=True):
            now = label.font().pointSizeF()
            assert now > size if is_larger else now == pytest.approx(size)


def uses_of(control):
    if isinstance(control, Choice):
        return [
            lambda index=index: control.activated.emit(index) for index in range(control.count())
        ]
    if isinstance(control, QLineEdit):
        return [lambda: (QTest.keyClicks(control, "2"), QTest.keyClick(control, Qt.Key.Key_Return))]
    return [] if opens_a_menu(control) else [control.click]


def use_every_control(user, area, jump):
    """With no turn of the event loop in which a panel could catch up."""
    work, used = user.workspace, 0
    for kind in (Choice, QLineEdit, QAbstractButton):
        for control in area.findChildren(kind):
            for use in uses_of(control):
                jump()
                if control.isVisible() and control.isEnabled():
                    use()
                    used += 1
                    assert set(work.editor.document.features) <= set(
                        work.editor.document.source.profiles
                    )
                    weights = work.editor.recipe.class_weight
                    if isinstance(weights, tuple):
                        assert set(dict(weights)) <= set(work.editor.dataset.classes)
    jump()
    user.settle()
    assert work.slot.up_to_date
    return used


@pytest.mark.parametrize("after", ["drawing", "table"])
def test_the_controls_of_a_table_do_no_harm_to_the_work_that_has_replaced_it(user, more, after):
    work = user.workspace
    if after == "table":
        user.paste(TABLE.replace("a,b,c,leak", "u,v,w,t").replace("p", "s"))
        assert work.editor.document.features == ("u", "v", "w", "t")
    state = work.saving.state()
    user.paste(TABLE)
    work.editor.edit_recipe({"class_weight": (("p", 2.0),)}, "weigh")
    work.viewing.choose("slice")
    work.editor.select(work.editor.dataset.row_ids[:3])
    for overlay in ("machines", "folds"):
        declared_commands()[overlay].toggle(work.aids)
    work.aids.pin(work.editor.document)
    user.settle()
    assert "Leave that column out" in [card.fix.text() for card in user.cards]

    def jump():
        with work.events.as_one_change():
            work.saving.bring_back(state)

    assert use_every_control(user, user.window.arrangement, jump) > 20


def test_the_editor_does_nothing_once_its_lesson_has_been_left(user):
    lessons, work = user.window.lessons, user.workspace
    lessons.new.trigger()
    user.settle()
    editor, course = user.window.arrangement.lesson.editor, work.teaching.course
    editor.add.trigger()
    user.settle()
    written = course.lesson
    use_every_control(user, editor, work.teaching.leave)
    assert (work.teaching.course, course.lesson, user.window.project.question) == (
        None,
        written,
        None,
    )


def test_the_editor_leaves_alone_a_lesson_that_has_taken_the_place_of_its_own(user):
    work, path = user.workspace, lesson_file("hyperplanes")
    user.window.lessons.new.trigger()
    user.settle()
    work.restore(read_project(path), path)
    use_every_control(user, user.window.arrangement.lesson.editor, lambda: None)
    assert not work.teaching.course.modified


def test_the_editor_makes_way_for_a_presentation_at_once(user):
    window = user.window
    window.lessons.new.trigger()
    user.workspace.editor.edit_recipe({"C": 7.0}, "change C")
    user.settle()
    editor = window.arrangement.lesson.editor
    (save,) = (b for b in editor.save.associatedObjects() if isinstance(b, QAbstractButton))
    window.lessons.present.trigger()
    assert not save.isVisible()
    window.lessons.speaker.end.trigger()
    user.press(save)
    assert window.project.question.isVisible()
    window.project.question.reject()
