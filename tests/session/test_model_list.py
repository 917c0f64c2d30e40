import io
import json
import zipfile
from dataclasses import replace

import pytest

from svmstudio.analysis.search import Plan
from svmstudio.core.errors import Fix, SVMStudioError
from svmstudio.data.read.files import read_text
from svmstudio.data.samples.shapes import Sample
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.document import from_sample, from_table
from svmstudio.session.lessons.authoring import Authoring
from svmstudio.session.model_list import MOST_EARLIER, MOST_LISTED
from svmstudio.session.project.file import decode_project, encode_project, read_project
from svmstudio.session.project.snapshot import INDEX_NAME, Snapshot
from tests.lessons.shipped import lesson_file

SVM, TREE, KNN = "RBF SVM, C 1, γ 1", "Decision tree", "5 nearest neighbours"
TABLE = "a,b,c,class\n" + "".join(f"{i % 7},{i % 5},{i % 3},{'xy'[i % 2]}\n" for i in range(40))


def add(editor, *names):
    for name in names:
        editor.add_model(editor.document.recipe_for(LEARNERS[name]))


def listed(editor):
    """With * before the chosen one, and brackets round those that are hidden."""
    models = editor.models
    return [
        "*" * (m.id == models.chosen) + (name if m.shown else f"({name})")
        for m, name in zip(models, models.names.values(), strict=True)
    ]


def index_of(content):
    return json.loads(zipfile.ZipFile(io.BytesIO(content)).read(INDEX_NAME))


def test_each_change_of_the_list_is_one_step_of_undo(workspace):
    editor = workspace.editor
    steps = [
        (lambda: add(editor, "tree"), [SVM, f"*{TREE}"]),
        (lambda: editor.duplicate_model(0), [SVM, TREE, f"*{SVM} (2)"]),
        (lambda: editor.edit_recipe({"C": 30.0}, "C"), [SVM, TREE, "*RBF SVM, C 30, γ 1"]),
        (lambda: editor.rename_model(2, " my\n own "), [SVM, TREE, "*my own"]),
        (lambda: editor.show_model(2, False), [f"*{SVM}", TREE, "(my own)"]),
        (lambda: editor.choose_model(2), [f"({SVM})", TREE, "*my own"]),
        (lambda: editor.rename_model(2, ""), [f"({SVM})", TREE, "*RBF SVM, C 30, γ 1"]),
        (lambda: editor.remove_model(2), [f"({SVM})", f"*{TREE}"]),
        (lambda: editor.remove_model(1), [f"*{SVM}"]),
    ]
    for act, wanted in steps:
        act()
        assert listed(editor) == wanted
        assert editor.recipe == editor.models[editor.models.chosen].recipe
    for _, wanted in reversed(steps):
        assert listed(editor) == wanted
        editor.undo()
    assert editor.history.undo_label is None


def test_what_the_list_cannot_do_is_refused_with_the_reason(workspace):
    editor = workspace.editor

    def refusal(act):
        before = editor.document
        act()
        assert editor.document is before
        return workspace.events.remarks[0].message

    assert "only model" in refusal(lambda: editor.remove_model(0))
    assert "always shown" in refusal(lambda: editor.show_model(0, False))
    assert "no longer" in refusal(lambda: editor.choose_model(7))
    editor.show_side_by_side(editor.recipe.changed(C=c + 1.0) for c in range(MOST_LISTED))
    assert [model.recipe.learner.C for model in editor.models.shown] == [1, 2, 3, 4, 5, 6]
    assert "Hide one" in refusal(lambda: editor.show_model(10, True))
    assert "Remove some" in refusal(lambda: editor.duplicate_model(0))
    editor.apply_fix(Fix("", {"gamma": 3.0}))  # There is no room for the earlier one.
    assert (editor.recipe.learner.gamma, len(editor.models)) == (3, MOST_LISTED)


def test_models_share_their_columns_and_go_along_to_a_table_that_is_read_again(workspace):
    editor, table = workspace.editor, read_text(TABLE)
    editor.open(from_table(table, "t"))
    editor.edit_recipe({"class_weight": (("x", 2.0),), "threshold": 0.5}, "")
    add(editor, "tree")
    editor.edit_recipe({"features": ("a", "c")}, "")
    assert {model.recipe.features for model in editor.models} == {("a", "c")}
    editor.open(from_table(table.with_label("c"), "t", editor.document))
    assert listed(editor) == ["RBF SVM, C 1", f"*{TREE}"]
    assert {model.recipe.features for model in editor.models} == {("a",)}


