import os
from pathlib import Path

import pytest
from hypothesis import settings

from svmstudio.core import notation

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _keep_out_of_the_real_home(tmp_path_factory):
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path_factory.mktemp("config"))  # Qt's file dialogs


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
