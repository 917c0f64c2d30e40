"""What a column's name says about its role."""

import re

_LABEL_WORDS = (
    {"class", "classes", "label", "labels", "target", "klasse", "classe", "clase"},
    {"y", "outcome", "diagnosis", "species", "response", "survived", "churn", "churned"}
    | {"variety", "fraud", "spam", "attrition", "exited"},
)
_ID_WORDS = {"id", "ids", "uuid", "guid", "rowid", "rownames", "rownumber"}
_SERIAL_WORDS = {"index", "idx", "no", "nr", "number", "key", "code", "row", "serial", "unnamed"}
_TIME_PARTS = {"day", "month", "hour", "minute", "second", "week", "year", "dd", "mm", "hh"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")


def _words(name: str) -> list[str]:
    """patientID and patient_id are both "patient", "id"."""
    return [word.lower() for word in _WORD.findall(name[:200])]


def label_rank(name: str) -> int | None:
    """0 for a name that means "label", 1 for a likely one, 2 for one such as "risk_class"."""
    for rank, known in enumerate(_LABEL_WORDS):
        if name.casefold() in known:
            return rank
    words = _words(name)
    return 2 if set(words) & (_LABEL_WORDS[0] | _LABEL_WORDS[1] - {"y"}) else None


def names_an_id(name: str) -> bool:
    words = _words(name)
    return bool(words) and not _ID_WORDS.isdisjoint((words[0], words[-1]))


def may_name_an_id(name: str) -> bool:
    """True also of "body mass index" and "number of visits", so the values must agree."""
    words = _words(name)
    return name == "#" or (bool(words) and words[-1] in _SERIAL_WORDS)


def names_a_time_part(name: str) -> bool:
    return not _TIME_PARTS.isdisjoint(_words(name))


def names_a_date(name: str) -> bool:
    return not {"date", "datum", "fecha", "when"}.isdisjoint(_words(name))


def names_a_weight(name: str) -> bool:
    """Plain "weight" is far more often a measurement."""
    return _words(name) in (["sample", "weight"], ["row", "weight"], ["instance", "weight"])
