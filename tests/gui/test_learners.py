"""Choosing a classifier, and what the window then says."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QLabel

from svmstudio.core.settings import choice, switch, whole
from svmstudio.core.tasks import Task
from svmstudio.gui.figures.canvas import canvas_figure
from svmstudio.gui.figures.formats import Page
from svmstudio.gui.widgets.theme import LIGHT
from svmstudio.learners.registry import LEARNERS


def choose(user, name):
    user.choose(user.window.model.learner, LEARNERS[name].title)
    return user.settle()


def legend(user):
    return [text for row in user.window.stage.legend.rows for _, text in row]


def words_on_screen(user):
    window = user.window
    parts = (window.model, window.result, window.search, window.stage, window.statusBar())
    widgets = [w for p in parts for kind in (QLabel, QAbstractButton) for w in p.findChildren(kind)]
    return " ".join([*(w.text() + w.toolTip() for w in widgets if w.isVisible()), *legend(user)])


def test_each_shows_what_it_is_made_of_and_says_nothing_of_an_svm(user, more):
    for place, name in enumerate(list(LEARNERS)[1:]):
        fit = choose(user, name)
        user.hover((place / 10, 0.5))
        user.settle()
        words = words_on_screen(user)
        assert not re.findall("margin|support|kernel|calibrat|slack|γ|‖w‖", words, re.IGNORECASE)
        assert LEARNERS[name].about in words
        assert f"({fit.model.f_means})" in user.window.readout.text()
        for figure in fit.figures:
            shown = float(user.figure(figure.label).replace(",", ""))
            assert np.isclose(shown, figure.value, rtol=1e-3)
        (title,) = {shape.title for shape in user.canvas.layers.structure.shapes} - {""}
        assert title in legend(user)
    choose(user, "svm")
    assert "free support vector" in legend(user)
    assert not user.canvas.layers.structure.shapes


def test_choosing_is_one_step_that_keeps_settings_and_preparation_but_no_threshold(user):
    editor = user.workspace.editor
    editor.edit_recipe({"C": 7.0, "scale": "range", "class_weight": "balanced", "threshold": 1}, "")
    before = editor.recipe
    choose(user, "knn")
    assert editor.recipe == before.changed(learner=LEARNERS["knn"](), threshold=0.0)
    user.keys("Ctrl+Z")
    assert editor.recipe == before
    user.keys("Ctrl+Shift+Z")
    user.type(user.window.model.controls["n_neighbors"].field, "15")
    choose(user, "svm")
    assert editor.recipe == before.changed(threshold=0.0)
    user.sample("Blobs")
    assert choose(user, "knn").model.k == 15


def test_a_slider_gives_whole_numbers_and_ends_in_no_limit(user):
    choose(user, "tree")
    editor, depth, seen = user.workspace.editor, user.window.model.controls["max_depth"], []
    assert (depth.slider.value(), depth.note.text()) == (depth.slider.maximum(), "(no limit)")
    start, end = QPoint(depth.slider.width() - 30, 10), QPoint(0, 10)
    user.drag_on(depth.slider, start, end, each_step=lambda: seen.append(editor.recipe.learner))
    assert {type(tree.max_depth) for tree in seen} == {int}
    user.settle()
    assert (user.figure("Leaves"), depth.field.text(), depth.note.text()) == ("2", "1", "")
    user.keys("Ctrl+Z")
    assert editor.recipe.learner.max_depth is None
    for typed, value in (("3", 3), ("2.5", 3), ("None", None)):
        user.type(depth.field, typed)
        assert editor.recipe.learner.max_depth == value


def test_a_setting_with_a_label_gets_its_control(user, more):
    @dataclass(frozen=True)
    class Further(LEARNERS["knn"]):
        size: Annotated[int, whole("a number", 1, 9, label="Size")] = 1
        mood: Annotated[str, choice("a word", Literal["calm", "very_keen"], label="Mood")] = "calm"
        loud: Annotated[bool, switch("a switch", label="Loud")] = False

        def why_idle(self, setting):
            return "it is loud" if setting == "mood" and self.loud else None

    user.workspace.editor.edit_recipe({"learner": Further()}, "")
    controls = user.window.model.controls
    user.type(controls["size"], "4")
    user.choose(controls["mood"], "Very keen")
    user.press(controls["loud"])
    assert user.workspace.editor.recipe.learner == Further(size=4, mood="very_keen", loud=True)
    assert not controls["mood"].isVisible()


def test_what_cannot_be_fitted_is_a_hint_over_no_boundary(user):
    choose(user, "knn")
    user.type(user.window.model.controls["n_neighbors"].field, "500")
    user.settle()
    layers = user.canvas.layers
    assert "only 160 rows" in user.window.stage.canvas.banner.text()
    assert (layers.contours.shown, layers.shading.shown, layers.structure.shapes) == (
        None,
        None,
        (),
    )
    user.press(user.cards[0].fix)
    assert user.settle().model is not None
    assert not user.window.stage.canvas.banner.isVisible()


def test_the_neighbours_follow_the_cursor_and_are_in_the_figure(user):
    def figure_has_them():
        svg = canvas_figure(user.workspace, user.window.stage, Page(".svg"))(Task()).decode()
        return svg.count(f'stroke="{LIGHT.violet}"') > 1

    choose(user, "knn")
    for place in ((-2, 1), (2, -1)):
        user.hover(place)
        user.settle()
        reading = user.workspace.slot.reading
        nearest = np.argsort(np.linalg.norm(user.points - reading.place, axis=1))[:5]
        assert np.array_equal(reading.neighbours.shapes[1].points, user.points[np.sort(nearest)])
    assert figure_has_them()
    user.window.stage.toggle_layer("support")
    assert not figure_has_them()


def test_a_new_lesson_offers_the_classifiers_own_controls_and_figures(user):
    choose(user, "tree")
    window = user.window
    window.lessons.new.trigger()
    window.lessons.edit.trigger()
    user.settle()
    assert not window.model.learner.isVisible()
    assert window.model.controls["max_depth"].isVisible()
    assert window.result.figures["Leaves"].isVisible()


def test_the_tab_key_passes_the_controls_from_top_to_bottom(user, more):
    choose(user, "knn")
    panel, tops = user.window.model, []
    panel.learner.setFocus()
    while panel.isAncestorOf(focus := user.window.focusWidget()):
        tops.append(focus.mapTo(panel, QPoint()).y())
        user.keys("Tab")
    assert len(tops) == 10
    assert tops == sorted(tops)


def test_a_project_opens_with_its_classifier_and_a_drawings_own_svm_beside_it(user, tmp_path):
    editor = user.workspace.editor
    svm = editor.recipe.learner
    choose(user, "tree")
    user.type(user.window.model.controls["max_depth"].field, "3")
    user.window.project.save()
    user.name_file(path := tmp_path / "tree.svmstudio")
    user.sample("Blobs")
    user.workspace.opening.open_file(path)
    user.settle()
    assert (user.window.model.learner.currentText(), user.figure("Depth")) == ("Decision tree", "3")
    choose(user, "svm")
    assert editor.recipe.learner == svm


def test_the_direction_of_a_model_with_extreme_log_odds_agrees_with_it(user, shared_data):
    user.workspace.opening.open_file(shared_data / "untidy" / "wine.data")
    user.settle()
    choose(user, "qda")
    viewing = user.workspace.viewing
    assert viewing.plane.kind == "direction"
    assert viewing.appraisal.agreement.merit > 0.95
