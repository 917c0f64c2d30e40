"""What the window can do with its model. The functions run on a worker."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from svmstudio.analysis.metrics import measure
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, quote
from svmstudio.core.tasks import Task
from svmstudio.data.read.options import ReadOptions
from svmstudio.learners.learner import Fit
from svmstudio.session.document import Document
from svmstudio.session.exports.exporting import EXPORTED, Exporting, wrote
from svmstudio.session.workspace import Workspace
from svmstudio.storage.atomic import require_writable
from svmstudio.storage.exports.command_text import evaluate_command, fit_command
from svmstudio.storage.exports.equation import equations
from svmstudio.storage.exports.export import export, why_not
from svmstudio.storage.exports.formats import FORMATS
from svmstudio.storage.exports.script_text import sklearn_script
from svmstudio.storage.model.file import save_model
from svmstudio.storage.model.predict import predict_file
from svmstudio.storage.model.saved import SavedModel
from svmstudio.storage.table_files import require_writer

POINTS_FILE = "points.csv"


@dataclass(frozen=True)
class Fitted:
    """A Document with its final fit. `file` is the one that its table was read from."""

    document: Document
    fit: Fit
    file: Path | None
    inputs: tuple[Path, ...]

    @classmethod
    def of(cls, workspace: Workspace, exporting: Exporting) -> Self:
        outcome = workspace.slot.outcome
        assert exporting.ready
        assert outcome is not None
        if outcome.fit is None:
            raise SVMStudioError(f"There is no model. {outcome.problem}")
        return cls(workspace.editor.document, outcome.fit, workspace.opening.path, exporting.inputs)

    def saved(self) -> SavedModel:
        document = self.document
        label, table = document.dataset.label_name, document.source.table
        return SavedModel.of(self.fit, label, table, document.validation.positive)

    @property
    def left_out(self) -> list[Notice]:
        """For a model that leaves the window, where nothing shows the test rows any more."""
        if not (count := int(self.document.held_out.sum())):
            return []
        message = (
            f"The model has not learnt from the {count_of(count, 'held-out row')}. "
            "To fit all rows, set Test rows to None on the Evaluate page and export again."
        )
        return [Notice("rows_held_out", message, "info")]


@dataclass(frozen=True)
class Text:
    """Something to copy, or with no `content` the reason that there is none."""

    content: str
    remark: str


def save(path: Path, fitted: Fitted, task: Task) -> list[Notice]:
    require_writable(path, fitted.inputs)
    save_model(saved := fitted.saved(), path)
    told = wrote(path, more="svmstudio predict and load_model read it.")
    return [told, *saved.notices, *fitted.left_out]


def export_as(name: str, path: Path, fitted: Fitted, task: Task) -> list[Notice]:
    saved = fitted.saved()
    receipt = export(name, saved, path, fitted.document.dataset, task, fitted.inputs)
    doubts = saved.notices
    remarks = [remark for remark in receipt.remarks if all(remark != n.message for n in doubts)]
    notices = [wrote(*receipt.paths, more=receipt.verdict), *doubts, *fitted.left_out]
    return notices + [Notice("export_limit", " ".join(remarks), "info")] * bool(remarks)


def predict(
    source: Path, options: ReadOptions, path: Path, fitted: Fitted, task: Task
) -> list[Notice]:
    require_writable(path, (source, *options.other_files, *fitted.inputs))
    require_writer(path)
    predicted = predict_file(saved := fitted.saved(), source, options, task)
    predicted.save(path)
    notices = [wrote(path, more=f"It has predictions for {count_of(len(predicted), 'row')}.")]
    if (said := predicted.labelled) is not None:
        positive = saved.judged_class
        found = measure(said, positive)
        shares = (
            "undefined" if np.isnan(estimate.value) else f"{100 * estimate.value:.1f}%"
            for estimate in (found.accuracy, found.balanced_accuracy, found.f1)
        )
        f1 = "mean F1" if positive is None else f"F1 for {quote(predicted.classes[positive])}"
        named = map(" ".join, zip(("accuracy", "balanced accuracy", f1), shares, strict=True))
        message = f"On its {count_of(len(said.truth), 'labelled row')}: {', '.join(named)}."
        notices.append(Notice(EXPORTED, message, "info"))
    # Their rows and remedies belong to the other file.
    return notices + [Notice(n.code, n.message, n.level) for n in predicted.notices]


def obstacles(fitted: Fitted) -> dict[str, str | None]:
    """For each format, why it cannot hold the model."""
    saved = fitted.saved()
    return {name: why_not(name, saved) for name in FORMATS}


def texts(fitted: Fitted) -> dict[str, Text]:
    saved = fitted.saved()
    warning = "".join(f" {notice.message}" for notice in saved.notices)
    equation = Text("", "Only a flat boundary has an equation in the columns.")
    if found := equations(saved.model):
        remark = f"In the columns' own units, rounded, with any scaling undone.{warning}"
        equation = Text("\n\n".join(map(str, found)), remark)
    table = fitted.document.source.table
    return {
        "scikit-learn": _code(fitted, partial(sklearn_script, saved, table=table)),
        "Command": _code(
            fitted, partial(fit_command, saved, table=table, validation=fitted.document.validation)
        ),
        "Equation": equation,
    }


def repeating(fitted: Fitted, on_test_rows: bool, report: Path) -> Text:
    """The command that writes this report again."""
    document, remark = fitted.document, "Run it in the folder that has its files."
    try:
        path, table = _file_with_the_rows(fitted), document.source.table
        if document.is_drawing:
            remark = f"First write {path} with Export ▸ Points."
        measured = document.dataset, document.validation, on_test_rows
        return Text(
            evaluate_command(fitted.saved(), path.name, table, *measured, report.name), remark
        )
    except SVMStudioError as error:
        return Text("", str(error))


def _code(fitted: Fitted, write: Callable[[Path], str]) -> Text:
    try:
        fitted.document.dataset.require_columns("Writing code")
        # The model's own obstacles come first: no change to the rows would remove those.
        write(Path())
        if fitted.document.held_out.any():
            raise SVMStudioError(
                "Code would also fit the held-out rows. Set Test rows to None on the Evaluate page."
            )
        path = _file_with_the_rows(fitted)
        remark = "It fits this model again from the file."
        if fitted.document.is_drawing:
            remark = f"It fits this model again from {path}: write that with Export ▸ Points."
        return Text(write(path), remark)
    except SVMStudioError as error:
        return Text("", str(error))


def _file_with_the_rows(fitted: Fitted) -> Path:
    """Code that read other rows would give another model, and must not be offered."""
    document, dataset = fitted.document, fitted.document.dataset
    if document.is_drawing:
        if (dataset.weights != 1).any():
            raise SVMStudioError("Code would not give the points their weights.")
        return Path(POINTS_FILE)
    if document.is_edited:
        raise SVMStudioError(
            "The rows have been edited, so code that reads the file would give another model. "
            "Write them with Export ▸ Points, and open that file."
        )
    if fitted.file is None:
        raise SVMStudioError("Code reads a file, and this table came in a project or by pasting.")
    return fitted.file
