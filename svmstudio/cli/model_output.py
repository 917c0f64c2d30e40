"""The -o of `fit` and `tune`."""

from argparse import Namespace

from svmstudio.data.table import Table
from svmstudio.export.atomic import require_writable
from svmstudio.export.model_file import save_model
from svmstudio.export.saved import SavedModel
from svmstudio.learn.result import Fit


def check_output(arguments: Namespace) -> None:
    """Before fitting, so that a slip in the name does not waste a long fit."""
    if arguments.output is not None:
        require_writable(arguments.output, (arguments.data, arguments.test))


def save_output(arguments: Namespace, fit: Fit, table: Table) -> None:
    if arguments.output is not None and fit.model is not None:
        save_model(SavedModel.of(fit, table.dataset().label_name, table), arguments.output)
