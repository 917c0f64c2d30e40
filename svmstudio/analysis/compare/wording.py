"""A leaderboard in plain words: its tables, its verdict and its notices."""

from collections.abc import Iterator

import numpy as np

from svmstudio.analysis.compare.leaderboard import Leaderboard, Row
from svmstudio.analysis.compare.significance import ENOUGH_FOLDS
from svmstudio.analysis.scoring import BALANCE, is_rare
from svmstudio.analysis.search.axis import Axis, tried_settings
from svmstudio.analysis.search.result import TIE
from svmstudio.core.errors import Fix, Notice
from svmstudio.core.phrases import count_of, listing, quote
from svmstudio.data.read.copies import Copies

_BY_RANKING = Fix("Judge by ROC AUC", validation={"metric": "roc_auc"})


def table(board: Leaderboard) -> list[tuple[str, ...]]:
    """The headings, a line for each of the board's rows, and one for the guess."""
    lines: list[tuple[str, ...]] = [
        ("Model", board.study.metric.heading, "Fit", "Predict", "Verdict", "Tuned to")
    ]
    for row in board.rows:
        score = "–" if row.problem else f"{row.score:.3f} ± {row.error:.3f}"
        times = _duration(row.fit_seconds), _duration(row.predict_seconds)
        lines.append((row.name, score, *times, _standing(row, board), _settings(row)))
    lines.append((f"Always {quote(board.guess[0])}", f"{board.guess[1]:.3f}", "", "", "", ""))
    is_tuned = any(entrant.tuned for entrant in board.entrants)
    return lines if is_tuned else [line[:-1] for line in lines]


def record(row: Row) -> dict[str, object]:
    """For JSON and CSV, with every digit. What does not apply is None."""
    return {
        "name": row.name,
        "score": None if row.problem else row.score,
        "standard_error": None if row.problem else row.error,
        "clearly_worse": row.clearly_worse,
        "p_value": row.p_value,
        "seconds": row.seconds,
        "fit_seconds": row.fit_seconds,
        "predict_seconds": row.predict_seconds,
        "settings": chosen_settings(row),
        "converged": None if row.problem else row.converged,
        "problem": row.problem,
    }


def records(board: Leaderboard) -> list[list[object]]:
    """The same as the lines of a CSV, headings first."""
    lines = [record(row) | {"settings": _settings(row)} for row in board.rows]
    return [["metric", *lines[0]], *([board.study.validation.metric, *n.values()] for n in lines)]


def chosen_settings(row: Row) -> dict[str, object]:
    """Those that its search chose."""
    learner = row.recipe.learner
    names = tried_settings(learner) if row.entrant.tuned and not row.problem else ()
    return {name: getattr(learner, name) for name in names if not learner.why_idle(name)}


def method(board: Leaderboard) -> str:
    study, group, time = board.study, board.study.validation.group, board.study.validation.time
    grouped = f", each {quote(group.name)} kept whole" if group else ""
    if isinstance(group, Copies):
        grouped = ", with copies kept together"
    return (
        f"Mean ± standard error over the same {len(study.splits)} folds of "
        f"{count_of(len(study.rows), 'row')}"
        f"{f', in the order of {quote(time.name)}' if time else ''}"
        f"{grouped}. Times are for one fold."
    )


def verdict(board: Leaderboard) -> str:
    count = f"{len(board.rows)} of {count_of(len(board.entrants), 'model')} finished. "
    text = ("" if board.finished else count) + _conclusion(board)
    if board.scored and board.scored[0].entrant.flattered:
        text += " The highest score is optimistic: that model was tuned on these same rows."
    return text.strip()


def remarks(board: Leaderboard) -> Iterator[Notice]:
    study, rows = board.study, board.study.rows
    yield from study.notices
    sizes = np.bincount(rows.labels, rows.weights).astype(np.float64)
    if study.metric.needs_positive:
        yield from study.validation.rarer_positive(rows.classes, sizes)
    if is_rare(sizes) and not study.metric.ranks and study.recipe.class_weight is None:
        message = (
            f"Only {sizes.min() / sizes.sum():.1%} of the rows are "
            f"{quote(rows.classes[sizes.argmin()])}, so a model that ranks them well may "
            "still never predict that class."
        )
        yield Notice("rare_class", message, "info", BALANCE if len(sizes) > 2 else _BY_RANKING)


def _conclusion(board: Leaderboard) -> str:
    if not board.scored:
        return "No model could be scored." if board.finished else ""
    best, *others = board.scored
    alike = [row.name for row in others if not row.clearly_worse]
    guessing = f"always guessing {quote(board.guess[0])}"
    leads = best.score > board.guess[1] + TIE
    if _has_few_folds(board) and leads and (alike or not board.beats_guessing):
        return (
            f"{quote(best.name)} leads, but {len(board.study.splits)} folds are too few to tell "
            f"whether it is better than {listing(alike) if board.beats_guessing else guessing}. "
            "With so few, even a large lead can be luck."
        )
    if not board.beats_guessing:
        return f"No model is clearly better than {guessing}."
    if not others:
        return f"{quote(best.name)} is clearly better than guessing."
    if not alike:
        return f"{quote(best.name)} is clearly better than every other model."
    if len(alike) == len(others):
        return f"These rows cannot tell the models apart: {quote(best.name)} may lead by luck."
    return (
        f"{quote(best.name)} leads, but these rows cannot tell it from {listing(alike)}. "
        f"Clearly worse: {count_of(len(others) - len(alike), 'model')}."
    )


def _has_few_folds(board: Leaderboard) -> bool:
    return len(board.study.splits) < ENOUGH_FOLDS


def _standing(row: Row, board: Leaderboard) -> str:
    if row.problem:
        return f"{row.problem} Remedy: {row.fix.label}." if row.fix else row.problem
    unsettled = "too few folds to tell" if _has_few_folds(board) else "not clearly worse"
    standing = "clearly worse" if row.clearly_worse else unsettled
    standing = "highest score" if row is board.rows[0] else standing
    standing += " (optimistic)" * row.entrant.flattered
    return standing if row.converged else f"{standing} (training stopped early)"


def _settings(row: Row) -> str:
    chosen = chosen_settings(row).items()
    return ", ".join(Axis.of(row.recipe.learner, name, ()).phrase(value) for name, value in chosen)


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 0.001:
        return "<1 ms"
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"
