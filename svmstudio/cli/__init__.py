"""The command line: arguments and printing."""

import argparse
from collections.abc import Sequence
from pathlib import Path


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="svmstudio", description="Open the SVM Studio window.")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table to open")
    path = parser.parse_args(argv).file
    from svmstudio.gui.app import run

    return run(path)
