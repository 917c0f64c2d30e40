"""What a threshold is to achieve, and the threshold that achieves it on some scores."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import Fix, Notice, SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.learners.ranking import ranked

# The kinds of target that take no amount, with the score that each makes as high as it can be.
BEST_FOR = {"balanced_accuracy": "balanced accuracy", "f1": "F1", "accuracy": "accuracy"}
SHARES = ("recall", "precision", "top")
RESET = Fix("Reset the threshold", {"threshold": 0.0})
# The precision of fewer rows than this is luck.
_FEWEST_CALLED = 10
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Choice:
    """A threshold on f, with a warning if it falls short of its Target."""

    threshold: float
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Target:
    """It is about the positive class. Its text, such as recall:0.9, is a Recipe's threshold."""

    kind: str
    amount: float = 0.0

    @classmethod
    def read(cls, text: str) -> Self:
        kind, colon, typed = (part.strip() for part in text.lower().partition(":"))
        if kind in BEST_FOR and not colon:
            return cls(kind)
        if kind not in (*SHARES, "cost"):
            raise SVMStudioError(
                "give a number, recall:0.9, precision:0.8, cost:5, top:0.1, "
                f"balanced_accuracy, f1 or accuracy, not {text!r}"
            )
        try:
            amount = float(f"{typed[:-1]}e-2" if typed.endswith("%") else typed)
        except ValueError:
            amount = math.nan
        if kind == "cost" and not 0 < amount < math.inf:
            raise SVMStudioError(f"give a cost above 0, such as cost:5, not {text!r}")
        if kind != "cost" and not 0 < amount <= 1:
            raise SVMStudioError(
                f"give a share above 0 and at most 1, such as {kind}:0.5, not {text!r}"
            )
        return cls(kind, amount)

    def __str__(self) -> str:
        return self.kind if self.kind in BEST_FOR else f"{self.kind}:{self.amount:.12g}"

    @property
    def words(self) -> str:
        """To follow "a threshold for"."""
        if self.kind in BEST_FOR:
            return f"the best {BEST_FOR[self.kind]}"
        if self.kind == "cost":
            alarms = "false alarm" + "s" * (self.amount != 1)
            return f"a miss that costs {self.amount:g} {alarms}"
        share = f"{100 * self.amount:.6g}%"
        return f"the top {share} of rows" if self.kind == "top" else f"{share} {self.kind}"

    def choose(
        self, f: Floats, labels: Indices, weights: Floats, positive: int, name: str
    ) -> Choice:
        """`f` is the decision value of rows that its model never saw, and `positive` is 0 or 1.

        `name` is the positive class's. Of equally good thresholds, the nearest to 0 is taken.
        """
        sign = 1.0 if positive else -1.0
        order, ends, cuts = ranked(sign * f)
        is_positive, weights = labels[order] == positive, weights[order]
        if is_positive.all() or not is_positive.any():
            raise SVMStudioError("The rows that its folds test are all of one class.")
        true, called = (np.append(0.0, w.cumsum()[ends]) for w in (weights * is_positive, weights))
        enough = np.append(0, ends + 1) >= min(_FEWEST_CALLED, is_positive.sum())
        precision = np.where(enough, true / np.where(called > 0, called, 1.0), -1.0)
        recall, share = true / true[-1], called / called[-1]
        false_rate = (called - true) / (called[-1] - true[-1])
        shortfall = ""
        if self.kind == "recall":
            best = int(np.argmax(recall >= self.amount - _ROUNDING))
        elif self.kind == "precision":
            reached = precision >= min(self.amount, precision.max()) - _ROUNDING
            best = int(np.argmax(np.where(reached, recall, -1.0)))
            if precision[best] < self.amount - _ROUNDING:
                shortfall = (
                    f"The highest is {precision[best]:.1%}, at a recall of {recall[best]:.1%}, "
                    "and that threshold is used."
                )
        elif self.kind == "top":
            best = int(np.searchsorted(share, self.amount + _ROUNDING, "right")) - 1
            if share[best] < 0.9 * self.amount:
                shortfall = (
                    f"The scores allow {share[best]:.1%} or {share[best + 1]:.1%} and nothing "
                    "between, and the smaller is used."
                )
        else:
            cost = self.amount if self.kind == "cost" else 1.0
            merit = (cost * true - (called - true)) / called[-1]
            if self.kind == "f1":
                merit = 2 * true / (called + true[-1])
            elif self.kind == "balanced_accuracy":
                merit = recall - false_rate
            equals = np.flatnonzero(merit >= merit.max() - _ROUNDING)
            best = int(equals[np.abs(cuts[equals]).argmin()])
        message = f"No threshold gives {self.words} for {quote(name)}. {shortfall}"
        notices = (Notice("threshold_unreachable", message),) if shortfall else ()
        return Choice(sign * float(cuts[best]), notices)
