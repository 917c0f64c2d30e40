"""TeX to SVG. ziamath takes half a second to import, so call this on a worker."""

import re
import threading
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring, tostring

from svmstudio.core.errors import SVMStudioError
from svmstudio.session.jobs.pause_workers import worker_pause

EM = 100  # the size of type that everything is set in
_MOST_CHARACTERS, _LONGEST_LENGTH, _TALLEST = 4000, 100, 30 * EM
_MOST_WORK = 4000  # a second or two
_ONE_AT_A_TIME = threading.Lock()  # ziamath reads its glyphs from one open file
# A definition that uses itself would never end.
_DEFINITION = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
# ziamath would space a minus after one of ( , = [ < > ≤ ≥ as if it subtracted.
_SIGN = re.compile(r"((?:\[|&#x0(?:0028|002C|003[CDE]|226[45]);)</mo><mo)(?=>&#x02212;)")
_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]+")
_REASONS = {
    "MissingSuperScriptOrSubscriptError": "Nothing follows a ^ or a _.",
    "ExtraLeftOrMissingRightError": r"Each \left needs its \right.",
    "DoubleSubscriptsError": "Two subscripts follow each other. Group them in braces.",
    "DoubleSuperscriptsError": "Two superscripts follow each other. Group them in braces.",
    "MissingEndError": r"A \begin has no \end.",
    "ParseError": r"A < or a & stands where it cannot, as in \text.",
    "RecursionError": "It is nested too deeply.",
}
# How the parts of these elements are written on one line.
_IN_A_LINE = {
    **dict.fromkeys(("msub", "munder"), "{}_{}"),
    **dict.fromkeys(("msup", "mover"), "{}^{}"),
    **dict.fromkeys(("msubsup", "munderover"), "{}_{}^{}"),
    "mfrac": "{}/{}",
}


class TexError(SVMStudioError):
    """Mathematics that cannot be typeset."""


@dataclass(frozen=True)
class Typeset:
    """A formula in black. `ascent` is above its baseline, and `depth` below."""

    svg: str
    width: float
    ascent: float
    depth: float
    words: str  # the same on one line of plain text, for those who cannot see it


@lru_cache(maxsize=512)  # Each takes some 10 kB, and one with live numbers seldom comes again.
def typeset(tex: str, *, display: bool = False) -> Typeset:
    """`display` sets it as on a line of its own, with large sums and fractions."""
    _check_tex(tex)
    worker_pause.wait()
    with _ONE_AT_A_TIME:
        import ziamath

        ziamath.config.svg2 = False  # Qt drops the glyphs of SVG 2.
        try:
            mathml = ziamath.tex.tex2mml(tex, inline=not display)
            # Points do not grow with the type, so the rows of `aligned` would touch.
            mathml = mathml.replace('rowspacing="3pt"', 'rowspacing="0.4em"')
            mathml = _SIGN.sub(r'\1 form="prefix"', mathml)
            _check_mathml(fromstring(mathml))
            formula = ziamath.Math(mathml, size=EM)
            svg = formula.svgxml()
        except TexError:
            raise
        except Exception as error:  # Neither library has a common class for its errors.
            reason = _REASONS.get(type(error).__name__, "A command lacks one of its parts.")
            raise TexError(reason) from error
    _, top, width, height = map(float, svg.get("viewBox").split())
    if height < 0 or width < 0:  # An empty group has such a box.
        top = width = height = 0.0
    if max(-top, height + top, height) > _TALLEST:
        raise TexError("It is too tall.")
    words = " ".join(_words(formula.mathml).split())
    return Typeset(tostring(svg, encoding="unicode"), width, -top, height + top, words)


def _check_tex(tex: str) -> None:
    if len(tex) > _MOST_CHARACTERS:
        raise TexError(f"A formula may have {_MOST_CHARACTERS:,} characters.")
    if found := _DEFINITION.search(tex):
        raise TexError(f"{found[0]} is not supported.")
    bare = re.sub(r"\\.", "", tex)
    if bare.count("{") != bare.count("}"):
        raise TexError("Its braces do not pair up.")


def _work(element: Element) -> int:
    """ziamath sets the parts of a row twice, so each level of nesting doubles its time."""
    tag, *inner = (each.tag.rpartition("}")[2] for each in (element, *element))
    is_row = tag == "mrow" or (inner != ["mrow"] and tag not in (*_IN_A_LINE, "mtable", "mtr"))
    return 1 + (1 + is_row) * sum(map(_work, element))


def _check_mathml(mathml: Element) -> None:
    if _work(mathml) > _MOST_WORK:
        raise TexError("It is too long, or nested too deeply.")
    for element in mathml.iter():
        if re.fullmatch(r"\\[a-zA-Z]+", element.text or ""):
            raise TexError(f"{element.text} is not a known command.")
        for name, value in element.attrib.items():
            if name in ("mathcolor", "mathbackground"):
                if not _COLOUR.fullmatch(value):  # In SVG it could be an address.
                    raise TexError(f"{value} is not a colour.")
            elif (size := re.match(r"[-+]?(\d+(\.\d*)?(e\d+)?)[a-z]", value)) and (
                float(size[1]) > _LONGEST_LENGTH
            ):
                raise TexError(f"{value} is too long.")


def _words(element: Element) -> str:
    parts = [_words(child) for child in element]
    if element.tag in _IN_A_LINE:
        return _IN_A_LINE[element.tag].format(*map(_grouped, parts), "", "") + " "
    if element.tag == "msqrt":
        return f"√{_grouped(''.join(parts))}"
    if element.tag in ("mtable", "mtr"):
        return ("; " if element.tag == "mtable" else " ").join(parts)
    text = unicodedata.normalize("NFKC", element.text or "")  # A bold w is a letter of its own.
    if element.tag == "mspace" or (text and text in "=≠<>≤≥≈+×·"):
        return f" {text} "
    return text + "".join(parts)


def _grouped(words: str) -> str:
    words = words.strip()
    return words if len(words) == 1 or words.isalnum() else f"({words})"
