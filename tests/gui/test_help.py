"""The Help menu: the first lesson, the keys, the manual, and the glossary's tooltips."""

import re

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QUrl
from PySide6.QtGui import QAction, QHelpEvent, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from svmstudio.gui.help.hover import _inherited_tip, explanation
from svmstudio.gui.help.keys import keys_page
from svmstudio.gui.widgets.actions import add_action
from svmstudio.gui.widgets.basic import ElidedLabel
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.text.manual import read_manual


@pytest.fixture
def manual(user):
    user.keys("F1")
    user.settle()
    return user.window.help.manual


def test_start_here_opens_the_first_lesson(user):
    user.window.help.start.trigger()
    user.settle()
    assert user.workspace.teaching.course.lesson.title == "Start here"


def test_the_keys_are_read_off_the_commands(user):
    add_action(user.window.export_menu, "&Brand new…", print, "Ctrl+J")
    page = keys_page(user.window)
    assert "| Brand new | `Ctrl+J` |" in page.split("## Export")[1].split("##")[0]
    assert "| Pen | `Ctrl+P` |" in page.split("## In a presentation")[1].split("##")[0]
    keys = {action.shortcut().toString() for action in user.window.findChildren(QAction)}
    assert keys - {""} <= set(re.findall("`(.+?)`", page))


def test_every_link_of_the_manual_leads_somewhere():
    pages = read_manual({})
    for name, page in pages.items():
        for link in re.findall('href="(?!https://)(.*?)"', page.parse().html):
            target, _, anchor = link.partition("#")
            assert not anchor or f'id="{anchor}"' in pages[target or name].parse().html
            assert (target or name) in pages


def test_the_manual_shows_pictures_and_follows_links(manual):
    reader = manual.reader
    kind = QTextDocument.ResourceType.ImageResource
    assert (
        400 < reader.document().resource(kind, QUrl("images/window.png")).width() < reader.width()
    )
    reader.anchorClicked.emit(QUrl("projects.md#after-a-crash"))
    assert manual.contents.currentItem().text() == "Projects"
    assert reader.verticalScrollBar().value() > 0
    reader.anchorClicked.emit(QUrl("#unsaved-work"))
    assert reader.cursorForPosition(QPoint(30, 8)).block().text() == "Unsaved work"
    manual.back.click()
    manual.back.click()
    assert manual.contents.currentItem().text() == "Guide"


def test_find_goes_through_every_place_on_every_page(manual):
    QTest.keyClicks(manual.search, "thin plate")
    count, pages = map(int, re.findall(r"\d+", manual.found.text()))
    places = []
    for _ in range(count + 1):
        cursor = manual.reader.textCursor()
        assert cursor.selectedText().lower() == "thin plate"
        places.append((manual.reader.source().path(), cursor.position()))
        QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert len(set(places)) == count
    assert len({page for page, _ in places}) == pages > 1
    QTest.keyClicks(manual.search, "zz")
    assert manual.found.text() == "Not found"


def hover(window, widget, place):
    QTest.mouseMove(window.windowHandle(), widget.mapTo(window, place))
    QApplication.sendEvent(
        widget, QHelpEvent(QEvent.Type.ToolTip, place, widget.mapToGlobal(place))
    )
    return QToolTip.text()


def test_a_term_under_the_mouse_adds_its_meaning_to_the_tooltip(user):
    label = user.window.result.figures["Total slack"].findChild(QLabel)
    said = hover(user.window, label, QPoint(5, 5))
    assert "how far all points together" in said
    assert "<b>Slack</b>" in said
    legend = user.window.stage.legend
    place = next(at for (_, text), at in legend.placed() if text == "misclassified")
    assert "<b>Misclassified</b>" in hover(user.window, legend, place.center().toPoint())
    QToolTip.hideText()


def test_a_word_of_a_lesson_explains_itself(user):
    user.window.help.start.trigger()
    user.settle()
    text = user.window.arrangement.lesson.card.text
    text.set_source("Slack\n\nand so on")
    user.settle()
    assert "<b>Slack</b>" in explanation(text, QPoint(10, 8))
    assert not explanation(text, QPoint(10, text.height() - 8))


def short_labels(part):
    """Those that name something. Elided ones are values and remarks."""
    for label in part.findChildren(QLabel):
        is_name = re.fullmatch(r"[^\W\d]+( [^\W\d]+){0,2}", label.text())
        if is_name and label.isVisible() and not isinstance(label, ElidedLabel):
            yield label


def test_the_glossary_has_every_setting_and_figure(user, more):
    window, unknown = user.window, set()
    for kind in LEARNERS.values():
        user.workspace.editor.choose_learner(kind)
        user.settle()
        assert explanation(window.model.learner, QPoint())
        for label in (*short_labels(window.model), *short_labels(window.result)):
            if not explanation(label, QPoint()):
                unknown.add(label.text())
    assert not unknown


def test_every_short_label_of_every_page_explains_itself(user):
    silent = set()
    for page in user.window.drawer.commands:
        user.window.drawer.open(page)
        user.settle()
        for label in short_labels(user.window):
            if not explanation(label, QPoint()) and not _inherited_tip(label):
                silent.add(label.text())
    assert silent == {"Moons"}  # the data's own name
