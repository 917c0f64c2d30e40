"""From bytes to numbered lines of text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import places, quote
from svmstudio.data.read import limits
from svmstudio.data.read.source import Source

Line = tuple[int, str]

_OTHER_FILES = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x93NUMPY": "a NumPy file",
    b"\x89HDF": "an HDF5 file",
    b"SQLite format 3": "a database",
    b"MATLAB 5.0": "a MATLAB file",
}
# What tables are saved in. Offered every encoding, chardet picks exotic ones for short words.
_ENCODINGS = (
    *(f"utf-{form}" for form in ("8", "8-sig", "16", "16-le", "16-be", "32", "32-le", "32-be")),
    *(f"cp{page}" for page in (*range(1250, 1259), 850, 866, 874, 932, 949)),
    *(f"iso8859-{part}" for part in (2, 5, 7)),
    *("gb18030", "big5hkscs", "euc_jis_2004", "koi8-r", "koi8-u", "mac-roman"),
)
_SAMPLE_BYTES = 1 << 16
_CONTROL = re.compile("[\x00\x02-\x08\x0e-\x19]")
# From "@" up, since the second byte of a Chinese or Japanese character may be any of those.
_WORD_BYTES = bytes(range(ord("@"), 256))
_WORD = re.compile(rb"[@-\xff]+")
# Byte-order marks (also mid-file, from joined files), NUL padding, DOS's end mark, colour codes.
_INVISIBLE_MARKS = "\ufeff\u200b\x00\x1a\x1b"
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[" + _INVISIBLE_MARKS + "]")


@dataclass
class Text:
    """A source with its encoding. `lines` may be called for any number of passes."""

    source: Source
    encoding: str
    guess_notices: tuple[Notice, ...] = ()
    _garbled: set[int] = field(default_factory=set)

    def lines(self, progress: Callable[[float], None] | None = None) -> Iterator[Line]:
        """Each line, without its ending, and its number from 1."""
        number = 1
        for block in self.blocks(progress):
            lines = block.split("\n")[:-1]
            yield from enumerate(lines, number)
            number += len(lines)

    def blocks(self, progress: Callable[[float], None] | None = None) -> Iterator[str]:
        """Some whole lines at a time, each with a newline at its end."""
        number, rest = 1, ""
        for fresh in self._decoded(progress):
            text = rest + fresh
            end = text.rfind("\n") + 1
            block, rest = text[:end], text[end:]
            if max(len(rest), block.find("\n")) > limits.MAX_LINE_LENGTH:
                raise SVMStudioError(
                    f"Line {number} is too long: over {limits.MAX_LINE_LENGTH:,} characters."
                )
            if "\ufffd" in block:
                lines = enumerate(block.split("\n"), number)
                self._garbled.update(n for n, line in lines if "\ufffd" in line)
            if block:
                yield block
            number += count_newlines(block.encode(errors="replace"))

    def notices(self) -> tuple[Notice, ...]:
        if not self._garbled:
            return self.guess_notices
        message = (
            f"Some characters on {places(sorted(self._garbled))} are not valid {self.encoding} "
            "and show as \ufffd. Choose another encoding if the text looks wrong."
        )
        return (*self.guess_notices, Notice("undecodable", message))

    def _decoded(self, progress: Callable[[float], None] | None) -> Iterator[str]:
        characters = codecs.getincrementaldecoder(self.encoding)("replace")
        decoder = io.IncrementalNewlineDecoder(characters, translate=True)
        done = 0
        try:
            for block in self.source.blocks():
                text = decoder.decode(block)
                if any(mark in text for mark in _INVISIBLE_MARKS):
                    text = _INVISIBLE.sub("", text)
                yield text
                done += len(block)
                if progress is not None:
                    progress(min(done / max(self.source.size, 1), 1.0))
            yield decoder.decode(b"", final=True) + "\n"
        except UnicodeError as error:
            raise SVMStudioError(f"The file is not {self.encoding} text: {error}.") from None


def count_newlines(content: bytes) -> int:
    """Ten times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))


def decode(source: Source, encoding: str | None) -> Text:
    """Refuse what is not text, and guess the encoding unless it is given."""
    head = source.head(_SAMPLE_BYTES)
    if not head:
        raise SVMStudioError("The file is empty.")
    for magic, what in _OTHER_FILES.items():
        if head.startswith(magic):
            raise SVMStudioError(f"This is {what}, a binary file. Save the table as CSV or Excel.")
    text = Text(source, encoding) if encoding else _guess_encoding(source, head)
    if _is_binary(head.decode(text.encoding, "replace")):
        raise SVMStudioError("This is a binary file, not a table. Save the table as CSV or Excel.")
    return text


def _is_binary(start: str) -> bool:
    # Fixed-width exports pad text with NULs, so those alone prove nothing.
    visible = start.replace("\0", "")
    controls = len(_CONTROL.findall(visible))
    return len(visible) < len(start) / 2 or controls > max(1, len(visible) / 100)


def _guess_encoding(source: Source, head: bytes) -> Text:
    import chardet

    # UTF-16 and UTF-32, which are full of NULs, cannot be cut into words before they are known.
    sample = head if b"\0" in head else _telling_words(source)
    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    encoding = codecs.lookup(found["encoding"] or "utf-8").name.removesuffix("-sig")
    words = [word for word in sample.decode(encoding, "replace").split(" ") if not word.isascii()]
    if encoding.startswith("utf") or not words:
        return Text(source, encoding)
    message = (
        f"The file is not UTF-8. It was read as {encoding}, which gives {quote(words[0])}. "
        "Choose another encoding if that looks wrong."
    )
    return Text(source, encoding, (Notice("encoding_guessed", message),))


def _telling_words(source: Source) -> bytes:
    """The words of the first lines beyond ASCII, once each: digits and repeats mislead chardet."""
    lines, rest = bytearray(), b""
    for block in chain(source.blocks(), [b"\n"]):
        block = rest + block
        whole = block.rstrip(_WORD_BYTES)  # The last word may go on in the next block.
        rest = block[len(whole) :][-_SAMPLE_BYTES:]
        if not whole.isascii():
            lines += b"\n".join(line for line in whole.splitlines() if not line.isascii()) + b"\n"
        if len(lines) > _SAMPLE_BYTES:
            break
    return b" ".join(dict.fromkeys(_WORD.findall(bytes(lines))))
