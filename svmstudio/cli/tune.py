"""svmstudio tune"""

import time
from argparse import Namespace
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from svmstudio.analysis.diagnose import diagnose_fit
from svmstudio.analysis.metrics import measure
from svmstudio.analysis.scoring import align_classes, missed_classes, predict_rows, require_model
from svmstudio.analysis.search import SearchResult
from svmstudio.analysis.search.axis import is_number
from svmstudio.analysis.search.followups import nested, with_logistic
from svmstudio.analysis.search.kernel_ranking import compare_kernels
from svmstudio.analysis.search.remarks import describe, remarks, too_small
from svmstudio.analysis.search.rounds import search_study
from svmstudio.analysis.search.study import Study
from svmstudio.analysis.search.table import as_csv, cell_row
from svmstudio.cli.cluster_options import executor_from
from svmstudio.cli.figures import require_qt
from svmstudio.cli.model_files import save_output
from svmstudio.cli.model_options import idle_options, warn_if_slow
from svmstudio.cli.printing import (
    as_flags,
    print_aligned,
    print_error,
    print_json,
    print_notices,
    print_table,
    written,
)
from svmstudio.cli.progress import progress
from svmstudio.cli.tables import read_labelled, read_test, with_validation
from svmstudio.core.errors import Notice
from svmstudio.core.phrases import count_of, quote
from svmstudio.core.shell import shell_words
from svmstudio.core.tasks import Task
from svmstudio.data.folds import ClassTooSmall
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Fit
from svmstudio.learners.registry import FLAGGED, USUAL_LEARNER
from svmstudio.storage.atomic import write_atomically

Report = dict[str, Any]
_NOTHING_FOUND: Report = {"best": None, "cells": [], "test_accuracy": None, "seconds": 0.0}


def run_tune(arguments: Namespace) -> None:
    if any(map(_is_picture, arguments.save_grid)):
        require_qt()  # now, so that a missing library does not waste a long search
    table, validation = with_validation(arguments, read_labelled(arguments))
    test, test_notices = read_test(arguments, table, validation)
    try:
        study = Study.of(table.dataset(), arguments.recipe, arguments.plan, validation)
    except ClassTooSmall as error:
        if arguments.json:
            print_json(_NOTHING_FOUND, [*table.notices, too_small(error, arguments.recipe)])
        raise
    warn_if_slow(study.rows, arguments.recipe, validation)
    with executor_from(arguments) as executor:
        start = time.perf_counter()
        result = _search(arguments, study, executor)
        seconds = time.perf_counter() - start
        _save_grid(result, arguments.save_grid)
        extras = _extras(arguments, study, executor)
    result = with_logistic(result, Task())
    fitted, tested, fit_notices = _fit_the_winner(result, test, arguments.recipe.probability)
    save_output(arguments, fitted, table, validation)
    report = {**_report(result), "seconds": seconds, **extras, **tested}
    idle = idle_options(arguments, arguments.recipe, len(study.rows.classes))
    notices = [*idle, *table.notices, *test_notices, *remarks(result), *fit_notices]
    if test is None and not arguments.nested:
        message = (
            "The best cell's score is optimistic, because the same folds chose it. "
            "For an honest one, add --hold-out 0.25, --test FILE or --nested."
        )
        notices.append(Notice("optimistic_score", message, "info"))
    if arguments.json:
        print_json(report, notices)
    else:
        _print_report(report, result, written(arguments.output, *arguments.save_grid))
        print_notices(notices)


def _search(arguments: Namespace, study: Study, executor: Executor | None) -> SearchResult:
    so_far: deque[Any] = deque(maxlen=1)
    try:
        with progress("Searching", so_far.append) as task:
            return search_study(study, task, executor)
    except KeyboardInterrupt:
        kept: SearchResult | None = so_far[0] if so_far else None
        if kept is not None and kept.best is not None:
            _save_grid(kept, arguments.save_grid)
            cells = count_of(len(kept.cells), "cell")
            print_error(f"Interrupted after {cells}. Best so far: {describe(kept.best, kept)}.")
        raise


def _extras(arguments: Namespace, study: Study, executor: Executor | None) -> Report:
    report: Report = {"nested_score": None, "nested_standard_error": None, "kernels": None}
    if arguments.nested:
        with progress("Nested cross-validation") as task:
            found = nested(study, task, executor)
        report["nested_score"], report["nested_standard_error"] = found.mean_and_error
    if arguments.compare_kernels:
        with progress("Comparing kernels") as task:
            entries = compare_kernels(study, task, executor)
        report["kernels"] = [
            {
                "name": entry.name,
                "score": None if entry.problem else entry.score,
                "standard_error": None if entry.problem else entry.error,
                "setting": entry.result and _setting_of_kernel(entry.result),
            }
            for entry in entries
        ]
    return report


