"""A model's score on unseen rows, in everyday words."""

from dataclasses import dataclass

from svmstudio.analysis.scorers import METRICS
from svmstudio.analysis.unseen import Score
from svmstudio.core.phrases import quote
from svmstudio.data.read.copies import Copies
from svmstudio.session.document import Document

_ACCURACY, _BALANCED = METRICS["accuracy"].title, METRICS["balanced_accuracy"].title
_FLATTERED = "Optimistic: its settings were chosen on these same rows."


@dataclass(frozen=True)
class Scored:
    """`found` is the score, why there is none, or None while that is unknown.

    If `stale`, it is that of earlier rows or settings. `tuned` settings were chosen on these rows.
    """

    found: Score | str | None
    document: Document
    stale: bool = False
    tuned: bool = False

    @property
    def score(self) -> Score | None:
        return self.found if isinstance(self.found, Score) else None

    @property
    def brief(self) -> str:
        if (score := self.score) is None:
            return "–" if self.found else "…"
        return f"{score.value:.0%}" if _is_share(score) else f"{score.value:.2f}"

    @property
    def headline(self) -> str:
        """Such as "88% ± 2 right". Folds that all agree tell nothing about the uncertainty."""
        if (score := self.score) is None:
            return "No score" if self.found else "Scoring…"
        error = _number(score, score.error).rstrip("%")
        text = _number(score, score.value) + (f" ± {error}" if float(error) else "")
        return f"{text} right" if _is_share(score) else text

    @property
    def lines(self) -> list[str]:
        """What follows the headline."""
        if (score := self.score) is None:
            return [self.found] if isinstance(self.found, str) else []
        seen = f"on {self._noun} it never saw" if score.folds else "on fresh points it never saw"
        if self.document.validation.time:
            seen = "on later rows it never saw"
        if not _is_share(score):
            seen = f"{score.metric.title} {seen}"
        elif score.metric.title == _BALANCED and not score.even:
            seen += ", each class counting equally"
        lines = [seen]
        if score.best is not None:
            lines.append(f"The best possible is {_number(score, score.best)}.")
        if self.document.drawn is not None:
            lines.append(f"From a sample of {score.rows:,} rows.")
        return [*lines, _FLATTERED] if self.tuned and score.folds else lines

    @property
    def sentences(self) -> str:
        """The headline and the lines as running text."""
        if self.score is None:
            return self.tip
        first, *rest = self.lines
        return " ".join([f"{self.headline} {first}.", *rest])

    @property
    def tip(self) -> str:
        """How the score came about."""
        if (score := self.score) is None:
            return self.lines[0] if self.found else "The score is being worked out."
        validation = self.document.validation
        if not score.folds:
            text = f"{score.metric.heading} on {score.rows:,} new points from the sample's source"
        else:
            text = (
                f"{score.metric.heading}: the mean over {score.folds} folds of {score.rows:,} "
                f"{self._noun}, each predicted by a model that learnt from "
            )
            time = validation.time
            text += f"those before it by {quote(time.name)}" if time else "the other folds"
            if group := validation.group:
                text += " and never saw its "
                text += "copies" if isinstance(group, Copies) else quote(group.name)
        notes = {
            f"{text}. After ± is its standard error.": True,
            "The test rows are kept for Evaluate.": validation.test,
            "Evaluate uses all the rows.": self.document.drawn,
            "The points have been edited, so fresh ones would not be like them.": (
                score.folds and self.document.source.sample
            ),
            _FLATTERED: self.tuned and score.folds,
            "It is out of date, and is being worked out again.": self.stale,
        }
        return " ".join(note for note, applies in notes.items() if applies)

    @property
    def _noun(self) -> str:
        return "points" if self.document.is_drawing else "rows"


def _is_share(score: Score) -> bool:
    return score.metric.title in (_ACCURACY, _BALANCED)


def _number(score: Score, value: float) -> str:
    """With no more digits than the score's error warrants."""
    digits = int(0 < score.error < 0.0095)
    return f"{value:.{digits}%}" if _is_share(score) else f"{value:.{2 + digits}f}"
