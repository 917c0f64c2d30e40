"""The work as one HTML file that needs nothing else and runs nothing."""

import base64
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from svmstudio.analysis.compare import wording
from svmstudio.analysis.compare.leaderboard import Leaderboard
from svmstudio.analysis.counts import Counts
from svmstudio.analysis.explanation.explainer import Reasons
from svmstudio.analysis.search.kernel_ranking import Entry
from svmstudio.core.errors import Notice
from svmstudio.core.phrases import count_of, quote
from svmstudio.core.settings import settings_of
from svmstudio.data.table.dataset import NO_LABEL, Column
from svmstudio.gui.pages.tune.ranking import ranking_table
from svmstudio.gui.panels.result import result_table
from svmstudio.learners.learner import Fit, Learner
from svmstudio.session.document import Document
from svmstudio.session.exports.model_exports import Text
from svmstudio.session.fitting.scored import Scored
from svmstudio.session.geometry.profile import cell_text
from svmstudio.session.geometry.view import Axis
from svmstudio.session.pages.metric_table import metric_table
from svmstudio.session.pages.report import Report, threshold_rule
from svmstudio.session.views.captions import SHORTFALLS

_MOST_COLUMNS, _MOST_REASONS = 200, 12
_EDITED = "The rows were edited after they were read. All that follows is of the edited rows."
_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1b1f27; background: #fff;
       max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
