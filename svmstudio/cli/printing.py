"""Reports for people and for scripts."""

import errno
import json
import math
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from svmstudio.core.errors import Fix, Notice, SVMStudioError
from svmstudio.core.shell import shell_words
from svmstudio.learners.learner import Learner
from svmstudio.learners.registry import FLAGGED


@contextmanager
def to_standard_output() -> Iterator[None]:
    """What is printed inside is flushed, so that a full disk or a closed pipe shows here."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        # Python would try what is left again when it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a closed pipe
            raise BrokenPipeError from None
        raise SVMStudioError(f"Cannot write the output: {error.strerror}.") from None


@to_standard_output()
def print_json(report: Mapping[str, object], notices: Iterable[Notice]) -> None:
    # JSON has no NaN or infinity.
    finite = {
        key: None if isinstance(value, float) and not math.isfinite(value) else value
        for key, value in report.items()
    }
    listed = [{"code": n.code, "level": n.level, "message": n.message} for n in _distinct(notices)]
    print(json.dumps({**finite, "notices": listed}, indent=2, allow_nan=False))


@to_standard_output()
def print_aligned(rows: Sequence[Sequence[str]]) -> None:
    shown = [[_printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


@to_standard_output()
def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Set apart from the report above it."""
    print()
    print_aligned(rows)


def written(*paths: Path | None) -> list[tuple[str, str]]:
    """A line of a report for each file."""
    return [("wrote", str(path)) for path in paths if path is not None]


def as_flags(settings: Mapping[str, object]) -> str:
    """Those that a flag with one word can give."""
    learner = settings.get("learner")
    model = f"--model {learner.name} " if isinstance(learner, Learner) else ""
    return model + " ".join(
        (f"--{name.replace('_', '-')} " if name in FLAGGED else f"--set {name}=")
        + (f"{value:.10g}" if isinstance(value, float) else str(value))
        for name, value in settings.items()
        if isinstance(value, str | int | float) and not isinstance(value, bool)
    )


@to_standard_output()
def print_notices(notices: Sequence[Notice]) -> None:
    if notices:
        print()
    for notice in _distinct(notices):
        level = "note" if notice.level == "info" else notice.level
        print(_printable(f"{level}: {with_remedy(notice)}"))


def with_remedy(notice: Notice) -> str:
    """Its message, and its fix as flags."""
    if notice.fix and notice.fix.validation:
        given = notice.fix.validation.items()
        flags = (f"--{name}={shell_words('none' if v is None else v)}" for name, v in given)
        return f"{notice.message} {notice.fix.label}: {' '.join(flags)}"
    advice = notice.fix and _advice(notice.fix)
    return f"{notice.message} Try {advice}." if advice else notice.message


def print_error(message: str) -> None:
    print(f"svmstudio: {_printable(message)}", file=sys.stderr)


def _distinct(notices: Iterable[Notice]) -> list[Notice]:
    """Of two with one message, the later stands: it may add a fix."""
    return list({notice.message: notice for notice in notices}.values())


def _advice(fix: Fix) -> str:
    if fix.column is not None and fix.action == "cut":
        return (
            f"--target {shell_words(fix.column)} --cut median, or --cut V,V,... with your own cuts"
        )
    if fix.column is not None:
        return f"--ignore {shell_words(fix.column)}"
    actions = {
        "search": "svmstudio tune",
        "widen": "a wider range in --C, --gamma or --set",
        None: "",
    }
    return as_flags(fix.changes) or actions[fix.action]


def _printable(text: str) -> str:
    """One line, on which a cell's control characters cannot act on the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
