"""What the user is told when something is wrong or worth knowing."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from svmstudio.core.shell import shell_words


class SVMStudioError(ValueError):
    """The input or the settings cannot be used. The message names the cause."""


def require(holds: object, fault: str) -> None:
    """For what a file holds. The fault is a clause, to follow "is damaged:"."""
    if not holds:
        raise SVMStudioError(fault)


def cannot_read(path: object, error: OSError) -> SVMStudioError:
    return SVMStudioError(f"Cannot read {str(path)!r}: {error.strerror or error}.")


def how_to_get(extra: str) -> str:
    """The advice for a missing optional library. Nothing can be installed into the app."""
    if getattr(sys, "frozen", False):
        return f"This app does not include it. Use SVM Studio from Python, with its {extra} extra."
    # The `pip` on the user's path is seldom that of the environment that start.py made.
    command = shell_words(Path(sys.executable).as_posix(), "-m", "pip", "install", f".[{extra}]")
    return f"In SVM Studio's source folder, run: {command}"


@dataclass(frozen=True)
class Fix:
    """A remedy to offer as a button: the Recipe fields that it sets, and then an `action`.

    `column` names the column that the changes leave out, or that is to be cut into classes.
    `validation` has the Validation fields that it sets, with a group given by its column's name.
    """

    label: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    action: Literal["search", "widen", "cut"] | None = None
    column: str | None = None
    validation: Mapping[str, str | None] = field(default_factory=dict)


class Refusal(SVMStudioError):
    """An error that may come with its remedy."""

    def __init__(self, message: str, fix: Fix | None = None) -> None:
        super().__init__(message)
        self.fix = fix


@dataclass(frozen=True)
class Notice:
    """A plain-text remark. `code` names its cause; `rows` are the ids of the rows concerned."""

    code: str
    message: str
    level: Literal["info", "warning", "error"] = "warning"
    fix: Fix | None = None
    rows: tuple[int, ...] = ()


def gravest_first(notices: Iterable[Notice]) -> list[Notice]:
    return sorted(notices, key=lambda notice: ("error", "warning", "info").index(notice.level))
