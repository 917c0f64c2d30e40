"""svmstudio explain"""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.analysis.explanation.background import USUAL_SIZE, Background
from svmstudio.analysis.explanation.explainer import (
    Explainer,
    Reasons,
    require_columns,
    usual_label,
)
from svmstudio.cli.model_files import read_model
from svmstudio.cli.printing import (
    print_aligned,
    print_json,
    print_notices,
    print_table,
    to_standard_output,
    written,
)
from svmstudio.cli.progress import progress
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import listing, quote
from svmstudio.core.tasks import Task
from svmstudio.data.table.spelling import Known
from svmstudio.storage.csv_text import csv_pieces
from svmstudio.storage.model.later_file import LaterFile, read_later_file
from svmstudio.storage.model.saved import SavedModel
from svmstudio.storage.table_files import require_writer, write_rows

_LISTED_COLUMNS = 10


def run_explain(arguments: Namespace) -> None:
    require_writer(arguments.output)
    saved, output, options = read_model(arguments), arguments.output, arguments.read_options
    model, label = saved.model, _label(saved, arguments.explained)
    require_columns(model)
    file = usual = read_later_file(saved, arguments.data, options, Task())
    notices, size = [*saved.notices, *file.notices], arguments.background_rows
    if (source := arguments.background) is not None:
        # The conditions choose the rows to explain, and not those that they are measured against.
        whole = replace(options, question=replace(options.question, where=()), labels=None)
        usual = read_later_file(saved, source, whole, Task())
        notices += [replace(n, message=f"In the background: {n.message}") for n in usual.notices]
    weights = np.ones(len(usual.grid.lines))
    size = size or (len(weights) if source else USUAL_SIZE)
    background = Background.drawn(model.preparation, tuple(usual.columns), weights, size)
    background = replace(background, words=f"{(source or arguments.data).name}, {background.words}")
    with progress("Explaining") as task:
        explainer = Explainer(model, background, label, task)
        reasons = explainer.explain(model.preparation.rows_of(file.columns), task)
    # As in `predict`, the threshold is taken off, so that a score's sign gives the class.
    shift = explainer.threshold or 0.0
    reasons, base = replace(reasons, scores=reasons.scores - shift), explainer.base - shift
    if output is not None:
        write_rows(output, _records(reasons, base, file))
    if arguments.json:
        print_json(_report(reasons, base), notices)
        return
    if output is None:
        with to_standard_output():
            sys.stdout.buffer.writelines(csv_pieces(_records(reasons, base, file)))
    with redirect_stdout(sys.stdout if output else sys.stderr):
        _print_summary(reasons, base, written(output))
        print_notices(notices)


def _label(saved: SavedModel, name: str | None) -> int:
    classes = saved.model.classes
    if name is None:
        return usual_label(saved.model, saved.positive)
    if (known := Known(classes).find(name)) is None:
        raise SVMStudioError(f"The model has no class {quote(name)}, only {listing(classes)}.")
    return classes.index(known)


def _report(reasons: Reasons, base: float) -> dict[str, Any]:
    explainer, rows = reasons.explainer, []
    for score, values, errors in zip(reasons.scores, reasons.values, reasons.errors, strict=True):
        parts = {"contributions": values} | ({} if explainer.exact else {"standard_errors": errors})
        named = {k: dict(zip(explainer.columns, v.tolist(), strict=True)) for k, v in parts.items()}
        rows.append({"score": float(score), **named})
    return {
        "class": explainer.model.classes[explainer.label],
        "explained": explainer.score_words,
        "background": explainer.background.words,
        "base": base,
        "exact": explainer.exact,
        "rows": rows,
    }


def _records(reasons: Reasons, base: float, file: LaterFile) -> Iterator[list[object]]:
    explainer = reasons.explainer
    parts = {"contribution": reasons.values}
    if not explainer.exact:
        parts["standard_error"] = reasons.errors
    yield ["line", "score", "base", *(f"{k}_{name}" for k in parts for name in explainer.columns)]
    for at, line in enumerate(file.grid.lines.tolist()):
        numbers = (value for part in parts.values() for value in part[at].tolist())
        yield [line, float(reasons.scores[at]), base, *numbers]


def _print_summary(reasons: Reasons, base: float, files: list[tuple[str, str]]) -> None:
    explainer, sizes = reasons.explainer, reasons.sizes
    method = "exact" if explainer.exact else f"sampled, to ± {reasons.errors.max():.2g} at worst"
    lines = [
        ("rows", f"{len(reasons.scores):,}"),
        ("score", explainer.score_words),
        ("background", explainer.background.words),
        ("base", f"{base:.4g}"),
        ("contributions", method),
    ]
    print_aligned([*lines, *files])
    largest = reasons.ranking[:_LISTED_COLUMNS].tolist()
    ranked = ((explainer.columns[at], f"{sizes[at]:.4g}") for at in largest)
    print_table([("column", "mean size"), *ranked])
