"""What the user has chosen for the teaching aids. Each aid's folder has a class for its share."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, get_args

from svmstudio.core.settings import Setting, Span, check_settings, number, whole

Figures = Literal["readout", "results"]
# A place in a list, such as the model's two-class machines. One that is gone means the first.
Position = Annotated[int, whole("counted from 0", 0, 2**53)]


def some_of(help: str, literal: Any) -> Setting:
    """For a frozenset of words."""
    words = get_args(literal)
    return Setting(help, f"some of {', '.join(words)}", set(words).issuperset, None)


def within(help: str, span: Span) -> Setting:
    wanted = f"from {span.low:g} to {span.high:g}"
    return number(help, wanted, lambda value: span.low <= value <= span.high)


@dataclass(frozen=True)
class AidSettings:
    """Projects store the fields by name under `key`, so all those names are promised for good.

    Every field needs a default. One that is declared as in `core.settings` is checked.
    `switched` settings exist only while their aid is on.
    """

    key: ClassVar[str]
    switched: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_settings(self)

    @classmethod
    @cache
    def usual(cls) -> Any:
        """None if they are switched. Made and checked once, since every listener asks."""
        return None if cls.switched else cls()

    @property
    def file_version(self) -> int:
        """The earliest project format whose readers accept these values."""
        return 1

    @property
    def replaces_fit(self) -> bool:
        """Whether the aid is drawn in the fit's place, which only one can be."""
        return False

    @property
    def conceals(self) -> tuple[Figures, ...]:
        """The fit's figures that would mislead beside the aid, or give away its answer."""
        return ()

    def for_other_points(self) -> Self:
        """What is left of them when other data is opened."""
        return self


Kind = TypeVar("Kind", bound=AidSettings)


@dataclass(frozen=True, init=False)
class Aids:
    """`page` is the title of the drawer's open page, which hides the canvas if it is `enlarged`.

    `settings` has all that are not as usual.
    """

    page: str | None
    enlarged: bool
    settings: dict[str, Any]

    def __init__(
        self, *, page: str | None = None, enlarged: bool = False, **settings: AidSettings | None
    ) -> None:
        unusual = {key: s for key, s in settings.items() if s and s != s.usual()}
        vars(self).update(page=page, enlarged=enlarged and page is not None, settings=unusual)

    def __getitem__(self, kind: type[Kind]) -> Kind:
        return self.get(kind) or kind()

    def get(self, kind: type[Kind]) -> Kind | None:
        """None while a switched aid is off."""
        found: Kind | None = self.settings.get(kind.key) or kind.usual()
        return found

    def changed(self, **changes: Any) -> "Aids":
        return Aids(**{"page": self.page, "enlarged": self.enlarged, **self.settings, **changes})
