"""The -o of `fit` and `tune`, and the MODEL of `predict` and `export`."""

from argparse import Namespace

from svmstudio.cli.projects import refuse_project
from svmstudio.data.table import Table
from svmstudio.errors import SVMStudioError
from svmstudio.export.atomic import require_writable
from svmstudio.export.model_file import open_model, save_model
from svmstudio.export.saved import SavedModel
from svmstudio.learn.result import Fit


def read_model(arguments: Namespace) -> SavedModel:
    try:
        return open_model(arguments.model)
    except SVMStudioError:
        refuse_project(arguments.model, "a model", "Save the model")
        raise


def check_output(arguments: Namespace) -> None:
    """Before fitting, so that a slip in the name does not waste a long fit."""
    if arguments.output is not None:
        require_writable(arguments.output, (arguments.data, arguments.test))


def save_output(arguments: Namespace, fit: Fit, table: Table) -> None:
    if arguments.output is not None and fit.model is not None:
        save_model(SavedModel.of(fit, table.dataset().label_name, table), arguments.output)
