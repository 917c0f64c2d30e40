"""A file's bytes, unpacked on the fly, which can be gone through more than once."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Self, cast

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import listing, reason_of
from svmstudio.core.tasks import Task
from svmstudio.data.read import limits

BLOCK_BYTES = 1 << 18
ZIP_MAGIC = b"PK\x03\x04"
OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
# zipfile raises RuntimeError for a password, and ValueError for a bad offset.
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError, ValueError)


@dataclass(frozen=True)
class Source:
    """`size` is the unpacked length in bytes."""

    open: Callable[[], IO[bytes]]
    size: int
    task: Task
    is_workbook: bool = False

    @classmethod
    def of_bytes(cls, content: bytes, task: Task) -> Self:
        limits.check_bytes(len(content))
        return cls(lambda: io.BytesIO(content), len(content), task)

    @classmethod
    def of_path(cls, path: Path, task: Task) -> "Source":
        if path.is_dir():
            raise SVMStudioError(f"{str(path)!r} is a folder, not a file.")
        if path.is_file():
            source = cls(lambda: path.open("rb"), path.stat().st_size, task)
        else:  # A pipe can be read only once.
            source = cls.of_bytes(b"".join(cls(lambda: path.open("rb"), 0, task).blocks()), task)
        limits.check_bytes(source.size)
        return _unpacked(source)

    def head(self, size: int) -> bytes:
        with _plain_errors(), self.open() as stream:
            return stream.read(size)

    def blocks(self) -> Iterator[bytes]:
        total = 0
        with _plain_errors(), self.open() as stream:
            while block := stream.read(BLOCK_BYTES):
                total += len(block)
                limits.check_bytes(total)
                self.task.check()
                yield block


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except SVMStudioError:
        raise
    except _DAMAGE as error:
        message = f"The packed file is damaged or cannot be unpacked: {reason_of(error)}."
        raise SVMStudioError(message) from None


def _unpacked(packed: Source) -> Source:
    magic = packed.head(10)
    if magic.startswith(OLD_OFFICE_MAGIC):
        return Source(packed.open, packed.size, packed.task, is_workbook=True)
    unpack: Callable[[IO[bytes]], object]
    if magic.startswith(ZIP_MAGIC):
        with _plain_errors(), packed.open() as stream, zipfile.ZipFile(stream) as archive:
            members = archive.infolist()
        limits.check_bytes(sum(member.file_size for member in members))
        if _WORKBOOK_PARTS.intersection(member.filename for member in members):
            return Source(packed.open, packed.size, packed.task, is_workbook=True)
        name = _only_file([member.filename for member in members])
        unpack = partial(_open_member, name)
    elif magic.startswith(b"\x1f\x8b"):
        unpack = gzip.open
    elif magic.startswith(b"BZh") and magic.endswith(b"1AY&SY"):
        unpack = bz2.open
    elif magic.startswith(b"\xfd7zXZ\0"):
        unpack = lzma.open
    else:
        return packed
    content = b"".join(packed.blocks())

    def open_unpacked() -> IO[bytes]:
        return cast("IO[bytes]", unpack(io.BytesIO(content)))

    # Measuring first refuses a file that unpacks to gigabytes without ever holding them.
    size = sum(map(len, Source(open_unpacked, 0, packed.task).blocks()))
    return Source(open_unpacked, size, packed.task)


def _open_member(name: str, stream: IO[bytes]) -> IO[bytes]:
    return zipfile.ZipFile(stream).open(name)


def _only_file(names: list[str]) -> str:
    files = [name for name in names if not name.endswith("/") and not name.startswith("__MACOSX")]
    if len(files) != 1:
        held = listing(files) or "nothing"
        raise SVMStudioError(f"The zip archive holds {held}. Unpack it and open one table.")
    return files[0]
