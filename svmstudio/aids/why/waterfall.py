"""One row's reasons, as the steps from the background's score to its own."""

from dataclasses import dataclass, replace

from svmstudio.aids.shared.diagram import Words
from svmstudio.aids.shared.wording import figure
from svmstudio.aids.why.settings import Edits, RowKey
from svmstudio.aids.why.subject import Row, Subject, until_superseded
from svmstudio.analysis.explanation.explainer import Explainer, Reasons
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.data.table.dataset import NO_LABEL, Column
from svmstudio.session.geometry.profile import cell_text
from svmstudio.session.jobs.lanes import Job

MOST_LINES = 40
# Beyond this cost, the row's score is shown while its reasons are still being worked out.
_SLOW = 1e8
# In a drag, a row has this long to finish before the next takes over.
_PATIENCE = 0.25


@dataclass(frozen=True)
class Step:
    column: str
    cell: str
    value: float
    error: float
    is_edited: bool


@dataclass(frozen=True, eq=False)
class Waterfall:
    """`steps` has the largest, or none while they are awaited. `before` is the unedited score."""

    subject: Subject
    explainer: Explainer
    row: Row
    score: float
    before: float
    words: Words
    steps: tuple[Step, ...] = ()
    is_final: bool = False


def waterfall(subject: Subject, key: RowKey, edits: Edits, job: Job) -> Waterfall:
    with until_superseded(job, _PATIENCE):
        try:
            return _waterfall(subject, key, edits, job)
        except SVMStudioError:
            # The row as it is keeps the controls in sight, by which to try something else.
            shown = _waterfall(subject, key, (), job)
            body = "The model has no score for the values tried. This is the row as it is."
            return replace(shown, words=replace(shown.words, body=body, tone="warning"))


def _waterfall(subject: Subject, key: RowKey, edits: Edits, job: Job) -> Waterfall:
    model, row = subject.fitted.model, Row.of(subject.fitted, key, edits)
    winner = int(model.predict(row.point[None], job)[0])
    explainer = subject.explainer(winner)
    score = float(explainer.scores(row.point[None], job)[0])
    facts, before = f"Score {figure(score)}", score
    if edits:
        before = explainer.scores(model.preparation.apply(row.own.columns), job)[0]
        facts += f" (was {figure(before)})"
    if model.has_probabilities:
        chance = model.probabilities(row.point[None], job)[0, explainer.label]
        facts += f"; probability of {quote(model.classes[explainer.label])} {chance:.1%}"
    if (label := row.own.labels[0]) != NO_LABEL:
        facts += f". True class: {quote(row.own.classes[label])}"
    heading = (
        f"{row.title} {'would be' if edits else 'is'} predicted {quote(model.classes[winner])}"
    )
    words = Words(heading=heading, body=f"{facts}.", aside=subject.footnote(explainer.method_words))
    shown = Waterfall(subject, explainer, row, score, before, words)
    is_slow = explainer.row_cost > _SLOW
    if is_slow:
        job.report(0.1, shown)
    for reasons in explainer.refine(row.point, job):
        shown = replace(shown, steps=_steps(shown, reasons, edits))
        if is_slow:
            job.report(0.5, shown)
    return replace(shown, is_final=True)


def _steps(shown: Waterfall, reasons: Reasons, edits: Edits) -> tuple[Step, ...]:
    """Edited columns come first, so that they stay in sight."""

    def text(cell: Column) -> str:
        return cell_text(shown.subject.axis(cell), cell.values[0], 5)

    names, row, edited, steps = shown.explainer.columns, shown.row, dict(edits), []
    for at in sorted(reasons.ranking.tolist(), key=lambda at: names[at] not in edited)[:MOST_LINES]:
        name, value, error = names[at], reasons.values[0, at], reasons.errors[0, at]
        was = f" (was {text(row.own.column(name))})" if name in edited else ""
        steps.append(Step(name, text(row.cells[name]) + was, value, error, name in edited))
    return tuple(steps)
