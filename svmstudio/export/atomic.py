"""Writing files so that a full disk or a kill leaves the old ones whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from svmstudio.errors import SVMStudioError

# Pieces let a large file be written without being held in memory.
Content = bytes | Iterable[bytes]


def write_atomically(path: str | Path, content: Content) -> None:
    """Afterwards the file has all of `content`, or is as it was. Raises SVMStudioError."""
    write_together({Path(path): content})


def write_together(files: Mapping[Path, Content]) -> None:
    """No file is replaced until all are on the disk: only the renames can be interrupted."""
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in files.items():
            require_writable(path)
            if path.exists() and not path.is_file():
                _write(path, "wb", content)  # A pipe or a device must not be renamed over.
                continue
            drafts[path] = draft = path.resolve().with_name(f".svmstudio-{secrets.token_hex(6)}")
            _write(draft, "xb", content)
        for path, draft in drafts.items():
            with suppress(OSError):  # There may be no old file, or no permissions on this disk.
                shutil.copymode(path, draft)
            draft.replace(path.resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SVMStudioError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
    for folder in {draft.parent for draft in drafts.values()}:
        _sync_folder(folder)


def require_writable(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse a destination that cannot work, or is one of `inputs`. Call it before long work."""
    try:
        if not path.parent.is_dir():
            raise SVMStudioError(f"Cannot write {path}: there is no folder {path.parent}.")
        if path.is_dir():
            raise SVMStudioError(f"Cannot write {path}: it is a folder.")
        if not path.exists():
            return
        if any(each and each.exists() and path.samefile(each) for each in inputs):
            raise SVMStudioError(f"Will not write over {path}, which is an input.")
    except OSError as error:
        raise SVMStudioError(f"Cannot write {path}: {error.strerror or error}.") from None
    if not os.access(path, os.W_OK):  # A rename would get past the protection.
        raise SVMStudioError(f"Cannot write {path}: it is read-only.")


def _write(path: Path, mode: str, content: Content) -> None:
    with path.open(mode) as file:
        file.writelines([content] if isinstance(content, bytes) else content)
        file.flush()
        if path.is_file():
            os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    """Makes the rename outlast a power cut, on the systems that allow it."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
