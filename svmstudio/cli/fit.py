"""svmstudio fit"""

from argparse import Namespace
from typing import Any

from svmstudio.analysis.diagnose import diagnose_fit
from svmstudio.analysis.metrics import measure
from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scoring import (
    missed_classes,
    predict_rows,
    require_model,
    usable_rows,
)
from svmstudio.analysis.validation import Validation
from svmstudio.cli.model_files import save_output
from svmstudio.cli.model_options import idle_options, warn_if_slow
from svmstudio.cli.printing import print_aligned, print_json, print_notices, written
from svmstudio.cli.tables import read_labelled, read_test, with_validation
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.stored_rows import Holding
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Fit
from svmstudio.learners.svm.learner import if_svm


def run_fit(arguments: Namespace) -> None:
    table, validation = with_validation(arguments, read_labelled(arguments))
    dataset = table.dataset()
    test, test_notices = read_test(arguments, table, validation)
    warn_if_slow(dataset, arguments.recipe, validation)
    result = fit(dataset, arguments.recipe, validation)
    save_output(arguments, result, table, validation)
    diagnosis = diagnose_fit(dataset, arguments.recipe, result, validation=validation)
    idle = idle_options(arguments, arguments.recipe, len(usable_rows(dataset).classes))
    notices = [*idle, *table.notices, *result.notices, *diagnosis, *test_notices]
    tested = None
    if result.model is not None and test is not None:
        tested = predict_rows(result.model, test)
        if not any(notice.code == "class_not_found" for notice in diagnosis):
            notices += missed_classes(tested, arguments.recipe)
    report = {"model": arguments.recipe.learner.name} | _report(dataset, result, tested, validation)
    if arguments.json:
        print_json(report, notices)
    require_model(result)
    if not arguments.json:
        print_aligned([*_lines(report, table.holding), *written(arguments.output)])
        print_notices(notices)


def _report(
    dataset: Dataset, result: Fit, tested: Predictions | None, validation: Validation
) -> dict[str, Any]:
    model, svm = result.model, if_svm(result)
    positive = validation.positive_in(model.classes) if model else 1
    metrics = None if tested is None else measure(tested, positive)
    return {
        "status": str(result.status),
        "rows": len(usable_rows(dataset)),
        "target": dataset.label_name,
        "classes": model and model.classes,
        "positive": model and model.classes[positive],
        "threshold": model.threshold if model and len(model.classes) == 2 else None,
        "group": validation.group and validation.group.name,
        "time": validation.time and validation.time.name,
        "features": model and model.preparation.feature_names,
        "support_vectors": model and svm and svm.support_count,
        "objective": svm and svm.objective,
        "duality_gap": svm and svm.duality_gap,
        **{figure.key: figure.value for figure in result.figures},
        "train_accuracy": None if result.training_error is None else 1 - result.training_error,
        "test_rows": tested and len(tested.truth),
        "test_accuracy": metrics and metrics.accuracy.value,
        "test_balanced_accuracy": metrics and metrics.balanced_accuracy.value,
        "test_precision": metrics and metrics.precision.value,
        "test_recall": metrics and metrics.recall.value,
    }


def _lines(report: dict[str, Any], holding: Holding) -> list[tuple[str, str]]:
    shown = {**report, "classes": ", ".join(report["classes"]), "features": len(report["features"])}
    if not report["threshold"]:
        for key in ("positive", "threshold", "test_precision", "test_recall"):
            del shown[key]
    if holding != "columns":
        shown["features"] = "sparse rows" if holding == "sparse" else "a precomputed kernel"
    formats = {"objective": "{:.7g}", "duality_gap": "{:.1e}"}
    formats |= {
        key: "{:.3%}" for key in report if key.endswith(("accuracy", "precision", "recall"))
    }
    usual = {int: "{:,}", float: "{:.4g}"}
    return [
        (key.replace("_", " "), formats.get(key, usual.get(type(value), "{}")).format(value))
        for key, value in shown.items()
        if value is not None and value == value  # A figure that would be 0 of 0 is NaN.
    ]
