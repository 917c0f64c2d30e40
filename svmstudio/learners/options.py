"""What is chosen about a model whatever its classifier: columns, scaling, weights, threshold."""

import math
from collections.abc import Container
from dataclasses import dataclass, replace
from numbers import Real
from typing import Annotated, Literal, Self

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import Setting, check_settings, choice, switch, whole
from svmstudio.data.prepare import Scale
from svmstudio.learners.target import Target

ClassWeight = Literal["balanced"] | tuple[tuple[str, float], ...] | None


def _are_class_weights(value: object) -> bool:
    if not isinstance(value, tuple):
        return value is None or (isinstance(value, str) and value == "balanced")
    return all(
        isinstance(pair, tuple | list)
        and len(pair) == 2
        and isinstance(pair[1], Real)
        and 0 <= float(pair[1]) < math.inf
        for pair in value
    )


def _read_class_weights(text: str) -> ClassWeight:
    if text in ("balanced", "none"):
        return "balanced" if text == "balanced" else None
    try:
        pairs = [pair.rsplit("=", 1) for pair in text.split(",")]
        return tuple((name.strip(), float(weight)) for name, weight in pairs)
    except ValueError:
        raise SVMStudioError(f"give 'balanced' or CLASS=WEIGHT pairs, not {text!r}") from None


def _read_threshold(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return str(Target.read(text))


def _is_threshold(value: object) -> bool:
    if not isinstance(value, str):
        return isinstance(value, Real) and math.isfinite(value)
    try:
        return str(Target.read(value)) == value
    except SVMStudioError:
        return False


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checked when they are made. `features` names the columns to use; None means all.

    `select` keeps only so many of those: the most telling in the rows of each fit.
    """

    features: tuple[str, ...] | None = None
    select: Annotated[
        int | Literal["auto"] | None,
        whole(
            "keep this many of the most telling columns, chosen inside each fold; auto searches "
            "for the number",
            1,
            1_000_000,
            {"auto": "auto", "all": None},
        ),
    ] = None
    scale: Annotated[
        Scale, choice("mean 0 and variance 1, from -1 to 1, or as they are", Scale)
    ] = "none"
    class_weight: Annotated[
        ClassWeight,
        Setting(
            "balanced, none, or pairs such as yes=5,no=1",
            "'balanced' or a finite weight of 0 or more for each class",
            _are_class_weights,
            _read_class_weights,
        ),
    ] = None
    probability: Annotated[bool, switch("calibrate probabilities too", in_search="unused")] = False
    threshold: Annotated[
        float | str,
        Setting(
            "of two classes, predict the second above this f; or choose it by cross-validation "
            "for recall:0.9, precision:0.8, cost:5 (a miss costs five false alarms), top:0.1, "
            "balanced_accuracy, f1 or accuracy",
            "a finite number, or a target such as 'recall:0.9'",
            _is_threshold,
            _read_threshold,
            in_search="unused",
        ),
    ] = 0.0

    def __post_init__(self) -> None:
        check_settings(self)

    @property
    def target(self) -> Target | None:
        """What the threshold is chosen for at each fit, if it is no number."""
        return Target.read(self.threshold) if isinstance(self.threshold, str) else None

    @property
    def fixed_threshold(self) -> float:
        """The threshold if it is a number, and else 0."""
        return 0.0 if isinstance(self.threshold, str) else self.threshold

    @property
    def threshold_words(self) -> str:
        target = self.target
        return f"threshold for {target.words}" if target else f"threshold {self.threshold:.3g}"

    def among(self, classes: Container[str]) -> Self:
        """For a part of the rows, which may lack a class that has a weight."""
        if not isinstance(self.class_weight, tuple):
            return self
        return replace(self, class_weight=tuple(p for p in self.class_weight if p[0] in classes))
