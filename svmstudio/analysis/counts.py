"""What acting on a model's predictions would bring, in plain counts."""

from dataclasses import dataclass
from typing import Self

from svmstudio.analysis.predictions import Predictions
from svmstudio.core.phrases import quote


@dataclass(frozen=True)
class Counts:
    """Of so many `rows`, `actual` are of the class `name`, and `called` are predicted to be.

    All are sums of weights, which are counts of rows only if the weights are `whole`.
    """

    name: str
    rows: float
    actual: float
    called: float
    hits: float
    whole: bool = True

    @classmethod
    def of(cls, said: Predictions, positive: int) -> Self:
        cells = said.confusion()
        sums = cells.sum(), cells[positive].sum(), cells[:, positive].sum()
        rows, actual, called, hits = map(float, (*sums, cells[positive, positive]))
        return cls(said.classes[positive], rows, actual, called, hits, not (said.weights % 1).any())

    @property
    def lift(self) -> float:
        """How many times commoner the class is among the called rows than among all."""
        by_chance = self.called * self.actual / self.rows
        return self.hits / by_chance if by_chance else float("nan")

    @property
    def sentences(self) -> str:
        name, rows, actual = quote(self.name), f"{self.rows:,.0f}", f"{self.actual:,.0f}"
        by_chance = _of_100(self.actual / self.rows)
        if not self.called and self.whole:
            return f"None of the {rows} rows is called {name}, though {actual} really are."
        if not self.called:
            return f"No row is called {name}, though by weight {by_chance}% really are."
        right = _of_100(self.hits / self.called)
        picks = (
            f"It picks {self.called:,.0f} of the {rows} rows, "
            f"and finds {self.hits:,.0f} of the {actual} {name}."
            if self.whole
            else f"By weight it picks {_of_100(self.called / self.rows)}% of the rows, "
            f"and finds {_of_100(self.hits / (self.actual or 1))}% of the {name}."
        )
        return (
            f"Of 100 rows called {name}, {right} really {'is' if right == '1' else 'are'}; "
            f"{by_chance} would be by chance. {picks}"
        )


def _of_100(share: float) -> str:
    """Only none reads 0, and only all 100."""
    if 0 < share < 0.01:
        return f"{100 * share:.1g}"
    return f"{min(100 * share, 99.9):.1f}" if 0.99 < share < 1 else f"{100 * share:.0f}"
