"""Refuses, before a command does any work, the outputs that would fail or destroy a file."""

import os
import stat
import sys
from argparse import Namespace
from itertools import combinations
from pathlib import Path

from svmstudio.core.errors import SVMStudioError
from svmstudio.storage.atomic import is_same_file, require_writable

# Every other argument that names a file is an input.
_OUTPUTS = ("output", "save_grid", "report", "predictions")


def check_outputs(arguments: Namespace) -> None:
    inputs: list[Path] = []
    outputs: list[Path] = []
    for name, value in vars(arguments).items():
        values = value if isinstance(value, list) else [value]
        (outputs if name in _OUTPUTS else inputs).extend(v for v in values if isinstance(v, Path))
    for path in outputs:
        require_writable(path, inputs)
    for first, second in combinations(outputs, 2):
        if is_same_file(first, second):
            raise SVMStudioError(f"{second} is named for two outputs. Give each its own file.")
    for path in filter(_is_standard_output, inputs):
        raise SVMStudioError(f"Will not print into {path}, which is an input.")


def _is_standard_output(path: Path) -> bool:
    try:
        target = os.fstat(sys.stdout.fileno())
        return stat.S_ISREG(target.st_mode) and os.path.samestat(target, path.stat())
    except OSError:
        return False
