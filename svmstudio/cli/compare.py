"""svmstudio compare"""

import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

from svmstudio.analysis.compare import wording
from svmstudio.analysis.compare.leaderboard import Leaderboard, Row, compare
from svmstudio.analysis.metrics import measure
from svmstudio.analysis.scoring import align_classes, predict_rows, require_model
from svmstudio.cli.cluster_options import executor_from
from svmstudio.cli.model_files import save_output
from svmstudio.cli.printing import (
    as_flags,
    print_aligned,
    print_json,
    print_notices,
    print_table,
    written,
)
from svmstudio.cli.progress import progress
from svmstudio.cli.tables import on_columns, read_labelled, read_test, suited, with_validation
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.learners.fit import fit

_OPTIMISTIC = Notice(
    "optimistic_score",
    "The highest score is a little optimistic, because it was picked for being the highest. "
    "For an honest one, add --hold-out 0.25 or --test FILE.",
    "info",
)


def run_compare(arguments: Namespace) -> None:
    table, validation = with_validation(arguments, read_labelled(arguments))
    test, test_notices = read_test(arguments, table, validation)
    notices, so_far = [*table.notices, *on_columns(table), *test_notices], _SoFar()
    entrants = [replace(e, recipe=suited(e.recipe, arguments, table)) for e in arguments.entrants]
    tested: dict[str, float] = {}
    try:
        with (
            executor_from(arguments) as executor,
            progress("Comparing", so_far.hear) as task,
        ):
            limit = arguments.max_seconds
            board = compare(table.dataset(), entrants, validation, task, executor, limit)
        if not board.scored:
            raise SVMStudioError(f"No model could be scored. {board.rows[0].problem}")
        if test is not None or arguments.output is not None:
            rows = board.study.rows
            fitted = fit(rows, board.rows[0].recipe.among(rows.classes), validation)
            model = require_model(fitted)
            save_output(arguments, fitted, table, validation)
            notices += fitted.notices
            if test is not None:
                said = predict_rows(model, align_classes(test, model.classes)[0])
                tested["test_score"] = board.study.metric.score_rows(said)
                tested["test_accuracy"] = measure(said).accuracy.value
    except (KeyboardInterrupt, SVMStudioError):
        if so_far.board and so_far.board.rows:
            _print(arguments, so_far.board, {}, notices, [])
        raise
    if test is None and len(board.scored) > 1:
        notices.append(_OPTIMISTIC)
    _print(arguments, board, tested, notices, written(arguments.output))


class _SoFar:
    """Keeps the last board, and names each model on a terminal as it finishes."""

    def __init__(self) -> None:
        self.board: Leaderboard | None = None

    def hear(self, board: Any) -> None:
        known = {row.name for row in self.board.rows} if self.board else set()
        self.board = board
        for row in board.rows:
            if row.name not in known and sys.stderr.isatty():
                score = "no score" if row.problem else f"{row.score:.3f}"
                print(f"{row.name}: {score}", file=sys.stderr)


def _print(
    arguments: Namespace,
    board: Leaderboard,
    tested: dict[str, float],
    notices: list[Notice],
    files: list[tuple[str, str]],
) -> None:
    notices, study = [*notices, *wording.remarks(board)], board.study
    # The table says why a model failed, but has no room for the flags of its remedy.
    notices += [_failure(row) for row in board.rows if row.fix or (row.problem and arguments.json)]
    if arguments.json:
        print_json(_report(board) | tested, notices)
        return
    print_aligned(wording.table(board))
    print_table([[wording.verdict(board)], [wording.method(board)]])
    titles = {"test_score": study.metric.title, "test_accuracy": "accuracy"}
    lines = {f"test {titles[key]} of {board.rows[0].name}": f"{v:.4f}" for key, v in tested.items()}
    if lines or files:
        print_table([*lines.items(), *files])
    print_notices(notices)


def _failure(row: Row) -> Notice:
    model, flags = row.recipe.learner.name, row.fix and as_flags(row.fix.changes)
    advice = f" Try svmstudio evaluate with --model {model} {flags}." if flags else ""
    return Notice("model_failed", f"{row.name}: {row.problem}{advice}")


def _report(board: Leaderboard) -> dict[str, Any]:
    study, validation = board.study, board.study.validation
    return {
        "metric": validation.metric,
        "positive": study.rows.classes[study.metric.positive],
        "group": validation.group and validation.group.name,
        "time": validation.time and validation.time.name,
        "folds": len(study.splits),
        "finished": board.finished,
        "best": board.rows[0].name if board.scored else None,
        "verdict": wording.verdict(board),
        "models": list(map(wording.record, board.rows)),
        "guess_score": board.guess[1],
        "beats_guessing": board.beats_guessing,
        "test_score": None,
        "test_accuracy": None,
    }
