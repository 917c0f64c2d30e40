"""For each parser, a function that spoils a sound input, reads it and checks what it gives."""

import gzip
import io
import json
import re
import zipfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import svmstudio
from svmstudio.data.read.files import read_file, read_like, read_text
from svmstudio.data.read.options import LabelFile, ReadOptions
from svmstudio.data.read.subjects import find_subjects
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.question import Condition, Question, parse_cuts
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.session.document import from_table
from svmstudio.session.project.file import decode_project, encode_project
from svmstudio.session.project.snapshot import Snapshot
from svmstudio.storage.model.file import decode_model, encode_model
from svmstudio.storage.model.loaded import LoadedModel
from svmstudio.storage.model.saved import SavedModel
from tests.data.read.test_files import ARFF, CSV, LIBSVM, SHEET, workbook, zipped
from tests.data.read.test_plain_rows import untidy_text
from tests.fuzz import damage
from tests.session.test_project_file import VERSION_1, archived, full_snapshot, members
from tests.storage.test_model_file import EXPECTED

MIXED = "id,age,sold,region,price,class\n" + "".join(
    f"{i},{18 + i * 7 % 40},2024-0{i % 9 + 1}-1{i % 7},{region},{i / 7:.2f},{i % 2}\n"
    for i, region in enumerate(["EU", "NA", "7"] * 4)
)
TABLES = [
    *(CSV, MIXED.encode(), gzip.compress(CSV, mtime=0), zipped({"t.csv": CSV})),
    CSV.decode().encode("utf-16"),
    'Title\n\nid;day;"a b";class\n1;01.02.2024;1,5;é\n2;13.02.2024;NA;b\n'.encode(),
    b"w\th\tsample_weight\ttree\nc\tc\tc\td\n\t\tweight\tclass\n1\t$2\t1\toak\n3\t(4)\t2\telm\n",
    b"leaf,,stem,\nw,h,w,tree\n(m),(cm),,\n1 kg,2%,3,oak\n4 kg,5%,9999,elm\nTotal,7,9,\n",
    b"| a | class |\n|---|---|\n| 1 | x |\n| 2 | y |\n",
]
DATED_ARFF = b"""@relation r
@attribute day date "dd MMM yyyy hh:mm a Z"
@attribute note string
@attribute class {a, b}
@data
"01 Feb 2024 09:30 PM +0100", 'x\\ty', a
"13 Mar 1999 12:00 AM GMT", '?', b
"""
SPARSE = b"1 1:0.5 900000:2\n-1 2:1 7:-3\n1 5:1\n-1 1:-1 2:2\n"
KERNEL = b"1 0:1 1:4 2:1 3:0\n-1 0:2 1:1 2:3 3:1\n1 0:3 1:0 2:1 3:2\n"
OPTIONS = [
    *[{}] * 12,
    *({"header": True}, {"header": False}, {"skip_lines": 1}, {"decimal": ","}, {"target": "1"}),
    *({"separator": " "}, {"separator": "'"}, {"encoding": "cp1252"}, {"missing": ("0", "1e999")}),
    *({"kinds": {"1": kind, "3": kind}} for kind in ("number", "category", "text")),
    *({"roles": {"1": "weight"}}, {"question": Question(cuts="median")}),
    *({"format": name} for name in ("delimited", "arff", "libsvm")),
]
KERNELS = [
    *("rbf(gamma=0.5) + 2*poly(degree=2, coef0=1)", "exp(linear) * laplace^2", "thin_plate"),
    *("features(x1, x2, x1*x2, log(1 + x1^2))", "x1, x2^2", "powers(degree=3) + sigmoid"),
    *("K(x, z) = (1 + <x,z>)^2", "exp(-|x-z|^2 / (2 sigma^2)), sigma = 2", "tanh(gamma x·z - c)"),
    *("(x'z + 1)^d", "1 / sqrt(1 + ||x - z||²)", "log(1 + |x-z|)"),
]
WORDS = "rbf linear poly powers exp features log ( ) ( ) + * / ^ - , = gamma x1 x2 x9 2 0 1e300 99"
WORDS += " <x,z> |x-z| x z sqrt tanh d c e sigma degree .5 1e-300"
PARTS = "<x,z> <x,z> |x-z| rbf linear powers x1 gamma 0 1 2 0.5 99 1e300 1e-300"
FORMS = ["{}", "{}", "({}+{})", "({}-{})", "({}*{})", "({}/{})", "({}^{})", "exp({})", "log({})"]
CONDITIONS = [
    ("age", "sold", "region", '"price"', "'2'"),
    ("=", "==", "!=", "!=", "<", "<=", ">", ">="),
    ("18", "2024-07-01", "1/2/24 3:00 pm", "EU", '""', "4.5e1", "'1,5'"),
]
POINTS = np.random.default_rng(0).normal(size=(8, 2))


