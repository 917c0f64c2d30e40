"""The teaching aids' part of a project. Its keys and their types come from their declarations."""

from typing import Any

import msgspec

from svmstudio.core.errors import SVMStudioError
from svmstudio.session.aids.declaration import declared_aids
from svmstudio.session.aids.settings import Aids

# Files keep the title that a page had when it was first released.
_STORED_TITLES: dict[str | None, str] = {"Feature space": "Lift"}
_TITLES = {stored: title for title, stored in _STORED_TITLES.items()}


def plain_aids(aids: Aids) -> dict[str, Any]:
    kinds = (aid.settings for aid in declared_aids() if aid.settings)
    drawer = {"page": _STORED_TITLES.get(aids.page, aids.page), "enlarged": aids.enlarged}
    return drawer | {kind.key: aids.get(kind) for kind in kinds}


def aids_of(stored: dict[str, Any]) -> Aids:
    """A key that no aid declares is passed over, like any other that a later release adds."""
    types: dict[str, Any] = {"page": str | None, "enlarged": bool}
    for kind in (aid.settings for aid in declared_aids() if aid.settings):
        types[kind.key] = kind | None if kind.switched else kind
    found = {}
    for key in types.keys() & stored.keys():
        try:
            found[key] = msgspec.convert(stored[key], types[key])
        except (msgspec.ValidationError, SVMStudioError) as error:
            raise SVMStudioError(f"in the aids' {key!r}, {error}") from None
    if found.get("page") in _TITLES:
        found["page"] = _TITLES[found["page"]]
    return Aids(**found)
