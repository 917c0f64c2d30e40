"""svmstudio inspect"""

from argparse import Namespace
from typing import Any

import numpy as np

from svmstudio.cli.printing import print_aligned, print_json, print_notices, print_table
from svmstudio.cli.reading_options import SEPARATORS, read_data
from svmstudio.cli.tables import on_columns, with_validation
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import NO_LABEL

_GUESSES = ("format", "encoding", "sheet", "separator", "decimal", "header", "skip_lines")


def run_inspect(arguments: Namespace) -> None:
    table, validation = with_validation(arguments, read_data(arguments))
    report = _report(table) | {"group": validation.group and validation.group.name}
    notices = [*table.notices, *on_columns(table)]
    if arguments.json:
        print_json(report, notices)
    else:
        _print_report(report)
        print_notices(notices)


def _report(table: Table) -> dict[str, Any]:
    counts = np.bincount(table.labels[table.labels != NO_LABEL], minlength=len(table.classes))
    return {
        "rows": int(table.kept.sum()),
        "target": table.options.target,
        "classes": dict(zip(table.classes, counts.tolist(), strict=True)),
        "cuts": table.options.question.cuts,
        "missing_cells": table.missing_cells,
        "unreadable_cells": table.unreadable_cells,
        "columns": [
            {
                "name": column.name,
                "kind": column.shown_kind,
                "used": role == "feature" and column.is_usable,
                "role": role,
                "missing": int(np.count_nonzero(np.isnan(column.values))) - typed.unreadable,
                "unreadable": typed.unreadable,
            }
            for column, role, typed in zip(
                table.columns, table.roles, table.reading.typed, strict=True
            )
        ],
        "sheets": table.sheets,
        "read_as": {name: getattr(table.options, name) for name in _GUESSES},
    }


def _print_report(report: dict[str, Any]) -> None:
    words = {character: word for word, character in SEPARATORS.items()}
    guesses = {name: value for name, value in report["read_as"].items() if value is not None}
    if "separator" in guesses:
        guesses["separator"] = words.get(guesses["separator"], guesses["separator"])
    if "header" in guesses:
        guesses["header"] = "yes" if guesses["header"] else "no"
    classes = ", ".join(f"{name} ({count:,})" for name, count in report["classes"].items())
    gaps = ["missing", "unreadable"] if report["unreadable_cells"] else ["missing"]
    print_aligned(
        [
            ("rows", f"{report['rows']:,}"),
            ("target", report["target"] or "none found"),
            ("classes", classes),
            *((f"{gap} cells", f"{report[f'{gap}_cells']:,}") for gap in gaps),
            *((name.replace("_", " "), str(value)) for name, value in guesses.items()),
        ]
    )
    columns = [
        (str(position), c["name"], c["kind"], c["role"], *(f"{c[gap]:,}" for gap in gaps))
        for position, c in enumerate(report["columns"], 1)
    ]
    print_table([("#", "column", "kind", "role", *gaps), *columns])
