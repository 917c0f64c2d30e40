"""The files that were opened or saved last, shared by all windows."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from svmstudio.errors import SVMStudioError
from svmstudio.export.atomic import write_atomically
from svmstudio.workspace.change import Change
from svmstudio.workspace.lanes import Job
from svmstudio.workspace.state_folder import state_folder

if TYPE_CHECKING:
    from svmstudio.workspace.workspace import Workspace

_MOST = 10


class Recent:
    """Where the list cannot be stored, it lasts as long as the window."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._lane = workspace.new_lane("recent files")
        self._unstored: tuple[Path, ...] = ()
        self.paths: tuple[Path, ...] = ()

    def add(self, path: Path) -> None:
        self._unstored = (path.absolute(), *self._unstored)
        self.refresh()

    def refresh(self) -> None:
        added, known = self._unstored, self.paths

        def merge(job: Job) -> None:
            paths = tuple(dict.fromkeys((*added, *_stored(), *known)))[:_MOST]
            if added:
                with suppress(OSError, SVMStudioError):
                    _file().parent.mkdir(0o700, parents=True, exist_ok=True)
                    write_atomically(_file(), json.dumps(list(map(str, paths))).encode())
            job.deliver(show, paths)

        def show(paths: tuple[Path, ...]) -> None:
            if self._unstored is added:
                self._unstored = ()
            self.paths = paths
            self._workspace.emit(Change.PROJECT)

        self._lane.submit(merge, self._workspace.report)


def _file() -> Path:
    return state_folder() / "recent.json"


def _stored() -> list[Path]:
    try:
        return [Path(name) for name in json.loads(_file().read_bytes())]
    except (OSError, ValueError, TypeError):
        return []
