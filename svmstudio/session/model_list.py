"""The models that a Document compares: their order, their names, and which are on a canvas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import Notation, in_force
from svmstudio.learners.learner import Recipe

MOST_SHOWN, MOST_LISTED, MOST_EARLIER, LONGEST_NAME = 6, 24, 3, 80
SCALE_WORDS = {"none": "unscaled", "standard": "standardised", "range": "scaled to ±1"}


@dataclass(frozen=True)
class ListedModel:
    """Without a `given_name` it is named by its settings.

    An `earlier` one was kept unasked, and gives way to later ones unless the user takes it up.
    """

    id: int
    recipe: Recipe
    given_name: str = ""
    shown: bool = True
    earlier: bool = False


@dataclass(frozen=True)
class ModelList:
    """`chosen` is the id of the model that the controls and the pages are about. It is shown."""

    entries: tuple[ListedModel, ...]
    chosen: int = 0

    def __post_init__(self) -> None:
        if len(self) > MOST_LISTED:
            raise SVMStudioError(f"The list holds up to {MOST_LISTED} models. Remove some first.")
        if len(self.shown) > MOST_SHOWN:
            raise SVMStudioError(f"Up to {MOST_SHOWN} models can be shown. Hide one first.")

    def __iter__(self) -> Iterator[ListedModel]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, id: int) -> ListedModel:
        for entry in self:
            if entry.id == id:
                return entry
        raise SVMStudioError("That model is no longer in the list.")

    @property
    def shown(self) -> tuple[ListedModel, ...]:
        return tuple(entry for entry in self if entry.shown)

    @property
    def handiwork(self) -> list[object]:
        """What the user has put into the list. The settings of a lone model do not count."""
        made = [entry for entry in self if not entry.earlier]
        is_plain = len(made) == 1 and not made[0].given_name
        return [] if is_plain else [(entry.given_name, entry.recipe.learner) for entry in made]

    @property
    def names(self) -> dict[int, str]:
        """By id. No two are the same."""
        if (notation := in_force()) not in self._names:
            self._names[notation] = self._name_all()
        return self._names[notation]

    @cached_property
    def _names(self) -> dict[Notation, dict[int, str]]:
        return {}

    def _name_all(self) -> dict[int, str]:
        names: dict[int, str] = {}
        for entry in self:
            name = plain = entry.given_name or self._name_by_settings(entry.recipe)
            number = 1
            while name in names.values():
                number += 1
                name = f"{plain} ({number})"
            names[entry.id] = name
        return names

    def with_entries(self, *changed: ListedModel) -> "ModelList":
        """Each takes the place of the one with its id."""
        by_id = {entry.id: entry for entry in (*self, *changed)}
        return replace(self, entries=tuple(by_id.values()))

    def adding(self, recipe: Recipe) -> "ModelList":
        """The new model is chosen, and gets a canvas of its own if one is free."""
        new = ListedModel(self._next_id, recipe, shown=len(self.shown) < MOST_SHOWN)
        return self.with_entries(new).choosing(new.id)

    def keeping(self, recipe: Recipe) -> "ModelList":
        """With this as an earlier model, unless it is listed already or there is no room."""
        earlier = [entry for entry in self if entry.earlier]
        is_full = len(earlier) >= MOST_EARLIER or len(self) == MOST_LISTED
        if any(entry.recipe == recipe for entry in self) or (is_full and not earlier):
            return self
        kept = ListedModel(self._next_id, recipe, shown=False, earlier=True)
        return (self.removing(earlier[0].id) if is_full else self).with_entries(kept)

    def renaming(self, id: int, name: str) -> "ModelList":
        """With an empty name, it goes by its settings again."""
        name = " ".join(name.split())[:LONGEST_NAME]
        if name == self.names.get(id):
            return self
        return self.with_entries(replace(self[id], given_name=name, earlier=False))

    def choosing(self, id: int) -> "ModelList":
        """A hidden model takes over the canvas of the one that was chosen."""
        if self[id].shown:
            return replace(self, chosen=id)
        hidden = replace(self[self.chosen], shown=False)
        swapped = self.with_entries(hidden, replace(self[id], shown=True, earlier=False))
        return replace(swapped, chosen=id)

    def showing(self, id: int, shown: bool) -> "ModelList":
        models = self.with_entries(replace(self[id], shown=shown, earlier=False))
        if not models.shown:
            raise SVMStudioError("One model is always shown. Show another first.")
        return models if models[self.chosen].shown else models.choosing(models.shown[0].id)

    def removing(self, id: int) -> "ModelList":
        if not (others := tuple(entry for entry in self if entry is not self[id])):
            raise SVMStudioError("The only model cannot be removed.")
        heir = next((entry for entry in others if entry.shown), others[0])
        models = self.choosing(heir.id) if id == self.chosen else self
        return replace(models, entries=tuple(entry for entry in models if entry.id != id))

    def side_by_side(self, recipes: Sequence[Recipe]) -> "ModelList":
        """Just the first six are shown. Those that are listed already are not listed again."""
        known = {entry.recipe: entry for entry in (*self, self[self.chosen])}
        wanted = [
            replace(known.get(recipe) or ListedModel(id, recipe), earlier=False)
            for id, recipe in enumerate(dict.fromkeys(recipes), self._next_id)
        ]
        ids = [entry.id for entry in wanted]
        shown = ids[:MOST_SHOWN]
        entries = [*(entry for entry in self if entry.id not in ids), *wanted]
        return ModelList(
            tuple(replace(entry, shown=entry.id in shown) for entry in entries),
            self.chosen if self.chosen in shown else shown[0],
        )

    @property
    def _next_id(self) -> int:
        return max(entry.id for entry in self) + 1

    def _name_by_settings(self, recipe: Recipe) -> str:
        """The scaling is named only where it tells models of one classifier apart."""
        alike = (e.recipe for e in self if e.recipe.learner.name == recipe.learner.name)
        words = [recipe.learner.summary]
        if any(other.scale != recipe.scale for other in alike):
            words.append(SCALE_WORDS[recipe.scale])
        if recipe.class_weight is not None:
            words.append("balanced" if recipe.class_weight == "balanced" else "class weights")
        if recipe.threshold:
            words.append(recipe.threshold_words)
        return ", ".join(words)