def table(seeds, dice, folder):
    """Read by itself, as a test file, or as the labels of another."""
    sound, path, way = dice.choice(seeds), folder / "table", dice.random()
    if seeds is TABLES and dice.random() < 0.1:
        sound = untidy_text(dice.random()).encode()
    path.write_bytes(damage.of_bytes(sound, dice))
    if way < 0.15:
        (other := folder / "training").write_bytes(sound)
        check_table(read_like(path, read_file(other)))
    elif way < 0.2:
        labels = LabelFile(str(path), dice.choice([None, "1"]))
        check_table(read_text(MIXED, ReadOptions(labels=labels)))
    else:
        check_table(read_file(path, ReadOptions(**dice.choice(OPTIONS))))


def check_table(table):
    assert len({column.name for column in table.columns}) == len(table.roles)
    for cells, column in zip(table.reading.grid.columns, table.columns, strict=True):
        assert len(list(cells)) == len(column.values) == len(table)
        assert not np.isinf(column.values).any()
    assert len(table.dataset()) == table.kept.sum() > 0
    find_subjects(table)


def sheet(dice, folder):
    """Mostly within the archive, whose checksums would stop all else."""
    content = workbook(data=SHEET)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = dice.choice([*parts, *["xl/worksheets/data.xml"] * 9])
    parts[name] = damage.of_bytes(parts[name], dice)
    spoilt = damage.of_bytes(content, dice) if dice.random() < 0.2 else zipped(parts)
    (folder / "table").write_bytes(spoilt)
    check_table(read_file(folder / "table"))


def stored(**settings):
    frame = read_text(MIXED).reading.grid
    columns = {name: [*cells] for name, cells in zip(frame.header, frame.columns, strict=True)}
    columns |= {"x": POINTS[:6].ravel(), "day": pa.array(range(12), pa.timestamp("s"))}
    columns |= {"part": [{"a": 1, "b": [2]}, None] * 6}
    pq.write_table(pa.table(columns), file := io.BytesIO(), **settings)
    return file.getvalue()


def parquet(dice, folder):
    """In place, since any shift spoils all of its offsets."""
    content = bytearray(stored(compression="none", store_schema=dice.random() < 0.3))
    for _ in range(dice.choice([1, 1, 3])):
        content[dice.randrange(5, len(content))] = dice.choice([0, 1, 255, dice.randrange(256)])
    (folder / "table").write_bytes(content)
    check_table(read_file(folder / "table"))


def kernel(dice, folder):
    text, way = dice.choice(KERNELS), dice.random()
    if way < 0.25:
        text = damage.of_text(text, dice)
    elif way < 0.5:
        text = " ".join(dice.choices(WORDS.split(), k=dice.randint(1, 8)))
    else:
        for _ in range(dice.randint(1, 3)):
            old = dice.choice([*re.finditer(r"<x,z>|rbf|linear|x1|[\d.]+|$", text)])
            new = dice.choice(FORMS).format(*dice.choices([*PARTS.split(), old[0] or "2"], k=2))
            text = text[: old.start()] + new + text[old.end() :]
    result = fit(Dataset.from_points(POINTS, np.arange(8) % 2, "ab"), svm_recipe(kernel=text))
    model = LoadedModel(decode_model(encode_model(SavedModel.of(result, "class"))))
    assert np.isfinite(model.decision_function(POINTS)).all()


