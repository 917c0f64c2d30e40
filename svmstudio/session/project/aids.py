"""The teaching aids' part of a project. Its keys and their types come from their declarations."""

from typing import Any

import msgspec

from svmstudio.core.errors import SVMStudioError
from svmstudio.session.aids.declaration import declared_aids
from svmstudio.session.aids.settings import Aids


def plain_aids(aids: Aids) -> dict[str, Any]:
    kinds = (aid.settings for aid in declared_aids() if aid.settings)
    drawer = {"page": aids.page, "enlarged": aids.enlarged}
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
    return Aids(**found)
