from pathlib import Path

import pytest


@pytest.fixture
def checkout(monkeypatch):
    """Also lets the app's build modules be imported, as its spec does."""
    root = Path(__file__).resolve().parents[2]
    monkeypatch.syspath_prepend(root / "packaging")
    return root
