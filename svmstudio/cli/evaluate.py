"""svmstudio evaluate"""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from svmstudio.analysis.column_curve import FLATTERS
from svmstudio.analysis.counts import Counts
from svmstudio.analysis.evaluation import Evaluation
from svmstudio.analysis.importance import Importance, permutation_importance
from svmstudio.analysis.metrics import measure
from svmstudio.analysis.periods import periods_of
from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.validation import TestRows
from svmstudio.cli.figures import require_qt
from svmstudio.cli.model_options import idle_options, warn_if_slow
from svmstudio.cli.printing import print_aligned, print_json, print_notices, print_table, written
from svmstudio.cli.progress import progress
from svmstudio.cli.tables import on_columns, read_labelled, read_test, with_validation
from svmstudio.data.read.table import Table
from svmstudio.session.document import Document, Source, from_table
from svmstudio.session.pages.metric_table import metric_table
from svmstudio.session.pages.report import Report, Request, Traces, threshold_rule, time_text
from svmstudio.storage.atomic import write_atomically
from svmstudio.storage.table_files import require_writer, write_rows

_TENTHS = np.arange(1, 11) / 10
_MOST_CHOSEN = 20


def run_evaluate(arguments: Namespace) -> None:
    require_writer(arguments.predictions)
    if arguments.report is not None:
        require_qt()  # now, so that a missing library does not waste a long evaluation
    table, validation = with_validation(arguments, read_labelled(arguments))
    test, test_notices = read_test(arguments, table, validation)
    if arguments.test is not None:
        validation = replace(validation, test=TestRows(arguments.test.name, table=test))
    document = Document(table.dataset(), arguments.recipe, Source(arguments.data.name))
    if arguments.report is not None:
        document = from_table(table, arguments.data.name)
    document = replace(document, recipe=arguments.recipe, validation=validation)
    request = Request(document, test is not None and not arguments.cross_validate)
    warn_if_slow(document.training, arguments.recipe, validation)
    with progress("Evaluating") as task:
        report = Report.of(request, request.evaluate(task), task).at_its_threshold()
    if arguments.recipe.select:
        with progress("Trying other numbers of columns") as task:
            report = report.with_column_curve(task)
    shown, importances = report.evaluation, None
    if arguments.importance:
        with progress("Shuffling columns") as task:
            importances = permutation_importance(shown, task=task)
    idle = idle_options(
        arguments, arguments.recipe, 2 if shown.has_threshold else len(shown.classes)
    )
    notices = [*idle, *table.notices, *on_columns(table), *test_notices, *shown.notices]
    if arguments.predictions is not None:
        write_rows(arguments.predictions, _predictions(shown, table))
    if arguments.report is not None:
        from svmstudio.gui.shell.headless import html_of

        with progress("Comparing for the report") as task:
            page = html_of(report, importances, notices, arguments.typed, task)
        write_atomically(arguments.report, page)
    if arguments.json:
        print_json(_as_json(report, importances), notices)
        return
    _print(report, importances)
    if files := written(arguments.predictions, arguments.report):
        print_table(files)
    print_notices(notices)


def _figures(said: Predictions, positive: int, traces: Traces) -> dict[str, Any]:
    areas = {"roc_auc": traces.roc, "average_precision": traces.precision_recall}
    found = vars(measure(said, positive)) | {key: c and c.area for key, c in areas.items()}
    if len(said.classes) > 2:
        mean = measure(said)
        found |= {"mean_precision": mean.precision, "mean_f1": mean.f1}
    known = {key: each for key, each in found.items() if each and not np.isnan(each.value)}
    values = {key: known[key].value if key in known else None for key in found}
    return values | {"intervals": {key: [each.low, each.high] for key, each in known.items()}}


def _gains(report: Report) -> list[dict[str, float]]:
    if (curve := report.traces[0].gains) is None:
        return []
    found = np.interp(_TENTHS, *curve)
    pairs = zip(_TENTHS.tolist(), found.tolist(), strict=True)
    return [{"share": share, "recall": recall, "lift": recall / share} for share, recall in pairs]


def _periods(shown: Evaluation) -> list[dict[str, Any]]:
    if (time := shown.validation.time) is None:
        return []
    return [
        each._asdict() | {"start": time_text(time, each.start), "end": time_text(time, each.end)}
        for each in periods_of(shown)
    ]


