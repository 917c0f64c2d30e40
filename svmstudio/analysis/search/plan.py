"""The values that a search is asked to try, and the first grid that they make."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from svmstudio.analysis.search.axis import Axis, tried_settings
from svmstudio.analysis.search.grid import Grid
from svmstudio.core.errors import SVMStudioError
from svmstudio.learners.learner import Learner
from svmstudio.learners.trial import Range


@dataclass(frozen=True)
class Plan:
    """`listed` has values by a setting's name, and a single one stays fixed.

    The learner supplies those of its other axes, by `preset` if it has any. With `refine`, the
    first grid is widened while its best cell lies on an edge, and finer grids follow around it.
    With `drop`, a large table's hopeless cells are dropped after a trial on a part of its rows.
    """

    listed: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    preset: str = "auto"
    refine: bool = True
    drop: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "listed", {k: each for k, each in self.listed.items() if each})

    def listing(self, **values: tuple[Any, ...]) -> Self:
        return replace(self, listed={**self.listed, **values})

    def for_learner(self, learner: Learner) -> Self:
        """Without the lists that were typed for other classifiers."""
        tried = tried_settings(learner)
        return replace(self, listed={k: each for k, each in self.listed.items() if k in tried})

    def first_grid(self, learner: Learner, ranges: Mapping[str, Range]) -> Grid:
        values = {name: own.values for name, own in ranges.items()}
        for name, listed in self.listed.items():
            meanings = ranges[name].meanings if name in ranges else {}
            if name in ranges or not learner.why_idle(name):
                values[name] = tuple(meanings.get(value, value) for value in listed)
        return grid_of(learner, values)


def grid_of(learner: Learner, values: Mapping[str, tuple[Any, ...]]) -> Grid:
    """The learner's own axes lead, as they are declared."""
    names = [name for name in {**tried_settings(learner), **values} if values.get(name)]
    if not names:
        raise SVMStudioError(f"{learner.title} has no setting to search.")
    return Grid(tuple(Axis.of(learner, name, values[name]) for name in names))
