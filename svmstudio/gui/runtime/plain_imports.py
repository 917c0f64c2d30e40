"""Spares later imports the hook that PySide puts on them."""

import builtins
from importlib import import_module


def use_plain_imports() -> None:
    """For a process of our own: the hook serves `from __feature__ import`, which we never use.

    It reads the source of every module that is imported, and so makes imports a fifth slower.
    """
    import_module("PySide6.QtCore")
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
