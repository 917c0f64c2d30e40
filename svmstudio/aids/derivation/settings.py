"""What the Derivation page shows, and where its handles stand."""

from dataclasses import dataclass
from typing import Annotated, Literal

from svmstudio.core.settings import Span, choice, require
from svmstudio.session.aids.settings import AidSettings, Position, within

ViewName = Literal["lines", "forms", "plane", "constraint", "lagrangian", "matrix", "region"]
TURN, LIMIT, MULTIPLIER = Span(-90, 90, 180), Span(-2, 2, 40), Span(0, 5, 50)
NUDGE = Span(-1, 1, 20)


@dataclass(frozen=True)
class DerivationChoices(AidSettings):
    """The constraint's `multiplier` shows if it is `priced`, and counts unless the best is wanted.

    `trial` is the place in the feasible region that is compared with the fit's.
    """

    key = "derivation"
    view: Annotated[ViewName, choice("the view on show", ViewName)] = "lines"
    machine: Position = 0
    turn: Annotated[float, within("degrees anticlockwise from the widest line", TURN)] = 10.0
    limit: Annotated[float, within("t in the constraint x ≥ t", LIMIT)] = 1.0
    priced: bool = True
    multiplier: Annotated[float, within("the constraint's α", MULTIPLIER)] = 1.0
    best_multiplier: bool = False
    nudge: Annotated[float, within("added to one α, as a share of the largest", NUDGE)] = 0.0
    trial: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        holds = all(0 <= alpha < 1e100 for alpha in self.trial)
        require(self, "trial", holds, "two finite numbers from 0 up")
