"""A project on disk: a zip archive of an index in JSON and the data that it points into."""

import io
import lzma
import zipfile
import zlib
from pathlib import Path

import msgspec
import numpy as np

from svmstudio.core.errors import SVMStudioError, cannot_read, require
from svmstudio.core.phrases import reason_of
from svmstudio.session.project import schema
from svmstudio.session.project.arrays import ArrayReader, ArrayWriter
from svmstudio.session.project.packing import pack
from svmstudio.session.project.snapshot import INDEX_NAME, Snapshot
from svmstudio.session.project.unpacking import unpack
from svmstudio.storage.atomic import write_atomically

DATA_NAME = "data.bin"
# Room for the largest table that can be read, with its edits and a search.
_MOST_BYTES = 4_000_000_000
# zipfile has no one error for a damaged archive.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError),
    *(OSError, OverflowError, RuntimeError, ValueError),
)


class _Newer(SVMStudioError):
    pass


def write_project(path: Path, snapshot: Snapshot) -> None:
    write_atomically(path, checked_content(snapshot))


def checked_content(snapshot: Snapshot) -> bytes:
    """It has been read back, so that no file is replaced with a bad one."""
    content = encode_project(snapshot)
    decode_project(content, "Nothing was saved: the work")
    return content


def read_project(path: Path) -> Snapshot:
    """Raises SVMStudioError with the cause."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise cannot_read(path, error) from None
    return decode_project(content, path.name)


def encode_project(snapshot: Snapshot) -> bytes:
    arrays, file = ArrayWriter(), io.BytesIO()
    index = msgspec.json.encode(
        pack(snapshot, arrays), enc_hook=np.generic.item, order="deterministic"
    )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in ((INDEX_NAME, [index]), (DATA_NAME, arrays.pieces)):
            with archive.open(name, "w", force_zip64=sum(map(len, pieces)) > 2**30) as member:
                for piece in pieces:
                    member.write(piece)
    return file.getvalue()


def decode_project(content: bytes, name: str) -> Snapshot:
    try:
        index = _member(content, INDEX_NAME)
        header = msgspec.json.decode(index, type=schema.Header)
        require(header.format == schema.FORMAT and header.version > 0, "its format is unknown")
        if header.version > schema.VERSION:
            raise _Newer(
                f"{name} was saved by a newer SVM Studio, in format {header.version}; this one "
                f"reads up to format {schema.VERSION}. Upgrade to open it."
            )
        project = msgspec.json.decode(index, type=schema.Project)
        return unpack(project, ArrayReader(_member(content, DATA_NAME)))
    except _Newer:
        raise
    except (SVMStudioError, msgspec.DecodeError, UnicodeError, RecursionError) as error:
        fault = reason_of(error)
        raise SVMStudioError(f"{name} is damaged, or is not a project: {fault}.") from None


def _member(content: bytes, name: str) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(name) as member:
            size = archive.getinfo(name).file_size
            if size <= _MOST_BYTES:
                return member.read(size + 1)
    except _DAMAGE:
        raise SVMStudioError("its archive is incomplete or fails its checksum") from None
    raise SVMStudioError(f"it unpacks to more than {_MOST_BYTES / 1e9:g} GB")
