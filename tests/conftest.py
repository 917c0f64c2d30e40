import gc
import os
import traceback
from contextlib import contextmanager
from pathlib import Path

# Idle threads of BLAS and OpenMP would spin, on the cores that the other workers need.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

import numpy as np
import pytest
from hypothesis import settings

from svmstudio.core import notation, parallel
from svmstudio.gui.runtime.plain_imports import use_plain_imports
from svmstudio.learners.svm.compiled import compiler, loops

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

WORKER = os.environ.get("PYTEST_XDIST_WORKER")
# So that the workers end together, on short files.
SLOWEST_FIRST = (
    *("gui/publish/test_site", "lessons", "gui", "aids/view", "storage", "estimator", "fuzz"),
    *("analysis", "test_docs", "learners", "cli", "core"),
)


def pytest_configure(config):
    use_plain_imports()  # as in the application
    config.option.loadscopereorder = False  # xdist would begin with the files of the most tests.


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """A window's tests spend a sixth of their time waiting for its timers."""
    return parallel.CORES + 1


def pytest_collection_modifyitems(items):
    def turn(item):
        begins = [item.nodeid.startswith(f"tests/{part}") for part in SLOWEST_FIRST]
        return [*begins, True].index(True)

    if WORKER:
        items.sort(key=turn)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    # In a new checkout one worker makes the byte code for all, while the solver is compiled.
    if WORKER not in (None, "gw0"):
        compiler.compile_now()
    # What imports make lasts, and each later search for garbage would take 0.5 s to go over it.
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session")
def libsvm_files(tmp_path_factory):
    """A folder with wide.svm and kernel.svm, each with a test file .t, and three.svm."""
    folder, rng = tmp_path_factory.mktemp("libsvm"), np.random.default_rng(0)

    def write(name, labels, rows):
        lines = (" ".join([str(y), *row]) for y, row in zip(labels, rows, strict=True))
        (folder / name).write_text("\n".join(lines) + "\n")

    def words(label):
        found = [*rng.integers(1, 20, 5) + 8 * label, *rng.integers(1, 30, 4) * 30_000]
        found.append(rng.integers(1, 10**6))
        return [f"{index}:{rng.uniform(0.2, 1):.3f}" for index in np.unique(found)]

    for name, count, classes in (("wide.svm", 120, 2), ("wide.t", 50, 2), ("three.svm", 90, 3)):
        labels = np.arange(count) % classes
        write(name, labels, map(words, labels))
    points = rng.normal(size=(120, 3))
    labels = (points[:, 0] ** 2 + points[:, 1] + rng.normal(0, 0.4, 120) > 1).astype(int)
    values = np.exp(-0.3 * np.square(points[:, None] - points[:80]).sum(axis=2))
    rows = [
        [f"0:{at + 1 if at < 80 else '?'}", *(f"{j}:{x:.9g}" for j, x in enumerate(row, 1))]
        for at, row in enumerate(values)
    ]
    order = rng.permutation(80)
    write("kernel.svm", labels[order], [rows[at] for at in order])
    write("kernel.t", labels[80:], rows[80:])
    return folder


@pytest.fixture(scope="session", autouse=True)
def _keep_out_of_the_real_home(tmp_path_factory):
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path_factory.mktemp("config"))  # Qt's file dialogs


@pytest.fixture(scope="session", autouse=True)
def _have_the_compiled_loops():
    """Or the method that a test exercises would depend on when the compiler finishes."""
    compiler.compile_now()


@pytest.fixture
def uncompiled():
    """A context as just after installing. It fails if any thread waits for the compiler."""

    @contextmanager
    def context():
        waits = []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(compiler, "is_ready", lambda: False)
            patch.setattr(compiler, "require", lambda _: waits.append(traceback.format_stack()))
            for module in loops.__all__:  # They keep what they have been asked for.
                patch.setattr(getattr(loops, module), "__dict__", {"_module": module})
            yield
        assert not waits, "It waited for the compiler:\n" + "".join(waits[0][-12:])

    return context


@pytest.fixture(autouse=True)
def _leave_the_usual_notation():
    yield
    notation.use("libsvm")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of reference data beside the checkout. CI must have it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        if os.environ.get("SVMSTUDIO_REQUIRE_DATA"):
            pytest.fail(f"the reference data is missing from {folder}")
        pytest.skip("the reference data in ../shared/data is absent")
    return folder


@pytest.fixture
def few_rivals(monkeypatch):
    """A report compares its model with these alone, as all the classifiers take a while."""
    from svmstudio.session.pages import comparing

    few = {name: comparing.LEARNERS[name] for name in ("logistic", "lda")}
    monkeypatch.setattr(comparing, "LEARNERS", few)
