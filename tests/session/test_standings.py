"""Unsaved work outlives the undo history, and settings that were only tried raise no question."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from svmstudio.data.samples.shapes import SHAPES, Sample
from svmstudio.data.table import edits
from svmstudio.session.aids.declaration import declared_commands
from svmstudio.session.document import empty_drawing, from_sample
from svmstudio.session.history import MAX_STEPS, History
from svmstudio.session.lessons.authoring import Authoring
from svmstudio.session.project.file import read_project, write_project
from svmstudio.session.project.snapshot import Snapshot
from tests.lessons.shipped import lesson_file

TABLE = "a,b,kind,y\n" + "".join(
    f"{i % 7},{i * i % 11},{'uv'[i % 5 > 2]},{'pq'[i % 2]}\n" for i in range(40)
)


class Bench:
    def __init__(self, workspace, mailbox, folder):
        self.work, self.mailbox, self.folder = workspace, mailbox, folder

    def settle(self):
        self.mailbox.settle(self.work)

    def erase_one(self):
        rows = self.work.editor.dataset
        self.work.editor.edit_data(edits.delete_rows(rows, rows.row_ids[:1]), "erase")
        return len(self.work.editor.dataset)

    def open(self, path):
        self.work.opening.open_file(path)
        self.settle()

    def paste(self):
        self.work.opening.open_text(TABLE)
        self.settle()

    def relabel(self):
        self.work.opening.choose_label("kind")
        self.settle()

    def save(self, name="mine"):
        self.work.saving.save(path := self.folder / f"{name}.svmstudio")
        self.settle()
        return path

    def copies(self):
        """The number of rows in each recovery copy."""
        self.work.recovery.keep()
        self.settle()
        paths = self.folder.glob("svmstudio/recovery/*.svmstudio")
        return sorted(len(read_project(path).document.dataset) for path in paths)

    @property
    def unsaved(self):
        return [piece.title for piece in self.work.saving.unsaved()]


@pytest.fixture
def bench(workspace, mailbox, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    yield Bench(workspace, mailbox, tmp_path)
    workspace.recovery.close(discard=True)


WAYS_TO_LEAVE = {
    "new drawing": lambda bench: bench.work.editor.open(empty_drawing()),
    "seed": lambda bench: bench.work.editor.open(from_sample(Sample(seed=2))),
    "paste": Bench.paste,
    "project": lambda bench: bench.open(Path(__file__).parent / "projects/version-1.svmstudio"),
    "lesson": lambda bench: bench.open(lesson_file("widest")),
}


@pytest.mark.parametrize("way", WAYS_TO_LEAVE)
def test_edits_keep_their_copy_when_other_work_opens(bench, way):
    bench.erase_one()
    assert bench.copies() == [159]
    WAYS_TO_LEAVE[way](bench)
    assert (bench.copies(), bench.unsaved) == ([159], ["Moons"])


@pytest.mark.parametrize("limit", ["steps", "memory"])
def test_edits_outlive_the_limits_of_undo_and_go_back_to_their_file(bench, limit):
    work = bench.work
    if limit == "memory":
        work.editor.history = History(work.editor.document, max_bytes=1)
    path = bench.save()
    work.editor.edit_recipe({"C": 9.0}, "change C")
    mine = work.editor.document
    work.editor.open(from_sample(Sample("xor")))
    for cost in range(MAX_STEPS + 5):
        work.editor.edit_recipe({"C": 2.0 + cost}, "change C")
    bench.save("other")
    work.editor.open(empty_drawing())
    assert mine not in work.editor.history.documents
    (piece,) = work.saving.unsaved()
    work.resume(piece)
    assert (work.editor.document, work.saving.path) == (mine, path)
    bench.save()
    assert (bench.unsaved, bench.copies()) == ([], [])


def test_work_that_only_redo_held_outlives_an_edit(bench):
    work = bench.work
    work.editor.open(from_sample(Sample("xor", size=30)))
    bench.erase_one()
    work.editor.undo()
    work.editor.undo()
    bench.erase_one()
    assert bench.copies() == [29, 159]


def test_undoing_past_saved_work_leaves_nothing_to_save(bench):
    bench.work.editor.open(from_sample(Sample("xor")))
    bench.erase_one()
    bench.save()
    bench.work.editor.undo()
    bench.work.editor.undo()
    assert bench.unsaved == []


def test_work_that_is_left_while_it_is_written_counts_as_saved(bench):
    bench.erase_one()
    bench.work.saving.save(bench.folder / "mine.svmstudio")
    bench.work.editor.open(empty_drawing())
    bench.settle()
    assert bench.unsaved == []


def test_every_save_is_written_however_many_follow_it_at_once(bench):
    sizes = {}
    for name in "abcd":
        sizes[path := bench.folder / f"{name}.svmstudio"] = bench.erase_one()
        bench.work.saving.save(path)
    bench.settle()
    assert {path: len(read_project(path).document.dataset) for path in sizes} == sizes
    assert (bench.work.saving.path, bench.unsaved) == (path, [])


def test_a_copy_is_written_once_while_its_work_rests(bench):
    bench.erase_one()
    bench.paste()
    bench.copies()
    (copy,) = bench.folder.glob("svmstudio/recovery/*.svmstudio")
    before = copy.stat()
    bench.erase_one()
    assert bench.copies() == [39, 159]
    assert (copy.stat().st_ino, copy.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_a_notice_stands_while_no_copy_can_be_written(bench):
    (obstacle := bench.folder / "svmstudio").write_text("in the way")
    bench.erase_one()
    assert bench.copies() == []
    assert "no_recovery" in [notice.code for notice in bench.work.events.notices]
    obstacle.unlink()
    assert bench.copies() == [159]
    assert "no_recovery" not in [notice.code for notice in bench.work.events.notices]


def test_trying_settings_on_samples_and_lessons_leaves_nothing_to_save(bench):
    work = bench.work
    for name in SHAPES:
        work.editor.edit_recipe({"C": work.editor.recipe.learner.C + 1}, "change C")
        work.editor.open(from_sample(Sample(name), work.editor.document))
    bench.open(lesson_file("soft-margin"))
    for _ in range(8):
        work.editor.edit_recipe({"tol": 0.01}, "change the tolerance")
        work.teaching.turn(1)
        bench.settle()
    assert (bench.unsaved, bench.copies()) == ([], [])


def test_the_settings_of_a_table_are_work_and_follow_it_to_another_label(bench):
    bench.paste()
    bench.work.editor.edit_recipe({"C": 9.0}, "change C")
    bench.relabel()
    bench.work.editor.open(empty_drawing())
    (piece,) = bench.work.saving.unsaved()
    document = piece.state.document
    assert (document.recipe.learner.C, document.dataset.label_name) == (9, "kind")


def test_another_label_keeps_the_edits_that_it_drops(bench):
    bench.paste()
    bench.erase_one()
    bench.relabel()
    assert 39 in bench.copies()


def test_settings_that_followed_the_label_are_kept_when_earlier_work_on_the_table_resumes(bench):
    work = bench.work
    bench.paste()
    bench.erase_one()
    bench.relabel()
    work.editor.edit_recipe({"C": 9.0}, "change C")
    work.opening.choose_label("y")
    bench.settle()
    (edited,) = work.saving.left_behind
    work.resume(edited)
    assert [piece.state.document.recipe.learner.C for piece in work.saving.unsaved()] == [1, 9]


def test_undoing_another_label_leaves_the_settings_to_be_saved_once(bench):
    bench.paste()
    bench.work.editor.edit_recipe({"C": 9.0}, "change C")
    bench.relabel()
    bench.work.editor.undo()
    (piece,) = bench.work.saving.unsaved()
    assert piece.state.document.dataset.label_name == "y"


@pytest.mark.parametrize("reopened", [False, True])
def test_another_label_does_not_save_over_the_edits_that_it_drops(bench, reopened):
    bench.paste()
    bench.erase_one()
    path = bench.save()
    if reopened:
        bench.open(path)
    bench.relabel()
    assert (bench.work.saving.path, bench.unsaved) == (None, ["Pasted cells"])
    bench.work.editor.undo()
    assert (bench.work.saving.path, bench.unsaved) == (path, [])


def test_another_label_does_not_save_over_a_class_that_has_no_rows_yet(bench):
    bench.paste()
    bench.work.editor.edit_data(edits.add_class(bench.work.editor.dataset), "add a class")
    bench.save()
    bench.relabel()
    assert (bench.work.saving.path, bench.unsaved) == (None, ["Pasted cells"])


def test_a_model_changed_on_saved_edits_stays_with_them_under_another_label(bench):
    bench.paste()
    bench.erase_one()
    bench.save()
    bench.work.editor.edit_recipe({"C": 9.0}, "change C")
    bench.relabel()
    assert bench.copies() == [39, 40]


def test_a_project_saved_under_another_label_leaves_nothing_to_save(bench):
    bench.paste()
    bench.save()
    bench.relabel()
    assert bench.unsaved == ["mine.svmstudio"]
    bench.save()
    assert bench.unsaved == []


@pytest.mark.parametrize("known_by", ["opening", "saving"])
def test_a_file_that_has_changed_on_disk_is_not_overwritten(bench, known_by):
    path = bench.save()
    if known_by == "opening":
        bench.open(path)
    write_project(path, Snapshot(from_sample(Sample(size=33))))
    bench.erase_one()
    bench.save()
    assert len(read_project(path).document.dataset) == 33
    assert "has changed mine.svmstudio" in bench.work.events.notices[0].message
    assert bench.unsaved == ["mine.svmstudio"]


@pytest.mark.parametrize("disturb", [Path.touch, Path.unlink])
def test_a_file_that_was_only_touched_or_is_gone_is_saved(bench, disturb):
    disturb(bench.save())
    bench.erase_one()
    assert len(read_project(bench.save()).document.dataset) == 159


def test_a_pin_stays_for_another_seed_and_comes_back_with_undo(bench):
    work, pinned = bench.work, bench.work.editor.document
    work.aids.pin(pinned)
    work.editor.open(from_sample(Sample(seed=2, size=60)))
    assert work.aids.pinned is pinned
    assert len(read_project(bench.save()).pinned.dataset) == 160
    work.editor.open(from_sample(Sample("xor")))
    assert work.aids.pinned is None
    work.editor.undo()
    assert work.aids.pinned is pinned


# Lessons


def test_a_step_keeps_what_was_done_on_it_until_it_is_reset(bench):
    work = bench.work
    bench.open(lesson_file("soft-margin"))
    original = work.editor.document
    bench.erase_one()
    work.editor.edit_recipe({"C": 77.0}, "change C")
    declared_commands()["hulls"].toggle(work.aids)
    mine, aids = work.editor.document, work.aids.chosen
    for way in (1, -1):  # to the next step, and to the lesson before
        for by in (way, -way):
            work.teaching.turn(by)
            bench.settle()
            assert bench.copies() == [len(mine.dataset)]
        assert (work.editor.document, work.aids.chosen) == (mine, aids)
    work.teaching.reset()
    assert (work.editor.document, bench.unsaved) == (original, [])


def test_a_step_keeps_the_sample_that_took_the_place_of_its_own(bench):
    work = bench.work
    bench.open(lesson_file("soft-margin"))
    work.editor.open(mine := from_sample(Sample(seed=8)))
    work.teaching.turn(1)
    work.teaching.turn(-1)
    assert work.editor.document is mine


def test_a_file_keeps_the_work_on_every_step(bench):
    work = bench.work
    bench.open(
        path := Path(shutil.copy(lesson_file("soft-margin"), bench.folder / "mine.svmstudio"))
    )
    left = bench.erase_one()
    work.teaching.go(1)
    work.editor.edit_recipe({"C": 77.0}, "change C")
    work.teaching.go(2)
    work.teaching.go(3)
    assert (work.saving.path, len(bench.unsaved)) == (path, 1)
    assert read_project(bench.save()).step_work.keys() == {0, 1}
    assert bench.unsaved == []
    for _ in range(2):  # The second time, the work was saved again without being looked at.
        bench.open(path)
        bench.save()
    work.teaching.go(1)
    assert work.editor.recipe.learner.C == 77
    work.teaching.go(0)
    assert (work.saving.path, len(work.editor.dataset), bench.unsaved) == (path, left, [])
    work.teaching.reset()
    work.teaching.go(1)
    assert 0 not in read_project(bench.save()).step_work


def test_a_students_file_of_version_1_opens_with_its_work_and_can_take_more(bench):
    work = bench.work
    bench.open(Path(__file__).parent / "projects/version-1-student.svmstudio")
    assert not any(step.markdown for step in work.teaching.course.lesson.steps)
    work.teaching.go(1)
    bench.open(bench.save())
    work.teaching.go(0)
    assert (len(work.editor.dataset), work.editor.recipe.learner.C, bench.unsaved) == (11, 7, [])


def test_undo_out_of_a_lesson_saves_to_the_project_again(bench):
    path = bench.save()
    bench.open(lesson_file("soft-margin"))
    bench.work.editor.undo()
    assert (bench.work.teaching.course, bench.work.saving.path) == (None, path)


def test_a_lesson_saves_the_drawing_that_it_was_made_of(bench):
    bench.erase_one()
    Authoring(bench.work.editor, bench.work.saving, bench.work.teaching).begin()
    assert bench.unsaved == ["New lesson"]
    bench.save()
    assert bench.unsaved == []


def test_the_work_on_a_replaced_step_resumes_as_work_of_its_own(bench):
    work = bench.work
    bench.paste()
    (authoring := Authoring(work.editor, work.saving, work.teaching)).begin()
    work.editor.edit_recipe({"C": 9.0}, "change C")
    work.editor.open(from_sample(Sample("xor")))
    authoring.keep_picture()
    (orphan,) = work.saving.left_behind
    work.resume(orphan)
    assert (work.teaching.course, work.saving.modified) == (None, True)
    work.editor.open(empty_drawing())
    assert 9 in [piece.state.document.recipe.learner.C for piece in work.saving.unsaved()]


def test_a_drawing_that_its_lesson_has_dropped_is_unsaved_again(bench):
    bench.erase_one()
    (authoring := Authoring(bench.work.editor, bench.work.saving, bench.work.teaching)).begin()
    bench.work.editor.open(from_sample(Sample("xor")))
    authoring.keep_picture()
    assert bench.unsaved == ["New lesson", "Moons"]


@pytest.mark.parametrize(
    "order",
    [
        "1 begin words 2 add words 3 add words",
        "1 begin words add 2 words add 3 words",
        "1 begin words add words 2 add words 3",
        "begin 1 words add 2 words add 3 words",
    ],
)
def test_each_step_has_its_own_picture_in_whichever_order_it_is_made(bench, order):
    work, authoring = (
        bench.work,
        Authoring(bench.work.editor, bench.work.saving, bench.work.teaching),
    )
    acts = {"begin": authoring.begin, "add": authoring.add_step}
    acts["words"] = lambda: authoring.revise(text="Look.")
    for word in order.split():
        if word in acts:
            acts[word]()
        else:
            work.editor.edit(
                replace(
                    work.editor.document, recipe=work.editor.recipe.changed(C=10.0 * int(word))
                ),
                "C",
            )
    authoring.finish_step()
    steps = read_project(bench.save()).lesson.steps
    assert [(s.state.document.recipe.learner.C, s.text) for s in steps] == [
        (cost, "Look.") for cost in (10, 20, 30)
    ]
    assert bench.unsaved == []
    work.teaching.go(0)
    assert work.editor.recipe.learner.C == 10
