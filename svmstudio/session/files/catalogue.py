"""The lessons that come with the application."""

import json
import zipfile
from functools import cache
from pathlib import Path

from svmstudio.core.resources import RESOURCES
from svmstudio.session.project.snapshot import INDEX_NAME, SUFFIX

FOLDER = RESOURCES / "lessons"
# By the number of the first lesson of each. Those before them stand alone.
_PARTS = {2: "The margin", 6: "The optimisation", 9: "Kernels", 15: "In practice"}


@cache
def shipped_lessons() -> tuple[Path, ...]:
    """In teaching order."""
    return tuple(sorted(FOLDER.glob(f"*{SUFFIX}")))


def number_of(path: Path) -> int:
    return int(path.name[:2])


def part_of(path: Path) -> str:
    """The title of the part of the chapter that a shipped lesson is in, if any."""
    return _PARTS.get(max((first for first in _PARTS if first <= number_of(path)), default=0), "")


def is_shipped(path: Path) -> bool:
    return path.resolve().parent == FOLDER


@cache
def title_of(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        return str(json.loads(archive.read(INDEX_NAME))["lesson"]["title"])