def _setting_of_kernel(result: SearchResult) -> dict[str, Any]:
    coef0 = result.study.recipe.values["coef0"]
    return result.winner.setting.values | ({"coef0": coef0} if coef0 else {})


def _fit_the_winner(
    result: SearchResult, test: Dataset | None, probability: bool
) -> tuple[Fit, Report, list[Notice]]:
    study = result.study
    recipe = study.recipe.changed(**result.winner.setting.values, probability=probability)
    fitted = fit(study.rows, recipe, study.validation)
    model = require_model(fitted)
    diagnosis = diagnose_fit(study.rows, recipe, fitted, validation=study.validation, tuned=True)
    notices = [*fitted.notices, *diagnosis]
    report: Report = dict.fromkeys(("test_accuracy", "test_score"))
    if test is not None:
        # The metric reads classes by position, and a class of weight 0 is not in the model.
        said = predict_rows(model, align_classes(test, model.classes)[0])
        report["test_accuracy"] = measure(said).accuracy.value
        report["test_score"] = study.metric.score_rows(said)
        if not any(notice.code == "class_not_found" for notice in diagnosis):
            notices += missed_classes(said, recipe)
    return fitted, report, notices


def _report(result: SearchResult) -> Report:
    validation = result.study.validation
    return {
        "model": result.study.recipe.learner.name,
        "metric": validation.metric,
        "positive": result.study.rows.classes[result.study.metric.positive],
        "group": validation.group and validation.group.name,
        "time": validation.time and validation.time.name,
        "folds": len(result.study.splits),
        "best": cell_row(result.winner, result),
        "cells": [cell_row(cell, result) for cell in result.cells],
        "guess_score": result.guess[1],
        "logistic_score": result.logistic and result.logistic[0],
    }


def _print_report(report: Report, result: SearchResult, files: list[tuple[str, str]]) -> None:
    best, metric = result.winner, result.study.metric.title
    lines = [
        ("best", _flags_for_fit(result)),
        (metric, f"{best.score:.4f} ± {best.error:.4f} in {report['folds']} folds"),
        ("on training rows", f"{best.training_score:.4f}"),
        ("logistic regression", f"{report['logistic_score']:.4f}"),
        (f"always {quote(result.guess[0])}", f"{result.guess[1]:.4f}"),
    ]
    if report["nested_score"] is not None:
        lines.append(
            ("nested", f"{report['nested_score']:.4f} ± {report['nested_standard_error']:.4f}")
        )
    if report["test_accuracy"] is not None:
        if report["metric"] != "accuracy":
            lines.append((f"test {metric}", f"{report['test_score']:.4f}"))
        lines.append(("test accuracy", f"{report['test_accuracy']:.3%}"))
    near = f"{len(result.near_best)} within one standard error of the best"
    near += f", {len(result.dropped)} dropped" if result.dropped else ""
    lines += [("cells", f"{len(result.cells)}, {near}"), ("seconds", f"{report['seconds']:.2f}")]
    print_aligned([*lines, *files])
    if report["kernels"]:
        print_table([("model", metric, "best"), *map(_kernel_line, report["kernels"])])


def _flags_for_fit(result: SearchResult) -> str:
    learner, values = result.study.recipe.learner, result.winner.setting.values
    for axis in result.first.axes:
        if axis.name not in FLAGGED or not is_number(values[axis.name]):
            values[axis.name] = shell_words(axis.setting.text_of(values[axis.name]))
    return as_flags(values if learner.name == USUAL_LEARNER.name else values | {"learner": learner})


def _kernel_line(entry: Report) -> tuple[str, str, str]:
    if entry["score"] is None:
        return entry["name"], "could not be fitted", ""
    score = f"{entry['score']:.4f} ± {entry['standard_error']:.4f}"
    return entry["name"], score, as_flags(entry["setting"]) if entry["setting"] else "(baseline)"


def _save_grid(result: SearchResult, paths: Sequence[Path]) -> None:
    for path in paths:
        content = _picture(result, path) if _is_picture(path) else as_csv(result).encode()
        write_atomically(path, content)


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() != ".csv"


def _picture(result: SearchResult, path: Path) -> bytes:
    from svmstudio.gui.figures.formats import start_without_display
    from svmstudio.gui.pages.tune.picture import map_picture

    start_without_display()
    return map_picture(result, path.suffix.lower())
