"""Which of the two views of bias and variance are on."""

from dataclasses import dataclass
from typing import Annotated

from svmstudio.core.settings import whole
from svmstudio.session.aids.settings import AidSettings

EACH_FIT = "each fit"


@dataclass(frozen=True)
class DrawAgain(AidSettings):
    """Under the boundaries, `chart` is EACH_FIT or the name of a setting. Any other means none."""

    key = "draw_again"
    boundaries: bool = False
    curve: bool = False
    seed: Annotated[int, whole("which samples are drawn", 0, 2**53)] = 0
    chart: str = ""
