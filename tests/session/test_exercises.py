"""Checking exercises, keeping the responses, and marking files."""

import csv
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.cli import main
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table import edits
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.aids.settings import Aids
from svmstudio.session.document import DRAWING_RECIPE, Document, Source, from_sample
from svmstudio.session.exercises.checking import check
from svmstudio.session.exercises.measure import Work
from svmstudio.session.exercises.measures import declared_measures
from svmstudio.session.lessons.authoring import Authoring, as_step
from svmstudio.session.project.exercise import (
    ChoiceExercise,
    Condition,
    NumberExercise,
    TaskExercise,
)
from svmstudio.session.project.file import (
    decode_project,
    encode_project,
    read_project,
    write_project,
)
from svmstudio.session.project.snapshot import INDEX_NAME, Lesson, Response, Snapshot, Step
from tests.session.test_standings import bench

__all__ = ["bench"]

# The widest margin is from x1 = 1 to 3, and the first point of each class is on it.
POINTS = np.array([(1, 0), (0, 1), (0, -1), (3, 0), (4, 1), (4, -1)], float)
SIX = Document(
    Dataset.from_points(POINTS, np.repeat([0, 1], 3), "AB"),
    DRAWING_RECIPE.changed(kernel="linear", C=0.01),
    Source("Drawing"),
)
FIRST = np.array([0])


def task(*condition, free=("C",)):
    return TaskExercise(conditions=(Condition(*condition),), free=free)


def step(exercise, title="Step", document=SIX):
    return Step(title, "", "", frozenset(), as_step(Snapshot(document)), exercise=exercise)


def model(document=SIX, **changes):
    return replace(document, recipe=document.recipe.changed(**changes))


def result(exercise, document, **state):
    return check(step(exercise), Response(work=Snapshot(document, **state)), Task())


def read(name, document, **state):
    return declared_measures()[name].read(Work(Snapshot(document, **state), Task()))


TWO = task("support_vectors", "==", 2.0)
LESSON = Lesson(
    "Margins",
    (
        step(None, "Look"),
        step(TWO, "Task"),
        step(ChoiceExercise(options=("up", "down"), answer="down"), "=Choice"),
        step(NumberExercise(answer=1.5, tolerance=0.1), "Number"),
    ),
)
HANDOUT = replace(LESSON.steps[0].state, lesson=LESSON)


def test_the_fits_measures_are_those_of_scikit_learn():
    moons = from_sample(Sample("moons", size=60, noise=0.5))
    document = model(replace(moons, source=Source("Drawing")), kernel="linear")
    document = document.with_validation(metric="accuracy")
    rows = document.dataset
    x, y = np.column_stack([column.values for column in rows.columns]), rows.labels
    svc = SVC(kernel="linear", tol=1e-8).fit(x, y)
    wanted = {
        "support_vectors": len(svc.support_),
        "bound_vectors": np.isclose(np.abs(svc.dual_coef_), 1).sum(),
        "margin_width": 2 / np.linalg.norm(svc.coef_),
        "training_errors": (svc.predict(x) != y).sum(),
        "unseen_score": cross_val_score(svc, x, y, cv=document.validation.split(rows)[0]).mean(),
        "points": 60,
    }
    assert {name: read(name, document) for name in wanted} == pytest.approx(wanted, rel=2e-3)
    tested = document.with_validation(test=document.validation.hold_out(rows, 0.3))
    held = tested.held_out
    error = 1 - svc.fit(x[~held], y[~held]).score(x[held], y[held])
    assert read("test_error", tested) == pytest.approx(error)


def test_the_aids_add_measures():
    line = Aids(own_line=OwnLine(((1.5, 0.0), (1.5, 1.0))))
    turned = Aids(own_line=OwnLine(((3.5, 0.0), (3.5, 1.0))))
    hard = model(C=np.inf)
    names = "own_line.errors", "own_line.margin", "own_line.width", "aid.own_line.revealed"
    assert [read(name, hard, aids=line) for name in names] == [0, 0.5, 1, False]
    assert [read(name, hard, aids=turned) for name in names[:2]] == [1, -0.5]
    assert [read("kernel.psd", model(kernel=k)) for k in ("rbf", "sigmoid")] == [True, False]


@pytest.mark.parametrize("learner", ["svm", "knn"])
def test_every_measure_has_a_value_or_a_reason(learner):
    work = Work(Snapshot(from_sample(Sample(size=30)).with_learner(LEARNERS[learner])), Task())
    for measure in declared_measures().values():
        try:
            value = measure.read(work)
        except SVMStudioError:
            continue
        assert value is None or np.isscalar(value)


