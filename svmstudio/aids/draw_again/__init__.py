"""Bias and variance: how the boundary would change with other rows, and the score with more."""

from svmstudio.aids.draw_again.settings import DrawAgain
from svmstudio.session.aids.declaration import Command, StripAid

_DRAW = Command(
    "draw_again",
    "Draw again",
    "Fit on many other samples, and lay their boundaries over each other with their average.",
    is_on=lambda aids: aids.chosen[DrawAgain].boundaries,
    toggle=lambda aids: aids.adjust(DrawAgain, boundaries=not aids.chosen[DrawAgain].boundaries),
)
_CURVE = Command(
    "learning_curve",
    "Learning curve",
    "Score the model on fewer and fewer rows, to see whether more would help.",
    is_on=lambda aids: aids.chosen[DrawAgain].curve,
    toggle=lambda aids: aids.adjust(DrawAgain, curve=not aids.chosen[DrawAgain].curve),
)
AID = StripAid(
    title="Bias and variance",
    place=4,
    view="view.strip:DrawAgainStrip",
    drawing="following:draw_in_figure",
    measures="measures:MEASURES",
    settings=DrawAgain,
    commands=(_DRAW, _CURVE),
)
