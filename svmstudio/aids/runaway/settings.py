"""Which of the solver's steps is shown."""

from dataclasses import dataclass
from typing import Annotated

from svmstudio.core.settings import whole
from svmstudio.session.aids.settings import AidSettings, Figures

STEPS = 25


@dataclass(frozen=True)
class Runaway(AidSettings):
    key, switched, replaces_fit = "runaway", True, True
    step: Annotated[int, whole("how many of Newton's steps are taken", 1, STEPS)] = 3

    @property
    def conceals(self) -> tuple[Figures, ...]:
        return ("readout",)
