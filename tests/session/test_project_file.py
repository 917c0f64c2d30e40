import io
import json
import math
import os
import random
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from svmstudio.analysis.search import Plan, dropping, search, widen
from svmstudio.analysis.search.kernel_ranking import Entry
from svmstudio.analysis.search.remarks import remarks
from svmstudio.analysis.search.table import as_csv
from svmstudio.analysis.validation import TestRows
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.read.files import read_file, read_text
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table import edits
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.session.document import empty_drawing, from_sample, from_table
from svmstudio.session.geometry.view import Look
from svmstudio.session.project.file import (
    DATA_NAME,
    decode_project,
    encode_project,
    read_project,
    write_project,
)
from svmstudio.session.project.snapshot import INDEX_NAME, Snapshot, is_project
from svmstudio.session.views.viewing import Lens
from svmstudio.storage.model.saved import SavedModel
from tests.data.read.trees import typed_rows

# Never write this file again: it stands for the projects that users have saved.
VERSION_1 = Path(__file__).parent / "projects" / "version-1.svmstudio"
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs signals and limits")


def table_text():
    rows = [
        f"00{i},{'' if i == 3 else f'{i / 7:.3f}'},{1_700_000_000 + i * i % 23},"
        f"{'abc'[i % 3]},2024-01-{i % 28 + 1:02},{'=1+1' if i < 15 else 'nö'}"
        for i in range(30)
    ]
    return 'code,"<b>""size""",moment,kind,day,class\n' + "\n".join(rows)


def full_snapshot():
    document = from_table(read_text(table_text()), "parts.csv")
    document = document.with_dataset(edits.delete_rows(document.dataset, np.array([5, 29])))
    recipe = svm_recipe(scale="standard", C=math.inf, gamma=0.1 + 0.2, class_weight=(("nö", 2.5),))
    document = replace(document, recipe=recipe).with_validation(
        folds=3, test=TestRows("two", np.array([0, 20]))
    )
    plan = Plan({"C": (0.1, 10.0), "gamma": (0.1, 1.0)}, refine=False)
    result = search(document.training, recipe, Task(), plan=plan, validation=document.validation)
    lens = Lens("slice", ("moment", "kind"), {'<b>"size"': math.nan}, 3)
    look = Look(frozenset({"margins"}), ((1.7e9, 1.7e9 + 30), (-1.0, 3.0)))
    ranking = (
        Entry("rbf", "RBF", result.winner.score, result.winner.error, result),
        Entry("sigmoid", "Sigmoid", math.nan, math.nan, problem="It overflows."),
    )
    return Snapshot(document, lens, look, plan, (result, document), (ranking, document))


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return json.loads(archive.read(INDEX_NAME)), archive.read(DATA_NAME)


