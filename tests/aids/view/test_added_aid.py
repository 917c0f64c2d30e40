"""An aid that is one folder, which nothing else names."""

import sys

import pytest

from svmstudio import aids
from svmstudio.core.errors import SVMStudioError
from svmstudio.session.aids.declaration import declared_aids
from svmstudio.session.project.aids import aids_of
from svmstudio.session.project.file import decode_project, encode_project

DECLARATION = """
from dataclasses import dataclass
from typing import Annotated

from svmstudio.core.settings import whole
from svmstudio.session.aids.declaration import Command, PageAid
from svmstudio.session.aids.settings import AidSettings

@dataclass(frozen=True)
class Tally(AidSettings):
    key = "tally"
    per: Annotated[int, whole("how many rows count as one", 1, 12)] = 1

DOZENS = Command(
    "dozens",
    "Count in dozens",
    "Count twelve rows as one.",
    is_on=lambda aids: aids.chosen[Tally].per == 12,
    toggle=lambda aids: aids.adjust(Tally, per=13 - aids.chosen[Tally].per),
)
AID = PageAid(
    title="Tally", place=9, view="view:page", tip="Count rows.", settings=Tally, commands=(DOZENS,)
)
"""
VIEW = """
from PySide6.QtWidgets import QLabel

from svmstudio.aids.tally import Tally
from svmstudio.session.change import Change

def page(workspace, appearance):
    def show():
        label.setText(str(len(workspace.editor.dataset) // workspace.aids.chosen[Tally].per))

    label = QLabel()
    workspace.events.watch(Change.DATA | Change.AIDS, show)
    return label
"""


@pytest.fixture
def added(tmp_path, monkeypatch):
    (folder := tmp_path / "tally").mkdir()
    (folder / "__init__.py").write_text(DECLARATION)
    (folder / "view.py").write_text(VIEW)
    monkeypatch.setattr(aids, "__path__", [*aids.__path__, str(tmp_path)])
    declared_aids.cache_clear()
    yield
    declared_aids.cache_clear()
    for name in ("svmstudio.aids.tally", "svmstudio.aids.tally.view"):
        sys.modules.pop(name, None)


@pytest.mark.usefixtures("added")
def test_it_is_in_the_menu_the_drawer_and_a_saved_project(user):
    window, work = user.window, user.workspace
    assert "svmstudio.aids.tally.view" not in sys.modules
    user.mathematics("Tally")
    user.settle()
    rows, page = len(work.editor.dataset), window.drawer.page("Tally").view
    assert (page.isVisible(), page.text()) == (True, str(rows))
    (action,) = (a for a in window.teach.menu.actions() if a.text() == "Count in dozens")
    action.trigger()
    saved = encode_project(work.saving.state())
    action.trigger()
    assert (action.isChecked(), page.text()) == (False, str(rows))

    work.restore(decode_project(saved, "saved"), None)
    user.settle()
    assert (action.isChecked(), page.text()) == (True, str(rows // 12))
    with pytest.raises(SVMStudioError, match="'tally', per must be a whole number from 1 to 12"):
        aids_of({"tally": {"per": 13}})
