"""Ways to spoil an input, each chosen by a seeded Random."""

import copy
import re
import struct

TOKENS = [
    *(bytes([byte]) for byte in b"\n\r,;\t \"'#%{}()<>=!^|:\\\0\xff?-.0e"),
    *(b"1e999", b"1e308", b"-1e308", b"5e-324", b"nan", b"inf", b"NA", b"9" * 30, b"9999"),
    *(b"2024-02-30", b"0001-01-01T00:00+23:00", b"@data", b"class", b"Total", b"sep="),
    *(text.encode() for text in ("²", "٣", "é", "ß", "\xa0", "\u2028", "\ufeff", "−", "€")),
]
VALUES = [
    *(None, True, -1, 0, 1, 2, 8, 100, 10**9, 2**63, 10**30, 0.5, 1e308, -1e308, 5e-324),
    *("", "x9", "inf", "nan", "\0", "9" * 5000, [], {}, [0, 240], [[]], [None]),
]
_WORD = re.compile(rb"[\w.]+")


def of_bytes(content, dice):
    content = bytearray(content)
    for _ in range(dice.choice([1, 1, 2, 2, 5, 20])):
        start = dice.randrange(len(content) + 1)
        end = start + dice.choice([0, 0, 0, 1, 1, 1, 4, 30, len(content)])
        if dice.random() < 0.3 and (word := _WORD.search(content, start)):
            start, end = word.span()
        copied = content[dice.randrange(len(content) + 1) :][: dice.choice([1, 2, 5, 20])]
        new = dice.choice(
            [b"", dice.choice(TOKENS), dice.choice(TOKENS), dice.randbytes(1), copied]
        )
        # A long repeat shows work that grows faster than the input.
        content[start:end] = new * (
            dice.choice([100, 30_000 // (len(new) + 1)]) if rare(dice) else 1
        )
    return bytes(content)


def of_text(text, dice):
    """As the command line gives it, with a surrogate for each byte that is no UTF-8."""
    return of_bytes(text.encode(), dice).decode(errors="surrogateescape")


def of_numbers(content, dice):
    """One of the eight-byte numbers that the content is made of."""
    at = 8 * dice.randrange(len(content) // 8)
    whole = struct.pack("<q", dice.choice([-2, -1, 0, 1, 7, 10**9, 2**53 - 1, 2**63 - 1]))
    real = struct.pack("<d", dice.choice([-1, 0.5, 1e308, 5e-324, float("inf"), float("nan")]))
    return content[:at] + dice.choice([whole, real, dice.randbytes(8)]) + content[at + 8 :]


def of_json(tree, dice):
    """In place: a value is removed, repeated, nudged, or replaced by an odd one or by another."""
    for _ in range(dice.choice([1, 1, 1, 2, 3])):
        if not tree:
            return
        (parent, key), (other, place) = _somewhere(tree, dice), _somewhere(tree, dice)
        value, way = parent[key], dice.random()
        if way < 0.15:
            del parent[key]
        elif way < 0.3:
            parent[key] = copy.deepcopy(other[place])
        elif way < 0.6 and isinstance(value, list):
            parent[key] = copy.deepcopy(dice.choice([value * 2, value[::-1], value[1:]]))
        elif way < 0.6 and isinstance(value, str):
            parent[key] = of_text(value.encode(errors="replace").decode(), dice)
        elif way < 0.6 and isinstance(value, int | float):
            parent[key] = dice.choice([value + 1, value - 1, -value, not value])
        else:
            parent[key] = copy.deepcopy(dice.choice(VALUES))


def rare(dice):
    return dice.random() < 0.02


def _somewhere(parent, dice):
    while True:
        key = dice.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (isinstance(parent[key], dict | list) and parent[key] and dice.random() < 0.9):
            return parent, key
        parent = parent[key]