def where(dice, folder):
    if dice.random() < 0.2:
        question = Question(cuts=parse_cuts(damage.of_text("20, 30.5", dice)))
        return check_table(read_text(MIXED, ReadOptions(target="age", question=question)))
    parts = [dice.choice(each) for each in CONDITIONS]
    at = dice.choice([0, 1, 2, 2, 2])
    parts[at] = damage.of_text(parts[at], dice) if dice.random() < 0.7 else parts[at]
    condition = Condition.parse(" ".join(parts))
    table = read_text(MIXED, ReadOptions(question=Question((condition,))))
    assert [Condition.parse(str(each)) for each in table.options.question.where] == [
        *table.options.question.where
    ]
    return check_table(table)


@cache
def models():
    """Each file of both versions, with rows for it."""
    kept = [((e["folder"] / f"{e['model']}.json").read_bytes(), e["rows"]) for e in EXPECTED]
    cut = ReadOptions(target="age", question=Question(cuts=(30,)), roles={"class": "ignored"})
    for table, settings, rows in [
        (read_text(SPARSE.decode()), {"scale": "none"}, np.eye(3)),
        (read_text(KERNEL.decode()), {"scale": "none", "kernel": "precomputed"}, np.eye(3)),
        (read_text(MIXED, cut), {"kernel": KERNELS[-1]}, [["EU", 1.5]]),
    ]:
        saved = SavedModel.of(fit(table.dataset(), svm_recipe(**settings)), "y", table)
        kept.append((encode_model(saved), rows))
    return kept


def model(dice, folder):
    content, rows = dice.choice(models())
    if dice.random() < 0.3:
        content = damage.of_bytes(content, dice)
    else:
        damage.of_json(tree := json.loads(content), dice)
        content = json.dumps(tree).encode()
    loaded = LoadedModel(decode_model(content))
    assert np.isfinite(loaded.decision_function(rows)).all()
    assert set(loaded.predict(rows)) <= set(loaded.classes)
    if hasattr(loaded, "predict_proba"):
        np.testing.assert_allclose(loaded.predict_proba(rows).sum(axis=1), 1)


@cache
def projects():
    """Those of both versions. The lessons are many, so the others count several times."""
    lessons = sorted((Path(svmstudio.__file__).parents[1] / "resources" / "lessons").iterdir())
    asked = ReadOptions(question=Question((Condition.parse("age > 20"),)))
    tables = read_text(SPARSE.decode()), read_text(KERNEL.decode()), read_text(MIXED, asked)
    made = [full_snapshot(), *(Snapshot(from_table(each, "rows")) for each in tables)]
    own = [*map(Path.read_bytes, sorted(VERSION_1.parent.iterdir())), *map(encode_project, made)]
    return own * 6 + [path.read_bytes() for path in lessons]


def project(dice, folder):
    index, data = members(dice.choice(projects()))
    if dice.random() < 0.25:
        data = damage.of_numbers(data, dice)
    else:
        damage.of_json(index, dice)
    opened = decode_project(archived(index, data), "p")
    document = opened.document
    assert len(document.training) == len(document.visible.dataset)
    if not document.dataset.stored_column:
        assert opened.lens.slice_of(document).locate(document.dataset).ndim == 2
    decode_project(encode_project(replace(opened, lesson=None, step_work={}, responses={})), "p")


# Each with the number of inputs in a usual run of the tests.
PARSERS = {
    "tables": (partial(table, TABLES), 900),
    "workbooks": (sheet, 250),
    "parquet": (parquet, 100),
    "arff": (partial(table, [ARFF, DATED_ARFF]), 300),
    "libsvm": (partial(table, [LIBSVM, SPARSE, KERNEL]), 300),
    "kernels": (kernel, 500),
    "where": (where, 300),
    "models": (model, 4000),
    "projects": (project, 600),
}
