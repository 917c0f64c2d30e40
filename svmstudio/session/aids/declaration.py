"""What a folder of `svmstudio.aids` declares as its `AID`, and finding all that do.

Code is named as "module:name" within that folder, so that it costs nothing until it is wanted.
"""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from typing import Any

from svmstudio.learners.learner import Learner
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.aids.settings import AidSettings
from svmstudio.session.document import Document


@dataclass(frozen=True)
class Command:
    """A switch in the Teach menu. It `needs` a class of Learner. Lessons go by its `name`.

    That learner's model must be `exact`, unless any Learner will do.
    """

    name: str
    title: str
    tip: str
    is_on: Callable[[Aiding], object]
    toggle: Callable[[Aiding], None]
    needs: Any = Learner
    keys: str = ""
    exact: bool = True


@dataclass(frozen=True, kw_only=True)
class Aid:
    """`place` orders the aids. `view` names its widget. `folder` is filled in when it is found.

    `measures` names a dictionary of what exercises can ask about it: see `session.exercises`.
    """

    title: str
    place: int
    view: str = ""
    settings: type[AidSettings] | None = None
    commands: tuple[Command, ...] = ()
    measures: str = ""
    folder: str = ""

    def load(self, name: str) -> Any:
        return pkgutil.resolve_name(f"{self.folder}.{name}")


@dataclass(frozen=True, kw_only=True)
class PageAid(Aid):
    """A page of the drawer. Its widget takes the Workspace and the Appearance.

    In place of one `view` it may have `views`, each with its title, tip and widget. Its settings'
    `view` is then one of their keys. It steps aside while the model is not what it `needs`.
    The views that are `tall` stand beside the canvas, and the others lie below it.
    With `keys` it has a tab of its own. Otherwise it is among the pages of mathematics.
    """

    tip: str
    views: Mapping[str, tuple[str, str, str]] = field(default_factory=dict)
    tall: tuple[str, ...] = ()
    keys: str = ""
    needs: Any = Learner
    exact: bool = True

    def is_tall(self, aids: Aiding) -> bool:
        kind: Any = self.settings
        return bool(self.tall) and aids.chosen[kind].view in self.tall


@dataclass(frozen=True, kw_only=True)
class StripAid(Aid):
    """A strip under the canvas, built once a command is on. Its widget also takes the Stage.

    `drawing` names what draws its sketches where there is no window. That takes the Workspace,
    and a function from the number of points to their radius.
    """

    drawing: str = ""


def why_not(asked: Command | PageAid, document: Document) -> str:
    """Empty if it applies."""
    if reason := document.dataset.why_no_columns(f"“{asked.title}”"):
        return reason
    learner = document.recipe.learner
    if not isinstance(learner, asked.needs):
        return f"“{asked.title}” needs the {asked.needs.title} as the model."
    if learner.approximation and asked.exact and asked.needs is not Learner:
        return f"“{asked.title}” needs an exact {asked.needs.title}, and this one is approximate."
    return ""


@cache
def declared_aids() -> tuple[Aid, ...]:
    package, found = import_module("svmstudio.aids"), []
    for folder in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        if aid := getattr(import_module(folder.name), "AID", None):
            found.append(replace(aid, folder=folder.name))
    return tuple(sorted(found, key=lambda aid: aid.place))


def declared_commands() -> dict[str, Command]:
    return {command.name: command for aid in declared_aids() for command in aid.commands}
