"""svmstudio predict"""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import fields
from typing import Any

import numpy as np

from svmstudio.analysis.metrics import Metrics, measure
from svmstudio.cli.model_files import read_model
from svmstudio.cli.printing import (
    print_aligned,
    print_json,
    print_notices,
    to_standard_output,
    written,
)
from svmstudio.core.phrases import quote
from svmstudio.storage.model.predict import Predicted, predict_file
from svmstudio.storage.table_files import require_writer

_METRICS = [field.name for field in fields(Metrics)]


def run_predict(arguments: Namespace) -> None:
    require_writer(arguments.output)
    output = arguments.output
    saved = read_model(arguments)
    predicted = predict_file(saved, arguments.data, arguments.read_options)
    report = {"status": str(saved.status), **_report(predicted, saved.judged_class)}
    if output is not None:
        predicted.save(output)
    if arguments.json:
        names = None if output else [predicted.classes[c] for c in predicted.winners]
        print_json({**report, "predictions": names}, predicted.notices)
        return
    if output is None:
        with to_standard_output():
            sys.stdout.buffer.writelines(predicted.csv())
    with redirect_stdout(sys.stdout if output else sys.stderr):
        print_aligned([*_lines(report), *written(output)])
        print_notices(predicted.notices)


def _report(predicted: Predicted, positive: int | None) -> dict[str, Any]:
    classes, labelled = predicted.classes, predicted.labelled
    counts = np.bincount(predicted.winners, minlength=len(classes)).tolist()
    metrics = labelled and measure(labelled, positive)
    return {
        "rows": len(predicted),
        "predicted": dict(zip(classes, counts, strict=True)),
        "unseen_categories": predicted.unseen,
        "positive": None if positive is None else classes[positive],
        "labelled_rows": labelled and len(labelled.truth),
        **{name: metrics and getattr(metrics, name).value for name in _METRICS},
    }


def _lines(report: dict[str, Any]) -> list[tuple[str, str]]:
    counts = ", ".join(f"{name}: {count:,}" for name, count in report["predicted"].items())
    lines = [("rows", f"{report['rows']:,}"), ("predicted", counts)]
    if report["labelled_rows"]:
        lines.append(("labelled rows", f"{report['labelled_rows']:,}"))
        whose = " (mean)" if report["positive"] is None else f" for {quote(report['positive'])}"
        for name in _METRICS:
            if not np.isnan(report[name]):
                title = name.replace("_", " ") if name.endswith("accuracy") else name + whose
                lines.append((title, f"{report[name]:.3%}"))
    return lines
