from dataclasses import dataclass


@dataclass(frozen=True)
class OwnLine:
    """A hyperplane through two places of the plane. With no `through`, it is yet to be placed."""

    through: tuple[tuple[float, float], tuple[float, float]] | None = None
    revealed: bool = False
