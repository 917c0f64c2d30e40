from dataclasses import dataclass
from typing import Literal

Curve = Literal["hinge", "squared_hinge", "logistic", "zero_one"]


@dataclass(frozen=True)
class LossChoices:
    """The loss in use is drawn even if it is not among `curves`.

    `machine` is a position among the model's; one that has none means the first.
    With `alpha_as_share` the path shows α/C, and otherwise α on a logarithmic scale.
    """

    view: Literal["losses", "terms", "platt", "path"] = "losses"
    curves: frozenset[Curve] = frozenset({"hinge", "squared_hinge", "logistic", "zero_one"})
    machine: int = 0
    alpha_as_share: bool = True
