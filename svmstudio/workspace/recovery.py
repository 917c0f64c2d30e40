"""A spare copy of unsaved work, and the copies that crashed windows have left."""

import secrets
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING

from svmstudio.errors import SVMStudioError
from svmstudio.workspace.change import Change
from svmstudio.workspace.lanes import Job, Lane, Post
from svmstudio.workspace.project.snapshot import SUFFIX, Snapshot
from svmstudio.workspace.state_folder import state_folder

if TYPE_CHECKING:
    from svmstudio.workspace.workspace import Workspace

_LEAST_SECONDS, _MOST_SECONDS, _CELLS_A_SECOND = 3, 120, 50_000


class Copy:
    """A file that belongs to whoever holds its lock, which the system lifts when a process dies."""

    def __init__(self, path: Path) -> None:
        """Raises OSError if another window has it."""
        self.path = path
        self._lock = path.with_suffix(".lock").open("ab")
        try:
            _lock(self._lock)
        except OSError:
            self._lock.close()
            raise

    def release(self) -> None:
        self._lock.close()

    def delete(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
        self.release()
        with suppress(OSError):
            self.path.with_suffix(".lock").unlink()


def _lock(file: IO[bytes]) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


class Recovery:
    """`found` is a crashed window's copy with its time. Without a folder, nothing is kept."""

    def __init__(self, workspace: "Workspace", post: Post) -> None:
        self._workspace = workspace
        self.found: tuple[Copy, datetime] | None = None
        self._finding = workspace.new_lane("recovering")
        # Not the Workspace's: closing that must not cancel the last word on the copy.
        self._keeping = Lane("autosave", post)
        self._own: list[Copy] = []  # that lane's alone
        # Every job is given all of these, since a job that waits may be replaced.
        self._restored: tuple[Copy, ...] = ()

    @property
    def busy(self) -> bool:
        return self._keeping.busy

    @property
    def delay(self) -> float:
        """The seconds from a change to its copy: more for a table that is slow to write."""
        dataset = self._workspace.dataset
        cells = len(dataset) * len(dataset.columns)
        return min(_LEAST_SECONDS + cells / _CELLS_A_SECOND, _MOST_SECONDS)

    def keep(self) -> None:
        """Bring the copies in line with the work. Saved work needs none."""
        self._keep(self._workspace.saving.unsaved())

    def close(self, *, discard: bool) -> None:
        """A copy that was offered and not answered is offered again next time."""
        if discard:
            self._keep([])
        else:
            self.keep()
        if self.found:
            self.found[0].release()

    def join(self, timeout: float | None) -> bool:
        return self._keeping.join(timeout)

    def look(self) -> None:
        self._move_on(lambda: None)

    def discard(self) -> None:
        if self.found:
            self._move_on(self.found[0].delete)

    def restore(self) -> None:
        if self.found is None:
            return
        copy, workspace = self.found[0], self._workspace

        def read(task: object) -> Snapshot:
            from svmstudio.workspace.project.file import read_project

            return read_project(copy.path)

        def finish(snapshot: Snapshot) -> None:
            workspace.saving.restore(snapshot, None)
            self._restored += (copy,)
            self.look()

        workspace.opening.batch.start("Restoring unsaved work", read, finish)

    def _keep(self, snapshots: list[Snapshot]) -> None:
        restored = self._restored
        self._keeping.submit(lambda job: self._write(snapshots, restored), self._workspace.report)

    def _move_on(self, first: Callable[[], None]) -> None:
        def find(job: Job) -> None:
            first()
            job.deliver(self._offer, _newest_abandoned())

        self._offer(None)
        self._finding.submit(find, self._workspace.report)

    def _offer(self, found: tuple[Copy, datetime] | None) -> None:
        self.found = found
        self._workspace.emit(Change.PROJECT)

    # On the worker

    def _write(self, snapshots: list[Snapshot], restored: tuple[Copy, ...]) -> None:
        """The copies that work was restored from go only once this window's own are written."""
        written = 0
        for place, snapshot in enumerate(snapshots):
            from svmstudio.workspace.project.file import write_project

            with suppress(OSError, SVMStudioError):
                while place >= len(self._own):
                    _folder().mkdir(0o700, parents=True, exist_ok=True)
                    self._own.append(Copy(_folder() / f"{secrets.token_hex(8)}{SUFFIX}"))
                write_project(self._own[place].path, snapshot)
                written += 1
        while len(self._own) > len(snapshots):
            self._own.pop().delete()
        if written == len(snapshots):
            for copy in restored:
                copy.delete()


def _folder() -> Path:
    return state_folder() / "recovery"


def _newest_abandoned() -> tuple[Copy, datetime] | None:
    dated = []
    with suppress(OSError):
        for path in _folder().glob(f"*{SUFFIX}"):
            with suppress(OSError):  # Its window may have just removed it.
                dated.append((path.stat().st_mtime, path))
    for moment, path in sorted(dated, reverse=True):
        with suppress(OSError):
            copy = Copy(path)
            if path.exists():
                return copy, datetime.fromtimestamp(moment)
            copy.delete()
    return None
