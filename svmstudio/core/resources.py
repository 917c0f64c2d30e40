"""Where the icons, the lessons and the manual are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def _folder(name: str) -> Path:
    """A wheel holds it inside the package, a checkout beside it."""
    return next(path for path in (_PACKAGE / f"_{name}", _PACKAGE.parent / name) if path.is_dir())


RESOURCES, DOCS = _folder("resources"), _folder("docs")
