"""The options that shape the question: where the labels are, the classes, and which rows count."""

import csv
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read.options import LabelFile, ReadOptions
from svmstudio.data.read.table import Table
from svmstudio.data.table.question import OPERATORS, Condition, Question, parse_cuts


def add_question_options(parser: ArgumentParser, *, of_a_model: bool) -> None:
    """A model brings its own cuts, and its merged and dropped classes."""
    group = parser.add_argument_group("the question")
    group.add_argument(
        "--labels", type=Path, metavar="FILE", help="take the label from a second file"
    )
    group.add_argument(
        "--key", metavar="COL", help="match --labels by this column, not by position"
    )
    group.add_argument(
        "--where",
        action="append",
        default=[],
        metavar='"COL OP VALUE"',
        help=f"keep only such rows; OP is one of {' '.join(OPERATORS)} (repeatable)",
    )
    purpose = "make classes from a quantity; a value on a cut goes to the lower class"
    if of_a_model:
        purpose = "not needed: the model's own cuts are used"
    group.add_argument("--cut", metavar="median|V,V,...", help=purpose)
    if of_a_model:
        parser.set_defaults(merge=[], drop_class=[])
        return
    for flag, metavar, purpose in (
        ("--merge", "A,B[=NAME]", "make one class of several"),
        ("--drop-class", "CLASS", "leave a class's rows out"),
    ):
        purpose += " (repeatable)"
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=purpose)


def add_test_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--test-labels", type=Path, metavar="FILE", help="a second file with --test's labels"
    )
    parser.add_argument(
        "--test-where",
        action="append",
        metavar='"COL OP VALUE"',
        help="the rows of --test to keep, or all (default: as --where; repeatable)",
    )


def question_from(arguments: Namespace) -> Question:
    return Question(
        where=tuple(map(Condition.parse, arguments.where)),
        cuts=() if arguments.cut is None else parse_cuts(arguments.cut),
        merged=tuple(pair for text in arguments.merge for pair in _merged(text)),
        dropped=tuple(arguments.drop_class),
    )


def label_file_from(arguments: Namespace) -> LabelFile | None:
    """With --labels, --target names a column of that file."""
    given = vars(arguments)
    if (given.get("test_labels") or given.get("test_where")) and arguments.test is None:
        raise SVMStudioError("--test-labels and --test-where need --test.")
    if arguments.key is not None and not (arguments.labels or given.get("test_labels")):
        raise SVMStudioError("--key needs --labels.")
    if arguments.labels is None:
        return None
    return LabelFile(str(arguments.labels), arguments.key, arguments.target)


def options_for_test(arguments: Namespace, training: Table) -> ReadOptions:
    where, labels = training.options.question.where, training.options.labels
    if arguments.test_where is not None:
        where = tuple(Condition.parse(text) for text in arguments.test_where if text != "all")
    if arguments.test_labels is not None:
        labels = LabelFile(
            str(arguments.test_labels), arguments.key, labels.column if labels else None
        )
    elif labels and labels.key is None:
        labels = None  # Only by a key can one file label both tables.
    options: ReadOptions = arguments.read_options
    return replace(options, labels=labels, question=Question(where))


def _merged(text: str) -> list[tuple[str, str]]:
    listed, _, name = text.rpartition("=") if "=" in text else (text, "", "")
    try:
        members = next(csv.reader([listed], skipinitialspace=True))
    except csv.Error:
        members = []
    if not members or (len(members) == 1 and not name):
        raise SVMStudioError(f"Give --merge A,B or --merge A,B=NAME, not {text!r}.")
    return [(member, name.strip() or " or ".join(members)) for member in members]
