"""Walks the window under each notation, and finds no symbol of the other."""

import html
import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QPaintEngine, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QComboBox, QWidget

from svmstudio.core import notation
from svmstudio.data.samples.shapes import Sample
from svmstudio.gui.shell.window import MainWindow
from svmstudio.session.aids.declaration import PageAid, declared_aids, declared_commands
from svmstudio.session.document import from_sample
from tests.gui.test_tune import searched

FOREIGN = {
    "libsvm": r"[βε]|\\beta|\\varepsilon|\bM\b|budget [BC]\b",
    "isl": r"ξ|\\xi|(?<![\w'&\\])[wbm](?![\w'])|\bw[₁₂]|(?<!budget )(?<!\w)C\b",
}
# Keys, authors' initials, the budget under ISL, and the switch's own entries.
EXCUSED = "|".join(
    [
        r"\((\w+\+)*[A-Z]\)$",
        r"\b[CM]\. \w+(?=.*UCI)",
        r"ε_i\s+≤ C|\bC 15\b",
        *map(re.escape, notation.TITLES.values()),
    ]
)
MACRO = rf"\\({'|'.join(notation.MACROS)}|either)\b"


class TextEngine(QPaintEngine):
    """Keeps the text, and passes over all else."""

    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.texts = []

    def drawTextItem(self, place, item):
        self.texts.append(item.text())

    def type(self):
        return QPaintEngine.Type.User

    def begin(self, *_):
        return True

    end = updateState = drawPath = drawPolygon = drawPixmap = drawImage = drawTiledPixmap = begin


def painted(window):
    """All text that the window paints, on charts and in tables too."""

    class Paper(QSvgGenerator):
        def paintEngine(self):
            return engine

    engine, paper = TextEngine(), Paper()
    with QPainter(paper) as painter:
        window.render(painter, QPoint())
    return [*map(html.escape, engine.texts)]


def texts(window):
    found = painted(window)
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        found += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription()]
        if isinstance(widget, QComboBox):
            found += map(widget.itemText, range(widget.count()))
    for action in window.findChildren(QAction):
        found += [action.text().replace("&", ""), action.toolTip()]
    return {html.unescape(re.sub(r"</?\w[^>]*>", "", text)).strip() for text in found}


def strays(user):
    """Each screen is seen under both, so that text which misses a switch is found too."""
    found = set()
    for _ in range(2):
        user.settle()
        foreign = f"{FOREIGN[notation.in_force()]}|{MACRO}"
        found |= {
            (notation.in_force(), text)
            for text in texts(user.window)
            if re.search(foreign, re.sub(EXCUSED, "", text))
        }
        other = "isl" if notation.in_force() == "libsvm" else "libsvm"
        user.window.commands.notations[other].trigger()
    return found


@pytest.fixture
def small(user):
    document = from_sample(Sample("overlapping", 24))
    user.workspace.editor.open(document.with_recipe(document.recipe.changed(kernel="linear")))
    user.settle()
    return user


def test_the_walk_reads_what_is_painted_and_typeset(small):
    small.workspace.choose_notation("isl")
    small.workspace.aids.choose(page="Notation")
    small.settle()
    assert {"free support vector", "Find the best cost", "2/‖β‖"} <= texts(small.window)


@pytest.mark.parametrize(
    "aid", [aid for aid in declared_aids() if isinstance(aid, PageAid)], ids=lambda aid: aid.title
)
def test_the_pages_of_mathematics(small, aid):
    aids, found = small.workspace.aids, set()
    aids.choose(page=aid.title)
    for view in aid.views or [""]:
        if view:
            aids.adjust(aid.settings, view=view)
        found |= strays(small)
    assert not found


def test_the_strips_and_what_they_draw(small):
    aids, found = small.workspace.aids, set()
    small.workspace.editor.select(small.workspace.editor.dataset.row_ids[:1])
    small.hover((0.5, 0.5))
    for command in declared_commands().values():
        command.toggle(aids)
        found |= strays(small)
        if command.is_on(aids):
            command.toggle(aids)
    assert not found


def test_the_panels_and_the_other_pages(small):
    small.press(small.window.model.unfold)
    work, found = small.workspace, set()
    searched(small)
    work.editor.add_model(work.editor.recipe.changed(C=7.0))
    for page in small.window.drawer.tabs:
        small.window.drawer.open(page)
        found |= strays(small)
    work.aids.choose(page=None)
    work.editor.edit_recipe({"budget": 15.0}, "change the margin")
    assert not found | strays(small)


def test_the_switch_is_remembered_and_leaves_the_work_alone(user):
    document, fit = user.workspace.editor.document, user.workspace.slot.fit
    user.mathematics("Notation")
    user.choose(user.window.drawer.page("Notation").view.switch, notation.TITLES["isl"])
    assert user.settle() is fit
    assert user.workspace.editor.document is document
    assert user.window.commands.notations["isl"].isChecked()
    notation.use("libsvm")
    second = MainWindow()
    assert notation.in_force() == "isl"
    assert second.workspace.close(60)
    second.deleteLater()