def archived(index, data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(INDEX_NAME, json.dumps(index))
        archive.writestr(DATA_NAME, data)
    return file.getvalue()


def bits(dataset):
    arrays = [dataset.labels, dataset.weights, dataset.row_ids]
    arrays += [column.values for column in dataset.columns]
    names = [(column.name, column.kind, column.levels) for column in dataset.columns]
    return [a.tobytes() for a in arrays], names, dataset.classes, dataset.next_id


def test_everything_comes_back_to_the_bit():
    saved = full_snapshot()
    content = encode_project(saved)
    opened = decode_project(content, "p")
    before, after = saved.document, opened.document
    assert bits(after.dataset) == bits(before.dataset)
    assert (after.recipe, opened.plan, opened.look) == (before.recipe, saved.plan, saved.look)
    assert opened.search[0].cells == saved.search[0].cells
    assert opened.search[1].dataset is after.dataset
    for one, other in zip(opened.search[0].study.splits, saved.search[0].study.splits, strict=True):
        assert [part.tolist() for part in one] == [part.tolist() for part in other]
    assert typed_rows(after.source.table) == typed_rows(before.source.table)
    assert after.source.table.notices == before.source.table.notices
    relabelled = (document.source.table.with_label("kind") for document in (before, after))
    assert len({repr(bits(table.dataset())) for table in relabelled}) == 1
    assert encode_project(opened) == content


def test_a_map_of_earlier_rows_stays_apart_from_the_present_ones():
    saved = full_snapshot()
    edited = saved.document.with_validation(test=TestRows("file", table=saved.document.dataset))
    opened = decode_project(encode_project(replace(saved, document=edited)), "p")
    assert opened.search[1].test.held_out.tolist() == [0, 20]
    assert bits(opened.document.test.table) == bits(saved.document.dataset)


@pytest.mark.parametrize("document", [empty_drawing(), from_sample(Sample("blobs", classes=5))])
def test_drawings_come_back(document):
    opened = decode_project(encode_project(Snapshot(document)), "p").document
    assert bits(opened.dataset) == bits(document.dataset)
    assert opened.source.sample == document.source.sample


def test_every_untidy_table_comes_back(shared_data):
    kept = 0
    for path in (path for path in (shared_data / "untidy").rglob("*") if path.is_file()):
        try:
            document = from_table(read_file(path), path.name)
        except SVMStudioError:
            continue
        opened = decode_project(encode_project(Snapshot(document)), path.name).document
        assert bits(opened.dataset) == bits(document.dataset), path.name
        assert opened.source.table.options == document.source.table.options, path.name
        kept += 1
    assert kept >= 5


def test_version_1_opens_for_good():
    opened = read_project(VERSION_1)
    document, (result, _) = opened.document, opened.search
    assert document.dataset.classes == ("=1+1", "nö")
    assert document.dataset.row_ids.tolist() == [*range(5), *range(6, 29)]
    assert document.dataset.next_id == 30
    assert np.isnan(document.dataset.column('<b>"size"').values[3])
    assert (document.recipe.learner.C, document.recipe.learner.gamma) == (math.inf, 0.1 + 0.2)
    assert document.source.table.cell(7, 0) == "007"
    assert document.source.table.is_date(4)
    assert document.test.held_out.tolist() == [0, 20]
    assert (opened.lens.axes, opened.look.hidden) == (("moment", "kind"), {"margins"})
    assert set(result.by_setting) == {(c, g) for c in (0.1, 10) for g in (0.1, 1)}
    assert [entry.problem for entry in opened.comparison[0]] == [None, "It overflows."]
    assert fit(document.training, document.recipe).training_error == 0
    assert len(widen(result, Task()).cells) >= len(result.cells)


def test_later_additions_are_passed_over_and_a_later_version_is_refused():
    index, data = members(VERSION_1.read_bytes())
    index["steps"] = index["state"]["view"]["ghosts"] = [{"text": "later"}]
    assert len(decode_project(archived(index, data), "p").document.dataset) == 28
    with pytest.raises(SVMStudioError, match=r"^p was saved by a newer SVM Studio, in format 3"):
        decode_project(archived({**index, "version": 3, "state": 7}, data), "p")


def test_a_project_is_known_by_its_content(tmp_path):
    write_project(tmp_path / "work.csv", Snapshot(empty_drawing()))
    (tmp_path / "table.csv").write_text(table_text(), encoding="utf-8")
    assert [is_project(tmp_path / n) for n in ("work.csv", "table.csv", "x")] == [
        True,
        False,
        False,
    ]


def test_damage_is_refused_or_changes_nothing():
    content, dice, refused = VERSION_1.read_bytes(), random.Random(1), 0
    whole = encode_project(decode_project(content, "p"))
    for _ in range(600):
        broken, place = bytearray(content), dice.randrange(len(content))
        end = dice.choice([place + 1, place + 1, place + 9, len(content)])
        broken[place:end] = dice.randbytes(dice.choice([0, 1, 1, 1]))
        try:
            opened = decode_project(bytes(broken), "p")
        except SVMStudioError:
            refused += 1
        else:
            assert encode_project(opened) == whole
    assert refused > 500


def places_in(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places_in(node[key])


@pytest.mark.parametrize("header", ['" a ","b\nc",class', "a,b,class\ncm,kg,"])
def test_a_model_from_a_reopened_project_reads_files_as_one_from_the_table_does(header):
    rows = (f"{'?' if i == 3 else i * i % 7 / 2},{i % 5}.5,{'xy'[i % 2]}" for i in range(30))
    document = from_table(read_text("\n".join([header, *rows])), "table.csv")
    reopened = decode_project(encode_project(Snapshot(document)), "project").document
    before, after = (
        SavedModel.of(fit(each.dataset, each.recipe), "class", each.source.table).reading
        for each in (document, reopened)
    )
    assert before.spellings
    assert before.typed_header or before.header_rows
    assert after == before


def searched_with(name, listed):
    document = from_sample(Sample()).with_validation(folds=2)
    document, plan = replace(document, recipe=Recipe(LEARNERS[name]())), Plan(listed, refine=False)
    result = search(document.dataset, document.recipe, plan=plan, validation=document.validation)
    return Snapshot(document, plan=plan, search=(result, document))


@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("tree", {"max_depth": (2, None), "min_samples_leaf": (1, 5)}),
        ("knn", {"n_neighbors": (1, 500)}),
        ("logistic", {}),
        ("mlp", {"hidden_layer_sizes": (2, (2, 2)), "alpha": (0.0,)}),
    ],
)
def test_the_search_of_another_learner_is_kept_in_version_2(name, listed):
    saved = searched_with(name, listed)
    content = encode_project(saved)
    opened = decode_project(content, "p")
    before, after = saved.search[0], opened.search[0]
    assert (members(content)[0]["version"], opened.plan) == (2, saved.plan)
    assert (after.grids, as_csv(after)) == (before.grids, as_csv(before))
    assert after.open_edges == before.open_edges
    assert encode_project(opened) == content


def test_dropped_cells_are_kept_in_version_2(monkeypatch):
    monkeypatch.setattr(dropping, "LARGE_ROWS", 100)
    saved = searched_with("svm", {"C": (1.0, 10.0), "gamma": (1.0, 1e5, 1e6, 1e7)})
    saved = replace(saved, plan=Plan(drop=False))
    content = encode_project(saved)
    opened = decode_project(content, "p")
    assert (members(content)[0]["version"], opened.plan) == (2, saved.plan)
    assert opened.search[0].dropped == saved.search[0].dropped != set()
    assert as_csv(opened.search[0]) == as_csv(saved.search[0])


def test_nonsense_in_another_learners_search_is_refused_or_can_be_used():
    content, dice = (
        encode_project(searched_with("tree", {"max_depth": (2, None)})),
        random.Random(3),
    )
    for _ in range(300):
        index, data = members(content)
        found = index["state"]["search"]["map"]
        node, key = dice.choice(
            list(places_in([found["first"], found["grids"], found["cells"][0]]))
        )
        node[key] = dice.choice([None, True, -1, 3, 2.5, "sqrt", [], {}, [4, 1], {"seed": [1]}])
        with suppress(SVMStudioError):
            result = decode_project(archived(index, data), "p").search[0]
            assert len(as_csv(result).splitlines()) == len(result.cells) + 1
            remarks(result)
