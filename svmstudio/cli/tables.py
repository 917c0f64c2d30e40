"""The tables that a command learns from and tests on."""

from argparse import Namespace
from dataclasses import replace

from svmstudio.cli.reading_options import read_data
from svmstudio.data.dataset import Dataset
from svmstudio.data.read import read_like
from svmstudio.data.table import Table
from svmstudio.errors import Notice, SVMStudioError
from svmstudio.learn.scoring import align_classes, usable_rows


def read_labelled(arguments: Namespace) -> Table:
    table = read_data(arguments)
    for notice in table.notices:
        if notice.level == "error":
            hint = " Name it with --target." if notice.code == "no_label" else ""
            raise SVMStudioError(notice.message + hint)
    return table


def read_test(arguments: Namespace, table: Table) -> tuple[Dataset | None, list[Notice]]:
    """Call it before fitting, so that a bad test file does not waste a long fit."""
    if arguments.test is None:
        return None, []
    try:
        test_table = read_like(arguments.test, table, arguments.read_options)
    except SVMStudioError as error:
        raise SVMStudioError(f"Test file: {error}") from None
    test, notices = align_classes(test_table.dataset(), usable_rows(table.dataset()).classes)
    return test, [
        replace(n, message=f"Test file: {n.message}") for n in test_table.notices
    ] + notices
