"""The tables that a command learns from and tests on."""

from argparse import Namespace
from dataclasses import replace

from svmstudio.analysis.column_checks import giveaways_in
from svmstudio.analysis.scoring import align_classes, usable_rows
from svmstudio.analysis.validation import Validation
from svmstudio.cli.printing import with_remedy
from svmstudio.cli.question_options import options_for_test
from svmstudio.cli.reading_options import read_data
from svmstudio.cli.validation_options import validation_for
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.data.read.files import read_like
from svmstudio.data.read.grid import ColumnFinder
from svmstudio.data.read.subjects import already_learnt
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Recipe


def read_labelled(arguments: Namespace) -> Table:
    table = read_data(arguments)
    for notice in table.notices:
        if notice.level == "error":
            hint = " Name it with --target." if notice.code == "no_label" else ""
            raise SVMStudioError(with_remedy(replace(notice, message=notice.message + hint)))
    if "recipe" in arguments:
        arguments.recipe = suited(arguments.recipe, arguments, table)
    return table


def suited(recipe: Recipe, arguments: Namespace, table: Table) -> Recipe:
    """Sparse rows and a precomputed kernel have defaults of their own."""
    return recipe.suited_to(table.holding, {*vars(arguments), *dict(getattr(arguments, "set", ()))})


def with_validation(arguments: Namespace, table: Table) -> tuple[Table, Validation]:
    """The table with its group or time column left out."""
    validation, notices = validation_for(arguments, table)
    unused = validation.group
    if time := validation.time:
        finder = ColumnFinder([column.name for column in table.columns])
        asked = [table.columns[finder.require(text)] for text in arguments.use]
        unused = None if time.column in asked else time.column
    if unused is not None and table.options.roles.get(unused.name) == "feature":
        named = zip(table.columns, table.roles, strict=True)
        table = replace(
            table,
            roles=tuple("ignored" if c.name == unused.name else role for c, role in named),
            options=replace(table.options, roles={**table.options.roles, unused.name: "ignored"}),
        )
    return replace(table, notices=(*table.notices, *notices)), validation


def on_columns(table: Table) -> list[Notice]:
    """For a command that diagnoses no single fit."""
    return giveaways_in(usable_rows(table.dataset()))


def read_test(
    arguments: Namespace, table: Table, validation: Validation
) -> tuple[Dataset | None, list[Notice]]:
    """Call it before fitting, so that a bad test file does not waste a long fit."""
    if arguments.test is None:
        return validation.test_rows(table.dataset()), []
    options = options_for_test(arguments, table)
    try:
        test_table = read_like(arguments.test, table, options)
    except SVMStudioError as error:
        hint = " Give --test-labels." * bool(arguments.labels and not options.labels)
        raise SVMStudioError(f"Test file: {error}{hint}") from None
    test, notices = align_classes(test_table.dataset(), usable_rows(table.dataset()).classes)
    found = (*test_table.notices, *already_learnt(validation.group, table, test_table))
    return test, [replace(n, message=f"Test file: {n.message}") for n in found] + notices