def test_a_task_says_what_it_found_and_not_what_it_wants():
    assert result(TWO, SIX) == (False, "Support vectors: 6.")
    assert result(TWO, model(C=10.0)).solved
    assert result(task("model.kernel", "==", "poly"), SIX) == (False, "Kernel: linear.")
    assert not result(task("model.gamma", ">", 1.0), model(gamma="scale")).solved
    assert "Place your own line" in result(task("own_line.errors", "==", 0.0), SIX).reason


@pytest.mark.parametrize(
    ("free", "document"),
    [
        ("delete", SIX.with_dataset(edits.delete_rows(SIX.dataset, FIRST))),
        ("move", SIX.with_dataset(edits.shift_rows(SIX.dataset, FIRST, {"x1": -0.1}))),
        ("add", SIX.with_dataset(edits.add_rows(SIX.dataset, {"x1": [9.0], "x2": [0.0]}, 1))),
        ("relabel", SIX.with_dataset(edits.relabel_rows(SIX.dataset, FIRST, 1))),
        ("relabel", SIX.with_dataset(edits.weigh_rows(SIX.dataset, FIRST, 0.0))),
        ("kernel", model(kernel="rbf")),
        ("model", model(scale="standard", loss="squared_hinge")),
        ("learner", SIX.with_learner(LEARNERS["knn"])),
    ],
)
def test_only_what_is_free_may_change(free, document):
    always = "points", ">", 0.0
    assert result(task(*always, free=(free,)), document).solved
    others = {"move", "add", "delete", "relabel", "C"} - {free}
    assert result(task(*always, free=tuple(others)), document).reason.startswith("In this task")


def test_the_folds_and_the_source_of_unseen_points_are_the_steps():
    assert "folds" in result(TWO, model(C=10.0).with_validation(seed=5)).reason
    sample = from_sample(Sample("moons", size=40))
    drawn = replace(sample, source=Source("Drawing"))
    honest = task("unseen_score", "==", read("unseen_score", drawn))
    assert read("unseen_score", sample) != read("unseen_score", drawn)
    unmet = check(
        step(task("unseen_score", ">", 1.0), document=drawn), Response(work=Snapshot(drawn)), Task()
    )
    assert unmet.reason == f"Score on unseen points: {read('unseen_score', drawn):.1%}."
    assert check(step(honest, document=drawn), Response(work=Snapshot(sample)), Task()).solved


@pytest.mark.parametrize(
    ("given", "solved"), [(1.6, True), (1.4, True), (1.61, False), ("1.5", False), (None, False)]
)
def test_a_number_is_right_within_its_tolerance(given, solved):
    assert check(LESSON.steps[3], Response(given), Task()).solved is solved


@pytest.mark.parametrize(
    ("exercise", "fault"),
    [
        (task("os.getcwd()", "==", 1.0), "'os.getcwd\\(\\)', which this version"),
        (task("points", ">", "many"), "with a number"),
        (task("kernel.psd", ">", True), "no number"),
        (task("kernel.psd", "==", 1.0), "yes or no"),
        (task("model.loss", "==", "hing"), "one of 'hinge'"),
        (task("points", ">", 1.0, free=("all",)), "'all'"),
        (TaskExercise(), "no condition"),
        (ChoiceExercise(options=("a", "a"), answer="a"), "all differ"),
        (ChoiceExercise(options=("a", "b")), "the right one"),
    ],
)
def test_a_faulty_exercise_opens_and_says_why_it_cannot_be_checked(exercise, fault):
    saved = encode_project(replace(HANDOUT, lesson=Lesson("L", (step(exercise),))))
    with pytest.raises(SVMStudioError, match=f"cannot be checked.*{fault}"):
        check(decode_project(saved, "p").lesson.steps[0], Response(), Task())


def index_of(content):
    return json.loads(zipfile.Path(io.BytesIO(content), INDEX_NAME).read_bytes())


def test_only_what_the_first_release_would_misread_is_version_2():
    plain = replace(LESSON.steps[0], notes="Slowly.")
    for each, version in ((plain, 1), (replace(plain, markdown=True), 2), (LESSON.steps[1], 2)):
        saved = encode_project(replace(HANDOUT, lesson=Lesson("L", (each,))))
        assert index_of(saved)["version"] == version
        (again,) = decode_project(saved, "p").lesson.steps
        assert replace(again, state=each.state) == each


@pytest.fixture
def student(bench):
    """Has solved the task and played on, and has answered the choice wrongly."""
    write_project(path := bench.folder / "handout.svmstudio", HANDOUT)
    bench.open(path)
    work = bench.work
    work.teaching.go(1)
    work.editor.edit_recipe({"C": 10.0}, "change C")
    work.answering.submit()
    bench.settle()
    work.editor.edit_recipe({"C": 0.02}, "change C")
    work.teaching.go(2)
    work.answering.submit("up")
    return bench


