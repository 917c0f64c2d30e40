"""Everything that the user chooses about a search."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from svmstudio.errors import SVMStudioError
from svmstudio.learn.recipe import MAX_DEGREE
from svmstudio.learn.search.scorers import METRICS

Preset = Literal["auto", "textbook", "libsvm"]
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Plan:
    """Values that are not listed come from `preset`. One listed value stays fixed.

    With `refine`, the first grid is widened while its best cell lies on an edge, and finer
    grids follow around the best cell.
    """

    costs: tuple[float, ...] = ()
    gammas: tuple[float | Literal["scale"], ...] = ()
    degrees: tuple[int, ...] = ()
    preset: Preset = "auto"
    folds: int = 10
    seed: int = 0
    metric: str = "balanced_accuracy"
    refine: bool = True

    def __post_init__(self) -> None:
        for name, values in (("C", self.costs), ("gamma", self.gammas)):
            for value in values:
                holds = value == "scale" or 1e-100 <= float(value) <= 1e100
                _require(holds, f"Each {name} of a search", "finite and above 0", value)
        for degree in self.degrees:
            _require(1 <= degree <= MAX_DEGREE, "Each degree", f"from 1 to {MAX_DEGREE}", degree)
        _require(2 <= self.folds < math.inf, "The number of folds", "2 or more", self.folds)
        _require(0 <= self.seed <= MAX_SEED, "The seed", f"from 0 to {MAX_SEED}", self.seed)
        presets = get_args(Preset)
        _require(self.preset in presets, "The preset", f"one of {', '.join(presets)}", self.preset)
        _require(self.metric in METRICS, "The metric", f"one of {', '.join(METRICS)}", self.metric)


def _require(holds: bool, what: str, wanted: str, value: object) -> None:
    if not holds:
        raise SVMStudioError(f"{what} must be {wanted}, not {value!r}.")
