"""The model files that commands save with -o, and read as MODEL."""

from argparse import Namespace

from svmstudio.analysis.validation import Validation
from svmstudio.cli.projects import refuse_project
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read.table import Table
from svmstudio.learners.learner import Fit
from svmstudio.storage.model.file import open_model, save_model
from svmstudio.storage.model.saved import SavedModel


def read_model(arguments: Namespace) -> SavedModel:
    try:
        return open_model(arguments.model)
    except SVMStudioError:
        refuse_project(arguments.model, "a model", "Save the model")
        raise


def save_output(arguments: Namespace, fit: Fit, table: Table, validation: Validation) -> None:
    if arguments.output is not None and fit.model is not None:
        saved = SavedModel.of(fit, table.dataset().label_name, table, validation.positive)
        save_model(saved, arguments.output)
