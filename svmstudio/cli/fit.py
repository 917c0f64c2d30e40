"""svmstudio fit"""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from svmstudio.cli.printing import print_aligned, print_json, print_notices
from svmstudio.cli.reading_options import read_data
from svmstudio.data.dataset import Dataset
from svmstudio.data.read import read_like
from svmstudio.data.table import Table
from svmstudio.errors import Notice, SVMStudioError
from svmstudio.learn.fit import fit
from svmstudio.learn.metrics import measure
from svmstudio.learn.predictions import Predictions
from svmstudio.learn.result import Fit
from svmstudio.learn.scoring import (
    align_classes,
    missed_classes,
    predict_rows,
    require_model,
    usable_rows,
)


def run_fit(arguments: Namespace) -> None:
    table = read_data(arguments)
    for notice in table.notices:
        if notice.level == "error":
            hint = " Name it with --target." if notice.code == "no_label" else ""
            raise SVMStudioError(notice.message + hint)
    dataset = table.dataset()
    # Before the fit, so that a bad test file does not waste a long one.
    test, test_notices = _read_test(arguments, table) if arguments.test else (None, [])
    result = fit(dataset, arguments.recipe)
    notices = [*table.notices, *result.notices, *test_notices]
    tested = None
    if result.model is not None:
        judged = predict_rows(result.model, usable_rows(dataset) if test is None else test)
        notices += missed_classes(judged, arguments.recipe)
        tested = None if test is None else judged
    report = _report(dataset, result, tested)
    if arguments.json:
        print_json(report, notices)
    require_model(result)
    if not arguments.json:
        _print_report(report)
        print_notices(notices)


def _read_test(arguments: Namespace, table: Table) -> tuple[Dataset, list[Notice]]:
    try:
        test_table = read_like(arguments.test, table, arguments.read_options)
    except SVMStudioError as error:
        raise SVMStudioError(f"Test file: {error}") from None
    test, notices = align_classes(test_table.dataset(), usable_rows(table.dataset()).classes)
    return test, [
        replace(n, message=f"Test file: {n.message}") for n in test_table.notices
    ] + notices


def _report(dataset: Dataset, result: Fit, tested: Predictions | None) -> dict[str, Any]:
    model = result.model
    metrics = None if tested is None else measure(tested)
    return {
        "status": str(result.status),
        "rows": len(usable_rows(dataset)),
        "target": dataset.label_name,
        "classes": model and model.classes,
        "features": model and model.preparation.feature_names,
        "support_vectors": model and result.support_count,
        "objective": model and result.objective,
        "duality_gap": model and result.duality_gap,
        "train_accuracy": None if result.training_error is None else 1 - result.training_error,
        "test_rows": tested and len(tested.truth),
        "test_accuracy": metrics and metrics.accuracy.value,
        "test_balanced_accuracy": metrics and metrics.balanced_accuracy.value,
    }


def _print_report(report: dict[str, Any]) -> None:
    shown = {**report, "classes": ", ".join(report["classes"]), "features": len(report["features"])}
    formats = {"objective": "{:.7g}", "duality_gap": "{:.1e}"}
    formats |= {key: "{:.3%}" for key in report if key.endswith("accuracy")}
    print_aligned(
        [
            (key.replace("_", " "), formats.get(key, "{}").format(value))
            for key, value in shown.items()
            if value is not None
        ]
    )