def _as_json(report: Report, importances: tuple[Importance, ...] | None) -> dict[str, Any]:
    shown, positive = report.evaluation, report.positive
    compared = zip((shown.model, shown.logistic, shown.majority), report.traces, strict=True)
    own, logistic, majority = (_figures(said, positive, traces) for said, traces in compared)
    counts, group = Counts.of(shown.model, positive), shown.validation.group
    return {
        "model": shown.recipe.learner.name,
        "method": shown.method,
        "folds": len(shown.trials) if shown.method == "cross_validation" else None,
        "group": group and group.name,
        "time": shown.validation.time and shown.validation.time.name,
        "rows": len(shown.model.truth),
        "classes": shown.classes,
        "positive": shown.classes[positive],
        "threshold": shown.choice.threshold if shown.has_threshold else None,
        **own,
        "baselines": {"logistic": logistic, "majority": majority},
        "confusion": shown.model.confusion().tolist(),
        "called": counts.called,
        "hits": counts.hits,
        "lift": counts.lift,
        "gains": _gains(report),
        "calibration": [
            {"predicted": each.predicted, "observed": each.observed.value, "rows": each.rows}
            for each in report.traces[0].calibration
        ],
        "periods": _periods(shown),
        "columns": report.column_curve and asdict(report.column_curve),
        "importance": importances and list(map(asdict, importances)),
    }


def _print(report: Report, importances: tuple[Importance, ...] | None) -> None:
    shown, name = report.evaluation, report.positive_name
    lines = [f"{shown.recipe.learner.summary}.", f"Measured on {report.rows}."]
    lines += ["Rows count by their weights."] * bool((shown.model.weights != 1).any())
    lines += [threshold_rule(shown), Counts.of(shown.model, report.positive).sentences]
    print_aligned([[line] for line in lines if line])
    print_table(metric_table(shown, report))
    cells = ([f"{count:,.10g}" for count in row] for row in shown.model.confusion())
    named = ([truth, *row] for truth, row in zip(shown.classes, cells, strict=True))
    print_table([["true \\ predicted", *shown.classes], *named])
    if tenths := _gains(report):
        print_table(
            [
                ["top share of rows", *(f"{each['share']:.0%}" for each in tenths)],
                [f"recall of {name}", *(f"{each['recall']:.0%}" for each in tenths)],
                ["lift", *(f"{each['lift']:.2f}" for each in tenths)],
            ]
        )
    if bins := report.traces[0].calibration:
        print_table(
            [
                [f"probability of {name}", *(f"{each.predicted:.0%}" for each in bins)],
                ["observed share", *(f"{each.observed.value:.0%}" for each in bins)],
                ["rows", *(f"{each.rows:,}" for each in bins)],
            ]
        )
    if periods := _periods(shown):
        form = ("{start}", "{end}", "{rows:,}", "{score:.3f}", "{logistic:.3f}", "{majority:.3f}")
        heading = ["from", "to", "rows", shown.metric.title, "logistic", "guessing"]
        print_table([heading, *([cell.format(**each) for cell in form] for each in periods)])
    if curve := report.column_curve:
        scores = (f"{s:.3f} ± {e:.3f}" for s, e in zip(curve.scores, curve.errors, strict=True))
        counts = (f"{count:,}" for count in curve.counts)
        print_table([("columns kept", shown.metric.title), *zip(counts, scores, strict=True)])
        print_table([[FLATTERS]])
        times = ((name, f"{n} of {len(curve.kept)}") for name, n in curve.chosen[:_MOST_CHOSEN])
        print_table([("column", "chosen in folds"), *times])
    if importances:
        falls = (
            (i.column, f"{100 * i.fall:z.1f} ± {100 * i.spread:.1f}", "stands out" * i.stands_out)
            for i in importances
        )
        print_table([("shuffled column", f"{shown.metric.title} lost, %", ""), *falls])


def _predictions(shown: Evaluation, table: Table) -> Iterator[list[object]]:
    """Of a second file only the rows' order is known, and not their lines."""
    said, in_second = shown.model, shown.method == "test_table"
    columns: dict[str, Any] = (
        {"row": said.row_ids + 1} if in_second else {"line": table.lines[said.row_ids]}
    )
    columns |= {
        "label": np.array(said.classes, object)[said.truth],
        "predicted": np.array(said.classes, object)[said.predicted],
        "score": said.scores[:, shown.positive],
    }
    if said.probabilities is not None:
        columns["probability"] = said.probabilities[:, shown.positive]
    yield list(columns)
    yield from map(list, zip(*(values.tolist() for values in columns.values()), strict=True))