h2 { border-bottom: 1px solid #d3d7de; margin-top: 1.6em; }
table { border-collapse: collapse; margin: 0.8em 0; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: 0.15em 1.6em 0.15em 0; border-bottom: 1px solid #eceff4; }
section td:first-child { white-space: nowrap; }
.beside { display: grid; grid-template-columns: repeat(auto-fill, minmax(24em, 1fr)); gap: 1em; }
figure { margin: 0; break-inside: avoid; } figcaption { color: #5b6472; text-align: center; }
pre { white-space: pre-wrap; background: #f3f4f6; padding: 0.6em 1em; }
.bar { display: inline-block; height: 0.8em; background: #0072b2; }
img { width: 100%; }
.info, .warning, .error { border-left: 4px solid #0072b2; background: #f3f4f6; padding: 0.4em 1em; }
.warning { border-color: #a35f00; } .error { border-color: #c22f1b; }
</style>
"""
Pictures = Mapping[str, bytes]


@dataclass
class Contents:
    """A part that is text says why it is missing."""

    document: Document
    fit: Fit
    scored: Scored
    notices: Sequence[Notice]
    ranking: Sequence[Entry]
    board: Leaderboard | str
    report: Report | str = ""
    reasons: Reasons | str = ""


def html_report(contents: Contents, command: Text, pictures: Mapping[str, Pictures]) -> bytes:
    """`pictures` has the PNGs of the canvas, the scores, the search and the board."""
    document, fit = contents.document, contents.fit
    notices, report = contents.notices, contents.report
    title, ranking, search = escape(document.source.title), contents.ranking, pictures["search"]
    if isinstance(report, Report):
        notices = [*notices, *report.evaluation.notices]
    distinct = {notice.message: notice for notice in notices}.values()
    parts = [
        f"{_HEAD}<title>{title} – SVM Studio</title></head><body><h1>{title}</h1>",
        _card("error", SHORTFALLS[fit.status]) if fit.status in SHORTFALLS else "",
        _card("warning", _EDITED) if document.is_edited else "",
        _figures(pictures["canvas"]),
        '<div class="beside"><section><h2>Settings</h2>',
        _table(_settings(document, fit)),
        "</section><section><h2>Result</h2>",
        _table(result_table(fit, document.recipe, contents.scored)),
        "</section></div><h2>Notices</h2>",
        *([_card(notice.level, notice.message) for notice in distinct] or ["<p>None.</p>"]),
        "<h2>Scores</h2>",
        _scores(report, searched=bool(search or ranking)),
        f'<div class="beside">{_figures(pictures.get("scores", {}))}</div>',
        "<h2>Why</h2>",
        _reasons(contents.reasons),
        "<h2>Leaderboard</h2>",
        _leaderboard(contents.board, document),
        f'<div class="beside">{_figures(pictures.get("board", {}))}</div>',
        f'<h2>Search</h2><div class="beside">{_figures(search)}</div>' if search else "",
        _ranking(ranking, document) if ranking else "",
        "<h2>Data</h2>",
        _data(document),
        "<h2>To repeat this</h2>",
        f"<pre>{escape(command.content)}</pre>"
        if command.content
        else "<p>There is no command.</p>",
        f"<p>{escape(command.remark)}</p>",
        "</body></html>\n",
    ]
    return "\n".join(parts).encode("utf-8", "replace")


def _card(level: str, text: str) -> str:
    return f'<p class="{level}">{escape(text)}</p>'


def _table(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>\n"

    body = "".join(line("td", row) for row in rows)
    return f"<table>{line('th', header) if header else ''}{body}</table>"


def _figures(pictures: Pictures) -> str:
    return "\n".join(
        f'<figure><img alt="{escape(title)}" src="data:image/png;base64,'
        f'{base64.b64encode(png).decode()}"><figcaption>{escape(title)}</figcaption></figure>'
        for title, png in pictures.items()
    )


def _settings(document: Document, fit: Fit) -> list[tuple[str, str]]:
    recipe, weights = document.recipe, document.recipe.class_weight
    rows = [("Classifier", recipe.learner.title), *_learner_settings(recipe.learner, fit)]
    if isinstance(weights, tuple):
        shown = ", ".join(f"{quote(name)}: {weight:g}" for name, weight in weights)
    else:
        shown = weights or "equal"
    rows += [("Scaling", recipe.scale), ("Class weights", shown)]
    if len(document.dataset.classes) <= 2:
        aim = f", for {recipe.target.words}" if recipe.target else ""
        level = fit.model.threshold if fit.model else recipe.fixed_threshold
        rows.append(("Threshold on f", f"{level:g}{aim}"))
    calibrated = recipe.probability and recipe.learner.needs_calibration
    source = "Platt scaling" if calibrated else "the model's own"
    rows.append(("Probabilities", source if fit.model and fit.model.has_probabilities else "none"))
    validation, classes = document.validation, fit.model.classes if fit.model else ()
    rows.append(("Folds", f"{validation.folds}, seed {validation.seed}"))
    rows += [("In order of", validation.time.name)] if validation.time else []
    rows += [("Group", validation.group.name)] if validation.group else []
    return rows + ([("Metric", validation.scorer(classes).title)] if classes else [])


def _learner_settings(learner: Learner, fit: Fit) -> Iterator[tuple[str, str]]:
    """All that count, as `--set` takes them, so that the model can be made again."""
    for name, setting in settings_of(learner).items():
        if not learner.why_idle(name):
            value = getattr(learner, name)
            text = setting.text_of(value)
            if isinstance(value, str) and (derived := fit.derived.get(name)) is not None:
                text += f" ({derived:.6g})"
            yield name, text


def _scores(report: Report | str, *, searched: bool) -> str:
    if isinstance(report, str):
        return _card("warning", f"There are no scores. {report}")
    found = report.evaluation
    text = f"Measured on {report.rows}. Positive class: {report.positive_name}."
    if (found.model.weights != 1).any():
        text += " Rows count by their weights."
    if found.recipe.threshold:
        text += f" {threshold_rule(found)}"
    if found.method == "cross_validation" and searched:
        text += " Settings that were chosen on these same rows make the scores optimistic."
    header, *rows = metric_table(found, report)
    counts = escape(Counts.of(found.model, found.positive).sentences)
    return f"<p><b>{counts}</b></p><p>{escape(text)}</p>{_table(rows, header)}"


def _reasons(reasons: Reasons | str) -> str:
    if isinstance(reasons, str):
        return _card("warning", f"There are no contributions to show. {reasons}")
    explainer, sizes, shown = reasons.explainer, reasons.sizes, reasons.ranking[:_MOST_REASONS]
    text = (
        f"How far each column moves the {explainer.score_words}, up or down, on average over "
        f"{count_of(len(reasons.scores), 'row')}. {explainer.method_words}"
    )
    if len(shown) < len(sizes):
        text += f" These are the first {len(shown)} of {len(sizes):,} columns."
    lines = "".join(
        f"<tr><td>{escape(explainer.columns[i])}</td><td>{sizes[i]:.3g}</td><td>"
        f'<span class="bar" style="width: {20 * sizes[i] / (sizes.max() or 1):.2f}em"></span>'
        "</td></tr>\n"
        for i in shown
    )
    heading = "<tr><th>Column</th><th>Mean contribution</th><th></th></tr>"
    return f"<p>{escape(text)}</p><table>{heading}{lines}</table>"


def _leaderboard(board: Leaderboard | str, document: Document) -> str:
    if isinstance(board, str):
        return _card("warning", f"There is no leaderboard. {board}")
    header, *rows = wording.table(board)
    text = escape(f"{wording.verdict(board)} {wording.method(board)}")
    if document.recipe.threshold and not board.entrants[0].recipe.threshold:
        text += " Here the model has the usual threshold, 0, as the others do."
    cards = "".join(_card(notice.level, notice.message) for notice in wording.remarks(board))
    return f"<p>{text}</p>{cards}{_table(rows, header)}"


def _ranking(entries: Sequence[Entry], document: Document) -> str:
    header, *rows = ranking_table(entries, document)
    text = "Each kernel at its best on the same folds, with the standard error."
    return f"<h2>Kernels</h2><p>{text}</p>{_table(rows, header)}"


def _data(document: Document) -> str:
    dataset, features, test = document.dataset, document.features, document.test
    text = f"{count_of(len(dataset), 'row')}. The model uses {count_of(len(features), 'column')}"
    text += f", of which the first {_MOST_COLUMNS} are listed." if features[_MOST_COLUMNS:] else "."
    text += f" Test rows: {test.title}." if test else ""
    counts = np.bincount(dataset.labels - NO_LABEL, minlength=len(dataset.classes) + 1)
    classes = [(name, f"{n:,}") for name, n in zip(dataset.classes, counts[1:], strict=True)]
    classes += [("(no label)", f"{counts[0]:,}")] if counts[0] else []
    columns = (
        _summary(dataset.column(name), document.source.profiles[name].axis)
        for name in features[:_MOST_COLUMNS]
    )
    return (
        f"<p>{escape(text)}</p>{_table(classes, (dataset.label_name, 'Rows'))}"
        f"{_table(columns, ('Column', 'Kind', 'Missing', 'Values'))}"
    )


def _summary(column: Column, axis: Axis) -> tuple[str, ...]:
    if column.stored is not None:
        return column.name, column.shown_kind, "0", f"{column.stored.shape[1]:,} columns"
    known = column.values[~np.isnan(column.values)]
    values = f"{len(np.unique(known)):,} different"
    if column.kind == "number" and len(known):
        low, middle, high = (cell_text(axis, v, 6) for v in np.quantile(known, (0, 0.5, 1)))
        values = f"{low} to {high}, median {middle}"
    kind = "date" if axis.is_date else column.kind
    return column.name, kind, f"{len(column.values) - len(known):,}", values
