"""Reads a step's `demo`: what its web page plays in place of the reader's own hand."""

import math
import re
from dataclasses import dataclass

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.phrases import quote

Place = tuple[float, float]
_MOST_ACTIONS = 20
_PLACE = r"\(([^(),]+),([^(),]+)\)"
_POINTING = re.compile(rf"(drag|click|point)( selected)?((?: ?{_PLACE})+)(?: in (?P<name>.+))?")
_FORMS = "drag (1, 2) (3, 4), click (1, 2), point (1, 2) (3, 4), press NAME or type 5 into NAME"


@dataclass(frozen=True)
class Action:
    """`target` names a widget. Without one, `places` are on the canvas."""

    verb: str
    target: str = ""
    places: tuple[Place, ...] = ()
    from_selected: bool = False
    text: str = ""

    @property
    def words(self) -> str:
        """For the reader."""
        return f"{self.verb} {self.target if self.verb == 'press' else self.text}".strip()


def read_demo(demo: str) -> tuple[Action, ...]:
    parts = [" ".join(part.split()) for part in plain(demo).split(";") if part.strip()]
    if len(parts) > _MOST_ACTIONS:
        raise SVMStudioError(f"A demo may have {_MOST_ACTIONS} actions.")
    return () if parts == ["none"] else tuple(map(_action, parts))


def fault_in(demo: str) -> str:
    try:
        read_demo(demo)
    except SVMStudioError as error:
        return str(error)
    return ""


def _action(text: str) -> Action:
    if found := re.fullmatch("press (.+)", text):
        return Action("press", found[1])
    if found := re.fullmatch("type (.+?) into (.+)", text):
        return Action("type", found[2], text=found[1])
    if found := _POINTING.fullmatch(text):
        places = tuple((_number(x), _number(y)) for x, y in re.findall(_PLACE, found[3]))
        return Action(found[1], found["name"] or "", places, bool(found[2]))
    raise SVMStudioError(f"A demo cannot {quote(text)}. It can {_FORMS}.")


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(text.replace("−", "-"))):
            return value
    except ValueError:
        pass
    raise SVMStudioError(f"{quote(text.strip())} in the demo is not a number.")
