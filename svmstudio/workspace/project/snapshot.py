"""All that a project keeps, as the application holds it."""

from dataclasses import dataclass, field
from pathlib import Path

from svmstudio.learn.search import Plan, SearchResult
from svmstudio.learn.search.compare import Entry
from svmstudio.workspace.document import Document
from svmstudio.workspace.view import Look
from svmstudio.workspace.viewing import Lens

SUFFIX = ".svmstudio"
INDEX_NAME = "svmstudio-project.json"
# Where a zip archive has the name of its first member.
_NAME_OFFSET = 30

Search = tuple[SearchResult, Document]
Comparison = tuple[tuple[Entry, ...], Document]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`search` is a map and `comparison` a ranking, each with the Document that it was made on."""

    document: Document
    lens: Lens = field(default_factory=Lens)
    look: Look = field(default_factory=Look)
    plan: Plan = field(default_factory=Plan)
    group: str | None = None
    search: Search | None = None
    comparison: Comparison | None = None


def is_project(path: Path) -> bool:
    """By its ending, or else by its first bytes."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        if not path.is_file():  # Looking into a pipe would use its bytes up.
            return False
        with path.open("rb") as file:
            return file.read(_NAME_OFFSET + len(INDEX_NAME))[_NAME_OFFSET:] == INDEX_NAME.encode()
    except OSError:
        return False
