"""All that a project keeps, as the application holds it."""

from dataclasses import dataclass, field
from pathlib import Path

from svmstudio.learn.search import Plan, SearchResult
from svmstudio.workspace.document import Document
from svmstudio.workspace.view import Look
from svmstudio.workspace.viewing import Lens

SUFFIX = ".svmstudio"
INDEX_NAME = "svmstudio-project.json"
# Where a zip archive has the name of its first member.
_NAME_OFFSET = 30


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`search` is a map, with the Document that it was made on."""

    document: Document
    lens: Lens = field(default_factory=Lens)
    look: Look = field(default_factory=Look)
    plan: Plan = field(default_factory=Plan)
    group: str | None = None
    search: tuple[SearchResult, Document] | None = None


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