def test_fixes_keep_a_few_earlier_models_and_one_that_is_taken_up_stays(workspace):
    editor = workspace.editor
    editor.apply_fix(Fix("", {"scale": "standard"}))
    assert listed(editor) == [f"*{SVM}, standardised", f"({SVM}, unscaled)"]
    editor.rename_model(1, "first")
    for cost in range(2, 9):
        editor.apply_fix(Fix("", {"C": float(cost)}))
    assert [model.recipe.learner.C for model in editor.models] == [8, 1, 5, 6, 7]
    assert len(editor.models) == 2 + MOST_EARLIER
    editor.open(from_sample(Sample(seed=3), editor.document))
    assert [model.recipe.learner.C for model in editor.models] == [8, 1]


def test_a_map_keeps_the_model_from_before_it_and_stays_with_its_own_model(workspace, mailbox):
    editor, tuning = workspace.editor, workspace.tuning
    tuning.plan = Plan({"C": (2.0, 20.0), "gamma": (0.5, 5.0)}, refine=False)
    tuning.start()
    mailbox.settle(workspace)
    for cell in tuning.result.cells:
        tuning.apply(cell)
    assert listed(editor)[1:] == [f"({SVM})"]
    add(editor, "tree")
    assert (tuning.stale, tuning.other_owner, tuning.current) == ("model", 0, None)
    tuning.apply(tuning.result.cells[0])
    assert (listed(editor)[0], listed(editor)[2]) == ("*RBF SVM, C 2, γ 0.5", TREE)
    assert (tuning.stale, tuning.other_owner) == (None, None)


def test_a_search_goes_on_while_another_model_is_chosen_and_leaves_that_alone(workspace, mailbox):
    editor, tuning = workspace.editor, workspace.tuning
    tuning.plan = Plan({"C": (2.0,), "gamma": (0.5,)}, refine=False)
    tuning.start()
    add(editor, "knn")
    mailbox.settle(workspace)
    assert tuning.result.finished
    assert listed(editor) == [SVM, f"*{KNN}"]
    tuning.remedy(workspace.events.remarks[0].fix)
    assert listed(editor) == ["*RBF SVM, C 2, γ 0.5", KNN, f"({SVM})"]


def test_a_fix_in_a_lesson_keeps_no_earlier_model(workspace):
    path = lesson_file("soft-margin")
    workspace.restore(read_project(path), path)
    workspace.editor.apply_fix(Fix("", {"C": 123.0}))
    assert [model.recipe.learner.C for model in workspace.editor.models] == [123]


def test_a_list_is_saved_as_version_2_and_a_lone_svm_as_version_1(workspace):
    editor = workspace.editor
    editor.rename_model(0, "<b>é</b>")
    for version in (1, 2):
        content = encode_project(Snapshot(editor.document))
        assert index_of(content)["version"] == version
        assert decode_project(content, "").document.models == editor.models
        editor.apply_fix(Fix("", {"C": 5.0}))


def test_a_lessons_step_keeps_its_list(workspace):
    editor = workspace.editor
    authoring = Authoring(editor, workspace.saving, workspace.teaching)
    authoring.begin()
    editor.duplicate_model(0)
    assert authoring.picture_differs
    authoring.keep_picture()
    project = replace(workspace.saving.snapshot(), document=from_sample(Sample()))
    content = encode_project(project)
    assert index_of(content)["version"] == 2
    assert decode_project(content, "").lesson.steps[0].state.document.models == editor.models


@pytest.mark.parametrize(
    "damage",
    [
        lambda models: models.update(chosen=9),
        lambda models: models.update(entries=[]),
        lambda models: models["entries"][0].update(id=1),
        lambda models: models["entries"][1].update(shown=False),
        lambda models: models["entries"][0]["model"].update(C=-1),
    ],
)
def test_a_damaged_list_is_refused(damage):
    document = from_sample(Sample())
    content = encode_project(
        Snapshot(document.with_models(document.models.adding(document.recipe)))
    )
    index, file = index_of(content), io.BytesIO()
    damage(index["state"]["models"])
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(INDEX_NAME, json.dumps(index))
        archive.writestr("data.bin", zipfile.ZipFile(io.BytesIO(content)).read("data.bin"))
    with pytest.raises(SVMStudioError, match="damaged"):
        decode_project(file.getvalue(), "it")


def test_a_list_is_unsaved_work_wherever_it_was_made(workspace):
    editor, saving = workspace.editor, workspace.saving
    editor.duplicate_model(0)
    assert saving.modified
    editor.open(from_sample(Sample(seed=3), editor.document))
    assert (saving.modified, saving.left_behind, len(editor.models)) == (True, [], 2)
    editor.open(from_table(read_text(TABLE), "t"))
    assert not saving.modified
    assert [len(piece.state.document.models) for piece in saving.left_behind] == [2]
    editor.rename_model(0, "mine")
    assert saving.modified
