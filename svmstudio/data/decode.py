"""From bytes to numbered lines of text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from svmstudio.data import limits
from svmstudio.data.phrases import places, quote
from svmstudio.data.source import Source
from svmstudio.errors import Notice, SVMStudioError

Line = tuple[int, str]

# UTF-32 first: its little-endian mark begins like UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_OTHER_FILES = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"PAR1\x15": "a Parquet file",
    b"\x93NUMPY": "a NumPy file",
    b"\x89HDF": "an HDF5 file",
    b"SQLite format 3": "a database",
    b"MATLAB 5.0": "a MATLAB file",
}
# What spreadsheets save. Offered every encoding, chardet picks exotic ones for short words.
_LEGACY_ENCODINGS = (
    *(f"cp{page}" for page in (1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 874, 932, 949)),
    *("gb18030", "big5hkscs", "euc_jis_2004", "koi8-r", "mac-roman"),
)
_CONTROL = re.compile("[\x00\x02-\x08\x0e-\x19]")
_NON_ASCII_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]{0,60}")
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
        number, rest = 1, ""
        for block in self._blocks(progress):
            *complete, rest = (rest + block).split("\n")
            if max(len(rest), len(complete[0]) if complete else 0) > limits.MAX_LINE_LENGTH:
                raise SVMStudioError(
                    f"Line {number} is too long: over {limits.MAX_LINE_LENGTH:,} characters."
                )
            if "\ufffd" in block or (complete and "\ufffd" in complete[0]):
                self._garbled.update(n for n, s in enumerate(complete, number) if "\ufffd" in s)
            yield from enumerate(complete, number)
            number += len(complete)

    def notices(self) -> tuple[Notice, ...]:
        if not self._garbled:
            return self.guess_notices
        message = (
            f"Some characters on {places(sorted(self._garbled))} are not valid {self.encoding} "
            "and show as \ufffd. Choose another encoding if the text looks wrong."
        )
        return (*self.guess_notices, Notice("undecodable", message))

    def _blocks(self, progress: Callable[[float], None] | None) -> Iterator[str]:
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


def decode(source: Source, encoding: str | None) -> Text:
    """Refuse what is not text, and guess the encoding unless it is given."""
    head = source.head(1 << 16)
    if not head:
        raise SVMStudioError("The file is empty.")
    for magic, what in _OTHER_FILES.items():
        if head.startswith(magic):
            raise SVMStudioError(f"This is {what}, a binary file. Save the table as CSV or Excel.")
    encoding = encoding or _unicode_encoding(head)
    if _is_binary(head.decode(encoding or "latin-1", "replace")):
        raise SVMStudioError("This is a binary file, not a table. Save the table as CSV or Excel.")
    return Text(source, encoding) if encoding else _guess_encoding(source)


def _is_binary(start: str) -> bool:
    # Fixed-width exports pad text with NULs, so those alone prove nothing.
    visible = start.replace("\0", "")
    controls = len(_CONTROL.findall(visible))
    return len(visible) < len(start) / 2 or controls > max(1, len(visible) / 100)


def _unicode_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _guess_encoding(source: Source) -> Text:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    valid = invalid = 0
    words: dict[bytes, None] = {}
    for block in source.blocks():
        if block.isascii():
            continue
        text = decoder.decode(block)
        broken = text.count("\ufffd") - block.count("\ufffd".encode())
        invalid += broken
        valid += len(text) - len(text.encode("ascii", "ignore")) - broken
        if broken and len(words) < 200:
            for line in [line for line in block.splitlines() if not line.isascii()][:200]:
                words.update(dict.fromkeys(_NON_ASCII_WORD.findall(line[:1000])))
    if invalid == 0 or valid > 2 * invalid or not words:
        return Text(source, "utf-8")
    encoding = _legacy_encoding(list(words)[:500])
    example = next(iter(words)).decode(encoding, "replace")
    message = (
        f"The file is not UTF-8. It was read as {encoding}, which gives {quote(example)}. "
        "Choose another encoding if that looks wrong."
    )
    return Text(source, encoding, (Notice("encoding_guessed", message),))


def _legacy_encoding(words: list[bytes]) -> str:
    import chardet

    # Only the words are shown to chardet: a table's digits drown the little evidence there is.
    sample = b" ".join(words)
    found = chardet.detect(sample, include_encodings=_LEGACY_ENCODINGS)
    accented = sum(byte > 127 for byte in sample)
    mostly_latin = accented <= len(re.findall(rb"[A-Za-z]", sample))
    little_evidence = found["confidence"] < 0.3 and (mostly_latin or accented < 3)
    if little_evidence and "\ufffd" not in sample.decode("cp1252", "replace"):
        return "cp1252"
    return codecs.lookup(found["encoding"] or "cp1252").name
