"""Pieces of messages that stay short whatever the data holds."""

from collections.abc import Sequence

SHOWN = 5
LONGEST_QUOTE = 40
_LONGEST_REASON = 300


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, longest: int = _LONGEST_REASON) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def quote(text: str) -> str:
    return repr(shortened(text, LONGEST_QUOTE))


def reason_of(error: object) -> str:
    """A library's or a check's message, on one line and with no full stop, to end a sentence."""
    return " ".join(shortened(str(error)).split()).rstrip(".")


def listing(names: Sequence[str]) -> str:
    """'a', 'b' and 3 more."""
    return _join([quote(name) for name in names[:SHOWN]], len(names))


def places(numbers: Sequence[int], noun: str = "line") -> str:
    """line 4, or lines 4, 7 and 9."""
    plural = "" if len(numbers) == 1 else "s"
    return f"{noun}{plural} {_join([str(number) for number in numbers[:SHOWN]], len(numbers))}"


def _join(shown: list[str], total: int) -> str:
    if total > len(shown):
        shown = [*shown, f"{total - len(shown):,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
