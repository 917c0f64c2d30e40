"""A project's file as this window last saw it, so that another's save is not overwritten."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from svmstudio.core.errors import SVMStudioError
from svmstudio.session.project.snapshot import Snapshot
from svmstudio.storage.atomic import write_atomically


class ChangedOnDisk(SVMStudioError):
    """The file is no longer the one that was opened or saved."""


@dataclass(eq=False)
class SavedFile:
    """Without a `digest`, whatever is at `path` may be replaced."""

    path: Path
    digest: bytes | None = None

    def write(self, snapshot: Snapshot, *, overwrite: bool) -> None:
        from svmstudio.session.project.file import checked_content

        content = checked_content(snapshot)
        # After the slow part, which leaves another window the least time to come in between.
        if self.digest and not overwrite and digest_of(self.path) not in (None, self.digest):
            raise ChangedOnDisk(
                f"Nothing was saved: another window or program has changed {self.path.name}."
            )
        write_atomically(self.path, content)
        self.digest = hashlib.sha256(content).digest()


def digest_of(path: Path) -> bytes | None:
    """Of the content, since times are coarse on some disks and are changed by backups."""
    try:
        if not path.is_file():  # Reading a pipe would use its bytes up.
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return None
