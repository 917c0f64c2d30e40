"""The options that make a Validation."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace

from svmstudio.analysis.scorers import METRICS
from svmstudio.analysis.validation import USUAL_VALIDATION, Validation
from svmstudio.cli.question_options import add_test_options
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import listing, quote
from svmstudio.data.read.copies import name_for_copies
from svmstudio.data.read.grid import ColumnFinder
from svmstudio.data.read.subjects import find_subjects, group_named, group_notices
from svmstudio.data.read.table import Table
from svmstudio.data.table.spelling import Known
from svmstudio.data.timeline import Timeline, time_notices

_FLAGS = {
    "inspect": ("group",),
    "plot": ("group",),
    "fit": ("folds", "seed", "group", "time", "positive"),
    "evaluate": ("folds", "seed", "group", "time", "metric", "positive", "hold-out"),
    "tune": ("folds", "seed", "group", "time", "metric", "positive", "hold-out"),
    "compare": ("folds", "seed", "group", "time", "metric", "positive", "hold-out"),
}


def add_validation_options(parser: ArgumentParser, command: str) -> None:
    usual = USUAL_VALIDATION
    options: dict[str, tuple[Callable[[str], object], str, str]] = {
        "folds": (int, "N", f"(default: {usual.folds})"),
        "seed": (int, "N", f"shuffles the rows into folds (default: {usual.seed})"),
        "group": (
            str,
            "COL",
            "rows with equal values stay together, and the column is no feature "
            "(default: a column that names repeated subjects, or copies for copied rows; "
            "none turns that off)",
        ),
        "time": (
            str,
            "COL",
            "train on the past and test on what follows, by this column of dates or numbers, "
            "which is no feature without --use",
        ),
        "metric": (str, "NAME", f"{', '.join(METRICS)} (default: {usual.metric})"),
        "positive": (str, "CLASS", "what precision, recall and F1 are about (default: the second)"),
        "hold-out": (_share, "SHARE", "test on this share of the rows, such as 0.25"),
    }
    group = parser.add_argument_group("validation", argument_default=SUPPRESS)
    for name in _FLAGS[command]:
        read, metavar, meaning = options[name]
        group.add_argument(f"--{name}", type=read, metavar=metavar, help=meaning)
    if command not in ("inspect", "plot"):
        add_test_options(parser)


def validation_from(arguments: Namespace) -> Validation:
    """What can be checked before the table is read. `validation_for` adds the rest."""
    given = vars(arguments)
    if "hold_out" in given and arguments.test is not None:
        raise SVMStudioError("Give --hold-out or --test, not both.")
    if "time" in given and given.get("group", "none") != "none":
        raise SVMStudioError("Give --group or --time, not both.")
    return Validation(
        **{name: given[name] for name in ("folds", "seed", "metric") if name in given}
    )


def group_name(text: str, table: Table) -> str | None:
    """The column that --group names."""
    if text == "none":
        return None
    if text == name_for_copies(table):
        return text
    names = [column.name for column in table.columns]
    if (name := names[ColumnFinder(names).require(text)]) == table.options.target:
        raise SVMStudioError(f"The label, {quote(name)}, cannot also be the group.")
    if table.columns[names.index(name)].stored is not None:
        raise SVMStudioError(f"{quote(name)} stands for many values: it cannot be the group.")
    return name


def class_named(text: str, classes: tuple[str, ...]) -> str:
    """The class that --positive names."""
    if (name := Known(classes).find(text)) is None:
        raise SVMStudioError(
            f"--positive is {quote(text)}, but the classes are {listing(classes)}."
        )
    return name


def validation_for(arguments: Namespace, table: Table) -> tuple[Validation, list[Notice]]:
    """With the table's group, time and positive class, and a word on what was guessed."""
    time = None
    if "time" in arguments:
        names = [column.name for column in table.columns]
        time = Timeline.of(table, names[ColumnFinder(names).require(arguments.time)])
        group, subjects = None, None if "group" in arguments else find_subjects(table)
        notices = group_notices(subjects, None, timed=True)
    elif "group" in arguments:
        name, notices = group_name(arguments.group, table), []
        group = None if name is None else group_named(table, name)
    else:
        group = find_subjects(table)
        notices = group_notices(group, group)
    if "folds" in _FLAGS[arguments.command]:
        notices += time_notices(table, time)
    positive = class_named(arguments.positive, table.classes) if "positive" in arguments else None
    validation = replace(arguments.validation, group=group, time=time, positive=positive)
    if "hold_out" in arguments:
        test = validation.hold_out(table.dataset(), arguments.hold_out)
        validation = replace(validation, test=test)
    return validation, notices


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = 0.0
    if not 0 < share < 1:
        raise ArgumentTypeError(f"give a share between 0 and 1, not {text!r}")
    return share
