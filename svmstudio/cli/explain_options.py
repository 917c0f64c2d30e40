"""The options of `svmstudio explain`."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

_MOST_ROWS = 10**9


def add_explain_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--background",
        type=Path,
        metavar="FILE",
        help="the rows to measure against, such as the training table (default: DATA)",
    )
    parser.add_argument(
        "--background-rows",
        type=_count,
        metavar="N",
        help="draw at most N of them, with seed 0 (default: all of FILE, or 100 of DATA)",
    )
    parser.add_argument(
        "--class",
        dest="explained",
        metavar="CLASS",
        help="whose score to explain (default: the second of two; of more, the positive or first)",
    )


def _count(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= _MOST_ROWS):
        raise ArgumentTypeError(f"give a whole number from 1 to {_MOST_ROWS:,}, not {text!r}")
    return int(text)
