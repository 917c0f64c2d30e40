"""The options that correct the reader's guesses."""

from argparse import (
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    Namespace,
    _ArgumentGroup,
)
from typing import Any, get_args

from svmstudio.cli.projects import refuse_project
from svmstudio.cli.question_options import add_question_options, label_file_from, question_from
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read.cells import missing
from svmstudio.data.read.files import read_file
from svmstudio.data.read.grid import ColumnFinder
from svmstudio.data.read.options import WHITESPACE, Format, ReadOptions, Role
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import Kind

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "whitespace": WHITESPACE}


def add_reading_options(parser: ArgumentParser, *, roles: bool = True) -> None:
    """Without `roles` a model settles which columns are used, and as what."""
    group = parser.add_argument_group(
        "reading", "Whatever is not given is guessed. COL is a name, or a position from 1."
    )
    group.add_argument("--target", metavar="COL", help="the label")
    if roles:
        group.add_argument("--weight", metavar="COL", help="the column of row weights")
        _add_list(group, "--ignore", "COL", "leave a column out")
        _add_list(group, "--use", "COL", "use a column that would be left out, such as a date")
        purpose = "read a column as number, category or text"
        _add_list(group, "--kind", "COL=KIND", purpose, type=_column_kind)
    else:
        parser.set_defaults(weight=None, ignore=[], use=[], kind=[])
    _add_list(group, "--missing", "TEXT", "one more spelling of a missing cell")
    _add_list(group, "--not-missing", "TEXT", "a spelling to keep as text, such as NA")
    group.add_argument("--input-format", choices=get_args(Format), help="the kind of file")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    group.add_argument("--sheet", help="a workbook's sheet, by name or position")
    group.add_argument("--separator", help=f"one character, or {', '.join(SEPARATORS)}")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ','")
    group.add_argument("--skip-lines", type=int, metavar="N", help="lines above the table")
    group.add_argument("--header", action=BooleanOptionalAction, help="the first row is names")
    group.add_argument("--day-first", action=BooleanOptionalAction, help="01/02/2024 is 1 February")
    add_question_options(parser, of_a_model=not roles)


def _add_list(group: _ArgumentGroup, flag: str, metavar: str, purpose: str, **more: Any) -> None:
    purpose += " (repeatable)"
    group.add_argument(flag, action="append", default=[], metavar=metavar, help=purpose, **more)


def read_options_from(arguments: Namespace) -> ReadOptions:
    roles: dict[str, Role] = dict.fromkeys(arguments.use, "feature")
    roles.update(dict.fromkeys(arguments.ignore, "ignored"))
    if arguments.weight is not None:
        roles[arguments.weight] = "weight"
    kept = missing.folded(arguments.not_missing)

    def spellings(usual: tuple[str, ...]) -> tuple[str, ...] | None:
        if not (arguments.missing or arguments.not_missing):
            return None
        return (*(text for text in usual if text.casefold() not in kept), *arguments.missing)

    separator = "\t" if arguments.separator == r"\t" else arguments.separator
    return ReadOptions(
        format=arguments.input_format,
        encoding=arguments.encoding,
        sheet=arguments.sheet,
        separator=SEPARATORS.get(separator, separator),
        skip_lines=arguments.skip_lines,
        header=arguments.header,
        decimal=arguments.decimal,
        missing=spellings(missing.AMONG_NUMBERS),
        text_missing=spellings(missing.AMONG_TEXT),
        day_first=arguments.day_first,
        target=arguments.target if arguments.labels is None else None,
        kinds=dict(arguments.kind),
        roles=roles,
        labels=label_file_from(arguments),
        question=question_from(arguments),
    )


def read_data(arguments: Namespace) -> Table:
    """The table DATA. A misspelt column in an option is an error, not a guess."""
    options = arguments.read_options
    try:
        table = read_file(arguments.data, options)
    except SVMStudioError:
        refuse_project(arguments.data, "a table", "Points as CSV")
        raise
    finder = ColumnFinder([column.name for column in table.columns])
    for key in (*options.kinds, *options.roles):
        finder.require(key)
    return table


def _column_kind(text: str) -> tuple[str, str]:
    column, _, kind = text.rpartition("=")
    if not column or kind not in get_args(Kind):
        raise ArgumentTypeError(f"give COL=number, COL=category or COL=text, not {text!r}")
    return column, kind
