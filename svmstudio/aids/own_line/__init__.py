"""A line of the user's own, scored against the best one."""

from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.session.aids.declaration import Command, StripAid

_TRY = Command(
    "own_line",
    "Try your own line",
    "Drag a line of your own, read its score, then reveal the best one.",
    is_on=lambda aids: aids.chosen.get(OwnLine),
    toggle=lambda aids: aids.switch(OwnLine(), on=not aids.chosen.get(OwnLine)),
)
AID = StripAid(
    title="Own line",
    place=2,
    view="view.strip:OwnLineStrip",
    drawing="scoring:draw_in_figure",
    settings=OwnLine,
    measures="measures:MEASURES",
    commands=(_TRY,),
)
