"""Logistic regression without a penalty, step by step. On separable classes it never ends."""

from svmstudio.aids.runaway.settings import Runaway
from svmstudio.learners.scikit.logistic import Logistic
from svmstudio.session.aids.declaration import Command, StripAid

_RUN = Command(
    "runaway",
    "Run without a penalty",
    "Follow the solver step by step. If a line separates the classes, it never arrives.",
    is_on=lambda aids: aids.chosen.get(Runaway),
    toggle=lambda aids: aids.switch(Runaway(), on=aids.chosen.get(Runaway) is None),
    needs=Logistic,
)
AID = StripAid(
    title="Without a penalty",
    place=5,
    view="view.strip:RunawayStrip",
    drawing="following:draw_in_figure",
    measures="measures:MEASURES",
    settings=Runaway,
    commands=(_RUN,),
)