def test_responses_are_unsaved_work_and_come_back_from_the_file(student):
    work = student.work
    work.teaching.leave()
    (piece,) = work.saving.unsaved()
    work.resume(piece)
    student.open(student.save())
    assert (work.answering.response, student.unsaved) == (Response("up"), [])
    work.teaching.go(1)
    assert work.editor.recipe.learner.C == 0.02
    work.teaching.reset()
    assert work.answering.response.solved


def test_responses_outlive_a_crash(student):
    student.copies()
    (copy,) = student.folder.glob("svmstudio/recovery/*.svmstudio")
    student.work.restore(read_project(copy), None)
    saved = read_project(student.save())
    assert (saved.responses.keys(), saved.step_work.keys()) == ({1, 2}, {1})


def test_a_handout_has_no_answers_and_does_not_replace_a_file_that_has(student):
    work = student.work
    student.save()
    Authoring(work.editor, work.saving, work.teaching).set_editing(True)
    assert work.saving.path is None
    saved = read_project(student.save("next year"))
    assert (saved.responses, saved.step_work, student.unsaved) == ({}, {}, [])


def test_a_folder_is_marked_against_the_lecturers_lesson(student, capsys):
    (folder := student.folder / "in").mkdir()
    (folder / "bo").mkdir()
    honest = read_project(student.save("in/=ann"))
    stiff, fewer = (
        model(C=10.0),
        SIX.with_dataset(edits.delete_rows(SIX.dataset, np.r_[1, 2, 4, 5])),
    )
    easy = step(task("points", ">", 0.0, free=("delete",)), "Task", fewer)
    own_copy = Lesson("Margins", (easy, step(NumberExercise(answer=7.0), "Number")))
    forged = {0: Response(work=Snapshot(fewer), solved=True), 1: Response(7.0, solved=True)}
    files = {
        "bo/unchecked": replace(HANDOUT, document=stiff, position=1, responses={3: Response(1.5)}),
        "forged": replace(HANDOUT, lesson=own_copy, responses=forged),
        "other": replace(honest, lesson=Lesson("Kernels", (step(TWO, "Task"),) * 3)),
        "plain": Snapshot(SIX),
        "own": HANDOUT,
        "untouched": HANDOUT,
    }
    for name, project in files.items():
        write_project(folder / f"{name}.svmstudio", project)
    (folder / "cut.svmstudio").write_bytes(encode_project(honest)[:300])
    for name in ("essay.txt", ".DS_Store", "marks.csv"):
        (folder / name).write_text("words")
    marks, other = folder / "marks.csv", folder / "other.svmstudio"
    assert main(["mark", str(folder / "own.svmstudio"), str(folder), "-o", str(marks)]) == 0
    assert main(["mark", str(folder / "own.svmstudio"), str(folder), "-o", str(other)]) == 1
    assert "Marked 4 files. 4 more" in capsys.readouterr().out
    header, *rows = csv.reader(marks.read_text().splitlines())
    assert header[1:6] == ["solved", "out of", "Step 2: Task", "Step 3: =Choice", "Step 4: Number"]
    assert [(row[0], ",".join(row[1:6]), row[6][:34]) for row in rows] == [
        ("'=ann.svmstudio", "1,3,1,0,", ""),
        ("bo/unchecked.svmstudio", "2,3,1,,1", ""),
        ("cut.svmstudio", ",3,,,", "cut.svmstudio is damaged, or is no"),
        ("essay.txt", ",3,,,", "This is not a file of SVM Studio."),
        ("forged.svmstudio", "0,3,0,,0", "Its copy of the lesson lacks step "),
        ("other.svmstudio", ",3,,,", "This is another lesson: 'Kernels'."),
        ("plain.svmstudio", ",3,,,", "This project has no lesson in it."),
        ("untouched.svmstudio", "0,3,,,", "It has no answers."),
    ]


@pytest.mark.parametrize(
    ("lesson", "folder", "message"),
    [
        (None, "", "no lesson in it"),
        (Lesson("L", LESSON.steps[:1]), "", "has no exercise"),
        (Lesson("L", (step(TaskExercise()),)), "", "step 1 cannot be checked"),
        (LESSON, "absent", "is not a folder"),
        (LESSON, "", "no file to mark"),
    ],
)
def test_marking_refuses_what_it_cannot_do(tmp_path, capsys, lesson, folder, message):
    write_project(path := tmp_path / "own.svmstudio", replace(HANDOUT, lesson=lesson))
    assert main(["mark", str(path), str(tmp_path / folder), "-o", str(tmp_path / "m.csv")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "m.csv").exists()
