"""Writing files so that a full disk or a kill leaves the old ones whole."""

import os
import secrets
import shutil
import sys
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from svmstudio.core.errors import SVMStudioError

# Pieces let a large file be written without being held in memory.
Content = bytes | Iterable[bytes]
_DRAFT = ".svmstudio-"
_ABANDONED_SECONDS = 24 * 3600


def write_atomically(path: str | Path, content: Content) -> None:
    """Afterwards the file has all of `content`, or is as it was. Raises SVMStudioError."""
    write_together({Path(path): content})


def write_together(files: Mapping[Path, Content], *, as_one: bool = False) -> None:
    """No file is replaced until all are on the disk: only the renames can be interrupted.

    `as_one` is for files that are wrong beside older ones. The old files are then moved aside, the
    first file first, and it is the last to arrive: whenever it is there, the others match it.
    """
    drafts: dict[Path, Path] = {}
    earlier: list[Path] = []
    path, aside = Path(), f".earlier-{secrets.token_hex(3)}"
    try:
        for path, content in files.items():
            _remove_abandoned_drafts(path)  # First, since they may be what fills the disk.
            require_writable(path)
            if path.exists() and not path.is_file():
                _write(path, "wb", content)  # A pipe or a device must not be renamed over.
                continue
            drafts[path] = draft = _draft_for(path)
            _write(draft, "xb", content)
            with suppress(OSError):  # There may be no old file, or no permissions on this disk.
                shutil.copymode(path, draft)
        with ExitStack() as undo:
            for path in drafts if as_one and len(drafts) > 1 else ():
                if (real := Path(os.path.realpath(path))).exists():
                    earlier.append(real.rename(f"{real}{aside}"))
                    undo.callback(earlier[-1].replace, real)
                else:
                    undo.callback(real.unlink, missing_ok=True)
            for path, draft in reversed(drafts.items()):
                draft.replace(os.path.realpath(path))
            undo.pop_all()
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
    for old in earlier:
        with suppress(OSError):
            old.unlink()


def require_writable(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse a destination that cannot work, or is one of `inputs`. Call it before long work."""
    try:
        if not path.parent.is_dir():
            raise SVMStudioError(f"Cannot write {path}: there is no folder {path.parent}.")
        if path.is_dir():
            raise SVMStudioError(f"Cannot write {path}: it is a folder.")
        if path.exists():
            if any(each and each.exists() and path.samefile(each) for each in inputs):
                raise SVMStudioError(f"Will not write over {path}, which is an input.")
            if not os.access(path, os.W_OK):  # A rename would get past the protection.
                raise SVMStudioError(f"Cannot write {path}: it is read-only.")
        if path.is_file() or not path.exists():
            # Only trying tells: permissions say nothing of a read-only disk or of Windows' rules.
            draft = _draft_for(path)
            draft.touch(exist_ok=False)
            draft.unlink()
    except OSError as error:
        raise SVMStudioError(f"Cannot write {path}: {error.strerror or error}.") from None


def is_same_file(first: Path, second: Path) -> bool:
    """Whether writing one replaces the other. Neither need exist yet."""
    if os.path.exists(first) and os.path.exists(second):  # noqa: PTH110 (it never raises)
        return first.is_file() and first.samefile(second)
    one, other = os.path.realpath(first), os.path.realpath(second)
    ignores_case = sys.platform in ("win32", "darwin")
    return one.casefold() == other.casefold() if ignores_case else one == other


def _draft_for(path: Path) -> Path:
    """Its name has eight digits for the file, and eight for this attempt."""
    real = Path(os.path.realpath(path))
    return real.parent / f"{_DRAFT}{zlib.crc32(os.fsencode(real.name)):08x}{secrets.token_hex(4)}"


def _remove_abandoned_drafts(path: Path) -> None:
    """What kills have left: of this file, and of the others once nobody can be writing them."""
    own = _draft_for(path)
    with suppress(OSError):
        for draft in own.parent.glob(_DRAFT + "[0-9a-f]" * 16):
            is_old = time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS
            if is_old or draft.name[:-8] == own.name[:-8]:
                draft.unlink()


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
