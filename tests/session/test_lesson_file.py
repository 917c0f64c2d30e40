"""A project's lesson and teaching aids, as version 1 stores them. Never rewrite the fixture."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.aids.loss.settings import LossChoices
from svmstudio.aids.overlays.settings import Overlays
from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.aids.play.settings import Play
from svmstudio.aids.points.settings import PointsChoices
from svmstudio.core.errors import SVMStudioError
from svmstudio.session.aids.settings import Aids
from svmstudio.session.project.aids import aids_of, plain_aids
from svmstudio.session.project.file import decode_project, encode_project, read_project

VERSION_1 = Path(__file__).with_name("projects") / "version-1-lesson.svmstudio"
# No field has its default, so none can be dropped or renamed unnoticed.
AIDS = Aids(
    overlays=Overlays(frozenset({"slack", "machines", "folds"}), machine=2, fold=3),
    own_line=OwnLine(((0.0, 1.0), (2.0, -0.1)), revealed=True, scored=False),
    play=Play("smo", start=0.5, stop=8.0, step=4, machine=1),
    page="Feature space",
    points=PointsChoices("dual", 1, only="support", sorted_by="slack", descending=False),
    kernel=KernelChoices("editor", centred=True, draft="rbf +"),
    loss=LossChoices("path", frozenset({"logistic"}), machine=2, alpha_as_share=False),
    lift=LiftChoices("series", "x1*x2", 0.5, -40.0, 20.0, True, series_terms=9, machine=1),
)


@pytest.mark.parametrize("saved_again", [False, True])
def test_version_1_opens_whole(saved_again):
    project = read_project(VERSION_1)
    if saved_again:
        project = decode_project(encode_project(project), "p")
    first, second = project.lesson.steps
    assert (project.lesson.title, project.position) == ("<b>γ & co", 1)
    assert (first.title, first.text, first.attempt) == ("One", "Two\nlines: ‖w‖²", "Drag it.")
    assert (first.controls, first.state.selection) == ({"C", "tools"}, (2, 5))
    assert (first.state.aids, second.state.aids) == (AIDS, Aids())
    document, pinned = first.state.document, first.state.pinned
    assert (len(document.dataset), document.recipe.learner.C) == (12, 1.0)
    assert (len(pinned.dataset), pinned.recipe.learner.C) == (9, 5.0)
    assert second.state.document.source.table.cell(0, 0) == "007"


def _aids(lesson, step=0):
    return lesson["steps"][step]["state"]["aids"]


@pytest.mark.parametrize("step", [0, 1])
def test_the_aids_are_written_with_the_keys_and_values_of_version_1(step):
    files = VERSION_1, io.BytesIO(encode_project(read_project(VERSION_1)))
    then, now = (json.loads(zipfile.Path(f, "svmstudio-project.json").read_bytes()) for f in files)
    first, written = (_aids(index["lesson"], step) for index in (then, now))
    # Later aids and views add keys of their own, which a reader of version 1 passes over.
    for aid, stored in first.items():
        kept = {key: written[aid][key] for key in stored} if type(stored) is dict else written[aid]
        assert kept == stored


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda lesson: lesson.update(position=2), "lacks the step"),
        (lambda lesson: lesson.update(steps=[]), r"lesson\.steps"),
        (lambda lesson: _aids(lesson)["lift"].update(tilt=400), "tilt must"),
        (lambda lesson: _aids(lesson)["kernel"].update(centred="no"), "'kernel'.*centred"),
        (lambda lesson: _aids(lesson)["overlays"].update(shown=["fog"]), "'overlays'.*fog"),
        (lambda lesson: _aids(lesson)["play"].update(step=-1), "step must"),
        (lambda lesson: _aids(lesson).update(loss=None), "'loss'"),
        (lambda lesson: _aids(lesson).update(page=3), "'page'"),
        (lambda lesson: lesson["steps"][1]["state"]["model"].update(C=-1), "C must be"),
    ],
)
def test_a_damaged_lesson_is_refused_with_its_fault(damage, fault):
    file = io.BytesIO()
    with zipfile.ZipFile(VERSION_1) as whole, zipfile.ZipFile(file, "w") as damaged:
        index = json.loads(whole.read("svmstudio-project.json"))
        damage(index["lesson"])
        damaged.writestr("svmstudio-project.json", json.dumps(index))
        damaged.writestr("data.bin", whole.read("data.bin"))
    with pytest.raises(SVMStudioError, match=f"^p is damaged.*{fault}"):
        decode_project(file.getvalue(), "p")


def test_files_keep_the_first_title_of_a_renamed_page():
    assert aids_of({"page": "Lift"}).page == "Feature space"
    assert plain_aids(Aids(page="Feature space"))["page"] == "Lift"
